//! A small texture as it lies in a page: premultiplied, with its mip levels beside it.
//!
//! The page's own mip levels would mix neighbours unless every texture had a wide, aligned gutter.
//! Here each level is a rectangle like any other, and the shader keeps within it.
//!
//! ```text
//! +--------+----+
//! |        | 1  |
//! |   0    +--+-+
//! |        |2 |
//! +--------+3-+
//! ```

use std::sync::LazyLock;

use wide::f32x4;
use wigeon_assets::kinds::{Texture, TextureFilter};
use wigeon_core::Color;
use wigeon_core::math::UVec2;

/// Enough steps that every sRGB byte has one of its own, even near black.
const LINEAR_STEPS: usize = 8191;

struct Tables {
    to_linear: [f32; 256],
    to_srgb: [u8; LINEAR_STEPS + 1],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    to_linear: std::array::from_fn(|byte| Color::srgb_to_linear(byte as f32 / 255.0)),
    to_srgb: std::array::from_fn(|step| {
        (Color::linear_to_srgb(step as f32 / LINEAR_STEPS as f32) * 255.0 + 0.5) as u8
    }),
});

/// Where a level starts. `paged_level` in the shader does the same sum.
fn corner(full: UVec2, level: u32) -> UVec2 {
    level
        .checked_sub(1)
        .map_or(UVec2::ZERO, |before| UVec2::new(full.x, full.y - (full.y >> before) + before))
}

/// The size and the texels of the cell for an sRGB `Rgba8` texture. Levels that were not cooked are made.
pub(super) fn stacked(texture: &Texture) -> (UVec2, Vec<[u8; 4]>) {
    let (desc, tables) = (texture.desc(), &*TABLES);
    let count = if desc.sampler.min_filter == TextureFilter::Nearest { 1 } else { desc.full_mip_count() };
    let end = |level| corner(desc.stored_size, level) + desc.level_size(level);
    let cell = (0..count).map(end).fold(UVec2::ZERO, UVec2::max);
    let mut texels = vec![[0; 4]; cell.element_product() as usize];

    let mut linear = Vec::new();
    for level in 0..count {
        let size = desc.level_size(level);
        linear = if level < desc.mip_count {
            let picture = &texture.level(level).bytes.as_chunks().0[..size.element_product() as usize];
            picture.iter().map(|&texel| tables.premultiply(texel)).collect()
        } else {
            shrink(&linear, desc.level_size(level - 1), size)
        };
        let corner = corner(desc.stored_size, level);
        let rows = texels.chunks_exact_mut(cell.x as usize).skip(corner.y as usize);
        for (row, from) in rows.zip(linear.chunks_exact(size.x as usize)) {
            for (texel, &color) in row[corner.x as usize..].iter_mut().zip(from) {
                *texel = tables.encode(color);
            }
        }
    }
    (cell, texels)
}

impl Tables {
    fn premultiply(&self, [r, g, b, a]: [u8; 4]) -> f32x4 {
        let linear = |byte| self.to_linear[usize::from(byte)];
        f32x4::from_array([linear(r), linear(g), linear(b), 1.0]) * (f32::from(a) / 255.0)
    }

    fn encode(&self, color: f32x4) -> [u8; 4] {
        let srgb =
            |linear: f32| self.to_srgb[((linear * LINEAR_STEPS as f32 + 0.5) as usize).min(LINEAR_STEPS)];
        let [r, g, b, a] = color.to_array();
        [srgb(r), srgb(g), srgb(b), (a * 255.0 + 0.5) as u8]
    }
}

/// Averages by area, so that an odd side neither drops a row nor shifts the picture.
fn shrink(source: &[f32x4], from: UVec2, to: UVec2) -> Vec<f32x4> {
    let columns: Vec<_> = taps(from.x, to.x).collect();
    let mut shrunk = Vec::with_capacity(to.element_product() as usize);
    for rows in taps(from.y, to.y) {
        shrunk.extend(columns.iter().map(|columns| {
            let across = |y: usize| {
                columns.iter().map(|&(x, share)| source[y * from.x as usize + x] * share).sum::<f32x4>()
            };
            rows.iter().map(|&(y, share)| across(y) * share).sum::<f32x4>()
        }));
    }
    shrunk
}

/// For each texel of the smaller side, the three of the larger that it may cover, and their shares.
fn taps(from: u32, to: u32) -> impl Iterator<Item = [(usize, f32); 3]> {
    (0..to).map(move |index| {
        let shares = if from.is_multiple_of(2) { [to, to, 0] } else { [to - index, to, index + 1] };
        let total = shares.iter().sum::<u32>() as f32;
        [0, 1, 2].map(|tap| ((2 * index + tap).min(from - 1) as usize, shares[tap as usize] as f32 / total))
    })
}
