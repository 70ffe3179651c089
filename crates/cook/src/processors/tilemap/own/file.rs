//! A map or tileset file as a tool holds it: to paint, and to write back.

use wigeon_core::data::{Comment, Map, Value, to_json_in_rows};
use wigeon_core::reflect::TypeInfo;
use wigeon_core::{Error, Reflect, Result};
use wigeon_tiles::Tileset;

use super::super::ends_in;
use super::{FORMAT, LayerText, MapText, parse};

/// Words are padded to this, so that columns line up and one change moves nothing in other rows.
const WORD_WIDTH: usize = 3;

/// A `.tilemap.json` or `.tileset.json` file. It keeps comments, and keys that it does not know.
#[derive(Clone, Debug)]
pub struct TileFile {
    source: Vec<u8>,
    /// What `source` says.
    original: Value,
    pub(super) value: Value,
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
}

pub(super) fn aligned<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let padded = words.map(|word| format!("{:>WORD_WIDTH$}", if word == " " { "." } else { word }));
    padded.collect::<Vec<_>>().join(" ")
}

pub(super) fn objects_under<'a>(
    fields: &'a mut Map,
    key: &str,
) -> impl Iterator<Item = &'a mut Map> + use<'a> {
    let items: &mut [Value] =
        if let Some(Value::List(items)) = fields.get_mut(key) { items } else { &mut [] };
    items.iter_mut().filter_map(Value::as_map_mut)
}

/// `format` first, then the type's fields in their order, then the rest as they are.
pub(super) fn sort_keys(fields: &mut Map, info: &TypeInfo) {
    let rank = |key: &str| {
        (key != "format", info.fields().iter().position(|field| field.name == key).unwrap_or(usize::MAX))
    };
    fields.sort_by(|a, _, b, _| rank(a).cmp(&rank(b)));
}

pub(super) fn make_canonical(fields: &mut Map) {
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
