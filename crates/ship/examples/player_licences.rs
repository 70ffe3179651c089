//! Rewrites the licences that ship with the engine's own player. Run it after changing its dependencies:
//! `cargo run --example player_licences`.

use std::path::Path;

fn main() -> wigeon_core::Result {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let licences = wigeon_ship::Licences::of_engine(&package.join("../.."))?;
    wigeon_core::fs::write_atomic(package.join("assets/player-licences.txt"), licences.to_string())
}
