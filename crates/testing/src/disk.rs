//! A disk that a test can fill.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::Command;

/// A few megabytes of memory, mounted on a folder until this is dropped.
pub struct SmallDisk(PathBuf);

impl SmallDisk {
    /// `None`, and says so, where this user may not mount.
    pub fn mount(folder: PathBuf) -> Option<Self> {
        let mut mount = Command::new("mount");
        mount.args(["-t", "tmpfs", "-o", "size=16m", "wigeon-test"]).arg(&folder);
        if mount.output().is_ok_and(|output| output.status.success()) {
            return Some(Self(folder));
        }
        crate::say_skipped("a full disk, since it takes root on Linux to mount a small one");
        None
    }

    /// Takes all of the free space but `room` bytes.
    pub fn fill(&self, room: usize) {
        let mut ballast = File::create(self.ballast()).unwrap();
        let end = io::copy(&mut io::repeat(1), &mut ballast).unwrap_err();
        assert_eq!(end.kind(), ErrorKind::StorageFull);
        ballast.set_len(ballast.metadata().unwrap().len() - room as u64).unwrap();
    }

    /// Gives back what [`fill`](Self::fill) took.
    pub fn free(&self) {
        fs::remove_file(self.ballast()).unwrap();
    }

    fn ballast(&self) -> PathBuf {
        self.0.join("ballast")
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        // Lazily, as a thread of the program under test may still have a file open.
        _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}
