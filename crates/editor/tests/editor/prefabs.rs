use egui::{Key, Modifiers};
use wigeon::math::Vec3;
use wigeon::render::Sprite;

use crate::support::{Rig, scene, write};

fn with_coins() -> Rig {
    let main = scene(
        r#"{ "id": "one", "prefab": "coin.scene.json" }, { "id": "two", "prefab": "coin.scene.json" }"#,
    );
    let coin = scene(r#"{ "id": "coin", "components": { "Sprite": { "layer": 1 } } }"#);
    Rig::with_files(&[("main.scene.json", main.as_bytes()), ("coin.scene.json", coin.as_bytes())])
}

fn layers(rig: &Rig) -> [i16; 2] {
    ["one/coin", "two/coin"].map(|id| rig.workspace().world().get::<Sprite>(rig.entity(id)).unwrap().layer)
}

#[test]
fn an_override_is_marked_and_can_be_reverted_or_applied() {
    let mut rig = with_coins();
    rig.select(&["one/coin"]);
    assert!(!rig.has("Revert Layer"));
    rig.enter("Layer", "5");
    assert_eq!(layers(&rig), [5, 1]);
    rig.click("Revert Layer");
    assert_eq!(layers(&rig), [1, 1]);

    rig.enter("Layer", "7");
    rig.click("Apply to prefab");
    assert_eq!(layers(&rig), [7, 7]);
    assert!(rig.read("coin.scene.json").contains("\"layer\": 7") && !rig.text().contains("overrides"));
}

#[test]
fn a_component_that_an_override_removes_can_be_brought_back() {
    let mut rig = with_coins();
    rig.select(&["one/coin"]);
    rig.click("More for Sprite");
    rig.click("Remove component");
    assert!(!rig.workspace().world().has::<Sprite>(rig.entity("one/coin")));
    rig.click("Bring back Sprite");
    assert_eq!(layers(&rig), [1, 1]);
}

#[test]
fn placements_follow_a_prefab_that_is_opened_and_saved() {
    let mut rig = with_coins();
    rig.select(&["one"]);
    rig.click("Open prefab");
    rig.click("coin");
    rig.enter("Layer", "3");
    rig.press(Modifiers::COMMAND, Key::S);
    rig.click("Scene main");
    assert_eq!(layers(&rig), [3, 3]);
}

#[test]
fn overrides_whose_target_is_deleted_are_reported_and_kept() {
    let mut rig = with_coins();
    rig.select(&["one/coin"]);
    rig.enter("Layer", "5");
    write(&rig.file("coin.scene.json"), scene(r#"{ "id": "gem" }"#).as_bytes());
    rig.wait_until("the prefab has changed", |rig| rig.workspace().entity("one/gem").is_some());
    rig.select(&["one"]);
    assert!(rig.says("no longer has “coin”") && rig.text().contains("\"layer\": 5"));
    rig.click("Drop the overrides of coin");
    assert!(!rig.text().contains("overrides"));
}

#[test]
fn a_prefab_made_of_a_selection_leaves_the_scene_as_it_looked_and_references_follow() {
    let mut rig = Rig::with_scene(
        r#"{ "id": "camera", "components": { "CameraFollow": { "target": "duck" } } },
           { "id": "duck", "components": { "Transform": { "position": [4, 1, 0] }, "CameraFollow": { "target": "camera" } } },
           { "id": "chick", "components": { "Transform": { "position": [6, 1, 0] }, "CameraFollow": { "target": "duck" } } }"#,
    );
    let before = rig.text();
    rig.select(&["duck", "chick"]);
    rig.command("Make prefab");
    rig.type_in("birds/family");
    let family = rig.workspace().id_of(rig.workspace().selection().primary().unwrap()).unwrap();
    let [duck, chick] = ["duck", "chick"].map(|id| rig.entity(&format!("{family}/{id}")));
    let (world, camera) = (rig.workspace().world(), rig.entity("camera"));
    assert_eq!(world.pose(chick).unwrap().translation(), Vec3::new(6.0, 1.0, 0.0));
    let target = |entity| world.get::<wigeon::anim::CameraFollow>(entity).unwrap().target;
    assert_eq!([camera, duck, chick].map(target), [duck, camera, duck]);
    assert!(!rig.read("birds/family.scene.json").contains("\"camera\""));
    rig.undo();
    assert_eq!(rig.text(), before);
}

#[test]
fn a_scene_cannot_be_placed_in_itself() {
    let mut rig = with_coins();
    rig.drag(rig.at("main.scene.json"), rig.at("The scene's root"));
    assert!(rig.says("cannot contain itself") && !rig.workspace().scene().is_unsaved());
}
