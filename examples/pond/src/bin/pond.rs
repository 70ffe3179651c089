//! Plays Pond from its pack.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    wigeon::play(pond::register)
}
