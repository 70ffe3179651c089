//! Finds the entities that may have changed.
//!
//! These are only hints. What is done about an entity is decided by comparing values, so looking at
//! one too many changes nothing, and after a restore a new watch may simply look at them all.

use wigeon_assets::{Assets, Change as AssetChange, EventCursor};
use wigeon_core::Entity;
use wigeon_scene::{Change, Component, Cursor, PoseCursor, World};
use wigeon_tiles::Tilemap;

use super::space::Space;
use super::{Character, Collider, Joint, RigidBody, Shape};
use crate::table::Marks;

#[derive(Default)]
pub(super) struct Watch {
    bodies: Cursor<RigidBody>,
    characters: Cursor<Character>,
    colliders: Cursor<Collider>,
    joints: Cursor<Joint>,
    tilemaps: Cursor<Tilemap>,
    poses: PoseCursor,
    assets: EventCursor,
    /// Whether it has looked before, and so hears of removals.
    started: bool,
    /// Entities whose bodies and colliders are to be looked at.
    pub(super) suspects: Vec<Entity>,
    /// Those whose collider was written to, and did not just move.
    pub(super) edited: Marks,
    /// Entities whose joints were written to since the last step.
    pub(super) edited_joints: Vec<Entity>,
    /// Entities that moved or changed since the last step, which matters to joints that end there.
    pub(super) stirred: Marks,
}

fn changes<T: Component>(cursor: &mut Cursor<T>, world: &World, mut note: impl FnMut(Entity)) {
    cursor
        .read(world, |(Change::Added(entity, _) | Change::Changed(entity, _) | Change::Removed(entity))| {
            note(entity)
        });
}

impl Watch {
    /// Returns whether there is anything to look at.
    pub(super) fn read_components(&mut self, world: &World) -> bool {
        changes(&mut self.bodies, world, |entity| self.suspects.push(entity));
        changes(&mut self.characters, world, |entity| self.suspects.push(entity));
        changes(&mut self.colliders, world, |entity| {
            self.suspects.push(entity);
            self.edited.mark(entity);
        });
        changes(&mut self.tilemaps, world, |entity| {
            self.suspects.extend(world.has::<Collider>(entity).then_some(entity));
        });
        changes(&mut self.joints, world, |entity| self.edited_joints.push(entity));
        !self.suspects.is_empty() || !self.edited_joints.is_empty()
    }

    /// Passes over the `settled` bodies, which the step has just placed, and over their parts.
    pub(super) fn read_poses(&mut self, world: &mut World, space: &Space, settled: Option<&Marks>) {
        if !std::mem::replace(&mut self.started, true) {
            self.suspects.extend(space.bodies.iter().map(|(entity, _)| entity));
            self.suspects.extend(space.colliders.iter().map(|(entity, _)| entity));
            self.edited_joints.extend(space.joints.keys().map(|key| key.0));
        }
        world.update_poses();
        let is_settled = |settled: &Marks, entity| {
            settled.has(entity) || space.owner(world, entity).is_some_and(|(body, _)| settled.has(body))
        };
        self.poses.read(world, |entity| {
            if !settled.is_some_and(|settled| is_settled(settled, entity)) {
                self.stirred.mark(entity);
                if space.colliders.contains(entity) || space.bodies.contains(entity) {
                    self.suspects.push(entity);
                }
            }
        });
    }

    /// Has the colliders that are made from assets made again after a reload, and tried again after a
    /// missing asset appears. Any other load changes nothing, so it does not matter when it ends.
    pub(super) fn read_assets(&mut self, world: &World, space: &mut Space, assets: &Assets) {
        let (mut reloaded, mut loaded) = (false, false);
        for event in assets.events(&mut self.assets).filter(|event| Shape::ASSET_KINDS.contains(&event.kind))
        {
            reloaded |= event.change == AssetChange::Reloaded;
            loaded |= event.change == AssetChange::Loaded;
        }
        if !reloaded && !loaded {
            return;
        }
        for (entity, _) in world.read::<(Entity, &Collider)>().filter(|(_, it)| it.shape.needs_assets()) {
            if let Some(&link) = space.colliders.get(entity).filter(|link| reloaded || link.handle.is_none())
            {
                space.colliders.insert(entity, link.outdated());
                self.suspects.push(entity);
                self.edited.mark(entity);
            }
        }
    }

    /// Passes over the velocities that the step has just written.
    pub(super) fn skip_bodies(&mut self, world: &World) {
        self.bodies.skip(world);
        self.characters.skip(world);
    }
}
