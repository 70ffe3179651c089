//! From objects to draw calls: cull, key, sort, and merge neighbours into instanced batches.

use std::ops::{Range, RangeInclusive};

use wigeon_core::math::{Vec3, Vec4};

use super::List;
use super::cull::Planes;
use super::draws::{Draws, Phase};
use super::key::{KeyField, LOD_BITS, back_to_front, coarse_depth};
use super::objects::Objects;
use super::sort::{Command, sort};

/// The camera, for choosing levels of detail and depths. Its shadows choose as it does, so that
/// nothing is shadowed by another version of itself.
#[derive(Clone)]
pub(crate) struct Eye {
    pub(crate) position: Vec3,
    pub(crate) forward: Vec3,
    /// Pixels to the metre, at a distance of one metre if there is perspective.
    pub(crate) zoom: f32,
    pub(crate) has_perspective: bool,
    pub(crate) layers: RangeInclusive<i16>,
}

impl Eye {
    /// How far away `sphere` is, and its radius in pixels.
    #[inline]
    fn measure(&self, sphere: Vec4) -> (f32, f32) {
        let offset = sphere.truncate() - self.position;
        if !self.has_perspective {
            return (offset.dot(self.forward), sphere.w * self.zoom);
        }
        let distance = offset.length();
        let nearest = distance - sphere.w;
        (distance, sphere.w * self.zoom / if nearest > 1e-3 { nearest } else { 1e-3 })
    }

    #[inline]
    fn sees(&self, layer: i16) -> bool {
        (*self.layers.start() <= layer) & (layer <= *self.layers.end())
    }
}

/// One instanced draw call.
pub(super) struct Batch {
    state: u32,
    /// Its part of [`Lists::instances`].
    pub(super) instances: Range<u32>,
}

impl Batch {
    #[inline]
    fn state(draw: u32, lod: u32, mirrored: u32) -> u32 {
        (draw << LOD_BITS | lod) << 1 | mirrored
    }

    pub(super) fn draw(&self) -> usize {
        (self.state >> (LOD_BITS + 1)) as usize
    }

    pub(super) fn lod(&self) -> usize {
        (self.state >> 1) as usize % (1 << LOD_BITS)
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.state & 1 != 0
    }
}

/// The batches of all of a frame's passes, one after another.
#[derive(Default)]
pub(super) struct Lists {
    pub(super) batches: Vec<Batch>,
    /// The object that each instance is.
    pub(super) instances: Vec<u32>,
    /// What the last [`find`](Self::find) found.
    found: Vec<u32>,
    commands: Vec<Command>,
    translucent: Vec<Command>,
    scratch: Vec<Command>,
}

impl Lists {
    pub(super) fn clear(&mut self) {
        self.batches.clear();
        self.instances.clear();
    }

    pub(super) fn find(&mut self, objects: &Objects, planes: &Planes) {
        planes.cull(&objects.spheres, &mut self.found);
    }

    /// Lists the objects that were found. Returns those that are solid, and those that blend.
    pub(super) fn list_seen(&mut self, objects: &Objects, draws: &Draws, eye: &Eye) -> [List; 2] {
        let (order, spheres) = (draws.order, &objects.spheres[..]);
        self.commands.clear();
        self.translucent.clear();
        for &object in &self.found {
            let (state, sphere) = (objects.states[object as usize], spheres[object as usize]);
            let (draw, mirrored) = (state >> 1, state & 1);
            let plan = &draws.plans[draw as usize];
            let (distance, pixels) = eye.measure(sphere);
            let lod = plan.lod(pixels);
            let state = Batch::state(draw, lod, mirrored);
            match plan.phase {
                Phase::Solid if eye.sees(plan.layer) => {
                    let own = order.part(KeyField::Shader, mirrored) | order.part(KeyField::Mesh, lod);
                    let key = plan.key | own | order.part(KeyField::Depth, coarse_depth(distance));
                    self.commands.push(Command { key, object, state });
                }
                // By depth rather than distance, as sprites are.
                Phase::Translucent if eye.sees(plan.layer) => {
                    let key = back_to_front(plan.layer, (sphere.truncate() - eye.position).dot(eye.forward));
                    self.translucent.push(Command { key, object, state });
                }
                _ => {}
            }
        }
        let solid = self.merge();
        std::mem::swap(&mut self.commands, &mut self.translucent);
        let translucent = self.merge();
        std::mem::swap(&mut self.commands, &mut self.translucent);
        [solid, translucent]
    }

    /// Lists those of the objects found that cast a shadow and that `is_wanted`.
    pub(super) fn list_casters(
        &mut self,
        objects: &Objects,
        draws: &Draws,
        eye: &Eye,
        is_wanted: impl Fn(Vec4) -> bool,
    ) -> List {
        let (order, spheres) = (draws.order, &objects.spheres[..]);
        self.commands.clear();
        for &object in &self.found {
            let (plan, sphere) =
                (&draws.plans[objects.draw(object as usize).0 as usize], spheres[object as usize]);
            if plan.caster != 0 && eye.sees(plan.layer) && is_wanted(sphere) {
                let lod = plan.lod(eye.measure(sphere).1);
                let key = plan.shadow_key | order.part(KeyField::Mesh, lod);
                self.commands.push(Command { key, object, state: Batch::state(plan.caster, lod, 0) });
            }
        }
        self.merge()
    }

    fn merge(&mut self) -> List {
        sort(&mut self.commands, &mut self.scratch);
        let first = self.instances.len() as u32;
        let mut start = first;
        self.instances.extend(self.commands.iter().map(|command| command.object));
        for run in self.commands.chunk_by(|a, b| a.state == b.state) {
            let end = start + run.len() as u32;
            self.batches
                .push(Batch { state: run[0].state, instances: std::mem::replace(&mut start, end)..end });
        }
        first..start
    }
}
