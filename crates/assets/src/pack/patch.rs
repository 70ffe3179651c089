//! Patch packs: what to mount over one pack to get another.

use std::collections::BTreeMap;
use std::io::Write;

use wigeon_core::{Error, Result};

use super::{Pack, PackEntry, PackWriter};
use crate::{AssetPath, Content};

/// The difference between two packs. Its lists name assets, sorted by path; former paths go into the
/// patch too, but are not listed.
#[derive(Debug)]
pub struct Patch<'a> {
    /// In the new pack only.
    pub added: Vec<AssetPath>,
    /// In both, with different content.
    pub replaced: Vec<AssetPath>,
    /// In the old pack only.
    pub deleted: Vec<AssetPath>,
    new: &'a Pack,
    steps: BTreeMap<AssetPath, Step>,
}

#[derive(Debug)]
enum Step {
    Copy(PackEntry),
    Move(AssetPath),
    Delete(Option<AssetPath>),
}

impl Pack {
    /// What the patch that applies to this pack is called, where it lies beside it. A patch that is
    /// left over from another pack has another name, and so does no harm.
    #[doc(hidden)]
    pub fn patch_name(&self) -> String {
        format!("patch-{:016x}.pak", self.content_hash())
    }

    /// Whether `file_name` is some pack's [`patch_name`](Self::patch_name).
    #[doc(hidden)]
    pub fn is_patch_name(file_name: &str) -> bool {
        let hash = file_name.strip_prefix("patch-").and_then(|rest| rest.strip_suffix(".pak"));
        hash.is_some_and(|hash| hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok())
    }
}

impl<'a> Patch<'a> {
    /// Compares two packs by their directories.
    pub fn between(old: &Pack, new: &'a Pack) -> Result<Self> {
        let mut before: BTreeMap<AssetPath, PackEntry> =
            old.checked_list()?.into_iter().map(|entry| (entry.path.clone(), entry)).collect();
        let (added, replaced, deleted) = Default::default();
        let mut patch = Self { added, replaced, deleted, new, steps: BTreeMap::new() };
        for entry in new.checked_list()? {
            match before.remove(&entry.path) {
                Some(was) if was.content == entry.content => {}
                was => patch.record(entry.path.clone(), was.is_some_and(|was| was.is_asset()), Some(entry)),
            }
        }
        for (path, was) in before {
            patch.record(path, was.is_asset(), None);
        }
        patch.deleted.sort_unstable();
        Ok(patch)
    }

    fn record(&mut self, path: AssetPath, was_asset: bool, now: Option<PackEntry>) {
        match (was_asset, now.as_ref().is_some_and(PackEntry::is_asset)) {
            (false, true) => self.added.push(path.clone()),
            (true, true) => self.replaced.push(path.clone()),
            (true, false) => self.deleted.push(path.clone()),
            (false, false) => {}
        }
        let step = now.map_or(Step::Delete(None), |now| match now.content {
            Content::Asset { .. } => Step::Copy(now),
            // A live asset beats a former path, so the old one has to be deleted as well.
            Content::Moved { to } if was_asset => Step::Delete(Some(to)),
            Content::Moved { to } => Step::Move(to),
            Content::Deleted { moved_to } => Step::Delete(moved_to),
        });
        self.steps.insert(path, step);
    }

    /// Writes the patch pack, checking each asset it copies. `name` is what errors call `out`.
    pub fn write<W: Write>(&self, out: W, name: &std::path::Path) -> Result<W> {
        let failed = |error| Error::io(name, &error);
        let mut writer = PackWriter::new(out).map_err(failed)?;
        for (path, step) in &self.steps {
            match step {
                Step::Copy(entry) => writer.add(path, &self.new.stored(entry)?).map_err(failed)?,
                Step::Move(to) => writer.add_moved(path, to),
                Step::Delete(moved_to) => writer.add_deleted(path, moved_to.as_ref()),
            }
        }
        writer.finish().map_err(failed)
    }
}
