//! Which rows of a tree are in sight.
//!
//! A flat list of the open rows would have to be made again after every edit, and in every frame of
//! a game. This keeps only the top row, and walks the world's own links from there. The count of
//! rows, which only the scroll bar needs, is taken once things have settled.

use foldhash::HashSet;
use wigeon::scene::{Entity, World};

use crate::scene::Preview;
use crate::theme::ROW;

/// A world of up to this many entities starts with its branches open, and is counted after each change.
const SMALL: usize = 500;

/// A world as the hierarchy sees it.
#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub(super) world: &'a World,
    /// `None` while a game plays.
    pub(super) preview: Option<&'a Preview>,
}

impl Tree<'_> {
    /// Tools' own entities are not.
    pub(super) fn lists(&self, entity: Entity) -> bool {
        self.preview.map_or(self.world.contains(entity), |preview| preview.node(entity).is_some())
    }

    pub(super) fn holds_prefab(&self, entity: Entity) -> bool {
        let has_inner_id = |child| self.world.id(child).is_some_and(|id| id.contains('/'));
        match self.preview {
            Some(preview) => preview.placement(entity).is_some(),
            None => {
                let has_inner_child = self.world.children(entity).next().is_some_and(has_inner_id);
                self.world.holds_prefab(entity) || has_inner_child && !has_inner_id(entity)
            }
        }
    }

    pub(super) fn above(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.world.parent(entity), |&it| self.world.parent(it))
    }

    /// Changes whenever an entity comes, goes or moves.
    pub(super) fn stamp(&self) -> (usize, u64) {
        (self.world.len(), self.world.rearrangements())
    }
}

pub(super) struct Outline {
    starts_open: bool,
    /// Those that are not as they start.
    toggled: HashSet<Entity>,
    /// The rows that were last in sight, from the top.
    pub(super) rows: Vec<Entity>,
    /// How much of the top one is scrolled out of sight, in points.
    pub(super) offset: f32,
    /// As of the last count: how many rows lie above the top one, and how many there are.
    pub(super) above: usize,
    pub(super) count: usize,
    counted_at: Option<(usize, u64)>,
}

impl Outline {
    pub(super) fn new(tree: Tree) -> Self {
        let (toggled, rows) = Default::default();
        Self {
            starts_open: tree.world.len() <= SMALL,
            toggled,
            rows,
            offset: 0.0,
            above: 0,
            count: 0,
            counted_at: None,
        }
    }

    pub(super) fn is_open(&self, tree: Tree, entity: Entity) -> bool {
        (self.starts_open && !tree.holds_prefab(entity)) != self.toggled.contains(&entity)
    }

    pub(super) fn set_open(&mut self, tree: Tree, entity: Entity, is_open: bool) {
        if self.is_open(tree, entity) != is_open {
            _ = self.toggled.remove(&entity) || self.toggled.insert(entity);
            self.counted_at = None;
        }
    }

    pub(super) fn close_all(&mut self, tree: Tree) {
        *self = Self { starts_open: false, ..Self::new(tree) };
    }

    /// The row below.
    pub(super) fn after(&self, tree: Tree, entity: Entity) -> Option<Entity> {
        let step = |&at: &Entity| {
            let child = tree.world.children(at).next().filter(|_| self.is_open(tree, at));
            child
                .or_else(|| [at].into_iter().chain(tree.above(at)).find_map(|it| tree.world.next_sibling(it)))
        };
        std::iter::successors(Some(entity), step).skip(1).find(|&it| tree.lists(it))
    }

    /// The row above.
    pub(super) fn before(&self, tree: Tree, entity: Entity) -> Option<Entity> {
        let last_in = |&at: &Entity| tree.world.last_child(at).filter(|_| self.is_open(tree, at));
        let step = |&at: &Entity| {
            std::iter::successors(tree.world.previous_sibling(at), last_in).last().or(tree.world.parent(at))
        };
        std::iter::successors(Some(entity), step).skip(1).find(|&it| tree.lists(it))
    }

    pub(super) fn from(&self, tree: Tree, first: Option<Entity>) -> impl Iterator<Item = Entity> {
        std::iter::successors(first, move |&it| self.after(tree, it))
    }

    pub(super) fn first(tree: Tree) -> Option<Entity> {
        tree.world.roots().find(|&it| tree.lists(it))
    }

    /// Scrolls down by `by` points, and works out the rows that fill `height`.
    pub(super) fn scroll(&mut self, tree: Tree, by: f32, height: f32) {
        let kept = self.rows.iter().copied().find(|&it| tree.lists(it)).filter(|_| self.above > 0);
        let in_sight =
            |entity| tree.above(entity).filter(|&it| !self.is_open(tree, it)).last().unwrap_or(entity);
        let Some(mut top) = kept.map(in_sight).or_else(|| Self::first(tree)) else {
            return self.rows.clear();
        };
        self.offset += by;
        while self.offset >= ROW
            && let Some(next) = self.after(tree, top)
        {
            (top, self.offset, self.above) = (next, self.offset - ROW, self.above + 1);
        }
        // One row's room is left at the end, to click or drop into.
        let most = (height / ROW) as usize + 2;
        self.offset =
            self.offset.min((self.from(tree, Some(top)).take(most).count() + 1) as f32 * ROW - height);
        while self.offset < 0.0 {
            match self.before(tree, top) {
                // The count may be behind, so it must not reach zero by itself.
                Some(above) => {
                    (top, self.offset, self.above) = (above, self.offset + ROW, self.above.max(2) - 1)
                }
                None => self.offset = 0.0,
            }
        }
        self.above = if self.before(tree, top).is_some() { self.above.max(1) } else { 0 };
        self.rows = self.from(tree, Some(top)).take(most).collect();
    }

    /// Opens what lies above an entity, and scrolls to it if it is out of sight.
    pub(super) fn reveal(&mut self, tree: Tree, entity: Entity, height: f32) {
        tree.above(entity).for_each(|above| self.set_open(tree, above, true));
        self.scroll(tree, 0.0, height);
        match self.rows.iter().position(|&it| it == entity).map(|at| at as f32 * ROW - self.offset) {
            Some(top) => self.scroll(tree, top - top.clamp(0.0, (height - ROW).max(0.0)), height),
            None => {
                (self.rows, self.offset, self.above, self.counted_at) =
                    (vec![entity], 0.0, self.above.max(1), None);
                self.scroll(tree, -(height / 2.0 / ROW).floor() * ROW, height);
            }
        }
    }

    /// Counts the rows if they have changed, and that is cheap or `is_due`. Returns whether the count holds.
    pub(super) fn recount(&mut self, tree: Tree, is_due: bool) -> bool {
        if self.counted_at != Some(tree.stamp()) && (is_due || tree.world.len() <= SMALL) {
            let (mut above, mut count) = (0, 0);
            for entity in self.from(tree, Self::first(tree)) {
                above = if self.rows.first() == Some(&entity) { count } else { above };
                count += 1;
            }
            (self.above, self.count, self.counted_at) = (above, count, Some(tree.stamp()));
        }
        self.counted_at == Some(tree.stamp())
    }
}
