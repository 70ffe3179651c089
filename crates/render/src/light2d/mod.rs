//! 2D lights and their shadows.
//!
//! Each camera's light is drawn first, into a map that quads then multiply themselves by. A loop over
//! lights in the quads' shader would instead cost more with every light and every layer of overdraw.
//! For normal maps, two more maps sum the directions that each colour comes from.

mod components;
mod map;
mod pipelines;

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};
use wigeon_core::math::{Rect, Vec2, Vec3, Vec3Swizzles};
use wigeon_core::{Entity, Error};
use wigeon_gpu::Gpu;
use wigeon_scene::World;

pub use self::components::{Light2d, Light2dKind, Lighting2d, Occluder2d, OccluderShape};
use self::map::{LightMap, Shadowed};
use self::pipelines::Pipelines;
use crate::FrameStats;
use crate::reports::Reports;
use crate::shot::Shot;
use crate::stream::{Stage, Uploader};

/// In one frame, counted once for each light and camera.
const MOST_EDGES: usize = 1 << 18;

/// A light, as `light.wgsl` reads and documents it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Lamp {
    position: Vec3,
    extent: f32,
    color: Vec3,
    falloff: f32,
    direction: Vec2,
    cone: Vec2,
    is_local: f32,
    range: f32,
    height: f32,
    source_radius: f32,
}

impl Lamp {
    /// The square of the world that it lights.
    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.position.xy(), Vec2::splat(2.0 * self.extent))
    }

    /// Where the edges are that may cast shadows on it.
    fn shadowed_from(&self) -> Rect {
        let (lit, back) = (self.bounds(), self.direction * self.range * (1.0 - self.is_local));
        let Rect { min, max } = lit.union(Rect { min: lit.min - back, max: lit.max - back });
        Rect { min: min - self.source_radius, max: max + self.source_radius }
    }

    /// Whether some of the source is on the edge's left, so that a shadow falls on its right.
    fn is_behind(&self, [from, to]: [Vec2; 2]) -> bool {
        let to_source =
            if self.is_local > 0.0 { self.position.xy() - from } else { -self.direction * self.range };
        (to - from).normalize().perp_dot(to_source) > -self.source_radius
    }
}

/// What one instance of any of the shader's draws reads.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    lamp: Lamp,
    edge: [Vec2; 2],
}

pub(crate) struct Lights {
    gpu: Gpu,
    /// Each with whether it casts shadows.
    lamps: Vec<(Lamp, bool)>,
    /// `None` in a world with no light at all.
    ambient: Option<Vec3>,
    /// By shot.
    maps: Vec<Option<LightMap>>,
    instances: Vec<Instance>,
    pipelines: Pipelines,
    /// Bound where there is no map.
    nothing: wgpu::TextureView,
}

impl Lights {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            lamps: Vec::new(),
            ambient: None,
            maps: Vec::new(),
            instances: Vec::new(),
            pipelines: Pipelines::new(gpu),
            nothing: map::array(gpu, [1, 1], 1, wgpu::TextureUsages::empty()),
        }
    }

    pub(crate) fn follow(&mut self, world: &World, blend: f32, are_on: bool) {
        self.lamps.clear();
        self.ambient = None;
        for (entity, light) in world.read::<(Entity, &Light2d)>().take_while(|_| are_on) {
            let ambient = self.ambient.get_or_insert_default();
            let color =
                Vec3::new(light.color.r, light.color.g, light.color.b) * light.color.a * light.intensity;
            if light.kind == Light2dKind::Ambient {
                *ambient += color;
                continue;
            }
            let (pose, half_angle) = (world.poses().blended(entity, blend), light.angle.to_radians() / 2.0);
            let cone = Vec2::new(half_angle, (half_angle * light.angle_softness).max(0.005));
            let lamp = Lamp {
                position: pose.translation(),
                extent: light.range,
                color,
                falloff: light.falloff,
                direction: pose.linear().x_axis.xy().normalize_or(Vec2::X),
                cone: if light.kind == Light2dKind::Spot { cone } else { Vec2::new(10.0, 1.0) },
                is_local: f32::from(light.kind != Light2dKind::Directional),
                range: light.range,
                height: light.height.max(1e-3),
                source_radius: light.source_radius.max(1e-3),
            };
            if color.max_element() > 0.0
                && light.range > 0.0
                && (color + lamp.position + light.range).is_finite()
            {
                self.lamps.push((lamp, light.shadows));
            }
        }
    }

    pub(crate) fn cast_shadows(&self) -> bool {
        self.lamps.iter().any(|&(_, has_shadows)| has_shadows)
    }

    /// Finds what each shot must draw. Without `has_relief`, the directions are left out.
    pub(crate) fn plan(&mut self, world: &World, shots: &[Shot], stage: &mut Stage, has_relief: bool) {
        self.instances.clear();
        self.maps.resize_with(if self.ambient.is_some() { shots.len() } else { 0 }, || None);
        if self.cast_shadows() {
            stage.place_outlines();
        }
        for (kept, shot) in self.maps.iter_mut().zip(shots) {
            let lighting =
                shot.camera.and_then(|camera| world.get::<Lighting2d>(camera)).copied().unwrap_or_default();
            if shot.depth_axis.is_none() || lighting.min_layer > lighting.max_layer {
                *kept = None;
                continue;
            }
            let map = LightMap::reusing(kept.take(), &self.gpu, shot, lighting, has_relief);
            let map = kept.insert(map);
            let seen = |wanted: bool| {
                let lamps = self.lamps.iter().filter(move |(_, has_shadows)| *has_shadows == wanted);
                lamps.map(|&(lamp, _)| covering(lamp, shot))
            };
            let first = self.instances.len() as u32;
            let plain = seen(false).filter(|lamp| map.pixels_of(lamp).is_some());
            self.instances.extend(plain.map(|lamp| Instance { lamp, edge: [Vec2::ZERO; 2] }));
            map.plain = first..self.instances.len() as u32;
            for lamp in seen(true) {
                let Some(scissor) = map.pixels_of(&lamp) else { continue };
                let first = self.instances.len() as u32;
                self.instances.push(Instance { lamp, edge: [Vec2::ZERO; 2] });
                let room = MOST_EDGES.saturating_sub(self.instances.len());
                self.instances
                    .extend(edges_shadowing(&lamp, stage).take(room).map(|edge| Instance { lamp, edge }));
                map.shadowed.push(Shadowed {
                    scissor,
                    lamp: first,
                    edges: first + 1..self.instances.len() as u32,
                });
            }
        }
    }

    pub(crate) fn draw(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        reports: &mut Reports,
        stats: &mut FrameStats,
    ) {
        let Some(ambient) = self.ambient else { return };
        if self.instances.len() >= MOST_EDGES {
            let error =
                Error::new(format!("2D lights reach more than {MOST_EDGES} edges, so some cast no shadow"));
            reports.report(error.with_fix("give fewer lights `shadows`, or shorten their `range`"));
        }
        self.pipelines.send(bytemuck::cast_slice(&self.instances), uploader, encoder);
        for map in self.maps.iter_mut().flatten() {
            if let Some(kit) = self.pipelines.kit(map.textures.len(), reports) {
                map.draw(ambient, &kit, uploader, encoder, stats);
            }
        }
    }

    pub(crate) fn lit_layers(&self, shot: usize) -> Option<&RangeInclusive<i16>> {
        Some(&self.maps.get(shot)?.as_ref()?.layers)
    }

    /// The light of a shot, and its sums of directions.
    pub(crate) fn maps(&self, shot: usize) -> &wgpu::TextureView {
        self.maps.get(shot).and_then(Option::as_ref).map_or(&self.nothing, |map| &map.array)
    }
}

/// A directional light is drawn as a square around all that the shot sees.
fn covering(lamp: Lamp, shot: &Shot) -> Lamp {
    if lamp.is_local > 0.0 {
        return lamp;
    }
    // A camera with perspective may be tilted, and see farther.
    let extent = shot.reach_at(lamp.position.z) * if shot.has_perspective { 8.0 } else { 1.01 };
    Lamp { position: shot.eye.with_z(lamp.position.z), extent, ..lamp }
}

fn edges_shadowing(lamp: &Lamp, stage: &Stage) -> impl Iterator<Item = [Vec2; 2]> {
    let area = lamp.shadowed_from();
    let near = stage.outlines().filter(move |outline| outline.bounds.intersects(area));
    let edges = near.flat_map(|outline| outline.edges.iter().copied());
    edges.filter(move |&edge| Rect::new(edge[0], edge[1]).intersects(area) && lamp.is_behind(edge))
}
