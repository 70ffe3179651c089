//! Copying and pasting. What is copied is a small scene file, so it outlives its original and can
//! be pasted by another program.

use std::hash::{BuildHasher, RandomState};

use wigeon_core::math::Rng;
use wigeon_core::{Error, Result};

use super::Transaction;
use crate::document::within;
use crate::fault::about_entity;
use crate::prefab::remap_entities;
use crate::{Document, Entry, Library};

const SUFFIX_LETTERS: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";
const SUFFIX_LENGTH: usize = 8;

/// A seed for new ids that nobody else will use, so that two people's additions always merge.
/// It comes from the system, so keep it out of the simulation.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0)
}

impl Document {
    /// An unused id that is `like` with a suffix, such as `duck~3f9k2a7b`. See [`fresh_seed`].
    pub fn fresh_id(&self, like: &str, seed: u64) -> String {
        self.unused_id(like, &mut Rng::new(seed))
    }

    pub(super) fn unused_id(&self, like: &str, rng: &mut Rng) -> String {
        let stem = like.rsplit('/').next().and_then(|last| last.split('~').next()).unwrap_or_default();
        let stem = &stem[..stem.floor_char_boundary(64)];
        loop {
            let suffix =
                (0..SUFFIX_LENGTH).map(|_| char::from(SUFFIX_LETTERS[rng.below(SUFFIX_LETTERS.len())]));
            let id: String = stem.chars().chain(['~']).chain(suffix).collect();
            if self.get(&id).is_none() {
                return id;
            }
        }
    }

    /// The text for the clipboard of these entities and all under them. Placed prefabs and other
    /// assets go by their paths. An entity inside a prefab is copied as a plain one.
    pub fn copy(&self, ids: &[impl AsRef<str>], library: &mut Library) -> Result<String> {
        let mut copied = Document::new("clipboard");
        for mut entry in self.gather(ids, library)? {
            entry.parent.take_if(|parent| copied.holder(parent).is_none());
            copied.push(entry);
        }
        Ok(copied.to_text())
    }

    /// The entries of some subtrees, each once, parents first.
    fn gather(&self, ids: &[impl AsRef<str>], library: &mut Library) -> Result<Vec<Entry>> {
        let chosen: foldhash::HashSet<&str> = ids.iter().map(AsRef::as_ref).collect();
        let mut entries = Vec::new();
        let mut done = foldhash::HashSet::default();
        for id in ids.iter().map(AsRef::as_ref).filter(|&id| done.insert(id)) {
            if self.has_ancestor_among(id, &chosen, library)? {
                continue;
            }
            let holder = self.holder(id).ok_or_else(|| self.unknown_entity(id))?;
            let subtree = |node| self.tree.walk(Some(node)).map(|node| self.entry(node).clone());
            if self.entry(holder).id == id {
                entries.extend(subtree(holder));
                continue;
            }
            let mut inside = foldhash::HashSet::default();
            for entry in self.expand(&self.entry(holder).id, library)? {
                if entry.id == id || entry.parent.as_ref().is_some_and(|parent| inside.contains(parent)) {
                    inside.insert(entry.id.clone());
                    entries.push(entry);
                }
            }
            let is_added_inside =
                |&node: &usize| self.entry(node).parent.as_ref().is_some_and(|id| inside.contains(id));
            entries.extend(self.tree.children(Some(holder)).filter(is_added_inside).flat_map(subtree));
        }
        Ok(entries)
    }

    fn has_ancestor_among(
        &self,
        id: &str,
        chosen: &foldhash::HashSet<&str>,
        library: &mut Library,
    ) -> Result<bool> {
        let mut next = self.resolve(id, library)?.parent;
        while let Some(id) = next.take_if(|id| !chosen.contains(id.as_str())) {
            let holder = || self.holder(&id).map(|node| self.entry(node).id.clone());
            next = self.resolve(&id, library).map_or_else(|_| holder(), |entry| entry.parent);
        }
        Ok(next.is_some())
    }
}

impl Transaction<'_, '_> {
    pub(super) fn paste(&mut self, text: &str, parent: Option<String>, seed: u64) -> Result<()> {
        let foreign = || Error::new("the clipboard holds no entities").with_fix("copy some first");
        let copied = Document::parse("clipboard", text.as_bytes());
        // Errors in what is plainly a scene, such as a newer format, are worth telling.
        let copied =
            copied.map_err(|errors| if text.contains("\"entities\"") { errors.into() } else { foreign() })?;
        if copied.is_empty() {
            return Err(foreign());
        }
        self.check_exists(parent.as_deref())?;
        let in_place =
            |entry: &Entry| Entry { parent: entry.parent.clone().or(parent.clone()), ..entry.clone() };
        let entries = copied.entries().map(|entry| (in_place(entry), entry.parent.is_none()));
        self.add_copies(entries.collect(), seed, false)
    }

    pub(super) fn duplicate(&mut self, ids: &[String], seed: u64) -> Result<()> {
        let entries = self.document.gather(ids, self.library)?;
        let own: foldhash::HashSet<_> = entries.iter().map(|entry| entry.id.clone()).collect();
        let is_copied = |id: &String| {
            own.contains(id)
                || self.document.holder(id).is_some_and(|node| own.contains(&self.document.entry(node).id))
        };
        let with_top = |entry: Entry| {
            let is_top = !entry.parent.as_ref().is_some_and(is_copied);
            (entry, is_top)
        };
        self.add_copies(entries.into_iter().map(with_top).collect(), seed, true)
    }

    /// Adds entries under new ids. Those marked as topmost have a parent that is not among them.
    fn add_copies(&mut self, entries: Vec<(Entry, bool)>, seed: u64, beside_originals: bool) -> Result<()> {
        let mut rng = Rng::new(seed);
        let new_ids: foldhash::HashMap<_, _> = (entries.iter())
            .map(|(entry, _)| {
                (entry.id.clone(), (self.document.unused_id(&entry.id, &mut rng), entry.prefab.is_some()))
            })
            .collect();
        let new_id = |id: &str| {
            let in_prefab = |(end, _)| {
                let (placement, _) = new_ids.get(&id[..end]).filter(|(_, places_prefab)| *places_prefab)?;
                Some(format!("{placement}/{}", within(id, &id[..end])?))
            };
            new_ids.get(id).map(|(new, _)| new.clone()).or_else(|| id.rmatch_indices('/').find_map(in_prefab))
        };
        for (mut entry, is_top) in entries {
            self.library
                .check_placeable(self.document.name(), &entry)
                .map_err(|error| about_entity(error, &entry.id))?;
            let original = self.document.node(&entry.id).filter(|_| is_top && beside_originals);
            let before = original.and_then(|node| self.document.place_of(node).before);
            // The copy would otherwise go by its new id.
            entry.name = Some(entry.shown_name().to_owned());
            entry.id = new_ids[&entry.id].0.clone();
            if is_top {
                self.created.push(entry.id.clone());
            } else {
                entry.parent = entry.parent.as_deref().and_then(new_id);
            }
            for (component, data) in entry.data_mut() {
                remap_entities(self.library.registry, component, data, new_id);
            }
            self.hang(entry, before)?;
        }
        Ok(())
    }
}
