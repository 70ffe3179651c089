//! The results of a cook as a game sees them: written as a pack, or mounted straight from the cache.

use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use parking_lot::RwLock;
use wigeon_assets::{AssetId, AssetPath, Content, Cooked, Entry, PackWriter, Source, Stored};
use wigeon_core::fs::AtomicFile;
use wigeon_core::{Error, Result};
use wigeon_platform::FileStamp;
use xxhash_rust::xxh3::Xxh3Default;

use crate::Report;
use crate::cache::{Output, seal};

pub(crate) enum Item {
    Cached(Output),
    /// The project's settings, which no step makes.
    Inline(AssetPath, Box<Stored>),
    Moved {
        from: AssetPath,
        to: AssetPath,
    },
}

impl Item {
    pub(crate) fn path(&self) -> &AssetPath {
        match self {
            Self::Cached(Output { path, .. }) | Self::Inline(path, _) | Self::Moved { from: path, .. } => {
                path
            }
        }
    }

    fn content(&self) -> Content {
        match self {
            Self::Cached(output) => Content::Asset { kind: output.kind, fingerprint: output.fingerprint },
            Self::Inline(_, stored) => {
                Content::Asset { kind: stored.kind(), fingerprint: stored.fingerprint() }
            }
            Self::Moved { to, .. } => Content::Moved { to: to.clone() },
        }
    }

    fn entry(&self) -> Entry {
        Entry { path: self.path().clone(), content: self.content() }
    }
}

/// Everything that one cook ended with.
#[derive(Default)]
pub(crate) struct Catalog {
    /// Sorted by path.
    items: Vec<Item>,
    positions: OnceLock<HashMap<AssetId, usize>>,
}

pub(crate) enum PackError {
    /// A cached result failed its checksum.
    Damaged,
    Other(Error),
}

impl Catalog {
    pub(crate) fn new(mut items: Vec<Item>) -> Self {
        // Stable, and quick on what is almost in order already.
        items.sort_by(|a, b| a.path().cmp(b.path()));
        items.dedup_by(|later, kept| later.path() == kept.path());
        Self { items, positions: OnceLock::new() }
    }

    fn find(&self, id: AssetId) -> Option<&Item> {
        let index = || self.items.iter().enumerate().map(|(at, item)| (item.path().id(), at)).collect();
        Some(&self.items[*self.positions.get_or_init(index).get(&id)?])
    }

    /// What was made from a source: its own asset and its parts.
    pub(crate) fn outputs_of(&self, source: &AssetPath) -> impl Iterator<Item = &Output> {
        let from_source = &self.items[self.items.partition_point(|item| item.path() < source)..];
        let alike = from_source.iter().take_while(|item| item.path().as_str().starts_with(source.as_str()));
        alike.filter_map(|item| if let Item::Cached(output) = item { Some(output) } else { None }).filter(
            |output| {
                output.path == *source || output.path.split_part().is_some_and(|(whole, _)| whole == *source)
            },
        )
    }

    /// The paths that were added, removed or changed since `earlier`, sorted.
    pub(crate) fn changes_since(&self, earlier: &Self) -> Vec<AssetPath> {
        let (mut earlier, mut changes) = (earlier.items.iter().peekable(), Vec::new());
        for item in &self.items {
            while let Some(gone) = earlier.next_if(|old| old.path() < item.path()) {
                changes.push(gone.path().clone());
            }
            if earlier
                .next_if(|old| old.path() == item.path())
                .is_none_or(|old| old.content() != item.content())
            {
                changes.push(item.path().clone());
            }
        }
        changes.extend(earlier.map(|gone| gone.path().clone()));
        changes
    }

    /// Equal for catalogs that give the same pack.
    pub(crate) fn digest(&self) -> u64 {
        let mut digest = Xxh3Default::new();
        digest.update(env!("CARGO_PKG_VERSION").as_bytes());
        for item in &self.items {
            let content = match item {
                Item::Cached(output) => output.fingerprint,
                Item::Inline(_, stored) => stored.fingerprint(),
                Item::Moved { to, .. } => to.id().0,
            };
            digest.update([item.path().id().0, content].map(u64::to_le_bytes).as_flattened());
        }
        digest.digest()
    }

    /// Streams the results into a pack, one in memory at a time.
    pub(crate) fn write_pack(&self, path: &Path) -> Result<FileStamp, PackError> {
        let failed = |error| PackError::Other(Error::io(path, &error));
        remove_abandoned_packs(path);
        let mut pack =
            PackWriter::new(AtomicFile::create(path).map_err(PackError::Other)?).map_err(failed)?;
        for item in &self.items {
            match item {
                Item::Cached(output) => {
                    let stored = read_or_distrust(output).ok_or(PackError::Damaged)?;
                    pack.add(&output.path, &stored).map_err(failed)?;
                }
                Item::Inline(path, stored) => pack.add(path, stored).map_err(failed)?,
                Item::Moved { from, to } => pack.add_moved(from, to),
            }
        }
        pack.finish().map_err(failed)?.commit().map_err(PackError::Other)?;
        File::options()
            .write(true)
            .open(path)
            .or_else(|_| File::open(path))
            .and_then(|file| seal(&file))
            .map_err(failed)
    }
}

fn read_or_distrust(output: &Output) -> Option<Stored> {
    let stored = output.read();
    if stored.is_none() {
        output.distrust();
    }
    stored
}

/// A cook that is killed leaves its half-written pack aside, which may be huge.
fn remove_abandoned_packs(pack: &Path) {
    let pack = std::path::absolute(pack).unwrap_or_default();
    let Some((folder, name)) = pack.parent().zip(pack.file_name()) else { return };
    let prefix = format!(".{}.", name.display());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let writer = name.to_str().and_then(|name| name.strip_prefix(&prefix)?.strip_suffix(".tmp"));
        if writer.is_some_and(|writer| writer.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')) {
            // It does no harm where it cannot be removed.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The latest results of a [`Cook`](crate::Cook), to mount in a [`Vfs`](wigeon_assets::Vfs). They
/// are read from the cache, and follow each later run of that cook. Clones share them.
#[derive(Clone)]
pub struct CookedAssets(Arc<Latest>);

struct Latest {
    name: String,
    catalog: RwLock<Arc<Catalog>>,
    revision: AtomicU64,
    /// What the latest cook told the user: the sources that failed, and its warnings.
    told: RwLock<(Vec<String>, Vec<Error>)>,
}

impl CookedAssets {
    pub(crate) fn new(name: String) -> Self {
        Self(Arc::new(Latest {
            name,
            catalog: RwLock::default(),
            revision: 0.into(),
            told: RwLock::default(),
        }))
    }

    pub(crate) fn catalog(&self) -> Arc<Catalog> {
        self.0.catalog.read().clone()
    }

    /// Returns the paths that differ.
    pub(crate) fn replace(&self, catalog: Catalog, report: &Report) -> Vec<AssetPath> {
        let failed = report.failed.iter().map(|failure| failure.path.clone());
        *self.0.told.write() = (failed.collect(), report.warnings.clone());
        let earlier = self.catalog();
        let changes = catalog.changes_since(&earlier);
        if earlier.positions.get().is_some() {
            // A game is looking things up: spare its frame the building of the table.
            catalog.find(AssetId(0));
        }
        *self.0.catalog.write() = Arc::new(catalog);
        self.0.revision.fetch_add(u64::from(!changes.is_empty()), Ordering::Release);
        changes
    }
}

impl Source for CookedAssets {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn find(&self, id: AssetId) -> Result<Option<Entry>> {
        Ok(self.0.catalog.read().find(id).map(Item::entry))
    }

    fn read(&self, path: &AssetPath) -> Result<Cooked> {
        let cooked = match self.catalog().find(path.id()) {
            Some(Item::Cached(output)) => match read_or_distrust(output) {
                Some(stored) => stored.unpack(),
                None => Err(Error::new("its cooked bytes in the cache are damaged").with_fix("cook again")),
            },
            Some(Item::Inline(_, stored)) => stored.unpack(),
            _ => Err(Error::new(format!("is not an asset in {}", self.name()))),
        };
        cooked.map_err(|error| error.in_file(path))
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.catalog().items.iter().map(Item::entry).collect())
    }

    fn revision(&self) -> u64 {
        self.0.revision.load(Ordering::Acquire)
    }

    fn reported_absence(&self, path: &AssetPath) -> Option<Error> {
        let ((failed, warnings), missing) = (&*self.0.told.read(), format!("`{path}` is missing"));
        if failed.iter().any(|failed| failed == path.as_str()) {
            return Some(Error::new("this asset could not be cooked").with_fix("mend the error above"));
        }
        let warning = warnings.iter().find(|warning| warning.cause().contains(&missing))?;
        Some(Error::new("this asset is missing").with_fix(warning.fix()?))
    }
}
