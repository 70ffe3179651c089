//! The ways DDS and KTX2 files lay out texels, and how each becomes one of the engine's formats.

use half::f16;
use wigeon_assets::kinds::TextureFormat;
use wigeon_core::math::UVec2;

use crate::processors::texture::texels::half_texel;

/// Layouts with one channel become grey; those with two have no blue.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// Already one of the engine's formats.
    Native(TextureFormat),
    /// The signed twin of BC4, BC5 or BC6H.
    Signed(TextureFormat),
    /// Up to four bytes, in which each mask picks out red, green, blue or alpha.
    Masks { bytes: usize, masks: [u32; 4] },
    /// This many channels of 16-bit fractions.
    Unorm16(usize),
    /// This many channels of halves.
    Half(usize),
    /// This many channels of floats.
    Float(usize),
    /// Unsigned floats of 11, 11 and 10 bits.
    Rg11B10,
    /// Three 9-bit mantissas and their shared exponent.
    Rgb9E5,
}

impl Layout {
    pub(super) const R8: Self = Self::Masks { bytes: 1, masks: [0xff, 0xff, 0xff, 0] };
    pub(super) const RG8: Self = Self::Masks { bytes: 2, masks: [0xff, 0xff00, 0, 0] };
    pub(super) const RGB8: Self = Self::Masks { bytes: 3, masks: [0xff, 0xff00, 0xff_0000, 0] };
    pub(super) const BGR8: Self = Self::Masks { bytes: 3, masks: [0xff_0000, 0xff00, 0xff, 0] };
    pub(super) const BGRX8: Self = Self::Masks { bytes: 4, masks: [0xff_0000, 0xff00, 0xff, 0] };
    pub(super) const BGRA8: Self = Self::Masks { bytes: 4, masks: [0xff_0000, 0xff00, 0xff, 0xff00_0000] };
    pub(super) const RGB565: Self = Self::Masks { bytes: 2, masks: [0xf800, 0x7e0, 0x1f, 0] };
    pub(super) const RGB10A2: Self =
        Self::Masks { bytes: 4, masks: [0x3ff, 0xf_fc00, 0x3ff0_0000, 0xc000_0000] };

    /// The format that [`convert`](Self::convert) gives.
    pub(super) fn format(self) -> TextureFormat {
        match self {
            Self::Native(format) => format,
            Self::Signed(TextureFormat::Bc6h)
            | Self::Half(_)
            | Self::Float(_)
            | Self::Rg11B10
            | Self::Rgb9E5 => TextureFormat::Rgba16Float,
            Self::Signed(_) | Self::Masks { .. } | Self::Unorm16(_) => TextureFormat::Rgba8,
        }
    }

    /// The bytes that a picture of `size` takes in the file.
    pub(super) fn picture_bytes(self, size: UVec2) -> usize {
        let texel_bytes = match self {
            Self::Native(format) | Self::Signed(format) => return format.picture_bytes(size),
            Self::Masks { bytes, .. } => bytes,
            Self::Unorm16(channels) | Self::Half(channels) => 2 * channels,
            Self::Float(channels) => 4 * channels,
            Self::Rg11B10 | Self::Rgb9E5 => 4,
        };
        size.element_product() as usize * texel_bytes
    }

    /// Appends the picture in `bytes`, which are [`picture_bytes`](Self::picture_bytes) long.
    pub(super) fn convert(self, bytes: &[u8], size: UVec2, out: &mut Vec<u8>) {
        let texels = bytes.chunks_exact(self.picture_bytes(UVec2::ONE));
        match self {
            Self::Native(_) => out.extend_from_slice(bytes),
            Self::Signed(format) => signed_blocks(format, bytes, size, out),
            Self::Masks { masks, .. } => out.extend(texels.flat_map(|texel| unmask(word(texel), masks))),
            Self::Unorm16(_) => out.extend(texels.flat_map(|texel| {
                widen(texel, 255, |value| ((u32::from(u16::from_le_bytes(value)) + 128) / 257) as u8)
            })),
            Self::Half(_) => {
                out.extend(texels.flat_map(|texel| {
                    half_texel(widen(texel, 1.0, |value| f16::from_le_bytes(value).to_f32()))
                }))
            }
            Self::Float(_) => {
                out.extend(texels.flat_map(|texel| half_texel(widen(texel, 1.0, f32::from_le_bytes))))
            }
            Self::Rg11B10 => out.extend(texels.map(word).flat_map(|bits| {
                // Each is a half without its sign and the end of its mantissa.
                let halves = [(bits & 0x7ff) << 4, (bits >> 11 & 0x7ff) << 4, (bits >> 22) << 5];
                let [r, g, b] = halves.map(|bits| f16::from_bits(bits as u16).to_f32());
                half_texel([r, g, b, 1.0])
            })),
            Self::Rgb9E5 => out.extend(texels.map(word).flat_map(|bits| {
                let scale = libm::scalbnf(1.0, (bits >> 27) as i32 - 24);
                let [r, g, b] = [0, 9, 18].map(|shift| (bits >> shift & 0x1ff) as f32 * scale);
                half_texel([r, g, b, 1.0])
            })),
        }
    }
}

fn word(little_endian: &[u8]) -> u32 {
    little_endian.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte))
}

fn unmask(word: u32, masks: [u32; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| match u64::from(masks[channel]) {
        0 => [0, 0, 0, 255][channel],
        mask => (((u64::from(word) & mask) * 255 + mask / 2) / mask) as u8,
    })
}

/// Four channels from a texel of one to four.
fn widen<const N: usize, T: Copy + Default>(texel: &[u8], one: T, read: impl Fn([u8; N]) -> T) -> [T; 4] {
    let mut wide = [T::default(), T::default(), T::default(), one];
    match texel.as_chunks().0 {
        &[grey] => wide[..3].fill(read(grey)),
        channels => wide.iter_mut().zip(channels).for_each(|(wide, &channel)| *wide = read(channel)),
    }
    wide
}

/// Decodes signed blocks: BC6H to halves, and BC4 and BC5 to bytes in which 128 stands for zero.
fn signed_blocks(format: TextureFormat, bytes: &[u8], size: UVec2, out: &mut Vec<u8>) {
    let channels = match format {
        TextureFormat::Bc4 => 1,
        TextureFormat::Bc5 => 2,
        _ => 3,
    };
    let pitch = size.x.next_multiple_of(4) as usize * channels;
    let mut band = vec![0.0; 4 * pitch];
    for (top, blocks) in (0..size.y).step_by(4).zip(bytes.chunks_exact(format.picture_bytes(size.with_y(1))))
    {
        for (column, block) in blocks.chunks_exact(format.block_bytes()).enumerate() {
            let values = &mut band[column * 4 * channels..];
            match format {
                TextureFormat::Bc4 => bcdec_rs::bc4_float(block, values, pitch, true),
                TextureFormat::Bc5 => bcdec_rs::bc5_float(block, values, pitch, true),
                _ => bcdec_rs::bc6h_float(block, values, pitch, true),
            }
        }
        let rows = band.chunks_exact(pitch).take((size.y - top) as usize);
        for texel in rows.flat_map(|row| row.chunks_exact(channels).take(size.x as usize)) {
            let byte = |value: f32| (value * 127.5 + 128.0) as u8;
            match *texel {
                [grey] => out.extend([byte(grey), byte(grey), byte(grey), 255]),
                [r, g] => out.extend([byte(r), byte(g), 0, 255]),
                _ => out.extend(half_texel([texel[0], texel[1], texel[2], 1.0])),
            }
        }
    }
}
