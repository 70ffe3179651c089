//! The moving meshes, drawn in each order. Only the renderer is timed, with the wait for the GPU.

use wigeon::assets::Memory;
use wigeon::{App, Backend, Result};
use wigeon_gpu::{Gpu, GpuDesc, Offscreen};
use wigeon_render::{Canvas, DrawOrder, Renderer};

use super::game::{move_meshes, set_stage, spawn_meshes};
use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};
use crate::{frames, work};

pub(super) fn measure(table: &mut Table, meshes: usize) -> Result {
    const ORDERS: [DrawOrder; 3] = [DrawOrder::MATERIAL_FIRST, DrawOrder::MESH_FIRST, DrawOrder::UNSORTED];

    for (backend, rounds) in [(Backend::Null, 40), (Backend::Vulkan, 5), (Backend::Gl, 5)] {
        let App { mut world, assets, .. } = frames::game(backend, 0, Memory::new("the benchmark"))?;
        set_stage(&mut world);
        spawn_meshes(&mut world, &assets, meshes)?;
        let gpu = Gpu::headless(GpuDesc { backend: Some(backend), ..Default::default() })?;
        let (picture, canvas) = (Offscreen::new(&gpu, work::SCREEN)?, Canvas::default());
        let mut renderers = Vec::new();
        for order in ORDERS {
            let mut renderer = Renderer::new(&gpu, &assets, picture.target().format)?;
            renderer.set_draw_order(order);
            renderers.push((renderer, Vec::new()));
        }
        // In turns, so that a busy spell of the machine costs them all alike.
        for _ in 0..work::WARM_UP_FRAMES + rounds {
            move_meshes(&mut world);
            world.update_poses();
            for (renderer, times) in &mut renderers {
                times.push(seconds(|| {
                    renderer.draw(&world, &canvas, 1.0, picture.target());
                    gpu.wait();
                }));
            }
        }
        gpu.check()?;
        let [ours, mesh_first, unsorted] = [0, 1, 2]
            .map(|order| Figure::Seconds(median(renderers[order].1[work::WARM_UP_FRAMES..].iter().copied())));
        let work = format!("Drawing the 50,000 objects material first, `{}`", gpu.backend());
        table.add(&work, ours, "Mesh first", mesh_first, Target::None);
        table.add("The same", ours, "Unsorted", unsorted, Target::None);
    }
    Ok(())
}
