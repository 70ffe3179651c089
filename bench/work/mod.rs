//! The work of the drawing benchmarks, and how it is reported. Wigeon's program and each peer's
//! include this module, so that they cannot drift apart.

pub(crate) mod models;
pub(crate) mod sprites;

use std::time::Duration;

/// The target, in pixels.
pub(crate) const SCREEN: [u32; 2] = [1280, 720];
/// Frames that are run first and not timed, while pipelines compile and buffers grow.
pub(crate) const WARM_UP_FRAMES: usize = 5;

/// The same numbers from -0.5 to 0.5 in every program.
fn centred_numbers() -> impl FnMut() -> f32 {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 24) as f32 - 0.5
    }
}

/// Prints the median frame in seconds, the process's peak memory in bytes, and the share of
/// `picture` that the work `covers`, which shows that it was really drawn. What is unknown is `NaN`.
pub(crate) fn report(frames: &mut [Duration], picture: impl FnOnce() -> Vec<u8>, covers: fn(&[u8]) -> bool) {
    let frames = &mut frames[WARM_UP_FRAMES..];
    frames.sort();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    let peak_kib = peak.and_then(|text| text.parse().ok()).unwrap_or(f64::NAN);
    let picture = picture();
    let covered = picture.chunks_exact(4).filter(|pixel| covers(pixel)).count();
    println!(
        "{} {} {}",
        frames[frames.len() / 2].as_secs_f64(),
        peak_kib * 1024.0,
        covered as f64 / (picture.len() / 4) as f64,
    );
}
