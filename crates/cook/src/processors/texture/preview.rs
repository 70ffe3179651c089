//! Pictures and measurements of cooked textures, for tools.

use wigeon_assets::kinds::{Texture, TextureAlpha, TextureDesc, TextureFormat};
use wigeon_core::math::UVec2;

use super::resample::{Filter, Resampler, recode};
use super::texels::{Coding, Texels};

/// A texture's top level as a picture that any viewer can show.
pub struct Preview {
    /// The size of the whole sheet, in pixels.
    pub size: UVec2,
    /// RGBA8 with straight alpha, top row first.
    pub pixels: Vec<u8>,
}

impl Preview {
    /// The most layers in one row of the sheet: a cube's faces.
    const COLUMNS: u32 = 6;

    /// Draws each layer, side by side, at [`Self::layer_size`]. High-range values are tone mapped,
    /// BC4 is grey, and a BC5 normal map has its blue rebuilt.
    pub fn of(texture: &Texture) -> Self {
        let desc = texture.desc();
        let layer_size = Self::layer_size(desc);
        let columns = desc.layers.min(Self::COLUMNS);
        let size = layer_size * UVec2::new(columns, desc.layers.div_ceil(columns));
        let (width, height) = (layer_size.x as usize, layer_size.y as usize);
        let mut sheet = vec![[0; 4]; size.x as usize * size.y as usize];
        for (layer, picture) in (0..).zip(top_level(texture, layer_size, desc.format.is_hdr())) {
            let picture = match desc.format {
                TextureFormat::Bc4 => {
                    picture.as_chunks().0.iter().flat_map(|&[r, _, _, a]| [r, r, r, a]).collect()
                }
                TextureFormat::Bc5 if desc.normal_map => recode(&picture, Coding::Normal8, Coding::Normal8),
                _ => picture,
            };
            let (left, top) = ((layer % columns) as usize * width, (layer / columns) as usize * height);
            for (y, row) in (top..).zip(picture.as_chunks().0.chunks_exact(width)) {
                sheet[y * size.x as usize + left..][..width].copy_from_slice(row);
            }
        }
        Self { size, pixels: sheet.into_flattened() }
    }

    /// The pixels of the source that a texture keeps: its logical size, unless the cook shrank it.
    pub fn layer_size(desc: &TextureDesc) -> UVec2 {
        desc.size.min(desc.stored_size)
    }
}

/// The mean of each channel of the top level as a GPU would read it before any sRGB decoding, from
/// 0 to 255; `None` for high-range textures.
pub fn mean_rgba(texture: &Texture) -> Option<[f64; 4]> {
    if texture.desc().format.is_hdr() {
        return None;
    }
    let plain = texture.decompressed();
    let texels = plain.level(0).bytes.as_chunks::<4>().0;
    let sum = |channel: usize| texels.iter().map(|texel| u64::from(texel[channel])).sum::<u64>();
    Some(std::array::from_fn(|channel| sum(channel) as f64 / texels.len() as f64))
}

/// The peak signal-to-noise ratio of `cooked`'s top level against `reference`'s, in decibels;
/// infinite when they are equal. It covers the channels that the format has, leaves out colour
/// that is not shown, and compares high-range values after tone mapping.
pub fn psnr(cooked: &Texture, reference: &Texture) -> f64 {
    let desc = cooked.desc();
    let channels = match desc.format {
        TextureFormat::Bc4 => 1,
        TextureFormat::Bc5 => 2,
        _ if desc.alpha == TextureAlpha::Opaque => 3,
        _ => 4,
    };
    let tone_map = desc.format.is_hdr() && reference.desc().format.is_hdr();
    let [ours, theirs] =
        [cooked, reference].map(|texture| top_level(texture, reference.stored_size(), tone_map).concat());

    let (mut squares, mut count) = (0_u64, 0_u64);
    for (ours, theirs) in ours.as_chunks::<4>().0.iter().zip(theirs.as_chunks::<4>().0) {
        let hidden = desc.alpha == TextureAlpha::Straight && (ours[3] == 0 || theirs[3] == 0);
        for channel in if hidden { 3..4 } else { 0..channels } {
            squares += u64::from(ours[channel].abs_diff(theirs[channel])).pow(2);
            count += 1;
        }
    }
    10.0 * (255.0 * 255.0 * count as f64 / squares as f64).log10()
}

/// Each layer of the top level in RGBA8, at `size`.
fn top_level(texture: &Texture, size: UVec2, tone_map: bool) -> Vec<Vec<u8>> {
    let (desc, plain) = (texture.desc(), texture.decompressed());
    let resampler = (size != desc.stored_size)
        .then(|| Resampler::new(desc.stored_size, size, Filter::Sharp, Texels::of(desc), desc.sampler));
    let to_rgba8 = |picture: &[u8]| {
        let mut picture =
            resampler.as_ref().map_or_else(|| picture.to_vec(), |to_size| to_size.resample(picture));
        if tone_map {
            picture.as_chunks_mut().0.iter_mut().for_each(reinhard);
        }
        if desc.format.is_hdr() { recode(&picture, Coding::Half, Coding::Srgb8) } else { picture }
    };
    plain.level(0).layers().map(to_rgba8).collect()
}

fn reinhard(texel: &mut [u8; 8]) {
    let [r, g, b, a] = bytemuck::cast::<_, [half::f16; 4]>(*texel).map(|value| value.to_f32().max(0.0));
    *texel = super::texels::half_texel([r / (1.0 + r), g / (1.0 + g), b / (1.0 + b), a]);
}
