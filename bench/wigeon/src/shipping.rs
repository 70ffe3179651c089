//! What a small game weighs, how soon it shows, and how soon a change to its Rust code can be tried.
//!
//! The players are built as `wigeon ship` builds them. The peer is `bench/bevy`'s `one-sprite`, in cargo's
//! release profile and stripped. Both rebuilds are optimised, and not incremental.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wigeon_core::{Error, Result};

use crate::frames::{BEVY, peer_build, peers_folder};
use crate::programs::{run, write};
use crate::table::{Figure, Table, Target};
use crate::timing::median;

const SCENE: &str = r#"{ "format": 1, "entities": [
    { "id": "camera", "components": { "Camera": { "projection": "orthographic", "height": 10 } } },
    { "id": "box", "components": { "Sprite": { "size": [1, 1] } } }
] }"#;

pub(crate) fn measure(table: &mut Table) -> Result {
    let scratch = tempfile::tempdir().map_err(|error| Error::io("a temporary folder", &error))?;
    let (folder, programs) = (scratch.path(), programs_folder()?);

    let ours = rebuild(|| cargo(&["--workspace", "--config", "scripts/optimised.toml"]))?;
    let theirs = rebuild(|| peer_build("bevy"))?;
    table.add("Rebuild a Rust game after a one-line change", ours, BEVY, theirs, Target::TimesBetter(2.0));

    let bevy = folder.join("bevy");
    run(Command::new("strip").arg(peers_folder().join("release/one-sprite")).arg("-o").arg(&bevy))?;
    let player = programs.with_file_name("ship").join("examples/player");
    for (work, features, most) in
        [("The player for 2D alone", &["--no-default-features"][..], 10e6), ("The full player", &[], 20e6)]
    {
        let profile = ["--config", "crates/ship/assets/profile.toml", "--profile", "ship"];
        run(cargo(&profile).args(["-p", "wigeon", "--example", "player"]).args(features))?;
        table.add(work, size(&player)?, BEVY, size(&bevy)?, Target::Under(Figure::Bytes(most)));
    }

    write(&folder.join("game/wigeon.toml"), "name = \"box\"\nstart_scene = \"main.scene.json\"\n")?;
    write(&folder.join("game/assets/main.scene.json"), SCENE)?;
    let mut ship = Command::new(programs.join("wigeon"));
    run(ship.current_dir(folder).args(["ship", "game", "--out", "out", "--player"]).arg(&player))?;
    let mut game = Command::new(folder.join("out/box"));
    game.args(["--headless", "--backend", "vulkan", "--size", "1280x720", "--frames", "1"]);
    game.arg("--screenshot").arg(folder.join("first.png")).env("WIGEON_DATA_DIR", folder);
    let (ours, theirs) = (lifetime(&mut game)?, lifetime(&mut Command::new(bevy))?);
    table.add(
        "Start, read the first frame back from Vulkan, and end",
        ours,
        BEVY,
        theirs,
        Target::AtMost(1.0),
    );
    Ok(())
}

fn programs_folder() -> Result<PathBuf> {
    let mut this = std::env::current_exe().map_err(|error| Error::io("wigeon-bench", &error))?;
    this.pop();
    Ok(this)
}

fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).arg("build").args(arguments);
    cargo
}

/// Each `one-sprite` compiles `BENCH_EDIT` into a system, so a new value is a changed line.
fn rebuild(build: impl Fn() -> Command) -> Result<Figure> {
    let edited = |edit| Ok(run(build().args(["--bin", "one-sprite"]).env("BENCH_EDIT", "x".repeat(edit)))?.0);
    edited(1)?;
    Ok(Figure::Seconds(median((2..7).map(edited).collect::<Result<Vec<_>>>()?)))
}

fn size(program: &Path) -> Result<Figure> {
    Ok(Figure::Bytes(fs::metadata(program).map_err(|error| Error::io(program, &error))?.len() as f64))
}

/// The first run fills the driver's cache of shaders, and the median leaves it out.
fn lifetime(program: &mut Command) -> Result<Figure> {
    let times: Result<Vec<_>> = (0..9).map(|_| Ok(run(program)?.0)).collect();
    Ok(Figure::Seconds(median(times?)))
}
