//! Plays the game from its pack.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    wigeon::play(game::register)
}
