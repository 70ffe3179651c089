//! Cooks, runs and tests the game from its source files.

fn main() -> std::process::ExitCode {
    wigeon_cli::Tools::new().game(game::register).main()
}
