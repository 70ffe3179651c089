//! Which entities are selected.

use indexmap::IndexSet;
use wigeon::scene::{Entity, World};

/// Entities in the order in which they were picked.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    entities: IndexSet<Entity, foldhash::fast::RandomState>,
    revision: u64,
}

impl Selection {
    /// Selects these and no others.
    pub fn set(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.entities.clear();
        self.add(entities);
    }

    /// Selects these too.
    pub fn add(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.entities.extend(entities);
        self.revision += 1;
    }

    /// What a click with Ctrl does.
    pub(crate) fn toggle(&mut self, entity: Entity) {
        let was_selected = self.entities.shift_remove(&entity);
        self.add((!was_selected).then_some(entity));
    }

    /// Whether this very entity is selected.
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.contains(&entity)
    }

    /// The one that was picked last.
    pub fn primary(&self) -> Option<Entity> {
        self.entities.last().copied()
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator + '_ {
        self.entities.iter().copied()
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    /// Those that lie under no other selected entity: what a move, a copy or a deletion works on.
    pub(crate) fn tops(&self, world: &World) -> Vec<Entity> {
        let above = |entity| std::iter::successors(world.parent(entity), |&it| world.parent(it));
        self.iter().filter(|&entity| !above(entity).any(|it| self.contains(it))).collect()
    }

    /// Rises with every change.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn drop_gone(&mut self, world: &World) {
        self.entities.retain(|&entity| world.contains(entity));
    }
}
