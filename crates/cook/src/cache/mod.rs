//! The cache in `.wigeon/`: results in segments, and an index that says what went into each.
//!
//! Results are written first and the index is replaced last, so a cook that is killed leaves only
//! bytes that nothing refers to. One cook at a time holds the lock.
//!
//! A cache that cannot be written is still read. New results then go to temporary segments, and
//! the index stays in memory.

mod index;
mod lock;
mod prune;
mod segment;

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;
use wigeon_assets::{AssetPath, Stored};
use wigeon_core::{Error, Result};
use wigeon_platform::FileStamp;

use self::index::{Index, WrittenPack};
pub(crate) use self::lock::Lock;
use self::segment::{Appender, Segment};
pub(crate) use self::segment::{Output, seal};
use crate::record::Record;
use crate::sources::Sources;

const INDEX: &str = "index";
/// How many results are kept for one path, and how many packs are remembered.
const MAX_HISTORY: usize = 16;
/// A segment takes no more results past this size, which bounds the work of checking or pruning it.
const SEGMENT_SIZE: u64 = 128 << 20;
/// Each segment is held open. Past this many they grow, to stay within the system's limit on that.
const PLENTY_OF_SEGMENTS: u64 = 32;

pub(crate) struct Cache {
    lock: Lock,
    index: Index,
    appender: Option<Appender>,
    is_dirty: bool,
}

/// An index that stays in memory from one pass to the next.
pub(crate) struct KeptIndex {
    index: Index,
    /// That of its file, unless it could not be saved.
    stamp: Option<FileStamp>,
}

impl KeptIndex {
    /// Whether nothing has touched the cache since, so that reading it would tell nothing new.
    fn is_current(&self, lock: &Lock) -> bool {
        let Some(stamp) = self.stamp else { return lock.refusal.is_some() };
        let mut segments = self.index.segments.values();
        stamp_of(&lock.folder.join(INDEX)) == Some(stamp)
            && segments.all(|(segment, stamp)| segment.path().and_then(stamp_of) == Some(*stamp))
    }
}

impl Cache {
    /// Reads the index, unless the one that was `kept` will do, and forgets whatever turns out to be damaged.
    pub(crate) fn open(lock: Lock, kept: Option<KeptIndex>) -> Self {
        let read = || {
            let index = Index::decode(fs::read(lock.folder.join(INDEX)).ok()?.into(), &lock.folder);
            index
                .inspect_err(|_| log::warn!("the cache's index is unreadable, so everything is cooked again"))
                .ok()
        };
        let kept = kept.filter(|kept| kept.is_current(&lock));
        let index = kept.map(|kept| kept.index).or_else(read).unwrap_or_default();
        let mut cache = Self { is_dirty: !index.damaged.is_empty(), lock, index, appender: None };
        cache.check_touched_segments();
        cache.remove_strays();
        cache
    }

    fn is_writable(&self) -> bool {
        self.lock.refusal.is_none()
    }

    fn size(&self) -> u64 {
        self.index.segments.values().map(|(_, stamp)| stamp.size).sum()
    }

    fn check_touched_segments(&mut self) {
        let mut touched = HashSet::default();
        for (id, (segment, stamp)) in &mut self.index.segments {
            let now = segment.stamp().ok();
            if segment.is_suspect.swap(false, Relaxed) || now != Some(*stamp) {
                touched.insert(*id);
                *stamp = now.unwrap_or(*stamp);
            }
        }
        if touched.is_empty() {
            return;
        }
        self.is_dirty = true;
        let is_good = |output: &Output| !touched.contains(&output.segment.id) || output.read().is_some();
        for (path, entry) in &mut self.index.entries {
            entry.records.retain(|record| {
                let is_good = record.outputs.iter().all(is_good);
                if !is_good && record.retired == 0 {
                    self.index.damaged.insert(path.clone());
                }
                is_good
            });
        }
    }

    /// Deletes what the index does not name: pruned segments, and the leavings of killed cooks.
    fn remove_strays(&self) {
        if !self.is_writable() {
            return;
        }
        let named: HashSet<&Path> =
            self.index.segments.values().filter_map(|(segment, _)| segment.path()).collect();
        for entry in fs::read_dir(&self.lock.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let is_index = entry.file_name() == INDEX && path.is_file();
            if !is_index && !named.contains(&*path) {
                // What cannot go now is tried again by the next cook.
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
    }

    /// Tells each file whose stamp is unchanged what it holds.
    pub(crate) fn recall(&self, sources: &Sources) {
        for file in &sources.files {
            let known = self.index.entries.get(&file.path).and_then(|entry| entry.known.as_ref());
            if let Some(known) = known.filter(|known| known.stamp == file.stamp) {
                file.known.get_or_init(|| known.clone());
            }
        }
    }

    /// The results kept for a source, latest first.
    pub(crate) fn records(&self, path: &AssetPath) -> &[Record] {
        self.index.entries.get(path).map_or(&[], |entry| &entry.records)
    }

    pub(crate) fn was_damaged(&self, path: &AssetPath) -> bool {
        self.index.damaged.contains(path)
    }

    /// Makes one of a source's records its latest.
    pub(crate) fn reuse(&mut self, path: &AssetPath, age: usize, shared_with: u64) {
        let Some(entry) = self.index.entries.get_mut(path) else { return };
        entry.records[..=age].rotate_right(1);
        let record = &mut entry.records[0];
        self.is_dirty |= (age, record.retired, record.shared_with) != (0, 0, shared_with);
        (record.retired, record.shared_with) = (0, shared_with);
    }

    /// Appends a result. It can be read once the cache has been saved.
    pub(crate) fn store(&mut self, path: &AssetPath, stored: &Stored) -> Result<Output> {
        self.append(path, stored).map_err(|error| unwritable(&self.lock.folder, &error))
    }

    fn append(&mut self, path: &AssetPath, stored: &Stored) -> io::Result<Output> {
        let full_size = SEGMENT_SIZE.max(self.size() / PLENTY_OF_SEGMENTS);
        if self.appender.as_ref().is_some_and(|appender| appender.len >= full_size) {
            self.finish_appending()?;
        }
        let appender = self.appender.take().or_else(|| {
            let (last, stamp) = self.index.segments.values().next_back()?;
            let is_ours = self.is_writable() || last.path().is_none();
            (is_ours && stamp.size < full_size).then(|| Appender::new(last.clone()).ok())?
        });
        let appender = appender.map_or_else(|| self.start_segment(), Ok)?;
        self.appender.insert(appender).append(path, stored)
    }

    fn start_segment(&mut self) -> io::Result<Appender> {
        let id = self.index.segments.keys().next_back().map_or(1, |last| last + 1);
        let segment =
            if self.is_writable() { Segment::create(&self.lock.folder, id) } else { Segment::temporary(id) };
        let segment = Arc::new(segment?);
        self.index.segments.insert(id, (segment.clone(), segment.stamp()?));
        Appender::new(segment)
    }

    fn finish_appending(&mut self) -> io::Result<()> {
        if let Some(appender) = self.appender.take() {
            let segment = appender.segment.clone();
            self.index.segments.insert(segment.id, (segment, appender.finish()?));
        }
        Ok(())
    }

    pub(crate) fn insert(&mut self, path: &AssetPath, record: Record) {
        let records = &mut self.index.entries.entry(path.clone()).or_default().records;
        records.reserve_exact(1);
        records.insert(0, record);
        records.truncate(MAX_HISTORY);
        self.is_dirty = true;
    }

    /// Keeps what was learnt about the files, and retires every record but the latest of each
    /// file that `in_use` marks.
    pub(crate) fn remember(&mut self, sources: &Sources, in_use: &[bool]) {
        for file in &sources.files {
            if let Some(known) = file.known.get().filter(|known| sources.is_settled(&known.stamp)) {
                let entry = self.index.entries.entry(file.path.clone()).or_default();
                if entry.known.as_ref().is_none_or(|kept| kept.stamp != known.stamp) {
                    entry.known = Some(known.clone());
                    self.is_dirty = true;
                }
            }
        }
        let now = self.index.serial.saturating_add(1);
        self.index.entries.retain(|path, entry| {
            let position = sources.position(path);
            let current = position.is_some_and(|at| in_use[at]);
            for record in entry.records.iter_mut().skip(current.into()).filter(|record| record.retired == 0) {
                record.retired = now;
                self.is_dirty = true;
            }
            position.is_some() || !entry.records.is_empty()
        });
    }

    /// The stamp of `pack`, if a cook wrote it with these contents and it is untouched since.
    pub(crate) fn written_pack(&self, pack: &Path, digest: u64) -> Option<FileStamp> {
        let stamp = stamp_of(pack)?;
        self.index.packs.contains(&WrittenPack { digest, stamp }).then_some(stamp)
    }

    pub(crate) fn note_pack(&mut self, digest: u64, stamp: FileStamp) {
        self.index.packs.insert(0, WrittenPack { digest, stamp });
        self.index.packs.truncate(MAX_HISTORY);
        self.is_dirty = true;
    }

    /// Makes everything stored so far readable.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.finish_appending().map_err(|error| unwritable(&self.lock.folder, &error))
    }

    /// Replaces the index, if anything changed.
    pub(crate) fn save(&mut self) -> Result<()> {
        self.flush()?;
        if std::mem::take(&mut self.is_dirty) && self.is_writable() {
            self.index.serial = self.index.serial.saturating_add(1);
            self.index.entries.sort_keys();
            // Not synced: an index torn by a power cut fails its checksum, and only costs time.
            let (folder, bytes) = (&self.lock.folder, self.index.encode());
            let aside = folder.join("index.new");
            let saved = fs::write(&aside, bytes).and_then(|()| fs::rename(&aside, folder.join(INDEX)));
            saved.map_err(|error| unwritable(folder, &error))?;
            self.remove_strays();
        }
        Ok(())
    }

    /// A warning, if there are results that will be lost because the cache cannot be written.
    pub(crate) fn warning(&self) -> Option<Error> {
        let has_temporary = self.index.segments.values().any(|(segment, _)| segment.path().is_none());
        let refusal = self.lock.refusal.as_ref().filter(|_| has_temporary)?;
        Some(
            unwritable(&self.lock.folder, refusal).about("what is cooked now will be cooked again next time"),
        )
    }

    /// Gives up the lock, once the cache is saved. The next pass can go on from the index.
    pub(crate) fn close(mut self) -> KeptIndex {
        self.index.damaged.clear();
        let stamp = stamp_of(&self.lock.folder.join(INDEX)).filter(|_| self.is_writable());
        KeptIndex { index: self.index, stamp }
    }
}

fn stamp_of(file: &Path) -> Option<FileStamp> {
    fs::metadata(file).ok().map(|metadata| FileStamp::of(&metadata))
}

fn unwritable(folder: &Path, error: &io::Error) -> Error {
    Error::new(format!("the cache cannot be written: {error}"))
        .with_fix("check the disk's free space and this folder's permissions")
        .in_file(folder.display().to_string())
}
