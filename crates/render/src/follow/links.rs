//! Which items belong to which entity.

use wigeon_core::Entity;

use crate::stream::ItemId;

/// The components of one entity, in the order in which they are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Occluder,
    Trail,
    Rectangle,
    Circle,
    Sprite,
    Line,
    Particles,
    Text,
}

const NO_ITEM: ItemId = ItemId(u32::MAX);

/// Each entity's items, as a linked list. Nearly every list has one member.
#[derive(Default)]
pub(super) struct Links {
    /// By entity index.
    first: Vec<ItemId>,
    /// By item, and no longer than the last that has another after it needs.
    next: Vec<ItemId>,
    /// By item.
    parts: Vec<Part>,
}

impl Links {
    #[inline]
    pub(super) fn items(&self, entity: Entity) -> impl Iterator<Item = ItemId> {
        let real = |item: ItemId| (item != NO_ITEM).then_some(item);
        let first = self.first.get(entity.index() as usize).copied().and_then(real);
        std::iter::successors(first, move |&item| real(self.after(item)))
    }

    #[inline]
    fn after(&self, item: ItemId) -> ItemId {
        self.next.get(item.index()).copied().unwrap_or(NO_ITEM)
    }

    fn set_after(&mut self, item: ItemId, after: ItemId) {
        if self.after(item) != after {
            self.next.resize(self.next.len().max(item.index() + 1), NO_ITEM);
            self.next[item.index()] = after;
        }
    }

    pub(super) fn part(&self, item: ItemId) -> Part {
        self.parts[item.index()]
    }

    pub(super) fn find(&self, entity: Entity, part: Part) -> Option<ItemId> {
        self.items(entity).find(|&item| self.part(item) == part)
    }

    pub(super) fn link(&mut self, entity: Entity, part: Part, item: ItemId) {
        let index = entity.index() as usize;
        self.first.resize(self.first.len().max(index + 1), NO_ITEM);
        self.parts.resize(self.parts.len().max(item.index() + 1), part);
        let after = std::mem::replace(&mut self.first[index], item);
        self.set_after(item, after);
        self.parts[item.index()] = part;
    }

    pub(super) fn unlink(&mut self, entity: Entity, part: Part) -> Option<ItemId> {
        let item = self.find(entity, part)?;
        let before = self.items(entity).take_while(|&other| other != item).last();
        let after = self.after(item);
        match before {
            Some(before) => self.set_after(before, after),
            None => self.first[entity.index() as usize] = after,
        }
        Some(item)
    }
}
