//! The distinct things that objects draw: each a mesh, a material and a few flags.
//!
//! There are far fewer of these than objects, and they seldom change. All that can be known of a draw
//! is worked out here once, so that a frame's loop over objects reads one small table.

use foldhash::HashMap;
use wide::f32x4;
use wigeon_model::{BlendMode, Mesh};

use super::key::{DrawOrder, KeyField, LOD_BITS};
use super::pipelines::{Deformation, Variant};
use super::pool::Pool;
use crate::materials::Materials;

/// A coarser level of detail is used once its error is under this many pixels.
const LOD_PIXELS: f32 = 0.75;

/// Zero draws nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DrawId(pub(super) u32);

/// Assets are named by handle index.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Draw {
    pub(super) mesh: u32,
    pub(super) material: u32,
    pub(super) deformation: Deformation,
    pub(super) layer: i16,
    pub(super) casts_shadows: bool,
    /// Its model's colour is translucent.
    pub(super) is_faded: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Phase {
    /// Unused, or waiting for its material.
    #[default]
    Hidden,
    Solid,
    Translucent,
}

/// What the loop over objects needs of a draw.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    /// The radius in pixels below which each further level of detail will do.
    lod_radii: [f32x4; 2],
    /// Without the fields that differ between objects.
    pub(super) key: u64,
    pub(super) shadow_key: u64,
    /// The draw that stands for all that cast this one's shadow, or zero.
    pub(super) caster: u32,
    pub(super) layer: i16,
    pub(super) phase: Phase,
}

impl Plan {
    #[inline]
    pub(super) fn lod(&self, pixels: f32) -> u32 {
        let below = |half: usize| f32x4::splat(pixels).simd_lt(self.lod_radii[half]).to_bitmask();
        (below(0) | below(1) << 4).trailing_ones()
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) draw: Draw,
    pub(super) variant: Variant,
    users: u32,
}

pub(super) struct Draws {
    pub(super) entries: Vec<Entry>,
    pub(super) plans: Vec<Plan>,
    ids: HashMap<Draw, u32>,
    free: Vec<u32>,
    pub(super) order: DrawOrder,
    /// Whether the plans must be made again.
    pub(super) is_stale: bool,
}

impl Default for Draws {
    fn default() -> Self {
        let (plans, ids, free, order) = Default::default();
        Self { entries: vec![Entry::default()], plans, ids, free, order, is_stale: true }
    }
}

impl Draws {
    pub(super) fn hold(&mut self, draw: Draw) -> DrawId {
        let id = *self.ids.entry(draw).or_insert_with(|| {
            self.is_stale = true;
            self.free.pop().unwrap_or_else(|| {
                self.entries.push(Entry::default());
                self.entries.len() as u32 - 1
            })
        });
        let entry = &mut self.entries[id as usize];
        (entry.draw, entry.users) = (draw, entry.users + 1);
        DrawId(id)
    }

    pub(super) fn release(&mut self, DrawId(id): DrawId) {
        if id != 0 {
            let entry = &mut self.entries[id as usize];
            entry.users -= 1;
            if entry.users == 0 {
                self.ids.remove(&entry.draw);
                self.free.push(id);
                self.is_stale = true;
            }
        }
    }

    pub(super) fn plan(&mut self, pool: &Pool, materials: &Materials) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let [mut meshes, mut looks] = [Ranks::default(), Ranks::default()];
        let (mut shaders, mut casters, order) = (Ranks::default(), HashMap::default(), self.order);
        let plan = |(entry, id): (&mut Entry, u32)| {
            let draw = Some(entry.draw).filter(|_| entry.users > 0)?;
            let (mesh, material) = (&pool.get(draw.mesh)?.mesh, materials.get(draw.material)?);
            let variant = Variant::new(material, draw.deformation, draw.is_faded);
            entry.variant = variant;
            let mesh_part = order.part(KeyField::Mesh, meshes.of(draw.mesh) << LOD_BITS);
            let mut key = |variant: Variant, material: u32| {
                let phase = order.part(KeyField::Phase, (variant.blend == BlendMode::Cutout).into());
                // The lowest bit is for mirroring.
                let shader = order.part(KeyField::Shader, shaders.of(variant) << 1);
                phase | shader | order.part(KeyField::Material, looks.of(material)) | mesh_part
            };
            let layer = order.part(KeyField::Layer, draw.layer.abs_diff(i16::MIN).into());
            let shadow = variant.for_shadow(draw.material).filter(|_| draw.casts_shadows);
            Some(Plan {
                lod_radii: lod_radii(mesh),
                key: layer | key(variant, draw.material),
                shadow_key: shadow.map_or(0, |(variant, material)| key(variant, material)),
                caster: shadow.map_or(0, |shadow| *casters.entry((draw.mesh, shadow)).or_insert(id)),
                layer: draw.layer,
                phase: if variant.is_translucent { Phase::Translucent } else { Phase::Solid },
            })
        };
        self.plans.clear();
        self.plans.extend(self.entries.iter_mut().zip(0..).map(plan).map(Option::unwrap_or_default));
    }
}

/// Small numbers in the order of first use, so that keys differ in few bits and do not depend on load order.
struct Ranks<T>(HashMap<T, u32>);

impl<T> Default for Ranks<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: Eq + std::hash::Hash> Ranks<T> {
    fn of(&mut self, thing: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(thing).or_insert(next)
    }
}

fn lod_radii(mesh: &Mesh) -> [f32x4; 2] {
    let (radius, mut radii) = (mesh.bounds().size().length() / 2.0, [f32::NEG_INFINITY; Mesh::MAX_LODS]);
    for (limit, lod) in radii.iter_mut().zip(&mesh.lods()[1..]) {
        *limit = LOD_PIXELS * radius / lod.error;
    }
    bytemuck::cast(radii)
}
