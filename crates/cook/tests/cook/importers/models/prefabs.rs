//! Models that are placed in scenes.

use wigeon_assets::{Assets, Memory, Pack, Vfs};
use wigeon_cook::Processors;
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_core::Color;
use wigeon_model::Model;
use wigeon_scene::{Scene, Transform, World};

use super::files::puppet;
use super::settings::yard;
use super::*;
use crate::support::{TestProject, errors, explained, warnings};

const LEVEL: &str = r##"{"format": 1, "entities": [
    {"id": "yard", "prefab": "yard.gltf", "overrides": {"Fence": {"Model": {"color": "#f00"}}}},
    {"id": "ball", "parent": "yard/Start", "components": {"Model": {"source": "engine/sphere"}}}]}"##;

fn world() -> World {
    let mut world = World::new();
    world.register::<Model>();
    world
}

fn project() -> TestProject {
    let mut project = TestProject::new(&[("yard.gltf", &yard()), ("level.scene.json", LEVEL)]);
    project.processors =
        Processors::standard().with(SceneProcessor::new(world().registry().clone()).strict());
    project
}

fn loaded(project: &TestProject, path: &str, on_top: Memory) -> World {
    let (assets, mut world) = (Assets::default(), world());
    wigeon_model::add_primitives(&on_top).unwrap();
    assets.vfs().mount(Pack::open(project.pack_path()).unwrap(), Vfs::GAME);
    assets.vfs().mount(on_top, Vfs::GAME + 1);
    world.spawn_prefab(&assets, &assets.load::<Scene>(path).unwrap(), Transform::IDENTITY).unwrap();
    world.update_poses();
    world
}

fn ball_position(project: &TestProject, on_top: Memory) -> Vec3 {
    let world = loaded(project, "level.scene.json", on_top);
    world.pose(world.find("ball").unwrap()).unwrap().translation()
}

#[test]
fn each_node_is_an_entity_that_takes_overrides_and_children() {
    let project = project();
    let report = project.cook();
    assert_eq!([errors(&report), warnings(&report)].concat(), [""; 0]);
    let world = loaded(&project, "level.scene.json", Memory::new("nothing"));
    let fence: &Model = world.get(world.find("Fence").unwrap()).unwrap();
    assert_eq!(
        (fence.source.path().unwrap().as_str(), fence.color),
        ("yard.gltf#Plank", Color::hex(0xff0000))
    );
    assert_near(ball_position(&project, Memory::new("nothing")), [5.0, 2.0, 0.0]);

    let spawned = loaded(&project, "yard.gltf#prefab", Memory::new("nothing"));
    assert_eq!(spawned.read::<&Model>().count(), 2);
}

#[test]
fn a_scene_follows_the_settings_of_the_model_that_it_places() {
    let project = project();
    project.cook();
    project.write("yard.gltf.meta", r#"{"scale": 2}"#);
    assert_eq!(explained(&project.cook())[0], "level.scene.json: its dependency yard.gltf changed");
    assert_near(ball_position(&project, Memory::new("nothing")), [10.0, 4.0, 0.0]);
    project.remove("yard.gltf.meta");
    project.configure("[[rules]]\nfiles = \"*.gltf\"\nscale = 3");
    project.cook();
    assert_near(ball_position(&project, Memory::new("nothing")), [15.0, 6.0, 0.0]);
    project.assert_equals_clean_cook();
    assert!(project.cook().cooked.is_empty());
}

#[test]
fn a_mod_that_replaces_a_model_reaches_the_scenes_that_place_it() {
    let project = project();
    project.cook();
    let (larger, replacement) =
        (Imported::new("yard.gltf", &yard(), r#"{"scale": 4}"#).0, Memory::new("a mod"));
    larger
        .parts
        .into_iter()
        .chain([(larger.path, larger.cooked)])
        .for_each(|(path, cooked)| replacement.insert(path, cooked));
    assert_near(ball_position(&project, replacement), [20.0, 8.0, 0.0]);
}

#[test]
fn a_lost_node_and_a_broken_model_are_reported_in_the_scene() {
    let project = project();
    project.write("yard.gltf", yard().replace("Fence", "Fences"));
    assert_says(
        &errors(&project.cook())[0],
        &["level.scene.json:2", "no entity `Fence`", "did you mean `Fences`?"],
    );
    project.write("yard.gltf", "{}");
    assert_says(&errors(&project.cook())[0], &["level.scene.json:2", "yard.gltf", "asset.version"]);
}

#[test]
fn an_animated_model_is_one_entity_with_its_markers_and_cameras() {
    let (file, rest) = puppet();
    let prefab: Scene = Imported::gltf(&file.text(rest)).part("prefab");
    assert_eq!((prefab.len(), prefab.assets()), (3, &["model.gltf".parse().unwrap()][..]));
    assert_eq!(prefab.components(), ["Model", "Attachment", "Camera"]);
    let bare: Scene = Imported::new("a.gltf", &file.text(rest), r#"{"cameras": false}"#).part("prefab");
    assert_eq!(bare.components(), ["Model", "Attachment"]);
}
