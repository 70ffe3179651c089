//! One Rapier joint for each entity that has a sound one, made just before a step.
//!
//! Not before a query, as bodies and colliders are: a script may be halfway through setting one up.

use serde::{Deserialize, Serialize};
use wigeon_core::math::{Affine, Vec3};
use wigeon_core::{Entity, Reflect, Scratch};
use wigeon_scene::World;

use super::dimension::{flatten, flatten_matrix, joint_axis, lift, quat_of, rotation_of_quat};
use super::frames::{body_pose, check_place, relative_to, same_pose, split};
use super::rapier::{GenericJoint, ImpulseJointHandle, Pose, RigidBodyHandle};
use super::space::{Key, Space};
use super::sync::{Sync, active};
use super::watch::Watch;
use super::{Joint, JointRest, Vector};
use crate::faults::{Fault, fingerprint};
use crate::kinds::JointKind;
use crate::table::bits;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct JointLink {
    /// None while it is faulty, or its other end is switched off.
    pub(super) handle: Option<ImpulseJointHandle>,
    #[serde(with = "bits")]
    pub(super) to: Entity,
    /// The fingerprint of the component that it was made from.
    made_from: u64,
    /// The force and the torque that break it.
    pub(super) strength: [Option<f32>; 2],
    /// Its body, if that must not hit `to`, which has no body for Rapier to exempt.
    exempt: Option<RigidBodyHandle>,
}

/// An entity that a joint holds, as its body sees it.
struct End {
    body: RigidBodyHandle,
    /// Where that body is.
    pose: Pose,
    /// From the entity's own space to the body's.
    matrix: Affine,
}

impl End {
    fn of(world: &World, space: &Space, entity: Entity) -> Self {
        let owner = space.owner(world, entity);
        let body = owner.map(|owner| owner.0);
        Self {
            body: owner.map_or(space.ground, |owner| owner.1),
            pose: body.map(|body| body_pose(world, body)).unwrap_or_default(),
            matrix: if entity.is_none() { Default::default() } else { relative_to(world, entity, body) },
        }
    }

    /// A point of the entity, with the entity's turn, in the body.
    fn frame(&self, point: Vector) -> Pose {
        split(&self.matrix, point).0
    }
}

impl Sync<'_> {
    pub(super) fn update_joints(&mut self, watch: &mut Watch) {
        let suspects = &mut watch.edited_joints;
        for (&Key(entity), link) in &self.space.joints {
            let end_changed =
                !link.to.is_none() && (watch.stirred.has(link.to) || !self.world.is_active(link.to));
            if link.handle.is_none() || end_changed || watch.stirred.has(entity) {
                suspects.push(entity);
            }
        }
        suspects.sort_unstable();
        suspects.dedup();
        suspects.drain(..).for_each(|entity| self.update_joint(entity));
        watch.stirred.clear();
    }

    fn update_joint(&mut self, entity: Entity) {
        let old = self.space.joints.remove(&Key(entity)).unwrap_or_default();
        let link = active::<Joint>(self.world, entity).cloned().map(|joint| {
            let made = self.make_joint(entity, joint, old).unwrap_or_else(|fault| {
                self.faults.report(self.world, entity, fault.within(Joint::type_info().name));
                None
            });
            made.unwrap_or_default()
        });
        if let Some(stale) = old.handle.filter(|_| old.handle != link.and_then(|link| link.handle)) {
            self.space.rapier.remove_impulse_joint(stale);
        }
        self.space.joints.extend(link.map(|link| (Key(entity), link)));
    }

    fn make_joint(
        &mut self,
        entity: Entity,
        mut joint: Joint,
        old: JointLink,
    ) -> Result<Option<JointLink>, Fault> {
        joint.check()?;
        let to = joint.to.unwrap_or_default();
        if joint.to.is_some() && !self.world.contains(to) {
            let fix = "name one that exists, or remove the joint before despawning its other end";
            return Err(Fault::new(&["to"], "that entity does not exist", fix));
        }
        let is_ready = |end: Entity| self.world.is_active(end) && check_place(self.world, end).is_ok();
        if !is_ready(entity) || !(to.is_none() || is_ready(to)) {
            return Ok(None);
        }
        let (own, other) = (End::of(self.world, self.space, entity), End::of(self.world, self.space, to));
        if own.body == other.body {
            return Err(match own.body == self.space.ground {
                true => Fault::new(&["to"], "neither end is a body", named!("give one a RigidBody")),
                false => Fault::new(&["to"], "both ends are the same body", "name another entity, or null"),
            });
        }

        let rest = match joint.rest.filter(|rest| (rest.to, rest.anchor) == (to, joint.anchor)) {
            Some(rest) => rest,
            None => {
                let Some(rest) = rest_of(&joint, &own, &other) else { return Ok(None) };
                self.world.get_mut::<Joint>(entity).expect("the caller looked").rest = Some(rest);
                *joint.rest.insert(rest)
            }
        };
        let data = framed(&joint, &rest, &own, &other);
        if !(data.local_frame1.is_finite() && data.local_frame2.is_finite()) {
            return Ok(None);
        }

        let made_from = fingerprint(&joint);
        let handle = self.hold(old, made_from, [other.body, own.body], data);
        let exempt = (!joint.collide && other.body == self.space.ground).then_some(own.body);
        if exempt.is_some()
            && let Some(fixture) = self.space.colliders.get(to).and_then(|link| link.handle)
        {
            self.space.filter_pairs_of(fixture);
        }
        let strength = [joint.break_force, joint.break_torque];
        Ok(Some(JointLink { handle: Some(handle), to, made_from, strength, exempt }))
    }

    /// Keeps Rapier's joint if it can be made to say `data`, and otherwise makes one.
    fn hold(
        &mut self,
        old: JointLink,
        made_from: u64,
        ends: [RigidBodyHandle; 2],
        data: GenericJoint,
    ) -> ImpulseJointHandle {
        let rapier = &mut self.space.rapier;
        if let Some(handle) = old.handle
            && let Some(held) = rapier.impulse_joints.get(handle)
            && ([held.body1(), held.body2()], held.data.contacts_enabled) == (ends, data.contacts_enabled)
        {
            let frames = [
                (&held.data.local_frame1, &data.local_frame1),
                (&held.data.local_frame2, &data.local_frame2),
            ];
            if old.made_from != made_from || !frames.into_iter().all(|(held, wanted)| same_pose(held, wanted))
            {
                rapier.impulse_joints.get_mut(handle, true).expect("it is held").data = data;
            }
            return handle;
        }
        // Contacts that have not moved are reused, so Rapier must be told to think about them again.
        for &part in rapier.bodies[ends[1]].colliders() {
            let shape = rapier.colliders[part].shared_shape().clone();
            rapier.colliders[part].set_shape(shape);
        }
        rapier.insert_impulse_joint(ends[0], ends[1], data)
    }
}

/// How the ends stand now, unless the other is too flat to say.
fn rest_of(joint: &Joint, own: &End, other: &End) -> Option<JointRest> {
    let seen = other.pose.inverse() * own.pose * own.frame(joint.anchor);
    let origin = other.frame(Vector::ZERO);
    let position = flatten_matrix(other.matrix.linear()).inverse() * (seen.translation - origin.translation);
    let rotation = quat_of(origin.rotation.inverse() * seen.rotation);
    let (to, anchor) = (joint.to.unwrap_or_default(), joint.anchor);
    position.is_finite().then_some(JointRest { to, anchor, position, rotation })
}

fn framed(joint: &Joint, rest: &JointRest, own: &End, other: &End) -> GenericJoint {
    let hangs = matches!(joint.kind, JointKind::Rope { .. } | JointKind::Spring { .. }) && joint.to.is_some();
    let to_anchor = joint.to_anchor.unwrap_or(if hangs { Vector::ZERO } else { rest.position });
    let own_frame = own.frame(joint.anchor);
    let slides = joint.kind == JointKind::Slider;
    let axis = flatten(own.matrix.transform_vector(lift(joint_axis(joint.axis, slides), Vec3::ZERO)));
    let along = Pose::from_rotation(GenericJoint::complete_ang_frame(
        own_frame.rotation.inverse() * axis.normalize(),
    ));
    let at_rest = Pose::from_rotation(rotation_of_quat(rest.rotation.normalize()));
    GenericJoint {
        local_frame1: other.frame(to_anchor) * at_rest * along,
        local_frame2: own_frame * along,
        ..joint.constraint()
    }
}

impl Space {
    /// The pairs of a bodiless entity and a body that are joined and must not collide, in order.
    pub(super) fn exemptions(&self) -> Scratch<Vec<(Entity, (u32, u32))>> {
        let exempt = self.joints.values().filter(|link| !link.to.is_none());
        let mut pairs: Scratch<Vec<_>> =
            exempt.filter_map(|link| Some((link.to, link.exempt?.into_raw_parts()))).collect();
        pairs.sort_unstable();
        pairs
    }
}
