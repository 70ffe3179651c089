//! The live world: entities, their components, and what changed.
//!
//! Components are in hecs's columns. What every entity has besides (its place in the tree, its
//! pose, its name) is in plain arrays by entity index, which never move and need no lookup.

/// Calls a macro for tuples of one to twelve types.
macro_rules! for_tuples {
    ($each:ident) => {
        $each!(A 0);
        $each!(A 0, B 1);
        $each!(A 0, B 1, C 2);
        $each!(A 0, B 1, C 2, D 3);
        $each!(A 0, B 1, C 2, D 3, E 4);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11);
    };
}

mod bits;
mod blueprint;
mod bundle;
mod changes;
mod export;
mod hash;
mod hierarchy;
mod labels;
mod poses;
mod query;
mod reload;
mod saved;
mod scenes;
mod snapshot;

use std::any::TypeId;

use wigeon_core::{Entity, Error, Reflect, Result};

use self::bits::{Bits, CHUNK};
pub use self::bundle::Bundle;
use self::changes::Changes;
pub use self::changes::{Change, Cursor, Mut, WriteCursor, Writes};
use self::labels::Labels;
pub use self::poses::{PoseCursor, Poses};
pub use self::query::{Matches, Query, ReadOnly};
pub use self::saved::{SavedLinks, SavedWorld};
pub use self::scenes::SceneId;
use self::scenes::Scenes;
use crate::tree::Tree;
use crate::{Reflected, Registry, Transform};

/// Any type that can be attached to an entity. It needs no derive; see [`World::register`] for
/// components that files and scripts should see.
pub trait Component: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Component for T {}

/// On every entity that is disabled, or under one that is, so that queries skip whole archetypes.
#[derive(Clone, Default, Reflect)]
#[reflect(rename = "(inactive)")]
struct Inactive;

/// Entities in an ordered tree, each with a [`Transform`] and any other components.
///
/// A step of the simulation is [`begin_step`](Self::begin_step), the systems, and then
/// [`update_poses`](Self::update_poses).
#[derive(Default)]
pub struct World {
    components: hecs::World,
    /// The tenant of each index, or `Entity::NONE`. Every array by index has this length, a whole
    /// number of chunks.
    entities: Vec<Entity>,
    spawn_orders: Vec<u64>,
    spawned: u64,
    tree: Tree,
    rearrangements: u64,
    /// Entities that were themselves switched off.
    disabled: Bits,
    /// Those, and everything under them.
    inactive: Bits,
    /// Entities that another machine simulates.
    remote: Bits,
    poses: Poses,
    labels: Labels,
    changes: Changes,
    registry: Registry,
    scenes: Scenes,
}

impl World {
    /// An empty world that knows only [`Transform`] by name.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty world that knows these components by name.
    pub fn with_registry(registry: Registry) -> Self {
        Self { registry, ..Self::default() }
    }

    /// Makes a component known by name: to scene files, scripts and the state hash.
    pub fn register<T: Reflected>(&mut self) -> &mut Self {
        self.registry.register::<T>();
        self.scenes.blueprints.iter_mut().for_each(|blueprint| blueprint.learn(&self.registry));
        self
    }

    /// The components known by name.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// How many entities there are, disabled ones included.
    pub fn len(&self) -> usize {
        self.components.len() as usize
    }

    /// Whether there are no entities.
    pub fn is_empty(&self) -> bool {
        self.components.is_empty()
    }

    /// Whether the entity has been spawned and not yet despawned.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slot(entity).is_some()
    }

    /// Creates an entity as the last root. It gets a default [`Transform`] unless given one.
    pub fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        let spawned = match bundle::has_transform::<B>() {
            true => self.components.spawn(components),
            false => self.components.spawn(components.placed()),
        };
        let entity = self.admit(spawned, None);
        B::types(|component| self.changes.record(component, entity.index() as usize));
        entity
    }

    /// Makes room for `additional` entities with the components `B`, so that spawning and
    /// despawning them allocates nothing.
    pub fn reserve<B: Bundle>(&mut self, additional: u32) {
        match bundle::has_transform::<B>() {
            true => self.components.reserve::<B>(additional),
            false => self.components.reserve::<B::Placed>(additional),
        }
        let slots = self.len() + additional as usize;
        self.grow(slots);
        B::types(|component| self.changes.reserve(component));

        // hecs cannot reserve room in its free list, so the new indices go into it now, beneath
        // those already there. They come out in the order in which they would have been made.
        let free = self.components.freelist();
        let fresh =
            (self.len() + free.len()..slots).rev().map(|index| Entity::from_bits(1 << 32 | index as u64));
        let free: Vec<_> = fresh.map(to_hecs).chain(free).collect();
        self.components.set_freelist(&free);
    }

    /// Destroys an entity and everything under it. Returns whether it existed.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        let Some(top) = self.slot(entity) else { return false };
        let mut from = top;
        loop {
            let leaf = self.tree.last_descendant(from);
            let parent = self.tree.parent(leaf);
            self.evict(leaf);
            match parent {
                Some(parent) if leaf != top => from = parent,
                _ => return true,
            }
        }
    }

    /// Gives an entity a component, replacing any of the same type.
    ///
    /// # Errors
    /// If the entity no longer exists.
    pub fn insert<T: Component>(&mut self, entity: Entity, component: T) -> Result<()> {
        self.components.insert_one(to_hecs(entity), component).map_err(|_| gone(entity))?;
        self.changes.record(TypeId::of::<T>(), entity.index() as usize);
        Ok(())
    }

    /// Takes a component from an entity. A [`Transform`] cannot be taken, and gives `None`.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        if TypeId::of::<T>() == TypeId::of::<Transform>() {
            return None;
        }
        let component = self.components.remove_one(to_hecs(entity)).ok()?;
        self.changes.record(TypeId::of::<T>(), entity.index() as usize);
        Some(component)
    }

    /// One entity's component, whether or not the entity is enabled.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        // SAFETY: a component is written only through `&mut World`, so no writer exists. hecs's
        // checked access returns a guard and pays two atomic operations for it.
        unsafe { self.components.get_unchecked::<&T>(to_hecs(entity)) }.ok()
    }

    /// One entity's component, for writing.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        let component = self.components.query_one_mut::<&mut T>(to_hecs(entity)).ok()?;
        Some(Mut::new(component, self.changes.stamper(TypeId::of::<T>()), entity.index()))
    }

    /// Whether the entity has a `T`.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.get::<T>(entity).is_some()
    }

    /// How many entities had been spawned before this one. It never changes and is never reused,
    /// so it breaks ties stably.
    #[inline]
    pub fn spawn_order(&self, entity: Entity) -> Option<u64> {
        self.slot(entity).map(|index| self.spawn_orders[index])
    }

    /// Says whether another machine simulates the entity. If so, physics follows its transform, and
    /// its scripts get no `update`.
    #[doc(hidden)]
    pub fn set_remote(&mut self, entity: Entity, remote: bool) {
        if let Some(index) = self.slot(entity).filter(|&index| self.remote.contains(index) != remote) {
            self.remote.set(index, remote);
            self.changes.record(TypeId::of::<Transform>(), index);
        }
    }

    /// Whether [another machine simulates](Self::set_remote) the entity, which must be alive.
    #[inline]
    pub fn is_remote(&self, entity: Entity) -> bool {
        self.remote.contains(entity.index() as usize)
    }

    #[inline]
    fn slot(&self, entity: Entity) -> Option<usize> {
        let index = entity.index() as usize;
        (self.entities.get(index) == Some(&entity) && !entity.is_none()).then_some(index)
    }

    fn grow(&mut self, slots: usize) {
        if slots <= self.entities.len() {
            return;
        }
        let slots = slots.next_multiple_of(CHUNK);
        self.entities.resize(slots, Entity::NONE);
        self.spawn_orders.resize(slots, 0);
        self.tree.grow(slots);
        self.disabled.grow(slots);
        self.inactive.grow(slots);
        self.remote.grow(slots);
        self.poses.grow(slots);
        self.changes.grow(slots);
    }

    /// Sets up the slot of an entity that hecs has just spawned.
    fn admit(&mut self, spawned: hecs::Entity, parent: Option<usize>) -> Entity {
        let (entity, index) = (from_hecs(spawned), spawned.id() as usize);
        self.grow(index + 1);
        self.entities[index] = entity;
        self.spawn_orders[index] = self.spawned;
        self.spawned += 1;
        self.tree.attach(index, parent, None);
        self.poses.reset(index);
        self.poses.link(index, parent);
        self.changes.record(TypeId::of::<Transform>(), index);
        entity
    }

    /// Destroys an entity that has no children.
    fn evict(&mut self, index: usize) {
        self.record_all_components(index);
        let entity = std::mem::replace(&mut self.entities[index], Entity::NONE);
        self.components.despawn(to_hecs(entity)).expect("a slot's tenant is alive");
        self.tree.detach(index);
        self.disabled.set(index, false);
        self.inactive.set(index, false);
        self.remote.set(index, false);
        self.labels.clear(index);
        self.poses.reset(index);
    }

    fn record_all_components(&mut self, index: usize) {
        let row = self.components.entity(to_hecs(self.entities[index])).expect("a slot's tenant is alive");
        row.component_types().for_each(|component| self.changes.record(component, index));
    }
}

#[inline]
fn to_hecs(entity: Entity) -> hecs::Entity {
    hecs::Entity::from_bits(entity.to_bits()).unwrap_or(hecs::Entity::DANGLING)
}

#[inline]
fn from_hecs(entity: hecs::Entity) -> Entity {
    Entity::from_bits(entity.to_bits().get())
}

fn gone(entity: Entity) -> Error {
    Error::new(format!("entity {entity:?} has been despawned")).with_fix("test it with `contains` first")
}
