//! Keeps bodies from snagging where static boxes meet.
//!
//! A body rests a hair's breadth inside the box under it, so it meets the side of the next. Merging
//! boxes into outlines would cure that, but they must stay entities that are hit and despawned one
//! by one. Instead, a box is passed over until the body that skims its face has arrived on it.

use super::Vector;
use super::contacts::velocity_at;
use super::rapier::{Collider, DIM, RigidBodySet};

/// How far below a face a body may be and still skim it, in metres: Rapier's own tolerance.
const SLOP: f32 = 0.005;
/// How far onto a face a flat underside must reach for the face, and not the edge, to be what it touches.
const FOOTHOLD: f32 = 2.0 * SLOP;
/// Tips the search for a body's lowest point, so that it finds the ends of a flat underside.
const LEAN: f32 = 0.01;
/// Anything slower is at rest, in metres a second.
const CREEP: f32 = 0.01;

/// Whether `mover` is heading onto a face of `tile`, and stays clear of that face's plane for `seconds`.
pub(super) fn is_arriving(bodies: &RigidBodySet, tile: &Collider, mover: &Collider, seconds: f32) -> bool {
    let (None, Some(cuboid)) = (tile.parent(), tile.shape().as_cuboid()) else { return false };
    let velocity = tile.rotation().inverse() * velocity_at(bodies, mover, mover.translation());
    if velocity.abs().max_element() < CREEP {
        return false;
    }
    let Some(shape) = mover.shape().as_support_map() else { return false };
    let (pose, half) = (tile.position().inv_mul(mover.position()), cuboid.half_extents);
    (0..DIM).filter(|&face| pose.translation[face].abs() > half[face]).any(|face| {
        let up = Vector::AXES[face] * pose.translation[face].signum();
        let height = shape.support_point(&pose, -up).dot(up) - half[face];
        let is_short_of_it = |axis: usize| {
            let ahead = Vector::AXES[axis] * velocity[axis].signum();
            let [toe, heel] =
                [LEAN, -LEAN].map(|lean| shape.support_point(&pose, ahead * lean - up).dot(ahead));
            (toe - FOOTHOLD).max(toe.midpoint(heel)) < -half[axis]
        };
        height + velocity.dot(up).min(0.0) * seconds > -SLOP
            && (0..DIM).filter(|&axis| axis != face && velocity[axis].abs() > CREEP).any(is_short_of_it)
    })
}
