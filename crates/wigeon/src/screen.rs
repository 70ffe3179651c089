//! Where frames are drawn: a window's surface, or a picture in memory.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wigeon_assets::Assets;
use wigeon_core::Result;
use wigeon_core::math::{UVec2, Vec2};
use wigeon_gpu::{Backend, Gpu, GpuDesc, Offscreen, Picture, Surface, SurfaceDesc};
use wigeon_platform::Window;
use wigeon_render::{Canvas, FrameStats, Renderer};
use wigeon_scene::World;

use crate::Simulation;
use crate::stats_overlay::StatsOverlay;

/// How one frame looks at the world.
#[derive(Clone, Copy)]
pub(crate) struct Viewing {
    pub(crate) blend: f32,
    pub(crate) size: UVec2,
    pub(crate) scale: f32,
    pub(crate) fullscreen: bool,
    pub(crate) pending_motion: Vec2,
    /// Since the frame before.
    pub(crate) seconds: f32,
}

impl Viewing {
    /// Of the latest step, in a plain window.
    pub(crate) fn still(size: UVec2) -> Self {
        Self {
            blend: 1.0,
            size: size.max(UVec2::ONE),
            scale: 1.0,
            fullscreen: false,
            pending_motion: Vec2::ZERO,
            seconds: 0.0,
        }
    }
}

pub(crate) struct Screen {
    pub(crate) renderer: Renderer,
    pub(crate) overlay: StatsOverlay,
    output: Output,
    gpu: Gpu,
    vsync: bool,
}

enum Output {
    Window(Surface),
    Memory(Offscreen),
}

/// A frame that was drawn.
pub(crate) struct Drawn {
    pub(crate) stats: FrameStats,
    /// The part of its time spent waiting for the GPU and the display.
    pub(crate) waited: Duration,
}

impl Screen {
    /// Opens the device and builds the pipelines.
    pub(crate) fn open(
        window: Option<Arc<dyn Window>>,
        size: UVec2,
        backend: Option<Backend>,
        vsync: bool,
        assets: &Assets,
    ) -> Result<Self> {
        let desc = GpuDesc { backend, ..GpuDesc::default() };
        let (gpu, format, output) = match window.filter(|_| backend != Some(Backend::Null)) {
            Some(window) => {
                let (gpu, surface) = Gpu::for_window(desc, window, SurfaceDesc { size: size.into(), vsync })?;
                (gpu, surface.format(), Output::Window(surface))
            }
            None => {
                let gpu = Gpu::headless(desc)?;
                let picture = Offscreen::new(&gpu, size.into())?;
                (gpu, Offscreen::FORMAT, Output::Memory(picture))
            }
        };
        log::debug!("drawing with {} on {}", gpu.backend(), gpu.name());
        let mut renderer = Renderer::new(&gpu, assets, format)?;
        renderer.upload_all_next_frame();
        Ok(Self { renderer, overlay: StatsOverlay::default(), output, gpu, vsync })
    }

    pub(crate) fn backend(&self) -> Backend {
        self.gpu.backend()
    }

    pub(crate) fn gpu_objects(&self) -> usize {
        self.gpu.object_count()
    }

    /// Whether frames need no other brake: the display paces them, or the player asked for none.
    pub(crate) fn sets_the_pace(&self) -> bool {
        !self.vsync || matches!(self.output, Output::Window(_))
    }

    /// Draws a frame, unless the window cannot take one now.
    pub(crate) fn draw(
        &mut self,
        world: &World,
        canvas: &mut Canvas,
        viewing: Viewing,
    ) -> Result<Option<Drawn>> {
        self.gpu.check()?;
        self.overlay.draw(canvas, viewing);
        let size = viewing.size.to_array();
        let mut waited = Duration::ZERO;
        let stats = match &mut self.output {
            Output::Window(surface) => {
                surface.resize(size);
                let Some(frame) = timed(&mut waited, || surface.acquire())? else { return Ok(None) };
                let stats = self.renderer.draw(world, canvas, viewing.blend, frame.target());
                timed(&mut waited, || frame.present());
                stats
            }
            Output::Memory(picture) => {
                if picture.target().size != size {
                    *picture = Offscreen::new(&self.gpu, size)?;
                }
                let stats = self.renderer.draw(world, canvas, viewing.blend, picture.target());
                timed(&mut waited, || self.gpu.wait());
                stats
            }
        };
        self.overlay.update(&self.renderer, &stats, viewing.seconds);
        Ok(Some(Drawn { stats, waited }))
    }

    /// Draws a frame with every texture in place, and reads it back.
    pub(crate) fn picture(&mut self, simulation: &mut Simulation, viewing: Viewing) -> Result<Picture> {
        let mut canvas = Canvas::default();
        simulation.draw(&mut canvas, viewing)?;
        self.overlay.draw(&mut canvas, viewing);
        let assets = &simulation.assets;
        assets.wait_for_all();
        let picture = Offscreen::new(&self.gpu, viewing.size.into())?;
        // A window's pipelines are built for its own format.
        let renderer = match self.output {
            Output::Window(_) => &mut Renderer::new(&self.gpu, assets, Offscreen::FORMAT)?,
            Output::Memory(_) => &mut self.renderer,
        };
        renderer.upload_all_next_frame();
        simulation.show_ui(renderer);
        renderer.show_effects(&simulation.state.effects);
        renderer.draw(&simulation.world, &canvas, viewing.blend, picture.target());
        picture.read()
    }

    /// How many errors drawing has reported.
    pub(crate) fn error_count(&self) -> usize {
        self.gpu.errors().len() + self.renderer.errors().len()
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}
