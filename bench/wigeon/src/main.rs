//! Measures Wigeon beside its peers, in one run, and prints the ratios. Start it with `scripts/bench`.

mod cook;
mod editor;
mod frames;
mod loading;
mod maths;
mod models;
mod net;
mod particles;
mod physics;
mod programs;
mod scenes;
mod scripts;
mod shipping;
mod sprites;
mod table;
mod tiles;
mod timing;
mod widgets;
#[path = "../../work/mod.rs"]
mod work;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use wigeon_core::Result;

use crate::table::Table;

type Subject = fn(&mut Table) -> Result;

const SUBJECTS: &[(&str, Subject)] = &[
    ("cook", cook::measure),
    ("editor", editor::measure),
    ("loading", loading::measure),
    ("maths", maths::measure),
    ("models", models::measure),
    ("particles", particles::measure),
    ("net", net::measure),
    ("physics", physics::measure),
    ("scenes", scenes::measure),
    ("scripts", scripts::measure),
    ("shipping", shipping::measure),
    ("sprites", sprites::measure),
    ("tiles", tiles::measure),
    ("widgets", widgets::measure),
];

/// Measures Wigeon beside its peers
#[derive(Parser)]
#[command(disable_help_subcommand = true)]
struct Arguments {
    /// What to measure [default: everything]
    #[arg(value_parser = PossibleValuesParser::new(SUBJECTS.iter().map(|(name, _)| name)))]
    subjects: Vec<String>,
    #[command(subcommand)]
    child: Option<Child>,
}

/// Work that a subject runs in a process of its own.
#[derive(clap::Subcommand)]
enum Child {
    #[command(hide = true)]
    SpriteGame(sprites::Game),
    #[command(hide = true)]
    ModelGame(models::Game),
    #[command(hide = true)]
    ParticleGame(particles::Game),
    #[command(hide = true)]
    TileGame(tiles::Game),
    #[command(hide = true)]
    ReadScene(scenes::Reading),
}

fn main() -> Result {
    wigeon::init_logging();
    let Arguments { subjects, child } = Arguments::parse();
    match child {
        Some(Child::SpriteGame(game)) => return game.run(),
        Some(Child::ModelGame(game)) => return game.run(),
        Some(Child::ParticleGame(game)) => return game.run(),
        Some(Child::TileGame(game)) => return game.run(),
        Some(Child::ReadScene(reading)) => return reading.run(),
        None => {}
    }
    let mut table = Table::default();
    for (name, measure) in SUBJECTS {
        if subjects.is_empty() || subjects.iter().any(|subject| subject == name) {
            log::info!("Measuring {name}");
            measure(&mut table)?;
        }
    }
    print!("{table}");
    Ok(())
}
