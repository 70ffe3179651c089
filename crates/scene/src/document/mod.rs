//! A scene file in memory: what tools read, edit and save, and what worlds are built from.

mod entry;
mod read;

use std::path::Path;
use std::sync::Arc;

use wigeon_core::data::{Map, Value, to_json};
use wigeon_core::{Error, Result, fs};

pub use self::entry::Entry;
pub(crate) use self::entry::{sets_fields, sort_keys};
pub(crate) use self::read::cycles;
use crate::tree::Tree;

/// The version of the scene format that this build writes, and the newest that it reads.
pub const FORMAT: i64 = 1;

/// A scene file in memory. It changes only through an [`Edit`](crate::Edit).
///
/// Its tree holds the file's own entities. One whose parent is inside a placed prefab hangs from
/// the entity that places it.
#[derive(Clone, Default)]
pub struct Document {
    name: String,
    /// By node. After reading, an entity's node is its position in the file.
    entries: Vec<Option<Entry>>,
    free_nodes: Vec<usize>,
    nodes: foldhash::HashMap<String, usize>,
    pub(crate) tree: Tree,
    /// The top-level keys besides `format` and `entities`.
    pub(crate) other: Map,
    /// The bytes that were read.
    source: Option<Arc<[u8]>>,
    has_comments: bool,
    edited: bool,
}

impl Document {
    /// An empty scene. `name` is its asset path, or whatever else messages should call it.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many entities the file itself has.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it has no entities.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// One of the file's own entities. For those in prefabs, see [`resolve`](Self::resolve).
    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.node(id).map(|node| self.entry(node))
    }

    /// The file's own entities, depth first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.tree.walk(None).map(|node| self.entry(node))
    }

    /// The entities that hang from `parent`, or else the roots, in order.
    pub fn children(&self, parent: Option<&str>) -> impl Iterator<Item = &Entry> {
        let parent = parent.map_or(Some(None), |id| self.node(id).map(Some));
        parent.into_iter().flat_map(|parent| self.tree.children(parent)).map(|node| self.entry(node))
    }

    /// The scene in canonical form: parents before children, keys in order, one value a line.
    pub fn to_text(&self) -> String {
        let (schema, rest): (Vec<_>, Vec<_>) =
            self.other.clone().into_iter().partition(|(key, _)| key == "$schema");
        let entities = Value::List(self.entries().map(Entry::to_value).collect());
        let (format, entities) = (("format".to_owned(), FORMAT.into()), ("entities".to_owned(), entities));
        to_json(&Value::map(schema.into_iter().chain([format]).chain(rest).chain([entities])))
    }

    /// What saving writes: the very bytes that were read while the scene says the same as they do,
    /// and otherwise [`to_text`](Self::to_text).
    pub fn to_bytes(&self) -> Vec<u8> {
        let Some(source) = &self.source else { return self.to_text().into_bytes() };
        if !self.edited {
            return source.to_vec();
        }
        let text = self.to_text();
        let is_same = text.len() == source.len() && text.as_bytes() == &**source
            || Self::parse("", source).is_ok_and(|original| original.to_text() == text);
        if is_same { source.to_vec() } else { text.into_bytes() }
    }

    /// Whether the file that was read has comments, which canonical form cannot keep.
    pub fn has_comments(&self) -> bool {
        self.has_comments
    }

    /// Lets [`save`](Self::save) write the scene without its comments. Ask the person first.
    pub fn allow_dropping_comments(&mut self) {
        self.has_comments = false;
    }

    /// Writes [`to_bytes`](Self::to_bytes) aside and renames it over `file`. A file that already
    /// holds those bytes is not touched.
    ///
    /// # Errors
    /// If writing fails, or would drop comments. The old file is whole then.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<()> {
        let (file, bytes) = (file.as_ref(), self.to_bytes());
        if self.has_comments && self.source.as_deref() != Some(&bytes) {
            let error = Error::new("saving would drop the comments in this file");
            return Err(error
                .with_fix("agree to that, or move them elsewhere first")
                .in_file(file.display()));
        }
        if file.is_file() && std::fs::read(file).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        fs::write_atomic(file, bytes)
    }

    pub(crate) fn node(&self, id: &str) -> Option<usize> {
        self.nodes.get(id).copied()
    }

    pub(crate) fn entry(&self, node: usize) -> &Entry {
        self.entries[node].as_ref().expect("nodes in use have entries")
    }

    /// The node of the entity `id`, or else of the one that places the prefab that `id` leads into.
    pub(crate) fn holder(&self, id: &str) -> Option<usize> {
        holder(id, |id| self.get(id)).and_then(|entry| self.node(&entry.id))
    }

    pub(crate) fn unknown_entity(&self, id: &str) -> Error {
        Error::unknown("entity", id, self.entries().take(MOST_SUGGESTED).map(|entry| entry.id.as_str()))
    }

    /// Stores an entry in place of the one with its id, which it returns. A new one is not yet in the tree.
    pub(crate) fn store(&mut self, mut entry: Entry) -> (usize, Option<Entry>) {
        self.edited = true;
        entry.sort();
        let node = self.node(&entry.id).unwrap_or_else(|| {
            let node = self.free_nodes.pop().unwrap_or(self.entries.len());
            self.entries.resize_with(self.entries.len().max(node + 1), || None);
            self.tree.grow(self.entries.len());
            self.nodes.insert(entry.id.clone(), node);
            node
        });
        (node, self.entries[node].replace(entry))
    }

    /// Takes out an entry that has no children.
    pub(crate) fn take(&mut self, node: usize) -> Option<Entry> {
        let entry = self.entries[node].take()?;
        self.edited = true;
        self.tree.detach(node);
        self.nodes.remove(&entry.id);
        self.free_nodes.push(node);
        Some(entry)
    }

    /// Adds an entry whose parent is already there, as its last child.
    pub(crate) fn push(&mut self, entry: Entry) {
        let parent = entry.parent.as_deref().and_then(|parent| self.holder(parent));
        let (node, _) = self.store(entry);
        self.tree.attach(node, parent, None);
    }
}

impl std::fmt::Debug for Document {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.to_text())
    }
}

/// How many ids a suggestion is chosen from, so that many slips in a huge scene stay quick.
pub(crate) const MOST_SUGGESTED: usize = 500;

/// The entry `id`, or else the one that places the prefab that `id` leads into.
pub(crate) fn holder<'a>(id: &str, get: impl Fn(&str) -> Option<&'a Entry>) -> Option<&'a Entry> {
    let placement = |(end, _)| get(&id[..end]).filter(|entry| entry.prefab.is_some());
    get(id).or_else(|| id.rmatch_indices('/').find_map(placement))
}

/// `id` as the prefab placed by `placement` knows it.
pub(crate) fn within<'a>(id: &'a str, placement: &str) -> Option<&'a str> {
    id.strip_prefix(placement)?.strip_prefix('/')
}
