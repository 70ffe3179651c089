//! The `wigeon` program, as a library, so that a Rust game gets the same commands for its own
//! components and asset types:
//!
//! ```no_run
//! # fn register(app: &mut wigeon::App) {}
//! fn main() -> std::process::ExitCode {
//!     wigeon_cli::Tools::new().game(register).main()
//! }
//! ```
//!
//! Goals, in order:
//!
//! 1. Build scripts can rely on it. Results go to standard output and all else to standard error;
//!    the exit status is 0 when done, 1 when the content or the run had errors, 2 for wrong arguments.
//! 2. It holds arguments, progress and messages. The work is done by the crates below.

mod commands;
mod cooking;
mod output;
mod reference;
mod rust_game;
mod tools;

pub use tools::Tools;

/// What a game's own importer needs, which [`Tools::processor`] adds to the cook.
pub mod cook {
    pub use wigeon_cook::{Context, Mending, NoSettings, Processor};
}
