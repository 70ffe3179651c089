//! Every mesh that stands in the world, as rows of flat tables that stay on the GPU.
//!
//! An object's matrix is kept about the middle of its bounds. One that moves without turning then
//! writes just its bounding sphere, which serves both culling and the vertex shader.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wigeon_core::Color;
use wigeon_core::math::{Affine, AffineKind, Mat3, Vec3, Vec4};
use wigeon_gpu::Gpu;

use super::draws::DrawId;
use super::ranges::Ranges;
use crate::stream::{Mirror, Uploader};

/// What the shader knows of an object apart from its pose.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Look {
    pub(super) tint: Color,
    pub(super) params: Vec4,
    pub(super) joints_at: u32,
    pub(super) morphs_at: u32,
    pub(super) influences_at: u32,
    pub(super) second_uvs_at: u32,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    has_local: bool,
    is_mirrored_in_model: bool,
}

/// What an object's rows were made for, and the sphere that it then has about its entity.
#[derive(Clone, Copy, Default)]
struct Stance {
    sphere: Vec4,
    turn_version: Option<u32>,
}

pub(super) struct Objects {
    /// In the world, padded to a multiple of four.
    pub(super) spheres: Mirror<Vec4>,
    pub(super) rows: Mirror<[Vec4; 3]>,
    pub(super) looks: Mirror<Look>,
    /// Each one's [`DrawId`], above a bit that says whether it is mirrored.
    pub(super) states: Vec<u32>,
    /// The bounding sphere and the matrix of each in its model.
    bounds: Vec<Vec4>,
    locals: Vec<Affine>,
    marks: Vec<Marks>,
    stances: Vec<Stance>,
    room: Ranges,
    limit: usize,
}

impl Objects {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let words = wgpu::TextureFormat::Rgba32Uint;
        Self {
            spheres: Mirror::new(gpu, "object spheres", words),
            rows: Mirror::new(gpu, "object rows", words),
            looks: Mirror::new(gpu, "object looks", words),
            states: Vec::new(),
            bounds: Vec::new(),
            locals: Vec::new(),
            marks: Vec::new(),
            stances: Vec::new(),
            room: Ranges::default(),
            limit: Mirror::<Vec4>::limit(gpu),
        }
    }

    /// Objects that draw nothing yet. Give each a draw, a look and a shape, and then place it.
    pub(super) fn add(&mut self, count: usize) -> Option<Range<u32>> {
        let objects = self.room.take(count, self.limit)?;
        self.fit();
        Some(objects)
    }

    pub(super) fn remove(&mut self, objects: Range<u32>) {
        self.states[objects.start as usize..objects.end as usize].fill(0);
        self.room.give_back(objects);
        self.fit();
    }

    fn fit(&mut self) {
        let len = (self.room.end() as usize).next_multiple_of(4);
        self.spheres.resize(len);
        self.rows.resize(len);
        self.looks.resize(len);
        self.states.resize(len, 0);
        self.bounds.resize(len, Vec4::ZERO);
        self.locals.resize(len, Affine::IDENTITY);
        self.marks.resize(len, Marks::default());
        self.stances.resize(len, Stance::default());
    }

    pub(super) fn draw(&self, object: usize) -> DrawId {
        DrawId(self.states[object] >> 1)
    }

    pub(super) fn set_draw(&mut self, object: usize, draw: DrawId) {
        self.states[object] = draw.0 << 1 | self.states[object] & 1;
    }

    /// Says where the object is in its model. A skin has no matrix of its own, but its joints may mirror it.
    pub(super) fn set_shape(
        &mut self,
        object: usize,
        local: Option<Affine>,
        bounds: Vec4,
        is_mirrored: bool,
    ) {
        self.bounds[object] = bounds;
        self.stances[object].turn_version = None;
        self.marks[object] = Marks { has_local: local.is_some(), is_mirrored_in_model: is_mirrored };
        if let Some(local) = local {
            self.locals[object] = local;
        }
    }

    /// Puts an object at its entity's position. `pose` is asked for only if its turn or scale may have changed.
    #[inline(always)]
    pub(super) fn place(
        &mut self,
        object: usize,
        position: Vec3,
        turn_version: Option<u32>,
        pose: impl FnOnce() -> Affine,
    ) {
        if turn_version.is_none() || turn_version != self.stances[object].turn_version {
            self.stances[object] = Stance { sphere: self.turn(object, &pose()), turn_version };
        }
        *self.spheres.write(object) = self.stances[object].sphere + position.extend(0.0);
    }

    /// Writes an object's rows, and returns its sphere about its entity.
    #[inline(always)]
    fn turn(&mut self, object: usize, pose: &Affine) -> Vec4 {
        let (bounds, marks, mut linear) = (self.bounds[object], self.marks[object], pose.linear());
        let (scale, is_mirrored) = match pose.kind() {
            AffineKind::UniformScale | AffineKind::General => {
                (most_stretch(&linear), linear.determinant() < 0.0)
            }
            _ => (1.0, false),
        };
        let middle = linear * bounds.truncate();
        let mut origin = -middle;
        if marks.has_local {
            let local = &self.locals[object];
            (origin, linear) = (origin + linear * local.translation(), linear * local.linear());
        }
        self.states[object] = self.states[object] & !1 | u32::from(is_mirrored != marks.is_mirrored_in_model);
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
        let rows = [
            Vec4::new(x.x, y.x, z.x, origin.x),
            Vec4::new(x.y, y.y, z.y, origin.y),
            Vec4::new(x.z, y.z, z.z, origin.z),
        ];
        if self.rows[object] != rows {
            *self.rows.write(object) = rows;
        }
        middle.extend(bounds.w * scale)
    }

    pub(super) fn flush(&mut self, uploader: &mut Uploader, encoder: &mut wgpu::CommandEncoder) {
        self.spheres.flush(uploader, encoder);
        self.rows.flush(uploader, encoder);
        self.looks.flush(uploader, encoder);
    }
}

/// No length is stretched by more than this. It is exact unless the matrix shears.
#[inline]
pub(super) fn most_stretch(&Mat3 { x_axis: x, y_axis: y, z_axis: z }: &Mat3) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    (larger(x.dot(x), larger(y.dot(y), z.dot(z))) + x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs()).sqrt()
}
