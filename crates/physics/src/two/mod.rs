//! What the shared code needs to know about two dimensions.

/// Puts the dimension into a name.
macro_rules! named {
    ($before:literal $(, $after:literal)?) => { concat!($before, "2d" $(, $after)?) };
}

mod shape;
#[path = "../shared/mod.rs"]
mod shared;

use std::hint::select_unpredictable;

use rapier2d::{parry, prelude as rapier};
use wigeon_core::math::{Mat2, Mat3, Quat, Vec2, Vec3};

use self::rapier::{LockedAxes, Rotation};
pub use self::shape::Shape;
pub use self::shared::*;

type Vector = Vec2;
type Matrix = Mat2;
/// An amount of turning: anticlockwise.
type Angular = f32;
/// A flag for each axis that a body can turn about.
type TurnAxes = bool;

/// The length of the rows with which a joint locks turning.
const LOCKED_TURN_SCALE: f32 = 1.0;

/// Makes only the right side of a polyline a surface.
const ONE_SIDED: parry::shape::PolylineFlags = parry::shape::PolylineFlags::ORIENTED;

fn flatten(vector: Vec3) -> Vector {
    vector.truncate()
}

/// `vector` in the world's three dimensions, as deep as `beside`.
fn lift(vector: Vector, beside: Vec3) -> Vec3 {
    vector.extend(beside.z)
}

fn flatten_matrix(matrix: Mat3) -> Matrix {
    Mat2::from_mat3(matrix)
}

/// The turn that Y has taken. What is left, such as a flip or a tilt, goes into the shape.
fn rotation_of_axes(axes: Mat3) -> Rotation {
    let up = flatten(axes.y_axis).normalize_or(Vec2::Y);
    Rotation::from_cos_sin_unchecked(up.y, -up.x)
}

fn rotation_of_quat(quat: Quat) -> Rotation {
    rotation_of_axes(Mat3::from_quat(quat))
}

#[inline]
fn quat_of(rotation: Rotation) -> Quat {
    // Two forms of the half angle, each exact where the other cancels.
    let (cos, sin) = (rotation.cos(), rotation.sin());
    let half =
        select_unpredictable(cos >= 0.0, Vec2::new(1.0 + cos, sin), Vec2::new(sin, 1.0 - cos)).normalize();
    Quat::from_xyzw(0.0, 0.0, half.y, half.x)
}

/// `quat` turned to `rotation`, keeping any flip or tilt.
#[inline(always)]
fn turned(quat: Quat, rotation: Rotation) -> Quat {
    match quat.x == 0.0 && quat.y == 0.0 {
        true => quat_of(rotation),
        false => turned_with_tilt(quat, rotation),
    }
}

#[cold]
fn turned_with_tilt(quat: Quat, rotation: Rotation) -> Quat {
    (quat_of(rotation * rotation_of_quat(quat).inverse()) * quat).normalize()
}

fn rotation_from_degrees(degrees: Angular) -> Rotation {
    Rotation::new(degrees.to_radians())
}

/// The X axis of a joint's frame. A hinge turns about Z, whatever that is.
fn joint_axis(axis: Option<Vector>, slides: bool) -> Vector {
    axis.filter(|_| slides).unwrap_or(Vec2::X)
}

fn inverse_inertia(about_z: f32) -> Mat3 {
    Mat3::from_diagonal(Vec3::Z * about_z)
}

fn turn_locks(locked: TurnAxes) -> LockedAxes {
    if locked { LockedAxes::ROTATION_LOCKED } else { LockedAxes::empty() }
}

fn unlocked_turn(turn: Angular, locked: TurnAxes) -> Angular {
    if locked { 0.0 } else { turn }
}

fn turn_size(turn: Angular) -> f32 {
    turn.abs()
}
