//! `wigeon serve` and `wigeon token`: a dedicated server, and passes to it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use wigeon::RunOptions;
use wigeon::net::transport::make_token;
use wigeon_core::Result;

use super::run::Run;
use crate::Tools;

/// Runs a dedicated server, which needs no display, graphics or sound
#[derive(Args)]
#[command(after_help = "Examples:
  wigeon serve lake
  wigeon serve lake --host 0.0.0.0:7777")]
pub(crate) struct Serve {
    /// A project's folder, or a pack [default: the project that the working folder is in]
    #[arg(value_name = "PROJECT|PAK")]
    pub(super) game: Option<PathBuf>,
    /// Where to listen, such as 0.0.0.0:7777 for everyone [default: this machine only, on the project's port]
    #[arg(long, value_name = "ADDR")]
    host: Option<String>,
    /// What players must know, or have a token for
    #[arg(long, value_name = "TEXT", env = "WIGEON_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// The scene to start in, in place of the project's
    #[arg(long, value_name = "PATH")]
    scene: Option<String>,
    /// A pack or folder whose assets override the game's; repeatable, and a later one wins
    #[arg(long, value_name = "PAK|DIR")]
    mount: Vec<PathBuf>,
    /// Seeds the game's randomness [default: a new one each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write all that reaches the server to a file as it goes, for `run --replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after this many steps
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// At the end, save the live world as a scene
    #[arg(long, value_name = "FILE")]
    save_scene: Option<PathBuf>,
    /// At the end, save counts, timings and the state hash as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// A server always is
    #[arg(long, hide = true)]
    headless: bool,
}

impl Serve {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let Self { game, host, password, scene, mount, seed, record, frames, save_scene, stats, headless } =
            self;
        let options = RunOptions {
            serve: true,
            host,
            password,
            scene,
            mount,
            seed,
            record,
            frames,
            save_scene,
            stats,
            headless,
            ..RunOptions::default()
        };
        Run { game, options }.run(tools)
    }
}

/// Prints a token with which one player can join a server once, without knowing its password
#[derive(Args)]
#[command(after_help = "Example:
  wigeon token --password swordfish --minutes 10")]
pub(crate) struct Token {
    /// The server's password
    #[arg(long, value_name = "TEXT", env = "WIGEON_PASSWORD", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    password: String,
    /// How long it stays good for
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    minutes: u32,
}

impl Token {
    pub(crate) fn run(self) -> Result<ExitCode> {
        crate::output::print(make_token(&self.password, Duration::from_mins(self.minutes.into())))?;
        Ok(ExitCode::SUCCESS)
    }
}
