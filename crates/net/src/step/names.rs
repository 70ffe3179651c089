//! What an entity is called on the wire.
//!
//! A networked one is `7`, its number on the server. One that the level placed is `/door`, by its id,
//! and a part of a networked one's prefab is `7/hand`. No other entity is on every machine.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeMap;

use wigeon_assets::Assets;
use wigeon_core::data::Value;
use wigeon_core::reflect::{ENTITY_KEY, ExactLinks, Links};
use wigeon_core::{Entity, Reflect, Result};
use wigeon_scene::World;

use crate::Networked;
use crate::wire::NetId;

#[derive(Default, Reflect)]
pub(crate) struct Directory {
    /// The level's own entities, by id.
    pub(super) placed: BTreeMap<String, Entity>,
    /// On a client, its copies of the server's entities, in order of id.
    pub(super) twins: Option<Vec<Twin>>,
}

#[derive(Clone, Copy, Default, Reflect)]
pub(super) struct Twin {
    pub(super) id: NetId,
    pub(super) entity: Entity,
}

impl Directory {
    pub(super) fn new(world: &World, is_client: bool) -> Self {
        let level = world.scenes().next().map(|(scene, _)| scene);
        let placed = world.depth_first().filter(|&entity| level.is_some() && world.scene_of(entity) == level);
        let placed = placed.filter_map(|entity| Some((world.id(entity)?.to_owned(), entity))).collect();
        Self { placed, twins: is_client.then(Vec::new) }
    }

    pub(crate) fn names<'a>(&'a self, world: &'a World, assets: &'a Assets) -> Names<'a> {
        Names { world, assets, directory: self, has_looked_up: Cell::new(false) }
    }

    /// With `Entity::NONE`, forgets the id.
    pub(super) fn set_twin(&mut self, id: NetId, entity: Entity) {
        let twins = self.twins.get_or_insert_default();
        let at = twins.partition_point(|twin| twin.id < id);
        let old = at..at + usize::from(twins.get(at).is_some_and(|twin| twin.id == id));
        twins.splice(old, (!entity.is_none()).then_some(Twin { id, entity }));
    }

    pub(super) fn entity(&self, world: &World, id: NetId) -> Option<Entity> {
        let entity = match &self.twins {
            Some(twins) => twins[twins.binary_search_by_key(&id, |twin| twin.id).ok()?].entity,
            None => Entity::from_bits(id),
        };
        world.has::<Networked>(entity).then_some(entity)
    }

    pub(super) fn id(&self, networked: Entity) -> Option<NetId> {
        match &self.twins {
            Some(twins) => twins.iter().find(|twin| twin.entity == networked).map(|twin| twin.id),
            None => Some(networked.to_bits()),
        }
    }
}

/// Translates entities for the other machines, and back. One that is not here reads as none.
pub struct Names<'a> {
    pub(crate) world: &'a World,
    assets: &'a Assets,
    directory: &'a Directory,
    has_looked_up: Cell<bool>,
}

impl Names<'_> {
    /// A script's data from another machine, with this one's entities in it.
    pub fn for_here(&self, value: Value) -> Value {
        relinked(value, &|id| ExactLinks(None).entity_id(self.entity(id).ok().filter(|it| !it.is_none())?))
    }

    /// The opposite of [`for_here`](Self::for_here).
    pub(crate) fn for_others(&self, value: Value) -> Value {
        relinked(value, &|id| self.entity_id(ExactLinks(None).entity(id).ok()?))
    }

    /// Whether any name has been turned into an entity, or has failed to be.
    pub(crate) fn has_looked_up(&self) -> bool {
        self.has_looked_up.get()
    }

    /// Its id, if the level placed it.
    pub(crate) fn placed_id(&self, entity: Entity) -> Option<&str> {
        self.world.id(entity).filter(|&id| self.directory.placed.get(id) == Some(&entity))
    }

    fn find(&self, name: &str) -> Option<Entity> {
        match name.split_once('/').unwrap_or((name, "")) {
            ("", id) => self.directory.placed.get(id).copied().filter(|&it| self.world.contains(it)),
            (number, id) => {
                let networked = self.directory.entity(self.world, number.parse().ok()?)?;
                self.world.subtree(networked).find(|&part| id.is_empty() || self.world.id(part) == Some(id))
            }
        }
    }
}

impl Links for Names<'_> {
    fn entity(&self, name: &str) -> Result<Entity> {
        self.has_looked_up.set(true);
        Ok(self.find(name).unwrap_or_default())
    }

    fn entity_id(&self, entity: Entity) -> Option<String> {
        match (Networked::nearest(self.world, entity), self.placed_id(entity)) {
            (Some((nearest, _)), _) if nearest == entity => Some(self.directory.id(entity)?.to_string()),
            (_, Some(id)) => Some(format!("/{id}")),
            (nearest, None) => Some(format!("{}/{}", self.directory.id(nearest?.0)?, self.world.id(entity)?)),
        }
    }

    fn assets(&self) -> Option<&dyn Any> {
        Some(self.assets)
    }
}

/// An entity that has no other name becomes nothing.
fn relinked(value: Value, rename: &dyn Fn(&str) -> Option<String>) -> Value {
    match value {
        Value::List(items) => Value::list(items.into_iter().map(|item| relinked(item, rename))),
        Value::Map(entries) => match entries.get(ENTITY_KEY) {
            Some(id) => {
                id.as_str().and_then(rename).map_or(Value::Null, |id| Value::map([(ENTITY_KEY, id.into())]))
            }
            None => Value::map(entries.into_iter().map(|(key, entry)| (key, relinked(entry, rename)))),
        },
        other => other,
    }
}
