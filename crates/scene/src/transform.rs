//! An entity's place relative to its parent.

use wigeon_core::Reflect;
use wigeon_core::math::{Affine, AffineKind, Mat3, Quat, Vec3};

/// Where an entity is, relative to its parent. Every entity has one.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Transform {
    /// Metres from the parent's origin.
    #[reflect(unit = "m", replicate(step = 0.01, smooth))]
    pub position: Vec3,
    /// Degrees about X, Y and Z in files. In 2D, the turn about Z is anticlockwise.
    #[reflect(replicate(step = 1.0, smooth))]
    pub rotation: Quat,
    /// Along the entity's own axes. Default: 1, 1, 1.
    #[reflect(replicate(step = 0.01, smooth))]
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// How well a [`Transform`] could keep an entity's pose under a new parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// The pose is the same.
    Exact,
    /// The position is the same, but the shape is approximate: it would need shear.
    Sheared,
    /// A scale is zero, so no transform gives the pose. It is kept along the parent's other axes.
    Flattened,
}

impl Transform {
    /// At the parent's origin, neither turned nor scaled.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// At a position, neither turned nor scaled.
    #[inline]
    pub const fn at(position: Vec3) -> Self {
        Self { position, ..Self::IDENTITY }
    }

    /// At `x`, `y`, `z`, neither turned nor scaled.
    #[inline]
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::at(Vec3::new(x, y, z))
    }

    /// The same, with another rotation.
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The same, with another scale.
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The matrix that scales, then turns, then moves.
    #[inline]
    pub fn to_affine(&self) -> Affine {
        Affine::from_parts(self.position, self.rotation, self.scale)
    }

    /// Compares bits, which takes a few wide instructions and no branches.
    #[inline]
    pub(crate) fn only_translates(&self) -> bool {
        let bits = |rotation: Quat, scale: Vec3| {
            (bytemuck::cast::<_, [u64; 2]>(rotation), bytemuck::cast::<_, [u32; 3]>(scale))
        };
        bits(self.rotation, self.scale) == bits(Quat::IDENTITY, Vec3::ONE)
    }

    /// Becomes the transform that gives `pose` under a parent at `parent`, as nearly as one can.
    pub(crate) fn fit(&mut self, pose: &Affine, parent: &Affine) -> Fit {
        let Some(inverse) = parent.inverse() else {
            // Taking the flat axes as unscaled keeps the pose along the others.
            let (position, rotation, scale) = parent.to_parts();
            let scale = Vec3::select(scale.cmpeq(Vec3::ZERO), Vec3::ONE, scale);
            let solid = Affine::from_parts(position, rotation, scale);
            if solid.inverse().is_some() {
                self.fit(pose, &solid);
            }
            return Fit::Flattened;
        };
        let local = inverse * *pose;
        self.position = local.translation();
        if matches!(local.kind(), AffineKind::Identity | AffineKind::Translation) {
            (self.rotation, self.scale) = (Quat::IDENTITY, Vec3::ONE);
            return Fit::Exact;
        }

        let matrix = local.linear();
        let lengths = Vec3::new(matrix.x_axis.length(), matrix.y_axis.length(), matrix.z_axis.length());
        // Mirror the axes that were mirrored, and X too if the new parent has the other handedness.
        let mut signs = self.scale.signum();
        if matrix.determinant() * signs.element_product() < 0.0 {
            signs.x = -signs.x;
        }
        let mut axes = [0, 1, 2].map(|n| (matrix.col(n) * signs[n]).try_normalize());
        for n in 0..3 {
            let (next, last) = (axes[(n + 1) % 3], axes[(n + 2) % 3]);
            axes[n] = axes[n].or_else(|| next?.cross(last?).try_normalize());
        }
        let [Some(x), Some(y), Some(z)] = axes else { return Fit::Flattened };
        let Some(square_z) = x.cross(y).try_normalize() else { return Fit::Flattened };

        self.scale = lengths * signs;
        self.rotation = Quat::from_mat3(&Mat3::from_cols(x, square_z.cross(x), square_z)).normalize();
        let shear = Vec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element();
        if shear < 1e-4 { Fit::Exact } else { Fit::Sheared }
    }
}
