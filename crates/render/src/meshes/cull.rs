//! Frustum culling, four spheres at a time.

use wide::f32x4;
use wigeon_core::math::{Mat4, Vec4};

/// The six sides of what a matrix shows: inward normals and offsets.
#[derive(Clone, Copy)]
pub(crate) struct Planes([Vec4; 6]);

impl Planes {
    pub(crate) fn of(clip_from_world: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let unit = |plane: Vec4| Some(plane / plane.truncate().length()).filter(|plane| plane.is_finite());
        Self([w + x, w - x, w + y, w - y, z, w - z].map(|plane| unit(plane).unwrap_or(Vec4::W)))
    }

    /// A cube around `sphere`.
    pub(crate) fn around(sphere: Vec4) -> Self {
        let inward = [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y, Vec4::Z, Vec4::NEG_Z];
        Self(inward.map(|normal| normal.with_w(sphere.w - normal.dot(sphere))))
    }

    pub(crate) fn touch(&self, sphere: Vec4) -> bool {
        self.0.iter().all(|plane| plane.dot(sphere.with_w(1.0)) >= -sphere.w)
    }

    /// Replaces `found` with the places of the spheres that may be inside. `spheres` come in fours.
    pub(super) fn cull(&self, spheres: &[Vec4], found: &mut Vec<u32>) {
        let planes = self.0.map(|plane| plane.to_array().map(f32x4::splat));
        found.resize(spheres.len(), 0);
        let mut count = 0;
        for (four, first) in spheres.as_chunks::<4>().0.iter().zip((0..).step_by(4)) {
            let [x, y, z, radius] = f32x4::transpose(bytemuck::cast(*four));
            let inside = |[a, b, c, d]: &[f32x4; 4]| *a * x + *b * y + (*c * z + *d);
            let least =
                planes[1..].iter().fold(inside(&planes[0]), |least, plane| least.fast_min(inside(plane)));
            let mask = (least + radius).simd_ge(f32x4::ZERO).to_bitmask() as usize;
            // With no branch on the answer, which would be guessed wrong half the time.
            for lane in 0..4 {
                found[count] = first + lane;
                count += mask >> lane & 1;
            }
        }
        found.truncate(count);
    }
}
