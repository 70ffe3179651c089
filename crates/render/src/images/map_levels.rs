//! Makes a texture what a material's slot takes it for, with a whole chain of mip levels.

use wide::f32x4;
use wigeon_assets::kinds::{ColorSpace, Texture, TextureAlpha, TextureDesc};
use wigeon_model::BlendMode;

use super::mips::{TABLES, shrink};

/// Keeps the colour of a region that is wholly transparent.
const LEAST_WEIGHT: f32 = 1.0 / 1024.0;

/// How a slot reads a texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    pub(super) color_space: Option<ColorSpace>,
    /// What alpha means: nothing if opaque.
    pub(super) blend: BlendMode,
}

impl Reading {
    fn lacks_levels(desc: &TextureDesc) -> bool {
        desc.mip_count == 1 && desc.full_mip_count() > 1 && !desc.format.is_hdr()
    }

    /// Whether [`prepare`](Self::prepare) takes no time worth a thread.
    pub(super) fn is_quick(desc: &TextureDesc) -> bool {
        desc.stored_size.element_product() <= 256 * 256
    }

    pub(super) fn prepare(self, source: &Texture, has_bc: bool) -> Texture {
        let source = if Self::lacks_levels(source.desc()) { &source.decompressed() } else { source };
        let own = source.desc();
        let color_space = self.color_space.filter(|_| own.format.has_srgb()).unwrap_or(own.color_space);
        let is_opacity = self.blend != BlendMode::Opaque && color_space == ColorSpace::Srgb;
        let alpha =
            if is_opacity || own.alpha == TextureAlpha::Opaque { own.alpha } else { TextureAlpha::Data };
        let mut desc = TextureDesc { color_space, alpha, layers: 1, cube: false, ..*own };

        let mut bytes = Vec::new();
        source
            .levels()
            .flat_map(|level| level.layers().take(1))
            .for_each(|picture| bytes.extend_from_slice(picture));
        if Self::lacks_levels(&desc) {
            desc.mip_count = desc.full_mip_count();
            self.add_levels(&desc, &mut bytes);
        }
        Texture::new(desc, bytes).expect("every level was added").for_gpu(has_bc)
    }

    fn add_levels(self, desc: &TextureDesc, bytes: &mut Vec<u8>) {
        let tables = &*TABLES;
        let (is_srgb, is_weighted) =
            (desc.color_space == ColorSpace::Srgb, desc.alpha == TextureAlpha::Straight);
        let unit: [f32; 256] = std::array::from_fn(|byte| byte as f32 / 255.0);
        let (colors, top) = (if is_srgb { &tables.to_linear } else { &unit }, bytes.as_chunks::<4>().0);
        let load = |index: usize| {
            let [r, g, b, a] = top[index];
            let (alpha, color) =
                (unit[a as usize], [colors[r as usize], colors[g as usize], colors[b as usize]]);
            let weight = if is_weighted { alpha + LEAST_WEIGHT } else { 1.0 };
            f32x4::from_array([color[0] * weight, color[1] * weight, color[2] * weight, alpha])
        };
        let keeps_coverage = is_weighted && self.blend == BlendMode::Cutout;
        let coverage = keeps_coverage
            .then(|| top.iter().filter(|texel| texel[3] >= 128).count() as f32 / top.len() as f32);

        let mut texels = shrink(load, desc.level_size(0), desc.level_size(1));
        for level in 1..desc.mip_count {
            if level > 1 {
                texels = shrink(|index| texels[index], desc.level_size(level - 1), desc.level_size(level));
            }
            let boost = coverage.map_or(1.0, |coverage| coverage_boost(&texels, coverage));
            for texel in &texels {
                let [r, g, b, alpha] = texel.to_array();
                let weight = if is_weighted { alpha + LEAST_WEIGHT } else { 1.0 };
                let straight = [r / weight, g / weight, b / weight, alpha * boost];
                bytes.extend(match is_srgb {
                    true => tables.encode(straight.into()),
                    false => straight.map(|value| (value * 255.0 + 0.5) as u8),
                });
            }
        }
    }
}

/// What alpha must be multiplied by for the share `coverage` of `texels` to pass a cutoff of a half.
fn coverage_boost(texels: &[f32x4], coverage: f32) -> f32 {
    let mut alphas: Vec<f32> = texels.iter().map(|texel| texel.to_array()[3]).collect();
    let Some(last) = ((coverage * alphas.len() as f32).round() as usize).checked_sub(1) else { return 1.0 };
    let faintest = *alphas.select_nth_unstable_by(last.min(texels.len() - 1), |a, b| b.total_cmp(a)).1;
    (0.52 / faintest).clamp(1.0, 8.0)
}
