//! A map or tileset file as a tool holds it: to paint, and to write back.

use wigeon_core::data::{Comment, Map, Value, to_json_in_rows};
use wigeon_core::math::IVec2;
use wigeon_core::reflect::{NoLinks, TypeInfo, from_value, to_value};
use wigeon_core::{Error, Reflect, Result};
use wigeon_tiles::{Area, Tileset};

use super::super::ends_in;
use super::rows::split;
use super::{FORMAT, LayerText, MapText, parse};

/// Words are padded to this, so that columns line up and one change moves nothing in other rows.
const WORD_WIDTH: usize = 3;

/// A `.tilemap.json` or `.tileset.json` file. It keeps comments, and keys that it does not know.
#[derive(Clone, Debug)]
pub struct TileFile {
    source: Vec<u8>,
    /// What `source` says.
    original: Value,
    value: Value,
    comments: Vec<Comment>,
}

impl TileFile {
    /// Whether a file of this name is one.
    pub fn is_one(name: &str) -> bool {
        ends_in(name, "tilemap.json") || ends_in(name, "tileset.json")
    }

    /// Reads a file, without looking at those that it names.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let parsed = parse(bytes)?;
        let comments = parsed.comments().collect();
        let mut value = parsed.value;
        let not_one =
            || Error::new("this is not a map or a tileset").with_fix("put its keys between `{` and `}`");
        make_canonical(value.as_map_mut().ok_or_else(not_one)?);
        Ok(Self { source: bytes.into(), original: value.clone(), value, comments })
    }

    /// Its canonical form.
    pub fn to_text(&self) -> String {
        to_json_in_rows(&self.value, &self.comments, &["rows", "cells", "tilesets"])
    }

    /// What saving writes: the very bytes that were read while it says the same as they do, and
    /// otherwise [`to_text`](Self::to_text).
    pub fn to_bytes(&self) -> Vec<u8> {
        if self.value == self.original { self.source.clone() } else { self.to_text().into_bytes() }
    }

    /// Puts a character of the legend, a tile such as `walls:12/h`, or `.` in a cell. A layer of
    /// `rows` becomes one of `cells` if that takes more than one character.
    pub fn paint(&mut self, layer: &str, cell: IVec2, word: &str) -> Result {
        if word.is_empty() || word.contains(char::is_whitespace) {
            return Err(Error::new(format!("{word:?} cannot stand in a cell")).with_fix("give one word"));
        }
        let fields = self.layer_mut(layer)?;
        let text: LayerText =
            from_value(&known_fields(fields), &NoLinks).map_err(|mut it| Error::from(it.swap_remove(0)))?;
        if !Area::ALL.contains(cell) {
            return Err(Area::out_of_reach());
        }
        let (was_in_words, mut rows) =
            if text.cells.is_empty() { (false, text.rows) } else { (true, text.cells) };
        let old =
            usize::try_from(cell.y - text.origin.y).ok().zip(usize::try_from(cell.x - text.origin.x).ok());
        let old = old.and_then(|(y, x)| split(rows.get(y)?, was_in_words).nth(x)).filter(|old| *old != " ");
        if old.unwrap_or(".") == word {
            return Ok(());
        }

        let (in_words, origin) = (was_in_words || word.chars().count() > 1, text.origin.min(cell));
        let ([left, above], [x, y]) = (
            (text.origin - origin).to_array().map(|it| it as usize),
            (cell - origin).to_array().map(|it| it as usize),
        );
        rows.splice(0..0, vec![String::new(); above]);
        rows.resize(rows.len().max(y + 1), String::new());
        for (at, row) in
            rows.iter_mut().enumerate().filter(|(at, _)| *at == y || left > 0 || in_words != was_in_words)
        {
            let mut words: Vec<_> = std::iter::repeat_n(".", left).chain(split(row, was_in_words)).collect();
            if at == y {
                words.resize(words.len().max(x + 1), ".");
                words[x] = word;
            }
            *row = if in_words { aligned(words.into_iter()) } else { words.concat() };
        }
        fields.retain(|key, _| key != "rows" && key != "cells");
        fields.insert(if in_words { "cells" } else { "rows" }.into(), Value::list(rows));
        if origin != text.origin {
            fields.insert("origin".into(), to_value(&origin, &NoLinks));
        }
        sort_keys(fields, LayerText::type_info());
        Ok(())
    }

    fn layer_mut(&mut self, name: &str) -> Result<&mut Map> {
        let layers = self.value.get("layers").and_then(Value::as_list).unwrap_or_default();
        let names: Vec<_> = layers
            .iter()
            .map(|it| it.get("name").and_then(Value::as_str).unwrap_or_default().to_owned())
            .collect();
        let mut layers =
            self.value.as_map_mut().into_iter().flat_map(|fields| objects_under(fields, "layers"));
        let found = layers.find(|layer| layer.get("name").and_then(Value::as_str) == Some(name));
        found.ok_or_else(|| Error::unknown("tile layer", name, names.iter().map(String::as_str)))
    }
}

/// Those of a layer's fields that painting needs.
fn known_fields(layer: &Map) -> Value {
    Value::map(["origin", "rows", "cells"].into_iter().filter_map(|key| Some((key, layer.get(key)?.clone()))))
}

fn aligned<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let padded = words.map(|word| format!("{:>WORD_WIDTH$}", if word == " " { "." } else { word }));
    padded.collect::<Vec<_>>().join(" ")
}

fn objects_under<'a>(fields: &'a mut Map, key: &str) -> impl Iterator<Item = &'a mut Map> + use<'a> {
    let items: &mut [Value] =
        if let Some(Value::List(items)) = fields.get_mut(key) { items } else { &mut [] };
    items.iter_mut().filter_map(Value::as_map_mut)
}

/// `format` first, then the type's fields in their order, then the rest as they are.
fn sort_keys(fields: &mut Map, info: &TypeInfo) {
    let rank = |key: &str| {
        (key != "format", info.fields().iter().position(|field| field.name == key).unwrap_or(usize::MAX))
    };
    fields.sort_by(|a, _, b, _| rank(a).cmp(&rank(b)));
}

fn make_canonical(fields: &mut Map) {
    fields.entry("format".into()).or_insert(FORMAT.into());
    let is_map = fields.contains_key("layers") || fields.contains_key("tilesets");
    sort_keys(fields, if is_map { MapText::type_info() } else { Tileset::type_info() });
    objects_under(fields, "tilesets").for_each(|tileset| sort_keys(tileset, Tileset::type_info()));
    for layer in objects_under(fields, "layers") {
        sort_keys(layer, LayerText::type_info());
        let rows: &mut [Value] =
            if let Some(Value::List(rows)) = layer.get_mut("cells") { rows } else { &mut [] };
        for row in rows {
            if let Value::Text(row) = row {
                *row = aligned(row.split_whitespace());
            }
        }
    }
}
