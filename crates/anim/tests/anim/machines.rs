//! State machines at work.

use wigeon_anim::{Animator, PlayOptions, StateMachine};
use wigeon_assets::Cooked;
use wigeon_core::Entity;

use crate::support::{Stage, assert_at, assert_says, fading};

const MACHINE: &str = r#"{
    "parameters": { "speed": 0, "hurt": false },
    "triggers": ["jump", "again", "wave"],
    "start": "Idle",
    "states": {
        "Idle": { "clip": "Back" },
        "Move": { "blend": "speed", "clips": [{ "clip": "Back", "at": 1 }, { "clip": "Up", "at": 3 }],
                  "events": [{ "at": 0.25, "name": "step" }] },
        "Jump": { "clip": "Slide", "looping": false, "speed": 2 },
        "Hurt": { "clip": "Climb" }
    },
    "transitions": [
        { "to": "Hurt", "when": "hurt" },
        { "to": "Jump", "when": "jump" },
        { "from": "Hurt", "to": "Idle", "when": "not hurt" },
        { "from": "Idle", "to": "Move", "when": "speed>0.5 and not hurt or speed <= -9" },
        { "from": "Move", "to": "Idle", "when": "speed == 0", "exit": 1 },
        { "from": "Jump", "to": "Jump", "when": "again", "exit": 0.8 },
        { "from": "Jump", "to": "Idle" }
    ],
    "layers": [{
        "name": "arms", "mask": ["Hand"], "start": "None",
        "states": { "None": {}, "Wave": { "clip": "Up", "looping": false } },
        "transitions": [{ "from": "None", "to": "Wave", "when": "wave" }, { "from": "Wave", "to": "None" }]
    }]
}"#;

fn driven() -> (Stage, Entity) {
    let mut stage = Stage::new();
    stage.put_machine(MACHINE);
    let machine = stage.assets.load("puppet.states.json").unwrap();
    let puppet = stage.puppet(Animator { machine, fade: 0.0, ..Animator::new("Slide") });
    (stage, puppet)
}

/// The first letter of the state after each of `count` steps of an eighth of a second.
fn trace(stage: &mut Stage, puppet: Entity, count: usize) -> String {
    let letter = |_| {
        stage.step(0.125);
        stage.animator(puppet).playing("").unwrap().name.remove(0)
    };
    (0..count).map(letter).collect()
}

#[test]
fn parameters_lead_to_a_blend_and_an_exit_time_waits_for_the_end_of_its_loop() {
    let (mut stage, puppet) = driven();
    assert_at(stage.bone(puppet, "Leg"), [0.0, 0.0, 1.0]);
    stage.animator(puppet).set("speed", 2.0_f32);
    assert_eq!(stage.steps(10, 0.125), ["step", "step"]);
    assert_at(stage.bone(puppet, "Leg"), [0.0, 0.5, 0.5]);
    stage.animator(puppet).set("speed", 0.0_f32);
    assert_eq!(trace(&mut stage, puppet, 8), "MMMMMMII");
    assert_eq!(stage.errors(), "");
}

#[test]
fn a_trigger_works_once_and_one_that_nothing_wants_is_forgotten() {
    let (mut stage, puppet) = driven();
    stage.animator(puppet).trigger("again");
    stage.step(0.125);
    stage.animator(puppet).trigger("jump");
    assert_eq!(trace(&mut stage, puppet, 6), "JJJJII");
}

#[test]
fn a_trigger_waits_for_an_exit_time() {
    let (mut stage, puppet) = driven();
    stage.animator(puppet).trigger("jump");
    stage.step(0.125);
    stage.animator(puppet).trigger("again");
    assert_eq!(trace(&mut stage, puppet, 9), "JJJJJJJII");
}

#[test]
fn a_flag_from_any_state_does_not_restart_its_own() {
    let (mut stage, puppet) = driven();
    stage.animator(puppet).set("hurt", true);
    stage.steps(12, 0.125);
    assert_at(stage.bone(puppet, "Hand"), [0.0, 0.5, 0.0]);
}

#[test]
fn a_layer_has_states_and_a_mask_of_its_own() {
    let (mut stage, puppet) = driven();
    stage.animator(puppet).trigger("wave");
    stage.step(0.125);
    assert_at(stage.bone(puppet, "Hand"), [0.0, 1.0, 0.0]);
    assert_at(stage.bone(puppet, "Leg"), [0.0, 0.0, 1.0]);
    stage.steps(8, 0.125);
    assert_at(stage.bone(puppet, "Hand"), [0.0, 0.0, 1.0]);
}

#[test]
fn the_game_can_go_to_a_state_or_play_a_clip_that_hands_back() {
    let (mut stage, puppet) = driven();
    stage.animator(puppet).play("Jump", &fading(0.0));
    assert_eq!(trace(&mut stage, puppet, 5), "JJJJI");
    stage.animator(puppet).play("Slide", &PlayOptions { looping: false, speed: 4.0, ..fading(0.0) });
    assert_eq!(trace(&mut stage, puppet, 4), "SSII");
}

#[test]
fn a_reloaded_machine_keeps_its_state_if_that_is_still_there() {
    let (mut stage, puppet) = driven();
    stage.animator(puppet).set("hurt", true);
    stage.steps(4, 0.125);
    stage.put_machine(&MACHINE.replace(r#""Climb""#, r#""Slide""#));
    stage.step(0.0);
    assert_at(stage.bone(puppet, "Hand"), [0.5 / 3.0, 0.0, 0.0]);
    stage.put_machine(r#"{ "states": { "Only": { "clip": "Up" } } }"#);
    assert_eq!(trace(&mut stage, puppet, 1), "O");
    assert_eq!(stage.errors(), "");
}

#[test]
fn a_misspelt_parameter_or_trigger_is_reported() {
    let (mut stage, puppet) = driven();
    stage.animator(puppet).set("sped", 1.0_f32);
    stage.animator(puppet).trigger("jmup");
    stage.step(0.1);
    assert_says(stage.errors(), &["entity `puppet`", "did you mean `speed`", "did you mean `jump`"]);
}

#[test]
fn a_cooked_machine_that_is_cut_short_or_leads_nowhere_is_refused() {
    let load = |text: &str| Cooked::new::<StateMachine>(text.as_bytes().to_vec()).decode::<StateMachine>();
    assert!(load(MACHINE).is_ok());
    assert!((0..MACHINE.len()).all(|at| load(&MACHINE[..at]).is_err()));
    assert!(load(&MACHINE.replace(r#""to": "Hurt""#, r#""to": "Gone""#)).is_err());
}
