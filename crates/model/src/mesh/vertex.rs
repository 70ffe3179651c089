//! What a mesh holds for each vertex, laid out as the GPU reads it.
//!
//! Directions, colours and weights are quantised. Positions and UVs are not: on a grid of each
//! mesh's own, the pieces of a level would crack apart, and every draw would need its grid.

use bytemuck::{Pod, Zeroable};
use wigeon_core::Color;
use wigeon_core::math::{Affine, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

/// One corner of a triangle, in 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: Vec3,
    /// Signed fractions, on an unfolded octahedron.
    pub normal: [i16; 2],
    /// Signed fractions: the direction of rising U, and the sign that makes `normal × tangent` point
    /// up the picture.
    pub tangent: [i8; 4],
    /// From the picture's top left corner.
    pub uv: Vec2,
    /// sRGB, and linear alpha.
    pub color: [u8; 4],
}

impl Vertex {
    /// Quantises a vertex. `normal` and `tangent` must have length 1.
    pub fn new(position: Vec3, normal: Vec3, tangent: Vec4, uv: Vec2, color: Color) -> Self {
        let on_octahedron = normal / normal.abs().element_sum();
        let flat = if on_octahedron.z < 0.0 { fold(on_octahedron.xy()) } else { on_octahedron.xy() };
        Self {
            position,
            normal: flat.to_array().map(|part| (part * f32::from(i16::MAX)).round() as i16),
            tangent: snorm8(tangent),
            uv,
            color: if color == Color::WHITE { [u8::MAX; 4] } else { color.to_srgb8() },
        }
    }

    /// The direction that the surface faces.
    pub fn unpacked_normal(&self) -> Vec3 {
        let flat = Vec2::from(self.normal.map(f32::from)) / f32::from(i16::MAX);
        let z = 1.0 - flat.abs().element_sum();
        if z < 0.0 { fold(flat) } else { flat }.extend(z).normalize()
    }

    /// The tangent and its sign.
    pub fn unpacked_tangent(&self) -> Vec4 {
        Vec4::from(self.tangent.map(f32::from)) / f32::from(i8::MAX)
    }
}

/// Swaps the octahedron's lower half with the corners of the square. It is its own inverse.
fn fold(flat: Vec2) -> Vec2 {
    let sign = flat.map(|part| if part >= 0.0 { 1.0 } else { -1.0 });
    (Vec2::ONE - Vec2::new(flat.y, flat.x).abs()) * sign
}

fn snorm8(parts: Vec4) -> [i8; 4] {
    parts.to_array().map(|part| (part.clamp(-1.0, 1.0) * f32::from(i8::MAX)).round() as i8)
}

/// The joints that move one vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Influence {
    /// Counted from the [`Part::binding`](crate::Part::binding) of whatever draws the mesh.
    pub joints: [u16; 4],
    /// They add up to exactly 255, so a skin keeps its shape however far it is from the origin.
    pub weights: [u8; 4],
}

impl Influence {
    /// Keeps the four heaviest of any number of joints and makes their weights add up. `None` if no
    /// weight is above zero.
    pub fn new(weights: impl IntoIterator<Item = (u16, f32)>) -> Option<Self> {
        let mut kept = [(0, 0.0); 4];
        for (joint, weight) in weights.into_iter().filter(|(_, weight)| weight.is_finite()) {
            if let Some(lighter) = kept.iter().position(|&(_, other)| other < f64::from(weight)) {
                kept[lighter..].rotate_right(1);
                kept[lighter] = (joint, weight.into());
            }
        }
        let total = Some(kept.iter().map(|(_, weight)| weight).sum::<f64>()).filter(|&total| total > 0.0)?;
        let mut weights = kept.map(|(_, weight)| (weight / total * 255.0).round() as u8);
        weights[0] = u8::MAX - weights[1..].iter().sum::<u8>();
        let joints = std::array::from_fn(|slot| if weights[slot] == 0 { 0 } else { kept[slot].0 });
        Some(Self { joints, weights })
    }

    /// Follows one joint alone.
    pub fn rigid(joint: u16) -> Self {
        Self { joints: [joint, 0, 0, 0], weights: [u8::MAX, 0, 0, 0] }
    }

    /// The matrix that moves the vertex.
    ///
    /// # Panics
    /// If `joints` lacks one that has a weight.
    pub fn blend(self, joints: &[Affine]) -> Affine {
        let (mut linear, mut translation) = (Mat3::ZERO, Vec3::ZERO);
        for (joint, share) in self.iter() {
            linear += joints[joint].linear() * share;
            translation += joints[joint].translation() * share;
        }
        Affine::from_linear(linear, translation)
    }

    /// The joints that have a weight, and each one's share.
    pub fn iter(self) -> impl Iterator<Item = (usize, f32)> {
        let weighted = self.joints.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0);
        weighted.map(|(joint, weight)| (joint.into(), f32::from(weight) / 255.0))
    }
}

/// What one morph target adds to one vertex at full weight.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MorphDelta {
    /// Added to the position.
    pub position: Vec3,
    /// Signed fractions of half of what is added to the normal. The fourth is zero.
    pub normal: [i8; 4],
}

impl MorphDelta {
    pub(super) fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal: snorm8((normal * 0.5).extend(0.0)) }
    }
}
