//! Meshes from plain arrays, for code and for the cook's last step.

use wigeon_core::math::{Aabb, Vec2, Vec3, Vec4};
use wigeon_core::{Color, Error, Result};

use super::{Indices, Influence, Lod, Mesh, MorphDelta, Vertex};

/// The arrays of a mesh. Each that is about vertices is empty, or as long as `positions`.
///
/// ```
/// # use wigeon_core::math::Vec3;
/// # use wigeon_model::MeshBuilder;
/// let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
/// let triangle = MeshBuilder { positions, indices: vec![0, 1, 2], ..Default::default() }.build()?;
/// assert_eq!(triangle.vertices()[0].unpacked_normal(), Vec3::Z);
/// # wigeon_core::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshBuilder {
    /// In metres.
    pub positions: Vec<Vec3>,
    /// Three for each triangle, anticlockwise as seen from its front.
    pub indices: Vec<u32>,
    /// Default: smooth across the triangles that share a vertex.
    pub normals: Vec<Vec3>,
    /// See [`Vertex::tangent`]. Default: made from `uvs`.
    pub tangents: Vec<Vec4>,
    /// From the picture's top left corner. Default: zero.
    pub uvs: Vec<Vec2>,
    /// Default: none.
    pub second_uvs: Vec<Vec2>,
    /// Default: white.
    pub colors: Vec<Color>,
    /// Default: none.
    pub influences: Vec<Influence>,
    /// Default: none.
    pub morphs: Vec<MorphTarget>,
    /// Ever coarser triangles over the same vertices, each set with its [`Lod::error`]. Default: none.
    pub lods: Vec<(Vec<u32>, f32)>,
    /// How many triangles were left out for having no area. It is only reported.
    pub degenerate_triangles: u32,
}

/// What a morph target adds to each vertex at full weight. Either array may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to positions.
    pub positions: Vec<Vec3>,
    /// Added to normals.
    pub normals: Vec<Vec3>,
}

impl MeshBuilder {
    /// Refuses arrays of the wrong length, and indices that name no vertex.
    pub fn validate(&self) -> Result {
        let count = self.positions.len();
        let morphs = self.morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]);
        let lengths = [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("UVs", self.uvs.len()),
            ("second UVs", self.second_uvs.len()),
            ("colours", self.colors.len()),
            ("influences", self.influences.len()),
        ];
        let mut lengths = lengths.into_iter().chain(morphs.map(|deltas| ("morph deltas", deltas.len())));
        if let Some((what, found)) = lengths.find(|&(_, found)| found != 0 && found != count) {
            return Err(Error::new(format!("there are {found} {what} for {count} positions")));
        }
        if !self.indices.len().is_multiple_of(3) {
            return Err(Error::new(format!("{} indices are not whole triangles", self.indices.len())));
        }
        match self.indices.iter().find(|&&index| index as usize >= count) {
            Some(index) => Err(Error::new(format!("the index {index} is past the last of {count} vertices"))),
            None => Ok(()),
        }
    }

    /// Makes what is missing, and quantises.
    pub fn build(mut self) -> Result<Mesh> {
        self.validate()?;
        let count = self.positions.len();
        self.uvs.resize(count, Vec2::ZERO);
        self.colors.resize(count, Color::WHITE);
        if self.normals.is_empty() {
            self.normals = self.smooth_normals();
        }
        if self.tangents.is_empty() {
            self.tangents = self.smooth_tangents();
        }
        let vertex = |at: usize| {
            let normal = self.normals[at].normalize_or(Vec3::Y);
            let tangent = self.tangents[at];
            let along = tangent.truncate().reject_from_normalized(normal).try_normalize();
            let along = along.unwrap_or_else(|| normal.any_orthonormal_vector());
            let tangent = along.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
            Vertex::new(self.positions[at], normal, tangent, self.uvs[at], self.colors[at])
        };
        let vertices: Vec<Vertex> = (0..count).map(vertex).collect();

        let deltas = self.morphs.iter().flat_map(|morph| {
            let or_zero = |deltas: &[Vec3], at: usize| deltas.get(at).copied().unwrap_or_default();
            (0..count)
                .map(move |at| MorphDelta::new(or_zero(&morph.positions, at), or_zero(&morph.normals, at)))
        });
        let (mut indices, mut lods) = (Vec::new(), Vec::new());
        for (level, error) in [(self.indices, 0.0)].into_iter().chain(self.lods) {
            lods.push(Lod { first_index: indices.len() as u32, index_count: level.len() as u32, error });
            indices.extend(level);
        }
        // The last narrow index is left unused: OpenGL takes it for the end of a strip.
        let narrow = |&index: &u32| u16::try_from(index).ok().filter(|&index| index < u16::MAX);
        let narrow: Option<Vec<u16>> = indices.iter().map(narrow).collect();
        let mesh = Mesh {
            vertices: vertices.into(),
            indices: narrow
                .map_or_else(|| Indices::U32(indices.into()), |narrow| Indices::U16(narrow.into())),
            lods: lods.into(),
            influences: self.influences.into(),
            morph_deltas: deltas.collect::<Vec<_>>().into(),
            second_uvs: self.second_uvs.into(),
            degenerate_triangles: self.degenerate_triangles,
            bounds: Aabb::default(),
            joint_count: 0,
        };
        mesh.checked()
    }

    fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| index as usize))
    }

    /// Larger triangles count for more.
    fn smooth_normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for corners in self.triangles() {
            let [a, b, c] = corners.map(|at| self.positions[at]);
            corners.into_iter().for_each(|at| normals[at] += (b - a).cross(c - a));
        }
        normals
    }

    fn smooth_tangents(&self) -> Vec<Vec4> {
        let mut tangents = vec![Vec4::ZERO; self.positions.len()];
        for corners in self.triangles() {
            let ([a, b, c], [at_a, at_b, at_c]) =
                (corners.map(|at| self.positions[at]), corners.map(|at| self.uvs[at]));
            let (to_b, to_c) = (at_b - at_a, at_c - at_a);
            let turn = to_b.perp_dot(to_c).signum();
            let rightwards = ((b - a) * to_c.y - (c - a) * to_b.y) * turn;
            let upwards = ((b - a) * to_c.x - (c - a) * to_b.x) * turn;
            for at in corners {
                tangents[at] += rightwards.extend(self.normals[at].cross(rightwards).dot(upwards));
            }
        }
        tangents
    }
}
