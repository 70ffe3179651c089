//! Decides what a source becomes: its format, size, levels and meaning.

use foldhash::{HashSet, HashSetExt};
use wigeon_assets::kinds::{ColorSpace, Texture, TextureAlpha, TextureDesc, TextureFilter, TextureFormat};
use wigeon_core::Error;
use wigeon_core::math::UVec2;

use super::settings::{Compression, SourceColorSpace, TextureSettings};
use super::source::Source;

/// `auto` leaves pictures of up to this many texels exact, so that they can share atlas pages.
const SMALL_TEXELS: u32 = 256 * 256;
/// `auto` takes pictures with up to this many colours for pixel art.
const PALETTE_COLOURS: usize = 1024;

pub(super) struct Plan {
    pub(super) desc: TextureDesc,
    /// What the source's own values mean.
    pub(super) source_space: ColorSpace,
    /// Whether the source already holds every byte.
    pub(super) passes_through: bool,
    pub(super) warnings: Vec<Error>,
}

/// `plain` is the source, decompressed.
pub(super) fn plan(source: &Source, plain: &Texture, settings: &TextureSettings) -> Plan {
    let from = *source.texture.desc();
    let survey = Survey::of(plain);
    let mut desc = TextureDesc { normal_map: settings.normal_map, sampler: settings.sampler(), ..from };
    desc.stored_size = limited_size(&from, settings.max_size);
    desc.format = match settings.compression {
        Compression::Auto if from.format.is_compressed() => from.format,
        Compression::Auto if !source.is_vector => automatic_format(&desc, plain, survey),
        chosen => chosen.block_format().unwrap_or(exact_format(&desc)),
    };

    let own_top = level_of_size(&from, desc.stored_size);
    let own_levels = own_top.map_or(0, |top| from.mip_count - top);
    let mip_count = |desc: &TextureDesc| match settings.mipmaps {
        Some(true) => desc.full_mip_count(),
        None if from.mip_count > 1 && own_top.is_some() => own_levels.min(desc.full_mip_count()),
        None if from.mip_count > 1 => desc.full_mip_count(),
        Some(false) | None => 1,
    };
    let passes_through = desc.format == from.format && own_levels >= mip_count(&desc);
    if desc.format.is_compressed() && !passes_through {
        desc.stored_size = whole_blocks(desc.stored_size, settings.max_size);
        if desc.format == TextureFormat::Bc2 {
            // There is no BC2 encoder, and BC3 is the same size and better.
            desc.format = TextureFormat::Bc3;
        }
    }
    desc.mip_count = mip_count(&desc);

    let holds_numbers = desc.normal_map || matches!(desc.format, TextureFormat::Bc4 | TextureFormat::Bc5);
    let source_space = match settings.color_space {
        _ if holds_numbers || from.format.is_hdr() => ColorSpace::Linear,
        SourceColorSpace::Auto => from.color_space,
        SourceColorSpace::Srgb => ColorSpace::Srgb,
        SourceColorSpace::Linear => ColorSpace::Linear,
    };
    desc.color_space = match settings.color_space {
        _ if holds_numbers || !desc.format.has_srgb() => ColorSpace::Linear,
        SourceColorSpace::Auto | SourceColorSpace::Srgb if from.format.is_hdr() => ColorSpace::Srgb,
        _ => source_space,
    };
    let has_alpha = desc.format.has_srgb() || desc.format == TextureFormat::Rgba16Float;
    let alpha_is_data = settings.alpha_is_data || desc.normal_map;
    desc.alpha = match alpha_is_data {
        _ if survey.opaque || !has_alpha => TextureAlpha::Opaque,
        true if desc.format == TextureFormat::Bc1 && !passes_through => TextureAlpha::Opaque,
        true => TextureAlpha::Data,
        false => TextureAlpha::Straight,
    };

    let warnings = warnings(&desc, &from, survey, settings);
    Plan { desc, source_space, passes_through, warnings }
}

pub(super) fn level_of_size(desc: &TextureDesc, size: UVec2) -> Option<u32> {
    (0..desc.mip_count).find(|&level| desc.level_size(level) == size)
}

/// What will not come out as the settings or the source suggest.
fn warnings(
    desc: &TextureDesc,
    from: &TextureDesc,
    survey: Survey,
    settings: &TextureSettings,
) -> Vec<Error> {
    let (format, UVec2 { x: width, y: height }) = (desc.format.name(), desc.stored_size);
    let mut warnings = Vec::new();
    let mut warn = |cause: String, fix: &str| warnings.push(Error::new(cause).with_fix(fix));
    if desc.format.is_compressed() && (width % 4 != 0 || height % 4 != 0) {
        warn(
            format!(
                "GPUs take {format} in whole 4 x 4 blocks, so this {width} x {height} texture is decoded on loading"
            ),
            "export it with sides that are multiples of 4",
        );
    }
    if !survey.opaque && desc.alpha == TextureAlpha::Opaque && !desc.normal_map {
        warn(format!("{format} drops this picture's alpha"), "use `bc7` or `none` to keep it");
    } else if desc.format == TextureFormat::Bc1 && survey.translucent && settings.alpha_cutoff.is_none() {
        warn(
            "bc1 turns partial alpha on or off".into(),
            "use `bc3` or `bc7`, or set `alpha_cutoff` to accept it",
        );
    }
    if from.format.is_hdr() && !desc.format.is_hdr() && !desc.normal_map {
        warn(format!("{format} clips this high-range picture at 1"), "use `bc6h` or `none`");
    }
    let is_linear = desc.color_space == ColorSpace::Linear && desc.format.is_hdr() == from.format.is_hdr();
    if settings.color_space == SourceColorSpace::Srgb && is_linear {
        let what = if desc.normal_map { "a normal map" } else { format };
        warn(format!("`color_space` is `srgb`, but {what} is always linear"), "remove the setting");
    }
    warnings
}

fn exact_format(desc: &TextureDesc) -> TextureFormat {
    if desc.format.is_hdr() && !desc.normal_map { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8 }
}

fn automatic_format(desc: &TextureDesc, plain: &Texture, survey: Survey) -> TextureFormat {
    let would_blur_outlines = !survey.opaque && desc.stored_size % 4 != UVec2::ZERO;
    if desc.stored_size.element_product() <= SMALL_TEXELS
        || desc.sampler.mag_filter == TextureFilter::Nearest
        || would_blur_outlines
    {
        exact_format(desc)
    } else if desc.normal_map {
        if survey.opaque { TextureFormat::Bc5 } else { TextureFormat::Bc7 }
    } else if desc.format.is_hdr() {
        if survey.opaque && !survey.negative { TextureFormat::Bc6h } else { TextureFormat::Rgba16Float }
    } else if has_palette(plain.level(0).bytes.as_chunks().0) {
        TextureFormat::Rgba8
    } else {
        TextureFormat::Bc7
    }
}

fn has_palette(texels: &[[u8; 4]]) -> bool {
    let mut colours = HashSet::new();
    for run in texels.chunk_by(|left, right| left == right) {
        if run[0][3] != 0 && colours.insert(run[0]) && colours.len() > PALETTE_COLOURS {
            return false;
        }
    }
    let is_grey_photograph =
        colours.len() > 128 && colours.iter().all(|&[r, g, b, a]| r == g && g == b && a == 255);
    !is_grey_photograph
}

/// The size within `max_size`, preferring one of the file's own levels to a new resampling.
fn limited_size(from: &TextureDesc, max_size: Option<u32>) -> UVec2 {
    let longest = from.stored_size.max_element();
    let limit = max_size.unwrap_or(longest);
    let mut own_sizes = (0..from.mip_count).map(|level| from.level_size(level));
    own_sizes
        .find(|size| size.max_element() <= limit)
        .unwrap_or_else(|| from.stored_size.map(|side| ((side * limit + longest / 2) / longest).max(1)))
}

/// wgpu takes a compressed top level only in whole blocks. Stretching to them, unlike padding,
/// keeps UVs from 0 to 1 and lets the texture repeat.
fn whole_blocks(size: UVec2, max_size: Option<u32>) -> UVec2 {
    let limit = max_size.map_or(u32::MAX, |limit| (limit / 4 * 4).max(4));
    size.map(|side| side.next_multiple_of(4).min(limit))
}

/// What the top level's values need of a format.
#[derive(Clone, Copy)]
struct Survey {
    opaque: bool,
    /// Some alpha is neither 0 nor 1.
    translucent: bool,
    negative: bool,
}

impl Survey {
    fn of(plain: &Texture) -> Self {
        let bytes = plain.level(0).bytes;
        if plain.desc().format.is_hdr() {
            let texels =
                || bytes.as_chunks::<8>().0.iter().map(|&texel| bytemuck::cast::<_, [half::f16; 4]>(texel));
            let opaque = texels().all(|texel| texel[3] >= half::f16::ONE);
            let negative = texels().flatten().any(|value| value < half::f16::ZERO);
            return Self { opaque, translucent: !opaque, negative };
        }
        let texels = bytes.as_chunks::<4>().0;
        let opaque = plain.desc().alpha == TextureAlpha::Opaque || texels.iter().all(|texel| texel[3] == 255);
        let translucent = !opaque && texels.iter().any(|texel| !matches!(texel[3], 0 | 255));
        Self { opaque, translucent, negative: false }
    }
}
