//! Regions of the plane and of space, for culling and picking.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::Affine;
use crate::Reflect;

macro_rules! axis_aligned_box {
    ($(#[$docs:meta])* $name:ident, $point:ident) => {
        $(#[$docs])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
        pub struct $name {
            /// The corner with the least coordinates.
            pub min: $point,
            /// The corner with the greatest coordinates.
            pub max: $point,
        }

        impl $name {
            /// From two opposite corners, in any order.
            #[inline]
            pub fn new(a: $point, b: $point) -> Self {
                Self { min: a.min(b), max: a.max(b) }
            }

            /// From its middle and its whole size.
            #[inline]
            pub fn from_center_size(center: $point, size: $point) -> Self {
                Self::new(center - size * 0.5, center + size * 0.5)
            }

            /// The smallest that holds all `points`, if there are any.
            pub fn around(points: impl IntoIterator<Item = $point>) -> Option<Self> {
                points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
            }

            /// Its middle.
            #[inline]
            pub fn center(self) -> $point {
                (self.min + self.max) * 0.5
            }

            /// Its extent along each axis.
            #[inline]
            pub fn size(self) -> $point {
                self.max - self.min
            }

            /// Whether `point` is inside it or on its edge.
            #[inline]
            pub fn contains(self, point: $point) -> bool {
                (self.min.cmple(point) & point.cmple(self.max)).all()
            }

            /// Whether the two overlap or touch.
            #[inline]
            pub fn intersects(self, other: Self) -> bool {
                (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
            }

            /// The smallest that holds both.
            #[inline]
            #[must_use]
            pub fn union(self, other: Self) -> Self {
                Self { min: self.min.min(other.min), max: self.max.max(other.max) }
            }
        }
    };
}

axis_aligned_box!(
    /// A rectangle whose sides lie along the axes.
    Rect,
    Vec2
);
axis_aligned_box!(
    /// A box whose edges lie along the axes.
    Aabb,
    Vec3
);

impl Aabb {
    /// The smallest box that holds this one after `transform`.
    #[must_use]
    pub fn transformed(self, transform: &Affine) -> Self {
        Self::from_center_size(
            transform.transform_point(self.center()),
            transform.linear().abs() * self.size(),
        )
    }
}

/// The part of space that a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Each is an inward normal and an offset.
    planes: [Vec4; 6],
}

impl Frustum {
    /// From a matrix that takes the world to clip space, with depth from 0 to 1.
    pub fn from_view_projection(matrix: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        // A far plane at infinity has no normal, and keeps everything.
        let unit = |plane: Vec4| Some(plane / plane.truncate().length()).filter(|plane| plane.is_finite());
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z].map(|plane| unit(plane).unwrap_or(Vec4::W)) }
    }

    /// Whether `point` is seen.
    pub fn contains(&self, point: Vec3) -> bool {
        self.intersects_sphere(point, 0.0)
    }

    /// Whether any of the sphere may be seen. Near a corner it can say yes wrongly, but never no.
    pub fn intersects_sphere(&self, center: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(center.extend(1.0)) >= -radius)
    }

    /// Whether any of the box may be seen. Near a corner it can say yes wrongly, but never no.
    pub fn intersects_aabb(&self, aabb: Aabb) -> bool {
        let (center, half) = (aabb.center().extend(1.0), aabb.size() * 0.5);
        self.planes.iter().all(|plane| plane.dot(center) >= -plane.truncate().abs().dot(half))
    }
}
