//! What the shared code needs to know about three dimensions.

/// Puts the dimension into a name.
macro_rules! named {
    ($before:literal $(, $after:literal)?) => { concat!($before, "3d" $(, $after)?) };
}

mod model;
mod shape;
#[path = "../shared/mod.rs"]
mod shared;

use rapier3d::{parry, prelude as rapier};
use wigeon_core::math::{Affine, Mat3, Quat, Vec3, rotation_from_degrees};

use self::rapier::{LockedAxes, Rotation};
pub use self::shape::Shape;
pub use self::shared::*;

type Vector = Vec3;
type Matrix = Mat3;
/// An amount of turning: about X, Y and Z.
type Angular = Vec3;
/// A flag for each axis that a body can turn about.
type TurnAxes = [bool; 3];

/// The length of the rows with which a joint locks turning. They are of a quaternion, which has half angles.
const LOCKED_TURN_SCALE: f32 = 0.5;

/// A line in space has no sides.
const ONE_SIDED: parry::shape::PolylineFlags = parry::shape::PolylineFlags::empty();

fn flatten(vector: Vec3) -> Vector {
    vector
}

fn lift(vector: Vector, _beside: Vec3) -> Vec3 {
    vector
}

fn flatten_matrix(matrix: Mat3) -> Matrix {
    matrix
}

/// The nearest turn. What is left, such as scale or a mirror, goes into the shape.
fn rotation_of_axes(axes: Mat3) -> Rotation {
    Affine::from_linear(axes, Vec3::ZERO).to_parts().1
}

fn rotation_of_quat(quat: Quat) -> Rotation {
    quat
}

fn quat_of(rotation: Rotation) -> Quat {
    rotation
}

fn turned(_quat: Quat, rotation: Rotation) -> Quat {
    rotation
}

/// The X axis of a joint's frame, which Rapier slides along and turns about.
fn joint_axis(axis: Option<Vector>, slides: bool) -> Vector {
    axis.unwrap_or(if slides { Vec3::X } else { Vec3::Z })
}

fn inverse_inertia(tensor: parry::utils::SdpMatrix3<f32>) -> Mat3 {
    let parry::utils::SdpMatrix3 { m11, m12, m13, m22, m23, m33 } = tensor;
    Mat3::from_cols_array(&[m11, m12, m13, m12, m22, m23, m13, m23, m33])
}

fn turn_locks(locked: TurnAxes) -> LockedAxes {
    let axes = [LockedAxes::ROTATION_LOCKED_X, LockedAxes::ROTATION_LOCKED_Y, LockedAxes::ROTATION_LOCKED_Z];
    axes.into_iter().zip(locked).filter_map(|(axis, locked)| locked.then_some(axis)).collect()
}

fn unlocked_turn(turn: Angular, locked: TurnAxes) -> Angular {
    Vec3::select(locked.into(), Vec3::ZERO, turn)
}

fn turn_size(turn: Angular) -> f32 {
    turn.length()
}
