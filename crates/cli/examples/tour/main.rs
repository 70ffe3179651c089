//! A tour of the Rust API, with one screen of code for each stop: `cargo run --example tour -- physics`.

mod stops;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use wigeon::RunOptions;

/// Plays one stop of the tour
#[derive(Parser)]
struct Arguments {
    #[arg(value_parser = PossibleValuesParser::new(stops::ALL.map(|(name, ..)| name)))]
    stop: String,
    #[command(flatten)]
    options: RunOptions,
}

fn main() -> wigeon::Result {
    wigeon::init_logging();
    let Arguments { stop, options } = Arguments::parse();
    stops::open(&stop, options)?.play()
}
