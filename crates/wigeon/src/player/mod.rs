//! The program that ships.

mod reports;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use wigeon_assets::kinds::GameSettings;
use wigeon_assets::{Pack, Vfs, open_source};
use wigeon_core::{Error, Result};
use wigeon_platform::{SERVER_FILE, join_console, show_message, user_data_folder};

use self::reports::Reports;
use crate::{App, AppDesc, RunOptions, content};

const REINSTALL: &str = "install the game again, or have your store check its files";

/// Plays the game
#[derive(Parser)]
#[command(name = "wigeon-player", version)]
struct Arguments {
    #[command(flatten)]
    options: RunOptions,
}

/// The whole `main` of a game's player: it takes the flags of `wigeon run`, opens `game.pak` and
/// the patch and `mods` folder beside it, calls `register`, and plays.
///
/// It keeps a log and crash reports in the user's data folder, and tells the player why it stops.
pub fn play(register: fn(&mut App)) -> ExitCode {
    join_console();
    crate::init_logging();
    let pack = content::default_pack();
    let is_server = pack.as_ref().is_some_and(|pack| pack.with_file_name(SERVER_FILE).exists());
    let options = Arguments::parse_from(arguments(is_server)).options;
    let name = pack.as_deref().and_then(game_name).unwrap_or_else(program_name);
    let reports = Reports::start(user_data_folder(&name), &name);

    // The inner result is about errors that the game played on through.
    let play = AssertUnwindSafe(|| Ok(open(pack.as_deref(), options, register)?.play_to_end()?.outcome()));
    let error = match catch_unwind(play) {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(error))) if !pack.as_deref().is_some_and(is_damaged) => {
            log::error!("{error}");
            return ExitCode::FAILURE;
        }
        Ok(Ok(Err(error)) | Err(error)) if pack.as_deref().is_some_and(is_damaged) => {
            log::error!("{error}");
            Error::new("the game's files are damaged").with_fix(REINSTALL)
        }
        Ok(Ok(Err(error)) | Err(error)) => error,
        Err(_) => Error::new("the game has crashed").with_fix("please send its makers the report"),
    };
    log::error!("{error}");
    let whereabouts = reports.whereabouts();
    log::info!("{whereabouts}");
    // Whoever gives flags, or has a terminal, reads what is printed.
    if std::env::args_os().len() == 1 && !is_server && !io::stderr().is_terminal() {
        let advice = error.fix().map(|fix| format!("\n\nWhat to do: {fix}.")).unwrap_or_default();
        show_message(&name, &format!("{name} has to stop: {}.{advice}\n\n{whereabouts}", error.cause()));
    }
    ExitCode::FAILURE
}

fn arguments(is_server: bool) -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    // Steam starts a game whose invitation has been accepted with `+connect_lobby` and a number.
    if let Some(at) = arguments.windows(2).position(|pair| pair[0] == "+connect_lobby") {
        let lobby = arguments.remove(at + 1);
        arguments[at] = format!("--join=steam:{}", lobby.display()).into();
    }
    if is_server && !arguments.iter().any(|argument| argument == "--serve") {
        arguments.push("--serve".into());
    }
    arguments
}

fn open(pack: Option<&Path>, options: RunOptions, register: fn(&mut App)) -> Result<App> {
    let file = pack.ok_or_else(|| Error::new("the game's file `game.pak` is missing").with_fix(REINSTALL))?;
    let pack = Pack::open(file)?;
    let patch = file.with_file_name(pack.patch_name());
    let mut app = App::new(AppDesc { content: Some(Box::new(pack)), options, ..AppDesc::default() })?;
    if patch.exists() {
        app.assets.vfs().mount(Pack::open(patch)?, Vfs::GAME);
        app.settings = GameSettings::read(app.assets.vfs())?;
    }
    app.mount_mods(&file.with_file_name("mods"), open_source)?;
    register(&mut app);
    Ok(app)
}

fn game_name(pack: &Path) -> Option<String> {
    let vfs = Vfs::new();
    vfs.mount(Pack::open(pack).ok()?, Vfs::GAME);
    Some(GameSettings::read(&vfs).ok()?.name)
}

/// `wigeon ship` names the program after the game.
fn program_name() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    let name = program.file_name().map_or("game".into(), |name| name.to_string_lossy());
    name.strip_suffix(".exe").unwrap_or(&name).into()
}

/// Reads every byte of the pack and its patch, so it is only asked after a failure.
fn is_damaged(file: &Path) -> bool {
    let Ok(pack) = Pack::open(file) else { return true };
    let patch = file.with_file_name(pack.patch_name());
    pack.verify().is_err() || patch.exists() && !Pack::open(patch).is_ok_and(|patch| patch.verify().is_ok())
}
