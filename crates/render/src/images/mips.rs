//! Mip levels for sprites that were cooked without them, and how a small texture lies in a page.
//!
//! A page's own mip levels would mix neighbours unless every texture had a wide, aligned gutter.
//! Instead each level is a rectangle like any other, and the shader keeps within it.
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
use wigeon_assets::kinds::{ColorSpace, Texture, TextureDesc, TextureFilter, TextureFormat};
use wigeon_core::Color;
use wigeon_core::math::UVec2;

/// Enough steps that every sRGB byte has one of its own, even near black.
const LINEAR_STEPS: usize = 8191;

pub(super) struct Tables {
    pub(super) to_linear: [f32; 256],
    to_srgb: [u8; LINEAR_STEPS + 1],
}

pub(super) static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    to_linear: std::array::from_fn(|byte| Color::srgb_to_linear(byte as f32 / 255.0)),
    to_srgb: std::array::from_fn(|step| {
        (Color::linear_to_srgb(step as f32 / LINEAR_STEPS as f32) * 255.0 + 0.5) as u8
    }),
});

/// Whether it is ordinary, uncompressed colour.
pub(super) fn is_plain(desc: &TextureDesc) -> bool {
    (desc.format, desc.color_space) == (TextureFormat::Rgba8, ColorSpace::Srgb)
}

/// The texture as it will be on the GPU: its first picture, with a whole chain if one can be made,
/// and none for pixel art.
pub(super) fn on_gpu(desc: &TextureDesc) -> TextureDesc {
    let mip_count = match desc.sampler.min_filter {
        TextureFilter::Nearest => 1,
        TextureFilter::Linear if is_plain(desc) => desc.full_mip_count(),
        TextureFilter::Linear => desc.mip_count,
    };
    TextureDesc { mip_count, layers: 1, cube: false, ..*desc }
}

/// The picture and levels that [`on_gpu`] describes, with straight alpha.
pub(super) fn chained(texture: &Texture) -> Texture {
    let (desc, tables) = (on_gpu(texture.desc()), &*TABLES);
    if desc == *texture.desc() {
        return texture.clone();
    }
    let mut bytes = Vec::with_capacity(desc.total_bytes());
    for level in 0..desc.mip_count {
        if level < texture.desc().mip_count {
            bytes.extend_from_slice(&texture.level(level).bytes[..desc.level_bytes(level)]);
            continue;
        }
        let parent = parent(&desc, level);
        let above = bytes[(0..parent).map(|level| desc.level_bytes(level)).sum()..].as_chunks().0;
        let [from, to] = [parent, level].map(|level| desc.level_size(level));
        for color in shrink(|index| tables.premultiply(above[index]), from, to) {
            let alpha = color.to_array()[3];
            let [r, g, b, _] = tables.encode(color / alpha.max(f32::MIN_POSITIVE));
            bytes.extend([r, g, b, (alpha * 255.0 + 0.5) as u8]);
        }
    }
    Texture::new(desc, bytes).expect("every level was added")
}

/// The level that `level` is made from: the smallest whose texels each lie within one of its own, or
/// else the first. Texels that straddle would bring colour from further away with every level, and a
/// tile would show its neighbours in the sheet.
fn parent(desc: &TextureDesc, level: u32) -> u32 {
    (1..level).rfind(|&above| desc.level_size(above) % desc.level_size(level) == UVec2::ZERO).unwrap_or(0)
}

/// Where a level starts. `level_origin` in the shader does the same sum.
fn corner(full: UVec2, level: u32) -> UVec2 {
    level
        .checked_sub(1)
        .map_or(UVec2::ZERO, |before| UVec2::new(full.x, full.y - (full.y >> before) + before))
}

/// The size and the premultiplied texels of the cell for a plain texture.
pub(super) fn stacked(texture: &Texture) -> (UVec2, Vec<[u8; 4]>) {
    let (desc, tables) = (texture.desc(), &*TABLES);
    let count = on_gpu(desc).mip_count;
    let end = |level| corner(desc.stored_size, level) + desc.level_size(level);
    let cell = (0..count).map(end).fold(UVec2::ZERO, UVec2::max);
    let mut texels = vec![[0; 4]; cell.element_product() as usize];

    let mut levels: Vec<Vec<f32x4>> = Vec::new();
    for level in 0..count {
        let size = desc.level_size(level);
        let linear = if level < desc.mip_count {
            let picture = &texture.level(level).bytes.as_chunks().0[..size.element_product() as usize];
            picture.iter().map(|&texel| tables.premultiply(texel)).collect()
        } else {
            let parent = parent(desc, level);
            let above = &levels[parent as usize];
            shrink(|index| above[index], desc.level_size(parent), size)
        };
        let corner = corner(desc.stored_size, level);
        let rows = texels.chunks_exact_mut(cell.x as usize).skip(corner.y as usize);
        for (row, from) in rows.zip(linear.chunks_exact(size.x as usize)) {
            for (texel, &color) in row[corner.x as usize..].iter_mut().zip(from) {
                *texel = tables.encode(color);
            }
        }
        levels.push(linear);
    }
    (cell, texels)
}

impl Tables {
    fn premultiply(&self, [r, g, b, a]: [u8; 4]) -> f32x4 {
        let linear = |byte| self.to_linear[usize::from(byte)];
        f32x4::from_array([linear(r), linear(g), linear(b), 1.0]) * (f32::from(a) / 255.0)
    }

    pub(super) fn encode(&self, color: f32x4) -> [u8; 4] {
        let srgb =
            |linear: f32| self.to_srgb[((linear * LINEAR_STEPS as f32 + 0.5) as usize).min(LINEAR_STEPS)];
        let [r, g, b, a] = color.to_array();
        [srgb(r), srgb(g), srgb(b), (a * 255.0 + 0.5) as u8]
    }
}

/// Averages by area, so that an odd side neither drops a row nor shifts the picture.
pub(super) fn shrink(source: impl Fn(usize) -> f32x4, from: UVec2, to: UVec2) -> Vec<f32x4> {
    let mut shrunk = Vec::with_capacity(to.element_product() as usize);
    let mut blended = vec![f32x4::ZERO; from.x as usize];
    for row in 0..to.y {
        blended.fill(f32x4::ZERO);
        for (y, share) in taps(row, from.y, to.y) {
            let start = y * from.x as usize;
            (start..).zip(&mut blended).for_each(|(index, sum)| *sum += source(index) * share);
        }
        let across = |column| taps(column, from.x, to.x).map(|(x, share)| blended[x] * share).sum::<f32x4>();
        shrunk.extend((0..to.x).map(across));
    }
    shrunk
}

/// The texels of the longer side that texel `index` of the shorter one covers, and their shares.
fn taps(index: u32, from: u32, to: u32) -> impl Iterator<Item = (usize, f32)> {
    // In units of which a texel of the longer side has `to`, and one of the shorter `from`.
    let (start, end) = (index * from, (index + 1) * from);
    let covered = move |texel: u32| end.min((texel + 1) * to) - start.max(texel * to);
    (start / to..end.div_ceil(to)).map(move |texel| (texel as usize, covered(texel) as f32 / from as f32))
}
