//! Maths that gives the same bits on every machine.
//!
//! Space is metres, right-handed and +Y up; cameras look along -Z. Vectors, matrices and quaternions
//! are glam's. In a step use [`sin`], [`cos`] and their kin from here: the methods of `f32` call the
//! platform's C library, whose last bits vary.

mod affine;
mod bounds;
mod ease;
mod ray;
mod rng;
mod rotation;

pub use affine::{Affine, AffineKind};
pub use bounds::{Aabb, Frustum, Rect};
pub use ease::Ease;
pub use glam::{
    Affine3, Affine3A, EulerRot, FloatExt, IVec2, IVec3, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, Vec2,
    Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, camera, ivec2, uvec2, vec2, vec3, vec4,
};
pub use libm::{
    acosf as acos, asinf as asin, atan2f as atan2, cosf as cos, expf as exp, logf as ln, powf as pow,
    sinf as sin, tanf as tan,
};
pub use ray::Ray;
pub use rng::Rng;
pub use rotation::{rotation_from_degrees, rotation_to_degrees};
