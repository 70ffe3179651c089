//! One Rapier body for each entity that has a rigid body or a character.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wigeon_core::{Entity, Reflect};

use super::dimension::{TurnAxes, flatten, turn_locks, unlocked_turn};
use super::frames::{Parent, ancestry, body_pose, check_place, local_transform, same_turn, transform_for};
use super::rapier::{
    self, DIM, LockedAxes, MassProperties, RigidBodyActivation, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType,
};
use super::space::{Key, tag, tagged_entity};
use super::sync::{Sync, active};
use super::walk::Footing;
use super::{Character, RigidBody, Vector};
use crate::faults::{Fault, check};
use crate::kinds::BodyKind;

/// Angular velocities are degrees in components and radians in Rapier.
pub(super) const DEGREES: f32 = 180.0 / std::f32::consts::PI;

#[derive(Serialize, Deserialize)]
pub(super) struct BodyLink {
    pub(super) handle: RigidBodyHandle,
    tuning: Tuning,
    /// Whether its transform is not in the world's space, or may cease to be during a step.
    pub(super) is_offset: bool,
    /// What a character stands on.
    pub(super) footing: Option<Box<Footing>>,
}

/// The part of a body that only the game changes, as Rapier was last told it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Tuning {
    kind: BodyKind,
    mass: f32,
    damping: [f32; 2],
    gravity_scale: f32,
    lock_position: [bool; DIM],
    lock_rotation: TurnAxes,
    continuous: bool,
    can_sleep: bool,
}

impl Tuning {
    fn of(body: &RigidBody) -> Self {
        let &RigidBody {
            kind, mass, gravity_scale, lock_position, lock_rotation, continuous, can_sleep, ..
        } = body;
        let damping = [body.damping, body.angular_damping];
        Self { kind, mass, damping, gravity_scale, lock_position, lock_rotation, continuous, can_sleep }
    }

    fn apply(&self, body: &mut rapier::RigidBody) {
        let kind = match self.kind {
            BodyKind::Dynamic => RigidBodyType::Dynamic,
            BodyKind::Kinematic => RigidBodyType::KinematicVelocityBased,
            BodyKind::Animated => RigidBodyType::KinematicPositionBased,
            BodyKind::Static => RigidBodyType::Fixed,
        };
        body.set_body_type(kind, true);
        let [linear, angular] = if body.is_dynamic() { self.damping } else { [0.0; 2] };
        body.set_linear_damping(linear);
        body.set_angular_damping(angular);
        body.set_gravity_scale(self.gravity_scale, true);
        let axes = [
            LockedAxes::TRANSLATION_LOCKED_X,
            LockedAxes::TRANSLATION_LOCKED_Y,
            LockedAxes::TRANSLATION_LOCKED_Z,
        ];
        let locked =
            axes.into_iter().zip(self.lock_position).filter_map(|(axis, locked)| locked.then_some(axis));
        body.set_locked_axes(locked.collect::<LockedAxes>() | turn_locks(self.lock_rotation), true);
        // Otherwise no body turns more than 45° in a step, which holds a car to 50 km/h.
        body.set_allow_fast_rotation(true);
        body.enable_ccd(self.continuous);
        body.wake_up(true);
        let sleep =
            if self.can_sleep { RigidBodyActivation::active() } else { RigidBodyActivation::cannot_sleep() };
        body.activation_mut().normalized_linear_threshold = sleep.normalized_linear_threshold;
        body.activation_mut().angular_threshold = sleep.angular_threshold;
    }
}

impl BodyLink {
    pub(super) fn kind(&self) -> BodyKind {
        self.tuning.kind
    }
}

/// Whether physics decides where a body of this kind is, and not its transform.
pub(super) fn is_simulated(kind: BodyKind) -> bool {
    matches!(kind, BodyKind::Dynamic | BodyKind::Kinematic)
}

fn checked<T: Reflect>(component: &T) -> Result<&T, Fault> {
    check(component).map(|()| component).map_err(|fault| fault.within(T::type_info().name))
}

impl Sync<'_> {
    pub(super) fn forget_body(&mut self, entity: Entity) {
        if let Some(link) = self.space.bodies.remove(entity) {
            self.space.retired.push(link.handle);
            self.space.continuous.remove(&Key(entity));
            self.space.nested.remove(&Key(entity));
        }
    }

    pub(super) fn update_body(&mut self, entity: Entity) {
        let wanted = match (active::<Character>(self.world, entity), active::<RigidBody>(self.world, entity))
        {
            (Some(character), _) => checked(character).map(|_| RigidBody::new(BodyKind::Kinematic)),
            (None, Some(body)) => checked(body).cloned(),
            (None, None) => return,
        };
        let follows =
            |body: RigidBody| if is_simulated(body.kind) { RigidBody::new(BodyKind::Animated) } else { body };
        let wanted = if self.world.is_remote(entity) { wanted.map(follows) } else { wanted };
        let place = check_place(self.world, entity);
        let is_placed = place.is_ok();
        // A faulty body stands still until it is mended.
        let wanted = place.and(wanted).unwrap_or_else(|fault| {
            self.faults.report(self.world, entity, fault);
            RigidBody::new(BodyKind::Static)
        });

        let (handle, retuned) = self.tune(entity, Tuning::of(&wanted), is_placed);
        if is_placed {
            self.place(entity, handle, wanted.kind);
        }
        if is_simulated(wanted.kind) {
            self.set_velocity(handle, &wanted, retuned);
        }
        let is_nested = ancestry(self.world, entity).skip(1).any(|above| self.wants_body(above));
        self.space.bodies.get_mut(entity).expect("it was just tuned").is_offset =
            is_nested || Parent::of(self.world, entity).is_some();
        match is_nested && is_simulated(wanted.kind) {
            true => self.space.nested.insert(Key(entity)),
            false => self.space.nested.remove(&Key(entity)),
        };
    }

    /// Makes the body if there is none. Returns it, and whether anything was new to it.
    fn tune(&mut self, entity: Entity, tuning: Tuning, is_placed: bool) -> (RigidBodyHandle, bool) {
        let bodies = &mut self.space.rapier.bodies;
        let handle = match self.space.bodies.get_mut(entity) {
            Some(link) if link.tuning == tuning => return (link.handle, false),
            Some(link) => {
                link.tuning = tuning;
                tuning.apply(&mut bodies[link.handle]);
                link.handle
            }
            None => {
                let pose = if is_placed { body_pose(self.world, entity) } else { Default::default() };
                let mut body = RigidBodyBuilder::dynamic().pose(pose).user_data(tag(entity, entity)).build();
                tuning.apply(&mut body);
                let handle = bodies.insert(body);
                self.space
                    .bodies
                    .insert(entity, BodyLink { handle, tuning, is_offset: false, footing: None });
                handle
            }
        };
        match tuning.continuous {
            true => self.space.continuous.insert(Key(entity)),
            false => self.space.continuous.remove(&Key(entity)),
        };
        self.reshaped.push(handle);
        (handle, true)
    }

    /// Follows a transform that the game has written.
    fn place(&mut self, entity: Entity, handle: RigidBodyHandle, kind: BodyKind) {
        let (mut wanted, held) =
            (body_pose(self.world, entity), *self.space.rapier.bodies[handle].next_position());
        // The way to a transform and back rounds. So it is in place if either is made from the other.
        let local = local_transform(self.world, entity);
        let written = || transform_for(&held, local, Parent::of(self.world, entity).as_ref());
        let stays = wanted.translation == held.translation
            || (is_simulated(kind) && flatten(written().position) == flatten(local.position));
        if stays && same_turn(wanted.rotation, held.rotation) {
            return;
        } else if stays {
            wanted.translation = held.translation;
        }

        let body = &mut self.space.rapier.bodies[handle];
        if kind == BodyKind::Animated {
            return body.set_next_kinematic_position(wanted);
        }
        body.set_position(wanted, true);
        self.moved.extend(body.colliders());
        if is_simulated(kind) && !stays {
            self.world.teleport(entity);
            self.space.bodies.get_mut(entity).expect("it was just tuned").footing = None;
        }
    }

    fn set_velocity(&mut self, handle: RigidBodyHandle, wanted: &RigidBody, retuned: bool) {
        // Rapier's locks only make a body infinitely heavy, which would keep a velocity for ever.
        let linear = Vector::select(wanted.lock_position.into(), Vector::ZERO, wanted.velocity);
        let angular = unlocked_turn(wanted.angular_velocity / DEGREES, wanted.lock_rotation);
        let bodies = &mut self.space.rapier.bodies;
        let (held, held_angular) = (bodies[handle].linvel(), bodies[handle].angvel());
        if held != linear && (retuned || held != wanted.velocity) {
            bodies[handle].set_linvel(linear, true);
            self.space.launched.push(handle);
        }
        if held_angular != angular && (retuned || held_angular * DEGREES != wanted.angular_velocity) {
            bodies[handle].set_angvel(angular, true);
        }
    }

    /// Spreads each changed body's mass through its solid colliders, which have no density of their own.
    pub(super) fn weigh_reshaped(&mut self) {
        self.reshaped.sort_unstable_by_key(|handle| handle.into_raw_parts());
        self.reshaped.dedup();
        let rapier::PhysicsWorld { bodies, colliders, .. } = &mut self.space.rapier;
        for handle in self.reshaped.drain(..) {
            let body = &mut bodies[handle];
            let link = self.space.bodies.get(tagged_entity(body.user_data));
            let Some(link) = link.filter(|link| link.handle == handle) else { continue };
            let mut parts: SmallVec<[_; 8]> = body.colliders().iter().map(|&part| &colliders[part]).collect();
            parts.sort_unstable_by_key(|part| part.user_data);
            let solids = parts.into_iter().filter(|part| !part.is_sensor() && body.is_dynamic());
            let weigh = |part: &rapier::Collider| {
                let offset = part.position_wrt_parent().copied().unwrap_or_default();
                unit_mass(part.shape()).transform_by(&offset)
            };
            let mut whole = solids.map(weigh).reduce(|sum, part| sum + part).unwrap_or_default();
            if !(whole.mass().is_normal() && whole.local_com.is_finite()) {
                whole = MassProperties::from_ball(1.0, 0.5);
            }
            whole.set_mass(link.tuning.mass, true);
            body.set_additional_mass_properties(whole, true);
            body.recompute_mass_properties_from_colliders(colliders);
        }
    }
}

/// What a shape weighs at a density of 1. One with no inside counts as the box around it.
fn unit_mass(shape: &dyn rapier::Shape) -> MassProperties {
    if shape.is_convex() || (DIM == 2 && shape.as_trimesh().is_some()) {
        return shape.mass_properties(1.0);
    }
    let bounds = shape.compute_local_aabb();
    let block = MassProperties::from_cuboid(1.0, bounds.half_extents().max(Vector::splat(0.01)));
    block.transform_by(&rapier::Pose::from_translation(bounds.center()))
}
