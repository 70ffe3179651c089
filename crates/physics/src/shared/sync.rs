//! Brings Rapier's bodies and colliders in line with the components.
//!
//! Nothing here asks what happened, only what is: each suspect is given the objects that its
//! components call for now. So no order of edits can leave anything behind, or make it twice.

use wigeon_assets::Assets;
use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::{Entity, Scratch};
use wigeon_scene::{Component, World};

use super::rapier::{ColliderHandle, RigidBodyHandle};
use super::space::Space;
use super::watch::Watch;
use super::{Character, Collider, RigidBody};
use crate::faults::Faults;
use crate::table::Marks;

/// One pass over the suspects.
pub(super) struct Sync<'a> {
    pub(super) world: &'a mut World,
    pub(super) space: &'a mut Space,
    pub(super) assets: Option<&'a Assets>,
    pub(super) settings: &'a PhysicsSettings,
    pub(super) faults: &'a mut Faults,
    /// Colliders that were made or moved, and that queries cannot find yet.
    pub(super) moved: Scratch<Vec<ColliderHandle>>,
    /// Bodies whose mass or colliders changed.
    pub(super) reshaped: Scratch<Vec<RigidBodyHandle>>,
}

/// An entity's component, unless the entity is switched off.
pub(super) fn active<T: Component>(world: &World, entity: Entity) -> Option<&T> {
    world.get(entity).filter(|_| world.is_active(entity))
}

impl Sync<'_> {
    pub(super) fn run(&mut self, watch: &mut Watch) {
        let suspects = &mut watch.suspects;
        suspects.sort_unstable();
        suspects.dedup();

        // Whatever lies under a body that comes or goes has a new owner.
        let mut covered = Marks::default();
        for index in 0..suspects.len() {
            let entity = suspects[index];
            if self.wants_body(entity) != self.space.bodies.contains(entity) && !covered.has(entity) {
                for below in self.world.subtree(entity).skip(1) {
                    covered.mark(below);
                    suspects.push(below);
                }
            }
        }
        suspects.sort_unstable();
        suspects.dedup();

        // Removals come first, since a new entity may have an old one's index.
        for &entity in suspects.iter() {
            watch.stirred.mark(entity);
            if active::<Collider>(self.world, entity).is_none() {
                self.forget_collider(entity);
                self.forget_tiles(entity);
            }
            if !self.wants_body(entity) {
                self.forget_body(entity);
            }
        }
        suspects.iter().for_each(|&entity| self.update_body(entity));
        suspects.iter().for_each(|&entity| self.update_collider(entity, watch.edited.has(entity)));
        self.weigh_reshaped();
        suspects.clear();
        watch.edited.clear();
    }

    pub(super) fn wants_body(&self, entity: Entity) -> bool {
        self.world.is_active(entity)
            && (self.world.has::<RigidBody>(entity) || self.world.has::<Character>(entity))
    }
}
