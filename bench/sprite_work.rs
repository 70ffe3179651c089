//! The work of the sprite benchmark, and how it is reported. Wigeon's program and each peer's
//! include this file, so that they cannot drift apart.

use std::time::Duration;

/// The target, in pixels. One world unit is one pixel, with the origin in the middle.
pub(crate) const SCREEN: [u32; 2] = [1280, 720];
/// A sprite's side on screen, in pixels.
pub(crate) const SPRITE_SIDE: f32 = 4.0;
pub(crate) const TEXTURES: usize = 16;
pub(crate) const TEXTURE_SIDE: u32 = 16;
/// Frames that are run first and not timed, while pipelines compile and buffers grow.
pub(crate) const WARM_UP_FRAMES: usize = 5;

/// Where a sprite starts, how it moves, and what it shows.
pub(crate) struct Start {
    pub(crate) position: [f32; 3],
    /// Pixels a frame.
    pub(crate) velocity: [f32; 2],
    pub(crate) texture: usize,
}

/// Sprites of one texture share a depth, unless `random_depth` gives each its own.
pub(crate) fn starts(count: usize, random_depth: bool) -> impl Iterator<Item = Start> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut centred = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 24) as f32 - 0.5
    };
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

/// Prints the median frame in seconds, the process's peak memory in bytes, and the share of
/// `picture` that sprites cover, which shows that they were really drawn. What is unknown is `NaN`.
pub(crate) fn report(frames: &mut [Duration], picture: impl FnOnce() -> Vec<u8>) {
    let frames = &mut frames[WARM_UP_FRAMES..];
    frames.sort();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    let peak_kib = peak.and_then(|text| text.parse().ok()).unwrap_or(f64::NAN);
    let picture = picture();
    let covered = picture.chunks_exact(4).filter(|pixel| pixel[0] > 127).count();
    println!(
        "{} {} {}",
        frames[frames.len() / 2].as_secs_f64(),
        peak_kib * 1024.0,
        covered as f64 / (picture.len() / 4) as f64,
    );
}
