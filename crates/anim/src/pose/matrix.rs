//! Joint matrices, in the layout that both SIMD and a vertex shader want.
//!
//! Only operations that round alike on every processor are used: no fused multiply-add, no
//! approximate reciprocal and no sum across lanes.

use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use wide::f32x4;
use wigeon_core::math::{Affine, Mat3, Mat4, Vec3, Vec4};

/// An affine transform as three rows of four numbers, with the translation last in each.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct JointMatrix(pub [[f32; 4]; 3]);

impl JointMatrix {
    /// Does nothing.
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// The same transform.
    #[inline]
    pub fn to_affine(&self) -> Affine {
        let column = |at: usize| Vec3::new(self.0[0][at], self.0[1][at], self.0[2][at]);
        Affine::from_linear(Mat3::from_cols(column(0), column(1), column(2)), column(3))
    }

    /// Where `point` ends up.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        Vec3::from_array(self.0.map(|row| Vec4::from_array(row).dot(point.extend(1.0))))
    }

    /// The matrices of four joints, each given as a position, a rotation of any length, and a scale.
    #[inline(always)]
    pub(super) fn of_four(joints: &[[f32x4; 3]; 4]) -> [Self; 4] {
        let across =
            |at: usize| f32x4::transpose([joints[0][at], joints[1][at], joints[2][at], joints[3][at]]);
        let ([px, py, pz, _], [x, y, z, w], [sx, sy, sz, _]) = (across(0), across(1), across(2));
        // Dividing by the squared length here saves normalising the quaternions.
        let two = f32x4::splat(2.0) / (x * x + y * y + z * z + w * w);
        let (x2, y2, z2, one) = (x * two, y * two, z * two, f32x4::splat(1.0));
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let top = f32x4::transpose([(one - yy - zz) * sx, (xy - wz) * sy, (xz + wy) * sz, px]);
        let middle = f32x4::transpose([(xy + wz) * sx, (one - xx - zz) * sy, (yz - wx) * sz, py]);
        let bottom = f32x4::transpose([(xz - wy) * sx, (yz + wx) * sy, (one - xx - yy) * sz, pz]);
        let joint = |at: usize| Self([top[at].to_array(), middle[at].to_array(), bottom[at].to_array()]);
        [joint(0), joint(1), joint(2), joint(3)]
    }
}

impl Default for JointMatrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child` does what `child` does, then what `parent` does.
impl Mul for JointMatrix {
    type Output = Self;

    #[inline(always)]
    fn mul(self, Self([top, middle, bottom]): Self) -> Self {
        const LAST: f32x4 = f32x4::from_array([0.0, 0.0, 0.0, 1.0]);
        let (top, middle, bottom) = (f32x4::from(top), f32x4::from(middle), f32x4::from(bottom));
        let row = |row: [f32; 4]| {
            let row = f32x4::from(row);
            let (x, y) = (row.shuffle_consts::<0, 0, 0, 0>(), row.shuffle_consts::<1, 1, 1, 1>());
            ((x * top + y * middle) + (row.shuffle_consts::<2, 2, 2, 2>() * bottom + row * LAST)).to_array()
        };
        Self([row(self.0[0]), row(self.0[1]), row(self.0[2])])
    }
}

/// Drops the bottom row.
impl From<Mat4> for JointMatrix {
    #[inline]
    fn from(matrix: Mat4) -> Self {
        Self([matrix.row(0).into(), matrix.row(1).into(), matrix.row(2).into()])
    }
}

impl From<Affine> for JointMatrix {
    #[inline]
    fn from(transform: Affine) -> Self {
        transform.to_mat4().into()
    }
}
