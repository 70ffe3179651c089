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
    /// By item.
    next: Vec<ItemId>,
    parts: Vec<Part>,
}

impl Links {
    #[inline]
    pub(super) fn items(&self, entity: Entity) -> impl Iterator<Item = ItemId> {
        let real = |item: ItemId| (item != NO_ITEM).then_some(item);
        let first = self.first.get(entity.index() as usize).copied().and_then(real);
        std::iter::successors(first, move |item| real(self.next[item.index()]))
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
        self.next.resize(self.next.len().max(item.index() + 1), NO_ITEM);
        self.parts.resize(self.next.len(), part);
        self.next[item.index()] = std::mem::replace(&mut self.first[index], item);
        self.parts[item.index()] = part;
    }

    pub(super) fn unlink(&mut self, entity: Entity, part: Part) -> Option<ItemId> {
        let item = self.find(entity, part)?;
        let before = self.items(entity).take_while(|&other| other != item).last();
        let after = self.next[item.index()];
        match before {
            Some(before) => self.next[before.index()] = after,
            None => self.first[entity.index() as usize] = after,
        }
        Some(item)
    }
}
