//! Finding what refers to an asset.

use wigeon::assets::AssetPath;
use wigeon::data::{Value, decode_text};
use wigeon_scene::{Document, is_scene};

use super::{AssetIndex, stem};

/// Larger text files are data that some program wrote, and are not searched.
const LARGEST: u64 = 512 << 20;
const BINARY_KINDS: [&str; 3] = ["texture", "audio", "font"];

#[derive(Clone)]
pub(crate) struct Use {
    pub(crate) file: AssetPath,
    /// In a scene, the id of the entity.
    pub(crate) entity: Option<String>,
    /// In any other file, counted from 1.
    pub(crate) line: Option<usize>,
    /// The entity's name, or the line's text.
    pub(crate) context: String,
}

/// Reads every text file, so it belongs on a thread. `open` has the scenes that differ from their files.
pub(crate) fn find_uses(asset: &AssetPath, index: &AssetIndex, open: &[(AssetPath, Document)]) -> Vec<Use> {
    let leads_there = |path: wigeon::Result<AssetPath>| {
        path.is_ok_and(|path| path.whole() == *asset || index.get(&path).is_some_and(|it| it.path == *asset))
    };
    let mut uses = Vec::new();
    for info in index.files.iter().filter(|it| it.path != *asset && !BINARY_KINDS.contains(&it.kind)) {
        let file = &info.path;
        // Other files name it from their own folder, and a script may leave out a module's ending.
        let names_it = |text: &str| {
            let mut spellings = [text.to_owned(), format!("{text}.luau")].into_iter();
            text.contains(stem(asset.file_name()))
                && spellings.any(|it| leads_there(AssetPath::new(&it)) || leads_there(file.sibling(&it)))
        };
        let in_scene = |document: &Document| {
            let is_path = |text: &str| text.contains('.') && leads_there(AssetPath::new(text));
            let users = document.entries().filter(|entry| {
                let mut data = entry.components.values().chain(entry.overrides.values());
                entry.prefab.as_deref().is_some_and(is_path) || data.any(|value| has_text(value, &is_path))
            });
            let found = |entry: &wigeon::scene::Entry| Use {
                file: file.clone(),
                entity: Some(entry.id.clone()),
                line: None,
                context: entry.shown_name().into(),
            };
            users.map(found).collect::<Vec<_>>()
        };
        if let Some((_, document)) = open.iter().find(|(path, _)| path == file) {
            uses.extend(in_scene(document));
            continue;
        }
        let is_small = info.file.metadata().is_ok_and(|it| it.len() <= LARGEST);
        let Some(Ok(bytes)) = is_small.then(|| std::fs::read(&info.file)) else { continue };
        if is_scene(file.as_str()) {
            uses.extend(Document::parse(file.as_str(), &bytes).iter().flat_map(in_scene));
        } else if let Ok(text) = decode_text(&bytes) {
            let mentions =
                |line: &str| line.split(['"', '\'', '`']).skip(1).any(names_it) || names_it(last_word(line));
            uses.extend((1..).zip(text.lines()).filter(|(_, line)| mentions(line)).map(|(number, line)| {
                Use {
                    file: file.clone(),
                    entity: None,
                    line: Some(number),
                    context: line.trim().chars().take(120).collect(),
                }
            }));
        }
    }
    uses
}

/// Where an `.obj` or `.mtl` file has its paths.
fn last_word(line: &str) -> &str {
    line.split_whitespace().next_back().filter(|word| word.contains('.')).unwrap_or_default()
}

fn has_text(value: &Value, is_it: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::Text(text) => is_it(text),
        Value::List(items) => items.iter().any(|item| has_text(item, is_it)),
        Value::Map(map) => map.values().any(|item| has_text(item, is_it)),
        _ => false,
    }
}
