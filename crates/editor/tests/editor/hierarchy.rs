use egui::{Key, Modifiers, vec2};
use wigeon::math::Vec3;

use crate::support::Rig;

const POND: &str = r#"
    { "id": "pond", "components": { "Transform": { "position": [5, 0, 0], "rotation": [0, 0, 90], "scale": [2, 2, 2] } } },
    { "id": "lily", "parent": "pond", "components": { "Sprite": {} } },
    { "id": "duck", "components": { "Transform": { "position": [1, 2, 0] }, "Sprite": {} } },
    { "id": "frog" }"#;

fn order(rig: &Rig) -> Vec<String> {
    rig.workspace().scene().document().entries().map(|entry| entry.id.clone()).collect()
}

fn selected(rig: &Rig) -> Vec<String> {
    rig.workspace().selection().iter().filter_map(|entity| rig.workspace().id_of(entity)).collect()
}

#[test]
fn clicks_and_arrows_select_one_several_or_a_range() {
    let mut rig = Rig::with_scene(POND);
    rig.click("lily");
    rig.click_with(Modifiers::COMMAND, "frog");
    assert_eq!(selected(&rig), ["lily", "frog"]);
    rig.click("pond");
    rig.click_with(Modifiers::SHIFT, "duck");
    assert_eq!(selected(&rig), ["pond", "lily", "duck"]);
    rig.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(selected(&rig), ["frog"]);
    assert!(!rig.workspace().scene().is_unsaved());
}

#[test]
fn a_drag_onto_a_row_reparents_in_one_step_and_keeps_the_place_in_the_world() {
    let mut rig = Rig::with_scene(POND);
    let before = rig.text();
    rig.drag(rig.at("duck"), rig.at("pond"));
    let (world, duck) = (rig.workspace().world(), rig.entity("duck"));
    assert_eq!(world.parent(duck), Some(rig.entity("pond")));
    assert!(world.pose(duck).unwrap().translation().abs_diff_eq(Vec3::new(1.0, 2.0, 0.0), 1e-5));
    rig.undo();
    assert_eq!(rig.text(), before);
}

#[test]
fn a_drag_between_rows_reorders_and_one_into_its_own_child_does_nothing() {
    let mut rig = Rig::with_scene(POND);
    rig.drag(rig.at("pond"), rig.at("lily"));
    assert!(!rig.workspace().scene().is_unsaved());
    rig.drag(rig.at("frog"), rig.at("pond") - vec2(0.0, 9.0));
    assert_eq!(order(&rig), ["frog", "pond", "lily", "duck"]);
    assert!(rig.at("frog").y < rig.at("pond").y);
}

#[test]
fn reparenting_under_uneven_scale_warns_and_under_a_zero_scale_breaks_nothing() {
    let mut rig = Rig::with_scene(
        r#"{ "id": "wide", "components": { "Transform": { "scale": [3, 1, 1] } } },
           { "id": "flat", "components": { "Transform": { "position": [0, 1, 0], "scale": [0, 2, 1] } } },
           { "id": "duck", "components": { "Transform": { "position": [1, 2, 0], "rotation": [0, 0, 30] } } }"#,
    );
    let before = rig.text();
    rig.drag(rig.at("duck"), rig.at("wide"));
    assert!(rig.says("its shape is approximate"));
    rig.undo();
    rig.drag(rig.at("duck"), rig.at("flat"));
    assert!(rig.says("a scale is zero"));
    assert_eq!(rig.field("duck", "Transform.position"), "[1, 0.5, 0]");
    rig.undo();
    assert_eq!(rig.text(), before);
}

#[test]
fn f2_renames_and_escape_leaves_the_name() {
    let mut rig = Rig::with_scene(POND);
    rig.click("duck");
    rig.press(Modifiers::NONE, Key::F2);
    rig.ui.event(egui::Event::Text("Goose".into()));
    rig.press(Modifiers::NONE, Key::Escape);
    assert!(!rig.workspace().scene().is_unsaved());
    rig.press(Modifiers::NONE, Key::F2);
    rig.type_in("Drake");
    assert_eq!(rig.workspace().scene().document().get("duck").unwrap().shown_name(), "Drake");
}

#[test]
fn a_search_finds_names_and_components() {
    let mut rig = Rig::with_scene(POND);
    rig.enter("Search entities", "FRO");
    assert!(rig.has("frog") && !rig.has("duck"));
    rig.enter("Search entities", "sprite");
    assert!(rig.has("duck") && rig.has("lily") && !rig.has("frog"));
}

#[test]
fn hiding_and_locking_are_not_part_of_the_scene() {
    let mut rig = Rig::with_scene(POND);
    rig.click("pond");
    rig.click("Lock pond");
    rig.click("Hide pond");
    assert!(!rig.workspace().world().is_active(rig.entity("lily")));
    assert!(rig.has("Unlock pond") && !rig.workspace().scene().is_unsaved());
    rig.command("Quit");
    let mut rig = rig.reopen();
    assert!(rig.has("Unlock pond") && rig.has("Show pond"), "they are remembered");
    rig.command("Show all");
    assert!(rig.workspace().world().is_active(rig.entity("lily")));
}

#[test]
fn every_entity_that_the_menu_offers_can_be_made() {
    let mut rig = Rig::with_scene("");
    let menus = [
        ("2D", "Sprite,Text,Rectangle,Circle,Light 2D,Body 2D,Camera 2D"),
        ("3D", "Cube,Sphere,Plane,Cylinder,Capsule,Body 3D,Sun,Point light,Spot light,Environment,Camera 3D"),
        ("Interface", "Menu,Panel,Label,Button,Toggle,Slider,Image"),
        ("Effects", "Particles,Sound"),
    ];
    for (menu, name) in menus.into_iter().flat_map(|(menu, names)| names.split(',').map(move |it| (menu, it)))
    {
        ["Create an entity", menu, name].into_iter().for_each(|label| rig.click(label));
        let made = rig.workspace().selection().primary().and_then(|it| rig.workspace().world().name(it));
        assert_eq!(made, Some(name));
        rig.undo();
    }
}

#[test]
fn a_long_list_shows_only_what_is_in_sight_and_scrolls_to_the_selection() {
    let entities: Vec<_> = (0..3000).map(|number| format!(r#"{{ "id": "e{number}" }}"#)).collect();
    let mut rig = Rig::with_scene(&entities.join(","));
    assert!(rig.has("e0") && !rig.has("e100"));
    rig.select(&["e2999"]);
    assert!(rig.has("e2999") && rig.has("e2990") && !rig.has("e0"));
    rig.press(Modifiers::NONE, Key::Delete);
    assert!(rig.has("e2998") && !rig.has("e2999"));
    rig.select(&["e1"]);
    assert!(rig.has("e0"));
}

#[test]
fn the_menu_of_a_row_works_on_that_entity() {
    let mut rig = Rig::with_scene(POND);
    rig.click("frog");
    rig.right_click("duck");
    rig.screenshot("row-menu");
    ["Create child", "Empty"].into_iter().for_each(|label| rig.click(label));
    let world = rig.workspace().world();
    assert_eq!(world.children(rig.entity("duck")).count(), 1);
    rig.right_click("pond");
    rig.click("Delete");
    assert!(!rig.has("lily") && rig.has("frog"));
}
