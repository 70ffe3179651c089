//! From the cells that a gesture covers to the tiles that they get.

use foldhash::HashSet;
use wigeon::math::{IVec2, ivec2};
use wigeon::{Error, Result};
use wigeon_cook::processors::tilemap::Stroke;
use wigeon_tiles::{Area, Brush, Flips, Layout, MapAsset, Tile};

/// One gesture changes no more cells than this.
const MOST_CELLS: usize = 1 << 18;

/// A block of tiles, row by row.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stamp {
    pub(super) size: IVec2,
    pub(super) tiles: Vec<Tile>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ink {
    Stamp(Stamp),
    Terrain(String),
    Nothing,
}

impl Default for Ink {
    fn default() -> Self {
        Self::Stamp(Stamp::of(Area::new(IVec2::ZERO, IVec2::ONE), |_| Tile::new(0, 0)))
    }
}

impl Stamp {
    pub(super) fn of(area: Area, tile: impl Fn(IVec2) -> Tile) -> Self {
        Self { size: area.size(), tiles: area.cells().map(tile).collect() }
    }

    /// It repeats without end.
    fn at(&self, cell: IVec2) -> Tile {
        let cell = cell.rem_euclid(self.size);
        self.tiles[(cell.y * self.size.x + cell.x) as usize]
    }

    /// Mirrors it with `HORIZONTAL` or `VERTICAL`, or swaps its axes with `DIAGONAL`.
    pub(super) fn flipped(&self, flip: Flips) -> Self {
        let swap = |pair: IVec2| if flip == Flips::DIAGONAL { ivec2(pair.y, pair.x) } else { pair };
        let (across, down) = (flip == Flips::HORIZONTAL, flip == Flips::VERTICAL);
        Self::of(Area::new(IVec2::ZERO, swap(self.size)), |cell| {
            let tile = self.at(swap(IVec2::select([across, down].into(), -1 - cell, cell)));
            let has = |flip| tile.flips().has(flip);
            let mirrors = swap(ivec2(has(Flips::HORIZONTAL).into(), has(Flips::VERTICAL).into()));
            tile.flipped(
                Flips::HORIZONTAL.when((mirrors.x == 1) != across)
                    | Flips::VERTICAL.when((mirrors.y == 1) != down)
                    | Flips::DIAGONAL.when(has(Flips::DIAGONAL) != (flip == Flips::DIAGONAL)),
            )
        })
    }
}

impl Ink {
    /// The cells that one dab covers. Dabs keep to a lattice from `anchor`, so that blocks do not overlap.
    pub(super) fn dab(&self, anchor: IVec2, cell: IVec2) -> Area {
        let size = if let Self::Stamp(stamp) = self { stamp.size } else { IVec2::ONE };
        Area::new(anchor + (cell - anchor).div_euclid(size) * size, size)
    }

    /// What painting `cells` does to a layer whose tiles `get` gives. A stamp has its corner at `anchor`.
    pub(super) fn stroke(
        &self,
        (map, layout): (&MapAsset, &Layout),
        mut cells: Vec<IVec2>,
        anchor: IVec2,
        get: impl Fn(IVec2) -> Tile,
    ) -> Result<Stroke> {
        cells.retain(|&cell| Area::ALL.contains(cell));
        let (terrain, changes) = match self {
            Self::Stamp(stamp) => {
                let is_known =
                    |tile: Tile| tile.address().is_some_and(|(tileset, id)| map.tile(tileset, id).is_ok());
                cells.retain(|&cell| is_known(stamp.at(cell - anchor)));
                (None, cells.iter().map(|&cell| (cell, stamp.at(cell - anchor))).collect())
            }
            Self::Terrain(name) => {
                (Some(name.clone()), Brush::new(map, name)?.paint(layout, cells.iter().copied(), get))
            }
            Self::Nothing => (None, Brush::erase_cells(map, layout, &cells, get)),
        };
        Ok(Stroke { cells, terrain, changes })
    }
}

/// The cells of a straight line, each touching the one before, so that a fast drag leaves no gaps.
pub(super) fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = (to - from).abs().max_element().max(1);
    (0..=steps)
        .map(move |step| from.as_vec2().lerp(to.as_vec2(), step as f32 / steps as f32).round().as_ivec2())
}

fn too_many() -> Error {
    Error::new(format!("this would change more than {MOST_CELLS} cells at once"))
        .with_fix("paint it in parts")
}

pub(super) fn rectangle(area: Area) -> Result<Vec<IVec2>> {
    if area.count() > MOST_CELLS as u64 { Err(too_many()) } else { Ok(area.cells().collect()) }
}

/// The cells that join `start` and are like it. Emptiness ends at `bounds`.
pub(super) fn flood(
    (map, layout): (&MapAsset, &Layout),
    start: IVec2,
    bounds: Area,
    get: impl Fn(IVec2) -> Tile,
) -> Result<Vec<IVec2>> {
    // The edges and corners of one terrain are different tiles, but one patch.
    let likeness = |tile: Tile| {
        let terrain = map.tileset_of(tile).and_then(|(tileset, id)| {
            let named = |set: &wigeon_tiles::TerrainSet| {
                set.tiles.iter().find(|it| it.tile == id)?.marks.0.into_iter().max()
            };
            tileset.terrains.iter().enumerate().find_map(|(at, set)| Some((at, named(set)?)))
        });
        (tile.address().map(|(tileset, id)| (tileset, if terrain.is_some() { 0 } else { id })), terrain)
    };
    let (wanted, steps) = (likeness(get(start)), Area::between(-IVec2::ONE, IVec2::ONE));
    let steps: Vec<_> =
        steps.cells().filter(|&step| step != IVec2::ZERO && layout.shares_side(step)).collect();
    let fits = |cell| (wanted.0.is_some() || bounds.contains(cell)) && likeness(get(cell)) == wanted;
    let (mut cells, mut seen, mut next) =
        (Vec::from_iter(fits(start).then_some(start)), HashSet::from_iter([start]), 0);
    while let Some(&cell) = cells.get(next) {
        cells.extend(
            steps.iter().map(|&step| layout.step(cell, step)).filter(|&it| seen.insert(it) && fits(it)),
        );
        next += 1;
        if cells.len() > MOST_CELLS {
            return Err(too_many());
        }
    }
    Ok(cells)
}
