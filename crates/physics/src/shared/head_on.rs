//! Catches two fast bodies that would pass through each other within a step.
//!
//! Rapier sweeps a continuous body only against what lies along its own path when the step begins,
//! and never against another continuous one. Its predictive contacts do catch both, but they also
//! deflect near misses, so they are switched on for one step, for pairs that will really meet.

use super::parry::bounding_volume::{Aabb, BoundingVolume};
use super::parry::query::{ShapeCastOptions, cast_shapes};
use super::rapier::{Collider, RigidBody, RigidBodyHandle};
use super::space::Space;
use crate::kinds::LARGEST;

/// Slower things are within a sweep's reach anyway: Rapier's bounds have this margin, in metres.
const REACH: f32 = 0.04;

struct Mover<'a> {
    handle: RigidBodyHandle,
    body: &'a RigidBody,
    collider: &'a Collider,
    path: Aabb,
}

impl Space {
    /// Returns the bodies that it has made look ahead.
    pub(super) fn foresee_head_ons(&mut self) -> Vec<RigidBodyHandle> {
        if self.continuous.is_empty() {
            return Vec::new();
        }
        // A body that was made or woken since the last step is not among the active ones yet.
        let mut candidates: Vec<_> =
            self.rapier.islands.active_bodies().chain(self.launched.iter().copied()).collect();
        candidates.extend(self.continuous.iter().filter_map(|key| Some(self.bodies.get(key.0)?.handle)));
        candidates.sort_unstable_by_key(|handle| handle.into_raw_parts());
        candidates.dedup();
        let (bodies, seconds) = (&self.rapier.bodies, self.rapier.integration_parameters.dt);
        let mut movers = Vec::new();
        for (handle, body) in candidates.iter().filter_map(|&handle| Some((handle, bodies.get(handle)?))) {
            let travel = body.linvel() * seconds;
            let parts = body.colliders().iter().map(|&part| &self.rapier.colliders[part]);
            let matters = travel.length() > REACH || body.is_ccd_enabled();
            for collider in parts.filter(|part| matters && !part.is_sensor()) {
                let bounds = collider.compute_aabb();
                movers.push(Mover {
                    handle,
                    body,
                    collider,
                    path: bounds.merged(&bounds.translated(travel)),
                });
            }
        }
        movers.sort_by(|a, b| a.path.mins.x.total_cmp(&b.path.mins.x));

        let mut meeting = Vec::new();
        for (index, a) in movers.iter().enumerate() {
            let near = movers[index + 1..].iter().take_while(|b| b.path.mins.x <= a.path.maxs.x);
            meeting.extend(near.filter(|b| meet(a, b, seconds)).flat_map(|b| [a.handle, b.handle]));
        }
        for &handle in &meeting {
            self.rapier.bodies[handle].set_soft_ccd_prediction(LARGEST);
            self.publish_body(handle);
        }
        meeting
    }
}

fn meet(a: &Mover, b: &Mover, seconds: f32) -> bool {
    let cast = || {
        let (first, second, options) =
            (a.collider, b.collider, ShapeCastOptions::with_max_time_of_impact(seconds));
        cast_shapes(
            first.position(),
            a.body.linvel(),
            first.shape(),
            second.position(),
            b.body.linvel(),
            second.shape(),
            options,
        )
    };
    (a.body.is_ccd_enabled() || b.body.is_ccd_enabled())
        && a.handle != b.handle
        && a.body.linvel().distance(b.body.linvel()) * seconds > REACH
        && a.path.intersects(&b.path)
        && a.collider.collision_groups().test(b.collider.collision_groups())
        && cast().is_ok_and(|hit| hit.is_some())
}
