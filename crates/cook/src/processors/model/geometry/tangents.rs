//! MikkTSpace tangents, which are those that normal maps are baked against.

use bevy_mikktspace::{Geometry, Ops, TangentSpace, generate_tangents};
use wigeon_core::math::Vec4;
use wigeon_model::MeshBuilder;

use super::{rounded, unweld, weld};

/// The mesh must have normals and UVs. Vertices are split where the UVs are mirrored.
pub(super) fn generate(mesh: &mut MeshBuilder) {
    unweld(mesh);
    mesh.tangents = vec![Vec4::ZERO; mesh.positions.len()];
    // Its error type has no values.
    _ = generate_tangents::<_, Portable>(&mut Corners(mesh));
    weld(mesh);
}

/// Maths that gives the same bits on every machine.
struct Portable;

impl Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acos(x.into()) as f32
    }
}

/// A mesh in which each corner has a vertex of its own.
struct Corners<'a>(&'a mut MeshBuilder);

impl Geometry<Portable> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.0.positions.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.positions[face * 3 + corner].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.normals[face * 3 + corner].into()
    }

    /// MikkTSpace's V rises up the picture.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.0.uvs[face * 3 + corner];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = Vec4::from(space.unwrap_or_default().tangent_encoded());
        self.0.tangents[face * 3 + corner] = rounded(tangent.truncate(), 512.0).extend(tangent.w);
    }
}
