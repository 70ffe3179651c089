//! The light that a panorama casts: one picture for each of five roughnesses, as mip levels.
//!
//! Every texel is a whole sum over the sky, not a few samples of it, so a sun leaves no speckles. In a
//! panorama the weights depend only on two rows and the columns between, so each row shares them.

use half::f16;
use rayon::prelude::*;
use wide::f32x4;
use wigeon_assets::kinds::{
    ColorSpace, Sampler, Texture, TextureAlpha, TextureDesc, TextureFormat, TextureWrap,
};
use wigeon_core::Result;
use wigeon_core::math::{UVec2, cos, sin};

use super::texels::{Texels, half_texel};

const WIDTH: usize = 512;
const LEVELS: usize = 5;
/// The coarsest sky that is summed over.
const LEAST_SUMMED_WIDTH: usize = 64;
/// Weights are lowered by this share of the largest, so that a lobe fades to nothing at its rim.
const FAINTEST: f32 = 0.002;

/// Twice as wide as it is high.
struct Panorama {
    width: usize,
    texels: Vec<f32x4>,
}

/// `plain` is not compressed.
pub(super) fn prefilter(plain: &Texture) -> Result<Texture> {
    let mut sharp = Panorama::of(plain);
    let mut texels = sharp.texels.clone();
    for level in 1..LEVELS {
        if sharp.width > LEAST_SUMMED_WIDTH {
            sharp = sharp.halved();
        }
        // `sky_light` in the shader undoes this curve.
        let share = level as f32 / (LEVELS - 1) as f32;
        texels.extend(sharp.blurred(WIDTH >> level, share * share.sqrt()));
    }
    let desc = TextureDesc {
        format: TextureFormat::Rgba16Float,
        color_space: ColorSpace::Linear,
        alpha: TextureAlpha::Opaque,
        mip_count: LEVELS as u32,
        sampler: Sampler { wrap_u: TextureWrap::Repeat, ..Sampler::default() },
        ..TextureDesc::new(UVec2::new(WIDTH as u32, WIDTH as u32 / 2))
    };
    Texture::new(desc, texels.into_iter().flat_map(|texel| half_texel(texel.to_array())).collect::<Vec<u8>>())
}

impl Panorama {
    fn of(plain: &Texture) -> Self {
        let (level, coding) = (plain.level(0), Texels::of(plain.desc()));
        let covered = |index: usize, of: usize, side: u32| {
            let start = index * side as usize / of;
            start..((index + 1) * side as usize / of).max(start + 1)
        };
        let (mut texels, mut sums) = (Vec::new(), vec![f32x4::ZERO; level.size.x as usize]);
        for y in 0..WIDTH / 2 {
            let rows = covered(y, WIDTH / 2, level.size.y);
            sums.fill(f32x4::ZERO);
            for row in level.bytes.chunks_exact(level.row_bytes as usize).take(rows.end).skip(rows.start) {
                coding.accumulate(row, 1.0 / rows.len() as f32, &mut sums);
            }
            texels.extend((0..WIDTH).map(|x| {
                let run = &sums[covered(x, WIDTH, level.size.x)];
                let mean = run.iter().copied().sum::<f32x4>() / run.len() as f32;
                mean.fast_max(f32x4::ZERO).fast_min(f32x4::splat(f16::MAX.to_f32()))
            }));
        }
        Self { width: WIDTH, texels }
    }

    fn halved(&self) -> Self {
        let mut texels = Vec::new();
        for rows in self.texels.chunks_exact(2 * self.width) {
            let (upper, lower) = rows.split_at(self.width);
            let squares = upper.chunks_exact(2).zip(lower.chunks_exact(2));
            texels.extend(squares.map(|(upper, lower)| (upper[0] + upper[1] + lower[0] + lower[1]) * 0.25));
        }
        Self { width: self.width / 2, texels }
    }

    /// The sky through a GGX lobe, seen head on. At a roughness of 1 that is the cosine lobe of a matte surface.
    fn blurred(&self, width: usize, roughness: f32) -> Vec<f32x4> {
        let stride = self.width / width;
        let row = |y: usize| {
            let (mut sums, mut total) = (vec![f32x4::ZERO; width], 0.0);
            for (from_y, source) in self.texels.chunks_exact(self.width).enumerate() {
                for (shift, weight) in self.weights(pole_angle(y, width), from_y, stride, roughness) {
                    let (splat, mut x) = (f32x4::splat(weight), 0);
                    total += weight;
                    while x < width {
                        sums[x] += source[(x * stride + shift) % self.width] * splat;
                        x += 1;
                    }
                }
            }
            sums.into_iter().map(move |sum| sum / total)
        };
        (0..width / 2).into_par_iter().flat_map_iter(row).collect()
    }

    /// The columns of row `y` that count for a first texel at `angle` from the pole, and by how much.
    fn weights(
        &self,
        angle: f32,
        y: usize,
        stride: usize,
        roughness: f32,
    ) -> impl Iterator<Item = (usize, f32)> {
        let own = pole_angle(y, self.width);
        let (level, around, area) = (cos(angle) * cos(own), sin(angle) * sin(own), sin(own));
        let spread = roughness * roughness * roughness * roughness;
        let lobe = move |aligned: f32| {
            let falloff = spread / ((0.5 + 0.5 * aligned) * (spread - 1.0) + 1.0);
            falloff * falloff * aligned - FAINTEST
        };
        let (columns, width) = (if lobe(level + around) > 0.0 { self.width } else { 0 }, self.width as f32);
        (0..columns).filter_map(move |x| {
            let turn = (x as f32 + 0.5 - stride as f32 / 2.0) / width * std::f32::consts::TAU;
            let weight = lobe(level + around * cos(turn));
            (weight > 0.0).then_some((x, weight * area))
        })
    }
}

fn pole_angle(y: usize, width: usize) -> f32 {
    (y as f32 + 0.5) / width as f32 * std::f32::consts::TAU
}
