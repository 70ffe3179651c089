use pond::{Duck, Duckling, Nest, Phase, Pike, Round};
use wigeon::assets::Pack;
use wigeon::input::InputEvent;
use wigeon::platform::Headless;
use wigeon::prelude::*;
use wigeon::{Backend, Finished, RunOptions};

use crate::PACK;

/// Plays for `seconds`, pressing Space at each of `presses` seconds, with `meddle` as a last system.
fn play(seconds: u64, presses: &[u64], meddle: impl FnMut(&mut Tick) + 'static) -> Finished {
    let options = RunOptions { headless: true, backend: Some(Backend::Null), ..Default::default() };
    let content = Box::new(Pack::open(&*PACK).unwrap());
    let mut app = App::new(AppDesc { content: Some(content), options, ..Default::default() }).unwrap();
    pond::register(&mut app);
    app.on_step(meddle);

    let tap =
        |second| [InputEvent::Down(Key::Space), InputEvent::Up(Key::Space)].map(|event| (second * 60, event));
    let events = presses.iter().flat_map(tap).collect();
    let platform = Headless { frames: Some(seconds * 60), events, ..app.headless() };
    let finished = app.play_on(Box::new(platform), false).unwrap();
    assert_eq!(finished.errors, 0);
    finished
}

fn round(finished: &Finished) -> Round {
    *finished.world.read::<&Round>().next().unwrap()
}

fn label<'a>(finished: &'a Finished, name: &str) -> &'a str {
    let entity = finished.world.find(name).unwrap();
    assert!(finished.world.is_active(entity));
    &finished.world.get::<Text>(entity).unwrap().text
}

/// Swims the duck towards the nearest of `goals`, as held keys would.
fn swim_to(world: &mut World, goals: Vec<Vec3>) {
    for (transform, mut duck) in world.query::<(&Transform, &mut Duck)>() {
        let nearest = goals
            .iter()
            .map(|goal| goal - transform.position)
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        duck.velocity = nearest.unwrap_or_default().xy().normalize_or_zero() * duck.speed;
    }
}

fn fetch_ducklings(tick: &mut Tick) {
    let ducklings = tick.world.read::<(&Transform, &Duckling)>();
    let mut goals: Vec<Vec3> =
        ducklings.filter(|(_, duckling)| **duckling == Duckling::Lost).map(|(at, _)| at.position).collect();
    if goals.is_empty() {
        goals.extend(tick.world.read::<&Transform>().with::<Nest>().map(|at| at.position));
    }
    swim_to(tick.world, goals);
}

#[test]
fn fetching_every_duckling_wins_and_plays_the_same_each_time() {
    let [first, second] = [(); 2].map(|()| play(45, &[0], fetch_ducklings));
    assert_eq!(round(&first).phase, Phase::Won);
    assert!(round(&first).score > 8 * 50);
    assert_eq!([label(&first, "verdict"), label(&first, "tally")], ["All home!", "8 / 8"]);
    assert_eq!(first.stats.state_hash, second.stats.state_hash);
}

#[test]
fn three_bites_lose() {
    let finished = play(50, &[0], |tick| {
        let snouts =
            tick.world.read::<&Transform>().with::<Pike>().map(|at| at.position + at.rotation * Vec3::X);
        let snouts = snouts.collect();
        swim_to(tick.world, snouts);
    });
    assert_eq!((round(&finished).phase, round(&finished).hearts), (Phase::Lost, 0));
    assert_eq!(label(&finished, "verdict"), "The pike won");
}

#[test]
fn hiding_in_the_nest_loses_at_nightfall_and_space_starts_afresh() {
    let hide = |tick: &mut Tick| {
        let nests = tick.world.read::<&Transform>().with::<Nest>().map(|at| at.position).collect();
        swim_to(tick.world, nests);
    };
    assert_eq!(label(&play(61, &[0], hide), "verdict"), "Night fell");

    let again = play(63, &[0, 62], hide);
    assert_eq!((round(&again).phase, round(&again).elapsed), (Phase::Title, 0.0));
    assert_eq!(again.world.read::<&Duckling>().count(), 8);
}
