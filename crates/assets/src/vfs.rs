//! The virtual file system: sources stacked by priority.
//!
//! A lookup asks each source in turn. A merged table would be a little quicker, but building it
//! would make mounting cost more with more entries.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use wigeon_core::{Error, Result};

use crate::kinds::GameSettings;
use crate::{AssetId, AssetKind, AssetPath, Content, Cooked, Entry, Source};

/// How many former paths a lookup follows, one to the next.
const MAX_MOVES: usize = 16;

/// Sources stacked by priority; among equals, the one mounted later wins. Clones share the stack.
#[derive(Clone, Default)]
pub struct Vfs {
    stack: Arc<RwLock<Stack>>,
    spellings: Arc<Mutex<Spellings>>,
}

#[derive(Default)]
struct Stack {
    /// Winner first. Replaced rather than changed, so that no lookup holds the lock.
    mounts: Arc<[Mount]>,
    /// Counts mounts and unmounts, plus the revisions of sources that have left.
    changes: u64,
}

#[derive(Clone)]
struct Mount {
    id: MountId,
    priority: i32,
    source: Arc<dyn Source>,
}

/// Every path under its lower-case form, sorted. Made when an asset is first missed.
#[derive(Default)]
struct Spellings {
    revision: u64,
    paths: Vec<(String, AssetPath)>,
}

/// Names a mounted source, to unmount it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MountId(u64);

/// The asset that a path leads to.
#[derive(Clone)]
pub struct Found {
    /// Its present path, which differs from the one asked for if that is a former path.
    pub path: AssetPath,
    /// Its type tag.
    pub kind: AssetKind,
    /// Changes when its bytes do.
    pub fingerprint: u64,
    /// The source that won.
    pub source: Arc<dyn Source>,
    /// The priority it was mounted at.
    pub priority: i32,
}

impl Found {
    /// Reads and checks the asset's bytes.
    pub fn read(&self) -> Result<Cooked> {
        self.source.read(&self.path)
    }
}

/// A path at which one source hides the assets of others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    /// The path.
    pub path: AssetPath,
    /// The name of the source that wins.
    pub winner: String,
    /// Whether the winner deletes the asset instead of replacing it.
    pub deletes: bool,
    /// The names of the sources that lose, highest first.
    pub hidden: Vec<String>,
}

impl std::fmt::Display for Override {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verb = if self.deletes { "deletes it from" } else { "overrides" };
        write!(f, "{}: {} {verb} {}", self.path, self.winner, self.hidden.join(", "))
    }
}

impl Mount {
    fn found(&self, path: AssetPath, kind: AssetKind, fingerprint: u64) -> Found {
        Found { path, kind, fingerprint, source: self.source.clone(), priority: self.priority }
    }

    /// A patch that drops a game's own version of an engine asset must uncover the engine's.
    fn survives_deletion(&self, path: &AssetPath) -> bool {
        self.priority <= Vfs::ENGINE && path.as_str().starts_with("engine/")
    }
}

impl Vfs {
    /// The priority of the engine's own assets.
    pub const ENGINE: i32 = 0;
    /// The priority of the game's pack, and of its patches after it.
    pub const GAME: i32 = 100;
    /// The priority of what lies in the `mods` folder.
    pub const MODS: i32 = 200;
    /// The priority of what `--mount` names.
    pub const COMMAND_LINE: i32 = 300;

    /// A file system with nothing mounted.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a source. Loaded assets that it overrides reload from the next
    /// [`Assets::update`](crate::Assets::update).
    pub fn mount(&self, source: impl Source, priority: i32) -> MountId {
        let mut stack = self.stack.write();
        stack.changes += 1;
        let id = MountId(stack.changes);
        let mut mounts = stack.mounts.to_vec();
        let above = mounts.partition_point(|mount| mount.priority > priority);
        mounts.insert(above, Mount { id, priority, source: Arc::new(source) });
        stack.mounts = mounts.into();
        id
    }

    /// Takes a source out again, if it is still mounted. What it overrode reloads.
    pub fn unmount(&self, id: MountId) {
        let mut stack = self.stack.write();
        if let Some(leaving) = stack.mounts.iter().find(|mount| mount.id == id) {
            stack.changes += 1 + leaving.source.revision();
            stack.mounts = stack.mounts.iter().filter(|mount| mount.id != id).cloned().collect();
        }
    }

    /// A number that rises whenever a source is mounted, unmounted or changed.
    #[doc(hidden)]
    pub fn revision(&self) -> u64 {
        let stack = self.stack.read();
        stack.changes + stack.mounts.iter().map(|mount| mount.source.revision()).sum::<u64>()
    }

    fn mounts(&self) -> Arc<[Mount]> {
        self.stack.read().mounts.clone()
    }

    /// The asset that the path with this id leads to. Fails only if a source is damaged.
    pub fn find(&self, mut id: AssetId) -> Result<Option<Found>> {
        let mounts = self.mounts();
        for _ in 0..=MAX_MOVES {
            let (mut deleted, mut moved) = (false, None);
            for mount in mounts.iter() {
                let Some(Entry { path, content }) = mount.source.find(id)? else { continue };
                match content {
                    _ if deleted && !mount.survives_deletion(&path) => {}
                    Content::Asset { kind, fingerprint } => {
                        return Ok(Some(mount.found(path, kind, fingerprint)));
                    }
                    Content::Moved { to } => moved = moved.or(Some(to)),
                    Content::Deleted { moved_to } => (deleted, moved) = (true, moved.or(moved_to)),
                }
            }
            let Some(to) = moved else { break };
            id = to.id();
        }
        Ok(None)
    }

    /// Each source's own asset at the path with this id, highest first, hidden ones included.
    pub(crate) fn versions(&self, id: AssetId) -> Result<Vec<Found>> {
        let mut versions = Vec::new();
        for mount in self.mounts().iter() {
            if let Some(Entry { path, content: Content::Asset { kind, fingerprint } }) =
                mount.source.find(id)?
            {
                versions.push(mount.found(path, kind, fingerprint));
            }
        }
        Ok(versions)
    }

    /// Like [`find`](Self::find), but a missing asset is an error that names the likely spelling.
    pub fn locate(&self, path: &AssetPath) -> Result<Found> {
        self.find(path.id())?.ok_or_else(|| self.explain_missing(path).in_file(path.as_str()))
    }

    /// Reads the asset that `path` leads to.
    pub fn read(&self, path: &AssetPath) -> Result<Cooked> {
        self.locate(path)?.read()
    }

    /// Every live asset, sorted by path.
    pub fn list(&self) -> Result<Vec<Found>> {
        let winners = self.claims()?.into_iter().filter_map(|(path, claims)| {
            let (mount, &Content::Asset { kind, fingerprint }) = winner(&path, &claims)? else { return None };
            Some(mount.found(path, kind, fingerprint))
        });
        Ok(winners.collect())
    }

    /// Who overrides what, sorted by path. It leaves out the settings, which every project's pack
    /// holds and which [follow a rule of their own](GameSettings::read).
    pub fn overrides(&self) -> Result<Vec<Override>> {
        let claims = self.claims()?.into_iter().filter(|(path, _)| *path != GameSettings::PATH);
        let overrides = claims.filter_map(|(path, claims)| {
            let shown = winner(&path, &claims).map(|(mount, _)| mount.id);
            let ((top, content), below) = claims.split_first()?;
            let hidden: Vec<String> = below
                .iter()
                .filter(|(mount, content)| {
                    matches!(content, Content::Asset { .. }) && Some(mount.id) != shown
                })
                .map(|(mount, _)| mount.source.name().into())
                .collect();
            let (winner, deletes) = (top.source.name().into(), matches!(content, Content::Deleted { .. }));
            (!hidden.is_empty()).then_some(Override { path, winner, deletes, hidden })
        });
        Ok(overrides.collect())
    }

    /// A warning for each asset that overrides nothing because a lower source has moved the one it
    /// was made to replace. It lists only the sources that lie over the game.
    #[doc(hidden)]
    pub fn left_behind(&self) -> Result<Vec<Error>> {
        let mounts = self.mounts();
        let mounts = &mounts[..mounts.partition_point(|mount| mount.priority > Self::ENGINE)];
        let mut warnings = Vec::new();
        for lower in 1..mounts.len() {
            let source = &mounts[lower - 1].source;
            for Entry { path, content } in source.entries()? {
                if matches!(content, Content::Asset { .. })
                    && let Some(to) = moved_to(&mounts[lower..], &path)?
                    && source.find(to.id())?.is_none()
                {
                    let cause = format!("its `{path}` does not replace the asset that has moved to `{to}`");
                    let fix = format!("move it to `{to}` too, if it is meant to");
                    warnings.push(Error::new(cause).with_fix(fix).in_file(source.name()));
                }
            }
        }
        warnings.sort();
        Ok(warnings)
    }

    /// For each path, the assets and deletions there, highest first.
    fn claims(&self) -> Result<BTreeMap<AssetPath, Vec<(Mount, Content)>>> {
        let mut claims = BTreeMap::<_, Vec<_>>::new();
        for mount in self.mounts().iter() {
            for Entry { path, content } in mount.source.entries()? {
                if !matches!(content, Content::Moved { .. }) {
                    claims.entry(path).or_default().push((mount.clone(), content));
                }
            }
        }
        Ok(claims)
    }

    /// See [`Source::reported_absence`].
    pub(crate) fn reported_absence(&self, path: &AssetPath) -> Option<Error> {
        self.mounts()
            .iter()
            .find_map(|mount| mount.source.reported_absence(path))
            .map(|error| error.in_file(path))
    }

    fn explain_missing(&self, path: &AssetPath) -> Error {
        for Mount { source, .. } in self.mounts().iter() {
            match source.find(path.id()).ok().flatten().map(|entry| entry.content) {
                Some(Content::Deleted { moved_to: None }) => {
                    return Error::new(format!("this asset is missing: {} deletes it", source.name()))
                        .with_fix("stop using it, or take that patch out");
                }
                Some(Content::Moved { to } | Content::Deleted { moved_to: Some(to) }) => {
                    return Error::new(format!("this asset moved to `{to}`, which is missing"))
                        .with_fix("restore that file, or name another");
                }
                _ => {}
            }
        }

        if let Some(error) = self.reported_absence(path) {
            return error;
        }
        let mut spellings = self.spellings.lock();
        let revision = self.revision();
        if spellings.revision != revision {
            let live = self.list().unwrap_or_default().into_iter();
            spellings.paths = live.map(|found| (found.path.as_str().to_lowercase(), found.path)).collect();
            spellings.paths.sort_unstable();
            spellings.revision = revision;
        }
        let (paths, wanted) = (&spellings.paths, path.as_str().to_lowercase());
        let at = paths.partition_point(|(lower, _)| *lower < wanted);
        if let Some((_, real)) = paths.get(at).filter(|(lower, _)| *lower == wanted) {
            return Error::new("this asset is missing: letter case matters in paths")
                .with_fix(format!("write `{real}`"));
        }
        // Comparing with every path would make each miss slow in a large game.
        let nearby = || paths[at.saturating_sub(200)..].iter().take(400).map(|(_, path)| path);
        let same_name = nearby().find(|other| other.file_name() == path.file_name());
        let similar = || wigeon_core::suggest(path.as_str(), nearby().map(AssetPath::as_str));
        Error::new("this asset is missing").with_fix(
            match same_name.map(AssetPath::as_str).or_else(similar) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "add the file to the assets folder, or correct the path".into(),
            },
        )
    }
}

/// Where the highest of `mounts` that has moved `path` says it went.
fn moved_to(mounts: &[Mount], path: &AssetPath) -> Result<Option<AssetPath>> {
    for mount in mounts {
        if let Some(Content::Moved { to } | Content::Deleted { moved_to: Some(to) }) =
            mount.source.find(path.id())?.map(|entry| entry.content)
        {
            return Ok(Some(to));
        }
    }
    Ok(None)
}

/// The claim that a lookup of `path` ends at, if that is an asset.
fn winner<'a>(path: &AssetPath, claims: &'a [(Mount, Content)]) -> Option<(&'a Mount, &'a Content)> {
    let mut assets = claims.iter().enumerate().filter(|(_, claim)| matches!(claim.1, Content::Asset { .. }));
    let (_, (mount, content)) =
        assets.find(|(depth, claim)| *depth == 0 || claim.0.survives_deletion(path))?;
    Some((mount, content))
}
