//! A tour of the Scene and Game panels. With `WIGEON_SCREENSHOTS` set to a folder, it leaves pictures there.

use egui::{Key, Modifiers};
use wigeon::prelude::{Character2d, Entity, Tilemap};

use crate::support::Rig;

fn select_with(rig: &mut Rig, component: &str) {
    let world = rig.workspace().world();
    let kind = world.registry().get(component).unwrap();
    let entity = world.depth_first().find(|&it| kind.get(world, it).is_some());
    rig.workspace_mut().selection_mut().set(entity);
    rig.settle();
}

fn play_a_little(rig: &mut Rig, name: &str) {
    rig.click("Profiler tab");
    rig.press(Modifiers::NONE, Key::F5);
    rig.ui.run_steps(40);
    rig.press(Modifiers::NONE, Key::F6);
    rig.screenshot(name);
    assert!(rig.workspace().steps_played() > Some(40) && rig.says("scripts: "));
    rig.press(Modifiers::NONE, Key::F8);
    assert!(!rig.workspace().scene().is_unsaved());
}

#[test]
fn a_2d_project_is_looked_at_and_played() {
    let mut rig = Rig::with_copy_of("examples/playground");
    select_with(&mut rig, "Character2d");
    rig.screenshot("scene-2d");
    rig.click("Show all colliders");
    rig.click("Rotate tool");
    let ring = rig.at("Rotate about Z");
    rig.ui.hover_at(ring);
    rig.ui.drag_at(ring);
    rig.ui.hover_at(ring + egui::vec2(90.0, 10.0));
    rig.settle();
    rig.screenshot("scene-2d-colliders");
    rig.press(Modifiers::NONE, Key::Escape);
    rig.ui.drop_at(ring);
    play_a_little(&mut rig, "play-2d");
}

#[test]
fn a_3d_project_is_looked_at_and_played() {
    let mut rig = Rig::with_copy_of("crates/cli/templates/3d");
    std::fs::write(rig.file("gulp.wav"), include_bytes!("../../../cli/templates/2d/assets/gulp.wav"))
        .unwrap();
    select_with(&mut rig, "Character3d");
    rig.screenshot("scene-3d");
    rig.click("Frame selection");
    rig.screenshot("scene-3d-near");
    rig.click("Rotate tool");
    select_with(&mut rig, "Light");
    rig.click("Frame selection");
    rig.screenshot("scene-3d-light");
    play_a_little(&mut rig, "play-3d");
}

#[test]
fn a_menu_is_shown_where_it_can_be_edited() {
    let mut rig = Rig::with_copy_of("examples/menus");
    select_with(&mut rig, "Button");
    rig.screenshot("scene-widgets");
    assert!(rig.has("Widget size, right") && !rig.has("Move along X"));
}

#[test]
fn a_host_and_a_client_play_together_and_the_bytes_of_each_field_are_listed() {
    let mut rig = Rig::with_copy_of("examples/lanterns");
    rig.click("Network tab");
    rig.enter("Clients", "1");
    rig.press(Modifiers::NONE, Key::F5);
    let ducks = |rig: &Rig| {
        let world = rig.workspace().world();
        let all = world.read::<Entity>().with::<Character2d>();
        all.map(|duck| world.pose(duck).unwrap().translation()).collect::<Vec<_>>()
    };
    rig.wait_until("the client has joined", |rig| ducks(rig).len() == 2);
    rig.ui.run_steps(20);

    let before = ducks(&rig);
    rig.click("Client 1");
    rig.ui.key_down(Key::D);
    rig.ui.run_steps(60);
    let after = ducks(&rig);
    assert!(after[0] == before[0] && after[1].x > before[1].x + 0.5, "{before:?} became {after:?}");
    assert!(rig.says("Transform.position: ") && !rig.has("Timeline"));
    rig.screenshot("network");
}

#[test]
fn a_terrain_is_tried_out_on_a_map_and_leaves_no_trace() {
    let mut rig = Rig::with_copy_of("examples/cavern").loaded();
    let before = rig.read("cave.tilemap.json");
    rig.press(Modifiers::NONE, Key::B);
    rig.click("Rock");
    rig.click("rock");
    rig.ui.hover_at(rig.at("Viewport"));
    rig.screenshot("tiles");
    rig.click("Show 2D lighting");
    rig.screenshot("tiles-unlit");
    rig.press(Modifiers::NONE, Key::W);
    assert!(rig.workspace().world().read::<&Tilemap>().all(|it| it.edits.is_empty()));
    assert_eq!(rig.read("cave.tilemap.json"), before);
}
