//! From the bytes of a scene file to a [`Document`].

use std::path::Path;

use wigeon_core::data::{Comment, FieldPath, Step, Value, parse_json};
use wigeon_core::{Error, Errors, Place, Result};

use super::entry::expected;
use super::write::too_large;
use super::{Document, Entry, FORMAT, NO_ENTITY, sort_keys};
use crate::fault::{Faults, Severity::Fatal, about_entity, fatal, in_entity};
use crate::limits::MAX_FILE_BYTES;

/// What keeps a whole file from being read, and the key that it is under.
type TopError = (Option<&'static str>, Error);

impl Document {
    /// Reads a scene file. `name` is its asset path, or whatever else messages should call it.
    ///
    /// This needs a sound tree of entities, and does not look into their components: see
    /// [`Library::check`](crate::Library::check) for that.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Errors> {
        let mut faults = Faults::default();
        let document = Self::read(name, bytes, &mut faults);
        fatal(faults.locate(name, bytes)).or(document)
    }

    /// [`parse`](Self::parse), from a file on disk.
    pub fn open(name: &str, file: impl AsRef<Path>) -> Result<Self, Errors> {
        let file = file.as_ref();
        if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES as u64) {
            return Err(too_large().in_file(name).into());
        }
        Self::parse(name, &std::fs::read(file).map_err(|error| Error::io(file, &error))?)
    }

    /// Reads as much as makes sense, so that later checks can add their findings.
    pub(crate) fn read(name: &str, bytes: &[u8], faults: &mut Faults) -> Self {
        let mut document = Self::new(name);
        match document.read_top(bytes) {
            Ok((entities, comments)) => {
                document.read_entities(entities, faults);
                comments.into_iter().for_each(|comment| document.keep(comment));
            }
            Err((key, error)) => faults.add(Fatal, FieldPath::from_iter(key), error),
        }
        document
    }

    fn read_top(&mut self, bytes: &[u8]) -> Result<(Vec<Value>, Vec<Comment>), TopError> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err((None, too_large().at(Place { line: 1, column: 1 })));
        }
        let parsed = parse_json(bytes).map_err(|error| (None, error))?;
        let comments = parsed.comments().collect();
        let Value::Map(mut top) = parsed.value else {
            let fix = "write it as { \"format\": 1, \"entities\": [ … ] }";
            return Err((None, expected("a scene", &parsed.value).with_fix(fix)));
        };
        check_format(top.swap_remove("format")).map_err(|error| (Some("format"), error))?;
        let entities = match top.swap_remove("entities") {
            Some(Value::List(entities)) => entities,
            None | Some(Value::Null) => Vec::new(),
            Some(other) => {
                let error = expected("a list of entities", &other).with_fix("put them between `[` and `]`");
                return Err((Some("entities"), error));
            }
        };
        top.sort_keys();
        top.values_mut().for_each(sort_keys);
        (self.other, self.source) = (top, Some(bytes.into()));
        Ok((entities, comments))
    }

    /// Files a comment under the entity that it is about, so that it follows that one.
    fn keep(&mut self, mut comment: Comment) {
        let mut id = NO_ENTITY;
        if let [Step::Key(key), Step::Index(node), within @ ..] = comment.path.steps()
            && let Some(entry) =
                self.entries.get(*node).and_then(Option::as_ref).filter(|_| key == "entities")
        {
            (id, comment.path) = (&entry.id, within.iter().cloned().collect());
        }
        self.comments.entry(id.into()).or_default().push(comment);
    }

    fn read_entities(&mut self, entities: Vec<Value>, faults: &mut Faults) {
        self.nodes.reserve(entities.len());
        for (node, value) in entities.into_iter().enumerate() {
            let mut entry =
                Entry::read(value, &mut |keys, error| faults.add(Fatal, in_entity(node, keys), error));
            if let Some(twin) = entry.take_if(|entry| self.nodes.contains_key(&entry.id)) {
                let error = Error::new(format!("an earlier entity has the id `{}` too", twin.id));
                faults.add(Fatal, in_entity(node, &["id"]), error.with_fix("give each its own"));
            }
            if let Some(entry) = &mut entry {
                entry.sort();
                self.nodes.insert(entry.id.clone(), node);
            }
            self.entries.push(entry);
        }
        self.link(faults);
    }

    /// Builds the tree. An entity whose parent is missing, or that closes a cycle, becomes a root.
    fn link(&mut self, faults: &mut Faults) {
        let mut parents = vec![None; self.entries.len()];
        for (node, entry) in self.entries.iter().enumerate() {
            let Some(Entry { id, parent: Some(parent), .. }) = entry else { continue };
            parents[node] = self.holder(parent);
            if parents[node].is_none() {
                let ids = self.entries.iter().flatten().take(faults.most_suggested()).map(|entry| &*entry.id);
                let error = Error::unknown("parent", parent, ids.filter(|other| other != id));
                faults.add(Fatal, in_entity(node, &["parent"]), about_entity(error, id));
            }
        }
        for node in cycles(&parents) {
            parents[node] = None;
            let error = Error::new("it is its own ancestor").with_fix("give it a parent outside its subtree");
            faults.add(Fatal, in_entity(node, &["parent"]), about_entity(error, &self.entry(node).id));
        }
        self.tree.grow(parents.len());
        for (node, parent) in
            parents.into_iter().enumerate().filter(|&(node, _)| self.entries[node].is_some())
        {
            self.tree.attach(node, parent, None);
        }
    }
}

fn check_format(format: Option<Value>) -> Result<()> {
    let Some(format) = format else { return Ok(()) };
    match format.as_i64() {
        Some(1..=FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => {
            let cause = format!("the scene has format {newer}, newer than this engine's format {FORMAT}");
            Err(Error::new(cause).with_fix("open it with a newer Wigeon"))
        }
        _ => Err(expected("a format number", &format).with_fix(format!("write \"format\": {FORMAT}"))),
    }
}

/// One node of each cycle.
pub(crate) fn cycles(parents: &[Option<usize>]) -> Vec<usize> {
    let mut reached_from = vec![None; parents.len()];
    let closes_cycle = |start: usize| {
        let mut at = start;
        while reached_from[at].is_none() {
            reached_from[at] = Some(start);
            at = parents[at]?;
        }
        (reached_from[at] == Some(start)).then_some(at)
    };
    (0..parents.len()).filter_map(closes_cycle).collect()
}
