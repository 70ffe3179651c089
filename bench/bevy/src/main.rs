//! The drawing benchmarks in Bevy: `bevy-peer null|null-full|vulkan WORK COUNT FRAMES`, where the work is
//! `grouped` or `random` sprites, `meshes`, or the path of a fox. `null-full` is the no-op device with
//! every feature, where `null` has wgpu's defaults.
//!
//! Bevy keeps its threads and its pipelined rendering, and has only the plugins that the work needs.
//! Multisampling, tone mapping and dithering are off, since Wigeon does none of them here.

mod host;
mod models;
mod sprites;
#[path = "../../work/mod.rs"]
mod work;

use std::time::Instant;

use crate::host::Host;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [backend, what, count, frames] = &arguments[..] else {
        eprintln!("usage: bevy-peer null|null-full|vulkan grouped|random|meshes|FOX.glb COUNT FRAMES");
        std::process::exit(2);
    };
    let (draws, count) = (backend == "vulkan", count.parse().expect("a count"));
    let (mut host, covers): (Host, fn(&[u8]) -> bool) = match what.as_str() {
        "grouped" | "random" => (sprites::game(backend, count, what == "random"), work::sprites::covers),
        "meshes" => (models::meshes(backend, count), work::models::covers),
        fox => (models::foxes(backend, count, fox), work::models::covers),
    };

    let mut times: Vec<_> = (0..work::WARM_UP_FRAMES + frames.parse::<usize>().expect("a count"))
        .map(|_| {
            let start = Instant::now();
            host.app.update();
            start.elapsed()
        })
        .collect();
    work::report(&mut times, || if draws { host.read_back() } else { Vec::new() }, covers);
}
