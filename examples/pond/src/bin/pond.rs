//! Plays Pond from its pack.

fn main() -> std::process::ExitCode {
    wigeon::play(pond::register)
}
