//! Setting up and running other programs.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use wigeon_core::{Error, Result};

pub(crate) const GODOT: &str = "Godot 3.2.3";

/// The seconds that a program takes, and what it prints.
pub(crate) fn run(command: &mut Command) -> Result<(f64, String)> {
    let start = Instant::now();
    let output = command.output().map_err(|error| Error::io(command.get_program(), &error))?;
    let seconds = start.elapsed().as_secs_f64();
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("{command:?} ended with {}:\n{log}", output.status)));
    }
    Ok((seconds, String::from_utf8_lossy(&output.stdout).into_owned()))
}

pub(crate) fn write(file: &Path, bytes: impl AsRef<[u8]>) -> Result {
    let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, bytes));
    written.map_err(|error| Error::io(file, &error))
}
