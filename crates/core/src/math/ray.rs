//! Rays, for picking.

use glam::Vec3;

use super::{Aabb, Affine};

/// A half line. Distances along it are in lengths of its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it heads.
    pub direction: Vec3,
}

impl Ray {
    /// The point at `distance`.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The ray after `transform`. Its direction is scaled too, so distances stay the same.
    #[must_use]
    pub fn transformed(self, transform: &Affine) -> Self {
        Self {
            origin: transform.transform_point(self.origin),
            direction: transform.transform_vector(self.direction),
        }
    }

    /// The distance to the plane through `point`.
    pub fn hit_plane(self, point: Vec3, normal: Vec3) -> Option<f32> {
        Some((point - self.origin).dot(normal) / self.direction.dot(normal)).filter(is_ahead)
    }

    /// The distance to the sphere: 0 from inside it.
    pub fn hit_sphere(self, center: Vec3, radius: f32) -> Option<f32> {
        let speed_squared = self.direction.length_squared();
        let nearest = (center - self.origin).dot(self.direction) / speed_squared;
        let half_chord =
            ((radius * radius - self.at(nearest).distance_squared(center)) / speed_squared).sqrt();
        is_ahead(&(nearest + half_chord)).then(|| (nearest - half_chord).max(0.0))
    }

    /// The distance to the box: 0 from inside it.
    pub fn hit_aabb(self, aabb: Aabb) -> Option<f32> {
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) = (aabb.min[axis] - self.origin[axis], aabb.max[axis] - self.origin[axis]);
            if self.direction[axis] != 0.0 {
                let (a, b) = (low / self.direction[axis], high / self.direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }

    /// The distance to a box that is placed by `pose`. A pose that flattens space is never hit.
    pub fn hit_placed_aabb(self, aabb: Aabb, pose: &Affine) -> Option<f32> {
        self.transformed(&pose.inverse()?).hit_aabb(aabb)
    }
}

fn is_ahead(distance: &f32) -> bool {
    (0.0..f32::INFINITY).contains(distance)
}
