//! Hides the arbitrary colour that paint programs leave under transparent pixels.

use wigeon_core::math::UVec2;

use super::{Sampler, TextureWrap};

/// Gives transparent texels within `reach` of a visible one the colour of their neighbours, so
/// that filtering blends no other colour into an edge. A reach of 1 covers bilinear sampling.
///
/// # Panics
/// If `texels` is not `size` long.
pub fn bleed(texels: &mut [[u8; 4]], size: UVec2, sampler: Sampler, reach: u32) {
    assert_eq!(texels.len(), size.x as usize * size.y as usize);
    let width = size.x as usize;
    let mut coloured: Vec<bool> = texels.iter().map(|texel| texel[3] != 0).collect();
    let mut ring = Vec::new();
    let mut near = vec![false; width + 2];
    for _ in 0..reach {
        for y in 0..size.y as usize {
            let rows = neighbours(y, size.y as usize, sampler.wrap_v).map(|row| row * width);
            let [above, here, below] = rows.map(|start| &coloured[start..start + width]);
            // Columns that have colour in these three rows, so that most texels cost one test.
            for (near, ((above, here), below)) in near[1..].iter_mut().zip(above.iter().zip(here).zip(below))
            {
                *near = above | here | below;
            }
            if sampler.wrap_u == TextureWrap::Repeat {
                (near[0], near[width + 1]) = (near[width], near[1]);
            }
            for (x, (&known, near)) in here.iter().zip(near.windows(3)).enumerate() {
                if known | !(near[0] | near[1] | near[2]) {
                    continue;
                }
                let columns = neighbours(x, width, sampler.wrap_u);
                let around = rows.iter().flat_map(|row| columns.map(|column| row + column));
                texels[rows[1] + x] = blend(around.filter(|&at| coloured[at]).map(|at| texels[at]));
                ring.push(rows[1] + x);
            }
        }
        for at in ring.drain(..) {
            coloured[at] = true;
        }
    }
}

/// The index before `at`, `at` itself and the one after, as a sampler would find them.
fn neighbours(at: usize, length: usize, wrap: TextureWrap) -> [usize; 3] {
    match wrap {
        TextureWrap::Repeat => [(at + length - 1) % length, at, (at + 1) % length],
        TextureWrap::Clamp | TextureWrap::Mirror => [at.saturating_sub(1), at, (at + 1).min(length - 1)],
    }
}

/// A transparent texel with the mean colour of `texels`, the more opaque ones counting for more.
fn blend(texels: impl Iterator<Item = [u8; 4]>) -> [u8; 4] {
    let (mut sum, mut total) = ([0; 3], 0);
    for texel in texels {
        let weight = u32::from(texel[3]) + 1;
        total += weight;
        for (sum, channel) in sum.iter_mut().zip(texel) {
            *sum += weight * u32::from(channel);
        }
    }
    let [red, green, blue] = sum.map(|sum| ((sum + total / 2) / total) as u8);
    [red, green, blue, 0]
}
