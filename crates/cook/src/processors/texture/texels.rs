//! Moves rows between stored texels and the linear light in which they are blended.

use std::sync::LazyLock;

use half::f16;
use wide::f32x4;
use wigeon_assets::kinds::{ColorSpace, TextureAlpha, TextureDesc};

/// How a picture's uncompressed bytes stand for values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Texels {
    pub(super) coding: Coding,
    /// Whether loaded colour is multiplied by alpha, so that hidden colour counts for nothing.
    pub(super) weighted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coding {
    Srgb8,
    Linear8,
    /// Loads as a vector, and is brought back to unit length when stored.
    Normal8,
    Half,
}

/// Fine enough that each of the 256 sRGB values comes back as itself.
const LINEAR_STEPS: usize = 1 << 14;

/// Tables, from `libm` and not the platform's `powf`, so that every machine gives the same bytes.
struct Tables {
    unit: [f32; 256],
    srgb_to_linear: [f32; 256],
    linear_to_srgb: Vec<u8>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let to_linear = |byte: f32| match byte / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => libm::powf((value + 0.055) / 1.055, 2.4),
    };
    let mut linear_to_srgb = Vec::with_capacity(LINEAR_STEPS + 1);
    for byte in 0..255 {
        let next_starts = to_linear(f32::from(byte) + 0.5) * LINEAR_STEPS as f32;
        linear_to_srgb.resize(next_starts as usize + 1, byte);
    }
    linear_to_srgb.resize(LINEAR_STEPS + 1, 255);
    Tables {
        unit: std::array::from_fn(|byte| byte as f32 / 255.0),
        srgb_to_linear: std::array::from_fn(|byte| to_linear(byte as f32)),
        linear_to_srgb,
    }
});

impl Texels {
    /// The texels that a texture holds once it is decompressed.
    pub(super) fn of(desc: &TextureDesc) -> Self {
        let coding = match desc.color_space {
            _ if desc.format.is_hdr() => Coding::Half,
            _ if desc.normal_map => Coding::Normal8,
            ColorSpace::Srgb => Coding::Srgb8,
            ColorSpace::Linear => Coding::Linear8,
        };
        Self { coding, weighted: desc.alpha == TextureAlpha::Straight }
    }

    pub(super) fn unweighted(coding: Coding) -> Self {
        Self { coding, weighted: false }
    }

    pub(super) fn bytes_each(self) -> usize {
        if self.coding == Coding::Half { 8 } else { 4 }
    }

    /// Adds `weight` times each texel of `row` to `sums`.
    pub(super) fn accumulate(self, row: &[u8], weight: f32, sums: &mut [f32x4]) {
        let Tables { unit, srgb_to_linear, .. } = &*TABLES;
        match self.coding {
            Coding::Srgb8 | Coding::Linear8 => {
                let colour = if self.coding == Coding::Srgb8 { srgb_to_linear } else { unit };
                self.add(row, weight, sums, |[r, g, b, a]: [u8; 4]| {
                    [colour[r as usize], colour[g as usize], colour[b as usize], unit[a as usize]]
                });
            }
            Coding::Normal8 => self.add(row, weight, sums, |[r, g, _, a]: [u8; 4]| {
                let (x, y) = (unit[r as usize] * 2.0 - 1.0, unit[g as usize] * 2.0 - 1.0);
                [x, y, (1.0 - x * x - y * y).max(0.0).sqrt(), unit[a as usize]]
            }),
            Coding::Half => self.add(row, weight, sums, |texel: [u8; 8]| {
                bytemuck::cast::<_, [f16; 4]>(texel).map(f16::to_f32)
            }),
        }
    }

    #[inline(always)]
    fn add<const N: usize>(
        self,
        row: &[u8],
        weight: f32,
        sums: &mut [f32x4],
        load: impl Fn([u8; N]) -> [f32; 4],
    ) {
        for (sum, &texel) in sums.iter_mut().zip(row.as_chunks().0) {
            let [r, g, b, a] = load(texel);
            *sum += if self.weighted {
                f32x4::from_array([r, g, b, 1.0]) * (a * weight)
            } else {
                f32x4::from_array([r, g, b, a]) * weight
            };
        }
    }

    /// Writes `values` over `row`.
    pub(super) fn store(self, values: &[f32x4], row: &mut [u8]) {
        let quantise = |value: f32x4, steps: f32x4| {
            (value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE) * steps).fast_round_int().to_array()
        };
        let to_bytes = |value: f32x4| quantise(value, f32x4::splat(255.0)).map(|channel| channel as u8);
        match self.coding {
            Coding::Srgb8 => {
                let (srgb, steps) = (&TABLES.linear_to_srgb[..], LINEAR_STEPS as f32);
                self.put(values, row, |value| {
                    let [r, g, b, a] = quantise(value, f32x4::from_array([steps, steps, steps, 255.0]));
                    [srgb[r as usize], srgb[g as usize], srgb[b as usize], a as u8]
                });
            }
            Coding::Linear8 => self.put(values, row, to_bytes),
            Coding::Normal8 => self.put(values, row, |value| {
                let [x, y, z, a] = value.to_array();
                let half = 0.5 / (x * x + y * y + z * z).sqrt().max(1e-6);
                to_bytes(f32x4::from_array([x * half + 0.5, y * half + 0.5, z * half + 0.5, a]))
            }),
            Coding::Half => self.put(values, row, |value| half_texel(value.to_array())),
        }
    }

    #[inline(always)]
    fn put<const N: usize>(self, values: &[f32x4], row: &mut [u8], store: impl Fn(f32x4) -> [u8; N]) {
        for (texel, &value) in row.as_chunks_mut().0.iter_mut().zip(values) {
            let [r, g, b, a] = value.to_array();
            let unweight = self.weighted && a > 0.0;
            *texel = store(if unweight {
                f32x4::from_array([r, g, b, a]) / f32x4::from_array([a, a, a, 1.0])
            } else {
                value
            });
        }
    }
}

/// One `Rgba16Float` texel. Infinities become the largest half and NaNs zero, since either would
/// spread through every mip level and every blur.
pub(super) fn half_texel(value: [f32; 4]) -> [u8; 8] {
    let largest = f16::MAX.to_f32();
    let finite = |channel: f32| if channel.is_nan() { 0.0 } else { channel.clamp(-largest, largest) };
    bytemuck::cast(value.map(|channel| f16::from_f32(finite(channel))))
}
