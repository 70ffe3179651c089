//! Keeps slow bodies awake when nothing is bringing them to rest.
//!
//! Rapier stops whatever has been slower than 0.1 m/s for half a second. That suits a heap, whose
//! tremors never quite end, but not a body that floats, slides on ice, or is turned by a motor.

use wigeon_core::Scratch;

use super::dimension::turn_size;
use super::rapier::{RigidBody, RigidBodyHandle};
use super::space::Space;

/// The seconds between looks. It is well within the time that a body takes to fall asleep.
const PATROL: f32 = 0.2;
/// Anything slower is at rest, in metres or radians a second.
const STILL: f32 = 1e-3;

impl Space {
    pub(super) fn rouse_drifters(&mut self) {
        self.since_patrol += self.rapier.integration_parameters.dt;
        if self.since_patrol < PATROL {
            return;
        }
        self.since_patrol = 0.0;
        let drifters: Scratch<Vec<_>> =
            self.rapier.islands.active_bodies().filter(|&body| self.drifts(body)).collect();
        drifters.iter().for_each(|&body| self.rapier.bodies[body].wake_up(true));
    }

    fn drifts(&self, handle: RigidBodyHandle) -> bool {
        let body = &self.rapier.bodies[handle];
        let is_drowsy = body.activation().time_since_can_sleep > 0.0;
        if !is_drowsy || body.linvel().length().max(turn_size(body.angvel())) < STILL {
            return false;
        }
        let joints = || self.rapier.impulse_joints.attached_joints(handle).map(|(.., joint)| &joint.data);
        let is_driven = joints().any(|joint| joint.motors.iter().any(|motor| motor.target_vel != 0.0));
        is_driven || (joints().next().is_none() && !self.rubs(body))
    }

    /// Whether it is pressed against something, with friction.
    fn rubs(&self, body: &RigidBody) -> bool {
        let pairs =
            body.colliders().iter().flat_map(|&part| self.rapier.narrow_phase.contact_pairs_with(part));
        pairs.flat_map(|pair| pair.solver_manifolds()).any(|manifold| {
            let mut solved = manifold.data.solver_contacts.iter().map(|contact| contact.contact_indices()[0]);
            manifold.data.friction > 0.0
                && solved.any(|point| manifold.points[point as usize].data.impulse > 0.0)
        })
    }
}
