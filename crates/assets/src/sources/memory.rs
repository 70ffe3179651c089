//! A source filled by code.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::RwLock;
use wigeon_core::Result;

use super::{Content, Entry, Source, not_in};
use crate::{AssetId, AssetPath, Cooked};

/// Cooked assets held in memory. Clones share them, so a mounted one can still be changed, and what
/// changes is reloaded.
#[derive(Clone)]
pub struct Memory {
    name: Arc<str>,
    files: Arc<RwLock<Files>>,
}

#[derive(Default)]
struct Files {
    by_id: HashMap<AssetId, (Entry, Option<Cooked>)>,
    revision: u64,
}

impl Memory {
    /// An empty source, called `name` in messages.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), files: Arc::default() }
    }

    /// Adds or replaces an asset.
    pub fn insert(&self, path: AssetPath, cooked: Cooked) {
        let fingerprint = xxhash_rust::xxh3::xxh3_64_with_seed(&cooked.bytes, cooked.version.into());
        let entry = Entry { path, content: Content::Asset { kind: cooked.kind, fingerprint } };
        self.change(|files| files.insert(entry.path.id(), (entry, Some(cooked))));
    }

    /// Makes `path` a former path of `to`, in place of what it was.
    pub fn insert_moved(&self, path: AssetPath, to: AssetPath) {
        self.change(|files| files.insert(path.id(), (Entry { path, content: Content::Moved { to } }, None)));
    }

    /// Takes out whatever is at `path`.
    pub fn remove(&self, path: &AssetPath) {
        self.change(|files| files.remove(&path.id()));
    }

    fn change<R>(&self, change: impl FnOnce(&mut HashMap<AssetId, (Entry, Option<Cooked>)>) -> R) {
        let mut files = self.files.write();
        change(&mut files.by_id);
        files.revision += 1;
    }
}

impl Source for Memory {
    fn name(&self) -> &str {
        &self.name
    }

    fn find(&self, id: AssetId) -> Result<Option<Entry>> {
        Ok(self.files.read().by_id.get(&id).map(|(entry, _)| entry.clone()))
    }

    fn read(&self, path: &AssetPath) -> Result<Cooked> {
        let cooked = self.files.read().by_id.get(&path.id()).and_then(|(_, cooked)| cooked.clone());
        cooked.ok_or_else(|| not_in(self, path))
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.files.read().by_id.values().map(|(entry, _)| entry.clone()).collect())
    }

    fn revision(&self) -> u64 {
        self.files.read().revision
    }
}
