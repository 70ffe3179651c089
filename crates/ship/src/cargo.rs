//! Running cargo on a game's crate.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use wigeon_core::{Error, Result};

/// Builds the program `name` of the crate in `folder`, and gives its file. Cargo's progress and errors
/// go to the user.
pub fn cargo_build(folder: &Path, name: &str, flags: &[String]) -> Result<PathBuf> {
    let mut build = cargo(folder, "build");
    build.args(["--bin", name, "--message-format", "json-render-diagnostics"]).args(flags);
    let executable =
        |line| Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?));
    printed_by(&mut build)?.lines().rev().find_map(executable).ok_or_else(does_not_build)
}

/// Cargo looks for its settings and its toolchain from the working folder.
pub(crate) fn cargo(folder: &Path, command: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(folder).arg(command);
    cargo
}

/// What cargo prints as its result.
pub(crate) fn printed_by(cargo: &mut Command) -> Result<String> {
    let output = cargo.stderr(Stdio::inherit()).output().map_err(|error| {
        Error::new(format!("cargo cannot be run: {error}")).with_fix("install Rust from https://rustup.rs")
    })?;
    if !output.status.success() {
        return Err(does_not_build());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn does_not_build() -> Error {
    Error::new("the game's Rust code does not build").with_fix("mend what cargo has reported")
}
