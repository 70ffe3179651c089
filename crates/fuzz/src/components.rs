//! Scenes of one entity with every field spelt out, since a field that a file omits is never changed.

use std::collections::BTreeSet;
use std::fs;

use wigeon::data::{Map, Value, to_json};
use wigeon::reflect::{NoLinks, to_value};
use wigeon_scene::{Document, is_scene};

use crate::Seed;
use crate::game::{Game, SAMPLE};

/// One for each set of components in the game's scenes, and in the sample for each component alone.
pub(crate) fn seeds(game: &mut Game) -> Vec<Seed> {
    let mut sets: Vec<Map> = Vec::new();
    for (path, file) in game.sources.iter().filter(|(path, _)| is_scene(path.as_str())) {
        let scene = Document::parse(path.as_str(), &fs::read(file).unwrap()).unwrap();
        sets.extend(scene.entries().map(|entry| entry.components.clone()));
    }
    let alone = game.registry.iter().filter(|_| game.name == SAMPLE);
    sets.extend(alone.map(|it| Map::from_iter([(it.name().into(), Value::Map(Map::default()))])));

    let mut seen = BTreeSet::new();
    for set in &mut sets {
        set.shift_remove("Script");
        set.entry("Transform".into()).or_insert(Value::Map(Map::default()));
    }
    sets.retain(|set| seen.insert(set.keys().cloned().collect::<BTreeSet<_>>()));
    let path = game.settings.start_scene.clone().unwrap();
    sets.into_iter().map(|set| (path.clone(), scene_of(game, set).into_bytes())).collect()
}

fn scene_of(game: &Game, mut components: Map) -> String {
    for (name, value) in &mut components {
        let mut whole = to_value(&*(game.registry.get(name).unwrap().info().default)(), &NoLinks);
        if let (Value::Map(whole), Value::Map(given)) = (&mut whole, &mut *value) {
            whole.extend(std::mem::take(given));
        }
        *value = whole;
    }
    let entity = Value::map([("id", "it".into()), ("components", Value::Map(components))]);
    to_json(&Value::map([("format", 1.into()), ("entities", Value::list([entity]))]))
}
