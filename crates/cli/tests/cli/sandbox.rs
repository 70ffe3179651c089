//! A scratch folder to run `wigeon` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
pub(crate) use wigeon_testing::say_skipped;

pub(crate) struct Sandbox(TempDir);

/// What a finished command left.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub(crate) fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), bytes).unwrap();
        self
    }

    /// Copies these files and folders of `project`.
    pub(crate) fn copy_in(&self, project: &Path, parts: &[&str]) {
        for part in parts {
            match fs::read_dir(project.join(part)) {
                Ok(entries) => entries
                    .map(|entry| format!("{part}/{}", entry.unwrap().file_name().display()))
                    .for_each(|inner| self.copy_in(project, &[&inner])),
                Err(_) => _ = self.write(part, fs::read(project.join(part)).unwrap()),
            }
        }
    }

    pub(crate) fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    /// `wigeon`, with this folder as its working and its data folder.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wigeon"));
        command.args(arguments).current_dir(self.0.path()).env("XDG_DATA_HOME", self.path(".data"));
        // As on a CI machine.
        command.env_remove("XDG_RUNTIME_DIR").env_remove("NODEVICE_SELECT");
        command
    }

    /// Runs `wigeon` and expects it to exit with `status`.
    #[track_caller]
    pub(crate) fn expect(&self, status: i32, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let ran = Ran {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert_eq!(ran.status, status, "wigeon {arguments:?}\n{}{}", ran.stdout, ran.stderr);
        ran
    }
}
