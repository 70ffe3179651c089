//! The files that hold cooked bytes, many results to a file.
//!
//! A file for each result would cost a create and a rename to write and a `stat` at every cook to
//! check. Here results are appended and never changed, and one `stat` vouches for thousands.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use wigeon_assets::{AssetKind, AssetPath, Stored};
use wigeon_platform::FileStamp;

const ENDING: &str = "cooked";

/// Held open, so that a running game can go on reading one that a later cook prunes.
pub(crate) struct Segment {
    pub(super) id: u64,
    home: Home,
    file: Mutex<File>,
    /// A result in it has failed its checksum.
    pub(super) is_suspect: AtomicBool,
}

enum Home {
    Cache(PathBuf),
    /// A temporary file without a name, open for writing. Not even a kill leaves it behind.
    Nowhere(File),
}

impl Segment {
    fn new(id: u64, home: Home, file: File) -> Self {
        Self { id, home, file: Mutex::new(file), is_suspect: false.into() }
    }

    pub(super) fn open(folder: &Path, id: u64) -> io::Result<Self> {
        let path = path_in(folder, id);
        File::open(&path).map(|file| Self::new(id, Home::Cache(path), file))
    }

    pub(super) fn create(folder: &Path, id: u64) -> io::Result<Self> {
        File::create_new(path_in(folder, id))?;
        Self::open(folder, id)
    }

    pub(super) fn temporary(id: u64) -> io::Result<Self> {
        let file = tempfile::NamedTempFile::new()?;
        let reader = file.reopen()?;
        Ok(Self::new(id, Home::Nowhere(file.into_file()), reader))
    }

    /// `None` for a temporary one.
    pub(super) fn path(&self) -> Option<&Path> {
        if let Home::Cache(path) = &self.home { Some(path) } else { None }
    }

    fn writer(&self) -> io::Result<File> {
        match &self.home {
            Home::Cache(path) => OpenOptions::new().write(true).open(path),
            Home::Nowhere(file) => file.try_clone(),
        }
    }

    pub(super) fn stamp(&self) -> io::Result<FileStamp> {
        Ok(FileStamp::of(&self.file.lock().metadata()?))
    }
}

fn path_in(folder: &Path, id: u64) -> PathBuf {
    folder.join(format!("{id:08}.{ENDING}"))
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
        let (mut file, mut bytes) = (self.segment.file.lock(), Vec::new());
        (self.len <= file.metadata().ok()?.len()).then_some(())?;
        bytes.try_reserve_exact(self.len.try_into().ok()?).ok()?;
        file.seek(SeekFrom::Start(self.offset)).ok()?;
        bytes.resize(self.len as usize, 0);
        file.read_exact(&mut bytes).ok()?;
        drop(file);
        Stored::parse(bytes.into()).ok().filter(|stored| stored.fingerprint() == self.fingerprint)
    }

    /// Makes the next cook check this result and its neighbours, after damage that left no trace
    /// in the segment's stamp.
    pub(crate) fn distrust(&self) {
        self.segment.is_suspect.store(true, Relaxed);
        // This tells other processes. Where it fails, they find the damage for themselves.
        let _ = self.segment.writer().and_then(|file| file.set_modified(SystemTime::now()));
    }
}

pub(super) struct Appender {
    pub(super) segment: Arc<Segment>,
    out: BufWriter<File>,
    pub(super) len: u64,
}

impl Appender {
    pub(super) fn new(segment: Arc<Segment>) -> io::Result<Self> {
        let mut file = segment.writer()?;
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
