//! Pictures of every format to [`Texture`]s.
//!
//! `source` reads a file into a texture as it was saved, `plan` decides what it should become, and
//! `levels` makes those bytes.

mod coverage;
mod encode;
mod levels;
mod plan;
mod preview;
mod resample;
mod settings;
mod sky_light;
mod source;
mod texels;

use wigeon_assets::Cooked;
use wigeon_assets::kinds::Texture;
use wigeon_core::Result;
use wigeon_core::math::UVec2;

pub use self::preview::{Preview, mean_rgba, psnr};
pub use self::settings::{Compression, Quality, SourceColorSpace, TextureSettings};
pub(super) use self::source::decode;
use crate::{Context, Mending, Processor};

/// Cooks PNG, JPEG, TGA, BMP, WebP, HDR, EXR, DDS, KTX2 and SVG files.
#[derive(Default)]
pub struct TextureProcessor {
    reference: bool,
}

impl TextureProcessor {
    /// Cooks only the top level, and never compresses it: what [`psnr`] compares a texture with.
    pub fn reference() -> Self {
        Self { reference: true }
    }
}

/// Cooks a picture that was [decoded](decode) from inside another file. The step must be isolated.
pub(super) fn convert(
    texture: Texture,
    settings: &TextureSettings,
    context: &mut Context,
) -> Result<Texture> {
    settings.validate()?;
    let source = source::Source::new(texture, false, settings)?;
    let plain = source.texture.decompressed();
    let plan = plan::plan(&source, &plain, settings);
    plan.warnings.iter().for_each(|warning| context.warn(warning.clone()));
    Texture::new(plan.desc, levels::build(&source.texture, &plain, &plan, settings))
}

/// The size in pixels of the step's source, as sprites measure it.
pub(super) fn size(settings: &TextureSettings, context: &mut Context) -> Result<UVec2> {
    if source::is_named_svg(context.path()) {
        context.isolate()?;
    }
    Ok(source::read(settings, context)?.texture.size())
}

impl Processor for TextureProcessor {
    type Settings = TextureSettings;
    const NAME: &'static str = "texture";
    const VERSION: u32 = 2;

    fn endings(&self) -> &[&str] {
        &["png", "jpg", "jpeg", "tga", "bmp", "webp", "hdr", "exr", "dds", "ktx2", "svg", "svgz"]
    }

    /// The block encoders agree across the CPUs of one architecture, but not between architectures.
    fn key(&self, _: &TextureSettings) -> String {
        format!("{}{}", std::env::consts::ARCH, if self.reference { " reference" } else { "" })
    }

    fn mend(&self, file: &Mending) -> Result<Option<Vec<u8>>> {
        if source::is_named_svg(file.path()) { source::mend_links(file) } else { Ok(None) }
    }

    fn cook(&self, settings: &TextureSettings, context: &mut Context) -> Result<Cooked> {
        settings.validate()?;
        let mut settings = settings.clone();
        if self.reference {
            (settings.compression, settings.mipmaps) = (Compression::None, Some(false));
        } else if settings.compression.block_format().is_some() || source::is_named_svg(context.path()) {
            // The block encoders are foreign code, and a drawing can ask for any amount of time and
            // stack. Isolating starts the step again, so it comes before decoding where it can.
            context.isolate()?;
        }

        let source = source::read(&settings, context)?;
        let plain = source.texture.decompressed();
        let plan = plan::plan(&source, &plain, &settings);
        if plan.desc.format.is_compressed() && !plan.passes_through {
            context.isolate()?;
        }
        plan.warnings.iter().for_each(|warning| context.warn(warning.clone()));
        let (size, is_hdr) = (plain.stored_size(), plain.desc().format.is_hdr());
        if !self.reference && settings.sky.unwrap_or(is_hdr && size.x == 2 * size.y) {
            context.add_part("light", sky_light::prefilter(&plain)?.encode())?;
        }
        let texels = levels::build(&source.texture, &plain, &plan, &settings);
        Ok(Texture::new(plan.desc, texels)?.encode())
    }
}
