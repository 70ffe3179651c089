use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use wigeon::assets::Memory;
use wigeon::input::InputEvent;
use wigeon::physics::PhysicsEvent;
use wigeon::platform::Headless;
use wigeon::prelude::*;
use wigeon::{Backend, Finished, Simulation};

use crate::support::{app, app_with, cook_scenes};

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Guard {
    health: u32,
    speed: f32,
    target: Entity,
}

const GUARD: &str = r#"{ "id": "body", "components": { "Guard": { "health": 10, "speed": 1 } } }"#;
const LEVEL: &str = r#"
    { "id": "door", "components": { "Sprite": { "layer": 1 }, "Circle": {} } },
    { "id": "key", "parent": "door" }, { "id": "coin" }, { "id": "wall" },
    { "id": "first", "prefab": "guard.scene.json" }"#;

fn game(level: &str, guard: &str) -> Simulation {
    let content = Memory::new("game");
    let mut app = app_with(&content, Backend::Null);
    app.world.register::<Guard>();
    cook_scenes(&app, &content, &[("level.scene.json", level), ("guard.scene.json", guard)]);
    app.options.scene = Some("level.scene.json".into());
    app.on_start(|tick| {
        let prefab = tick.assets.load("guard.scene.json")?;
        let id = |id| tick.world.find_id(id).unwrap();
        let [door, key, coin, first] = ["door", "key", "coin", "first/body"].map(id);
        let second = tick.world.spawn_prefab(tick.assets, &prefab, Transform::from_xyz(7.0, 0.0, 0.0))?;
        let body = tick.world.children(second).next().unwrap();
        *tick.world.get_mut(body).unwrap() = Guard { health: 3, speed: 1.0, target: first };
        tick.world.set_name(body, "Second");
        tick.world.set_parent(key, Some(body))?;
        tick.world.remove::<Circle>(door);
        tick.world.set_enabled(door, false);
        tick.world.despawn(coin);
        let mark = tick.world.spawn((Text::new("here", 2.0),));
        tick.world.set_name(mark, "Mark");
        Ok(())
    });
    Simulation::new(app).unwrap()
}

fn played_and_saved() -> (Simulation, String) {
    let mut game = game(LEVEL, GUARD);
    game.step(&Default::default()).unwrap();
    let saved = game.save_game().unwrap();
    (game, saved)
}

#[test]
fn a_saved_game_gives_back_the_same_world_and_saves_the_same_again() {
    let (played, saved) = played_and_saved();
    let mut loaded = game(LEVEL, GUARD);
    loaded.load_game(&saved).unwrap();
    assert_eq!(loaded.world.to_document("").to_text(), played.world.to_document("").to_text());
    assert_eq!(loaded.save_game().unwrap(), saved);
    let by_age = |world: &World| {
        let mut places: Vec<_> = world.depth_first().enumerate().collect();
        places.sort_by_key(|&(_, entity)| world.spawn_order(entity));
        places.into_iter().map(|(place, _)| place).collect::<Vec<_>>()
    };
    assert_eq!(by_age(&loaded.world), by_age(&played.world));
}

#[test]
fn a_saved_game_keeps_what_was_played_and_takes_what_was_patched() {
    let level =
        LEVEL.replace(r#"{ "id": "wall" }"#, r#"{ "id": "tree" }"#).replace(r#""layer": 1"#, r#""layer": 5"#);
    let mut patched = game(&level, &GUARD.replace(r#""speed": 1"#, r#""speed": 4"#));
    patched.load_game(&played_and_saved().1).unwrap();

    let world = &patched.world;
    let (door, second) = (world.find_id("door").unwrap(), world.find("Second").unwrap());
    assert_eq!(["coin", "wall", "tree"].map(|id| world.find_id(id).is_some()), [false, false, true]);
    assert_eq!(world.get::<Sprite>(door).unwrap().layer, 5);
    assert!(!world.has::<Circle>(door) && !world.is_enabled(door));
    let target = world.find_id("first/body").unwrap();
    assert_eq!(world.get::<Guard>(second), Some(&Guard { health: 3, speed: 4.0, target }));
    assert_eq!(world.parent(world.find_id("key").unwrap()), Some(second));
    assert_eq!(world.get::<Text>(world.find("Mark").unwrap()).unwrap().text, "here");
}

#[test]
fn a_field_or_prefab_that_is_gone_costs_only_itself() {
    let saved = played_and_saved().1.replace("\"health\"", "\"mana\": 1, \"health\"");
    let mut loaded = game(LEVEL, GUARD);
    loaded.load_game(&saved).unwrap();
    assert_eq!(loaded.world.get::<Guard>(loaded.world.find("Second").unwrap()).unwrap().health, 3);

    loaded.load_game(&saved.replace("guard.scene.json", "gone.scene.json")).unwrap();
    assert!(loaded.world.find("Second").is_none() && loaded.world.find("Mark").is_some());
}

#[test]
fn a_saved_game_that_cannot_be_loaded_changes_nothing() {
    let (mut game, saved) = played_and_saved();
    let hash = game.state_hash();
    for (text, cause) in [
        (saved[..saved.len() / 2].to_owned(), "the saved game:"),
        (saved.replacen("\"format\": 1", "\"format\": 2", 1), "format 2"),
        (saved.replace("level.scene", "lost.scene"), "lost.scene.json"),
        ("{}".into(), "not a saved game"),
    ] {
        let error = game.load_game(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(game.state_hash(), hash);
    }
}

fn play(app: App, folder: &Path, events: Vec<(u64, InputEvent)>) -> Finished {
    let platform = Headless { frames: Some(4), data_folder: Some(folder.into()), events, ..app.headless() };
    app.play_on(Box::new(platform), false).unwrap()
}

/// Counts its runs in storage, goes on from the last run's saved game, and adds an entity to it.
fn counting() -> App {
    let mut app = app(Backend::Null);
    app.on_step(|tick| match tick.time.count {
        0 if !tick.storage.saves().is_empty() => tick.load_game("slot 1"),
        2 => {
            let runs = tick.storage.get("runs").and_then(|runs| runs.as_i64()).unwrap_or(0) + 1;
            tick.world.spawn((Text::new(runs.to_string(), 1.0),));
            tick.storage.set("runs", runs)?;
            tick.save_game("slot 1")
        }
        _ => Ok(()),
    });
    app
}

fn texts(run: &Finished) -> Vec<&str> {
    run.world.read::<&Text>().map(|text| text.text.as_str()).collect()
}

#[test]
fn files_outlive_a_run_and_a_replay_neither_needs_nor_changes_them() {
    let folder = tempfile::tempdir().unwrap();
    let (data, recording) = (folder.path().join("data"), folder.path().join("run.replay"));
    play(counting(), &data, Vec::new());
    let mut second = counting();
    second.options.record = Some(recording.clone());
    let second = play(second, &data, Vec::new());
    assert_eq!(texts(&second), ["1", "2"]);

    fs::remove_dir_all(&data).unwrap();
    let mut replay = counting();
    replay.options.replay = Some(recording);
    assert_eq!(play(replay, &data, Vec::new()).stats.state_hash, second.stats.state_hash);
    assert!(!data.exists());
}

#[test]
fn damaged_files_are_kept_and_the_game_is_told_and_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("saves")).unwrap();
    fs::write(folder.path().join("saves/slot-slot 1.json"), "{ \"for").unwrap();
    fs::write(folder.path().join("storage.json"), "{ \"val").unwrap();
    let (mut app, told) = (counting(), Rc::new(RefCell::new(Vec::new())));
    let seen = told.clone();
    app.on_step(move |tick| seen.borrow_mut().push(tick.storage.error().is_some()));

    let run = play(app, folder.path(), Vec::new());
    assert_eq!((texts(&run), run.errors), (vec!["1"], 1));
    assert_eq!(*told.borrow(), [false, true, true, false]);
    assert_eq!(fs::read(folder.path().join("storage.json.damaged")).unwrap(), b"{ \"val");
}

#[test]
fn a_slot_cannot_name_another_file_and_storage_has_a_limit() {
    let mut app = app(Backend::Null);
    app.on_start(|tick| {
        assert!(["../x", "", "a/b", "c:"].iter().all(|slot| tick.save_game(slot).is_err()));
        assert!(tick.storage.set("big", "x".repeat(1 << 20)).unwrap_err().to_string().contains("1 MiB"));
        tick.world.spawn(());
    });
    assert_eq!(play(app, tempfile::tempdir().unwrap().path(), Vec::new()).world.len(), 1);
}

#[test]
fn values_that_could_not_be_stored_are_written_at_the_end_if_they_can_be_then() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, file) = (app(Backend::Null), folder.path().join("storage.json"));
    first.on_step(move |tick| match tick.storage.get("best") {
        None => {
            fs::create_dir(&file).unwrap();
            tick.storage.set("best", 7).unwrap();
        }
        Some(_) => _ = fs::remove_dir(&file),
    });
    assert_eq!(play(first, folder.path(), Vec::new()).errors, 1);

    let mut second = app(Backend::Null);
    second.on_start(|tick| _ = tick.storage.get("best").map(|_| tick.world.spawn(())));
    assert_eq!(play(second, folder.path(), Vec::new()).world.len(), 1);
}

#[test]
fn a_rebind_holds_in_later_runs_until_it_is_reset() {
    let folder = tempfile::tempdir().unwrap();
    let jumps_with_j = |change: fn(&mut Tick)| {
        let mut app = app(Backend::Null);
        app.settings.input = wigeon::data::parse_toml(b"actions.jump = 'space'").unwrap().read().unwrap();
        app.on_start(change).on_step(|tick| _ = tick.input.pressed("jump").then(|| tick.world.spawn(())));
        play(app, folder.path(), vec![(2, InputEvent::Down(Key::J))]).world.len() == 1
    };
    assert!(!jumps_with_j(|_| {}));
    assert!(jumps_with_j(|tick| tick.rebind("jump", &[Key::J]).unwrap()));
    assert!(jumps_with_j(|_| {}));
    assert!(!jumps_with_j(|tick| tick.reset_bindings()));
    assert!(!jumps_with_j(|_| {}));
}

#[test]
fn no_loading_screen_comes_up_for_a_scene_that_is_missing() {
    let content = Memory::new("game");
    let mut app = app_with(&content, Backend::Null);
    cook_scenes(&app, &content, &[("level", r#"{ "id": "door" }"#), ("wait", r#"{ "id": "bar" }"#)]);
    app.options.scene = Some("level".into());
    app.on_start(|tick| tick.change_scene_behind("nowhere", "wait", 0.0));
    let mut game = Simulation::new(app).unwrap();
    (0..4).for_each(|_| game.step(&Default::default()).unwrap());
    assert_eq!((game.world.find_id("door").is_some(), game.error_count()), (true, 1));
}

#[test]
fn a_loaded_game_has_its_gravity_enters_no_touch_again_and_loses_no_exit() {
    const SCENE: &str = r#"
        { "id": "floor", "components": { "Transform": { "position": [0, -1, 0] }, "Collider#": {} } },
        { "id": "zone", "components": { "Collider#": { "sensor": true, "ignore": ["default"], "layer": "zone" } } },
        { "id": "coin", "components": { "Collider#": { "sensor": true, "ignore": ["default", "zone"] } } },
        { "id": "duck", "components": { "Collider#": { "layer": "duck" }, "RigidBody#": {} } }"#;
    for dimension in ["2d", "3d"] {
        let content = Memory::new("game");
        let mut app = app_with(&content, Backend::Null);
        cook_scenes(&app, &content, &[("level", &SCENE.replace('#', dimension))]);
        app.options.scene = Some("level".into());
        app.settings.physics.layers = vec!["zone".into(), "duck".into()];
        let told = Rc::new(RefCell::new((Vec::new(), [0.0; 2])));
        let record = told.clone();
        app.on_start(|tick| {
            tick.physics2d.set_gravity(vec2(0.0, -3.0))?;
            tick.physics3d.set_gravity(vec3(0.0, -4.0, 0.0))
        });
        app.on_step(move |tick| {
            let (events, gravity) = &mut *record.borrow_mut();
            *gravity = [tick.physics2d.gravity().y, tick.physics3d.gravity().y];
            events.extend(tick.physics2d.events().iter().chain(tick.physics3d.events()).copied());
        });
        let mut game = Simulation::new(app).unwrap();
        let play = |game: &mut Simulation| {
            (0..60).for_each(|_| game.step(&Default::default()).unwrap());
            told.take()
        };
        assert_eq!(play(&mut game).0.len(), 3);

        game.world.despawn(game.world.find_id("coin").unwrap());
        // The second save comes before any step has taken in the first.
        for _ in 0..2 {
            let saved = game.save_game().unwrap();
            game.load_game(&saved).unwrap();
        }
        let (events, gravity) = play(&mut game);
        let [PhysicsEvent::SensorExit(touch)] = events[..] else { panic!("{events:?}") };
        assert!(!touch.collider.is_none() && !game.world.contains(touch.collider));
        assert_eq!((Some(touch.other), gravity), (game.world.find_id("duck"), [-3.0, -4.0]));

        game.world.despawn(touch.other);
        let (mut events, _) = play(&mut game);
        events.sort_by_key(|event| matches!(event, PhysicsEvent::SensorExit(_)));
        assert!(
            matches!(events[..], [PhysicsEvent::ContactExit(_), PhysicsEvent::SensorExit(_)]),
            "{events:?}"
        );
    }
}
