//! Measures the load on joints that can break, and breaks them.
//!
//! Rapier keeps a joint's impulses for the last substep alone. That gives a steady load, but a blow
//! is mostly over by then. So a body that hangs on one joint also has its momentum accounted for.

use wigeon_core::math::{Mat3, Vec3};
use wigeon_core::{Entity, Scratch};
use wigeon_scene::World;

use super::dimension::{LOCKED_TURN_SCALE, inverse_inertia, lift, quat_of};
use super::rapier::{DIM, ImpulseJoint, RigidBodyHandle, SPATIAL_DIM};
use super::space::{Key, Space};
use super::{Joint, Vector};
use crate::events::{JointBreak, PhysicsEvent};

/// A joint that can break, as a stride began.
pub(super) struct Breakable {
    entity: Entity,
    /// Its ends that have no other joint, and the velocities that gravity and forces will give them.
    lone_ends: [Option<(RigidBodyHandle, Vector)>; 2],
}

/// What one of a joint's impulses does: a push, and a turn of each end about its centre of mass.
#[derive(Clone, Copy, Default)]
struct Row {
    push: Vec3,
    turns: [Vec3; 2],
}

impl Row {
    fn plus(self, other: Self, times: f32) -> Self {
        Self {
            push: self.push + other.push * times,
            turns: [0, 1].map(|end| self.turns[end] + other.turns[end] * times),
        }
    }
}

impl Space {
    pub(super) fn breakables(&self) -> Scratch<Vec<Breakable>> {
        let lone_end = |handle: RigidBodyHandle| {
            let body = &self.rapier.bodies[handle];
            let is_lone =
                body.is_dynamic() && self.rapier.impulse_joints.attached_joints(handle).nth(1).is_none();
            let acceleration = self.rapier.gravity * body.gravity_scale() + body.user_force() / body.mass();
            is_lone.then(|| (handle, body.linvel() + acceleration * self.rapier.integration_parameters.dt))
        };
        let links = self.joints.iter().filter(|(_, link)| link.strength != [None; 2]);
        let found = links.filter_map(|(&Key(entity), link)| {
            let joint = self.rapier.impulse_joints.get(link.handle?)?;
            Some(Breakable { entity, lone_ends: [joint.body1(), joint.body2()].map(lone_end) })
        });
        found.collect()
    }

    /// The break, if the joint bore too much in the stride just taken.
    pub(super) fn overload(&self, Breakable { entity, lone_ends }: Breakable) -> Option<JointBreak> {
        let link = self.joints[&Key(entity)];
        let is_awake = |end: RigidBodyHandle| {
            self.rapier.bodies[end].is_dynamic() && !self.rapier.bodies[end].is_sleeping()
        };
        let joint = self.rapier.impulse_joints.get(link.handle?);
        let [steady, torque] =
            self.steady_load(joint.filter(|joint| is_awake(joint.body1()) || is_awake(joint.body2()))?);
        let blows = lone_ends.into_iter().flatten().map(|(end, unheld)| self.least_force_on(end, unheld));
        let force = blows.fold(steady, f32::max);
        let mut loads = [force, torque].into_iter().zip(link.strength);
        let gives = loads.any(|(load, most)| most.is_some_and(|most| load > most));
        gives.then_some(JointBreak { joint: entity, to: link.to, force })
    }

    /// Removes the components of joints that bore too much. The next step removes the joints.
    pub(super) fn break_joints(&mut self, world: &mut World, overloads: Vec<JointBreak>) {
        for broken in overloads {
            if world.has::<Joint>(broken.joint) {
                world.remove::<Joint>(broken.joint);
                self.events.push(PhysicsEvent::JointBreak(broken));
            }
        }
    }

    /// The least that a body's joint has pulled with, for it not to have the velocity `unheld`.
    /// Friction and drag get the benefit of the doubt.
    fn least_force_on(&self, handle: RigidBodyHandle, unheld: Vector) -> f32 {
        let (body, seconds) = (&self.rapier.bodies[handle], self.rapier.integration_parameters.dt);
        let mut impulse = (body.linvel() - unheld) * body.mass();
        let mut doubt = body.linvel().length() * body.linear_damping() * seconds * body.mass();
        for &part in body.colliders() {
            for pair in self.rapier.narrow_phase.contact_pairs_with(part) {
                for manifold in pair.solver_manifolds() {
                    // Points that the solver left out still have the impulses of earlier steps.
                    let solved =
                        manifold.data.solver_contacts.iter().map(|contact| contact.contact_indices()[0]);
                    let push: f32 = solved.map(|point| manifold.points[point as usize].data.impulse).sum();
                    impulse += manifold.data.normal * if pair.collider1 == part { push } else { -push };
                    doubt += push * manifold.data.friction;
                }
            }
        }
        let is_free = body.mass_properties().effective_inv_mass.cmpgt(Vector::ZERO);
        (Vector::select(is_free, impulse, Vector::ZERO).length() - doubt) / seconds
    }

    /// The force and the torque on a joint in the last substep.
    ///
    /// Rapier takes each locked row out of the rows that follow it, and its impulses are along what
    /// is left. They mean nothing until the same has been done here.
    fn steady_load(&self, joint: &ImpulseJoint) -> [f32; 2] {
        let (data, raise) = (&joint.data, |vector| lift(vector, Vec3::ZERO));
        let ends = [joint.body1(), joint.body2()].map(|end| &self.rapier.bodies[end]);
        let frames = [ends[0].position() * data.local_frame1, ends[1].position() * data.local_frame2];
        let arms = ends.map(|end| raise(frames[1].translation - end.center_of_mass()));
        let turns = frames.map(|frame| quat_of(frame.rotation));
        let row = |axis: usize, basis: Mat3| match basis.col(axis % 3) {
            push if axis < DIM => Row { push, turns: arms.map(|arm| arm.cross(push)) },
            turn => Row { push: Vec3::ZERO, turns: [turn; 2] },
        };
        let response = |a: Row, b: Row| {
            let of_end = |end: usize| {
                let masses = ends[end].mass_properties();
                a.push.dot(raise(masses.effective_inv_mass) * b.push)
                    + a.turns[end].dot(inverse_inertia(masses.effective_world_inv_inertia) * b.turns[end])
            };
            of_end(0) + of_end(1)
        };
        let without = |row: Row, locked: &Row| match response(*locked, *locked) {
            whole if whole.is_normal() => row.plus(*locked, -response(row, *locked) / whole),
            _ => row,
        };

        let (basis, midway) = (Mat3::from_quat(turns[0]), Mat3::from_quat(turns[0].lerp(turns[1], 0.5)));
        let (mut locked, mut sum) = (Scratch::<Vec<_>>::default(), Row::default());
        for axis in (DIM..SPATIAL_DIM).chain(0..DIM).filter(|axis| data.locked_axes.bits() >> axis & 1 != 0) {
            let whole = row(axis, if axis < DIM { basis } else { midway * LOCKED_TURN_SCALE });
            let rest = locked.iter().fold(whole, without);
            sum = sum.plus(rest, joint.impulses[axis]);
            locked.push(rest);
        }
        for axis in 0..SPATIAL_DIM {
            sum = sum.plus(locked.iter().fold(row(axis, basis), without), data.limits[axis].impulse);
            sum = sum.plus(row(axis, basis), data.motors[axis].impulse);
        }
        let parameters = &self.rapier.integration_parameters;
        let substep = parameters.dt / parameters.num_solver_iterations as f32;
        [sum.push, sum.turns[1] - arms[1].cross(sum.push)].map(|impulse| impulse.length() / substep)
    }
}
