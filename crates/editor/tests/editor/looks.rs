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
