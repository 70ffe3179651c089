//! Cooked layouts, and the sources and settings that the cook makes them from.

use std::fs;

use wigeon::anim::{SpriteSheet, StateMachine};
use wigeon::assets::{Asset, AssetPath, Cooked, Vfs};
use wigeon::data::{Value, to_json};
use wigeon::model::{Clip, Material, Mesh, ModelAsset, Skeleton};
use wigeon::nav::NavMeshAsset;
use wigeon::scene::Scene;
use wigeon::script::Module;
use wigeon::text::{Font, Strings};
use wigeon::tiles::MapAsset;
use wigeon::ui::Theme;
use wigeon::{Error, Result};
use wigeon_assets::kinds::{Blob, Data, GameSettings, Shader, Sound, Texture};
use wigeon_cook::{DEFAULT_TARGET, ImportSettings, PROJECT_FILE, Project, cook_file};

use crate::game::{Game, SAMPLE};
use crate::{Seed, unknown};

pub(crate) fn cooked_seeds(game: &mut Game) -> Vec<Seed> {
    let own = game.assets.vfs().list().unwrap().into_iter().filter(|found| found.priority == Vfs::GAME);
    own.map(|found| (found.path.to_string(), found.read().unwrap().bytes.to_vec())).collect()
}

/// Plays the game with `bytes` as a mod's version of the asset at `path`.
pub(crate) fn load(game: &mut Game, path: &str, bytes: &[u8]) -> Result {
    let path = AssetPath::new(path)?;
    let cooked = Cooked { bytes: bytes.into(), ..game.assets.vfs().read(&path)? };
    // Here, since the store would catch a panic.
    decode(&cooked)?;
    game.play_modded(&[(path, cooked)])
}

fn decode(cooked: &Cooked) -> Result {
    macro_rules! decode_as_one_of {
        ($($asset:ty),*) => {$(
            if cooked.kind == <$asset>::KIND {
                return cooked.decode::<$asset>().map(drop);
            }
        )*};
    }
    decode_as_one_of!(
        Blob,
        Clip,
        Data,
        Font,
        GameSettings,
        MapAsset,
        Material,
        Mesh,
        ModelAsset,
        Module,
        NavMeshAsset,
        Scene,
        Shader,
        Skeleton,
        Sound,
        SpriteSheet,
        StateMachine,
        Strings,
        Texture,
        Theme
    );
    panic!("add the type that reads a {} to this list", cooked.kind)
}

pub(crate) fn source_seeds(game: &mut Game) -> Vec<Seed> {
    // Libraries read these, so the sample's are enough.
    let is_foreign = |path: &AssetPath| [".svg", ".wav"].iter().any(|ending| path.as_str().ends_with(ending));
    let sources = game.sources.iter().filter(|(path, _)| game.name == SAMPLE || !is_foreign(path));
    sources.map(|(path, file)| (path.to_string(), fs::read(file).unwrap())).collect()
}

/// The project file, and for each of the sample's sources a sidecar that spells out every setting.
pub(crate) fn settings_seeds(game: &mut Game) -> Vec<Seed> {
    let project = Project::open(game.folder.path()).unwrap();
    let sidecars = game.sources.iter().filter(|_| game.name == SAMPLE).filter_map(|(path, _)| {
        let mut settings = ImportSettings::of(&project, &game.processors, path, b"").unwrap().values;
        let Value::Map(map) = &mut settings else { return None };
        (!map.is_empty()).then_some(())?;
        map.insert("former_paths".into(), Value::list(["old/name.bin"]));
        Some((format!("{path}.meta"), to_json(&settings).into_bytes()))
    });
    sidecars
        .chain([(PROJECT_FILE.into(), fs::read(game.folder.path().join(PROJECT_FILE)).unwrap())])
        .collect()
}

/// Cooks and plays the game with `bytes` as the source, sidecar or project file at `path`.
pub(crate) fn cook(game: &mut Game, path: &str, bytes: &[u8]) -> Result {
    let owner = path.strip_suffix(".meta");
    let source =
        game.sources.iter().find(|(known, _)| *known == owner.unwrap_or(path)).map(|it| it.1.clone());
    let file = match (&source, owner) {
        (Some(source), Some(_)) => ImportSettings::file_for(source),
        (Some(source), None) => source.clone(),
        (None, _) if path == PROJECT_FILE => game.folder.path().join(PROJECT_FILE),
        (None, _) => return Err(unknown()),
    };
    let before = fs::read(&file).ok();
    fs::write(&file, bytes).unwrap();
    let outputs = source.map_or_else(|| read_project(game), |source| cook_source(game, &source));
    before.map_or_else(|| fs::remove_file(&file), |before| fs::write(&file, before)).unwrap();

    let outputs =
        outputs.inspect_err(|error| assert!(!error.to_string().contains("processor crashed"), "{error}"))?;
    for (path, cooked) in &outputs {
        decode(cooked).unwrap_or_else(|error| panic!("a game refuses what the cook made of {path}: {error}"));
    }
    game.play_modded(&outputs)
}

fn cook_source(game: &Game, source: &std::path::Path) -> Result<Vec<(AssetPath, Cooked)>> {
    let file = cook_file(source, &game.processors, DEFAULT_TARGET)?;
    Ok([(file.path, file.cooked)].into_iter().chain(file.parts).collect())
}

/// It cooks nothing, since the file may name any folder or server.
fn read_project(game: &Game) -> Result<Vec<(AssetPath, Cooked)>> {
    let project = Project::open(game.folder.path())?;
    for (path, _) in &game.sources {
        ImportSettings::of(&project, &game.processors, path, b"").map_err(Error::from)?;
    }
    Ok(vec![(AssetPath::new(PROJECT_FILE)?, project.settings().to_cooked())])
}
