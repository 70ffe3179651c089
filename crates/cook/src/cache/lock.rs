//! The right to use a cache. The system takes it back when the process ends, however it ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

const LOCK: &str = "lock";

pub(crate) struct Lock {
    pub(super) folder: PathBuf,
    /// Why the cache can only be read, if that is so.
    pub(super) refusal: Option<io::Error>,
    _file: Option<File>,
}

impl Lock {
    /// Waits for any other cook that writes to the cache in `home`.
    pub(crate) fn take(home: &Path) -> Self {
        let folder = home.join("cache");
        match take_to_write(home, &folder) {
            Ok(file) => Self { folder, refusal: None, _file: Some(file) },
            Err(refusal) => {
                let _file = File::open(home.join(LOCK)).ok().filter(|file| file.lock_shared().is_ok());
                Self { folder, refusal: Some(refusal), _file }
            }
        }
    }
}

fn take_to_write(home: &Path, folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::options().create(true).read(true).append(true).open(home.join(LOCK))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            log::info!("Waiting for another cook of this project to finish");
            file.lock()?;
        }
        other => other?,
    }
    // The folder may refuse new files although the lock opened.
    tempfile::tempfile_in(folder)?;
    let ignore = home.join(".gitignore");
    // A kill or a full disk may have left it empty.
    if !ignore.metadata().is_ok_and(|file| file.len() > 0) {
        fs::write(ignore, "*\n")?;
    }
    Ok(file)
}
