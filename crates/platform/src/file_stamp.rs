//! What the file system knows of a file's history, for noticing changes without reading it.

use std::fs::Metadata;

/// Differs whenever a file's contents may have changed.
///
/// Size and modification time are not enough: checkouts, archives and swaps restore both. So it
/// also holds which file this is, and the time of its last change, which no program can set.
/// Windows offers neither in a folder listing; the time of creation stands in for them there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    /// Bytes.
    pub size: u64,
    /// Tells apart the files that have had one name.
    pub identity: u64,
    /// Nanoseconds since 1970, as the file claims.
    pub modified: i64,
    /// Nanoseconds since 1970, as the system saw it.
    pub changed: i64,
}

impl FileStamp {
    /// The stamp in a file's metadata.
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let nanoseconds = |seconds: i64, rest: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(rest);
        Self {
            size: metadata.len(),
            identity: metadata.ino(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    /// The stamp in a file's metadata.
    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        let nanoseconds = |time: std::io::Result<std::time::SystemTime>| {
            let since = time.ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
            since.map_or(0, |since| since.as_nanos() as i64)
        };
        let (modified, created) = (nanoseconds(metadata.modified()), nanoseconds(metadata.created()));
        Self { size: metadata.len(), identity: created as u64, modified, changed: modified.max(created) }
    }
}
