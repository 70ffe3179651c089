//! Copying, pasting and duplicating.

use wigeon_scene::{Document, Edit, fresh_seed};

use crate::support::{COIN, Follow, Project, Sprite, assert_says, by_id, document, get, ids, json};

const FLOCK: &str = r#"
    { "id": "pond" },
    { "id": "duck", "parent": "pond", "components": {
        "Sprite": { "texture": "duck.png", "caption": "duck" },
        "Follow": { "target": "pond", "fields": { "friend": { "$entity": "prize/coin" } } },
        "Hover": { "over": { "$entity": "duck" } } } },
    { "id": "prize", "parent": "duck", "prefab": "coin.scene.json", "overrides": { "glow": { "Follow": { "target": "duck" } } } },
    { "id": "hat", "parent": "prize/coin" },
    { "id": "frog" }"#;

fn paste(text: &str, parent: Option<&str>) -> Edit {
    Edit::Paste { text: text.into(), parent: parent.map(Into::into), seed: fresh_seed() }
}

#[test]
fn a_copy_gets_new_ids_and_its_inner_references_follow() {
    let (mut project, mut flock) = (Project::new(), document(FLOCK));
    let text = flock.copy(&["hat", "duck", "duck"], &mut project.library()).unwrap();
    let created = paste(&text, Some("frog")).apply(&mut flock, &mut project.library()).unwrap().created;
    let [duck, prize, hat] = ids(&flock)[5..] else { panic!("{flock:?}") };
    assert_eq!(created, [duck]);

    let components = &flock.get(duck).unwrap().components;
    assert_eq!(components["Hover"], json(&format!(r#"{{ "over": {{ "$entity": "{duck}" }} }}"#)));
    assert_says(&components["Follow"], &[&format!(r#""$entity": "{prize}/coin""#)]);
    let world = project.play_text(flock.to_text());
    assert_eq!(world.find_path(None, "frog/duck/prize/coin/hat"), Some(by_id(&world, hat)));
    assert_eq!(get::<Follow>(&world, duck).target, by_id(&world, "pond"));
    assert_eq!(get::<Follow>(&world, &format!("{prize}/glow")).target, by_id(&world, duck));
    assert_eq!(get::<Sprite>(&world, duck).caption, "duck");
}

#[test]
fn a_copy_pastes_into_another_scene_after_the_original_is_gone() {
    let text = document(FLOCK).copy(&["prize/coin"], &mut Project::new().library()).unwrap();
    let (mut project, mut other) = (Project::new(), Document::new("other.scene.json"));
    project.scene("coin.scene.json", "");
    for _ in 0..2 {
        paste(&text, None).apply(&mut other, &mut project.library()).unwrap();
    }
    assert!(other.entries().map(|entry| entry.shown_name()).eq(["coin", "glow", "hat"].repeat(2)));
    assert_eq!(project.play_text(other.to_text()).read::<&Sprite>().count(), 2);
}

#[test]
fn a_duplicate_stands_behind_its_original() {
    let mut scene = document(&format!(r#"{COIN}, {{ "id": "last" }}"#));
    let duplicate = Edit::Duplicate { entities: vec!["coin".into()], seed: 1 };
    let coin = duplicate.apply(&mut scene, &mut Project::new().library()).unwrap().created.remove(0);
    assert!(scene.children(None).map(|entry| entry.id.as_str()).eq(["coin", &coin, "last"]));
    assert_eq!(
        scene.children(Some(&coin)).next().unwrap().components["Follow"].get("target"),
        Some(&coin.as_str().into())
    );
}

#[test]
fn foreign_text_changes_nothing() {
    let (mut scene, mut library) = (document(COIN), Project::new().library());
    let before = scene.to_bytes();
    for text in ["", "Dear Ann,", "[1, 2]", "{}", r#"{ "format": 9, "entities": [{ "id": "a" }] }"#] {
        assert!(paste(text, None).apply(&mut scene, &mut library).is_err());
        assert_eq!(scene.to_bytes(), before);
    }
}
