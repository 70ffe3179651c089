//! Keeps the paths in maps, tilesets and templates true when files move.

use std::ops::Range;

use wigeon_assets::AssetPath;
use wigeon_core::Result;
use wigeon_core::data::{FieldPath, Parsed, Step, Value, decode_text, edit_text, parse_json, to_json_line};
use wigeon_scene::Registry;

use super::tiled::xml;
use super::{TileFile, ends_in};
use crate::Mending;
use crate::processors::overrides::Override;

type Edits = Vec<(Range<usize>, String)>;

pub(super) fn mend(file: &Mending, registry: &Registry) -> Result<Option<Vec<u8>>> {
    let (bytes, name) = (file.source()?, file.path().as_str());
    let text = decode_text(&bytes)?;
    let edits = if TileFile::is_one(name) {
        in_own_json(&parse_json(&bytes)?, file, registry)
    } else if text.trim_start().starts_with('<') {
        in_xml(&text, file)?
    } else if text.trim_start().starts_with('{') || !ends_in(name, "tsx") {
        in_editor_json(&parse_json(&bytes)?, file)
    } else {
        // TypeScript has the same ending as a tileset.
        Edits::new()
    };
    (!edits.is_empty()).then(|| edit_text(&bytes, edits)).transpose()
}

/// For a file with the plain ending `.json`, which may be a tileset of Tiled's.
pub(crate) fn mend_tiled_json(file: &Mending) -> Result<Option<Vec<u8>>> {
    if !ends_in(file.path().as_str(), "json") {
        return Ok(None);
    }
    let is_tiled = parse_json(&file.source()?).is_ok_and(|parsed| parsed.value.get("tilewidth").is_some());
    if is_tiled { mend(file, &Registry::new()) } else { Ok(None) }
}

fn in_own_json(parsed: &Parsed, file: &Mending, registry: &Registry) -> Edits {
    let mended = |path: &str| Some(file.new_path(&AssetPath::new(path).ok()?)?.to_string());
    let is_path = |key: &str, _: &Value| ["tilesets", "image", "normal_map", "prefab"].contains(&key);
    let mut edits = in_json(parsed, &is_path, &mended);
    for (at, path, _) in Override::all_in(&parsed.value).iter().flat_map(|it| it.assets(registry)) {
        let edit = parsed.span(&at).zip(mended(&path).map(|new| to_json_line(&new.into())));
        // A component's field may have the name of one of the map's own.
        edits.extend(edit.filter(|edit| !edits.contains(edit)));
    }
    edits
}

fn in_xml(text: &str, file: &Mending) -> Result<Edits> {
    let document = xml::parse(text)?;
    let attributes = document.descendants().flat_map(|node| {
        let is_file = node.attribute("type") == Some("file");
        node.attributes()
            .filter(move |it| matches!(it.name(), "source" | "template") || (is_file && it.name() == "value"))
    });
    let edits = attributes.filter_map(|attribute| {
        let path = file.new_relative_path(attribute.value()).filter(|path| path != attribute.value())?;
        let escapes = [("&", "&amp;"), ("<", "&lt;"), ("\"", "&quot;"), ("'", "&apos;")];
        Some((
            attribute.range_value(),
            escapes.iter().fold(path, |path, (plain, escaped)| path.replace(plain, escaped)),
        ))
    });
    Ok(edits.collect())
}

fn in_editor_json(parsed: &Parsed, file: &Mending) -> Edits {
    let is_path = |key: &str, holder: &Value| {
        let kind = |key| holder.get(key).and_then(Value::as_str).unwrap_or_default();
        match key {
            "value" => kind("type") == "file",
            "__value" | "realEditorValues" => kind("__type").contains("FilePath"),
            _ => {
                ["source", "template", "image", "relPath", "externalRelPath", "bgRelPath", "__tilesetRelPath"]
                    .contains(&key)
            }
        }
    };
    // LDtk's level files lie in a folder beside their project, and name files as the project does.
    let up = if ends_in(file.path().as_str(), "ldtkl") { "../" } else { "" };
    let mended = |old: &str| {
        let new = file.new_relative_path(&format!("{up}{old}"))?;
        let folder = file.path().folder().rsplit('/').next().unwrap_or_default();
        Some(new.strip_prefix(up).map_or_else(|| format!("{folder}/{new}"), str::to_owned))
            .filter(|new| new != old)
    };
    in_json(parsed, &is_path, &mended)
}

/// Edits for the texts that are, or are listed, under the keys for which `is_path` holds.
fn in_json(
    parsed: &Parsed,
    is_path: &dyn Fn(&str, &Value) -> bool,
    mended: &dyn Fn(&str) -> Option<String>,
) -> Edits {
    let (mut edits, mut open) = (Edits::new(), vec![(FieldPath::new(), &parsed.value, false)]);
    while let Some((path, value, names_file)) = open.pop() {
        let mut descend = |step: Step, part, names_file| open.push((path.child(step), part, names_file));
        let may_hold =
            |part: &Value, names_file| names_file || matches!(part, Value::List(_) | Value::Map(_));
        match value {
            Value::Text(old) => {
                edits.extend(parsed.span(&path).zip(mended(old).map(|new| to_json_line(&new.into()))));
            }
            Value::List(items) => {
                let items = items.iter().enumerate().filter(|(_, item)| may_hold(item, names_file));
                items.for_each(|(at, item)| descend(at.into(), item, names_file));
            }
            Value::Map(map) => {
                for (key, part) in map {
                    let names_file = is_path(key, value) || (names_file && key == "params");
                    may_hold(part, names_file).then(|| descend(key.as_str().into(), part, names_file));
                }
            }
            _ => {}
        }
    }
    edits
}
