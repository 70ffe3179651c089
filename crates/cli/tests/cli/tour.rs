//! Plays each stop of the `tour` example.

use wigeon::input::InputEvent::{self, Down, Up};
use wigeon::platform::Headless;
use wigeon::prelude::*;
use wigeon::{Backend, Finished, RunOptions};

use crate::sandbox::Sandbox;

#[path = "../../examples/tour/stops/mod.rs"]
mod stops;

fn unseen(frames: u64) -> RunOptions {
    RunOptions { backend: Some(Backend::Null), seed: Some(1), frames: Some(frames), ..RunOptions::default() }
}

fn play_with(stop: &str, options: RunOptions, events: &[(u64, InputEvent)]) -> Finished {
    let (player, wants_picture) = (Sandbox::new(), options.backend.is_none());
    let app = stops::open(stop, options).unwrap();
    let platform =
        Headless { events: events.into(), data_folder: Some(player.path("data")), ..app.headless() };
    let finished = app.play_on(Box::new(platform), wants_picture).unwrap();
    assert_eq!(finished.errors, 0, "in {stop}");
    finished
}

fn play(stop: &str, frames: u64, events: &[(u64, InputEvent)]) -> World {
    play_with(stop, unseen(frames), events).world
}

/// Of the first entity that has a `T`.
fn position<T: Send + Sync + 'static>(world: &World) -> Vec3 {
    world.read::<(&Transform, &T)>().next().unwrap().0.position
}

fn says(world: &World, words: &str) -> bool {
    world.read::<&Text>().any(|label| label.text == words)
}

#[test]
fn sprites_circle_with_their_parent() {
    let world = play("sprites", 60, &[]);
    let (duck, _) = world.read::<(Entity, &Sprite)>().next().unwrap();
    assert!(world.poses().position(duck, 1.0).x > 1.0);
}

#[test]
fn drawing_shows_curves_that_are_no_entities() {
    let options = RunOptions { backend: None, size: Some([320, 180].into()), ..unseen(2) };
    let finished = play_with("drawing", options, &[]);
    assert!(finished.stats.entities == 1 && finished.stats.triangles > 2 * 96);
}

#[test]
fn input_steers_the_duck() {
    assert!(position::<Sprite>(&play("input", 60, &[(0, Down(Key::D))])).x > 4.0);
}

#[test]
fn scenes_gain_prefabs_and_lose_them_in_a_change() {
    let trees = |world: World| world.roots().filter(|&it| world.name(it) == Some("Tree")).count();
    let events = [(2, Down(Key::Space)), (9, Down(Key::Backspace))];
    assert_eq!([8, 60].map(|frames| trees(play("scenes", frames, &events))), [6, 5]);
}

#[test]
fn physics_lets_balls_fall_and_tosses_them() {
    let highest =
        |world: World| world.read::<(&Transform, &Circle)>().map(|it| it.0.position.y).reduce(f32::max);
    assert!(highest(play("physics", 200, &[])) < Some(0.0));
    assert!(highest(play("physics", 200, &[(160, Down(Key::Space))])) > Some(0.0));
}

#[test]
fn sound_plays_a_note_and_mutes() {
    assert!(says(&play("sound", 4, &[(1, Down(Key::Digit1)), (2, Down(Key::M))]), "Volume: 0   Playing: 1"));
}

#[test]
fn ui_quits_by_its_button() {
    let events = [(2, Down(Key::Down)), (3, Up(Key::Down)), (6, Down(Key::Enter)), (7, Up(Key::Enter))];
    assert!(play_with("ui", unseen(60), &events).stats.frames < 20);
}

#[test]
fn tiles_change_under_a_click() {
    let click = [(1, InputEvent::Pointer(vec2(640.0, 360.0))), (2, Down(Key::MouseLeft))];
    let is_untouched = |events| play("tiles", 5, events).read::<&Tilemap>().next().unwrap().edits.is_empty();
    assert!(is_untouched(&click[..1]) && !is_untouched(&click[..]));
}

#[test]
fn particles_follow_their_emitter() {
    assert!(position::<Particles>(&play("particles", 120, &[(5, Down(Key::Space))])).x < -4.0);
}

#[test]
fn models_are_drawn() {
    let options = RunOptions { backend: None, size: Some([160, 90].into()), ..unseen(2) };
    assert!(play_with("models", options, &[]).stats.meshes >= 6);
}

#[test]
fn animation_follows_the_keys() {
    let world = play("animation", 30, &[(1, Down(Key::Left))]);
    assert_eq!(*world.read::<&Animator>().next().unwrap().playing("").unwrap().name, "Walk");
}

#[test]
fn navigation_leads_around_the_wall() {
    assert!(position::<NavAgent>(&play("navigation", 120, &[])).z > 2.0);
    assert!(position::<NavAgent>(&play("navigation", 230, &[])).x > 2.0);
}

#[test]
fn saving_goes_back_and_the_whole_run_replays() {
    let (sandbox, right) = (Sandbox::new(), Key::Right);
    let file = Some(sandbox.path("run.replay"));
    let events = [(0, Down(right)), (12, Down(Key::F5)), (50, Up(right)), (55, Down(Key::F9))];
    let played = play_with("saving", RunOptions { record: file.clone(), ..unseen(60) }, &events);
    assert!((0.9..1.2).contains(&position::<Sprite>(&played.world).x));
    let replayed = play_with("saving", RunOptions { replay: file, ..unseen(60) }, &[]);
    assert_eq!(played.stats.state_hash, replayed.stats.state_hash);
}

#[test]
fn scripts_use_the_games_component_and_function() {
    assert!((2.8..3.1).contains(&position::<Sprite>(&play("scripts", 60, &[])).x));
}

#[test]
fn multiplayer_gives_the_one_player_a_duck_that_swims_and_calls() {
    let world = play("multiplayer", 30, &[(3, Down(Key::Up)), (5, Down(Key::Space))]);
    assert!(position::<Sprite>(&world).y > 1.0 && says(&world, "Quacks: 1"));
}

#[test]
fn the_importer_cooks_dots_with_its_settings() {
    let world = play("importer", 2, &[]);
    assert_eq!((world.read::<&Circle>().count(), position::<Circle>(&world).x), (40, 0.8));
}
