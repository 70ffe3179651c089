//! One module a command.

mod cook;
mod new;
mod pak;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use wigeon_core::Result;

use crate::Tools;

/// Makes, cooks, checks and runs Wigeon games.
#[derive(Parser)]
#[command(name = "wigeon", version, arg_required_else_help = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    New(new::New),
    Run(run::Run),
    Cook(cook::Cook),
    Pak(pak::Pak),
}

impl Command {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        match self {
            Self::New(command) => command.run(tools),
            Self::Run(command) => command.run(tools),
            Self::Pak(command) => command.run(),
            Self::Cook(command) => command.run(tools),
        }
    }
}
