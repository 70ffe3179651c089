//! Luau scripts beside GDScript under `godot3-server`.
//!
//! Both figures are a whole frame with nothing drawn, so Wigeon's has its poses, physics and sound
//! too. The engines take turns, each figure is the best of its turns' medians, and both must have
//! moved their entities as far. Godot's movers are `Spatial`s, which it moves faster than `Node2D`s.

use std::process::Command;

use wigeon::assets::{AssetPath, Memory};
use wigeon::data::Value;
use wigeon::prelude::*;
use wigeon::reflect::{ENTITY_KEY, ExactLinks, Links, apply};
use wigeon::script::{Module, Script};
use wigeon::{Error, Result, Simulation, TickInput};

use crate::programs::{GODOT, run, write};
use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

const MOVERS: usize = 10_000;
const GUARDS: usize = 1_000;
const FRAMES: usize = 120;
const TURNS: usize = 5;
/// At 4 m/s and 60 frames a second.
const DISTANCE: f64 = 4.0 * FRAMES as f64 / 60.0;

pub(crate) fn measure(table: &mut Table) -> Result {
    let mut best = [f64::INFINITY; 3];
    for _ in 0..TURNS {
        let turn = [godot_frame()?, step()?, snapshot_and_restore()?];
        best = std::array::from_fn(|at| best[at].min(turn[at]));
    }
    let [theirs, step, snapshot] = best.map(Figure::Seconds);
    let (work, peer) = ("10,000 scripts that each move their entity", format!("GDScript in {GODOT}"));
    table.add(work, step, &peer, theirs, Target::TimesBetter(3.0));
    let work = "Snapshot and restore of 1,000 scripts with ten fields";
    table.add(work, snapshot, "that GDScript frame", theirs, Target::TimesBetter(1.0));
    Ok(())
}

fn godot_frame() -> Result<f64> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    write(&folder.path().join("project.godot"), "config_version=4\n")?;
    write(&folder.path().join("main.gd"), include_str!("main.gd"))?;
    write(&folder.path().join("mover.gd"), include_str!("mover.gd"))?;
    let mut command = Command::new("godot3-server");
    // With a fixed rate it does not wait between frames.
    command.arg("--path").arg(folder.path()).args(["--fixed-fps", "60", "--script", "main.gd"]);
    command.env_clear().env("HOME", folder.path());
    let (_, printed) = run(command.env("MOVERS", MOVERS.to_string()).env("FRAMES", FRAMES.to_string()))?;
    let numbers = |name| printed.lines().filter_map(move |line| line.strip_prefix(name)?.parse::<f64>().ok());
    check_distance("Godot", numbers("distance ").next().unwrap_or_default())?;
    Ok(median(numbers("frame ")) / 1e6)
}

fn step() -> Result<f64> {
    let mut game = game(include_str!("mover.luau"), MOVERS, |_, _| Value::map([("speed", 4.into())]))?;
    let time = median_time(|| game.step(&TickInput::default()))?;
    let mut movers = game.world.read::<&Transform>();
    movers.try_for_each(|mover| check_distance("Wigeon", mover.position.x.into()))?;
    Ok(time)
}

fn snapshot_and_restore() -> Result<f64> {
    let mut game = game(include_str!("guard.luau"), GUARDS, |number, entity| {
        let target =
            Value::map([(ENTITY_KEY, ExactLinks(None).entity_id(entity).unwrap_or_default().into())]);
        Value::map([("health", number.into()), ("post", Value::list([number, 0, 0])), ("target", target)])
    })?;
    game.step(&TickInput::default())?;
    let (snapshot, hash) = (game.snapshot()?, game.state_hash());
    game.step(&TickInput::default())?;
    let has_moved_on = game.state_hash() != hash;
    game.restore(&snapshot)?;
    let time = median_time(|| game.snapshot().and_then(|snapshot| game.restore(&snapshot)))?;
    if !has_moved_on || game.state_hash() != hash || game.error_count() > 0 {
        return Err(Error::new("the snapshot did not bring the guards back"));
    }
    Ok(time)
}

/// A game of named entities with one script. `fields` gives what a scene would set for each.
fn game(source: &str, count: usize, fields: fn(usize, Entity) -> Value) -> Result<Simulation> {
    let (content, path) = (Memory::new("bench"), AssetPath::new("script.luau")?);
    content.insert(path.clone(), Module::compile(&path, source)?.encode());
    let mut app = App::new(AppDesc { content: Some(Box::new(content)), ..AppDesc::default() })?;
    for number in 0..count {
        let (entity, mut script) = (app.world.spawn(()), Script::new(app.assets.load(&path)?));
        apply(&mut script, &Value::map([("fields", fields(number, entity))]), &ExactLinks(None))
            .map_err(|problems| Error::new(format!("{problems:?}")))?;
        app.world.insert(entity, script)?;
        app.world.set_name(entity, format!("Entity {number}"));
    }
    Simulation::new(app)
}

fn median_time(mut work: impl FnMut() -> Result) -> Result<f64> {
    let time = |_| {
        let mut outcome = Ok(());
        let time = seconds(|| outcome = work());
        outcome.map(|()| time)
    };
    Ok(median((0..FRAMES).map(time).collect::<Result<Vec<_>>>()?))
}

fn check_distance(engine: &str, distance: f64) -> Result {
    let error = || Error::new(format!("{engine} moved an entity {distance} m, not {DISTANCE} m"));
    ((distance - DISTANCE).abs() < 0.1).then_some(()).ok_or_else(error)
}
