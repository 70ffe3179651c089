//! What a tool can change in a map's file.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use wigeon_core::data::{Map, Value};
use wigeon_core::math::IVec2;
use wigeon_core::reflect::{NoLinks, from_value, to_value};
use wigeon_core::{Error, Reflect, Result};
use wigeon_tiles::{Area, MapAsset, Tile};

use super::file::{aligned, make_canonical, objects_under, sort_keys};
use super::rows::split;
use super::{LayerText, TileFile};

/// What one gesture does to a layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stroke {
    /// The cells that it went over.
    pub cells: Vec<IVec2>,
    /// The terrain that it painted them with, if any.
    pub terrain: Option<String>,
    /// Their new tiles, and those of the neighbours that were mended to match.
    pub changes: Vec<(IVec2, Tile)>,
}

/// A layer's rows, cut into cells.
struct Rows<'a> {
    origin: IVec2,
    in_words: bool,
    words: Vec<Vec<&'a str>>,
}

impl<'a> Rows<'a> {
    fn of(text: &'a LayerText) -> Self {
        let in_words = !text.cells.is_empty();
        let rows = if in_words { &text.cells } else { &text.rows };
        Self {
            origin: text.origin,
            in_words,
            words: rows.iter().map(|it| split(it, in_words).collect()).collect(),
        }
    }

    fn get(&self, cell: IVec2) -> &'a str {
        let [x, y] = (cell - self.origin).to_array().map(|it| usize::try_from(it).unwrap_or(usize::MAX));
        self.words.get(y).and_then(|row| row.get(x).copied()).filter(|word| *word != " ").unwrap_or(".")
    }

    fn start_at(&mut self, origin: IVec2) {
        let [left, above] = (self.origin - origin).to_array().map(|it| it as usize);
        self.words.iter_mut().for_each(|row| _ = row.splice(0..0, std::iter::repeat_n(".", left)));
        self.words.splice(0..0, vec![Vec::new(); above]);
        self.origin = origin;
    }

    fn set(&mut self, cell: IVec2, word: &'a str) {
        let [x, y] = (cell - self.origin).to_array().map(|it| it as usize);
        self.words.resize(self.words.len().max(y + 1), Vec::new());
        let row = &mut self.words[y];
        row.resize(row.len().max(x + 1), ".");
        row[x] = word;
        self.in_words |= word.chars().count() > 1;
    }
}

impl TileFile {
    /// Puts a character of the legend, a tile such as `walls:12/h`, or `.` in a cell. A layer of
    /// `rows` becomes one of `cells` if that takes more than one character.
    pub fn paint(&mut self, layer: &str, cell: IVec2, word: &str) -> Result {
        self.paint_words(layer, &[(cell, word)])
    }

    /// Writes a stroke on `map`, which is what this file cooks to. It uses the legend where it can, and
    /// leaves to the cook the borders of the terrains that the legend names.
    pub fn stroke(&mut self, map: &MapAsset, layer: &str, stroke: &Stroke) -> Result {
        let legend = self.value.get("legend").and_then(Value::as_map).cloned().unwrap_or_default();
        fn terrain_of(meaning: &Value) -> Option<&str> {
            meaning.get("terrain")?.as_str()
        }
        let is_painted =
            |meaning: &Value| stroke.terrain.is_some() && terrain_of(meaning) == stroke.terrain.as_deref();
        if let Some((key, _)) = legend.iter().find(|(_, meaning)| is_painted(meaning)) {
            let words: Vec<_> = stroke.cells.iter().map(|&cell| (cell, key.as_str())).collect();
            return self.paint_words(layer, &words);
        }

        let mut names = HashMap::default();
        for (key, meaning) in legend.iter().rev() {
            let only_field = meaning.get("tile").filter(|_| meaning.as_map().is_some_and(|it| it.len() == 1));
            let tile = only_field.unwrap_or(meaning);
            let tile = map.find_tile(&tile.as_str().map_or_else(|| tile.to_string(), str::to_owned));
            names.extend(tile.ok().filter(|tile| !tile.is_empty()).map(|tile| (tile, key.clone())));
        }
        for &(_, tile) in &stroke.changes {
            if let Entry::Vacant(unnamed) = names.entry(tile) {
                unnamed.insert(name_of(map, tile)?);
            }
        }
        let (text, painted) = (self.layer_text(layer)?, stroke.cells.iter().collect::<HashSet<_>>());
        let rows = Rows::of(&text);
        let is_ours = |cell: &IVec2| {
            painted.contains(cell) || legend.get(rows.get(*cell)).and_then(terrain_of).is_none()
        };
        let changes = stroke.changes.iter().filter(|(cell, _)| is_ours(cell));
        self.paint_words(
            layer,
            &changes.map(|(cell, tile)| (*cell, names[tile].as_str())).collect::<Vec<_>>(),
        )
    }

    fn paint_words(&mut self, layer: &str, words: &[(IVec2, &str)]) -> Result {
        for (cell, word) in words {
            if word.is_empty() || word.contains(char::is_whitespace) {
                return Err(Error::new(format!("{word:?} cannot stand in a cell")).with_fix("give one word"));
            }
            if !Area::ALL.contains(*cell) {
                return Err(Area::out_of_reach());
            }
        }
        let text = self.layer_text(layer)?;
        let mut rows = Rows::of(&text);
        let mut last: BTreeMap<_, _> = words.iter().map(|&(cell, word)| (cell.to_array(), word)).collect();
        last.retain(|&cell, word| rows.get(cell.into()) != *word);
        if last.is_empty() {
            return Ok(());
        }
        rows.start_at(last.keys().fold(rows.origin, |origin, &cell| origin.min(cell.into())));
        last.into_iter().for_each(|(cell, word)| rows.set(cell.into(), word));

        let line = |row: &Vec<&str>| if rows.in_words { aligned(row.iter().copied()) } else { row.concat() };
        let fields = self.layer_mut(layer)?;
        fields.retain(|key, _| key != "rows" && key != "cells");
        fields.insert(
            if rows.in_words { "cells" } else { "rows" }.into(),
            Value::list(rows.words.iter().map(line)),
        );
        if rows.origin != text.origin {
            fields.insert("origin".into(), to_value(&rows.origin, &NoLinks));
        }
        sort_keys(fields, LayerText::type_info());
        Ok(())
    }

    /// Adds a tileset behind the others: a path, or the fields of one.
    pub fn add_tileset(&mut self, tileset: Value) -> Result {
        self.list_mut("tilesets")?.push(tileset);
        self.value.as_map_mut().into_iter().for_each(make_canonical);
        Ok(())
    }

    /// Adds an empty layer in front of the others.
    pub fn add_layer(&mut self, name: &str) -> Result {
        self.check_unused(name)?;
        self.list_mut("layers")?.push(Value::map([("name", name.into())]));
        Ok(())
    }

    /// Takes a layer out, with its tiles.
    pub fn remove_layer(&mut self, name: &str) -> Result {
        let at = self.find_layer(name)?;
        self.list_mut("layers").map(|layers| _ = layers.remove(at))
    }

    /// Moves a layer `places` towards the front, as far as it can go.
    pub fn move_layer(&mut self, name: &str, places: isize) -> Result {
        let (at, layers) = (self.find_layer(name)?, self.list_mut("layers")?);
        let layer = layers.remove(at);
        layers.insert(at.saturating_add_signed(places).min(layers.len()), layer);
        Ok(())
    }

    /// Sets one of a layer's keys, such as `name`, `visible` or `solid`. `null` takes it out.
    pub fn set_layer_key(&mut self, layer: &str, key: &str, value: Value) -> Result {
        value
            .as_str()
            .filter(|name| key == "name" && *name != layer)
            .map(|it| self.check_unused(it))
            .transpose()?;
        let fields = self.layer_mut(layer)?;
        _ = if value.is_null() { fields.shift_remove(key) } else { fields.insert(key.into(), value) };
        sort_keys(fields, LayerText::type_info());
        Ok(())
    }

    fn check_unused(&self, name: &str) -> Result {
        match name.is_empty() || self.find_layer(name).is_ok() {
            true => Err(Error::new(format!("a layer cannot be called {name:?}"))
                .with_fix("give a name that no other has")),
            false => Ok(()),
        }
    }

    fn list_mut(&mut self, key: &str) -> Result<&mut Vec<Value>> {
        match self.value.as_map_mut().map(|it| it.entry(key.into()).or_insert(Value::List(Vec::new()))) {
            Some(Value::List(items)) => Ok(items),
            _ => Err(Error::new(format!("`{key}` is not a list")).with_fix("put it between `[` and `]`")),
        }
    }

    fn find_layer(&self, name: &str) -> Result<usize> {
        let layers = self.value.get("layers").and_then(Value::as_list).unwrap_or_default();
        let names = || layers.iter().map(|it| it.get("name").and_then(Value::as_str).unwrap_or_default());
        names().position(|known| known == name).ok_or_else(|| Error::unknown("tile layer", name, names()))
    }

    fn layer_mut(&mut self, name: &str) -> Result<&mut Map> {
        self.find_layer(name)?;
        let mut layers =
            self.value.as_map_mut().into_iter().flat_map(|fields| objects_under(fields, "layers"));
        let found = layers.find(|layer| layer.get("name").and_then(Value::as_str) == Some(name));
        found.ok_or_else(|| Error::unknown("tile layer", name, []))
    }

    /// Those of a layer's fields that painting needs.
    fn layer_text(&mut self, name: &str) -> Result<LayerText> {
        let layer = self.layer_mut(name)?;
        let known =
            ["origin", "rows", "cells"].into_iter().filter_map(|key| Some((key, layer.get(key)?.clone())));
        from_value(&Value::map(known), &NoLinks).map_err(|mut problems| problems.swap_remove(0).into())
    }
}

/// The word that [`MapAsset::find_tile`] reads as `tile`.
fn name_of(map: &MapAsset, tile: Tile) -> Result<String> {
    let Some((at @ 1.., id)) = tile.address() else { return Ok(tile.to_string()) };
    let name = map.tilesets.get(at).map_or("", |tileset| &tileset.name);
    let word = format!("{name}:{}", Tile::new(0, id).flipped(tile.flips()));
    let nameless = || {
        Error::new(format!("tileset {} has no name that a cell can use", at + 1))
            .with_fix("give it a `name` of its own, with no spaces or `/`")
    };
    (map.find_tile(&word).ok() == Some(tile) && !word.contains(char::is_whitespace))
        .then_some(word)
        .ok_or_else(nameless)
}
