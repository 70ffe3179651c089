//! What the commands know of a game beyond its files.

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Arguments;

/// The `wigeon` program, with whatever a Rust game adds to it.
#[derive(Default)]
pub struct Tools {}

impl Tools {
    /// The program as it is installed: it knows the engine's components and processors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs the command that the process's arguments name.
    pub fn main(self) -> ExitCode {
        wigeon::init_logging();
        Arguments::parse().command.run(&self).unwrap_or_else(|error| {
            log::error!("{error}");
            ExitCode::FAILURE
        })
    }
}
