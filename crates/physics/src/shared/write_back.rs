//! Puts what a step did into the transforms and velocities of the bodies that moved.

use wigeon_core::Entity;
use wigeon_scene::{Transform, World};

use super::bodies::DEGREES;
use super::frames::{Parent, ancestry, local_transform, transform_for};
use super::rapier::{self, RigidBodyHandle, RigidBodyType};
use super::space::{Key, Space, tagged_entity};
use super::{Character, RigidBody};
use crate::table::Marks;

impl Space {
    /// Returns the entities whose new poses the next sync need not look at.
    pub(super) fn write_back(&self, world: &mut World, moved: &[RigidBodyHandle]) -> Marks {
        let has_characters = world.read::<Entity>().with::<Character>().next().is_some();
        let (mut settled, mut children) = (Marks::default(), Vec::new());
        for body in moved.iter().filter_map(|&handle| self.rapier.bodies.get(handle)) {
            if !matches!(body.body_type(), RigidBodyType::Dynamic | RigidBodyType::KinematicVelocityBased) {
                continue;
            }
            let entity = tagged_entity(body.user_data);
            if !(has_characters && world.has::<Character>(entity)) {
                write_velocity(world, entity, body);
            }
            if world.parent(entity).is_some() {
                children.push((entity, body));
                continue;
            }
            let mut transform = world.get_mut::<Transform>(entity).expect("every entity has a transform");
            let wanted = transform_for(body.position(), &transform, None);
            if *transform != wanted {
                *transform = wanted;
            }
            settled.mark(entity);
        }

        for &(entity, body) in children.iter().filter(|(entity, _)| !self.nested.contains(&Key(*entity))) {
            if write_child(world, entity, body) {
                settled.mark(entity);
            }
        }
        // A body under another needs that one's new pose, so these go from the top down.
        let mut nested: Vec<_> =
            self.nested.iter().map(|key| (ancestry(world, key.0).count(), key.0)).collect();
        nested.sort_unstable();
        for level in nested.chunk_by(|a, b| a.0 == b.0) {
            world.update_poses();
            for &(_, entity) in level {
                write_child(world, entity, self.body(entity).expect("only bodies are nested"));
            }
        }
        settled
    }
}

pub(super) fn write_velocity(world: &mut World, entity: Entity, body: &rapier::RigidBody) {
    let velocities = (body.linvel(), body.angvel() * DEGREES);
    if let Some(component) = world.get_mut::<RigidBody>(entity)
        && (component.velocity, component.angular_velocity) != velocities
    {
        let component = component.into_mut();
        (component.velocity, component.angular_velocity) = velocities;
    }
}

/// Returns whether the body has certainly kept its shape.
fn write_child(world: &mut World, entity: Entity, body: &rapier::RigidBody) -> bool {
    let (parent, local) = (Parent::of(world, entity), local_transform(world, entity));
    let wanted = transform_for(body.position(), local, parent.as_ref());
    if *local != wanted {
        *world.get_mut::<Transform>(entity).expect("every entity has a transform") = wanted;
    }
    parent.is_none_or(|parent| parent.is_even())
}
