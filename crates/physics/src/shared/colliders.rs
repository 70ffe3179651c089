//! One Rapier collider for each entity that has a sound one.
//!
//! A collider that is moved is updated, and so is a sensor that is scaled. Any other change replaces
//! it: that is the state a fresh load gives, and Rapier would keep the contacts of the old shape.

use serde::{Deserialize, Serialize};
use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::{Entity, Error, Reflect};

use super::Collider;
use super::frames::{check_place, relative_to, same_pose, split};
use super::rapier::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    Group, InteractionGroups, InteractionTestMode, Pose, RigidBodyHandle, SharedShape,
};
use super::shapes::{self, Stretch};
use super::space::tag;
use super::sync::{Sync, active};
use super::tiles::Mount;
use crate::faults::{Fault, check, fingerprint, label};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ColliderLink {
    /// None while it is faulty or flat.
    pub(super) handle: Option<ColliderHandle>,
    /// The fingerprint of the component that it was made from.
    made_from: u64,
    stretch: Stretch,
    /// Whether it is many colliders, which `tiles` keeps.
    is_tiles: bool,
}

impl ColliderLink {
    const ABSENT: Self = Self { handle: None, made_from: 0, stretch: Stretch::NONE, is_tiles: false };

    /// Has the collider replaced when it is next looked at as edited, although its component is the same.
    pub(super) fn outdated(self) -> Self {
        Self { made_from: 0, ..self }
    }
}

/// Only a one-way collider has its contacts modified.
pub(super) fn is_one_way(collider: &super::rapier::Collider) -> bool {
    collider.active_hooks().contains(ActiveHooks::MODIFY_SOLVER_CONTACTS)
}

pub(super) fn groups(collider: &Collider, settings: &PhysicsSettings) -> Result<InteractionGroups, Fault> {
    let bit = |field, layer: &String| settings.layer_bit(layer).map_err(|error| Fault::of(&[field], error));
    let ignored =
        collider.ignore.iter().try_fold(0, |mask, layer| bit("ignore", layer).map(|bit| mask | bit))?;
    let [own, others] = [bit("layer", &collider.layer)?, !ignored].map(Group::from_bits_retain);
    Ok(InteractionGroups::new(own, others, InteractionTestMode::And))
}

pub(super) fn builder(collider: &Collider, shape: SharedShape, pose: Pose, one_way: bool) -> ColliderBuilder {
    let hooks = ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS;
    let unmet =
        if collider.sensor { ActiveCollisionTypes::empty() } else { ActiveCollisionTypes::FIXED_FIXED };
    ColliderBuilder::new(shape)
        .position(pose)
        .density(0.0)
        .sensor(collider.sensor)
        .friction(collider.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(collider.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .active_events(ActiveEvents::COLLISION_EVENTS)
        .active_collision_types(ActiveCollisionTypes::all() - unmet)
        .active_hooks(if collider.one_way || one_way { hooks } else { ActiveHooks::empty() })
}

impl Sync<'_> {
    pub(super) fn forget_collider(&mut self, entity: Entity) {
        if let Some(handle) = self.space.colliders.remove(entity).and_then(|link| link.handle) {
            self.remove_collider(handle);
        }
    }

    pub(super) fn remove_collider(&mut self, handle: ColliderHandle) {
        let collider = self.space.rapier.remove_collider(handle).expect("only its link removes a collider");
        self.space.departed.push((handle, collider.user_data));
        self.reshaped.extend(collider.parent());
    }

    /// `edited` is false if its component is known to be as it was.
    pub(super) fn update_collider(&mut self, entity: Entity, edited: bool) {
        if active::<Collider>(self.world, entity).is_none() {
            return;
        }
        let made = check_place(self.world, entity).and_then(|()| {
            self.make_collider(entity, edited).map_err(|fault| fault.within(Collider::type_info().name))
        });
        let link = made.unwrap_or_else(|fault| {
            self.faults.report(self.world, entity, fault);
            ColliderLink::ABSENT
        });
        if self.space.colliders.get(entity).is_some_and(|old| old.handle != link.handle) {
            self.forget_collider(entity);
        }
        if !link.is_tiles {
            self.forget_tiles(entity);
        }
        self.space.colliders.insert(entity, link);
    }

    fn make_collider(&mut self, entity: Entity, edited: bool) -> Result<ColliderLink, Fault> {
        let collider: &Collider = self.world.get(entity).expect("the caller looked");
        let owner = self.space.owner(self.world, entity);
        let (body, parent) = (owner.map(|owner| owner.0), owner.map(|owner| owner.1));
        if body.is_some_and(|body| check_place(self.world, body).is_err()) {
            return Ok(ColliderLink::ABSENT);
        }
        let (pose, stretch) = split(&relative_to(self.world, entity, body), collider.offset);
        if stretch.flattens() {
            let flat = Error::new("Transform.scale: it is zero, so the collider is left out meanwhile");
            flat.about(label(self.world, entity)).warn_once();
            return Ok(ColliderLink::ABSENT);
        }

        if collider.shape.is_tiles() {
            self.update_tiles(entity, Mount { body: body.unwrap_or(entity), parent, pose, stretch }, edited)?;
            return Ok(ColliderLink { is_tiles: true, ..ColliderLink::ABSENT });
        }

        if let Some((&link, held)) = self.space.colliders.get(entity).zip(self.space.collider(entity))
            && !link.is_tiles
            && held.parent() == parent
            && (collider.sensor || stretch.is_like(link.stretch))
            && (!edited
                || (link.made_from == fingerprint(collider)
                    && held.collision_groups() == groups(collider, self.settings)?))
        {
            let rescaled = (!stretch.is_like(link.stretch))
                .then(|| shapes::build(&collider.shape, stretch, self.assets));
            let link = if rescaled.is_some() { ColliderLink { stretch, ..link } } else { link };
            self.adjust(link.handle.expect("it is held"), parent, pose, rescaled.transpose()?);
            return Ok(link);
        }

        check(collider)?;
        let made = builder(collider, shapes::build(&collider.shape, stretch, self.assets)?, pose, false)
            .collision_groups(groups(collider, self.settings)?)
            .user_data(tag(entity, body.unwrap_or(entity)));
        let handle = self.space.rapier.insert_collider(made, parent);
        self.moved.push(handle);
        self.reshaped.extend(parent);
        Ok(ColliderLink { handle: Some(handle), made_from: fingerprint(collider), stretch, is_tiles: false })
    }

    pub(super) fn adjust(
        &mut self,
        handle: ColliderHandle,
        parent: Option<RigidBodyHandle>,
        pose: Pose,
        shape: Option<SharedShape>,
    ) {
        let colliders = &mut self.space.rapier.colliders;
        let stays = match colliders[handle].position_wrt_parent() {
            Some(offset) => same_pose(offset, &pose),
            None => *colliders[handle].position() == pose,
        };
        if stays && shape.is_none() {
            return;
        }
        let collider = &mut colliders[handle];
        if let Some(shape) = shape {
            collider.set_shape(shape);
        }
        match parent {
            _ if stays => {}
            Some(_) => collider.set_position_wrt_parent(pose),
            None => collider.set_position(pose),
        }
        self.moved.push(handle);
        self.reshaped.extend(parent);
    }
}
