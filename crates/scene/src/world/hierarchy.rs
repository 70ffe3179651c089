//! Parents, children, and switching subtrees on and off.

use std::any::TypeId;

use wigeon_core::{Entity, Error, Result};

use super::{Inactive, World, gone, to_hecs};
use crate::{Fit, Transform};

impl World {
    /// The entity's parent, or `None` for a root.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.tree.parent(self.slot(entity)?).map(|parent| self.entities[parent])
    }

    /// The entities that have no parent, in order.
    pub fn roots(&self) -> impl Iterator<Item = Entity> + '_ {
        self.tree.children(None).map(|index| self.entities[index])
    }

    /// The entity's children, in order.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> + '_ {
        let children = self.slot(entity).into_iter().flat_map(|index| self.tree.children(Some(index)));
        children.map(|index| self.entities[index])
    }

    /// The last of the entity's children.
    pub fn last_child(&self, entity: Entity) -> Option<Entity> {
        self.tree.last_child(Some(self.slot(entity)?)).map(|index| self.entities[index])
    }

    /// The entity that comes after this one under its parent, or among the roots.
    pub fn next_sibling(&self, entity: Entity) -> Option<Entity> {
        self.tree.next_sibling(self.slot(entity)?).map(|index| self.entities[index])
    }

    /// The entity that comes before this one under its parent, or among the roots.
    pub fn previous_sibling(&self, entity: Entity) -> Option<Entity> {
        self.tree.previous_sibling(self.slot(entity)?).map(|index| self.entities[index])
    }

    /// Every entity, depth first: a parent, then its children in order. In reverse, children come
    /// before their parents. Neither direction allocates or recurses.
    pub fn depth_first(&self) -> impl DoubleEndedIterator<Item = Entity> + '_ {
        self.tree.walk(None).map(|index| self.entities[index])
    }

    /// The entity and everything under it, ordered like [`depth_first`](Self::depth_first).
    pub fn subtree(&self, entity: Entity) -> impl DoubleEndedIterator<Item = Entity> + '_ {
        let walk = self.slot(entity).into_iter().flat_map(|index| self.tree.walk(Some(index)));
        walk.map(|index| self.entities[index])
    }

    /// Makes `child` the last child of `parent`, or the last root, and adjusts its [`Transform`] so
    /// that it stays where it is in the world. The result says how well that could be done.
    ///
    /// # Errors
    /// If either entity is gone, or `parent` lies under `child`. Nothing changes then.
    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<Fit> {
        let (index, parent_index) = self.check_parent(child, parent)?;
        if self.tree.parent(index) == parent_index {
            self.relink(index, parent_index, None);
            return Ok(Fit::Exact);
        }
        self.update_poses();
        let pose = self.poses.current(child);
        let parent_pose = parent.map(|parent| self.poses.current(parent)).unwrap_or_default();
        self.relink(index, parent_index, None);
        let mut transform = self.get_mut::<Transform>(child).expect("every entity has a transform");
        Ok(transform.fit(&pose, &parent_pose))
    }

    /// Like [`set_parent`](Self::set_parent), but leaves the [`Transform`] as it is, so the entity
    /// jumps to the same place relative to its new parent.
    pub fn set_parent_keeping_local(&mut self, child: Entity, parent: Option<Entity>) -> Result<()> {
        let (index, parent) = self.check_parent(child, parent)?;
        self.relink(index, parent, None);
        self.poses.snap(index);
        Ok(())
    }

    /// Moves an entity among its siblings: in front of `before`, or else to the end.
    ///
    /// # Errors
    /// If either entity is gone, or they are not siblings.
    pub fn reorder(&mut self, entity: Entity, before: Option<Entity>) -> Result<()> {
        let index = self.slot(entity).ok_or_else(|| gone(entity))?;
        let before = before.map(|before| self.slot(before).ok_or_else(|| gone(before))).transpose()?;
        let parent = self.tree.parent(index);
        if before.is_some_and(|before| self.tree.parent(before) != parent) {
            return Err(Error::new("an entity can only be moved in front of one of its siblings")
                .with_fix("give them the same parent first"));
        }
        if before != Some(index) {
            self.tree.detach(index);
            self.tree.attach(index, parent, before);
            self.rearrangements += 1;
        }
        Ok(())
    }

    /// A count that changes whenever an entity gets another parent, or another place among its siblings.
    #[doc(hidden)]
    pub fn rearrangements(&self) -> u64 {
        self.rearrangements
    }

    /// Switches an entity, and with it everything under it, on or off. Queries skip what is off, and
    /// cursors report it as removed.
    pub fn set_enabled(&mut self, entity: Entity, enabled: bool) {
        if let Some(index) = self.slot(entity) {
            self.disabled.set(index, !enabled);
            self.spread_activity(index);
        }
    }

    /// Whether the entity's own switch is on.
    pub fn is_enabled(&self, entity: Entity) -> bool {
        self.slot(entity).is_some_and(|index| !self.disabled.contains(index))
    }

    /// Whether the entity and all its ancestors are enabled.
    #[inline]
    pub fn is_active(&self, entity: Entity) -> bool {
        self.slot(entity).is_some_and(|index| !self.inactive.contains(index))
    }

    fn check_parent(&self, child: Entity, parent: Option<Entity>) -> Result<(usize, Option<usize>)> {
        let index = self.slot(child).ok_or_else(|| gone(child))?;
        let parent = parent.map(|parent| self.slot(parent).ok_or_else(|| gone(parent))).transpose()?;
        if parent.is_some_and(|parent| self.tree.is_within(parent, index)) {
            let name = self.name(child).map_or_else(|| format!("{child:?}"), str::to_owned);
            return Err(Error::new(format!("entity `{name}` would become its own ancestor"))
                .with_fix("choose a parent outside its subtree"));
        }
        Ok((index, parent))
    }

    pub(super) fn relink(&mut self, index: usize, parent: Option<usize>, before: Option<usize>) {
        self.tree.detach(index);
        self.tree.attach(index, parent, before);
        self.rearrangements += 1;
        self.poses.link(index, parent);
        self.changes.stamper(TypeId::of::<Transform>()).stamp(index);
        self.spread_activity(index);
    }

    /// Brings a subtree in line with its switches and its parent.
    pub(super) fn spread_activity(&mut self, top: usize) {
        let mut next = Some(top);
        while let Some(index) = next {
            let under_inactive = self.tree.parent(index).is_some_and(|parent| self.inactive.contains(parent));
            let inactive = under_inactive || self.disabled.contains(index);
            if inactive == self.inactive.contains(index) {
                next = self.tree.after_subtree(index, Some(top));
                continue;
            }
            let entity = to_hecs(self.entities[index]);
            let moved = match inactive {
                true => self.components.insert_one(entity, Inactive).is_ok(),
                false => self.components.remove_one::<Inactive>(entity).is_ok(),
            };
            debug_assert!(moved, "the marker and the bit agree");
            self.inactive.set(index, inactive);
            self.record_all_components(index);
            // A pooled entity is switched on somewhere new, and must not be drawn on its way there.
            self.poses.snap(index);
            next = self.tree.after(index, Some(top));
        }
    }
}
