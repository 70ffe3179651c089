//! Triangles in the form a GPU takes them.
//!
//! Layout: `u32` count of removed triangles, whether indices are wide, then the arrays of vertices,
//! indices, levels of detail, influences, morph deltas and second UVs.

mod builder;
mod vertex;

use bytemuck::{Pod, Zeroable};
use wigeon_assets::layout::{Array, Reader, Writer, damaged};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, LoadContext};
use wigeon_core::math::{Aabb, Vec2, Vec3};
use wigeon_core::{Error, Result};

pub use self::builder::{MeshBuilder, MorphTarget};
pub use self::vertex::{Influence, MorphDelta, Vertex};

/// Triangles that are drawn together, with one material. Cloning shares its arrays.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    vertices: Array<Vertex>,
    indices: Indices,
    lods: Array<Lod>,
    influences: Array<Influence>,
    morph_deltas: Array<MorphDelta>,
    second_uvs: Array<Vec2>,
    degenerate_triangles: u32,
    // Worked out from the arrays, so that they cannot disagree with them.
    bounds: Aabb,
    joint_count: usize,
}

/// Three for each triangle, anticlockwise as seen from its front.
#[derive(Clone, Debug, PartialEq)]
pub enum Indices {
    /// For a mesh of fewer than 65,536 vertices.
    U16(Array<u16>),
    /// For a larger one.
    U32(Array<u32>),
}

impl Indices {
    /// As an index buffer holds them. The length need not be a multiple of 4.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::U16(indices) => bytemuck::cast_slice(indices),
            Self::U32(indices) => bytemuck::cast_slice(indices),
        }
    }

    /// Each index, of every level of detail.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let (narrow, wide): (&[u16], &[u32]) = match self {
            Self::U16(indices) => (indices, &[]),
            Self::U32(indices) => (&[], indices),
        };
        narrow.iter().map(|&index| index.into()).chain(wide.iter().copied())
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        match self {
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }
}

/// One level of detail: a run of a mesh's indices.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Lod {
    /// Where it starts.
    pub first_index: u32,
    /// Three for each triangle.
    pub index_count: u32,
    /// How far its surface may lie from the full mesh's, in the mesh's units.
    pub error: f32,
}

impl Mesh {
    /// The most levels of detail that a mesh has.
    pub const MAX_LODS: usize = 8;
    /// The most morph targets that a mesh has.
    pub const MAX_MORPHS: usize = 256;

    /// Never empty.
    #[doc(hidden)]
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Those of every level of detail. Each names a vertex.
    #[doc(hidden)]
    pub fn indices(&self) -> &Indices {
        &self.indices
    }

    /// The full mesh, then ever coarser ones. None is empty.
    #[doc(hidden)]
    pub fn lods(&self) -> &[Lod] {
        &self.lods
    }

    /// The corners of each triangle of the full mesh.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let Lod { first_index, index_count, .. } = self.lods[0];
        let mut indices = self.indices.iter().skip(first_index as usize).take(index_count as usize);
        std::iter::from_fn(move || Some([indices.next()?, indices.next()?, indices.next()?]))
    }

    /// How many triangles with no area the cook took out.
    #[doc(hidden)]
    pub fn degenerate_triangles(&self) -> u32 {
        self.degenerate_triangles
    }

    /// A box around the vertices, under any morph weights from 0 to 1.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// One for each vertex, or none if the mesh has no skin.
    pub fn influences(&self) -> &[Influence] {
        &self.influences
    }

    /// One more than the highest joint that an influence names, or 0.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// How many morph targets it has.
    pub fn morph_count(&self) -> usize {
        self.morph_deltas.len() / self.vertices.len()
    }

    /// For each morph target in turn, one for each vertex.
    #[doc(hidden)]
    pub fn morph_deltas(&self) -> &[MorphDelta] {
        &self.morph_deltas
    }

    /// One for each vertex, or none.
    pub fn second_uvs(&self) -> &[Vec2] {
        &self.second_uvs
    }

    /// A box around each vertex in turn, under any morph weights from 0 to 1.
    #[doc(hidden)]
    pub fn vertex_bounds(&self) -> impl Iterator<Item = Aabb> {
        let (vertices, deltas) = (self.vertices(), self.morph_deltas());
        vertices.iter().enumerate().map(move |(index, vertex)| {
            let mut bounds = Aabb { min: vertex.position, max: vertex.position };
            for delta in deltas.iter().skip(index).step_by(vertices.len()) {
                bounds.min += delta.position.min(Vec3::ZERO);
                bounds.max += delta.position.max(Vec3::ZERO);
            }
            bounds
        })
    }

    /// Checks all that the accessors promise, and works out what is not stored.
    fn checked(mut self) -> Result<Self> {
        let (vertex_count, index_count) = (self.vertices.len(), self.indices.count());
        let refuse = |cause: &str| Err(Error::new(cause));
        if vertex_count == 0 || !(1..=Self::MAX_LODS).contains(&self.lods.len()) {
            return refuse("the mesh has no triangles, or too many levels of detail");
        }
        let is_sound = |lod: &Lod| {
            let end = u64::from(lod.first_index) + u64::from(lod.index_count);
            lod.index_count > 0
                && lod.index_count.is_multiple_of(3)
                && end <= index_count as u64
                && lod.error >= 0.0
        };
        if !self.lods.iter().all(is_sound) {
            return refuse("a level of detail is not a run of whole triangles");
        }
        if self.indices.iter().max().is_some_and(|last| last as usize >= vertex_count) {
            return refuse("an index names no vertex");
        }
        let fits = |count: usize| count == 0 || count == vertex_count;
        let has_whole_morphs = self.morph_deltas.len().is_multiple_of(vertex_count);
        if !fits(self.influences.len()) || !fits(self.second_uvs.len()) || !has_whole_morphs {
            return refuse("its arrays are for different numbers of vertices");
        }
        if self.morph_count() > Self::MAX_MORPHS {
            return Err(Error::new(format!("the mesh has more than {} morph targets", Self::MAX_MORPHS)));
        }
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        let all_finite =
            positions.chain(self.morph_deltas.iter().map(|delta| delta.position)).all(Vec3::is_finite);
        self.bounds = self.vertex_bounds().reduce(Aabb::union).unwrap_or_default();
        if !all_finite || !self.bounds.size().is_finite() {
            return refuse("a position is infinite or not a number");
        }
        let joints = self.influences.iter().flat_map(|influence| influence.joints);
        self.joint_count = joints.max().map_or(0, |last| usize::from(last) + 1);
        Ok(self)
    }

    /// The cooked form, which [`Asset::decode`] reads.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        writer.u32(self.degenerate_triangles);
        writer.bool(matches!(self.indices, Indices::U32(_)));
        writer.array(&self.vertices);
        match &self.indices {
            Indices::U16(indices) => writer.array(indices),
            Indices::U32(indices) => writer.array(indices),
        }
        writer.array(&self.lods);
        writer.array(&self.influences);
        writer.array(&self.morph_deltas);
        writer.array(&self.second_uvs);
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for Mesh {
    const KIND: AssetKind = AssetKind::new("mesh");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let (degenerate_triangles, is_wide) = (reader.u32()?, reader.bool()?);
        let mesh = Self {
            vertices: reader.array()?,
            indices: if is_wide { Indices::U32(reader.array()?) } else { Indices::U16(reader.array()?) },
            lods: reader.array()?,
            influences: reader.array()?,
            morph_deltas: reader.array()?,
            second_uvs: reader.array()?,
            degenerate_triangles,
            bounds: Aabb::default(),
            joint_count: 0,
        };
        reader.finish()?;
        mesh.checked().map_err(|error| damaged(error.cause()))
    }
}
