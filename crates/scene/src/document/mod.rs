//! A scene file in memory: what tools read, edit and save, and what worlds are built from.

mod entry;
mod read;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_core::Error;
use wigeon_core::data::{Comment, Map};

pub use self::entry::Entry;
pub(crate) use self::entry::{sets_fields, sort_keys};
pub(crate) use self::read::cycles;
use crate::EntryState;
use crate::tree::Tree;

/// The version of the scene format that this build writes, and the newest that it reads.
pub const FORMAT: i64 = 1;

/// Whether a file with this name or path is a scene.
pub fn is_scene(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".scene.json")
}

/// In place of an id, for the comments that are about no entity.
pub(crate) const NO_ENTITY: &str = "";

/// A scene file in memory. It changes only through an [`Edit`](crate::Edit).
///
/// Its tree holds the file's own entities. One whose parent is inside a placed prefab hangs from
/// the entity that places it.
#[derive(Clone, Default)]
pub struct Document {
    pub(crate) name: String,
    /// By node. After reading, an entity's node is its position in the file.
    entries: Vec<Option<Entry>>,
    free_nodes: Vec<usize>,
    nodes: foldhash::HashMap<String, usize>,
    pub(crate) tree: Tree,
    /// The top-level keys besides `format` and `entities`.
    pub(crate) other: Map,
    /// By the id of the entity that they are about, with paths from that. They stay here when it is
    /// deleted, so that undoing brings them back.
    pub(crate) comments: BTreeMap<String, Vec<Comment>>,
    /// The bytes that were read.
    pub(crate) source: Option<Arc<[u8]>>,
    edited: bool,
    /// Each state that it was brought to, if a [`History`](crate::History) was asked to keep them.
    pub(crate) trail: Option<Vec<EntryState>>,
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

    /// The entities that hang from the same one as `id` and come after it, in order.
    #[doc(hidden)]
    pub fn siblings_after(&self, id: &str) -> impl Iterator<Item = &Entry> {
        let from_it = std::iter::successors(self.node(id), |&node| self.tree.next_sibling(node));
        from_it.skip(1).map(|node| self.entry(node))
    }

    /// The entity `id`, or else the one that places the prefab that `id` leads into.
    #[doc(hidden)]
    pub fn holder_of(&self, id: &str) -> Option<&Entry> {
        holder(id, |id| self.get(id))
    }

    /// Takes all that `filed` has besides its entities.
    pub(crate) fn adopt_file(&mut self, filed: Self, has_same_entities: bool) {
        self.comments.retain(|id, _| id != NO_ENTITY && filed.get(id).is_none());
        self.comments.extend(filed.comments);
        (self.name, self.other, self.source) = (filed.name, filed.other, filed.source);
        self.edited = filed.edited || !has_same_entities;
    }

    pub(crate) fn node(&self, id: &str) -> Option<usize> {
        self.nodes.get(id).copied()
    }

    pub(crate) fn entry(&self, node: usize) -> &Entry {
        self.entries[node].as_ref().expect("nodes in use have entries")
    }

    /// The node of the entity `id`, or else of the one that places the prefab that `id` leads into.
    pub(crate) fn holder(&self, id: &str) -> Option<usize> {
        self.holder_of(id).and_then(|entry| self.node(&entry.id))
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

/// How many ids a suggestion is chosen from, so that a slip in a huge scene stays quick.
pub(crate) const MOST_SUGGESTED: usize = 20_000;

/// The entry `id`, or else the one that places the prefab that `id` leads into.
pub(crate) fn holder<'a>(id: &str, get: impl Fn(&str) -> Option<&'a Entry>) -> Option<&'a Entry> {
    let placement = |(end, _)| get(&id[..end]).filter(|entry| entry.prefab.is_some());
    get(id).or_else(|| id.rmatch_indices('/').find_map(placement))
}

/// `id` as the prefab placed by `placement` knows it.
pub(crate) fn within<'a>(id: &'a str, placement: &str) -> Option<&'a str> {
    id.strip_prefix(placement)?.strip_prefix('/')
}
