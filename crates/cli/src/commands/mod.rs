//! One module a command.

mod check;
mod cook;
mod describe;
mod fmt;
mod inspect;
mod merge;
mod mv;
mod new;
mod pak;
mod run;
mod test;

use std::path::Path;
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
    Check(check::Check),
    Fmt(fmt::Fmt),
    Merge(merge::Merge),
    Inspect(inspect::Inspect),
    Test(test::Test),
    Pak(pak::Pak),
    Mv(mv::Mv),
    Describe(describe::Describe),
}

impl Command {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        match self {
            Self::New(command) => command.run(tools),
            Self::Run(command) => command.run(tools),
            Self::Check(command) => command.run(tools),
            Self::Fmt(command) => command.run(),
            Self::Merge(command) => command.run(tools),
            Self::Inspect(command) => command.run(tools),
            Self::Test(command) => command.run(tools),
            Self::Describe(command) => command.run(tools),
            Self::Pak(command) => command.run(),
            Self::Cook(command) => command.run(tools),
            Self::Mv(command) => command.run(tools),
        }
    }
}

fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}
