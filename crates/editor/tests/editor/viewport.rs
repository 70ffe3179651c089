//! The Scene panel: getting about, selecting, and dropping.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, vec2};
use wigeon::math::{Vec3, vec3};

use crate::support::{Rig, scene};

pub(crate) const SOLID_CAMERA: &str = r#"{ "id": "camera", "components": { "Camera": { "projection": "perspective" },
    "Transform": { "position": [0, 4, 8], "rotation": [-25, 0, 0] } } }"#;

pub(crate) fn sprite(id: &str, x: f32, y: f32, more: &str) -> String {
    format!(
        r#"{{ "id": "{id}", "components": {{ "Transform": {{ "position": [{x}, {y}, 0] }}, "Sprite": {{ {more} }} }} }}"#
    )
}

impl Rig {
    pub(crate) fn seen(&self, x: f32, y: f32) -> Pos2 {
        self.workspace().seen_at(vec3(x, y, 0.0)).unwrap()
    }

    pub(crate) fn button(&mut self, button: PointerButton, pressed: bool, pos: Pos2) {
        self.ui.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    pub(crate) fn tap(&mut self, at: Pos2) {
        self.ui.hover_at(at);
        [true, false].into_iter().for_each(|pressed| self.button(PointerButton::Primary, pressed, at));
        self.settle();
    }

    pub(crate) fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.ui.event(Event::ModifiersChanged(modifiers));
        act(self);
        self.ui.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.ui.hover_at(from);
        self.button(button, true, from);
        (1..=4).for_each(|step| self.ui.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.button(button, false, to);
        self.settle();
    }

    pub(crate) fn picked(&self) -> Vec<String> {
        let workspace = self.workspace();
        workspace.selection().iter().filter_map(|entity| workspace.id_of(entity)).collect()
    }

    pub(crate) fn place_of(&self, id: &str) -> Vec3 {
        self.workspace().world().pose(self.entity(id)).unwrap().translation()
    }

    pub(crate) fn loaded(mut self) -> Self {
        self.wait_until("all is loaded", |rig| !rig.ui.state().is_loading());
        self
    }
}

#[test]
fn a_click_picks_the_front_sprite_and_another_the_one_behind_at_any_screen_scale() {
    let entities =
        [sprite("front", 0.0, 0.0, r#""layer": 2"#), sprite("back", 0.0, 0.0, r#""size": [6, 6]"#)];
    let mut rig = Rig::with_scene(&entities.join(","));
    for scale in [1.0, 1.5, 2.0] {
        rig.ui.set_pixels_per_point(scale);
        rig.settle();
        for (x, expected) in
            [(0.45, &["front"][..]), (0.45, &["back"]), (3.1, &[]), (-2.9, &["back"]), (5.0, &[])]
        {
            rig.tap(rig.seen(x, -0.4));
            assert_eq!(rig.picked(), expected, "at {x}, with a scale of {scale}");
        }
    }
    assert!(!rig.workspace().scene().is_unsaved());
}

#[test]
fn a_click_goes_through_a_clear_sprite() {
    let curtain = sprite("curtain", 0.0, 0.0, r##""layer": 9, "size": [6, 6], "color": "#00000000""##);
    let mut rig = Rig::with_scene(&[sprite("duck", 0.0, 0.0, ""), curtain].join(","));
    rig.tap(rig.seen(0.45, -0.4));
    assert_eq!(rig.picked(), ["duck"]);
}

#[test]
fn a_box_picks_what_it_encloses_and_shift_adds() {
    let entities = [sprite("a", -3.0, 0.0, ""), sprite("b", 0.0, 0.0, ""), sprite("c", 3.0, 0.0, "")];
    let mut rig = Rig::with_scene(&entities.join(","));
    rig.drag(rig.seen(-4.0, 2.0), rig.seen(2.8, -2.0));
    assert_eq!(rig.picked(), ["a", "b"]);
    rig.holding(Modifiers::SHIFT, |rig| rig.tap(rig.seen(3.0, 0.2)));
    rig.holding(Modifiers::SHIFT, |rig| rig.tap(rig.seen(-3.0, 0.2)));
    assert_eq!(rig.picked(), ["b", "c"]);
}

#[test]
fn a_prefab_is_picked_whole_before_its_parts_and_what_is_locked_or_hidden_not_at_all() {
    let main = scene(&format!(
        r#"{}, {{ "id": "coin1", "prefab": "coin.scene.json" }}"#,
        sprite("wall", 3.0, 0.0, "")
    ));
    let coin = scene(&sprite("coin", 0.0, 0.0, ""));
    let mut rig =
        Rig::with_files(&[("main.scene.json", main.as_bytes()), ("coin.scene.json", coin.as_bytes())]);
    for expected in ["coin1", "coin1/coin"] {
        rig.tap(rig.seen(0.2, -0.2));
        assert_eq!(rig.picked(), [expected]);
    }
    for (modifiers, key) in [(Modifiers::COMMAND, Key::L), (Modifiers::NONE, Key::H)] {
        rig.select(&["wall"]);
        rig.press(modifiers, key);
        rig.tap(rig.seen(3.2, -0.2));
        assert!(rig.picked().is_empty());
        rig.select(&["wall"]);
        rig.press(modifiers, key);
    }
}

#[test]
fn in_3d_a_click_meets_triangles_and_not_boxes() {
    let mut rig = Rig::with_scene(&format!(
        r#"{SOLID_CAMERA}, {{ "id": "ball", "components": {{ "Model": {{ "source": "engine/sphere" }}, "Transform": {{ "scale": [3, 3, 3] }} }} }}"#
    ))
    .loaded();
    rig.click("Look from +Z");
    rig.tap(rig.seen(1.35, 1.35));
    assert!(rig.picked().is_empty());
    rig.tap(rig.seen(0.9, 0.9));
    assert_eq!(rig.picked(), ["ball"]);
}

#[test]
fn the_wheel_zooms_on_the_pointer_a_drag_pans_and_f_frames() {
    let mut rig = Rig::with_scene(&sprite("far", 500.0, -200.0, ""));
    let (held, metre) = (rig.seen(3.0, 2.0), rig.seen(1.0, 0.0).x - rig.seen(0.0, 0.0).x);
    rig.ui.hover_at(held);
    let (unit, phase, source) =
        (MouseWheelUnit::Line, egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
    rig.ui.event(Event::MouseWheel {
        unit,
        delta: vec2(0.0, 4.0),
        phase,
        source,
        modifiers: Modifiers::NONE,
    });
    rig.ui.run_steps(30);
    assert!(rig.seen(3.0, 2.0).distance(held) < 0.5 && rig.seen(4.0, 2.0).x - held.x > metre * 1.3);

    rig.drag_with(PointerButton::Middle, held, held + vec2(-80.0, 40.0));
    assert!(rig.seen(3.0, 2.0).distance(held + vec2(-80.0, 40.0)) < 0.5);

    rig.select(&["far"]);
    rig.press(Modifiers::NONE, Key::F);
    assert!(rig.seen(500.0, -200.0).distance(rig.at("Viewport")) < 0.5);
}

#[test]
fn orbiting_keeps_the_focus_in_the_middle_and_flying_goes_forward() {
    let mut rig = Rig::with_scene(&format!(r#"{SOLID_CAMERA}, {{ "id": "spot" }}"#));
    rig.select(&["spot"]);
    rig.press(Modifiers::NONE, Key::F);
    let (middle, side) = (rig.at("Viewport"), rig.seen(2.0, 0.0));
    rig.drag_with(PointerButton::Middle, middle + vec2(100.0, 100.0), middle + vec2(220.0, 130.0));
    assert!(rig.seen(0.0, 0.0).distance(middle) < 0.5 && rig.seen(2.0, 0.0).distance(side) > 10.0);

    let height = rig.seen(0.0, 1.0).distance(middle);
    rig.button(PointerButton::Secondary, true, middle);
    rig.ui.key_down(Key::W);
    rig.ui.run_steps(20);
    assert!(rig.seen(0.0, 0.0).distance(middle) < 0.5 && rig.seen(0.0, 1.0).distance(middle) > height * 1.2);
}

#[test]
fn a_picture_lands_where_it_is_dropped_and_a_script_on_what_is_there() {
    let duck = br#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><rect width="100" height="100"/></svg>"#;
    let main = scene(&sprite("pond", 0.0, 0.0, r#""size": [20, 20]"#));
    let files = [("main.scene.json", main.as_bytes()), ("duck.svg", duck), ("swim.luau", b"return {}")];
    let mut rig = Rig::with_files(&files);
    rig.drag(rig.at("duck.svg"), rig.seen(2.0, 1.0));
    let id = rig.picked().remove(0);
    assert_eq!(
        (rig.field(&id, "Sprite.texture"), rig.field(&id, "Transform.position")),
        ("\"duck.svg\"".into(), "[2, 1, 0]".into())
    );
    rig.drag(rig.at("swim.luau"), rig.seen(2.2, 1.2));
    assert_eq!(
        (rig.field(&id, "Script.source"), rig.field("pond", "Script")),
        ("\"swim.luau\"".into(), "null".into())
    );
}

#[test]
fn nothing_is_drawn_again_until_something_changes() {
    let mut rig = Rig::with_scene(&sprite("duck", 0.0, 0.0, "")).loaded();
    let before = rig.workspace().pictures_drawn();
    rig.tap(rig.seen(0.2, -0.2));
    (0..5).for_each(|step| rig.ui.hover_at(rig.seen(step as f32, -3.0)));
    rig.ui.remove_cursor();
    rig.ui.run_steps(60);
    assert!(!rig.ui.ctx.has_requested_repaint(), "{:?}", rig.ui.ctx.repaint_causes());
    assert_eq!((rig.picked().len(), rig.workspace().pictures_drawn()), (1, before));

    rig.ui.hover_at(rig.seen(3.0, 3.0));
    rig.press(Modifiers::NONE, Key::ArrowRight);
    assert!(rig.place_of("duck").x > 0.0);
    assert_eq!(rig.workspace().pictures_drawn(), before + 1);
}

#[test]
fn particles_fly_only_while_they_are_selected_and_never_take_their_entity_away() {
    let burst = r#"{ "id": "burst", "components": { "Particles": { "emitting": false, "despawn": true } } }"#;
    let mut rig = Rig::with_scene(burst).loaded();
    let pictures_in_ten_frames = |rig: &mut Rig, selected: &[&str]| {
        rig.select(selected);
        let before = rig.workspace().pictures_drawn();
        rig.ui.run_steps(10);
        rig.workspace().pictures_drawn() - before
    };
    assert_eq!(
        [pictures_in_ten_frames(&mut rig, &["burst"]), pictures_in_ten_frames(&mut rig, &[])],
        [10, 0]
    );
    assert!(rig.workspace().world().contains(rig.entity("burst")));
}

#[test]
fn a_camera_is_moved_to_the_view_and_a_right_click_creates_on_the_spot() {
    let mut rig = Rig::with_scene(SOLID_CAMERA);
    let spot = rig.workspace().seen_at(vec3(2.0, 0.0, 1.0)).unwrap();
    rig.drag_with(PointerButton::Secondary, spot, spot);
    rig.click("Empty");
    assert!(rig.place_of(&rig.picked()[0]).distance(vec3(2.0, 0.0, 1.0)) < 0.02);

    rig.select(&["camera"]);
    rig.press(Modifiers::COMMAND, Key::M);
    let pose = rig.workspace().world().pose(rig.entity("camera")).unwrap();
    let ahead = rig.workspace().seen_at(pose.transform_point(Vec3::NEG_Z * 5.0)).unwrap();
    assert!(
        ahead.distance(rig.at("Viewport")) < 0.5
            && rig.field("camera", "Transform.rotation") == "[-25, 30, 0]"
    );
}
