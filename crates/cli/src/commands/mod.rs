//! One module a command.

mod check;
mod completions;
mod cook;
mod describe;
mod doctor;
mod edit;
mod fmt;
mod inspect;
mod merge;
mod mv;
mod new;
mod pak;
mod run;
mod serve;
mod ship;
mod test;

use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use wigeon_cook::Project;
use wigeon_core::Result;

use crate::Tools;
use crate::cooking::open_project;

/// Makes, cooks, checks and runs Wigeon games.
#[derive(Parser)]
#[command(name = "wigeon", version, arg_required_else_help = true)]
#[command(after_help = "Examples:
  wigeon new lake
  wigeon run lake
  wigeon edit lake
  wigeon ship lake --out dist --zip")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// In a Rust game, do not build its code, and know only the engine's components
    #[arg(long, global = true)]
    pub(crate) no_build: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    New(new::New),
    Run(run::Run),
    Edit(edit::Edit),
    Serve(serve::Serve),
    Token(serve::Token),
    Cook(cook::Cook),
    Check(check::Check),
    Fmt(fmt::Fmt),
    Merge(merge::Merge),
    Inspect(inspect::Inspect),
    Test(test::Test),
    Ship(ship::Ship),
    Pak(pak::Pak),
    Mv(mv::Mv),
    Describe(describe::Describe),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
}

impl Command {
    /// The project that it works on, if the outcome depends on a game's components and systems. One
    /// that cannot be opened is left for the command to tell of.
    pub(crate) fn project_that_needs_code(&self) -> Option<Project> {
        let named = match self {
            Self::Run(command) => &command.game,
            Self::Serve(command) => &command.game,
            Self::Edit(command) => &command.project,
            Self::Test(command) => &command.project,
            Self::Ship(command) => &command.project,
            Self::Check(command) => &command.project,
            Self::Describe(command) => &command.project,
            _ => return None,
        };
        open_project(named.as_deref()).ok()
    }

    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        match self {
            Self::New(command) => command.run(tools),
            Self::Run(command) => command.run(tools),
            Self::Edit(command) => command.run(tools),
            Self::Serve(command) => command.run(tools),
            Self::Token(command) => command.run(),
            Self::Check(command) => command.run(tools),
            Self::Fmt(command) => command.run(),
            Self::Merge(command) => command.run(tools),
            Self::Inspect(command) => command.run(tools),
            Self::Test(command) => command.run(tools),
            Self::Describe(command) => command.run(tools),
            Self::Ship(command) => command.run(tools),
            Self::Doctor(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Pak(command) => command.run(),
            Self::Cook(command) => command.run(tools),
            Self::Mv(command) => command.run(tools),
        }
    }
}

fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}
