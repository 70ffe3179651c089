//! The pictures that maps name.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};
use wigeon_assets::kinds::{Sampler, Texture, TextureFilter};
use wigeon_assets::{AssetPath, Handle};
use wigeon_core::math::{UVec2, Vec2};
use wigeon_core::{Color, Error, Result};

use super::tiled::xml;
use crate::Context;

/// A reference to the picture at `path`, which must be there.
pub(super) fn texture(path: &AssetPath, context: &Context) -> Result<Handle<Texture>> {
    context.resolve(path).map(Handle::detached)
}

fn reader<'a>(path: &AssetPath, bytes: &'a [u8]) -> Option<ImageReader<Cursor<&'a [u8]>>> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path.as_str())).ok()?;
    Some(ImageReader::with_format(Cursor::new(bytes), format))
}

/// A picture's size in pixels, if its header is of a kind that is known here.
pub(super) fn size(path: &AssetPath, context: &Context) -> Result<Option<UVec2>> {
    let bytes = context.read(path)?;
    let raster = reader(path, &bytes).and_then(|reader| reader.into_dimensions().ok());
    Ok(raster.map(UVec2::from).or_else(|| drawing_size(&bytes)))
}

fn drawing_size(bytes: &[u8]) -> Option<UVec2> {
    let document = xml::parse(str::from_utf8(bytes).ok()?).ok()?;
    let root = document.root_element();
    let length = |text: &str| text.trim_end_matches("px").parse::<f32>().ok();
    let side = |name, place| match root.attribute(name) {
        Some(text) => length(text),
        None => length(root.attribute("viewBox")?.split([' ', ',']).filter(|it| !it.is_empty()).nth(place)?),
    };
    Some(Vec2::new(side("width", 2)?, side("height", 3)?).round().as_uvec2())
}

/// The picture at `path` with the colour `key` made transparent, as a part of the map.
pub(super) fn keyed(path: &AssetPath, key: Color, context: &mut Context) -> Result<Handle<Texture>> {
    let [red, green, blue, _] = key.to_srgb8();
    let name = format!("{}-{red:02x}{green:02x}{blue:02x}.texture", path.as_str().replace(['/', '#'], "-"));
    let part = AssetPath::new(&format!("{}#{name}", context.path()))?;
    if !context.parts.iter().any(|(known, _)| *known == part) {
        let bytes = context.read(path)?;
        let decoded = reader(path, &bytes).and_then(|reader| reader.decode().ok());
        let unreadable = || {
            Error::new(format!("`{path}` cannot be read for its transparent colour"))
                .with_fix("save it as a PNG")
        };
        let mut picture = decoded.ok_or_else(unreadable)?.into_rgba8();
        picture
            .pixels_mut()
            .filter(|pixel| pixel.0[..3] == [red, green, blue])
            .for_each(|pixel| pixel.0[3] = 0);
        // Only pixel art has a colour key, and a part has no settings of its own.
        let sampler = Sampler { mag_filter: TextureFilter::Nearest, ..Sampler::default() };
        let texture = Texture::from_rgba8(picture.width(), picture.height(), picture.into_raw())?;
        context.add_part(&name, texture.with_sampler(sampler).encode())?;
    }
    Ok(Handle::detached(part))
}
