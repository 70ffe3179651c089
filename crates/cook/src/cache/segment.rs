//! The files that hold cooked bytes, many results to a file.
//!
//! A file for each result would cost a create and a rename to write and a `stat` at every cook to
//! check. Here results are appended and never changed, and one `stat` vouches for thousands.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use wigeon_assets::{AssetKind, AssetPath, Stored};
use wigeon_platform::FileStamp;

/// A segment takes no more results past this size, which bounds the work of checking or pruning it.
pub(super) const FULL_SIZE: u64 = 128 << 20;
const ENDING: &str = "cooked";

/// Held open, so that a running game can go on reading one that a later cook prunes.
pub(crate) struct Segment {
    pub(super) id: u64,
    pub(super) path: PathBuf,
    file: Mutex<File>,
}

impl Segment {
    pub(super) fn open(folder: &Path, id: u64) -> io::Result<Self> {
        let path = Self::path(folder, id);
        Ok(Self { id, file: Mutex::new(File::open(&path)?), path })
    }

    pub(super) fn create(folder: &Path, id: u64) -> io::Result<Self> {
        File::create_new(Self::path(folder, id))?;
        Self::open(folder, id)
    }

    fn path(folder: &Path, id: u64) -> PathBuf {
        folder.join(format!("{id:08}.{ENDING}"))
    }

    pub(super) fn stamp(&self) -> io::Result<FileStamp> {
        Ok(FileStamp::of(&self.file.lock().metadata()?))
    }
}

/// One cooked asset in the cache.
#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) path: AssetPath,
    pub(crate) kind: AssetKind,
    pub(crate) fingerprint: u64,
    pub(super) segment: Arc<Segment>,
    pub(super) offset: u64,
    pub(super) len: u64,
}

impl Output {
    /// The result, unless it is damaged.
    pub(crate) fn read(&self) -> Option<Stored> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.len.try_into().ok()?).ok()?;
        let mut file = self.segment.file.lock();
        file.seek(SeekFrom::Start(self.offset)).ok()?;
        bytes.resize(self.len as usize, 0);
        file.read_exact(&mut bytes).ok()?;
        drop(file);
        Stored::parse(bytes.into()).ok().filter(|stored| stored.fingerprint() == self.fingerprint)
    }

    /// Makes the next cook check this result and its neighbours, after damage that left no trace
    /// in the segment's stamp.
    pub(crate) fn distrust(&self) {
        // Where this fails, that cook cannot write to the cache either, and says so.
        let file = OpenOptions::new().write(true).open(&self.segment.path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }
}

pub(super) struct Appender {
    pub(super) segment: Arc<Segment>,
    out: BufWriter<File>,
    pub(super) len: u64,
}

impl Appender {
    pub(super) fn new(segment: Arc<Segment>) -> io::Result<Self> {
        let mut file = OpenOptions::new().write(true).open(&segment.path)?;
        let len = file.seek(SeekFrom::End(0))?;
        Ok(Self { segment, out: BufWriter::with_capacity(256 << 10, file), len })
    }

    pub(super) fn append(&mut self, path: &AssetPath, stored: &Stored) -> io::Result<Output> {
        let offset = self.len;
        stored.write_to(self)?;
        let (path, kind, fingerprint) = (path.clone(), stored.kind(), stored.fingerprint());
        Ok(Output { path, kind, fingerprint, segment: self.segment.clone(), offset, len: self.len - offset })
    }

    /// Makes the results readable. They are not synced: each has a checksum, and can be made again.
    pub(super) fn finish(mut self) -> io::Result<FileStamp> {
        self.out.flush()?;
        seal(self.out.get_ref())
    }
}

impl Write for Appender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|written| self.len += *written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The stamp of a file that the cook has just written. Its time is set back by a hair, so that
/// even a write within the same tick of the file system's clock gives another stamp.
pub(crate) fn seal(file: &File) -> io::Result<FileStamp> {
    // Some shared drives refuse to set times; the checksums still stand guard there.
    let _ = file.set_modified(file.metadata()?.modified()? - Duration::from_micros(1));
    Ok(FileStamp::of(&file.metadata()?))
}
