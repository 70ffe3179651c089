//! Writing files so that a crash or a full disk leaves the old one whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::{Error, Result};

/// Replaces the file at `path` with `bytes`, or leaves it as it was. Makes missing folders.
pub fn write_atomic(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result {
    let mut file = AtomicFile::create(&path)?;
    file.write_all(bytes.as_ref()).map_err(|error| Error::io(&path, &error))?;
    file.commit()
}

/// A file that is written aside, and takes its place only on [`commit`](Self::commit).
///
/// The file aside is hidden, `.<name>.<process>-<count>.tmp`, and is removed on drop. One that a
/// killed process left is removed by a later one that writes to the same folder.
#[derive(Debug)]
pub struct AtomicFile {
    // Declared before `aside`: some systems cannot remove or rename an open file.
    writer: BufWriter<File>,
    aside: Aside,
    path: PathBuf,
}

#[derive(Debug)]
struct Aside(PathBuf);

impl Drop for Aside {
    fn drop(&mut self) {
        // After a commit there is nothing here to remove.
        let _ = fs::remove_file(&self.0);
    }
}

impl AtomicFile {
    /// Starts a replacement for `path`. Makes missing folders.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        // A link is followed rather than replaced.
        let path = fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().to_owned());
        let failed = |error: io::Error| Error::io(&path, &error);
        let old = fs::metadata(&path).ok();
        let name = path.file_name().filter(|_| !old.as_ref().is_some_and(fs::Metadata::is_dir));
        let name = name.ok_or_else(|| failed(io::ErrorKind::IsADirectory.into()))?.to_string_lossy();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let error = Error::new("this is a device or a pipe, which a file must not replace");
            return Err(error.with_fix("name a file").in_file(path.display()));
        }
        // The name is cut so that the one aside stays within the system's limit.
        let name = &name[..name.floor_char_boundary(128)];
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let aside = Aside(path.with_file_name(format!(".{name}.{}-{count}.tmp", std::process::id())));

        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        path.parent().into_iter().for_each(remove_abandoned);
        let file = File::create(&aside.0).map_err(failed)?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions())).map_err(failed)?;
        Ok(Self { writer: BufWriter::with_capacity(1 << 16, file), aside, path })
    }

    /// Flushes the new content to disk and puts it in place.
    pub fn commit(self) -> Result {
        let Self { writer, aside, path } = self;
        let file = writer.into_inner().map_err(io::IntoInnerError::into_error);
        file.and_then(|file| file.sync_all())
            .and_then(|()| fs::rename(&aside.0, &path))
            .map_err(|error| Error::io(&path, &error))
    }
}

/// Looks at each folder once, so that writing many files costs no more for each.
fn remove_abandoned(folder: &Path) {
    /// A file that has lain for this long has no writer.
    const PATIENCE: Duration = Duration::from_secs(60 * 60);
    static SEEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SEEN.lock().is_ok_and(|mut seen| seen.insert(folder.into())) {
        return;
    }
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let is_abandoned = |entry: &fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let (_, writer) = name.strip_prefix('.')?.strip_suffix(".tmp")?.rsplit_once('.')?;
        writer.split_once('-').filter(|(process, count)| is_number(process) && is_number(count))?;
        Some(entry.metadata().ok()?.modified().ok()?.elapsed().ok()? > PATIENCE)
    };
    // The folder of a bare file name is empty.
    let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    entries.filter(|it| is_abandoned(it) == Some(true)).for_each(|it| _ = fs::remove_file(it.path()));
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.writer.seek(position)
    }
}
