//! Cooked scenes, and worlds built from them.

use wigeon_assets::kinds::Blob;
use wigeon_assets::{Cooked, Status};
use wigeon_core::Color;
use wigeon_core::math::Vec3;
use wigeon_scene::{Document, Entity, Registry, Scene, Transform, World};

use crate::support::{COIN, Follow, Project, Sprite, by_id, get, new_world, path, scene};

const POND: &str = r##"
    { "id": "duck", "name": "Duck", "parent": "pond", "components": {
        "Transform": { "position": [0, 3, 0], "rotation": [0, 0, 90] },
        "Sprite": { "texture": "duck.png", "color": "#ffcc00", "layer": -1 },
        "Follow": { "target": "frog", "spawns": "coin.scene.json" } } },
    { "id": "pond", "components": { "Transform": { "scale": [2, 2, 2] } } },
    { "id": "frog", "enabled": false },
    { "id": "leg", "parent": "frog" },
    { "id": "coin1", "prefab": "coin.scene.json", "overrides": { "coin": { "Sprite": { "layer": 5 } } } }"##;

#[test]
fn a_scene_becomes_entities_with_their_tree_names_and_references() {
    let world = Project::new().play(POND);
    let order: Vec<_> = world.depth_first().map(|entity| world.id(entity).unwrap()).collect();
    assert_eq!(order, ["pond", "duck", "frog", "leg", "coin1", "coin1/coin", "coin1/glow"]);
    assert!(world.depth_first().map(|entity| world.spawn_order(entity)).is_sorted());
    let duck = world.find_path(None, "pond/Duck").unwrap();
    assert!(world.pose(duck).unwrap().transform_point(Vec3::X).abs_diff_eq(Vec3::new(0.0, 8.0, 0.0), 1e-5));
    let sprite = world.get::<Sprite>(duck).unwrap();
    assert_eq!((sprite.color, sprite.layer), (Color::parse("#ffcc00").unwrap(), -1));
    assert_eq!(world.get::<Follow>(duck).unwrap().target, by_id(&world, "frog"));
    assert!(!world.is_active(by_id(&world, "leg")));
}

#[test]
fn a_scene_is_ready_only_with_its_assets() {
    let mut project = Project::new();
    project.assets.register::<Blob>();
    project.cooked.insert(path("duck.png"), Cooked::new::<Blob>(&b"quack"[..]));
    let pond = project.scene("pond.scene.json", POND).load("pond.scene.json");
    assert_eq!(project.assets.get(&pond).unwrap().assets(), [path("duck.png")]);
    let mut world = new_world();
    world.add_scene(&project.assets, &pond).unwrap();
    assert_eq!(project.assets.status(&get::<Sprite>(&world, "duck").texture), Status::Ready);
}

#[test]
fn a_program_that_lacks_the_components_cooks_a_scene_that_plays_the_same() {
    let mut project = Project::new();
    let expected = project.play(POND).state_hash();
    let blind = project.scene("blind.scene.json", POND).load_with(&Registry::new(), "blind.scene.json");
    let mut world = new_world();
    world.add_scene(&project.assets, &blind).unwrap();
    assert_eq!(world.state_hash(), expected);
}

#[test]
fn a_world_that_lacks_the_components_plays_the_rest() {
    let mut project = Project::new();
    let (pond, mut world) = (project.scene("pond.scene.json", POND).load("pond.scene.json"), World::new());
    world.add_scene(&project.assets, &pond).unwrap();
    assert_eq!((world.len(), world.read::<&Sprite>().count()), (7, 0));
    world.register::<Sprite>().add_scene(&project.assets, &pond).unwrap();
    assert_eq!(world.read::<&Sprite>().count(), 2);
}

#[test]
fn a_reference_that_leads_nowhere_is_none() {
    let world = Project::new().play(r#"{ "id": "a", "components": { "Follow": { "target": "b" } } }"#);
    assert_eq!(get::<Follow>(&world, "a").target, Entity::NONE);
}

#[test]
fn formatting_a_scene_does_not_change_its_cooked_bytes() {
    let (mut library, typed) = (Project::new().library(), scene(&POND.replace("-1", "-1.0")));
    let formatted = Document::parse("", typed.as_bytes()).unwrap().to_text();
    assert_eq!(
        library.cook("", typed.as_bytes()).0.unwrap(),
        library.cook("", formatted.as_bytes()).0.unwrap()
    );
}

#[test]
fn the_live_world_saves_as_a_scene_that_plays_the_same() {
    let mut project = Project::new();
    let mut world = project.play(POND);
    let coin = project.load("coin.scene.json");
    let spawned =
        [1.0, 2.0].map(|x| world.spawn_prefab(&project.assets, &coin, Transform::from_xyz(x, 0.0, 0.0)));
    world.add_scene(&project.assets, &coin).unwrap();
    world.spawn((Follow { target: spawned[1].clone().unwrap(), ..Follow::default() },));

    let saved = world.to_document("saved");
    let spawned_ids: Vec<_> = saved.entries().skip(7).map(|entry| entry.id.as_str()).collect();
    let expected = [
        "coin-2",
        "coin-2/coin",
        "coin-2/glow",
        "coin-3",
        "coin-3/coin",
        "coin-3/glow",
        "coin",
        "glow",
        "entity",
    ];
    assert_eq!(spawned_ids, expected);
    assert!(saved.entries().all(|entry| entry.prefab.is_none()));
    let again = project.play_text(saved.to_text());
    assert_eq!(get::<Follow>(&again, "entity").target, by_id(&again, "coin-3"));
    assert_eq!(get::<Follow>(&again, "coin1/glow").target, by_id(&again, "coin1/coin"));
    assert_eq!(again.to_document("").to_text(), saved.to_text());
}

#[test]
fn no_truncation_or_damage_of_a_cooked_scene_panics() {
    let project = Project::new();
    let good = project.library().cook("", scene(&format!("{POND}, {COIN}")).as_bytes()).0.unwrap();
    let decode = |bytes: &[u8]| Cooked::new::<Scene>(bytes).decode::<Scene>();
    assert!(Cooked { version: 0, ..good.clone() }.decode::<Scene>().is_err());
    for at in 0..good.bytes.len() {
        assert!(decode(&good.bytes[..at]).is_err());
        for flip in [1, 0x80] {
            let mut bytes = good.bytes.to_vec();
            bytes[at] ^= flip;
            let Ok(damaged) = decode(&bytes) else { continue };
            let (mut world, entities) = (new_world(), damaged.len());
            world.add_scene(&project.assets, &project.assets.add(damaged)).unwrap();
            world.update_poses();
            assert_eq!(world.len(), entities);
        }
    }
}

#[test]
fn a_chain_100_000_deep_is_read_cooked_played_and_saved() {
    let link = |n: usize| format!(r#"{{"id":"{n}","parent":"{}"}},"#, n + 1);
    let mut world =
        Project::new().play(&format!(r#"{} {{"id":"100000"}}"#, (0..100_000).map(link).collect::<String>()));
    assert_eq!(world.to_document("").entries().next_back().unwrap().id, "0");
    assert!(world.remove_scene(world.scenes().map(|(id, _)| id).last().unwrap()) && world.is_empty());
}
