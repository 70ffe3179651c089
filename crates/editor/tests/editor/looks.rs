//! A tour of real projects. With `WIGEON_SCREENSHOTS` set to a folder, it leaves pictures there.

use std::rc::Rc;

use egui::{Key, Modifiers};
use wigeon::scene::Entity;

use crate::support::Rig;

fn select_with(rig: &mut Rig, component: &str) -> Entity {
    let world = rig.workspace().world();
    let kind = world.registry().get(component).unwrap();
    let entity = world.depth_first().find(|&it| kind.get(world, it).is_some()).unwrap();
    rig.workspace_mut().selection_mut().set([entity]);
    rig.settle();
    entity
}

fn show_asset(rig: &mut Rig, name: &str) {
    rig.press(Modifiers::COMMAND, Key::O);
    rig.type_in(name);
}

#[test]
fn a_2d_project_is_toured_and_left_unchanged() {
    crate::shell::picker(Rc::new(tempfile::TempDir::new().unwrap())).screenshot("picker");
    let mut rig = Rig::with_copy_of("examples/playground");
    select_with(&mut rig, "Character2d");
    rig.screenshot("2d");
    rig.click("Entity");
    rig.click("Create");
    select_with(&mut rig, "Joint2d");
    rig.screenshot("menu");
    rig.press(Modifiers::NONE, Key::Escape);
    show_asset(&mut rig, "duck.svg");
    rig.click("Find uses");
    rig.wait_until("the search is over", |rig| !rig.says("Searching"));
    rig.screenshot("texture");
    show_asset(&mut rig, "duck.luau");
    rig.press(Modifiers::COMMAND, Key::K);
    rig.screenshot("palette");
    assert!(!rig.workspace().scene().is_unsaved());
}

#[test]
fn a_3d_project_is_toured_and_left_unchanged() {
    let mut rig = Rig::with_copy_of("crates/cli/templates/3d");
    select_with(&mut rig, "Animator");
    rig.screenshot("3d");
    show_asset(&mut rig, "duck.glb");
    rig.wait_until("its clips are known", |rig| rig.has("Time in the animation"));
    rig.enter("Time in the animation", "0.2");
    rig.screenshot("model");
    show_asset(&mut rig, "gem.material");
    rig.click("Pick color");
    rig.screenshot("material");
    assert!(!rig.workspace().scene().is_unsaved() && !rig.file("duck.glb.meta").exists());
}

#[test]
fn a_project_in_trouble_says_so_in_each_panel() {
    let main = crate::support::scene(
        r#"{ "id": "fire", "components": { "Trail": { "width_over_life": [[0, 0.2], [0.3, 1], [1, 0]] }, "Sprite": { "texture": "ash.png" } } },
           { "id": "nest", "prefab": "nest.scene.json", "overrides": { "egg": { "Circle": { "radius": 2 } } } }"#,
    );
    let nest = crate::support::scene(
        r#"{ "id": "egg", "components": { "Circle": {}, "Script": { "source": "egg.luau" }, "Tags": ["round"] } }"#,
    );
    let mut rig = Rig::with_files(&[
        ("main.scene.json", main.as_bytes()),
        ("nest.scene.json", nest.as_bytes()),
        ("egg.luau", b"local Egg = {}\n\nfunction Egg:start(\n"),
    ]);
    rig.click("Show the console");
    rig.select(&["nest/egg"]);
    assert!(rig.has("Revert Radius") && rig.says("egg.luau:4") && rig.says("ash.png"));
    rig.screenshot("prefab");
    rig.click("fire");
    rig.click("Sprite section");
    rig.click("Color over life stop 1");
    rig.enter("Width", "0.5");
    rig.screenshot("curves");
    rig.click("History tab");
    rig.press(Modifiers::COMMAND, Key::W);
    rig.screenshot("dialog");
}
