//! The program that a game of scenes and scripts ships with, under its own name.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    wigeon::play(|_| {})
}
