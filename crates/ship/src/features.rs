//! Which parts of the engine a Rust game has a use for.

use std::fs;
use std::path::Path;

use aho_corasick::AhoCorasick;
use wigeon_assets::kinds::Sound;
use wigeon_assets::{Asset, Content, Pack};
use wigeon_core::{Error, Result};
use wigeon_scene::Scene;
use wigeon_script::Module;

use crate::Role;

/// Each of the engine's Cargo features, and names of which a game that uses it must spell one.
/// A name that is there by chance costs only room.
const SIGNS: [(&str, &[&str]); 5] = [
    ("3d", &["Model", "Environment", "PostProcess", "RenderTarget", "Nav", "3d"]),
    ("audio", &["Sound"]),
    ("net", &["Networked", "HostOptions", "JoinOptions"]),
    ("physics", &["Collider", "RigidBody", "Character", "Joint", "physics"]),
    ("scripts", &["Script", "Tags", "script::"]),
];

/// The features that a game's scenes, scripts, sounds and Rust sources in `folder/src` call for.
pub fn features_used(pack: &Pack, folder: &Path, role: Role) -> Result<Vec<&'static str>> {
    let signs = SIGNS.iter().flat_map(|&(feature, names)| names.iter().map(move |&name| (feature, name)));
    let (features, names): (Vec<_>, Vec<_>) = signs.unzip();
    let names = AhoCorasick::new(names).map_err(Error::new)?;
    let mut used = Vec::from_iter((role == Role::Server).then_some("net"));
    let mut search = |bytes: &[u8]| {
        used.extend(names.find_overlapping_iter(bytes).map(|found| features[found.pattern().as_usize()]));
    };
    for_each_source(&folder.join("src"), &mut search)?;

    let mut by_kind = Vec::new();
    for entry in pack.list()? {
        let Content::Asset { kind, .. } = entry.content else { continue };
        if [Scene::KIND, Module::KIND].contains(&kind) {
            search(&pack.cooked(&entry)?.bytes);
        }
        by_kind.extend((kind == Module::KIND).then_some("scripts"));
        by_kind.extend((kind == Sound::KIND).then_some("audio"));
    }
    let all = SIGNS.into_iter().map(|(feature, _)| feature);
    Ok(all.filter(|feature| used.contains(feature) || by_kind.contains(feature)).collect())
}

fn for_each_source(folder: &Path, visit: &mut dyn FnMut(&[u8])) -> Result {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            for_each_source(&path, visit)?;
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            visit(&fs::read(&path).map_err(|error| Error::io(&path, &error))?);
        }
    }
    Ok(())
}
