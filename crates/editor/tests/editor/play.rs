//! Playing in the editor.

use std::rc::Rc;

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use wigeon::data::FieldPath;
use wigeon::prelude::*;
use wigeon::{Backend, RunOptions};
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::{Cook, CookDesc, Processors, Project};
use wigeon_editor::EditorDesc;

use crate::support::{Rig, scene};

#[path = "../../../cli/templates/rust/src/lib.rs"]
#[expect(unreachable_pub, reason = "in a game it is the root of a crate")]
mod rust_game;

/// It goes one `pace` to the right in each step, and up while Up is held.
const WALKER: &str = r#"local Walker = { pace = 1, steps = 0 }
function Walker:update()
    self.steps += 1
    self.entity.Transform.position += vector.create(self.pace, if input.arrows().y > 0 then 1 else 0, 0)
end
return Walker"#;
const DUCK: &str = r#"{ "id": "duck", "components": { "Sprite": {}, "Script": { "source": "duck.luau" } } }"#;

fn with_script(script: &str) -> Rig {
    Rig::with_files(&[("main.scene.json", scene(DUCK).as_bytes()), ("duck.luau", script.as_bytes())])
}

impl Rig {
    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn steps(&self) -> usize {
        self.workspace().steps_played().expect("the game plays")
    }

    fn duck(&self) -> Vec3 {
        let world = self.workspace().world();
        world.get::<Transform>(world.find_id("duck").unwrap()).unwrap().position
    }

    fn play_for(&mut self, frames: usize) {
        self.key(Key::F5);
        self.ui.run_steps(frames);
        self.key(Key::F6);
    }

    fn tweak(&mut self, path: &str, value: f32) {
        let duck = self.workspace().world().find_id("duck").unwrap();
        assert!(
            self.workspace_mut()
                .set_fields("Tweak", [(duck, path.parse::<FieldPath>().unwrap(), value.into())])
        );
        self.settle();
    }

    /// Clicks the timeline so many points from its left end.
    fn wind_to(&mut self, points: f32) {
        self.tap(self.ui.get_by_label("Timeline").rect().left_center() + vec2(points, 0.0));
    }

    fn replays(&self, name: &str) -> wigeon::Result<Vec3> {
        let root = self.folder.path().join("game");
        let processors =
            Processors::standard().with(SceneProcessor::new(self.workspace().world().registry().clone()));
        let copy = tempfile::tempdir().unwrap();
        for file in ["wigeon.toml", "assets/main.scene.json", "assets/duck.luau"] {
            crate::support::write(&copy.path().join(file), &std::fs::read(root.join(file)).unwrap());
        }
        let mut cook = Cook::new(Project::open(copy.path()).unwrap(), &processors, CookDesc::default());
        cook.run().unwrap();
        let replay = Some(root.join("tests").join(name));
        let options =
            RunOptions { replay, headless: true, backend: Some(Backend::Null), ..RunOptions::default() };
        let app =
            App::new(AppDesc { content: Some(Box::new(cook.assets())), options, ..AppDesc::default() })?;
        let platform = Box::new(app.headless());
        let finished = app.play_on(platform, false)?;
        finished.outcome()?;
        Ok(finished.world.get::<Transform>(finished.world.find_id("duck").unwrap()).unwrap().position)
    }
}

#[test]
fn it_plays_the_unsaved_scene_pauses_steps_and_stops_with_the_scene_as_it_was() {
    let mut rig = with_script(WALKER);
    rig.select(&["duck"]);
    let duck = rig.entity("duck");
    rig.workspace_mut().set_fields("Move", [(duck, "Transform.position.z".parse().unwrap(), 5.into())]);
    let before = rig.workspace().scene().document().to_text();

    rig.click("Play scene");
    rig.ui.key_down(Key::ArrowUp);
    rig.ui.key_press(Key::Delete);
    rig.ui.run_steps(10);
    rig.click("Pause");
    let (steps, place) = (rig.steps(), rig.duck());
    assert!(
        steps > 10 && place.x == steps as f32 && place.y > 5.0 && place.z == 5.0,
        "{place} after {steps}"
    );
    rig.ui.run_steps(10);
    rig.click("Step");
    assert_eq!(rig.duck(), place + Vec3::X, "one step, in which the key is no longer held");

    rig.click("Stop");
    assert_eq!(
        (rig.workspace().steps_played(), rig.workspace().scene().document().to_text()),
        (None, before)
    );
    assert_eq!((rig.picked(), rig.place_of("duck")), (vec!["duck".into()], Vec3::Z * 5.0));
}

#[test]
fn script_fields_show_live_and_a_tweak_takes_effect() {
    let mut rig = with_script(WALKER);
    rig.select(&["duck"]);
    rig.play_for(5);
    let world = rig.workspace().world();
    let script = wigeon::reflect::to_value(
        world.get::<wigeon::script::Script>(world.find_id("duck").unwrap()).unwrap(),
        &wigeon::reflect::NoLinks,
    );
    assert_eq!(script.at(&"fields.steps".parse().unwrap()).unwrap().as_f64(), Some(rig.steps() as f64));

    let before = rig.duck();
    rig.tweak("Script.fields.pace", 100.0);
    rig.key(Key::F7);
    assert_eq!(rig.duck().x, before.x + 100.0);
}

#[test]
fn the_timeline_winds_back_and_forth_over_a_tweak_and_play_goes_on_from_there() {
    let mut rig = with_script(WALKER);
    rig.play_for(70);
    let tweaked_at = rig.steps();
    rig.tweak("Transform.position.y", 9.0);
    rig.play_for(40);
    let (end, last) = (rig.steps(), rig.duck());

    for points in [0.0, 50.0, 120.0, 20.0] {
        rig.wind_to(points);
        assert!(rig.steps() < end);
        assert_eq!(
            rig.duck(),
            vec3(rig.steps() as f32, if rig.steps() < tweaked_at { 0.0 } else { 9.0 }, 0.0)
        );
    }
    rig.wind_to(400.0);
    assert_eq!((rig.steps(), rig.duck()), (end, last));

    rig.wind_to(20.0);
    rig.play_for(100);
    assert!(rig.steps() > tweaked_at);
    assert_eq!(rig.duck(), Vec3::X * rig.steps() as f32, "what lay ahead is forgotten");
}

#[test]
fn a_saved_run_is_a_test_that_passes_until_the_game_changes() {
    let mut rig = with_script(WALKER);
    rig.select(&["duck"]);
    let save = |rig: &mut Rig, name: &str| {
        rig.click("Save run as test…");
        rig.ui.event(egui::Event::Text(name.into()));
        rig.key(Key::Enter);
    };
    rig.key(Key::F5);
    rig.ui.key_down(Key::ArrowUp);
    rig.ui.run_steps(10);
    save(&mut rig, "walk");
    assert!(rig.duck().y > 0.0);
    assert_eq!(rig.replays("walk.replay").unwrap(), rig.duck());

    rig.tweak("Script.fields.pace", 3.0);
    rig.play_for(10);
    save(&mut rig, "tweaked");
    assert_eq!(rig.replays("tweaked.replay").unwrap(), rig.duck());

    crate::support::write(&rig.file("duck.luau"), WALKER.replace("pace = 1", "pace = 2").as_bytes());
    assert!(rig.replays("walk.replay").is_err());
}

#[test]
fn a_broken_script_takes_nothing_down_and_is_mended_while_the_game_plays() {
    for broken in [
        "return {",
        "return { update = function() error('quack') end }",
        "return { update = function() while true do end end }",
    ] {
        let mut rig = with_script(broken);
        rig.key(Key::F5);
        rig.settle();
        assert!(rig.steps() > 0 && rig.duck() == Vec3::ZERO);
        crate::support::write(&rig.file("duck.luau"), WALKER.as_bytes());
        rig.wait_until("the duck walks", |rig| rig.duck().x > 0.0);
    }
}

fn with_rust(entities: &str, register: fn(&mut App)) -> Rig {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    let root = folder.path().join("game");
    crate::support::write(
        &root.join("wigeon.toml"),
        include_bytes!("../../../cli/templates/rust/wigeon.toml"),
    );
    crate::support::write(&root.join("assets/main.scene.json"), scene(entities).as_bytes());
    let mut rig = Rig::start(folder, |desc| EditorDesc { project: Some(root), register, ..desc });
    rig.wait_until("the project is open", |rig| rig.ui.state().workspace().is_some());
    rig
}

#[test]
fn a_rust_games_component_is_in_the_inspector_and_its_system_in_the_profiler() {
    let mut rig =
        with_rust(r#"{ "id": "duck", "components": { "Swimmer": { "speed": 6 } } }"#, rust_game::register);
    rig.select(&["duck"]);
    assert!(rig.ui.query_all_by_label_contains("Velocity").next().is_some());
    rig.click("Profiler tab");
    rig.key(Key::F5);
    rig.ui.key_down(Key::D);
    rig.ui.run_steps(20);
    assert!(rig.duck().x > 0.5);
    rig.click("Stop");
    rig.ui.hover_at(rig.at("Frame times"));
    rig.ui.set_size(vec2(1440.0, 1400.0));
    rig.settle();
    for line in ["rust_game::swim: ", "physics 2D: ", "screen: "] {
        assert!(rig.ui.query_by_label_contains(line).is_some(), "{line}");
    }
}

#[test]
fn a_panic_in_a_rust_system_holds_the_game_where_it_can_be_wound_back() {
    let mut rig = with_rust(r#"{ "id": "duck" }"#, |app| {
        _ = app.on_step(|tick| assert!(tick.time.count < 20, "too far"))
    });
    rig.key(Key::F5);
    rig.ui.run_steps(30);
    assert!(
        rig.steps() == 20
            && rig.ui.query_all_by_label_contains("the game panicked: too far").next().is_some()
    );
    rig.wind_to(0.0);
    rig.key(Key::F7);
    assert_eq!(rig.steps(), 1);
}

#[test]
fn the_game_has_the_pointer_from_its_own_corner_at_any_screen_scale() {
    let follower = "return { update = function(self) self.entity.Transform.position = input.pointer() end }";
    for scale in [1.0, 2.0] {
        let mut rig = with_script(follower);
        rig.ui.set_pixels_per_point(scale);
        rig.key(Key::F5);
        rig.ui.hover_at(rig.ui.get_by_label("Game picture").rect().min + vec2(30.0, 20.0));
        rig.settle();
        assert!(rig.duck().distance(vec3(30.0, 20.0, 0.0)) < 0.01, "{}", rig.duck());
    }
}

#[test]
fn a_captured_mouse_presses_nothing_in_the_editor_until_it_is_freed() {
    let mut rig = with_script("return { start = function() window.set_cursor('captured') end }");
    rig.key(Key::F5);
    rig.settle();
    rig.tap(rig.at("Stop"));
    assert!(rig.workspace().steps_played().is_some());
    rig.press(Modifiers::SHIFT, Key::Escape);
    rig.tap(rig.at("Stop"));
    assert_eq!(rig.workspace().steps_played(), None);
}
