//! Reads a picture file into a texture that holds what the file holds.

mod dds;
mod edit;
mod exr;
mod ktx2;
mod layout;
mod raster;
mod svg;

use std::fmt::Display;

use wigeon_assets::AssetPath;
use wigeon_assets::kinds::{ColorSpace, Texture, TextureDesc, TextureFormat};
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Result};

pub(super) use self::svg::mend_links;
use super::settings::TextureSettings;
use crate::Context;

pub(super) struct Source {
    pub(super) texture: Texture,
    /// Drawn from shapes, whose hard edges block compression would spoil.
    pub(super) is_vector: bool,
}

impl Source {
    pub(super) fn new(mut texture: Texture, is_vector: bool, settings: &TextureSettings) -> Result<Self> {
        if settings.flip_green {
            texture = edit::map_texels(&texture, |[r, g, b, a]| [r, 1.0 - g, b, a])?;
        }
        Ok(Self { texture, is_vector })
    }
}

/// Reads the step's source.
pub(super) fn read(settings: &TextureSettings, context: &Context) -> Result<Source> {
    let (bytes, name) = (context.source(), context.path().as_str());
    let is_vector = is_named_svg(context.path()) && read_known(bytes, name).is_none();
    let mut texture = if is_vector { svg::read(settings, context)? } else { decode(bytes, name)? };

    if settings.cube || settings.layers > 1 {
        texture = edit::cut(&texture, settings)?;
    }
    Source::new(texture, is_vector, settings)
}

/// Reads a picture of any format but SVG. Its first bytes tell which, since files are often misnamed;
/// only a TGA is known by its `name`.
pub(crate) fn decode(bytes: &[u8], name: &str) -> Result<Texture> {
    read_known(bytes, name).unwrap_or_else(|| {
        Err(Error::new("this is not a PNG, JPEG, TGA, BMP, WebP, HDR, EXR, DDS or KTX2 picture")
            .with_fix("export it again in one of those formats"))
    })
}

fn read_known(bytes: &[u8], name: &str) -> Option<Result<Texture>> {
    Some(if bytes.is_empty() {
        Err(Error::new("the file is empty").with_fix("save the picture again"))
    } else if bytes.starts_with(dds::MAGIC) {
        dds::read(bytes)
    } else if bytes.starts_with(&::ktx2::MAGIC) {
        ktx2::read(bytes)
    } else if bytes.starts_with(exr::MAGIC) {
        exr::read(bytes)
    } else {
        raster::read(bytes, raster::format_of(bytes, &name.to_ascii_lowercase())?)
    })
}

pub(super) fn is_named_svg(path: &AssetPath) -> bool {
    let name = path.file_name().to_ascii_lowercase();
    name.ends_with(".svg") || name.ends_with(".svgz")
}

/// One uncompressed picture, refused if it is past the limits.
fn checked_desc(width: u32, height: u32, format: TextureFormat) -> Result<TextureDesc> {
    let color_space = if format.is_hdr() { ColorSpace::Linear } else { ColorSpace::Srgb };
    let desc = TextureDesc { format, color_space, ..TextureDesc::new(UVec2::new(width, height)) };
    desc.validate()?;
    Ok(desc)
}

fn damaged(format: &str, cause: impl Display) -> Error {
    let cause = cause.to_string();
    Error::new(format!("cannot read this {format} file: {}", cause.trim_end().trim_end_matches('.')))
        .with_fix("export it again, or restore it from version control")
}

fn cut_short(format: &str) -> Error {
    damaged(format, "it ends before the picture does")
}
