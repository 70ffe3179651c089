//! All that is drawn as quads, behind one type.
//!
//! A frame calls [`follow`](Quads::follow), [`add_shot`](Quads::add_shot) for each view,
//! [`prepare`](Quads::prepare), and then [`draw`](Quads::draw) in whatever passes it has.

use std::ops::Range;

use wigeon_assets::kinds::{Shader, Texture};
use wigeon_assets::{Asset, AssetEvent, Assets, Change, Handle};
use wigeon_core::Result;
use wigeon_core::math::{UVec2, Vec3};
use wigeon_gpu::Gpu;
use wigeon_scene::World;
use wigeon_text::{Font, Strings};

use crate::engine_pack::SHADER_PATH;
use crate::follow::{CallFollower, WorldFollower};
use crate::images::{Glyphs, Textures};
use crate::light2d::Lights;
use crate::materials::Materials;
use crate::paint::Painter;
use crate::particles::EffectStage;
use crate::pass::{Recorder, Shared};
use crate::pipelines::{Layouts, PassFormat, bind};
use crate::recipes::Pipelines;
use crate::reports::Reports;
use crate::shot::{Shot, ShotId};
use crate::stream::{Order, Scatter, Stage, Uploader};
use crate::tiles::TileFollower;
use crate::ui::UiFollower;
use crate::{Canvas, FrameStats};

/// The screen's order comes first; the rest are the world's.
const SCREEN_ORDER: usize = 0;

pub(crate) struct Quads {
    pub(crate) painter: Painter,
    pub(crate) world: Stage,
    pub(crate) screen: Stage,
    pub(crate) ui: UiFollower,
    pub(crate) effects: EffectStage,
    gpu: Gpu,
    shader: Handle<Shader>,
    entities: WorldFollower,
    tiles: TileFollower,
    world_calls: CallFollower,
    screen_calls: CallFollower,
    /// For materials.
    time: f32,
    shots: Vec<Shot>,
    /// The directions in which this frame's cameras face. Each has an order.
    axes: Vec<Vec3>,
    orders: Vec<Order>,
    lights: Lights,
    shared: Shared,
    layouts: Layouts,
    pipelines: Pipelines,
}

impl Quads {
    /// Builds the usual pipelines for passes of `format` now, and all others when they are first used.
    pub(crate) fn new(gpu: &Gpu, assets: &Assets, format: PassFormat) -> Result<Self> {
        assets.register::<Texture>();
        let shader = assets.request::<Shader>(SHADER_PATH);
        // The store reports a failure, and loads it again when it is mended.
        _ = assets.wait(&shader);

        let (layouts, mut reports) = (Layouts::new(gpu), Reports::default());
        let mut build = |wgsl: &str| {
            Pipelines::new(gpu, &layouts, wgsl, format).inspect_err(|error| reports.report(error.clone()))
        };
        let pipelines = match assets.get(&shader).map(|shader| build(&shader.wgsl)) {
            Some(Ok(pipelines)) => pipelines,
            _ => build(wigeon_shaders::source(SHADER_PATH).unwrap_or_default())?,
        };
        let (textures, glyphs) = (Textures::new(gpu, &layouts.slot)?, Glyphs::new(gpu));
        let scatter = Scatter::pipeline(gpu)?;
        Ok(Self {
            painter: Painter::new(assets.clone(), textures, glyphs, reports),
            world: Stage::new(gpu, &scatter),
            screen: Stage::new(gpu, &scatter),
            ui: UiFollower::default(),
            effects: EffectStage::new(gpu),
            gpu: gpu.clone(),
            shader,
            entities: WorldFollower::default(),
            tiles: TileFollower::default(),
            world_calls: CallFollower::default(),
            screen_calls: CallFollower::default(),
            time: 0.0,
            shots: Vec::new(),
            axes: Vec::new(),
            orders: vec![Order::new(gpu)],
            lights: Lights::new(gpu),
            shared: Shared::new(gpu),
            layouts,
            pipelines,
        })
    }

    pub(crate) fn hear(&mut self, event: &AssetEvent) {
        let Painter { assets, textures, glyphs, reports, .. } = &mut self.painter;
        if event.kind == Texture::KIND {
            textures.hear(event, assets);
        } else if event.kind == Font::KIND {
            glyphs.hear(event);
        } else if event.kind == Strings::KIND {
            glyphs.reword();
        } else if event.index == self.shader.index()
            && matches!(event.change, Change::Loaded | Change::Reloaded)
            && let Some(shader) = assets.get(&self.shader)
            && let Err(error) = self.pipelines.replace_shader(&shader.wgsl)
        {
            reports.report(error);
        }
    }

    /// Starts a frame: uploads about `budget` bytes of textures, and brings both stages up to date.
    pub(crate) fn follow(
        &mut self,
        world: &World,
        canvas: &Canvas,
        blend: f32,
        budget: usize,
        stats: &mut FrameStats,
    ) {
        self.time = canvas.time;
        self.shots.clear();
        self.axes.clear();
        let painter = &mut self.painter;
        stats.texture_upload_bytes += painter.textures.upload(budget, &painter.assets, &mut painter.reports);
        self.lights.follow(world, blend, !canvas.is_unlit);
        self.world.wants_outlines = self.lights.cast_shadows();
        self.entities.follow(world, blend, &mut self.world, painter);
        self.effects.follow(world, blend, &mut self.entities, &mut self.world, painter);
        self.world_calls.follow(&canvas.world, &mut self.world, painter);
        self.screen_calls.follow(&canvas.screen, &mut self.screen, painter);
    }

    /// Follows [`follow`](Self::follow), for a screen of this `size`.
    pub(crate) fn follow_ui(&mut self, world: &World, canvas: &Canvas, blend: f32, size: [u32; 2]) {
        self.ui.follow(
            world,
            canvas,
            blend,
            UVec2::from(size).as_vec2(),
            &mut self.screen,
            &mut self.painter,
        );
    }

    pub(crate) fn add_shot(&mut self, shot: Shot) -> ShotId {
        let order = shot.depth_axis.map_or(SCREEN_ORDER, |axis| {
            let facing = self.axes.iter().position(|&known| known == axis).unwrap_or_else(|| {
                self.axes.push(axis);
                self.axes.len() - 1
            });
            SCREEN_ORDER + 1 + facing
        });
        self.shots.push(shot);
        ShotId { index: self.shots.len() - 1, order }
    }

    pub(crate) fn shot(&self, shot: ShotId) -> &Shot {
        &self.shots[shot.index]
    }

    /// Sorts, sends what changed, and draws the light of each shot. The stages must then be left alone.
    pub(crate) fn prepare(
        &mut self,
        world: &World,
        blend: f32,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        stats: &mut FrameStats,
    ) {
        self.entities.fill_views(world, blend, &self.shots, &mut self.world, &mut self.painter);
        self.tiles.follow(world, blend, &self.shots, &mut self.world, &mut self.painter);
        self.painter.textures.end_frame();
        self.painter.glyphs.end_frame();
        stats.texture_bytes += self.painter.textures.bytes() + self.painter.glyphs.bytes();

        // An order that missed a frame's changes is of no more use.
        self.orders.resize_with(SCREEN_ORDER + 1 + self.axes.len(), || Order::new(&self.gpu));
        stats.sorted_quads += self.orders[SCREEN_ORDER].update(&self.screen, Vec3::Z);
        for (order, &axis) in self.orders[SCREEN_ORDER + 1..].iter_mut().zip(&self.axes) {
            stats.sorted_quads += order.update(&self.world, axis);
        }
        self.send_streams(uploader, encoder);
        self.effects.flush(&self.layouts.effect, uploader, encoder);

        let needs = || self.orders.iter().flat_map(Order::needs);
        let has_relief = needs().any(|need| need.normal_map.is_some());
        // Without a material the views need not be sent in every frame.
        let time = if needs().any(|need| need.material.is_some()) { self.time } else { 0.0 };
        self.lights.plan(world, &self.shots, &mut self.world, has_relief);
        self.lights.draw(uploader, encoder, &mut self.painter.reports, stats);
        self.shared.hold_quads(self.orders.iter().map(Order::len).fold(self.effects.most_quads(), u32::max));
        self.shared.send_views(&self.shots, time, uploader, encoder);
        self.shared.bind_views(&self.layouts, &self.painter, &self.lights);
    }

    fn send_streams(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        self.world.flush(uploader, encoder);
        self.screen.flush(uploader, encoder);
        for (index, order) in self.orders.iter_mut().enumerate() {
            let stage = if index == SCREEN_ORDER { &self.screen } else { &self.world };
            order.flush(stage, uploader, encoder, |views| {
                bind(
                    &self.gpu,
                    &self.layouts.stream,
                    views.each_ref().map(wgpu::BindingResource::TextureView),
                )
            });
        }
    }

    /// The part of its order that a shot sees, from back to front.
    pub(crate) fn places(&self, shot: ShotId) -> Range<u32> {
        self.orders[shot.order].places(&self.shot(shot).layers)
    }

    /// Where something else, on `layer` at `position`, comes among the shot's [`places`](Self::places).
    pub(crate) fn place_before(&self, shot: ShotId, layer: i16, position: Vec3) -> u32 {
        let Range { start, end } = self.places(shot);
        self.orders[shot.order].place_before(layer, position).clamp(start, end)
    }

    /// Lays the shot's clear colour over its part of the target.
    pub(crate) fn clear(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        format: PassFormat,
        shot: ShotId,
        materials: &mut Materials,
        stats: &mut FrameStats,
    ) {
        if self.shot(shot).clear_color.a > 0.0 {
            self.recorder(pass, format, shot, materials, stats).clear();
        }
    }

    /// Draws some of a shot's places. It leaves the pass with its own scissor, bindings and pipeline.
    pub(crate) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        format: PassFormat,
        shot: ShotId,
        places: Range<u32>,
        materials: &mut Materials,
        stats: &mut FrameStats,
    ) {
        if places.is_empty() {
            return;
        }
        let lit = self.lights.lit_layers(shot.index).map(|layers| self.orders[shot.order].places(layers));
        let [from, to] =
            lit.map_or([0; 2], |lit| [lit.start, lit.end]).map(|at| at.clamp(places.start, places.end));
        let mut recorder = self.recorder(pass, format, shot, materials, stats);
        for (places, is_lit) in [(places.start..from, false), (from..to, true), (to..places.end, false)] {
            recorder.draw(places, is_lit);
        }
    }

    fn recorder<'a, 'pass>(
        &'a mut self,
        pass: &'a mut wgpu::RenderPass<'pass>,
        format: PassFormat,
        id: ShotId,
        materials: &'a mut Materials,
        stats: &'a mut FrameStats,
    ) -> Recorder<'a, 'pass> {
        let Self { painter, effects, shots, orders, shared, pipelines, .. } = self;
        let (shot, order) = (&shots[id.index], &orders[id.order]);
        shared.begin(pass, id.index, shot, stats);
        Recorder {
            pass,
            format,
            shot,
            order,
            effects,
            painter,
            pipelines,
            materials,
            stats,
            bound: Default::default(),
        }
    }
}
