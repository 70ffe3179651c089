//! Keeps bodies from snagging where static boxes meet.
//!
//! A body rests a hair's breadth inside the box under it, so it meets the side of the next. Merging
//! boxes into outlines would cure that, but they must stay entities that are hit and despawned one
//! by one. Instead, a box is passed over until the body that skims its face has arrived on it.

use wigeon_core::Scratch;

use super::Vector;
use super::contacts::velocity_at;
use super::parry::bounding_volume::BoundingVolume;
use super::rapier::{Collider, ColliderHandle, DIM, RigidBodySet};
use super::space::Space;

/// How far below a face a body may be and still skim it, in metres: Rapier's own tolerance.
const SLOP: f32 = 0.005;
/// How far onto a face a flat underside must reach for the face, and not the edge, to be what it touches.
const FOOTHOLD: f32 = 2.0 * SLOP;
/// Tips the search for a body's lowest point, so that it finds the ends of a flat underside.
const LEAN: f32 = 0.01;
/// Anything slower is at rest, in metres a second.
const CREEP: f32 = 0.01;

impl Space {
    /// Watches the static boxes among `placed` that are flush with others, and those others.
    pub(super) fn find_seams(&mut self, mut placed: Scratch<Vec<ColliderHandle>>) {
        placed.retain(|&handle| self.rapier.colliders.get(handle).and_then(tile_extents).is_some());
        placed.iter().for_each(|&handle| self.publish(handle));
        let mut flush = Scratch::<Vec<_>>::default();
        for &handle in placed.iter() {
            let (tile, all) = (&self.rapier.colliders[handle], self.rapier.query_pipeline());
            let near = all.intersect_aabb_conservative(tile.compute_aabb().loosened(FOOTHOLD));
            let seams = near.filter(|&(other, collider)| other != handle && are_flush(tile, collider));
            flush.extend(seams.flat_map(|(other, _)| [handle, other]));
            flush.drain(..).for_each(|tile| self.filter_pairs_of(tile));
        }
    }
}

/// Half the size of a solid box that has no body.
fn tile_extents(collider: &Collider) -> Option<Vector> {
    let cuboid =
        collider.shape().as_cuboid().filter(|_| collider.parent().is_none() && !collider.is_sensor());
    cuboid.map(|cuboid| cuboid.half_extents)
}

fn are_flush(tile: &Collider, other: &Collider) -> bool {
    tile_extents(tile).zip(tile_extents(other)).is_some_and(|(half, _)| {
        let seen = other.shape().compute_aabb(&tile.position().inv_mul(other.position()));
        (seen.maxs - half).abs().min((seen.mins + half).abs()).min_element() < SLOP
    })
}

/// Whether `mover` is heading onto a face of `tile`, and stays clear of that face's plane for `seconds`.
pub(super) fn is_arriving(bodies: &RigidBodySet, tile: &Collider, mover: &Collider, seconds: f32) -> bool {
    let Some(half) = tile_extents(tile) else { return false };
    let velocity = tile.rotation().inverse() * velocity_at(bodies, mover, mover.translation());
    if velocity.abs().max_element() < CREEP {
        return false;
    }
    let Some(shape) = mover.shape().as_support_map() else { return false };
    let pose = tile.position().inv_mul(mover.position());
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
