//! Plays the game from its pack.

fn main() -> std::process::ExitCode {
    wigeon::play(game::register)
}
