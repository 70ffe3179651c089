//! Moving, turning, scaling and resizing in the Scene panel.

use egui::{Key, Modifiers, Pos2, vec2};
use wigeon::math::vec3;

use crate::support::Rig;
use crate::viewport::{SOLID_CAMERA, sprite};

impl Rig {
    /// Drags a grip by so many metres.
    fn pull(&mut self, grip: &str, x: f32, y: f32) {
        let from = self.at(grip);
        self.drag(from, from + (self.seen(x, y) - self.seen(0.0, 0.0)));
    }

    /// Drags the Z ring anticlockwise about `centre`.
    fn turn(&mut self, centre: Pos2, degrees: f32) {
        let from = self.at("Rotate about Z");
        self.drag(from, centre + egui::emath::Rot2::from_angle(-degrees.to_radians()) * (from - centre));
    }

    fn with_selected(entities: &str, ids: &[&str], tool: Key) -> Self {
        let mut rig = Self::with_scene(entities).loaded();
        rig.select(ids);
        rig.press(Modifiers::NONE, tool);
        rig
    }
}

fn under_parent(transform: &str) -> String {
    format!(
        r#"{{ "id": "parent", "components": {{ "Transform": {{ {transform} }} }} }},
        {{ "id": "child", "parent": "parent", "components": {{ "Sprite": {{}}, "Transform": {{ "position": [0, 0, 0.123456] }} }} }}"#
    )
}

#[test]
fn a_drag_moves_along_one_axis_as_one_undo_step_and_escape_takes_it_back() {
    let mut rig = Rig::with_selected(&sprite("duck", 1.0, 0.123456, ""), &["duck"], Key::W);
    let before = rig.workspace().scene().document().to_text();
    rig.pull("Move along X", 2.0, 1.0);
    assert_eq!(rig.field("duck", "Transform.position"), "[3, 0.123456, 0]");
    rig.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(rig.workspace().scene().document().to_text(), before);

    let from = rig.at("Move along Y");
    rig.ui.hover_at(from);
    rig.ui.drag_at(from);
    rig.ui.hover_at(from - vec2(0.0, 40.0));
    rig.press(Modifiers::NONE, Key::Escape);
    rig.ui.hover_at(from - vec2(0.0, 60.0));
    rig.ui.drop_at(from - vec2(0.0, 60.0));
    rig.settle();
    assert_eq!((rig.workspace().scene().document().to_text(), rig.picked()), (before, vec!["duck".into()]));
}

#[test]
fn snapping_lands_on_the_grid_and_ctrl_does_the_opposite() {
    let mut rig = Rig::with_selected(&sprite("duck", 0.1, 0.1, ""), &["duck"], Key::W);
    rig.holding(Modifiers::COMMAND, |rig| rig.pull("Move freely", 1.3, 2.1));
    assert_eq!(rig.field("duck", "Transform.position"), "[1.5, 2, 0]");
    rig.click("Snap");
    rig.holding(Modifiers::COMMAND, |rig| rig.pull("Move along X", 1.2, 0.0));
    assert_eq!(rig.field("duck", "Transform.position"), "[2.7, 2, 0]");
    rig.click("Rotate tool");
    rig.turn(rig.seen(2.7, 2.0), 40.0);
    assert_eq!(rig.field("duck", "Transform.rotation"), "[0, 0, 45]");
}

#[test]
fn local_axes_follow_the_entity() {
    let mut rig = Rig::with_selected(
        &under_parent(r#""rotation": [0, 0, 90], "scale": [2, 2, 1]"#),
        &["child"],
        Key::W,
    );
    rig.click("Local axes");
    rig.pull("Move along X", 1.0, 2.0);
    assert_eq!(rig.field("child", "Transform.position"), "[1, 0, 0.123456]");
}

#[test]
fn several_turn_and_scale_about_their_middle() {
    let pair = [sprite("a", -2.0, 0.0, ""), sprite("b", 2.0, 0.0, "")].join(",");
    let mut rig = Rig::with_selected(&pair, &["a", "b"], Key::E);
    rig.turn(rig.seen(0.0, 0.0), 90.0);
    assert_eq!(
        [rig.field("a", "Transform.position"), rig.field("b", "Transform.rotation")],
        ["[0, -2, 0]", "[0, 0, 90]"]
    );

    rig.click("Scale tool");
    let (middle, grip) = (rig.seen(0.0, 0.0), rig.at("Scale along X"));
    rig.drag(grip, middle.lerp(grip, 1.5));
    assert_eq!(
        [rig.field("a", "Transform.position"), rig.field("b", "Transform.scale")],
        ["[0, -3, 0]", "[1.5, 1, 1]"]
    );
}

#[test]
fn under_a_scale_of_zero_the_other_axes_still_work() {
    let mut rig = Rig::with_selected(&under_parent(r#""scale": [2, 0, 0]"#), &["child"], Key::W);
    rig.pull("Move freely", 2.0, 2.0);
    assert_eq!(rig.field("child", "Transform.position"), "[1, 0, 0.123456]");

    rig.select(&["parent"]);
    rig.click("Scale tool");
    let (middle, grip) = (rig.seen(0.0, 0.0), rig.at("Scale along Y"));
    rig.drag(grip, middle.lerp(grip, 2.0));
    assert_eq!(rig.field("parent", "Transform.scale"), "[2, 1, 0]");
    rig.tap(rig.seen(2.6, -0.3));
    assert_eq!(rig.picked(), ["child"]);
    rig.click("Show the console");
    assert!(rig.has("No messages"));
}

#[test]
fn under_a_mirrored_and_stretched_parent_it_turns_the_way_that_the_pointer_does() {
    let mut rig = Rig::with_selected(&under_parent(r#""scale": [-3, 1, 1]"#), &["child"], Key::E);
    rig.turn(rig.seen(0.0, 0.0), 30.0);
    assert_eq!(
        [rig.field("child", "Transform.rotation"), rig.field("child", "Transform.scale")],
        ["[0, 0, -30]", "null"]
    );
}

#[test]
fn in_3d_the_point_that_was_gripped_stays_under_the_pointer() {
    let mut rig = Rig::with_selected(&format!(r#"{SOLID_CAMERA}, {{ "id": "spot" }}"#), &["spot"], Key::W);
    let to = rig.workspace().seen_at(vec3(0.0, 0.0, 1.0)).unwrap() - rig.seen(0.0, 0.0);
    rig.drag(rig.at("Move along Z"), rig.at("Move along Z") + to);
    let place = rig.place_of("spot");
    assert!(place.x == 0.0 && place.y == 0.0 && (0.5..1.0).contains(&place.z), "{place}");

    let goal = rig.at("Move in XZ") + vec2(60.0, 10.0);
    rig.drag(rig.at("Move in XZ"), goal);
    assert!(rig.place_of("spot").y == 0.0 && rig.at("Move in XZ").distance(goal) < 4.0);
}

#[test]
fn knobs_resize_colliders_sprites_lights_and_cameras() {
    let mut rig = Rig::with_selected(
        r#"{ "id": "box", "components": { "Collider2d": {}, "Sprite": {} } },
        { "id": "ball", "components": { "Collider2d": { "shape": { "circle": { "radius": 1 } } } } },
        { "id": "hull", "components": { "Collider2d": { "shape": { "convex_hull": { "points": [[0, 2], [-2, 0], [2, 0]] } } } } },
        { "id": "lamp", "components": { "Light2d": { "range": 3 } } }, { "id": "camera", "components": { "Camera": {} } }"#,
        &[],
        Key::Q,
    );
    for (id, knob, [x, y], field, expected) in [
        ("box", "Collider size, right", [2.0, 0.5], "Collider2d.shape.box.size", "[3, 1]"),
        ("box", "Collider size, top", [0.0, 1.0], "Collider2d.offset", "[1, 0.5]"),
        ("box", "Sprite size, bottom left", [-1.0, -2.0], "Transform.position", "[-0.5, -1, 0]"),
        ("ball", "Collider radius, left", [5.0, 0.0], "Collider2d.shape.circle.radius", "0.01"),
        ("hull", "Collider corner 1", [1.0, 1.0], "Collider2d.shape.convex_hull.points[0]", "[1, 3]"),
        ("lamp", "Light range, top", [0.0, 1.5], "Light2d.range", "4.5"),
        ("camera", "Camera height, bottom", [0.0, 1.0], "Camera.height", "8"),
    ] {
        rig.select(&[id]);
        rig.pull(knob, x, y);
        assert_eq!(rig.field(id, field), expected, "{knob}");
    }
}

#[test]
fn a_widget_is_picked_moved_and_resized_in_its_own_units() {
    let mut rig = Rig::with_scene(
        r#"{ "id": "ok", "components": { "Button": { "text": "OK" }, "Layout": { "anchor": "center", "width": 288, "height": 144 } } }"#,
    )
    .loaded();
    rig.tap(rig.seen(1.0, 0.5));
    assert_eq!(rig.picked(), ["ok"]);
    // The camera's 10 m are the screen's 720 units.
    rig.pull("Widget size, right", 1.0, 0.0);
    assert_eq!([rig.field("ok", "Layout.width"), rig.field("ok", "Layout.offset")], ["360", "[36, 0]"]);
    assert!(rig.at("Widget size, left").distance(rig.seen(-2.0, 0.0)) < 1.0);
    rig.pull("Move widget", 0.0, 2.0);
    assert_eq!([rig.field("ok", "Layout.offset"), rig.field("ok", "Transform")], ["[36, -144]", "null"]);
}

#[test]
fn knobs_resize_a_solid_collider_and_a_spot_light() {
    let entities = r#"{ "id": "box", "components": { "Collider3d": {}, "Transform": { "scale": [2, 2, 2] } } },
        { "id": "lamp", "components": { "Light": { "kind": "spot", "range": 2 } } }"#;
    let mut rig = Rig::with_selected(&format!("{SOLID_CAMERA}, {entities}"), &[], Key::Q);
    for (id, knob, to, field, expected) in [
        ("box", "Collider size, front", vec3(0.0, 0.0, 3.0), "Collider3d.shape.box.size", "[1, 1, 2]"),
        ("lamp", "Light angle, top", vec3(0.0, 1.732, -1.732), "Light.angle", "90"),
        ("lamp", "Light range, back", vec3(0.0, 0.0, -4.0), "Light.range", "4"),
    ] {
        rig.select(&[id]);
        rig.drag(rig.at(knob), rig.workspace().seen_at(to).unwrap());
        assert_eq!(rig.field(id, field), expected, "{knob}");
    }
}
