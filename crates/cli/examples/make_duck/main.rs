//! Makes the 3D template's character, a rigged duck with three clips:
//! `cargo run --example make_duck crates/cli/templates/3d/assets/duck.glb`.
//!
//! Like any glTF character, it stands on the origin and faces +Z.

mod clips;
mod glb;
mod shape;

use wigeon_core::fs::write_atomic;
use wigeon_core::{Error, Result};

fn main() -> Result {
    let out = std::env::args_os().nth(1).ok_or_else(|| Error::new("name the .glb file to write"))?;
    write_atomic(out, glb::encode(&shape::duck(), &clips::CLIPS))
}
