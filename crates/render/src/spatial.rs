//! The cameras that draw to a picture of their own first: those that see models or a sky, have effects,
//! or draw into a texture.
//!
//! ```text
//! shadow maps --> solid meshes, sky, then blended meshes among quads --> bloom --> passes --> target
//! ```

use std::ops::Range;

use wigeon_assets::AssetEvent;
use wigeon_core::Entity;
use wigeon_core::Error;
use wigeon_gpu::Gpu;
use wigeon_model::Model;
use wigeon_scene::World;

use crate::lens::{Lens, ViewId, ViewUniform, Views};
use crate::lighting::{CameraLight, Lighting, Tile};
use crate::materials::Materials;
use crate::meshes::{DrawOrder, List, Meshes, Planes, Purpose};
use crate::pipelines::PassFormat;
use crate::post::{Post, Sheets};
use crate::quads::Quads;
use crate::reports::Reports;
use crate::resources::COLOR_FORMAT;
use crate::shot::{Shot, ShotId};
use crate::stream::{Uploader, premultiplied};
use crate::timing::{Phase, Timer};
use crate::{AntiAliasing, Camera, Environment, FrameStats, PostProcess, RenderTarget, View};

const MSAA_SAMPLES: u32 = 4;

/// What every part of a frame may use.
pub(crate) struct Frame<'a> {
    pub(crate) world: &'a World,
    pub(crate) blend: f32,
    pub(crate) quads: &'a mut Quads,
    pub(crate) materials: &'a mut Materials,
    pub(crate) timer: &'a mut Timer,
    pub(crate) stats: &'a mut FrameStats,
}

/// One camera's part of this frame.
#[derive(Clone, Copy)]
pub(crate) struct FilmId(usize);

struct Film {
    camera: Option<Entity>,
    view: ViewId,
    solid: List,
    blended: List,
    /// Its part of [`Spatial::shadow_maps`].
    shadow_maps: Range<usize>,
    shows_sky: bool,
    has_meshes: bool,
}

pub(crate) struct Spatial {
    views: Views,
    meshes: Meshes,
    lighting: Lighting,
    post: Post,
    films: Vec<Film>,
    /// What the films of the same index kept from the last frame.
    kept: Vec<(Sheets, CameraLight)>,
    shadow_maps: Vec<(Tile, ViewId, List)>,
}

impl Spatial {
    /// Whether `world` has any use for one.
    pub(crate) fn suits(world: &World) -> bool {
        world.read::<&Model>().next().is_some()
            || world.read::<&Environment>().next().is_some()
            || world.read::<&PostProcess>().next().is_some()
            || world.read::<&RenderTarget>().next().is_some()
    }

    pub(crate) fn open(gpu: &Gpu, reports: &mut Reports) -> Option<Self> {
        if !cfg!(feature = "3d") {
            let error = Error::new("this game was built without 3D drawing, effects and render targets");
            reports.report(error.with_fix("add the feature `3d` to its dependency on `wigeon`"));
        }
        cfg!(feature = "3d").then(|| Self::new(gpu))
    }

    /// Every use goes through here, so that without the feature the linker drops all of this.
    pub(crate) fn of(opened: &mut Option<Self>) -> Option<&mut Self> {
        opened.as_mut().filter(|_| cfg!(feature = "3d"))
    }

    fn new(gpu: &Gpu) -> Self {
        let (views, lighting) = (Views::new(gpu), Lighting::new(gpu));
        let (films, kept, shadow_maps) = Default::default();
        let meshes = Meshes::new(gpu, &views.layout, &lighting.layout);
        Self { views, meshes, lighting, post: Post::new(gpu), films, kept, shadow_maps }
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent) {
        self.meshes.hear(event);
        self.lighting.hear(event);
    }

    /// Starts a frame.
    pub(crate) fn follow(&mut self, order: DrawOrder, frame: &mut Frame<'_>) {
        self.films.clear();
        self.shadow_maps.clear();
        self.meshes.follow(frame.world, frame.blend, order, frame.materials, &mut frame.quads.painter);
        self.lighting.follow(frame.world, frame.blend);
    }

    /// Culls and sorts for a camera, and gives the shot by which it sees quads. `None` if it can draw straight
    /// to the screen, or sees nothing.
    pub(crate) fn plan(
        &mut self,
        camera: Option<Entity>,
        view: &View,
        time: f32,
        frame: &mut Frame<'_>,
    ) -> Option<(FilmId, Shot)> {
        let (world, entity) = (frame.world, camera.unwrap_or(Entity::NONE));
        let has_meshes = self.meshes.has_any_on(&(view.camera.min_layer..=view.camera.max_layer));
        let own_environment = world.get::<Environment>(entity);
        let environment = own_environment
            .or_else(|| shared_environment(world).filter(|_| has_meshes || view.has_perspective()));
        // A camera that lets earlier ones show through is an overlay, which a sky would hide them from.
        let shows_sky = environment.is_some_and(|it| it.show_sky)
            && (own_environment.is_some() || view.camera.clear_color.a >= 1.0);
        if !(has_meshes || shows_sky || world.has::<PostProcess>(entity) || world.has::<RenderTarget>(entity))
        {
            return None;
        }
        frame.timer.turn_to(Phase::Scene, frame.stats);
        let view = view.cropped()?;
        let lens = Lens::new(&view);
        let mut shot = Shot::of_camera(&view, camera)?;
        shot.clip_from_world = lens.clip_from_world;
        let (id, plain) = (
            self.films.len(),
            (default_effects(has_meshes), Environment { show_sky: false, ..Default::default() }),
        );
        let effects = world.get(entity).unwrap_or(&plain.0);
        let samples =
            if has_meshes && effects.anti_aliasing == AntiAliasing::Msaa { MSAA_SAMPLES } else { 1 };
        self.fit_sheets(id, view.screen.as_uvec2().into(), samples);

        self.meshes.find(&Planes::of(&lens.clip_from_world));
        let [solid, blended] = self.meshes.list_seen(&lens.eye);
        let seen = solid.start..blended.end;
        frame.stats.meshes += seen.len() as u32;

        let (light, setting) = (&mut self.kept[id].1, environment.unwrap_or(&plain.1));
        let mut uniform = lens.uniform(effects, time);
        uniform.light = self.lighting.plan_sky(light, setting, frame.materials, &mut frame.quads.painter);
        if environment.is_none() {
            self.lighting.lend_light(&lens, &mut uniform.light);
        }
        let first_map = self.shadow_maps.len();
        if !seen.is_empty() {
            // A few are enough to tell how far away the scene is.
            let some = seen.clone().step_by(seen.len().div_ceil(64));
            let focus = some.clone().map(|it| lens.seen(self.meshes.whereabouts(it).1).z).sum::<f32>()
                / some.len() as f32;
            self.lighting.plan_lights(light, &lens, focus, setting, &mut uniform.light);
            self.plan_shadows(&lens, uniform, frame);
        }
        let (view, shadow_maps) = (self.views.add(uniform), first_map..self.shadow_maps.len());
        self.films.push(Film { camera, view, solid, blended, shadow_maps, shows_sky, has_meshes });
        Some((FilmId(id), shot))
    }

    fn fit_sheets(&mut self, id: usize, size: [u32; 2], samples: u32) {
        match self.kept.get_mut(id) {
            Some((sheets, _)) if (sheets.size, sheets.samples) == (size, samples) => {}
            Some((sheets, _)) => *sheets = self.post.sheets(size, samples),
            None => self.kept.push((self.post.sheets(size, samples), CameraLight::default())),
        }
    }

    fn plan_shadows(&mut self, lens: &Lens, camera: ViewUniform, frame: &mut Frame<'_>) {
        let mut found_within = None;
        for map in &self.lighting.shadow_maps {
            frame.timer.turn_to(Phase::Shadows, frame.stats);
            let planes = Planes::of(&map.clip_from_world);
            // The six maps of a point light share one search of the world.
            if map.within.is_none() || found_within != map.within {
                self.meshes.find(&map.within.map_or(planes, Planes::around));
                found_within = map.within;
            }
            let casters =
                self.meshes.list_casters(&lens.eye, |sphere| map.within.is_none() || planes.touch(sphere));
            let mut uniform = camera;
            uniform.clip_from_world = map.clip_from_world;
            self.shadow_maps.push((map.tile, self.views.add(uniform), casters));
        }
    }

    /// Sends all that was planned.
    pub(crate) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        self.kept.truncate(self.films.len());
        self.meshes.flush(uploader, encoder);
        self.views.flush(uploader, encoder);
        self.lighting.flush(self.kept.iter_mut().map(|kept| &mut kept.1), uploader, encoder);
    }

    /// Draws a camera's own picture.
    pub(crate) fn develop(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        FilmId(id): FilmId,
        shot: ShotId,
        frame: &mut Frame<'_>,
    ) {
        self.draw_shadows(encoder, id, frame);
        self.draw_scene(encoder, id, shot, frame);
        let (film, plain) = (&self.films[id], default_effects(self.films[id].has_meshes));
        let effects = film.camera.and_then(|camera| frame.world.get(camera)).unwrap_or(&plain);
        if let Some(depth) = self.post.plain_depth(&mut self.kept[id].0, effects, frame) {
            frame.timer.turn_to(Phase::Passes, frame.stats);
            let (mut pass, reports) =
                (frame.timer.pass(encoder, None, Some(depth)), &mut frame.quads.painter.reports);
            self.views.bind(&mut pass, film.view, frame.stats);
            self.meshes.draw(
                &mut pass,
                film.solid.clone(),
                Purpose::Depth,
                frame.materials,
                reports,
                frame.stats,
            );
        }
        self.post.run(encoder, &mut self.kept[id].0, effects, (&self.views, film.view), frame);
    }

    /// Lays a camera's picture over its part of the target of `pass`.
    pub(crate) fn show(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        format: wgpu::TextureFormat,
        FilmId(id): FilmId,
        view: &View,
        frame: &mut Frame<'_>,
    ) {
        let Some([x, y, width, height]) = view.scissor() else { return };
        pass.set_scissor_rect(x, y, width, height);
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        self.post.show(pass, format, &self.kept[id].0, (&self.views, self.films[id].view), frame);
        pass.set_viewport(0.0, 0.0, view.screen.x, view.screen.y, 0.0, 1.0);
    }

    fn draw_shadows(&mut self, encoder: &mut wgpu::CommandEncoder, id: usize, frame: &mut Frame<'_>) {
        let maps = &self.shadow_maps[self.films[id].shadow_maps.clone()];
        let Some(atlas) = self.kept[id].1.atlas.as_ref().filter(|_| !maps.is_empty()) else { return };
        frame.timer.turn_to(Phase::Shadows, frame.stats);
        let mut pass = frame.timer.pass(encoder, None, Some(atlas));
        for (Tile { corner, side }, view, casters) in maps.iter().filter(|map| !map.2.is_empty()) {
            pass.set_viewport(corner.x as f32, corner.y as f32, *side as f32, *side as f32, 0.0, 1.0);
            pass.set_scissor_rect(corner.x, corner.y, *side, *side);
            self.views.bind(&mut pass, *view, frame.stats);
            let reports = &mut frame.quads.painter.reports;
            self.meshes.draw(
                &mut pass,
                casters.clone(),
                Purpose::Shadow,
                frame.materials,
                reports,
                frame.stats,
            );
        }
    }

    fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        id: usize,
        shot: ShotId,
        frame: &mut Frame<'_>,
    ) {
        frame.timer.turn_to(Phase::Scene, frame.stats);
        let sheets = &self.kept[id].0;
        let format = PassFormat { color: COLOR_FORMAT, samples: sheets.samples, has_depth: true };
        let [r, g, b, a] = premultiplied(frame.quads.shot(shot).clear_color).map(f64::from);
        let mut pass = frame.timer.pass(
            encoder,
            Some(sheets.attachment(wgpu::Color { r, g, b, a })),
            Some(&sheets.depth),
        );
        self.draw_meshes(&mut pass, id, self.films[id].solid.clone(), frame);
        if self.films[id].shows_sky {
            self.draw_sky(&mut pass, id, frame);
        }

        // Both go back to front, so they are drawn as two sorted lists are merged.
        let (mut places, mut blended) = (frame.quads.places(shot), self.films[id].blended.clone());
        for instance in if places.is_empty() { 0..0 } else { blended.clone() } {
            let (layer, position) = self.meshes.whereabouts(instance);
            let place = frame.quads.place_before(shot, layer, position);
            if place > places.start {
                self.draw_meshes(
                    &mut pass,
                    id,
                    std::mem::replace(&mut blended.start, instance)..instance,
                    frame,
                );
                frame.quads.draw(
                    &mut pass,
                    format,
                    shot,
                    std::mem::replace(&mut places.start, place)..place,
                    frame.materials,
                    frame.stats,
                );
            }
        }
        self.draw_meshes(&mut pass, id, blended, frame);
        frame.quads.draw(&mut pass, format, shot, places, frame.materials, frame.stats);
    }

    fn draw_meshes(&mut self, pass: &mut wgpu::RenderPass<'_>, id: usize, list: List, frame: &mut Frame<'_>) {
        if !list.is_empty() {
            let (sheets, light) = &self.kept[id];
            self.views.bind(pass, self.films[id].view, frame.stats);
            pass.set_bind_group(2, light.for_meshes(), &[]);
            frame.stats.state_changes += 1;
            let purpose = Purpose::Picture { samples: sheets.samples, features: self.lighting.features };
            self.meshes.draw(
                pass,
                list,
                purpose,
                frame.materials,
                &mut frame.quads.painter.reports,
                frame.stats,
            );
        }
    }

    fn draw_sky(&mut self, pass: &mut wgpu::RenderPass<'_>, id: usize, frame: &mut Frame<'_>) {
        let ((sheets, light), reports) = (&self.kept[id], &mut frame.quads.painter.reports);
        if let Some(pipeline) =
            self.lighting.sky_pipeline(&self.views.layout, sheets.samples, frame.materials, reports)
        {
            pass.set_pipeline(&pipeline);
            self.views.bind(pass, self.films[id].view, frame.stats);
            pass.set_bind_group(2, light.for_sky(), &[]);
            pass.draw(0..3, 0..1);
            frame.stats.state_changes += 2;
            frame.stats.draw_calls += 1;
            frame.stats.triangles += 1;
        }
    }
}

/// The first that is on no camera.
fn shared_environment(world: &World) -> Option<&Environment> {
    let all = world.read::<(Entity, &Environment)>().without::<Camera>();
    all.min_by_key(|&(entity, _)| world.spawn_order(entity)).map(|(_, environment)| environment)
}

/// For a camera with no [`PostProcess`]. A flat picture is left as it is.
fn default_effects(has_meshes: bool) -> PostProcess {
    let effects = PostProcess::default();
    PostProcess { bloom: if has_meshes { effects.bloom } else { 0.0 }, ..effects }
}
