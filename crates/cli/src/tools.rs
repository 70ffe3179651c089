//! What the commands know of a game beyond its files.

use std::process::ExitCode;

use clap::Parser;
use wigeon_cook::{Processor, Processors};

use crate::commands::Arguments;

/// The `wigeon` program, with whatever a Rust game adds to it.
pub struct Tools {
    pub(crate) processors: Processors,
}

impl Default for Tools {
    fn default() -> Self {
        Self { processors: Processors::standard() }
    }
}

impl Tools {
    /// The program as it is installed: it knows the engine's components and processors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game's own processor, or replaces the engine's of the same name.
    #[must_use]
    pub fn processor(mut self, processor: impl Processor) -> Self {
        self.processors.add(processor);
        self
    }

    /// Runs the command that the process's arguments name.
    pub fn main(mut self) -> ExitCode {
        wigeon::init_logging();
        self.processors.enable_workers(&[]);
        Arguments::parse().command.run(&self).unwrap_or_else(|error| {
            log::error!("{error}");
            ExitCode::FAILURE
        })
    }
}
