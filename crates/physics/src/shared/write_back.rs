//! Puts what a step did into the transforms and velocities of the bodies that moved.

use wigeon_core::{Entity, Scratch};
use wigeon_scene::{Mut, Transform, World};

use super::bodies::{BodyLink, DEGREES, is_simulated};
use super::frames::{Parent, ancestry, local_transform, transform_for};
use super::rapier::{self, RigidBodyHandle};
use super::space::{Key, Space};
use super::{Character, RigidBody};
use crate::table::Marks;

impl Space {
    /// Returns the entities whose new poses the next sync need not look at.
    pub(super) fn write_back(&self, world: &mut World, moved: &[RigidBodyHandle]) -> Marks {
        let slot = |handle: RigidBodyHandle| handle.into_raw_parts().0 as usize;
        let mut has_moved = Scratch::<Vec<bool>>::default();
        has_moved.resize(moved.iter().map(|&handle| slot(handle) + 1).max().unwrap_or(0), false);
        moved.iter().for_each(|&handle| has_moved[slot(handle)] = true);
        let moved_body = |entity| {
            let link = self.bodies.get(entity)?;
            let is_news = has_moved.get(slot(link.handle)) == Some(&true) && is_simulated(link.kind());
            is_news.then(|| (link, &self.rapier.bodies[link.handle]))
        };

        // One pass down the columns, sleepers and all, costs less than looking up those that moved.
        let (mut settled, mut children) = (Marks::default(), Scratch::<Vec<_>>::default());
        let mut note = |entity, link: &BodyLink| match link.is_offset {
            true => children.push((entity, link.handle)),
            false => settled.mark(entity),
        };
        for (entity, transform, component) in
            world.query::<(Entity, &mut Transform, &mut RigidBody)>().without::<Character>()
        {
            if let Some((link, body)) = moved_body(entity) {
                write_velocity(component, body);
                write_root(transform, link, body);
                note(entity, link);
            }
        }
        for (entity, transform) in world.query::<(Entity, &mut Transform)>().with::<Character>() {
            if let Some((link, body)) = moved_body(entity) {
                write_root(transform, link, body);
                note(entity, link);
            }
        }

        for &(entity, body) in children.iter().filter(|(entity, _)| !self.nested.contains(&Key(*entity))) {
            if write_child(world, entity, &self.rapier.bodies[body]) {
                settled.mark(entity);
            }
        }
        // A body under another needs that one's new pose, so these go from the top down.
        let mut nested: Scratch<Vec<_>> =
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

/// Places a body whose transform is in the world's space, and leaves any other.
#[inline(always)]
fn write_root(mut transform: Mut<Transform>, link: &BodyLink, body: &rapier::RigidBody) {
    if link.is_offset {
        return;
    }
    let Transform { position, rotation, .. } = transform_for(body.position(), &transform, None);
    if transform.position != position || transform.rotation != rotation {
        let transform = &mut *transform;
        (transform.position, transform.rotation) = (position, rotation);
    }
}

#[inline(always)]
pub(super) fn write_velocity(mut component: Mut<RigidBody>, body: &rapier::RigidBody) {
    let velocities = (body.linvel(), body.angvel() * DEGREES);
    if (component.velocity, component.angular_velocity) != velocities {
        let component = &mut *component;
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
