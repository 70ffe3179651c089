//! The `wigeon` program.

fn main() -> std::process::ExitCode {
    wigeon_cli::Tools::new().handing_over().main()
}
