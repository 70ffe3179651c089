//! Instantiating a large scene from a pack, beside merely parsing its JSON.
//!
//! The scene is a level of groups of a hundred. Each entity has a position, a turn, and a sprite
//! whose size and colour are its own, so that storing equal components once saves nothing. The real
//! cook makes the pack. Wigeon's time runs from opening that file, which the system has cached, to a
//! new world with all poses computed: checking, decompressing, decoding, loading the texture and
//! spawning. `serde_json` gets the same scene without any spaces, already in memory. They take turns,
//! each time in a new process, so that neither inherits the other's heap.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use wigeon::render::Sprite;
use wigeon_assets::{Assets, Pack, Vfs};
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::{Cook, CookDesc, Processors, Project};
use wigeon_core::math::Rng;
use wigeon_core::{Error, Errors, Result};
use wigeon_scene::{Registry, Scene, World};

use crate::programs::{run, write};
use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

const LEVEL: &str = "level.scene.json";
const PACK: &str = "game.pak";
const ROUNDS: usize = 9;

pub(crate) fn measure(table: &mut Table) -> Result {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let (small, large) = (folder.path().join("small"), folder.path().join("large"));
    cook(&small, &level(100_000))?;
    cook(&large, &level(1_000_000))?;

    let (mut parsing, mut instantiating, mut tenfold) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        parsing.push(time_apart("parse", &small, 100_000)?);
        instantiating.push(time_apart("instantiate", &small, 100_000)?);
        tenfold.push(time_apart("instantiate", &large, 1_000_000)?);
    }
    let [parsing, ours, tenfold] =
        [parsing, instantiating, tenfold].map(|runs| Figure::Seconds(median(runs)));
    let peer = "`serde_json` parsing it to a `Value`";
    table.add("Instantiate 100,000 entities from a pack", ours, peer, parsing, Target::TimesBetter(2.0));
    table.add("Instantiate 1,000,000 entities", tenfold, "100,000", ours, Target::AtMost(12.0));
    Ok(())
}

pub(crate) fn level(entities: usize) -> String {
    let (mut rng, mut json) = (Rng::new(1), String::from(r#"{"format":1,"entities":["#));
    for number in 0..entities {
        let [x, y, turn, width, height] = [(); 5].map(|()| (1 + rng.below(36_000)) as f64 / 100.0);
        let (color, group) = (rng.below(1 << 24), number / 100 * 100);
        let comma = if number == 0 { "" } else { "," };
        let parent = if number == group { String::new() } else { format!(r#""parent":"e{group}","#) };
        _ = write!(
            json,
            r##"{comma}{{"id":"e{number}",{parent}"components":{{"Transform":{{"position":[{x},{y},0],"rotation":[0,0,{turn}]}},"Sprite":{{"texture":"rock.svg","size":[{width},{height}],"color":"#{color:06x}"}}}}}}"##
        );
    }
    json + "]}"
}

fn registry() -> Registry {
    Registry::new().register::<Sprite>().clone()
}

/// Makes a project of the scene in `folder`, and cooks it.
fn cook(folder: &Path, json: &str) -> Result {
    write(&folder.join("wigeon.toml"), "")?;
    write(&folder.join("assets").join(LEVEL), json)?;
    let rock = r#"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle r="16"/></svg>"#;
    write(&folder.join("assets/rock.svg"), rock)?;

    let processors = Processors::standard().with(SceneProcessor::new(registry()).strict());
    let desc = CookDesc { pack: Some(folder.join(PACK)), ..CookDesc::default() };
    let report = Cook::new(Project::open(folder)?, &processors, desc).run()?;
    Ok(report.errors().into_iter().cloned().collect::<Errors>().or(())?)
}

fn time_apart(work: &str, project: &Path, entities: usize) -> Result<f64> {
    let mut command = Command::new(std::env::current_exe().map_err(Error::new)?);
    let (_, printed) = run(command.args(["read-scene", work]).arg(project).arg(entities.to_string()))?;
    printed.trim().parse().map_err(Error::new)
}

/// One timing, which it prints in seconds.
#[derive(clap::Args)]
pub(crate) struct Reading {
    work: Work,
    project: PathBuf,
    entities: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Work {
    Parse,
    Instantiate,
}

impl Reading {
    pub(crate) fn run(self) -> Result {
        let (time, entities) = match self.work {
            Work::Parse => {
                let json =
                    std::fs::read_to_string(self.project.join("assets").join(LEVEL)).map_err(Error::new)?;
                let mut parsed = Ok(serde_json::Value::Null);
                let time = seconds(|| parsed = serde_json::from_str(&json));
                (time, parsed.map_err(Error::new)?["entities"].as_array().map_or(0, Vec::len))
            }
            Work::Instantiate => {
                let (assets, mut world, mut outcome) =
                    (Assets::default(), World::with_registry(registry()), Ok(()));
                let time = seconds(|| outcome = instantiate(&self.project.join(PACK), &assets, &mut world));
                outcome?;
                assert_eq!(assets.error_count(), 0);
                (time, world.read::<&Sprite>().count())
            }
        };
        assert_eq!(entities, self.entities);
        println!("{time}");
        Ok(())
    }
}

fn instantiate(pack: &Path, assets: &Assets, world: &mut World) -> Result {
    assets.vfs().mount(Pack::open(pack)?, Vfs::GAME);
    assets.register::<wigeon_assets::kinds::Texture>();
    world.add_scene(assets, &assets.load::<Scene>(LEVEL)?)?;
    world.update_poses();
    Ok(())
}
