//! Takes Rapier through a step, in several strides if the step is long.

use wigeon_core::{Entity, Scratch};

use super::rapier::{self, Pose, RigidBodyHandle};
use super::space::{Space, tagged_entity};
use crate::events::{JointBreak, Transition};
use crate::kinds::BodyKind;

/// The most seconds that Rapier is given at once. Its contacts, joints and sleep all assume few.
const LONGEST_STRIDE: f32 = 1.0 / 30.0;
/// The most seconds that a step covers, so that it ends whatever the time scale.
pub(super) const LONGEST_STEP: f32 = 10.0;

/// What came of a step.
#[derive(Default)]
pub(super) struct Advance {
    /// The bodies that it may have moved, or put to sleep.
    pub(super) moved: Scratch<Vec<RigidBodyHandle>>,
    /// The bodies whose numbers ceased to be finite.
    pub(super) overflowed: Vec<Entity>,
    /// The joints that bore too much, once for each stride in which they did.
    pub(super) overloads: Vec<JointBreak>,
    /// The touches that began and ended, in order.
    pub(super) heard: Scratch<Vec<Transition>>,
}

impl Space {
    pub(super) fn advance(&mut self, seconds: f32) -> Advance {
        for body in self.retired.drain(..) {
            self.rapier.remove_body(body);
        }
        // The margin keeps rounding from adding a stride.
        let strides = (seconds / LONGEST_STRIDE - 0.01).ceil().max(1.0) as u32;
        let journeys = if strides > 1 { self.journeys() } else { Vec::new() };
        let mut advance = Advance { heard: self.inherited.drain(..).collect(), ..Advance::default() };
        self.rapier.integration_parameters.dt = seconds / strides as f32;
        let mut awake = Scratch::default();
        for stride in 1..=strides {
            for &(body, from, to) in &journeys {
                let next = if stride < strides { from.lerp(&to, stride as f32 / strides as f32) } else { to };
                self.rapier.bodies[body].set_next_kinematic_position(next);
            }
            self.rouse_drifters();
            let before = self.awake();
            let (mut breakables, meeting) = (self.breakables(), self.foresee_head_ons());
            advance.heard.append(&mut self.simulate());

            meeting.iter().for_each(|&body| self.rapier.bodies[body].set_soft_ccd_prediction(0.0));
            let bodies = &self.rapier.bodies;
            awake = self.awake();
            if *awake != *before {
                advance.moved.extend(before.iter().copied().filter(|&body| bodies[body].is_sleeping()));
            }
            let overflowed = self.rapier.quarantine().bodies().iter();
            advance.overflowed.extend(overflowed.map(|&body| tagged_entity(bodies[body].user_data)));
            advance.overloads.extend(breakables.drain(..).filter_map(|joint| self.overload(joint)));
        }
        // Characters sweep their way, so they take the step whole.
        self.rapier.integration_parameters.dt = seconds;
        self.end_forces();
        advance.moved.append(&mut awake);
        advance
    }

    fn awake(&self) -> Scratch<Vec<RigidBodyHandle>> {
        // `collect` would take them from Rapier's nested iterator one at a time.
        let mut awake = Scratch::<Vec<_>>::default();
        self.rapier.islands.active_bodies().for_each(|body| awake.push(body));
        awake
    }

    /// The animated bodies that have somewhere to go, from where, and to where.
    fn journeys(&self) -> Vec<(RigidBodyHandle, Pose, Pose)> {
        let animated = self.bodies.iter().filter(|(_, link)| link.kind() == BodyKind::Animated);
        let journeys = animated.map(|(_, link)| {
            let body = &self.rapier.bodies[link.handle];
            (link.handle, *body.position(), *body.next_position())
        });
        journeys.filter(|(_, from, to)| from != to).collect()
    }

    fn end_forces(&mut self) {
        for handle in self.launched.drain(..) {
            let is_forced =
                |body: &rapier::RigidBody| (body.user_force(), body.user_torque()) != Default::default();
            if self.rapier.bodies.get(handle).is_some_and(is_forced) {
                self.rapier.bodies[handle].reset_forces(false);
                self.rapier.bodies[handle].reset_torques(false);
            }
        }
    }
}
