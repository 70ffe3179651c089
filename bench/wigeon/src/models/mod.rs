//! Many moving meshes and many skinned characters, beside Bevy; and the orders that draws can be sorted in.

mod game;
mod orders;

use std::path::PathBuf;

use wigeon_core::{Error, Result};

pub(crate) use self::game::Game;
use crate::frames::{BEVY, Run};
use crate::table::{Table, Target};

const MESHES: usize = 50_000;
const FOXES: usize = 1_000;

pub(crate) fn measure(table: &mut Table) -> Result {
    beside_bevy(table, "50,000 moving objects, 20 meshes and 50 materials", "meshes", MESHES)?;
    match fox()? {
        Some(fox) => beside_bevy(table, "1,000 running foxes", &fox.to_string_lossy(), FOXES)?,
        None => log::warn!("skipped the foxes: set WIGEON_FOX to Fox.glb from Khronos's glTF sample assets"),
    }
    orders::measure(table, MESHES)
}

fn fox() -> Result<Option<PathBuf>> {
    let found = |file| std::fs::canonicalize(&file).map_err(|error| Error::io(&file, &error));
    std::env::var_os("WIGEON_FOX").map(found).transpose()
}

fn beside_bevy(table: &mut Table, title: &str, work: &str, count: usize) -> Result {
    let ours = |backend, frames| Run::of_wigeon("model-game", backend, work, count, frames);
    let theirs = |backend, frames| Run::of_bevy(backend, work, count, frames);

    let (peer, wigeon) = (theirs("null", 60)?, ours("null", 300)?);
    table.add(&format!("{title}, `null`"), wigeon.frame, BEVY, peer.frame, Target::TimesBetter(5.0));
    table.add("The same, peak memory", wigeon.memory, BEVY, peer.memory, Target::None);
    let (peer, wigeon) = (theirs("vulkan", 8)?, ours("vulkan", 8)?);
    wigeon.check_draws_as_much_as(&peer, BEVY)?;
    table.add("The same, Vulkan", wigeon.frame, BEVY, peer.frame, Target::None);
    Ok(())
}
