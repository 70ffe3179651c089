//! Cooks, checks and runs Pond from its source files.

fn main() -> std::process::ExitCode {
    wigeon_cli::Tools::new().game(pond::register).main()
}
