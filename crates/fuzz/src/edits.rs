//! What the editor takes in besides scene files: the clipboard, and the states in its journal.

use std::fs;
use std::path::PathBuf;

use wigeon::assets::AssetPath;
use wigeon::data::{parse_json, to_json};
use wigeon::reflect::{NoLinks, to_value};
use wigeon::{Error, Result};
use wigeon_scene::{Document, Edit, EntryState, Files, Library, is_scene, merge};

use crate::Seed;
use crate::game::Game;

struct Sources<'a>(&'a [(AssetPath, PathBuf)]);

impl Files for Sources<'_> {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        let (_, file) =
            self.0.iter().find(|(known, _)| known == path).ok_or_else(|| Error::new("it is missing"))?;
        Ok(fs::read(file).unwrap())
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Ok(path.clone())
    }
}

fn open(game: &Game) -> (Document, Library<'_>) {
    let mut library = Library::new(&game.registry, Sources(&game.sources));
    let scene = library.get(&game.settings.start_scene_path().unwrap().unwrap()).unwrap().clone();
    (scene, library)
}

pub(crate) fn seeds(game: &mut Game) -> Vec<Seed> {
    let (mut scene, mut library) = open(game);
    let roots = scene.children(None).filter(|entry| entry.prefab.as_deref().is_none_or(is_scene));
    let ids: Vec<_> = roots.take(12).map(|entry| entry.id.clone()).collect();
    let (before, text) = (scene.clone(), scene.copy(&ids, &mut library).unwrap());
    Edit::Paste { text: text.clone(), parent: None, seed: 0 }.apply(&mut scene, &mut library).unwrap();
    Edit::Delete { entity: ids[0].clone() }.apply(&mut scene, &mut library).unwrap();
    let Edit::Restore(states) = before.edit_into(&scene) else { panic!("it gives states") };
    let journal = to_json(&to_value(&states, &NoLinks));
    vec![("clipboard".into(), text.into_bytes()), ("journal".into(), journal.into_bytes())]
}

/// An edit that is accepted can be saved, cooked, merged and undone. One that is refused changes nothing.
pub(crate) fn run(game: &mut Game, name: &str, bytes: &[u8]) -> Result {
    let edit = match name {
        "journal" => Edit::Restore(parse_json(bytes)?.read::<Vec<EntryState>>()?),
        _ => Edit::Paste { text: String::from_utf8_lossy(bytes).into(), parent: None, seed: 1 },
    };
    let (mut scene, mut library) = open(game);
    let before = scene.clone();
    let outcome = edit.apply(&mut scene, &mut library).map(|applied| {
        let text = scene.to_text();
        let saved = Document::parse(scene.name(), text.as_bytes()).expect("what was saved can be opened");
        library.cook(scene.name(), text.as_bytes());
        merge(&before, &saved, &before, &game.registry);
        applied.inverse.apply(&mut scene, &mut library).expect("it can be undone");
    });
    assert!(scene.entries().eq(before.entries()), "the scene is not as it was");
    outcome
}
