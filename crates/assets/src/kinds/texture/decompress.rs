//! Decodes block formats to what a GPU would sample from them.

use wigeon_core::math::UVec2;

use super::TextureFormat;

/// 1.0 as a half-precision float.
const HALF_ONE: u16 = 0x3c00;

/// Appends one picture's texels to `out`: `Rgba16Float` for BC6H and `Rgba8` for the other blocks.
pub(super) fn decompress(format: TextureFormat, bytes: &[u8], size: UVec2, out: &mut Vec<u8>) {
    let rgba8 = |decode: fn(&[u8], &mut [u8], usize)| {
        move |block: &[u8]| {
            let mut texels = [[0; 4]; 16];
            decode(block, texels.as_flattened_mut(), 16);
            texels
        }
    };
    let picture = Blocks { bytes, block_bytes: format.block_bytes(), size };
    match format {
        TextureFormat::Rgba8 | TextureFormat::Rgba16Float => out.extend_from_slice(bytes),
        TextureFormat::Bc1 => picture.decode(out, rgba8(bcdec_rs::bc1)),
        TextureFormat::Bc2 => picture.decode(out, rgba8(bcdec_rs::bc2)),
        TextureFormat::Bc3 => picture.decode(out, rgba8(bcdec_rs::bc3)),
        TextureFormat::Bc7 => picture.decode(out, rgba8(bcdec_rs::bc7)),
        TextureFormat::Bc4 => picture.decode(out, |block| {
            let mut texels = [0; 16];
            bcdec_rs::bc4(block, &mut texels, 4, false);
            texels.map(|red| [red, 0, 0, 255])
        }),
        TextureFormat::Bc5 => picture.decode(out, |block| {
            let mut texels = [[0; 2]; 16];
            bcdec_rs::bc5(block, texels.as_flattened_mut(), 8, false);
            texels.map(|[red, green]| [red, green, 0, 255])
        }),
        TextureFormat::Bc6h => picture.decode(out, |block| {
            let mut texels = [[0; 3]; 16];
            bcdec_rs::bc6h_half(block, texels.as_flattened_mut(), 12, false);
            texels.map(|[red, green, blue]| bytemuck::cast::<_, [u8; 8]>([red, green, blue, HALF_ONE]))
        }),
    }
}

struct Blocks<'a> {
    bytes: &'a [u8],
    block_bytes: usize,
    size: UVec2,
}

impl Blocks<'_> {
    fn decode<const TEXEL: usize>(&self, out: &mut Vec<u8>, decode: impl Fn(&[u8]) -> [[u8; TEXEL]; 16]) {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let start = out.len();
        out.resize(start + width * height * TEXEL, 0);
        let bands = out[start..].as_chunks_mut::<TEXEL>().0.chunks_mut(4 * width);
        for (band, blocks) in bands.zip(self.bytes.chunks_exact(width.div_ceil(4) * self.block_bytes)) {
            for (left, block) in (0..width).step_by(4).zip(blocks.chunks_exact(self.block_bytes)) {
                let columns = (width - left).min(4);
                for (row, texels) in band.chunks_exact_mut(width).zip(decode(block).chunks_exact(4)) {
                    row[left..left + columns].copy_from_slice(&texels[..columns]);
                }
            }
        }
    }
}
