//! `wigeon completions`

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use wigeon_core::Result;

use super::Arguments;
use crate::output::print;

/// Prints a script that lets a shell complete commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wigeon completions bash > ~/.local/share/bash-completion/completions/wigeon
  wigeon completions fish > ~/.config/fish/completions/wigeon.fish")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "wigeon", &mut script);
        print(String::from_utf8_lossy(&script).trim_end()).map(|()| ExitCode::SUCCESS)
    }
}
