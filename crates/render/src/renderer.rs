//! One frame, from start to end.

use wigeon_assets::kinds::{Shader, Texture};
use wigeon_assets::{Asset, Assets, Change, EventCursor, Handle};
use wigeon_core::math::{UVec2, Vec2, Vec3};
use wigeon_core::{Entity, Error, Result};
use wigeon_gpu::{Gpu, Target};
use wigeon_scene::World;
use wigeon_text::Font;

use crate::camera::camera_rank;
use crate::engine_pack::{FONT_PATH, SHADER, SHADER_PATH};
use crate::follow::{CallFollower, WorldFollower};
use crate::images::{Glyphs, Textures};
use crate::paint::Painter;
use crate::pass::{Pass, Shot};
use crate::pipelines::{Layouts, Pipelines, bind};
use crate::reports::Reports;
use crate::stream::{Order, Stage, Uploader};
use crate::{Camera, Canvas, View};

/// What one frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls.
    pub draw_calls: u32,
    /// Pipelines and bind groups that were set.
    pub state_changes: u32,
    /// Sprites, shapes and glyphs drawn, counted once for each camera.
    pub quads: u32,
    /// Quads whose place in the order had to be found again.
    pub sorted_quads: usize,
    /// Bytes of quads, poses and order sent to the GPU.
    pub buffer_upload_bytes: usize,
    /// How much of the upload budget textures used.
    pub texture_upload_bytes: usize,
    /// GPU memory that holds textures and glyphs.
    pub texture_bytes: usize,
}

/// The order for the screen's calls comes first; the rest are the world's.
const SCREEN_ORDER: usize = 0;

/// Draws worlds and canvases. It keeps what it drew last, so give each world its own.
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    shader: Handle<Shader>,
    events: EventCursor,
    upload_budget: usize,
    uploads_everything: bool,
    painter: Painter,
    entities: WorldFollower,
    world_calls: CallFollower,
    screen_calls: CallFollower,
    world_stage: Stage,
    screen_stage: Stage,
    cameras: Vec<((i16, Option<u64>), View)>,
    /// The directions in which this frame's cameras face. Each has an order.
    axes: Vec<Vec3>,
    orders: Vec<Order>,
    uploader: Uploader,
    pass: Pass,
}

impl Renderer {
    /// The bytes of textures that a frame uploads, unless [changed](Self::set_upload_budget).
    pub const DEFAULT_UPLOAD_BUDGET: usize = 2 << 20;

    /// A renderer for targets of `format`, with its pipelines built. `assets` must have the
    /// [`engine_pack`](crate::engine_pack) mounted.
    pub fn new(gpu: &Gpu, assets: &Assets, format: wgpu::TextureFormat) -> Result<Self> {
        assets.register::<Texture>();
        let (shader, font) = (assets.request::<Shader>(SHADER_PATH), assets.request::<Font>(FONT_PATH));
        // The store reports a failure, and loads them again when they are mended.
        _ = (assets.wait(&shader), assets.wait(&font));

        let (layouts, mut reports) = (Layouts::new(gpu), Reports::default());
        let mut build = |wgsl: &str| {
            Pipelines::new(gpu, &layouts, wgsl, format).inspect_err(|error| reports.report(error.clone()))
        };
        let pipelines = match assets.get(&shader).map(|shader| build(&shader.wgsl)) {
            Some(Ok(pipelines)) => pipelines,
            _ => build(SHADER)?,
        };
        let mut renderer = Self {
            gpu: gpu.clone(),
            format,
            // Set last, so that the news of its first load does not build it again.
            shader: Handle::default(),
            events: EventCursor::default(),
            upload_budget: Self::DEFAULT_UPLOAD_BUDGET,
            uploads_everything: false,
            painter: Painter::new(
                assets.clone(),
                Textures::new(gpu, &layouts.slot)?,
                Glyphs::new(gpu, font),
                reports,
            ),
            entities: WorldFollower::default(),
            world_calls: CallFollower::default(),
            screen_calls: CallFollower::default(),
            world_stage: Stage::new(gpu),
            screen_stage: Stage::new(gpu),
            cameras: Vec::new(),
            axes: Vec::new(),
            orders: vec![Order::new(gpu)],
            uploader: Uploader::new(gpu),
            pass: Pass::new(gpu, layouts, pipelines),
        };
        renderer.hear_of_assets();
        renderer.shader = shader;
        Ok(renderer)
    }

    /// Sets the bytes of textures that a frame may upload. Every frame makes some progress.
    pub fn set_upload_budget(&mut self, bytes: usize) {
        self.upload_budget = bytes;
    }

    /// Lifts the budget for one frame, such as a scene's first or a screenshot.
    pub fn upload_all_next_frame(&mut self) {
        self.uploads_everything = true;
    }

    /// How many loaded textures are waiting for the GPU. Sprites that show them are not drawn yet.
    pub fn textures_waiting(&mut self) -> usize {
        self.hear_of_assets();
        self.painter.textures.waiting()
    }

    /// The latest distinct errors in content, such as a shader that does not build. Each was logged once.
    pub fn errors(&self) -> &[Error] {
        self.painter.reports.errors()
    }

    /// Draws `world` through each of its cameras, then the canvas's screen calls, and submits the frame.
    ///
    /// Entities are drawn at `blend` from the step before (0) to this one (1), as of the last
    /// [`World::update_poses`]. The target must have the format given to [`new`](Self::new).
    pub fn draw(&mut self, world: &World, canvas: &Canvas, blend: f32, target: Target<'_>) -> FrameStats {
        let mut stats = FrameStats::default();
        self.hear_of_assets();
        let budget =
            if std::mem::take(&mut self.uploads_everything) { usize::MAX } else { self.upload_budget };
        stats.texture_upload_bytes =
            self.painter.textures.upload(budget, &self.painter.assets, &mut self.painter.reports);

        self.entities.follow(world, blend, &mut self.world_stage, &mut self.painter);
        self.world_calls.follow(&canvas.world, &mut self.world_stage, &mut self.painter);
        self.screen_calls.follow(&canvas.screen, &mut self.screen_stage, &mut self.painter);
        self.painter.textures.end_frame();
        self.painter.glyphs.end_frame();
        stats.texture_bytes = self.painter.textures.bytes() + self.painter.glyphs.bytes();

        let screen = UVec2::from(target.size).as_vec2();
        self.find_cameras(world, canvas, blend, screen);
        self.plan_shots(target.size);
        stats.sorted_quads = self.orders[SCREEN_ORDER].update(&self.screen_stage, Vec3::Z);
        for (order, &axis) in self.orders[SCREEN_ORDER + 1..].iter_mut().zip(&self.axes) {
            stats.sorted_quads += order.update(&self.world_stage, axis);
        }

        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.send_streams(&mut encoder);
        self.pass.prepare(screen, &self.painter, &mut self.uploader, &mut encoder);
        self.pass.record(&mut encoder, target, &self.orders, &self.painter, &mut stats);
        self.uploader.submit(encoder);
        stats.buffer_upload_bytes = std::mem::take(&mut self.uploader.sent);
        stats
    }

    fn hear_of_assets(&mut self) {
        let Painter { assets, textures, glyphs, reports, .. } = &mut self.painter;
        for event in assets.events(&mut self.events) {
            if event.kind == Texture::KIND {
                textures.hear(&event, assets);
            } else if event.kind == Font::KIND {
                glyphs.hear(&event);
            } else if event.index == self.shader.index()
                && matches!(event.change, Change::Loaded | Change::Reloaded)
                && let Some(shader) = assets.get(&self.shader)
            {
                match Pipelines::new(&self.gpu, &self.pass.layouts, &shader.wgsl, self.format) {
                    Ok(pipelines) => self.pass.pipelines = pipelines,
                    Err(error) => reports.report(error),
                }
            }
        }
    }

    fn find_cameras(&mut self, world: &World, canvas: &Canvas, blend: f32, screen: Vec2) {
        self.cameras.clear();
        let mut has_any = false;
        for (entity, camera) in world.read::<(Entity, &Camera)>() {
            has_any = true;
            let view = View::new(camera, canvas.camera_pose(world, entity, blend), screen);
            self.cameras.extend(view.map(|view| (camera_rank(world, entity, camera), view)));
        }
        if !has_any {
            self.cameras.extend(View::of_default(screen).map(|view| (Default::default(), view)));
        }
        self.cameras.sort_unstable_by_key(|&(rank, _)| rank);
    }

    fn plan_shots(&mut self, size: [u32; 2]) {
        self.pass.shots.clear();
        self.axes.clear();
        for (_, view) in &self.cameras {
            let (Some(scissor), axis) = (view.scissor(), view.depth_axis()) else { continue };
            let facing = self.axes.iter().position(|&known| known == axis).unwrap_or_else(|| {
                self.axes.push(axis);
                self.axes.len() - 1
            });
            self.pass.shots.push(Shot::of_camera(view, scissor, SCREEN_ORDER + 1 + facing));
        }
        self.pass.shots.push(Shot::of_screen(size, SCREEN_ORDER));
        // An order that missed a frame's changes is of no more use.
        self.orders.resize_with(SCREEN_ORDER + 1 + self.axes.len(), || Order::new(&self.gpu));
    }

    fn send_streams(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.world_stage.flush(&mut self.uploader, encoder);
        self.screen_stage.flush(&mut self.uploader, encoder);
        for (index, order) in self.orders.iter_mut().enumerate() {
            let stage = if index == SCREEN_ORDER { &self.screen_stage } else { &self.world_stage };
            order.flush(stage, &mut self.uploader, encoder, |views| {
                bind(
                    &self.gpu,
                    &self.pass.layouts.stream,
                    views.each_ref().map(wgpu::BindingResource::TextureView),
                )
            });
        }
    }
}
