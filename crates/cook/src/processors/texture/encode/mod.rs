//! Turns uncompressed pictures into a texture's format.

mod bc1_cutout;
mod kernels;

use std::borrow::Cow;

use half::f16;
use wigeon_assets::kinds::{TextureAlpha, TextureDesc, TextureFormat, bleed};
use wigeon_core::math::UVec2;

use super::settings::Quality;

/// From one visible texel, this reaches every texel of a block that sampling it can touch.
const BLEED_REACH: u32 = 4;

pub(super) struct Encoder<'a> {
    pub(super) desc: &'a TextureDesc,
    pub(super) quality: Quality,
    /// The least alpha that BC1 shows.
    pub(super) cutoff: Option<u8>,
}

impl Encoder<'_> {
    /// Appends `picture`, which is `Rgba16Float` for high-range formats and `Rgba8` for the others.
    pub(super) fn encode(&self, mut picture: Cow<[u8]>, size: UVec2, out: &mut Vec<u8>) {
        let TextureDesc { format, alpha, sampler, .. } = *self.desc;
        if !format.is_compressed() {
            return out.extend_from_slice(&picture);
        }
        let cutout = self.cutoff.filter(|_| format == TextureFormat::Bc1 && alpha == TextureAlpha::Straight);
        if alpha == TextureAlpha::Straight && cutout.is_none() {
            // Hidden colour would also waste the few colours that a block has.
            bleed(picture.to_mut().as_chunks_mut().0, size, sampler, BLEED_REACH);
        }

        let padded = format.blocks(size) * 4;
        let channels = self.channels(pad(picture, size, padded));
        let start = out.len();
        out.resize(start + format.picture_bytes(size), 0);
        let blocks = &mut out[start..];
        kernels::compress(format, &channels, padded, self.quality, alpha == TextureAlpha::Opaque, blocks);
        if let Some(cutoff) = cutout {
            bc1_cutout::cut_out(channels.as_chunks().0, padded.x as usize, cutoff, blocks.as_chunks_mut().0);
        }
    }

    /// The channels that the format's kernel reads.
    fn channels<'a>(&self, mut picture: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        let texels = picture.as_chunks::<4>().0.iter();
        match self.desc.format {
            TextureFormat::Bc4 => texels.map(|texel| texel[0]).collect(),
            TextureFormat::Bc5 => texels.flat_map(|texel| [texel[0], texel[1]]).collect(),
            TextureFormat::Bc6h => {
                // The kernel would read a sign bit as a huge value.
                for value in picture.to_mut().as_chunks_mut().0 {
                    if f16::from_le_bytes(*value).is_sign_negative() {
                        *value = [0; 2];
                    }
                }
                picture
            }
            _ => picture,
        }
    }
}

/// Repeats the last column and row to fill whole blocks. Only mip levels need it, and a GPU never
/// samples their padding.
fn pad(picture: Cow<[u8]>, size: UVec2, padded: UVec2) -> Cow<[u8]> {
    if size == padded {
        return picture;
    }
    let row_bytes = picture.len() / size.y as usize;
    let texel_bytes = row_bytes / size.x as usize;
    let mut out = Vec::with_capacity(padded.element_product() as usize * texel_bytes);
    for y in 0..padded.y {
        let row = &picture[y.min(size.y - 1) as usize * row_bytes..][..row_bytes];
        out.extend_from_slice(row);
        (size.x..padded.x).for_each(|_| out.extend_from_slice(&row[row_bytes - texel_bytes..]));
    }
    out.into()
}
