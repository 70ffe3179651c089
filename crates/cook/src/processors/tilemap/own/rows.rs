//! A layer's rows of text, and the legend that gives their characters a meaning.

use foldhash::HashMap;
use wigeon_core::data::{FieldPath, Map, Parsed, Value};
use wigeon_core::math::{IVec2, ivec2};
use wigeon_core::{Error, Errors, Reflect, Result};
use wigeon_tiles::{Area, Brush, Grid, MapAsset, ObjectShape, Properties, Tile};

use super::super::level::Object;
use super::super::node::in_cell;
use super::{LayerText, read_part};

/// What a character stands for: a tile or a terrain, an object, or both.
#[derive(Default, Reflect)]
struct Meaning {
    /// An id, or a name.
    tile: Value,
    terrain: String,
    prefab: String,
    overrides: Map,
    class: String,
    name: String,
    properties: Properties,
}

pub(super) struct Reader<'a> {
    parsed: &'a Parsed,
    /// In the file's order, which is that in which terrains are painted.
    legend: Vec<(&'a str, Meaning)>,
    /// Why the map has only some of its tilesets.
    fault: Option<&'a Error>,
}

/// The words or characters of a row.
pub(super) fn split(row: &str, in_words: bool) -> impl Iterator<Item = &str> {
    let (words, characters) = if in_words { (row, "") } else { ("", row) };
    words.split_whitespace().chain(characters.split_inclusive(|_| true))
}

fn rows_of(layer: &LayerText) -> (&[String], bool) {
    if layer.cells.is_empty() { (&layer.rows, false) } else { (&layer.cells, true) }
}

pub(super) fn area(layer: &LayerText) -> Area {
    let (rows, in_words) = rows_of(layer);
    let width = rows.iter().map(|row| split(row, in_words).count()).max().unwrap_or(0);
    Area::new(layer.origin, IVec2::from([width, rows.len()].map(|it| i32::try_from(it).unwrap_or(i32::MAX))))
}

impl Meaning {
    fn object(&self, layer: &str, cell: IVec2, map: &MapAsset) -> Option<Object> {
        if [&self.prefab, &self.class, &self.name].iter().all(|text| text.is_empty()) {
            return None;
        }
        let (bounds, mut properties) = (map.layout.bounds(cell), self.properties.clone());
        properties.extend((!self.prefab.is_empty()).then(|| ("prefab".into(), self.prefab.as_str().into())));
        Some(Object {
            id: format!("{}-{}-{}", layer.replace('/', "-"), cell.x, cell.y),
            name: self.name.clone(),
            class: self.class.clone(),
            shape: ObjectShape::Rectangle,
            position: bounds.center(),
            size: bounds.size(),
            properties,
            overrides: self.overrides.clone(),
            ..Object::default()
        })
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(parsed: &'a Parsed, legend: &'a Map, fault: Option<&'a Error>) -> Result<Self, Errors> {
        let entry = |(key, value): (&'a String, &Value)| {
            let path: FieldPath = ["legend", key].into_iter().collect();
            if key.chars().count() != 1
                || key.contains(|it: char| it == '.' || it.is_ascii_digit() || it.is_whitespace())
            {
                let error = Error::new(format!("legend: `{key}` cannot stand for a cell"));
                return Err(error
                    .with_fix("use one character, but no digit, space or `.`")
                    .at(parsed.place(&path))
                    .into());
            }
            let whole = value.as_map().map(|_| read_part(parsed, &path, value)).transpose()?;
            Ok((key.as_str(), whole.unwrap_or_else(|| Meaning { tile: value.clone(), ..Meaning::default() })))
        };
        Ok(Self { parsed, legend: legend.iter().map(entry).collect::<Result<_, Errors>>()?, fault })
    }

    /// The tile that a word or character puts in its cell, and its place in the legend.
    fn look_up(&self, word: &str, in_words: bool, map: &MapAsset) -> Result<(Tile, Option<usize>)> {
        let at = self.legend.iter().position(|(key, _)| *key == word);
        let tile = match at.map(|at| &self.legend[at].1) {
            Some(Meaning { terrain, .. }) if !terrain.is_empty() => {
                Brush::new(map, terrain).map(|_| Tile::EMPTY)
            }
            Some(Meaning { tile: Value::Null, .. }) => Ok(Tile::EMPTY),
            Some(Meaning { tile: Value::Text(name), .. }) => map.find_tile(name),
            Some(Meaning { tile, .. }) => map.find_tile(&tile.to_string()),
            None if word == " " => Ok(Tile::EMPTY),
            None if in_words || word.starts_with(|it: char| it == '.' || it.is_ascii_digit()) => {
                map.find_tile(word)
            }
            None => {
                return Err(
                    Error::new(format!("{word:?} is not in the legend")).with_fix("add it to `legend`")
                );
            }
        };
        // A tile that is not found may well be in the tileset that could not be read.
        Ok((tile.map_err(|error| self.fault.cloned().unwrap_or(error))?, at))
    }

    /// `layer` stands at `path` in the file.
    pub(super) fn read(
        &self,
        layer: &LayerText,
        path: &FieldPath,
        map: &MapAsset,
    ) -> Result<(Grid, Vec<Object>)> {
        let (rows, in_words) = rows_of(layer);
        let (mut grid, mut objects, mut known) = (Grid::default(), Vec::new(), HashMap::default());
        let mut painted = vec![Vec::new(); self.legend.len()];
        for (row, y) in rows.iter().zip(0..) {
            for (word, x) in split(row, in_words).zip(0..) {
                let cell = layer.origin + ivec2(x, y);
                let blame = |error| {
                    let row = path.child(if in_words { "cells" } else { "rows" }).child(y as usize);
                    in_cell(error, &layer.name, cell).at(self.parsed.place(&row))
                };
                let (tile, at) = known
                    .entry(word)
                    .or_insert_with(|| self.look_up(word, in_words, map))
                    .clone()
                    .map_err(blame)?;
                grid.set(cell, tile);
                if let Some((at, (_, meaning))) = at.map(|at| (at, &self.legend[at])) {
                    objects.extend(meaning.object(&layer.name, cell, map));
                    painted[at].extend((!meaning.terrain.is_empty()).then_some(cell));
                }
            }
        }
        // A terrain's border may spill from the rows, but not past the map's edge.
        let (own, whole) = (area(layer), map.area);
        for ((_, meaning), cells) in self.legend.iter().zip(painted).filter(|(_, cells)| !cells.is_empty()) {
            let changes = Brush::new(map, &meaning.terrain)?
                .paint(&map.layout, cells.into_iter(), |cell| grid.get(cell));
            changes
                .into_iter()
                .filter(|(cell, _)| own.contains(*cell) || whole.contains(*cell))
                .for_each(|(cell, tile)| grid.set(cell, tile));
        }
        Ok((grid, objects))
    }
}
