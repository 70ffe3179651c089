//! One frame, from start to end.

use wigeon_assets::{Assets, EventCursor};
use wigeon_core::math::{UVec2, Vec2};
use wigeon_core::{Color, Entity, Error, Result};
use wigeon_gpu::{Gpu, Target};
use wigeon_particles::Effects;
use wigeon_scene::World;

use crate::camera::camera_rank;
use crate::pipelines::PassFormat;
use crate::quads::Quads;
use crate::shot::{Shot, ShotId};
use crate::stream::{Uploader, premultiplied};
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

/// Draws worlds and canvases. It keeps what it drew last, so give each world its own.
pub struct Renderer {
    gpu: Gpu,
    assets: Assets,
    events: EventCursor,
    upload_budget: usize,
    uploads_everything: bool,
    quads: Quads,
    /// In the order in which they draw. The default camera has no entity.
    cameras: Vec<(Option<Entity>, View)>,
    shots: Vec<ShotId>,
    uploader: Uploader,
}

impl Renderer {
    /// The bytes of textures that a frame uploads, unless [changed](Self::set_upload_budget).
    pub const DEFAULT_UPLOAD_BUDGET: usize = 2 << 20;

    /// A renderer for targets of `format`, with its pipelines built. `assets` must have the
    /// [`engine_pack`](crate::engine_pack) mounted.
    pub fn new(gpu: &Gpu, assets: &Assets, format: wgpu::TextureFormat) -> Result<Self> {
        let mut renderer = Self {
            gpu: gpu.clone(),
            assets: assets.clone(),
            events: EventCursor::default(),
            upload_budget: Self::DEFAULT_UPLOAD_BUDGET,
            uploads_everything: false,
            quads: Quads::new(gpu, assets, PassFormat::plain(format))?,
            cameras: Vec::new(),
            shots: Vec::new(),
            uploader: Uploader::new(gpu),
        };
        renderer.hear_of_assets();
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
        self.quads.painter.textures.waiting()
    }

    /// The latest distinct errors in content, such as a shader that does not build. Each was logged once.
    pub fn errors(&self) -> &[Error] {
        self.quads.painter.reports.errors()
    }

    /// Gives the next frames their particles and trails. Call it before each, or after each step.
    pub fn show_effects(&mut self, effects: &Effects) {
        self.quads.effects.show(effects);
    }

    /// Draws `world` through each of its cameras, then the canvas's screen calls, and submits the frame.
    ///
    /// Entities are drawn at `blend` from the step before (0) to this one (1), as of the last
    /// [`World::update_poses`]. The target must have the format given to [`new`](Self::new).
    pub fn draw(&mut self, world: &World, canvas: &Canvas, blend: f32, target: Target<'_>) -> FrameStats {
        let mut stats = FrameStats::default();
        self.hear_of_assets();
        self.find_cameras(world, canvas, blend, UVec2::from(target.size).as_vec2());
        let budget =
            if std::mem::take(&mut self.uploads_everything) { usize::MAX } else { self.upload_budget };
        self.quads.follow(world, canvas, blend, budget, &mut stats);

        let shots = self.cameras.iter().filter_map(|(camera, view)| Shot::of_camera(view, *camera));
        self.shots.clear();
        self.shots.extend(shots.chain([Shot::of_screen(target.size)]).map(|shot| self.quads.add_shot(shot)));

        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.quads.prepare(world, blend, &mut self.uploader, &mut encoder, &mut stats);
        self.record(&mut encoder, target, &mut stats);
        self.uploader.submit(encoder);
        stats.buffer_upload_bytes = std::mem::take(&mut self.uploader.sent);
        stats
    }

    fn hear_of_assets(&mut self) {
        for event in self.assets.events(&mut self.events) {
            self.quads.hear(&event);
        }
    }

    fn find_cameras(&mut self, world: &World, canvas: &Canvas, blend: f32, screen: Vec2) {
        self.cameras.clear();
        let mut has_any = false;
        for (entity, camera) in world.read::<(Entity, &Camera)>() {
            has_any = true;
            let view = View::new(camera, canvas.camera_pose(world, entity, blend), screen);
            self.cameras.extend(view.map(|view| (Some(entity), view)));
        }
        if !has_any {
            self.cameras.extend(View::of_default(screen).map(|view| (None, view)));
        }
        self.cameras.sort_unstable_by_key(|(entity, view)| {
            entity.map(|entity| camera_rank(world, entity, &view.camera))
        });
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, target: Target<'_>, stats: &mut FrameStats) {
        // The usual camera, which has the whole target, is cleared by the pass instead of by a draw.
        let first = self.quads.shot(self.shots[0]);
        let whole = (first.scissor[2..] == target.size).then_some(first.clear_color);
        let [r, g, b, _] = premultiplied(whole.unwrap_or(Color::BLACK)).map(f64::from);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment {
            view: target.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sprites"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        let format = PassFormat::plain(target.format);
        for (index, &shot) in self.shots.iter().enumerate() {
            if index > 0 || whole.is_none() {
                self.quads.clear(&mut pass, format, shot, stats);
            }
            self.quads.draw(&mut pass, format, shot, self.quads.places(shot), stats);
        }
    }
}
