//! Catches two fast bodies that would pass through each other within a step.
//!
//! Rapier sweeps a continuous body only against what lies along its own path when the step begins,
//! and never against another continuous one. Its predictive contacts do catch both, but they also
//! deflect near misses, so they are switched on for one step, for pairs that will really meet.

use wigeon_core::Scratch;

use super::parry::bounding_volume::{Aabb, BoundingVolume};
use super::parry::query::{ShapeCastOptions, cast_shapes};
use super::rapier::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use super::space::Space;
use crate::kinds::LARGEST;

/// Slower things are within a sweep's reach anyway: Rapier's bounds have this margin, in metres.
const REACH: f32 = 0.04;

struct Mover {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    path: Aabb,
}

impl Mover {
    /// Breaks ties.
    fn place(&self) -> (u32, u32) {
        self.collider.into_raw_parts()
    }
}

impl Space {
    /// Returns the bodies that it has made look ahead.
    pub(super) fn foresee_head_ons(&mut self) -> Scratch<Vec<RigidBodyHandle>> {
        if self.continuous.is_empty() {
            return Scratch::default();
        }
        // A body that was made or woken since the last step is not among the active ones yet.
        let mut candidates: Scratch<Vec<_>> =
            self.rapier.islands.active_bodies().chain(self.launched.iter().copied()).collect();
        candidates.extend(self.continuous.iter().filter_map(|key| Some(self.bodies.get(key.0)?.handle)));
        candidates.sort_unstable_by_key(|handle| handle.into_raw_parts());
        candidates.dedup();
        let (bodies, seconds) = (&self.rapier.bodies, self.rapier.integration_parameters.dt);
        let mut movers = Scratch::<Vec<_>>::default();
        for (handle, body) in candidates.iter().filter_map(|&handle| Some((handle, bodies.get(handle)?))) {
            let travel = body.linvel() * seconds;
            let parts = body.colliders().iter().map(|&part| (part, &self.rapier.colliders[part]));
            let matters = travel.length() > REACH || body.is_ccd_enabled();
            for (collider, part) in parts.filter(|(_, part)| matters && !part.is_sensor()) {
                let bounds = part.compute_aabb();
                movers.push(Mover {
                    body: handle,
                    collider,
                    path: bounds.merged(&bounds.translated(travel)),
                });
            }
        }
        movers
            .sort_unstable_by(|a, b| a.path.mins.x.total_cmp(&b.path.mins.x).then(a.place().cmp(&b.place())));

        let mut meeting = Scratch::<Vec<_>>::default();
        for (index, a) in movers.iter().enumerate() {
            let near = movers[index + 1..].iter().take_while(|b| b.path.mins.x <= a.path.maxs.x);
            meeting.extend(near.filter(|b| meet(&self.rapier, a, b)).flat_map(|b| [a.body, b.body]));
        }
        for &handle in meeting.iter() {
            self.rapier.bodies[handle].set_soft_ccd_prediction(LARGEST);
            self.publish_body(handle);
        }
        meeting
    }
}

fn meet(rapier: &PhysicsWorld, a: &Mover, b: &Mover) -> bool {
    let ([first, second], seconds) =
        ([a, b].map(|it| &rapier.colliders[it.collider]), rapier.integration_parameters.dt);
    let bodies = [a, b].map(|it| &rapier.bodies[it.body]);
    let ([one, other], options) =
        (bodies.map(|it| it.linvel()), ShapeCastOptions::with_max_time_of_impact(seconds));
    let cast = || {
        cast_shapes(first.position(), one, first.shape(), second.position(), other, second.shape(), options)
    };
    bodies.iter().any(|body| body.is_ccd_enabled())
        && a.body != b.body
        && one.distance(other) * seconds > REACH
        && a.path.intersects(&b.path)
        && first.collision_groups().test(second.collision_groups())
        && cast().is_ok_and(|hit| hit.is_some())
}
