//! What a processor is told about a move.

use std::collections::BTreeMap;

use foldhash::HashSet;
use wigeon_assets::{AssetPath, Bytes};
use wigeon_core::Result;

use crate::context::Need;
use crate::sources::{SourceFile, Sources};

/// A move, and the sources as they are before it.
pub(super) struct Moves<'a> {
    pub(super) paths: &'a BTreeMap<AssetPath, AssetPath>,
    destinations: HashSet<&'a AssetPath>,
    sources: &'a Sources,
}

impl<'a> Moves<'a> {
    pub(super) fn new(paths: &'a BTreeMap<AssetPath, AssetPath>, sources: &'a Sources) -> Self {
        Self { paths, destinations: paths.values().collect(), sources }
    }

    /// Where what `path` leads to now will be after the move.
    fn destination(&self, path: &AssetPath) -> Option<AssetPath> {
        let present = self.sources.observe(path, Need::Location).found?;
        let part = || {
            let (whole, part) = present.split_part()?;
            AssetPath::new(&format!("{}#{part}", self.paths.get(&whole)?)).ok()
        };
        self.paths.get(&present).cloned().or_else(part).or(Some(present))
    }

    pub(super) fn is_destination(&self, path: &AssetPath) -> bool {
        self.destinations.contains(path)
    }

    pub(super) fn new_path(&self, path: &AssetPath) -> Option<AssetPath> {
        let present = self.sources.observe(path, Need::Location).found?;
        let destination = self.destination(path).filter(|destination| destination != path)?;
        // A former path is left alone, unless its file moves again or another is about to take it.
        let is_taken = || self.is_destination(&path.whole());
        (destination != present || is_taken()).then_some(destination)
    }
}

/// One source file during a [move](crate::move_asset), for [`Processor::mend`](crate::Processor::mend).
pub struct Mending<'a> {
    pub(super) file: &'a SourceFile,
    pub(super) moves: &'a Moves<'a>,
}

impl Mending<'_> {
    /// The file's path before the move.
    pub fn path(&self) -> &AssetPath {
        &self.file.path
    }

    /// Reads the file.
    pub fn source(&self) -> Result<Bytes> {
        Ok(self.file.read()?.0)
    }

    /// What to write in place of a reference to `path`, if it must change.
    pub fn new_path(&self, path: &AssetPath) -> Option<AssetPath> {
        self.moves.new_path(path)
    }

    /// For a reference that is relative to this file's folder: `None` if it leads to no file, and
    /// otherwise how to spell it once either file has moved.
    pub fn new_relative_path(&self, relative: &str) -> Option<String> {
        let named = self.path().sibling(relative).ok()?;
        let destination = self.moves.destination(&named)?;
        let own = self.moves.paths.get(self.path()).unwrap_or(self.path());
        let is_untouched = own.folder() == self.path().folder() && self.new_path(&named).is_none();
        if is_untouched || own.sibling(relative).is_ok_and(|path| path == destination) {
            return Some(relative.into());
        }
        let here: Vec<&str> = own.folder().split_terminator('/').collect();
        let there: Vec<&str> = destination.folder().split_terminator('/').collect();
        let shared = here.iter().zip(&there).take_while(|(a, b)| a == b).count();
        let steps = here[shared..].iter().map(|_| "..").chain(there[shared..].iter().copied());
        Some(steps.chain([destination.file_name()]).collect::<Vec<_>>().join("/"))
    }
}
