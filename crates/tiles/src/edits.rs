//! How a map in play differs from its asset.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use wigeon_core::data::Value;
use wigeon_core::math::{IVec2, ivec2};
use wigeon_core::reflect::{Custom, Kind, Links};
use wigeon_core::{Error, Result, impl_reflect};

use crate::grid::CHUNK_CELLS;
use crate::limits::MAX_CELLS;
use crate::{Area, Flips, Grid, Layer, Stacked, Tile};

/// The most cells that one word of a run stands for, so that a short text cannot take much memory.
const MOST_REPEATS: usize = 256;

/// The cells that a game has changed, by the names of their layers. Cheap to clone and to compare.
///
/// In files it is a list of runs along a row: `["Ground", 4, 7, "12 12/h .*20"]` starts at the cell
/// (4, 7), and ends by erasing twenty.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    grids: Option<Arc<BTreeMap<String, Grid>>>,
    /// They were read from a file or a script, with no map at hand to hold them against.
    pub(crate) is_unchecked: bool,
}

/// One layer as it is now: its own tiles, under any edits.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    layer: &'a Layer,
    edits: Option<&'a Grid>,
}

impl<'a> Cells<'a> {
    #[inline]
    fn edit(&self, cell: IVec2) -> Option<Tile> {
        let edit = self.edits?.get(cell);
        (edit != Tile::EMPTY).then_some(if edit == Tile::ERASED { Tile::EMPTY } else { edit })
    }

    /// The tile in a cell.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Tile {
        self.edit(cell).unwrap_or_else(|| self.layer.tiles.get(cell))
    }

    /// The pictures on top of that tile.
    #[inline]
    pub fn stacked_on(&self, cell: IVec2) -> &'a [Stacked] {
        if self.layer.stacked.is_empty() || self.edit(cell).is_some() {
            &[]
        } else {
            self.layer.stacked_on(cell)
        }
    }

    /// An area that holds every tile, though not always every stacked picture.
    pub fn reach(&self) -> Area {
        self.layer.tiles.reach().union(self.edits.map(Grid::reach).unwrap_or_default())
    }

    pub(crate) fn grids(&self) -> impl Iterator<Item = &'a Grid> + use<'a> {
        [&self.layer.tiles].into_iter().chain(self.edits)
    }
}

impl Edits {
    pub(crate) fn layers(&self) -> impl Iterator<Item = (&String, &Grid)> {
        self.grids.iter().flat_map(|layers| layers.iter())
    }

    fn of(&self, layer: &str) -> Option<&Grid> {
        self.grids.as_ref()?.get(layer)
    }

    /// Whether the map is as its asset has it.
    pub fn is_empty(&self) -> bool {
        self.layers().all(|(_, grid)| grid.is_empty())
    }

    /// A layer with these edits.
    pub fn over<'a>(&'a self, layer: &'a Layer) -> Cells<'a> {
        Cells { layer, edits: self.of(&layer.name) }
    }

    /// Makes a cell hold `tile`. Putting back what the layer has there leaves no edit.
    pub(crate) fn set(&mut self, layer: &Layer, cell: IVec2, tile: Tile) -> Result {
        let is_as_drawn =
            layer.tiles.get(cell) == tile && (!tile.is_empty() || layer.stacked_on(cell).is_empty());
        self.store(&layer.name, cell, if is_as_drawn { Tile::EMPTY } else { as_edit(tile) })
    }

    fn store(&mut self, layer: &str, cell: IVec2, edit: Tile) -> Result {
        if !Area::ALL.contains(cell) {
            return Err(Area::out_of_reach());
        }
        if self.of(layer).map_or(Tile::EMPTY, |grid| grid.get(cell)) == edit {
            return Ok(());
        }
        let layers = Arc::make_mut(self.grids.get_or_insert_default());
        let grid = match layers.get_mut(layer) {
            Some(grid) => grid,
            None => layers.entry(layer.into()).or_default(),
        };
        let before = grid.capacity();
        grid.set(cell, edit);
        if grid.capacity() == before + CHUNK_CELLS
            && layers.values().map(Grid::capacity).sum::<usize>() > MAX_CELLS
        {
            layers.entry(layer.into()).or_default().set(cell, Tile::EMPTY);
            return Err(Error::new(format!("the edits of a map cover more than {MAX_CELLS} cells"))
                .with_fix("use several maps"));
        }
        Ok(())
    }

    /// Reports areas around the cells in which two sets of edits differ, with the name of their
    /// layer, in no set order. It takes no time if one is an unchanged clone of the other.
    pub fn differences(&self, other: &Self, mut report: impl FnMut(&str, Area)) {
        if self.grids.as_ref().map(Arc::as_ptr) == other.grids.as_ref().map(Arc::as_ptr) {
            return;
        }
        let none = Grid::default();
        for (name, _) in self.layers().chain(other.layers().filter(|(name, _)| self.of(name).is_none())) {
            self.of(name)
                .unwrap_or(&none)
                .differences(other.of(name).unwrap_or(&none), |area| report(name, area));
        }
    }

    fn read_run(&mut self, run: &Value, room: &mut usize) -> Option<Result> {
        let [layer, x, y, words] = run.as_list()? else { return None };
        let whole = |number: &Value| i32::try_from(number.as_i64()?).ok();
        let (layer, mut cell) = (layer.as_str()?, ivec2(whole(x)?, whole(y)?));
        for word in words.as_str()?.split_whitespace() {
            let (tile, count) = word.split_once('*').unwrap_or((word, "1"));
            let (number, flips) = tile.split_once('/').unwrap_or((tile, ""));
            let tile = if number == "." { Tile::EMPTY } else { Tile::from_number(number.parse().ok()?) };
            let edit = as_edit(tile.flipped(Flips::parse(flips).ok()?));
            let count = count.parse().ok().filter(|&count| count <= MOST_REPEATS)?;
            *room = room.checked_sub(count)?;
            for _ in 0..count {
                if let Err(error) = self.store(layer, cell, edit) {
                    return Some(Err(error));
                }
                cell.x += 1;
            }
        }
        Some(Ok(()))
    }
}

fn as_edit(tile: Tile) -> Tile {
    if tile.is_empty() { Tile::ERASED } else { tile }
}

impl PartialEq for Edits {
    fn eq(&self, other: &Self) -> bool {
        let mut same = true;
        self.differences(other, |_, _| same = false);
        same
    }
}

impl_reflect!([] Edits, "TileEdits", Kind::Custom, Custom);

impl Custom for Edits {
    fn to_value(&self, _: &dyn Links) -> Value {
        let mut runs = Vec::new();
        for (layer, grid) in self.layers() {
            let mut edits: Vec<_> = grid.tiles().collect();
            edits.sort_by_key(|(cell, _)| cell.y);
            for run in edits.chunk_by(|(a, _), (b, _)| *a + IVec2::X == *b) {
                let mut words = String::new();
                for alike in run.chunk_by(|(_, a), (_, b)| a == b).flat_map(|it| it.chunks(MOST_REPEATS)) {
                    // Writing to a `String` cannot fail.
                    _ = match alike.len() {
                        1 => write!(words, "{} ", alike[0].1),
                        count => write!(words, "{}*{count} ", alike[0].1),
                    };
                }
                let start = run[0].0;
                runs.push(Value::List(vec![
                    layer.as_str().into(),
                    start.x.into(),
                    start.y.into(),
                    words.trim_end().into(),
                ]));
            }
        }
        Value::List(runs)
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        let malformed = || {
            Error::new("these are not a map's edits")
                .with_fix(format!(r#"write a list of runs like ["Ground", 4, 7, "12 12/h .*20"], with counts up to {MOST_REPEATS}"#))
        };
        // An empty table of a script is neither a list nor an object.
        let is_nothing = value.is_null() || value.as_map().is_some_and(|map| map.is_empty());
        let (mut edits, mut room) = (Self::default(), MAX_CELLS);
        for run in if is_nothing { &[] } else { value.as_list().ok_or_else(malformed)? } {
            edits.read_run(run, &mut room).ok_or_else(malformed)??;
        }
        *self = Self { is_unchecked: !edits.is_empty(), ..edits };
        Ok(())
    }
}
