//! A tour of the Scene and Game panels. With `WIGEON_SCREENSHOTS` set to a folder, it leaves pictures there.

use egui::{Key, Modifiers};

use crate::support::Rig;

fn select_with(rig: &mut Rig, component: &str) {
    let world = rig.workspace().world();
    let kind = world.registry().get(component).unwrap();
    let entity = world.depth_first().find(|&it| kind.get(world, it).is_some());
    rig.workspace_mut().selection_mut().set(entity);
    rig.settle();
}

fn play_a_little(rig: &mut Rig, name: &str) {
    rig.click("Profiler");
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
    rig.screenshot("scene-2d-colliders");
    play_a_little(&mut rig, "play-2d");
}

#[test]
fn a_3d_project_is_looked_at_and_played() {
    let mut rig = Rig::with_copy_of("crates/cli/templates/3d");
    std::fs::write(rig.file("gulp.wav"), include_bytes!("../../../cli/templates/2d/assets/gulp.wav"))
        .unwrap();
    select_with(&mut rig, "Character3d");
    rig.screenshot("scene-3d");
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
