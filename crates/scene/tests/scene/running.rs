//! Scenes that come, go and change in a running world.

use wigeon_assets::Handle;
use wigeon_core::Color;
use wigeon_scene::{Transform, World};

use crate::support::{COIN, Collider, Follow, Project, Sprite, assert_says, by_id, get, new_world};

fn names(world: &World) -> Vec<&str> {
    world.depth_first().map(|entity| world.name(entity).unwrap_or("?")).collect()
}

#[test]
fn each_spawned_prefab_has_its_own_place_and_references() {
    let (project, mut world) = (Project::new(), new_world());
    let coin = project.load("coin.scene.json");
    for x in [1.0, 2.0, 3.0] {
        let holder = world.spawn_prefab(&project.assets, &coin, Transform::from_xyz(x, 0.0, 0.0)).unwrap();
        let [body, glow] = ["coin", "coin/glow"].map(|path| world.find_path(Some(holder), path).unwrap());
        world.update_poses();
        assert_eq!(world.pose(glow).unwrap().translation().to_array(), [x, 1.0, 0.0]);
        assert_eq!(
            (world.get::<Follow>(glow).unwrap().target, world.get::<Sprite>(body).unwrap().layer),
            (body, 2)
        );
    }
}

#[test]
fn an_added_scene_is_removed_again_and_leaves_the_others() {
    let mut project = Project::new();
    let mut world = project.play(r#"{ "id": "pond" }"#);
    let added = world.add_scene(&project.assets, &project.load("coin.scene.json")).unwrap();
    let (spark, _) = (world.spawn(()), world.spawn(()));
    world.set_parent(spark, world.find("glow")).unwrap();
    assert_eq!(world.scenes().count(), 2);
    assert!(world.remove_scene(added) && !world.remove_scene(added));
    assert_eq!(names(&world), ["pond", "?"]);
}

#[test]
fn kept_entities_outlive_a_change_of_scene_where_they_stand() {
    let mut project = Project::new();
    let mut world = project.play(
        r#"{ "id": "boat", "components": { "Transform": { "position": [5, 0, 0] } } },
        { "id": "duck", "parent": "boat" }, { "id": "hat", "parent": "duck" }"#,
    );
    world.spawn(());
    let duck = by_id(&world, "duck");
    world.keep_across_scenes(duck, true);
    let missing = world.change_scene(&project.assets, &project.assets.request("nowhere.scene.json"));
    assert_says(missing.unwrap_err(), &["nowhere.scene.json"]);
    assert!(world.change_scene(&project.assets, &Handle::default()).is_err() && world.len() == 4);

    world.change_scene(&project.assets, &project.load("coin.scene.json")).unwrap();
    assert_eq!(names(&world), ["duck", "hat", "coin", "glow"]);
    assert_eq!(world.get::<Transform>(duck).unwrap().position.x, 5.0);
    project.assets.update();
    assert_eq!(project.assets.loaded_count(), 1, "the old scene is unloaded");
}

#[test]
fn a_reload_writes_what_the_file_changed_and_keeps_what_the_game_did() {
    let mut project = Project::new();
    let mut world = project.play(&format!(r#"{COIN}, {{ "id": "eaten" }}, {{ "id": "cut" }}"#));
    let coin = by_id(&world, "coin");
    world.get_mut::<Transform>(coin).unwrap().position.x = 9.0;
    world.get_mut::<Sprite>(coin).unwrap().layer = 8;
    world.despawn(by_id(&world, "eaten"));
    assert!(!world.reload_scenes(&project.assets));

    let edited = r##"
        { "id": "glow", "name": "Halo", "components": { "Follow": { "target": "new" } } },
        { "id": "coin", "parent": "glow", "components": {
            "Transform": { "position": [0, 1, 0], "scale": [2, 2, 2] }, "Sprite": { "color": "#0000ff", "layer": 2 } } },
        { "id": "eaten" }, { "id": "crumb", "parent": "eaten" },
        { "id": "new", "enabled": false, "components": { "Sprite": {} } }"##;
    project.scene("main.scene.json", edited).load("main.scene.json");
    assert!(world.reload_scenes(&project.assets));
    assert_eq!(names(&world), ["Halo", "coin", "new"]);
    let (transform, sprite) = (world.get::<Transform>(coin).unwrap(), world.get::<Sprite>(coin).unwrap());
    assert_eq!((transform.position.x, transform.scale.x), (9.0, 2.0));
    assert_eq!((sprite.layer, sprite.color), (8, Color::parse("#0000ff").unwrap()));
    let new = by_id(&world, "new");
    assert_eq!(get::<Follow>(&world, "glow").target, new);
    assert!(!world.has::<Collider>(coin) && world.has::<Sprite>(new) && !world.is_enabled(new));
}

#[test]
fn a_reloaded_prefab_changes_every_spawned_copy() {
    let (mut project, mut world) = (Project::new(), new_world());
    let coin = project.load("coin.scene.json");
    let holders = [(); 3].map(|()| world.spawn_prefab(&project.assets, &coin, Transform::IDENTITY).unwrap());
    let edited = format!(r#"{}, {{ "id": "shadow" }}"#, COIN.replace("\"layer\": 2", "\"layer\": 3"));
    project.scene("coin.scene.json", &edited).load("coin.scene.json");
    world.spawn_prefab(&project.assets, &coin, Transform::IDENTITY).unwrap();
    assert!(world.read::<&Sprite>().map(|sprite| sprite.layer).eq([3; 4]));
    assert!(holders.iter().all(|&holder| world.find_path(Some(holder), "shadow").is_some()));
}
