//! One frame, from start to end.

use wgpu::LoadOp;
use wigeon_assets::{Assets, EventCursor};
use wigeon_core::math::UVec2;
use wigeon_core::{Color, Entity, Error, Result};
use wigeon_gpu::{Gpu, Target};
use wigeon_particles::Effects;
use wigeon_scene::World;
use wigeon_text::Locale;
use wigeon_ui::Drawings;

use crate::camera::camera_rank;
use crate::materials::Materials;
use crate::pipelines::PassFormat;
use crate::quads::Quads;
use crate::resources::{attachment, size_of_view};
use crate::shot::{Shot, ShotId};
use crate::spatial::{FilmId, Frame, Spatial};
use crate::stream::{Uploader, premultiplied};
use crate::targets::Targets;
use crate::timing::{Phase, Timer};
use crate::{Camera, Canvas, DrawOrder, PassStats, RenderTarget, View};

/// What one frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls.
    pub draw_calls: u32,
    /// Pipelines and bind groups that were set.
    pub state_changes: u32,
    /// Triangles in all passes, two to a quad.
    pub triangles: u64,
    /// Meshes that were not culled, counted once for each camera.
    pub meshes: u32,
    /// Sprites, shapes and glyphs drawn, counted once for each camera.
    pub quads: u32,
    /// Quads whose place in the order had to be found again.
    pub sorted_quads: usize,
    /// Bytes of quads, meshes, poses and order sent to the GPU.
    pub buffer_upload_bytes: usize,
    /// How much of the upload budget textures used.
    pub texture_upload_bytes: usize,
    /// GPU memory that holds textures and glyphs.
    pub texture_bytes: usize,
}

/// A camera in this frame. The default camera has no entity.
struct Viewer {
    entity: Option<Entity>,
    view: View,
    /// What it draws into, if not the screen.
    texture: Option<wgpu::TextureView>,
    film: Option<FilmId>,
    /// Until it is handed over.
    shot: Option<Shot>,
    shot_id: Option<ShotId>,
}

/// Draws worlds and canvases. It keeps what it drew last, so give each world its own.
pub struct Renderer {
    gpu: Gpu,
    assets: Assets,
    events: EventCursor,
    upload_budget: usize,
    uploads_everything: bool,
    draw_order: DrawOrder,
    backdrop: Color,
    quads: Quads,
    materials: Materials,
    /// Made when a world first has a use for it.
    spatial: Option<Spatial>,
    targets: Targets,
    /// In the order in which they draw.
    cameras: Vec<Viewer>,
    uploader: Uploader,
    timer: Timer,
}

impl Renderer {
    /// The bytes of textures that a frame uploads, unless [changed](Self::set_upload_budget).
    pub const DEFAULT_UPLOAD_BUDGET: usize = 2 << 20;

    /// A renderer for targets of `format`, with its 2D pipelines built. `assets` must have the
    /// [`engine_pack`](crate::engine_pack) mounted.
    pub fn new(gpu: &Gpu, assets: &Assets, format: wgpu::TextureFormat) -> Result<Self> {
        let mut renderer = Self {
            gpu: gpu.clone(),
            assets: assets.clone(),
            events: EventCursor::default(),
            upload_budget: Self::DEFAULT_UPLOAD_BUDGET,
            uploads_everything: false,
            draw_order: DrawOrder::default(),
            backdrop: Color::BLACK,
            quads: Quads::new(gpu, assets, PassFormat::plain(format))?,
            materials: Materials::new(gpu, assets)?,
            spatial: None,
            targets: Targets::new(gpu),
            cameras: Vec::new(),
            uploader: Uploader::new(gpu),
            timer: Timer::new(gpu),
        };
        renderer.hear_of_assets();
        Ok(renderer)
    }

    /// Sets the bytes of textures that a frame may upload. Every frame makes some progress.
    pub fn set_upload_budget(&mut self, bytes: usize) {
        self.upload_budget = bytes;
    }

    /// Sets how meshes are sorted.
    pub fn set_draw_order(&mut self, order: DrawOrder) {
        self.draw_order = order;
    }

    /// Sets what lies behind all cameras. Default: black.
    pub fn set_backdrop(&mut self, color: Color) {
        self.backdrop = color;
    }

    /// Whether [`passes`](Self::passes) has the GPU's times too, where the device can tell them. Default: no.
    pub fn set_gpu_timing(&mut self, is_wanted: bool) {
        self.timer.time_gpu(is_wanted);
    }

    /// What each part of the last frame took.
    pub fn passes(&self) -> impl Iterator<Item = &PassStats> {
        self.timer.passes()
    }

    /// Lifts the budget for one frame, such as a scene's first or a screenshot.
    pub fn upload_all_next_frame(&mut self) {
        self.uploads_everything = true;
    }

    /// How many loaded textures and materials are waiting for the GPU. What shows them is not drawn yet.
    pub fn textures_waiting(&mut self) -> usize {
        self.hear_of_assets();
        self.quads.painter.textures.waiting() + self.materials.waiting()
    }

    /// The latest distinct errors in content, such as a shader that does not build. Each was logged once.
    pub fn errors(&self) -> &[Error] {
        self.quads.painter.reports.errors()
    }

    /// Gives the next frames their widgets, and the language and fallback fonts of their text.
    pub fn show_ui(&mut self, drawings: &Drawings, locale: &Locale) {
        let painter = &mut self.quads.painter;
        if painter.locale != *locale {
            painter.locale.clone_from(locale);
            painter.glyphs.reword();
        }
        self.quads.ui.show(drawings);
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
        // A lost device has no buffers to write into. Whoever presents the picture reports it.
        if self.gpu.check().is_err() {
            return stats;
        }
        self.timer.begin_frame();
        self.hear_of_assets();
        self.find_cameras(world, canvas, blend, target.size);
        let budget =
            if std::mem::take(&mut self.uploads_everything) { usize::MAX } else { self.upload_budget };
        self.materials.update(budget, &mut self.quads.painter);
        self.plan_films(world, canvas.time, blend, &mut stats);

        stats.texture_upload_bytes = self.materials.maps.spent;
        stats.texture_bytes = self.materials.maps.bytes();
        let budget =
            if budget == usize::MAX { budget } else { budget.saturating_sub(stats.texture_upload_bytes) };
        self.quads.follow(world, canvas, blend, budget, &mut stats);
        self.quads.follow_ui(world, canvas, blend, target.size);
        for camera in &mut self.cameras {
            let shot = camera.shot.take().or_else(|| Shot::of_camera(&camera.view, camera.entity));
            camera.shot_id = shot.map(|shot| self.quads.add_shot(shot));
        }
        let screen = self.quads.add_shot(Shot::of_screen(target.size));

        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.quads.prepare(world, blend, &mut self.uploader, &mut encoder, &mut stats);
        self.record(&mut encoder, world, blend, (target, screen), &mut stats);
        self.timer.turn_to(Phase::Submit, &stats);
        self.timer.resolve(&mut encoder);
        self.uploader.submit(encoder);
        self.timer.turn_to(Phase::Submit, &stats);
        stats.buffer_upload_bytes = std::mem::take(&mut self.uploader.sent);
        stats.triangles += 2 * u64::from(stats.quads);
        stats
    }

    fn hear_of_assets(&mut self) {
        for event in self.assets.events(&mut self.events) {
            self.quads.hear(&event);
            self.materials.hear(&event, &self.assets);
            Spatial::of(&mut self.spatial).into_iter().for_each(|spatial| spatial.hear(&event));
        }
    }

    fn find_cameras(&mut self, world: &World, canvas: &Canvas, blend: f32, screen: [u32; 2]) {
        let viewer =
            |entity, view, texture| Viewer { entity, view, texture, film: None, shot: None, shot_id: None };
        self.cameras.clear();
        let mut has_any = false;
        for (entity, camera) in world.read::<(Entity, &Camera)>() {
            let texture = match world
                .get::<RenderTarget>(entity)
                .map(|target| self.targets.find(target, &self.assets, &mut self.quads.painter.reports))
            {
                Some(None) => continue,
                None if canvas.own_camera.is_some() => continue,
                found => found.flatten(),
            };
            has_any |= texture.is_none();
            let size = UVec2::from(texture.as_ref().map_or(screen, size_of_view)).as_vec2();
            let view = View::new(camera, canvas.camera_pose(world, entity, blend), size);
            self.cameras.extend(view.map(|view| viewer(Some(entity), view, texture)));
        }
        if !has_any {
            let (camera, pose) = canvas.own_camera.unwrap_or_default();
            let view = View::new(&camera, pose, UVec2::from(screen).as_vec2());
            self.cameras.extend(view.map(|view| viewer(Camera::main(world), view, None)));
        }
        self.cameras.sort_unstable_by_key(|Viewer { entity, view, texture, .. }| {
            (texture.is_none(), entity.map(|entity| camera_rank(world, entity, &view.camera)))
        });
        self.targets.show(&mut self.materials, &mut self.quads.painter);
    }

    fn plan_films(&mut self, world: &World, time: f32, blend: f32, stats: &mut FrameStats) {
        if self.spatial.is_none() && Spatial::suits(world) {
            self.spatial = Spatial::open(&self.gpu, &mut self.quads.painter.reports);
        }
        let Self { quads, materials, timer, spatial, .. } = self;
        let Some(spatial) = Spatial::of(spatial) else { return };
        let mut frame = Frame { world, blend, quads, materials, timer, stats };
        spatial.follow(self.draw_order, &mut frame);
        for camera in &mut self.cameras {
            (camera.film, camera.shot) = spatial.plan(camera.entity, &camera.view, time, &mut frame).unzip();
        }
        frame.timer.turn_to(Phase::Follow, frame.stats);
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        blend: f32,
        (target, screen): (Target<'_>, ShotId),
        stats: &mut FrameStats,
    ) {
        let Self { quads, materials, timer, spatial, cameras, .. } = self;
        let frame = &mut Frame { world, blend, quads, materials, timer, stats };
        if let Some(spatial) = Spatial::of(spatial) {
            spatial.flush(&mut self.uploader, encoder);
            for (index, camera) in cameras.iter().enumerate() {
                let Some((film, shot)) = camera.film.zip(camera.shot_id) else { continue };
                spatial.develop(encoder, film, shot, frame);
                if let Some(texture) = &camera.texture {
                    let is_first = cameras[..index].iter().all(|earlier| earlier.texture != camera.texture);
                    let load = if is_first { LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { LoadOp::Load };
                    let mut pass = frame.timer.pass(encoder, Some(attachment(texture, load)), None);
                    spatial.show(&mut pass, texture.texture().format(), film, &camera.view, frame);
                }
            }
        }

        // The usual 2D camera, which has the whole target, is cleared by the pass instead of by a draw.
        let on_screen =
            || cameras.iter().filter(|it| it.texture.is_none()).filter_map(|it| Some((it, it.shot_id?)));
        let first = on_screen()
            .next()
            .filter(|(camera, _)| camera.film.is_none())
            .map(|(_, shot)| frame.quads.shot(shot));
        let whole = first.filter(|shot| shot.scissor[2..] == target.size).map(|shot| shot.clear_color);
        let [over, under] = [whole.unwrap_or(Color::TRANSPARENT), self.backdrop].map(premultiplied);
        let [r, g, b, a] = [0, 1, 2, 3].map(|at| f64::from(over[at] + under[at] * (1.0 - over[3])));
        frame.timer.turn_to(Phase::Screen, frame.stats);
        let mut pass = frame.timer.pass(
            encoder,
            Some(attachment(target.view, LoadOp::Clear(wgpu::Color { r, g, b, a }))),
            None,
        );
        let format = PassFormat::plain(target.format);
        for (index, (camera, shot)) in on_screen().enumerate() {
            if let Some((film, spatial)) = camera.film.zip(Spatial::of(spatial)) {
                spatial.show(&mut pass, target.format, film, &camera.view, frame);
                continue;
            }
            if index > 0 || whole.is_none() {
                frame.quads.clear(&mut pass, format, shot, frame.materials, frame.stats);
            }
            frame.quads.draw(&mut pass, format, shot, frame.quads.places(shot), frame.materials, frame.stats);
        }
        frame.quads.draw(&mut pass, format, screen, frame.quads.places(screen), frame.materials, frame.stats);
    }
}
