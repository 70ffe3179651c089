use egui::{Key, Modifiers, vec2};
use wigeon::scene::Edit;

use crate::support::{Rig, scene};

const DUCKS: &str = r##"
    { "id": "duck", "components": { "Transform": { "position": [1, 2, 0], "rotation": [0, 0, 270] }, "Sprite": { "color": "#ff0000" } } },
    { "id": "drake", "components": { "Transform": { "position": [3, 4, 0] }, "Sprite": {}, "Collider2d": {} } }"##;

pub(crate) const SVG: &[u8] = br##"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100"><rect width="200" height="100" fill="#fc0"/></svg>"##;

#[test]
fn looking_at_every_component_changes_nothing_even_where_data_is_out_of_range() {
    let mut rig = Rig::with_scene(
        r#"{ "id": "odd", "components": { "Camera": { "fov": 500, "height": 0.123456789, "colour": 1 }, "Quacker": { "volume": 11 } } }"#,
    );
    let names: Vec<_> = rig.workspace().world().registry().iter().map(|kind| kind.name()).collect();
    rig.select(&["odd"]);
    assert!(rig.says("500 is out of range") && rig.says("unknown field “colour”") && rig.has("volume: 11"));
    rig.click("Height");
    rig.press(Modifiers::NONE, Key::Enter);
    assert!(!rig.workspace().scene().is_unsaved());

    for name in names.into_iter().filter(|name| !["Transform", "Camera"].contains(name)) {
        let add =
            Edit::AddComponent { entity: "odd".into(), component: name.into(), value: Default::default() };
        assert!(rig.workspace_mut().edit("Add", add), "{name}");
        let text = rig.text();
        rig.settle();
        assert_eq!(rig.text(), text, "{name}");
        rig.undo();
        assert!(!rig.workspace().scene().is_unsaved(), "{name}");
    }
}

#[test]
fn a_drag_is_one_step_and_escape_takes_it_back() {
    let mut rig = Rig::with_scene(DUCKS);
    rig.select(&["duck"]);
    let (before, from) = (rig.text(), rig.at("Position X"));
    rig.drag(from, from + vec2(100.0, 0.0));
    assert_eq!(rig.field("duck", "Transform.position"), "[2, 2, 0]");
    rig.undo();
    assert_eq!(rig.text(), before);

    rig.ui.drag_at(from);
    rig.ui.hover_at(from + vec2(50.0, 0.0));
    rig.settle();
    assert_ne!(rig.text(), before);
    rig.press(Modifiers::NONE, Key::Escape);
    rig.ui.hover_at(from + vec2(80.0, 0.0));
    rig.ui.drop_at(from);
    rig.settle();
    assert!(rig.text() == before && !rig.workspace().scene().is_unsaved());
}

#[test]
fn typed_numbers_may_be_sums_are_kept_within_limits_and_leave_the_other_axes_as_written() {
    let mut rig = Rig::with_scene(DUCKS);
    rig.select(&["duck"]);
    rig.enter("Rotation X", "10 + 2 * 2,5");
    assert_eq!(rig.field("duck", "Transform.rotation"), "[15, 0, 270]");
    rig.enter("Layer", "99999.5");
    assert_eq!(rig.field("duck", "Sprite.layer"), "32767");
    let before = rig.text();
    ["duck", "1/0", "NaN", "-"].into_iter().for_each(|nonsense| rig.enter("Position Y", nonsense));
    assert_eq!(rig.text(), before);
}

#[test]
fn what_is_being_typed_is_entered_by_saving_and_never_reaches_the_next_entity() {
    let mut rig = Rig::with_scene(DUCKS);
    rig.click("duck");
    rig.click("Position X");
    rig.ui.event(egui::Event::Text("7".into()));
    rig.press(Modifiers::COMMAND, Key::S);
    assert!(rig.read("main.scene.json").contains("[7, 2, 0]"));
    rig.click("Position X");
    rig.ui.event(egui::Event::Text("8".into()));
    rig.click("drake");
    assert_eq!(
        [rig.field("duck", "Transform.position"), rig.field("drake", "Transform.position")],
        ["[8, 2, 0]", "[3, 4, 0]"]
    );
}

#[test]
fn several_entities_are_edited_at_once_in_what_they_share() {
    let mut rig = Rig::with_scene(DUCKS);
    let before = rig.text();
    rig.select(&["duck", "drake"]);
    assert!(rig.has("Sprite section") && !rig.has("Collider 2D section"));
    rig.enter("Position Y", "9");
    assert_eq!(
        [rig.field("duck", "Transform.position"), rig.field("drake", "Transform.position")],
        ["[1, 9, 0]", "[3, 9, 0]"]
    );
    rig.undo();
    assert_eq!(rig.text(), before);
}

#[test]
fn flags_colours_choices_and_options_have_widgets_and_can_be_reset() {
    let mut rig = Rig::with_scene(DUCKS);
    rig.select(&["duck"]);
    rig.click("Flip X");
    rig.enter("Color", "00ff00");
    rig.click("Blend");
    rig.click("Add");
    rig.click("Has region");
    rig.enter("Region max X", "16");
    assert_eq!(
        rig.field("duck", "Sprite"),
        r##"{"blend": "add", "color": "#00ff00", "flip_x": true, "region": {"max": [16, 0], "min": [0, 0]}}"##
    );
    rig.enter("Color", "greenish");
    assert!(rig.says("Sprite.color"));
    rig.click("Reset Color");
    assert_eq!(rig.field("duck", "Sprite.color"), "null");
}

#[test]
fn components_are_added_and_removed_and_an_enum_shows_its_data() {
    let mut rig = Rig::with_scene(r#"{ "id": "duck" }"#);
    rig.select(&["duck"]);
    rig.enter("Add component", "collider 2");
    rig.click("Shape");
    rig.click("Circle");
    rig.enter("Shape radius", "2");
    assert_eq!(rig.field("duck", "Collider2d.shape"), r#"{"circle": {"radius": 2}}"#);
    rig.click("More for Collider 2D");
    rig.click("Remove component");
    assert_eq!(rig.field("duck", "Collider2d"), "null");
}

#[test]
fn lists_grow_and_shrink() {
    let mut rig = Rig::with_scene(r#"{ "id": "duck", "components": { "Tags": ["bird"] } }"#);
    rig.select(&["duck"]);
    rig.click("Add to Tags");
    rig.enter("Tags 2", "hungry");
    rig.click("Remove Tags 1");
    assert_eq!(rig.field("duck", "Tags"), r#"["hungry"]"#);
}

#[test]
fn a_point_of_a_curve_is_dragged_in_one_step() {
    let mut rig = Rig::with_scene(
        r#"{ "id": "smoke", "components": { "Trail": { "width_over_life": [[0, 1], [1, 0]] } } }"#,
    );
    rig.select(&["smoke"]);
    let (before, [first, last]) =
        (rig.text(), [1, 2].map(|it| rig.at(&format!("Width over life point {it}"))));
    rig.drag(last, first.lerp(last, 0.5));
    assert_eq!(rig.field("smoke", "Trail.width_over_life"), "[[0, 1], [0.5, 0.5]]");
    rig.undo();
    assert_eq!(rig.text(), before);
}

fn with_script() -> Rig {
    let script = b"local Duck = { speed = 4, home = vector.zero, prey = field.entity(), call = field.asset(), bag = { seeds = 1, worms = 2 } }\nreturn Duck";
    let main = scene(
        r#"{ "id": "duck", "components": { "Script": { "source": "duck.luau" } } }, { "id": "frog", "components": { "Sprite": {} } }"#,
    );
    Rig::with_files(&[
        ("main.scene.json", main.as_bytes()),
        ("duck.luau", script),
        ("duck.svg", SVG),
        ("quiet.luau", b"return {}"),
    ])
}

#[test]
fn a_script_shows_the_fields_that_it_declares_and_follows_its_file() {
    let mut rig = with_script();
    rig.select(&["duck"]);
    rig.enter("Speed", "6");
    rig.enter("Home Y", "3");
    rig.drag(rig.at("frog"), rig.at("Prey"));
    rig.enter("Call", "duck.svg");
    assert_eq!(
        rig.field("duck", "Script.fields"),
        r#"{"call": {"$asset": "duck.svg"}, "home": [0, 3, 0], "prey": {"$entity": "frog"}, "speed": 6}"#
    );
    rig.enter("Bag worms", "5");
    assert_eq!(rig.field("duck", "Script.fields.bag"), r#"{"seeds": 1, "worms": 5}"#);
    rig.click("Add another script");
    rig.enter("Source 2", "quiet");
    rig.enter("Speed", "7");
    assert_eq!(
        [rig.field("duck", "Script[0].fields.speed"), rig.field("duck", "Script[1].source")],
        ["7", "\"quiet.luau\""]
    );
    crate::support::write(&rig.file("quiet.luau"), b"return { depth = 1 }");
    rig.wait_until("the new field is shown", |rig| rig.has("Depth"));
}

#[test]
fn an_asset_field_takes_only_its_kind_from_a_drop_or_the_picker() {
    let mut rig = with_script();
    rig.select(&["frog"]);
    rig.drag(rig.at("duck.svg"), rig.at("Normal map"));
    assert_eq!(rig.field("frog", "Sprite"), r#"{"normal_map": "duck.svg"}"#);
    rig.enter("Texture", "duck");
    assert_eq!(rig.field("frog", "Sprite.texture"), "\"duck.svg\"");
    rig.drag(rig.at("quiet.luau"), rig.at("Texture"));
    assert_eq!(
        [rig.field("frog", "Sprite.texture"), rig.field("frog", "Script.source")],
        ["\"duck.svg\"", "\"quiet.luau\""]
    );
}

#[test]
fn a_tooltip_has_the_doc_comment() {
    let mut rig = Rig::with_scene(DUCKS);
    rig.select(&["duck"]);
    rig.ui.hover_at(rig.at("Layer field"));
    rig.ui.run_steps(60);
    assert!(rig.says("Higher layers draw on top"));
}

#[test]
fn a_drag_in_the_colour_picker_is_one_step() {
    let mut rig = Rig::with_scene(DUCKS);
    rig.select(&["duck"]);
    let before = rig.text();
    rig.click("Pick color");
    assert_eq!(rig.text(), before);
    rig.drag(rig.at("Hue") - vec2(50.0, 0.0), rig.at("Hue"));
    assert_eq!(rig.field("duck", "Sprite.color"), "\"#00ffff\"");
    rig.enter("Alpha", "128");
    assert_eq!(rig.field("duck", "Sprite.color"), "\"#00ffff80\"");
    rig.press(Modifiers::NONE, Key::Escape);
    (0..2).for_each(|_| rig.undo());
    assert_eq!(rig.text(), before);
}

#[test]
fn a_text_can_have_several_lines() {
    let mut rig = Rig::with_scene(r#"{ "id": "sign", "components": { "Text": { "text": "Pond" } } }"#);
    rig.select(&["sign"]);
    rig.click("Text");
    rig.press(Modifiers::SHIFT, Key::Enter);
    rig.ui.event(egui::Event::Text("ahead".into()));
    rig.press(Modifiers::NONE, Key::Enter);
    assert_eq!(rig.field("sign", "Text.text"), r#""Pond\nahead""#);
    rig.screenshot("text");
}
