//! Many small moving sprites. One world unit is one pixel, with the origin in the middle.

use super::{SCREEN, centred_numbers};

/// A sprite's side on screen, in pixels.
pub(crate) const SPRITE_SIDE: f32 = 4.0;
pub(crate) const TEXTURES: usize = 16;
pub(crate) const TEXTURE_SIDE: u32 = 16;

/// Where a sprite starts, how it moves, and what it shows.
pub(crate) struct Start {
    pub(crate) position: [f32; 3],
    /// Pixels a frame.
    pub(crate) velocity: [f32; 2],
    pub(crate) texture: usize,
}

/// Sprites of one texture share a depth, unless `random_depth` gives each its own.
pub(crate) fn starts(count: usize, random_depth: bool) -> impl Iterator<Item = Start> {
    let mut centred = centred_numbers();
    (0..count).map(move |index| {
        let texture = index * TEXTURES / count;
        let [x, y] = SCREEN.map(|side| centred() * side as f32);
        let depths = [texture as f32, (centred() + 0.5) * TEXTURES as f32];
        let velocity = [centred() * 4.0, centred() * 4.0];
        Start { position: [x, y, depths[usize::from(random_depth)]], velocity, texture }
    })
}

/// Moves a sprite by one frame, wrapping at the edges of the screen.
#[inline]
pub(crate) fn advance(position: [f32; 2], velocity: [f32; 2]) -> [f32; 2] {
    std::array::from_fn(|axis| {
        let (moved, side) = (position[axis] + velocity[axis], SCREEN[axis] as f32);
        if moved.abs() > side / 2.0 { moved - side.copysign(moved) } else { moved }
    })
}

/// sRGB texels: a bright, opaque colour for each texture.
pub(crate) fn texels(texture: usize) -> Vec<u8> {
    let shade = texture as u8 * 16;
    [255, shade, 255 - shade, 255].repeat((TEXTURE_SIDE * TEXTURE_SIDE) as usize)
}

/// Whether a sprite was drawn on this pixel.
pub(crate) fn covers(pixel: &[u8]) -> bool {
    pixel[0] > 127
}
