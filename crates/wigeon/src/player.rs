//! The program that ships.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use wigeon_assets::{Pack, open_source};
use wigeon_core::{Error, Result};

use crate::{App, AppDesc, RunOptions, content};

/// Plays the game
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: RunOptions,
}

/// The whole `main` of a game's player: it takes the flags of `wigeon run`, opens `game.pak` and
/// the `mods` folder beside it, calls `register`, and plays.
pub fn play(register: fn(&mut App)) -> ExitCode {
    crate::init_logging();
    match try_play(Arguments::parse_from(arguments()).options, register) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Steam starts a game whose invitation has been accepted with `+connect_lobby` and a number.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if let Some(at) = arguments.windows(2).position(|pair| pair[0] == "+connect_lobby") {
        let lobby = arguments.remove(at + 1);
        arguments[at] = format!("--join=steam:{}", lobby.display()).into();
    }
    arguments
}

fn try_play(options: RunOptions, register: fn(&mut App)) -> Result {
    let pack = content::default_pack().ok_or_else(|| {
        Error::new("there is no `game.pak` beside the program, and no `build/game.pak` here")
            .with_fix("put the pack back, or cook the project")
    })?;
    let mut app =
        App::new(AppDesc { content: Some(Box::new(Pack::open(&pack)?)), options, ..AppDesc::default() })?;
    app.mount_mods(&pack.with_file_name("mods"), open_source)?;
    register(&mut app);
    app.play()
}
