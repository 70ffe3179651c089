use std::path::Path;

use wigeon::assets::Memory;
use wigeon::input::InputEvent;
use wigeon::platform::{Frame, Headless};
use wigeon::prelude::*;
use wigeon::{Backend, Finished, Simulation, Snapshot, TickInput};

use crate::support::{Dictated, app, app_with, cook_scenes, frame};

#[derive(Clone, Default, Reflect)]
struct Bullet {
    life: u32,
}

/// A ship that steers, shoots and keeps a best score.
fn shooter() -> App {
    let mut app = app(Backend::Null);
    let ship = app.world.register::<Bullet>().spawn((Sprite::default(),));
    app.world.set_name(ship, "Ship");
    app.on_step(move |tick| {
        let mut at = tick.world.get_mut::<Transform>(ship).unwrap();
        at.position += (tick.input.arrows() * tick.seconds + tick.input.mouse_motion()).extend(0.0);
        let at = *at;
        if tick.input.pressed(Key::Space) {
            // Each run has a new seed, and with any of them a few bullets must be in flight.
            tick.world.spawn((at, Bullet { life: 200 + tick.rng.below(200) as u32 }));
        }
        let mut spent = Vec::new();
        for (entity, mut transform, mut bullet) in tick.world.query::<(Entity, &mut Transform, &mut Bullet)>()
        {
            transform.position.y += tick.rng.unit();
            bullet.life -= 1;
            spent.extend((bullet.life == 0).then_some(entity));
        }
        spent.into_iter().for_each(|entity| _ = tick.world.despawn(entity));
    });
    app
}

fn random_events(rng: &mut Rng) -> Vec<InputEvent> {
    let key = *rng.pick(&[Key::Space, Key::Left, Key::Right, Key::Up]).unwrap();
    match rng.below(5) {
        0 => vec![InputEvent::Down(key)],
        1 => vec![InputEvent::Up(key)],
        2 => vec![InputEvent::MouseMotion(vec2(rng.unit(), rng.unit()))],
        _ => Vec::new(),
    }
}

fn record(mut app: App, path: &Path, frames: usize) -> Finished {
    app.options.record = Some(path.into());
    let mut rng = Rng::new(3);
    let frames =
        (0..frames).map(|_| Frame { events: random_events(&mut rng), ..frame(rng.range(1.0..40.0).into()) });
    app.play_on(Box::new(Dictated(frames.collect())), false).unwrap()
}

fn replay(mut app: App, path: &Path) -> wigeon::Result<Finished> {
    app.options.replay = Some(path.into());
    let platform = Headless { events: vec![(5, InputEvent::Down(Key::Left))], ..app.headless() };
    app.play_on(Box::new(platform), false)
}

#[test]
fn a_run_with_uneven_frames_and_its_own_seed_replays_to_the_same_hash() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let recorded = record(shooter(), &file, 600);
    let replayed = replay(shooter(), &file).unwrap();
    assert!(replayed.stats.frames > 600 && replayed.world.len() > 1);
    assert_eq!((replayed.errors, replayed.stats.state_hash), (0, recorded.stats.state_hash));
}

#[test]
fn a_replay_stops_at_the_first_step_that_differs() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    record(shooter(), &file, 100);
    let mut changed = shooter();
    changed.on_step(|tick| {
        for mut sprite in tick.world.query::<&mut Sprite>().filter(|_| tick.time.count == 41) {
            sprite.layer = 1;
        }
    });
    let replayed = replay(changed, &file).unwrap();
    assert_eq!((replayed.errors, replayed.stats.frames), (1, 42));
}

#[test]
fn a_crash_leaves_a_recording_that_crashes_the_same_way() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let fragile = || {
        let mut app = shooter();
        app.on_step(|tick| assert!(tick.world.len() < 4, "at {}", tick.time.count));
        app
    };
    let message = |run: &dyn Fn()| {
        *std::panic::catch_unwind(std::panic::AssertUnwindSafe(run))
            .unwrap_err()
            .downcast::<String>()
            .unwrap()
    };
    assert_eq!(message(&|| drop(record(fragile(), &file, 600))), message(&|| drop(replay(fragile(), &file))));
}

#[test]
fn a_cut_recording_plays_as_far_as_it_goes_and_a_damaged_one_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    record(shooter(), &file, 5);
    let good = std::fs::read(&file).unwrap();
    let outcome = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        replay(shooter(), &file).map(|run| (run.errors, run.stats.frames)).map_err(|error| error.to_string())
    };
    let (_, whole) = outcome(&good).unwrap();
    for length in (0..good.len()).step_by(37) {
        assert!(
            outcome(&good[..length]).map_or(length < 200, |(errors, frames)| errors == 0 && frames <= whole)
        );
    }
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    assert!(outcome(&changed(good.len() - 1)).unwrap_err().contains("damaged"));
    assert!(outcome(&changed(12)).unwrap_err().contains("format 3"));
    std::fs::File::create(&file).unwrap().set_len(5 << 30).unwrap();
    assert!(replay(shooter(), &file).is_err_and(|error| error.to_string().contains("at most 4 GiB")));
}

#[test]
fn a_snapshot_from_midway_leads_to_the_same_end_here_and_in_a_new_game() {
    let mut rng = Rng::new(8);
    let inputs: Vec<_> = (0..1000).map(|_| TickInput::new(random_events(&mut rng))).collect();
    let play = |game: &mut Simulation, inputs: &[TickInput]| {
        inputs.iter().for_each(|input| game.step(input).unwrap());
        game.state_hash()
    };
    let mut game = Simulation::new(shooter()).unwrap();
    let (midway, snapshot) = (play(&mut game, &inputs[..500]), game.snapshot().unwrap());
    let end = play(&mut game, &inputs[500..]);
    assert_ne!(midway, end);

    for game in [&mut game, &mut Simulation::new(shooter()).unwrap()] {
        game.restore(&snapshot).unwrap();
        assert_eq!((game.state_hash(), play(game, &inputs[500..])), (midway, end));
    }
}

#[test]
fn a_snapshot_that_is_damaged_or_of_another_game_is_refused() {
    let mut game = Simulation::new(shooter()).unwrap();
    let snapshot = game.snapshot().unwrap();
    assert!(game.restore(&Snapshot(snapshot.0[1..].into())).is_err());
    assert!(Simulation::new(app(Backend::Null)).unwrap().restore(&snapshot).is_err());
}

#[test]
fn a_reload_starts_a_new_recording_from_a_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let (file, content) = (folder.path().join("run.replay"), Memory::new("game"));
    let level =
        |layer| format!(r#"{{ "id": "rock", "components": {{ "Sprite": {{ "layer": {layer} }} }} }}"#);
    let game = || {
        let mut app = app_with(&content, Backend::Null);
        app.options.scene = Some("level".into());
        app.on_step(|tick| {
            tick.world.query::<&mut Transform>().for_each(|mut it| it.position.x += tick.rng.unit())
        });
        app
    };
    cook_scenes(&game(), &content, &[("level", &level(1))]);

    let (mut edited, editor, saved, mut frames) = (game(), game(), content.clone(), 0);
    edited.on_draw(move |draw| {
        frames += 1;
        if frames == 20 {
            cook_scenes(&editor, &saved, &[("level", &level(2))]);
        }
        draw.assets.wait_for_all();
    });
    let recorded = record(edited, &file, 60);
    assert_eq!(recorded.world.read::<&Sprite>().map(|sprite| sprite.layer).collect::<Vec<_>>(), [2]);

    let replayed = replay(game(), &file).unwrap();
    assert_eq!((replayed.errors, replayed.stats.state_hash), (0, recorded.stats.state_hash));
    assert!(folder.path().join("run.replay.old").exists());
}
