//! A plane of tiles without edges, kept in chunks.
//!
//! Copies share their chunks. So whoever follows a grid can keep the last one that it saw, and find
//! what has changed by comparing pointers: no counter has to survive a restore.

use std::sync::Arc;

use foldhash::HashMap;
use wigeon_core::math::{IVec2, ivec2};
use wigeon_core::{Error, Reflect};

use crate::Tile;
use crate::limits::REACH;

const SHIFT: i32 = 4;
pub(crate) const SIDE: i32 = 1 << SHIFT;
pub(crate) const CHUNK_CELLS: usize = (SIDE * SIDE) as usize;
pub(crate) type Chunk = [Tile; CHUNK_CELLS];
const BLANK: Chunk = [Tile::EMPTY; CHUNK_CELLS];

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(rename = "CellArea")]
pub struct Area {
    /// Its top left cell.
    pub min: IVec2,
    /// The cell just past its bottom right one.
    pub end: IVec2,
}

impl Area {
    /// Every cell that can hold a tile.
    pub const ALL: Self = Self { min: IVec2::splat(-REACH), end: IVec2::splat(REACH) };

    /// The error for a cell outside [`ALL`](Self::ALL).
    #[doc(hidden)]
    pub fn out_of_reach() -> Error {
        Error::new("a cell is too far out").with_fix(format!("keep x and y from -{REACH} to {}", REACH - 1))
    }

    /// From its top left cell and its size.
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self { min, end: min.saturating_add(size) }
    }

    /// From two opposite cells, which are both in it.
    pub fn between(a: IVec2, b: IVec2) -> Self {
        Self { min: a.min(b), end: a.max(b).saturating_add(IVec2::ONE) }
    }

    /// Its width and height.
    pub fn size(self) -> IVec2 {
        self.end.saturating_sub(self.min).max(IVec2::ZERO)
    }

    /// How many cells it has.
    pub fn count(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.end.cmple(self.min).any()
    }

    /// Whether `cell` is in it.
    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        self.min.x <= cell.x && cell.x < self.end.x && self.min.y <= cell.y && cell.y < self.end.y
    }

    /// The cells that are in both.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), end: self.end.min(other.end) }
    }

    /// The smallest that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { min: self.min.min(other.min), end: self.end.max(other.end) },
        }
    }

    /// With `cells` more on every side.
    #[must_use]
    pub fn grown(self, cells: i32) -> Self {
        Self { min: self.min - cells, end: self.end + cells }
    }

    /// The blocks of `size` cells that it reaches into.
    #[must_use]
    #[doc(hidden)]
    pub fn in_blocks(self, size: IVec2) -> Self {
        if self.is_empty() {
            Self::default()
        } else {
            Self::between(self.min.div_euclid(size), (self.end - 1).div_euclid(size))
        }
    }

    /// The cells of these blocks of `size`.
    #[must_use]
    pub fn scaled(self, size: IVec2) -> Self {
        Self { min: self.min * size, end: self.end * size }
    }

    /// Its four corner cells.
    pub fn corners(self) -> [IVec2; 4] {
        let last = self.end - 1;
        [self.min, ivec2(last.x, self.min.y), ivec2(self.min.x, last.y), last]
    }

    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.end.y).flat_map(move |y| (self.min.x..self.end.x).map(move |x| ivec2(x, y)))
    }
}

/// A tile for each cell. Empty parts take no memory.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    chunks: HashMap<IVec2, Arc<Chunk>>,
    reach: Area,
}

#[inline]
fn split(cell: IVec2) -> (IVec2, usize) {
    (ivec2(cell.x >> SHIFT, cell.y >> SHIFT), ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize)
}

pub(crate) fn chunk_area(key: IVec2) -> Area {
    Area::new(key * SIDE, IVec2::splat(SIDE))
}

impl Grid {
    /// A grid whose cells in `area` hold what `tile` gives for them.
    pub fn from_fn(area: Area, mut tile: impl FnMut(IVec2) -> Tile) -> Self {
        let (mut grid, area) = (Self::default(), area.intersection(Area::ALL));
        for key in area.in_blocks(IVec2::splat(SIDE)).cells() {
            let mut chunk = BLANK;
            chunk_area(key).intersection(area).cells().for_each(|cell| chunk[split(cell).1] = tile(cell));
            grid.insert_chunk(key, chunk);
        }
        grid
    }

    /// The tile in `cell`.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Tile {
        let (key, index) = split(cell);
        self.chunks.get(&key).map_or(Tile::EMPTY, |chunk| chunk[index])
    }

    /// Puts a tile in `cell`, unless that is outside [`Area::ALL`].
    pub fn set(&mut self, cell: IVec2, tile: Tile) {
        if self.get(cell) == tile || !Area::ALL.contains(cell) {
            return;
        }
        let (key, index) = split(cell);
        let chunk = Arc::make_mut(self.chunks.entry(key).or_insert_with(|| {
            self.reach = self.reach.union(chunk_area(key));
            Arc::new(BLANK)
        }));
        chunk[index] = tile;
        if tile == Tile::EMPTY && *chunk == BLANK {
            self.chunks.remove(&key);
        }
    }

    /// Whether it has no tiles.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// How many cells it keeps in memory.
    #[doc(hidden)]
    pub fn capacity(&self) -> usize {
        self.chunks.len() * CHUNK_CELLS
    }

    /// An area that holds every tile, in whole chunks of 16 by 16.
    pub fn reach(&self) -> Area {
        self.reach
    }

    /// Each tile with its cell, chunk by chunk.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let cells = self.chunks().into_iter().flat_map(|(key, chunk)| chunk_area(key).cells().zip(*chunk));
        cells.filter(|&(_, tile)| tile != Tile::EMPTY)
    }

    /// Row by row.
    pub(crate) fn chunks(&self) -> Vec<(IVec2, &Chunk)> {
        let mut chunks: Vec<_> = self.chunks.iter().map(|(&key, chunk)| (key, &**chunk)).collect();
        chunks.sort_unstable_by_key(|(key, _)| (key.y, key.x));
        chunks
    }

    pub(crate) fn insert_chunk(&mut self, key: IVec2, chunk: Chunk) {
        if chunk != BLANK {
            self.reach = self.reach.union(chunk_area(key));
            self.chunks.insert(key, Arc::new(chunk));
        }
    }

    /// Reports, for each chunk in which the two differ, an area around the cells that do. In no set order.
    pub(crate) fn differences(&self, other: &Self, mut report: impl FnMut(Area)) {
        let only_other = other.chunks.keys().filter(|key| !self.chunks.contains_key(*key));
        for key in self.chunks.keys().chain(only_other) {
            let [ours, theirs] =
                [self, other].map(|grid| grid.chunks.get(key).map_or(&BLANK, |chunk| &**chunk));
            if !std::ptr::eq(ours, theirs) && ours != theirs {
                let pairs = chunk_area(*key).cells().zip(ours.iter().zip(theirs));
                let differing = pairs.filter(|(_, (a, b))| a != b).map(|(cell, _)| Area::between(cell, cell));
                report(differing.fold(Area::default(), Area::union));
            }
        }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.chunks == other.chunks
    }
}
