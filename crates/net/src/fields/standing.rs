//! What an entity has besides its components: a parent, a name and a switch.

use std::hash::BuildHasher;

use wigeon_core::reflect::{Links, NoLinks, from_value, to_sparse_value};
use wigeon_core::{Entity, Reflect, Result};
use wigeon_scene::{Transform, World};

use crate::Networked;
use crate::step::{Directory, Names, Stage};
use crate::wire::{Bytes, Cell};

#[derive(Default, Reflect)]
pub(crate) struct Standing {
    disabled: bool,
    /// Unless it goes by its id.
    name: Option<String>,
    /// Empty for one that has no name on other machines, where it is left as it is.
    parent: Option<String>,
    /// Set while it lies right under the holder of its prefab. `parent` is then the holder's.
    holder: Option<Transform>,
}

/// The entity's prefab's `holder` with its transform, if that is its parent and is not networked itself.
fn held_by(world: &World, entity: Entity, holder: Entity) -> Option<&Transform> {
    world.get(holder).filter(|_| world.parent(entity) == Some(holder) && !world.has::<Networked>(holder))
}

impl Standing {
    /// Changes when [`read`](Self::read) may, and costs far less.
    pub(crate) fn glimpse(world: &World, entity: Entity, holder: Entity) -> u64 {
        let held = held_by(world, entity, holder).map(|at| {
            let numbers = [at.position.extend(0.0), at.rotation.into(), at.scale.extend(0.0)];
            (world.parent(holder), numbers.map(|part| part.to_array().map(f32::to_bits)))
        });
        let parts = (world.parent(entity), world.is_enabled(entity), world.name(entity), held);
        foldhash::quality::FixedState::default().hash_one(parts)
    }

    pub(crate) fn read(names: &Names, entity: Entity, holder: Entity) -> Result<Cell> {
        let world = names.world;
        let (held, own_id) =
            (held_by(world, entity, holder), world.id(entity).and_then(|id| id.rsplit('/').next()));
        let parent = world.parent(if held.is_some() { holder } else { entity });
        let standing = Self {
            disabled: !world.is_enabled(entity),
            name: world.name(entity).filter(|&name| Some(name) != own_id).map(str::to_owned),
            parent: parent.map(|parent| names.entity_id(parent).unwrap_or_default()),
            holder: held.copied(),
        };
        Bytes::of(&to_sparse_value(&standing, &NoLinks)).map(Cell::Data)
    }

    /// An entity whose parent has yet to come stays switched off. Returns whether it names a parent.
    pub(crate) fn write(
        stage: &mut Stage,
        directory: &Directory,
        entity: Entity,
        holder: Entity,
        cell: &Cell,
    ) -> bool {
        let Cell::Data(bytes) = cell else { return false };
        let Some(standing) = bytes.value().and_then(|it| from_value::<Self>(&it, &NoLinks).ok()) else {
            return false;
        };
        let named = standing.parent.as_deref().filter(|name| !name.is_empty());
        let parent =
            named.map(|name| directory.names(stage.world, stage.assets).entity(name).unwrap_or_default());
        let world = &mut *stage.world;
        let mut top = entity;
        if let Some(transform) = standing.holder.filter(|_| world.contains(holder)) {
            _ = world.insert(holder, transform);
            attach(world, entity, Some(holder));
            top = holder;
        }
        let is_placed = standing.parent.as_deref() == Some("") || attach(world, top, parent);
        if let Some(name) = standing.name.filter(|name| world.name(entity) != Some(name)) {
            world.set_name(entity, name);
        }
        world.set_enabled(entity, is_placed && !standing.disabled);
        named.is_some()
    }
}

/// Fails for a parent that is not there, or that lies under the entity until its own news comes.
fn attach(world: &mut World, entity: Entity, parent: Option<Entity>) -> bool {
    world.parent(entity) == parent || world.set_parent_keeping_local(entity, parent).is_ok()
}
