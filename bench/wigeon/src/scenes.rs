//! Instantiating a large scene from a pack, beside merely parsing its JSON.
//!
//! The scene is a level of groups of a hundred. Each entity has a position, a turn, and a sprite
//! whose size and colour are its own, so that storing equal components once saves nothing. The real
//! cook makes the pack. Wigeon's time runs from opening that file, which the system has cached, to a
//! new world with all poses computed: checking, decompressing, decoding, loading the texture and
//! spawning. `serde_json` gets the same scene without any spaces, already in memory. Both free their
//! results off the clock, and take turns.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use wigeon::render::Sprite;
use wigeon_assets::{Assets, Pack, Vfs};
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::{Cook, CookDesc, Processors, Project};
use wigeon_core::fs::write_atomic;
use wigeon_core::math::Rng;
use wigeon_core::{Error, Errors, Result};
use wigeon_scene::{Registry, Scene, World};

use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

const LEVEL: &str = "level.scene.json";
const ROUNDS: usize = 5;

pub(crate) fn measure(table: &mut Table) -> Result {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let registry = Registry::new().register::<Sprite>().clone();
    let json = level(100_000);
    let small = cook(&folder.path().join("small"), &json, &registry)?;
    let large = cook(&folder.path().join("large"), &level(1_000_000), &registry)?;

    let (mut parsing, mut instantiating, mut tenfold) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        parsing.push(seconds(|| serde_json::from_str::<serde_json::Value>(&json).expect("it is valid")));
        instantiating.push(time_to_instantiate(&small, 100_000, &registry)?);
        tenfold.push(time_to_instantiate(&large, 1_000_000, &registry)?);
    }
    let [parsing, ours, tenfold] =
        [parsing, instantiating, tenfold].map(|runs| Figure::Seconds(median(runs)));
    let peer = "`serde_json` parsing it to a `Value`";
    table.add("Instantiate 100,000 entities from a pack", ours, peer, parsing, Target::TimesBetter(2.0));
    table.add("Instantiate 1,000,000 entities", tenfold, "100,000", ours, Target::AtMost(12.0));
    Ok(())
}

fn level(entities: usize) -> String {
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

/// Makes a project of the scene in `folder`, and returns its pack.
fn cook(folder: &Path, json: &str, registry: &Registry) -> Result<PathBuf> {
    write_atomic(folder.join("wigeon.toml"), "")?;
    write_atomic(folder.join("assets").join(LEVEL), json)?;
    let rock = r#"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle r="16"/></svg>"#;
    write_atomic(folder.join("assets/rock.svg"), rock)?;

    let (project, pack) = (Project::open(folder)?, folder.join("game.pak"));
    let processors = Processors::standard().with(SceneProcessor::new(registry.clone()).strict());
    let desc = CookDesc { pack: Some(pack.clone()), ..CookDesc::default() };
    let report = Cook::new(project, &processors, desc).run()?;
    Ok(report.errors().into_iter().cloned().collect::<Errors>().or(pack)?)
}

fn time_to_instantiate(pack: &Path, entities: usize, registry: &Registry) -> Result<f64> {
    let (assets, mut world) = (Assets::default(), World::with_registry(registry.clone()));
    let mut outcome = Ok(());
    let time = seconds(|| outcome = instantiate(pack, &assets, &mut world));
    outcome?;
    assert_eq!((world.read::<&Sprite>().count(), assets.error_count()), (entities, 0));
    Ok(time)
}

fn instantiate(pack: &Path, assets: &Assets, world: &mut World) -> Result {
    assets.vfs().mount(Pack::open(pack)?, Vfs::GAME);
    assets.register::<wigeon_assets::kinds::Texture>();
    world.add_scene(assets, &assets.load::<Scene>(LEVEL)?)?;
    world.update_poses();
    Ok(())
}
