//! The games that `wigeon new` makes, played through the engine's Rust API.

use wigeon::assets::Pack;
use wigeon::input::InputEvent;
use wigeon::platform::Headless;
use wigeon::prelude::*;
use wigeon::tools::PlayTest;
use wigeon::{Backend, RunOptions, Simulation, TickInput};
use wigeon_core::data::parse_toml;

use crate::sandbox::Sandbox;

#[path = "../../templates/rust/src/lib.rs"]
#[expect(unreachable_pub, reason = "in a game it is the root of a crate")]
pub(crate) mod rust_game;

const TICKS: usize = 10_000;

fn cooked(template: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", ".", "--template", template]);
    sandbox.expect(0, &["cook"]);
    sandbox
}

fn app(sandbox: &Sandbox) -> App {
    let content = Box::new(Pack::open(sandbox.path("build/game.pak")).unwrap());
    let options = RunOptions { backend: Some(Backend::Null), seed: Some(7), ..RunOptions::default() };
    App::new(AppDesc { content: Some(content), options, ..AppDesc::default() }).unwrap()
}

/// For each tick, what a restless player does.
fn random_input() -> Vec<Option<InputEvent>> {
    let mut rng = Rng::new(11);
    let event = |_| {
        let key = *rng.pick(&[Key::Left, Key::Right, Key::Up, Key::Down, Key::Space]).unwrap();
        [InputEvent::Down(key), InputEvent::Up(key)].into_iter().nth(rng.below(12))
    };
    (0..TICKS).map(event).collect()
}

#[test]
fn a_long_random_run_of_the_script_game_replays_in_another_process() {
    let sandbox = cooked("2d");
    let mut app = app(&sandbox);
    (app.options.record, app.options.frames) = (Some(sandbox.path("run.replay")), Some(TICKS as u64));
    let events = (0..).zip(random_input()).filter_map(|(tick, event)| Some((tick, event?))).collect();
    let platform = Box::new(Headless { events, ..app.headless() });
    let recorded = app.play_on(platform, false).unwrap();
    assert_eq!((recorded.errors, recorded.stats.frames), (0, TICKS as u64));

    let replay =
        ["run", "--headless", "--backend", "null", "--replay", "run.replay", "--stats", "stats.json"];
    sandbox.expect(0, &replay);
    let stats: serde_json::Value = serde_json::from_str(&sandbox.read("stats.json")).unwrap();
    assert_eq!((&stats["frames"], &stats["state_hash"]), (&TICKS.into(), &recorded.stats.state_hash.into()));
}

#[test]
fn a_long_random_run_of_the_script_game_ends_the_same_from_a_snapshot_taken_midway() {
    let sandbox = cooked("2d");
    let inputs: Vec<_> = random_input().into_iter().map(TickInput::new).collect();
    let (before, after) = inputs.split_at(TICKS / 2);
    let play = |game: &mut Simulation, inputs: &[TickInput]| {
        inputs.iter().for_each(|input| game.step(input).unwrap());
        assert_eq!(game.error_count(), 0);
        game.state_hash()
    };
    let mut game = Simulation::new(app(&sandbox)).unwrap();
    let (midway, snapshot) = (play(&mut game, before), game.snapshot().unwrap());
    let end = play(&mut game, after);
    assert_ne!(midway, end);
    assert!(game.save_game().unwrap().contains("\"score\""));

    for game in [&mut game, &mut Simulation::new(app(&sandbox)).unwrap()] {
        game.restore(&snapshot).unwrap();
        assert_eq!((game.state_hash(), play(game, after)), (midway, end));
    }
}

#[test]
fn the_rust_game_swims_and_its_manifest_leads_to_the_engine() {
    let sandbox = cooked("rust");
    let mut app = app(&sandbox);
    rust_game::register(&mut app);
    app.options.frames = Some(60);
    let platform = Box::new(Headless { events: vec![(0, InputEvent::Down(Key::Up))], ..app.headless() });
    let world = app.play_on(platform, false).unwrap().world;
    let (duck, _) = world.read::<(&Transform, &rust_game::Swimmer)>().next().unwrap();
    assert!((4.5..5.5).contains(&duck.position.y), "{}", duck.position);

    let (source, nowhere) = (sandbox.read("tests/swim.luau"), sandbox.path("screenshots"));
    let case = Some("the_duck_swims_as_fast_as_its_component_says");
    let test = PlayTest {
        file: "swim.luau",
        source: &source,
        case,
        modules: &[],
        expected: &nowhere,
        differing: &nowhere,
        update: false,
    };
    let fresh = || {
        let mut app = self::app(&sandbox);
        rust_game::register(&mut app);
        Ok(app)
    };
    test.run(fresh).unwrap();

    let manifest = parse_toml(sandbox.read("Cargo.toml").as_bytes()).unwrap().value;
    for engine in ["wigeon", "wigeon-cli"] {
        let folder = manifest.get("dependencies").and_then(|all| all.get(engine)?.get("path")?.as_str());
        let theirs = std::fs::read_to_string(format!("{}/Cargo.toml", folder.unwrap())).unwrap();
        assert!(theirs.contains(&format!("name = \"{engine}\"")));
    }
}

#[test]
fn the_3d_game_passes_its_play_tests_and_has_shadows() {
    let sandbox = cooked("3d");
    sandbox.expect(0, &["check"]);
    sandbox.expect(0, &["fmt", "--check"]);
    sandbox.expect(0, &["test"]);

    let brightness = |sandbox: &Sandbox| {
        sandbox.expect(
            0,
            &["run", "--headless", "--frames", "2", "--size", "160x90", "--screenshot", "shot.png"],
        );
        let picture = image::open(sandbox.path("shot.png")).unwrap().into_luma8();
        picture.into_raw()
    };
    let shadowed = brightness(&sandbox);
    let scene = sandbox.read("assets/main.scene.json");
    sandbox.write(
        "assets/main.scene.json",
        scene.replace("\"directional\"", "\"directional\", \"shadows\": false"),
    );
    let darker = shadowed
        .iter()
        .zip(brightness(&sandbox))
        .filter(|&(&with, without)| with < without.saturating_sub(15));
    assert!((100..3000).contains(&darker.count()));
}
