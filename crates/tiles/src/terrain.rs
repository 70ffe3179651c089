//! Auto-tiling: choosing each tile so that its corners and edges match its neighbours'.
//!
//! Tilesets are drawn in two ways, and the marks tell which. In one, tiles are transitions, and
//! painting a cell makes all its marks one terrain and pushes the border into the cells around. In
//! the other, as for walls and roads, a cell is a terrain or it is not, and its marks say which
//! neighbours it joins.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use wigeon_core::data::Value;
use wigeon_core::math::{IVec2, Rng, ivec2};
use wigeon_core::reflect::{Custom, Kind, Links};
use wigeon_core::{Error, Reflect, Result, impl_reflect};

use crate::{Area, Flips, Layout, MapAsset, Tile, Tileset};

const MIDDLE: usize = 4;
const CORNERS: [usize; 4] = [0, 2, 6, 8];
const EDGES: [usize; 4] = [1, 3, 5, 7];

/// Terrains that can meet, and the tiles that show them.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct TerrainSet {
    /// What to paint with. Marks count them from 1.
    pub names: Vec<String>,
    /// The tiles to choose from.
    pub tiles: Vec<TerrainTile>,
}

/// One tile of a [`TerrainSet`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct TerrainTile {
    /// Its id.
    pub tile: u32,
    /// The terrain at each of its corners and edges.
    pub marks: Marks,
    /// How often it is chosen among those with the same marks. Default: 1.
    #[reflect(range = 0.0..=1e6)]
    pub weight: f32,
}

impl Default for TerrainTile {
    fn default() -> Self {
        Self { tile: 0, marks: Marks::default(), weight: 1.0 }
    }
}

/// The terrains of a tile as three rows of three, with 0 for none. Written as a picture, such as
/// `"... .11 .11"`, or as a list of nine numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks(pub [u8; 9]);

impl_reflect!([] Marks, "TerrainMarks", Kind::Custom, Custom);

impl Custom for Marks {
    fn to_value(&self, _: &dyn Links) -> Value {
        Value::list(self.0.map(u32::from))
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        let drawn =
            |mark: char| if mark == '.' { Some(0) } else { mark.to_digit(36).map(|digit| digit as u8) };
        let marks: Option<Vec<u8>> = match value {
            Value::Text(picture) => picture.chars().filter(|mark| !mark.is_whitespace()).map(drawn).collect(),
            Value::List(numbers) => numbers.iter().map(|number| number.as_i64()?.try_into().ok()).collect(),
            _ => None,
        };
        self.0 = marks.and_then(|marks| marks.try_into().ok()).ok_or_else(|| {
            Error::new("these are not nine marks")
                .with_fix(r#"write three rows of three, like "... .11 .11""#)
        })?;
        Ok(())
    }
}

fn direction(mark: usize) -> IVec2 {
    ivec2(mark as i32 % 3 - 1, mark as i32 / 3 - 1)
}

/// The steps to the other cells that touch a corner or an edge.
fn sharers(mark: usize) -> impl Iterator<Item = IVec2> {
    Area::between(IVec2::ZERO, direction(mark)).cells().filter(|&step| step != IVec2::ZERO)
}

impl Marks {
    fn flipped(self, flips: Flips) -> Self {
        let sign = |flip| if flips.has(flip) { -1 } else { 1 };
        Self(std::array::from_fn(|mark| {
            let at = direction(mark) * ivec2(sign(Flips::HORIZONTAL), sign(Flips::VERTICAL)) + 1;
            self.0[if flips.has(Flips::DIAGONAL) { at.x * 3 + at.y } else { at.y * 3 + at.x } as usize]
        }))
    }

    /// The one terrain of a tile that joins its neighbours.
    fn owner(self) -> u8 {
        self.0.into_iter().max().unwrap_or(0)
    }
}

impl TerrainSet {
    pub(crate) fn check(&self, tileset: &Tileset) -> Result {
        self.tiles.iter().try_for_each(|it| match usize::from(it.marks.owner()) {
            _ if !tileset.has(it.tile) => Err(tileset.no_such_tile(it.tile).about("terrains")),
            mark if mark > self.names.len() => {
                let cause =
                    format!("terrains: tile {} has the mark {mark}, and no terrain has that number", it.tile);
                Err(Error::new(cause).with_fix("add one to `names`"))
            }
            _ => Ok(()),
        })
    }
}

/// Paints one terrain.
pub struct Brush<'a> {
    set: &'a TerrainSet,
    tileset: usize,
    /// 0 erases.
    terrain: u8,
    /// The corners and edges that any tile has marked.
    used: Vec<usize>,
    joins_cells: bool,
}

impl<'a> Brush<'a> {
    /// For the first terrain of this name in the map's tilesets.
    pub fn new(map: &'a MapAsset, name: &str) -> Result<Self> {
        let found = sets(map).find_map(|(tileset, set)| {
            let terrain = u8::try_from(set.names.iter().position(|known| known == name)? + 1).ok()?;
            Some(Self::of(tileset, set, terrain))
        });
        found.ok_or_else(|| {
            Error::unknown("terrain", name, sets(map).flat_map(|(_, set)| &set.names).map(String::as_str))
        })
    }

    fn of(tileset: usize, set: &'a TerrainSet, terrain: u8) -> Self {
        let marks = || set.tiles.iter().map(|it| it.marks);
        let is_used =
            |places: &[usize; 4]| marks().any(|marks| places.iter().any(|&place| marks.0[place] != 0));
        let is_pure = |marks: Marks| marks.0.iter().all(|&mark| mark == 0 || mark == marks.owner());
        let used = [CORNERS, EDGES].into_iter().filter(is_used).flatten().collect();
        Self { set, tileset, terrain, used, joins_cells: is_used(&EDGES) && marks().all(is_pure) }
    }

    /// The changes that erase an area of a layer whose tiles `get` gives, and mend the terrains around it.
    pub fn erase(
        map: &MapAsset,
        layout: &Layout,
        area: Area,
        get: impl Fn(IVec2) -> Tile,
    ) -> Vec<(IVec2, Tile)> {
        Self::erase_cells(map, layout, &area.cells().collect::<Vec<_>>(), get)
    }

    /// The same, for any cells.
    pub fn erase_cells(
        map: &MapAsset,
        layout: &Layout,
        cells: &[IVec2],
        get: impl Fn(IVec2) -> Tile,
    ) -> Vec<(IVec2, Tile)> {
        let brushes = sets(map).map(|(tileset, set)| Brush::of(tileset, set, 0));
        let mended = brushes.flat_map(|brush| brush.paint(layout, cells.iter().copied(), &get));
        mended.chain(cells.iter().map(|&cell| (cell, Tile::EMPTY))).collect()
    }

    /// The changes that paint `cells` of a layer whose tiles `get` gives, row by row. A tile that
    /// is no part of this brush's set stays as it is, unless it is painted over.
    pub fn paint(
        &self,
        layout: &Layout,
        cells: impl Iterator<Item = IVec2>,
        get: impl Fn(IVec2) -> Tile,
    ) -> Vec<(IVec2, Tile)> {
        let painted: HashSet<IVec2> = cells.collect();
        let known: HashMap<_, _> =
            self.set.tiles.iter().map(|it| (Tile::new(self.tileset, it.tile), it.marks)).collect();
        let marks_in = |cell| {
            let tile = get(cell);
            known.get(&tile.flipped(Flips::NONE)).map(|marks| marks.flipped(tile.flips()))
        };
        let owner = |cell| {
            if painted.contains(&cell) { self.terrain } else { marks_in(cell).map_or(0, Marks::owner) }
        };
        let around =
            painted.iter().flat_map(|&cell| (0..9).map(move |mark| layout.step(cell, direction(mark))));
        let touched: BTreeMap<_, _> =
            around.filter(|&it| Area::ALL.contains(it)).map(|it| ((it.y, it.x), it)).collect();

        let (mut changes, mut matches) = (Vec::new(), HashMap::default());
        for cell in touched.into_values() {
            let old = marks_in(cell);
            if old.is_none() && !painted.contains(&cell) && !get(cell).is_empty() {
                continue;
            }
            let mut wanted = Marks::default();
            wanted.0[MIDDLE] = if self.joins_cells { owner(cell) } else { 0 };
            for &mark in &self.used {
                let mut others = sharers(mark).map(|step| layout.step(cell, step));
                wanted.0[mark] = match self.joins_cells {
                    true if others.all(|other| owner(other) == wanted.0[MIDDLE]) => wanted.0[MIDDLE],
                    true => 0,
                    false if painted.contains(&cell) || others.any(|other| painted.contains(&other)) => {
                        self.terrain
                    }
                    false => old.map_or(0, |old| old.0[mark]),
                };
            }
            if !old.map_or(wanted.owner() == 0, |old| self.mismatch(old, wanted) == Some(0)) {
                changes.push((
                    cell,
                    self.choose(cell, matches.entry(wanted).or_insert_with(|| self.best(wanted))),
                ));
            }
        }
        changes
    }

    /// How many of the marks are wrong, unless such a tile will not do at all.
    fn mismatch(&self, marks: Marks, wanted: Marks) -> Option<usize> {
        let will_do = wanted.owner() != 0 && (!self.joins_cells || marks.owner() == wanted.owner());
        // In a set that joins cells, a wrong edge is worse than any wrong corners.
        let blame = |&mark: &usize| if self.joins_cells && EDGES.contains(&mark) { 5 } else { 1 };
        will_do.then(|| self.used.iter().filter(|&&mark| marks.0[mark] != wanted.0[mark]).map(blame).sum())
    }

    fn best(&self, wanted: Marks) -> Vec<&'a TerrainTile> {
        let least = self.set.tiles.iter().filter_map(|it| self.mismatch(it.marks, wanted)).min();
        self.set
            .tiles
            .iter()
            .filter(|it| least.is_some() && self.mismatch(it.marks, wanted) == least)
            .collect()
    }

    /// The choice follows from the cell alone, so it is the same in every run and in an editor.
    fn choose(&self, cell: IVec2, choices: &[&TerrainTile]) -> Tile {
        let luck = Rng::new(u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)).unit();
        let mut left = luck * choices.iter().map(|it| it.weight).sum::<f32>();
        let chosen = choices.iter().find(|it| {
            left -= it.weight;
            left < 0.0
        });
        chosen.or(choices.first()).map_or(Tile::EMPTY, |it| Tile::new(self.tileset, it.tile))
    }
}

fn sets(map: &MapAsset) -> impl Iterator<Item = (usize, &TerrainSet)> {
    map.tilesets
        .iter()
        .enumerate()
        .flat_map(|(at, tileset)| tileset.terrains.iter().map(move |set| (at, set)))
}
