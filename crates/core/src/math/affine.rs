//! A transform that knows how simple it is.
//!
//! Most poses in a game only move and turn, and their inverse is a transpose. The kind sits beside
//! the numbers rather than in a float's low bits, so the numbers stay exact.

use std::ops::Mul;

use glam::{Mat3, Mat4, Quat, Vec3};

/// The most that an [`Affine`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum AffineKind {
    // Each bit is one thing that it may do, so a product's kind is the union of its factors'.
    /// Nothing.
    #[default]
    Identity = 0,
    /// Moves.
    Translation = 0b1,
    /// Turns about the origin.
    Rotation = 0b10,
    /// Turns and moves.
    Rigid = 0b11,
    /// Scales all axes alike, turns and moves.
    UniformScale = 0b111,
    /// Anything, uneven scale and shear included.
    General = 0b1111,
}

impl AffineKind {
    #[inline]
    fn union(self, other: Self) -> Self {
        match self as u32 | other as u32 {
            0 => Self::Identity,
            0b1 => Self::Translation,
            0b10 => Self::Rotation,
            0b11 => Self::Rigid,
            0b111 => Self::UniformScale,
            _ => Self::General,
        }
    }
}

/// A linear map and a translation, with the [`AffineKind`] they amount to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Affine {
    linear: Mat3,
    translation: Vec3,
    kind: AffineKind,
}

impl Affine {
    /// Does nothing.
    pub const IDENTITY: Self =
        Self { linear: Mat3::IDENTITY, translation: Vec3::ZERO, kind: AffineKind::Identity };

    /// Moves by `translation`.
    #[inline]
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { linear: Mat3::IDENTITY, translation, kind: AffineKind::Translation }
    }

    /// Turns by `rotation`, which must have length 1.
    #[inline]
    pub fn from_rotation(rotation: Quat) -> Self {
        Self { linear: Mat3::from_quat(rotation), translation: Vec3::ZERO, kind: AffineKind::Rotation }
    }

    /// Scales, then turns, then moves. `rotation` must have length 1.
    #[inline]
    pub fn from_parts(position: Vec3, rotation: Quat, scale: Vec3) -> Self {
        let moves = if position == Vec3::ZERO { AffineKind::Identity } else { AffineKind::Translation };
        let turned = if rotation == Quat::IDENTITY { Self::IDENTITY } else { Self::from_rotation(rotation) };
        if scale == Vec3::ONE {
            return Self { translation: position, kind: turned.kind.union(moves), ..turned };
        }
        let Mat3 { x_axis, y_axis, z_axis } = turned.linear;
        let linear = Mat3::from_cols(x_axis * scale.x, y_axis * scale.y, z_axis * scale.z);
        let kind = if scale == Vec3::splat(scale.x) { AffineKind::UniformScale } else { AffineKind::General };
        Self { linear, translation: position, kind }
    }

    /// Any linear map, then a move.
    #[inline]
    pub const fn from_linear(linear: Mat3, translation: Vec3) -> Self {
        Self { linear, translation, kind: AffineKind::General }
    }

    /// The same turn and scale, with the origin ending up at `translation`.
    #[inline]
    pub fn with_translation(self, translation: Vec3) -> Self {
        let moves = if translation == Vec3::ZERO { AffineKind::Identity } else { AffineKind::Translation };
        Self { translation, kind: self.kind.union(moves), ..self }
    }

    /// The most that it does.
    #[inline]
    pub const fn kind(&self) -> AffineKind {
        self.kind
    }

    /// Its turn and scale: the columns are where the three axes end up.
    #[inline]
    pub const fn linear(&self) -> Mat3 {
        self.linear
    }

    /// Where the origin ends up.
    #[inline]
    pub const fn translation(&self) -> Vec3 {
        self.translation
    }

    /// Where `point` ends up.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.linear * point + self.translation
    }

    /// What a direction or an offset becomes.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.linear * vector
    }

    /// The transform that undoes this one, or `None` if this one flattens space.
    #[inline]
    pub fn inverse(&self) -> Option<Self> {
        let linear = match self.kind {
            AffineKind::Identity | AffineKind::Translation => {
                return Some(Self { translation: -self.translation, ..*self });
            }
            AffineKind::Rotation | AffineKind::Rigid => self.linear.transpose(),
            AffineKind::UniformScale | AffineKind::General => self.scaled_linear_inverse()?,
        };
        Some(Self { linear, translation: -(linear * self.translation), kind: self.kind })
    }

    #[inline]
    fn scaled_linear_inverse(&self) -> Option<Mat3> {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.linear;
        if self.kind == AffineKind::UniformScale {
            let scale_squared = x.length_squared();
            return scale_squared.is_normal().then(|| self.linear.transpose() * scale_squared.recip());
        }
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let volume = z.dot(cofactors.z_axis);
        // Judged against the axes' lengths: small is fine, but flat is not.
        let flat = 1e-6 * x.abs().max_element() * y.abs().max_element() * z.abs().max_element();
        (volume.is_normal() && volume.abs() > flat).then(|| cofactors.transpose() * volume.recip())
    }

    /// Position, rotation and scale. Shear is dropped; a mirror shows as a negative X scale.
    pub fn to_parts(&self) -> (Vec3, Quat, Vec3) {
        let Mat3 { x_axis, y_axis, z_axis } = self.linear;
        let (rotation, scale) = match self.kind {
            AffineKind::Identity | AffineKind::Translation => (Quat::IDENTITY, Vec3::ONE),
            AffineKind::Rotation | AffineKind::Rigid => {
                (Quat::from_mat3(&self.linear).normalize(), Vec3::ONE)
            }
            AffineKind::UniformScale | AffineKind::General => {
                let mirror = if self.linear.determinant() < 0.0 { -1.0 } else { 1.0 };
                let scale = Vec3::new(x_axis.length() * mirror, y_axis.length(), z_axis.length());
                (rotation_of_axes(x_axis * mirror, y_axis, z_axis), scale)
            }
        };
        (self.translation, rotation, scale)
    }

    /// Whether its axes are not at right angles, so that [`to_parts`](Self::to_parts) is approximate.
    pub fn has_shear(&self) -> bool {
        let Mat3 { x_axis, y_axis, z_axis } = self.linear;
        let [x, y, z] = [x_axis, y_axis, z_axis].map(Vec3::normalize_or_zero);
        self.kind == AffineKind::General && Vec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element() > 1e-4
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn to_mat4(&self) -> Mat4 {
        let Mat3 { x_axis, y_axis, z_axis } = self.linear;
        Mat4::from_cols(
            x_axis.extend(0.0),
            y_axis.extend(0.0),
            z_axis.extend(0.0),
            self.translation.extend(1.0),
        )
    }
}

/// The rotation nearest to these axes. One that is scaled to nothing is rebuilt from the others.
fn rotation_of_axes(x: Vec3, y: Vec3, z: Vec3) -> Quat {
    let first = |candidates: [Vec3; 3]| candidates.into_iter().find_map(Vec3::try_normalize);
    let square_to_the_rest = (y + z).try_normalize().map_or(Vec3::X, |rest| rest.any_orthonormal_vector());
    let x = first([x, y.cross(z), square_to_the_rest]).unwrap_or(Vec3::X);
    let y = first([x.cross(y).cross(x), z.cross(x), x.any_orthonormal_vector()]).unwrap_or(Vec3::Y);
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// `parent * child` does what `child` does, then what `parent` does.
impl Mul for Affine {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        let kind = self.kind.union(child.kind);
        if matches!(self.kind, AffineKind::Identity | AffineKind::Translation) {
            return Self { linear: child.linear, translation: child.translation + self.translation, kind };
        }
        Self {
            linear: self.linear * child.linear,
            translation: self.transform_point(child.translation),
            kind,
        }
    }
}
