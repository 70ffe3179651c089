//! Results on standard output, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use wigeon_core::{Error, Result};

/// Prints a line. Unlike `println!`, it lets a reader such as `head` stop early.
pub(crate) fn print(line: impl Display) -> Result {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("standard output", &error)),
        _ => Ok(()),
    }
}

/// The status of a command that has already reported its `errors`.
pub(crate) fn status(errors: usize) -> ExitCode {
    if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
