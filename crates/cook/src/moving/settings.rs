//! Mends sidecars and `wigeon.toml`, changing only the bytes that must change.

use std::ops::Range;

use wigeon_assets::AssetPath;
use wigeon_core::data::{Value, decode_text, edit_text, parse_json};
use wigeon_core::reflect::{Reference, TypeInfo, visit_references};
use wigeon_core::{Error, Errors, Result};

use super::mending::Moves;
use super::renames::{Renames, below};
use crate::sidecar::{FORMER_PATHS, Sidecar};
use crate::table::Node;
use crate::{PROJECT_FILE, Processors, Project};

type Edit = (Range<usize>, String);

fn span(node: &Node) -> Range<usize> {
    node.file.span(&node.at).unwrap_or_default()
}

/// JSON's way of quoting is also one of TOML's.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// The edits for the asset references among the settings in `table`.
fn mend_references(
    table: &Node,
    info: &TypeInfo,
    new_path: impl Fn(&AssetPath) -> Option<AssetPath>,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    visit_references(&mut table.value().cloned().unwrap_or_default(), info, |kind, name, at| {
        let new =
            AssetPath::new(name).ok().filter(|_| kind != Reference::Entity).and_then(|path| new_path(&path));
        edits.extend(table.file.span(&table.at.join(at)).zip(new.map(|new| quoted(new.as_str()))));
    });
    edits
}

pub(super) fn mend_project(
    project: &Project,
    processors: &Processors,
    renames: &Renames,
) -> Result<Option<Vec<u8>>> {
    let Some(top) = &project.file else { return Ok(None) };
    let mut edits = Vec::new();
    let new_path = |path: &AssetPath| renames.paths.get(path).cloned();
    if let Some(scene) = project.settings().start_scene_path()?.as_ref().and_then(new_path) {
        edits.push((span(&top.get("start_scene")), quoted(scene.as_str())));
    }
    for (at, path, _) in project.settings().named_assets() {
        let new = AssetPath::new(path).ok().as_ref().and_then(new_path);
        edits.extend(top.file.span(&at).zip(new.map(|new| quoted(new.as_str()))));
    }
    let targets = top.get("targets").entries(&mut Errors::default());
    for scope in [top].into_iter().chain(targets.iter().map(|(_, table)| table)) {
        let rules = scope.get("rules").items();
        for pattern in
            rules.iter().flat_map(|rule| rule.get("files").items()).chain(scope.get("exclude").items())
        {
            let mended = pattern.value().and_then(Value::as_str).and_then(|text| mend_pattern(text, renames));
            edits.extend(mended.map(|text| (span(&pattern), quoted(&text))));
        }
        for rule in &rules {
            edits.extend(
                processors
                    .list
                    .iter()
                    .flat_map(|processor| mend_references(rule, processor.settings(), new_path)),
            );
        }
    }
    if edits.is_empty() {
        return Ok(None);
    }
    let disk = project.root().join(PROJECT_FILE);
    let bytes = std::fs::read(&disk).map_err(|error| Error::io(&disk, &error))?;
    if decode_text(&bytes)?.len() != top.file.text().len() {
        return Err(Error::new("it was changed during the move").with_fix("try again").in_file(PROJECT_FILE));
    }
    edit_text(&bytes, edits).map(Some)
}

/// A pattern follows the move if it starts by spelling out the moved path.
fn mend_pattern(pattern: &str, renames: &Renames) -> Option<String> {
    let spelling = AssetPath::new(pattern.trim_start_matches(['/', '\\'])).ok()?;
    let mended = globset::escape(renames.to.as_str()) + below(spelling.as_str(), &renames.from)?;
    // Without a slash it would match in every folder.
    let anchor = if pattern.trim_end_matches('/').contains('/') && !mended.contains('/') { "/" } else { "" };
    Some(format!("{anchor}{mended}{}", if pattern.ends_with('/') { "/" } else { "" }))
}

/// `bytes` are empty where the file at `owner` has no sidecar yet.
pub(super) fn mend_sidecar(
    bytes: &[u8],
    sidecar: &Sidecar,
    owner: &AssetPath,
    settings: &TypeInfo,
    moves: &Moves,
) -> Result<Option<Vec<u8>>> {
    let targets = sidecar.root.get("targets").entries(&mut Errors::default());
    let tables = [&sidecar.root].into_iter().chain(targets.iter().map(|(_, table)| table));
    let edits = tables.flat_map(|table| mend_references(table, settings, |path| moves.new_path(path)));
    let mut mended = edit_text(bytes, edits.collect())?;

    // A former path has one owner, and is no longer one once a file moves there.
    let is_lost = |path: &AssetPath| moves.paths.contains_key(path) || moves.is_destination(path);
    if sidecar.former_paths.iter().any(is_lost) {
        while let Some(edits) = remove_former_path(&Node::root(parse_json(&mended)?), is_lost) {
            mended = edit_text(&mended, edits)?;
        }
    }
    if moves.paths.contains_key(owner) {
        let path = quoted(owner.as_str());
        mended = match decode_text(&mended)?.trim() {
            "" => format!("{{\n  \"{FORMER_PATHS}\": [{path}]\n}}\n").into_bytes(),
            _ => edit_text(&mended, add_former_path(&Node::root(parse_json(&mended)?), &path))?,
        };
    }
    Ok((mended != bytes).then_some(mended))
}

fn remove_former_path(root: &Node, is_lost: impl Fn(&AssetPath) -> bool) -> Option<Vec<Edit>> {
    let (list, text) = (root.get(FORMER_PATHS), root.file.text());
    let names_lost_path = |item: &Node| {
        item.value()
            .and_then(Value::as_str)
            .and_then(|name| AssetPath::new(name).ok())
            .is_some_and(|path| is_lost(&path))
    };
    let item = span(&list.items().into_iter().find(names_lost_path)?);
    if item == span(&list) {
        return Some(vec![(item, "[]".into())]);
    }
    let with_comma = match (
        text[item.end..].trim_start().strip_prefix(','),
        text[..item.start].trim_end().strip_suffix(','),
    ) {
        (Some(after), _) => item.start..text.len() - after.trim_start().len(),
        (None, Some(before)) => before.len()..item.end,
        (None, None) => item,
    };
    Some(vec![(with_comma, String::new())])
}

fn add_former_path(root: &Node, path: &str) -> Vec<Edit> {
    let insert = |at: usize, text: String| (at..at, text);
    let (list, text) = (root.get(FORMER_PATHS), root.file.text());
    let Range { start, end } = span(&list);
    match (list.value(), list.items().last()) {
        (Some(Value::List(_)), Some(last)) => return vec![insert(span(last).end, format!(", {path}"))],
        (Some(Value::List(_)), None) => return vec![insert(start + 1, path.into())],
        (Some(_), _) => return vec![(start..end, format!("[{}, {path}]", &text[start..end]))],
        (None, _) => {}
    }

    let (entry, whole) = (format!("\"{FORMER_PATHS}\": [{path}]"), span(root));
    let Some((_, last)) = root.entries(&mut Errors::default()).pop() else {
        return vec![insert(whole.start + 1, format!(" {entry} "))];
    };
    let last = span(&last);
    let tail = &text[last.end..whole.end];
    let Some(line_end) = tail.rfind('\n').filter(|at| tail[*at..].trim() == "}") else {
        return vec![insert(last.end, format!(", {entry}"))];
    };
    // A line of its own, below any comment that the last entry has.
    let newline = if tail[..line_end].ends_with('\r') { "\r\n" } else { "\n" };
    let line = text[..last.start].rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let comma = if has_comma(tail) { "" } else { "," };
    vec![insert(last.end, comma.into()), insert(last.end + line_end + 1, format!("{indent}{entry}{newline}"))]
}

/// Whether a comma, outside any comment, is among what follows an object's last value.
fn has_comma(tail: &str) -> bool {
    parse_json(format!("{{\"a\": 0{}\n\"b\": 0}}", tail.trim_end_matches('}')).as_bytes()).is_ok()
}
