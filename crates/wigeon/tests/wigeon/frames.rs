use std::cell::RefCell;
use std::rc::Rc;

use wigeon::input::InputEvent;
use wigeon::platform::Frame;
use wigeon::prelude::*;
use wigeon::{Backend, Error, Finished};

use crate::support::{Dictated, app, frame};

#[derive(Clone, Default, Reflect)]
struct Tally {
    steps: u32,
    presses: u32,
    luck: f32,
}

fn tallying() -> App {
    let mut app = app(Backend::Null);
    app.options.seed = Some(1);
    app.world.register::<Tally>().spawn((Tally::default(),));
    app.on_step(|tick| {
        for mut tally in tick.world.query::<&mut Tally>() {
            tally.steps += 1;
            tally.presses += u32::from(tick.input.pressed(Key::Space));
            tally.luck += tick.rng.unit();
        }
    });
    app
}

fn play(app: App, frames: impl IntoIterator<Item = Frame>) -> Finished {
    app.play_on(Box::new(Dictated(frames.into_iter().collect())), false).unwrap()
}

fn tally(finished: &Finished) -> &Tally {
    finished.world.read::<&Tally>().next().unwrap()
}

#[test]
fn the_same_time_gives_the_same_state_at_any_frame_rate() {
    let runs = [4, 30, 100, 495].map(|frames| play(tallying(), vec![frame(990.0 / frames as f64); frames]));
    for run in &runs {
        assert_eq!((tally(run).steps, &run.stats.state_hash), (60, &runs[0].stats.state_hash));
    }
}

#[test]
fn a_press_is_seen_by_exactly_one_step_whether_its_frame_takes_none_or_several() {
    let tap = |milliseconds| Frame {
        events: vec![InputEvent::Down(Key::Space), InputEvent::Up(Key::Space)],
        ..frame(milliseconds)
    };
    let finished = play(tallying(), [frame(1.0), tap(1.0), frame(1.0), frame(50.0), tap(100.0), frame(50.0)]);
    assert_eq!(tally(&finished).presses, 2);
}

#[test]
fn a_long_sleep_is_not_caught_up_on() {
    assert_eq!(tally(&play(tallying(), [frame(3_600_000.0)])).steps, 16);
}

#[test]
fn drawing_moves_smoothly_between_steps() {
    let mut app = app(Backend::Null);
    app.settings.tick_rate = 10;
    let dot = app.world.spawn((Circle::default(),));
    let drawn = Rc::new(RefCell::new(Vec::new()));
    let seen = drawn.clone();
    app.on_step(move |tick| tick.world.get_mut::<Transform>(dot).unwrap().position.x += 1.0);
    app.on_draw(move |draw| seen.borrow_mut().push(draw.world.poses().position(dot, draw.blend).x));
    play(app, vec![frame(25.0); 6]);
    assert_eq!(*drawn.borrow(), [0.25, 0.5, 0.75, 1.0, 1.25, 1.5]);
}

#[test]
fn a_minimised_game_simulates_on_and_draws_again_at_its_new_size() {
    let mut app = tallying();
    app.options.backend = Some(Backend::Vulkan);
    let sizes = Rc::new(RefCell::new(Vec::new()));
    let seen = sizes.clone();
    app.on_draw(move |draw| {
        seen.borrow_mut().push(draw.size);
        draw.canvas.screen().rect(Rect::new(draw.size - 4.0, draw.size), Color::hex(0x00ff00));
    });
    let sized = |size: [u32; 2]| Frame { size: size.into(), ..frame(16.6) };
    let frames = [[100, 100], [0, 0], [800, 0], [64, 32]].map(sized);
    let finished = app.play_on(Box::new(Dictated(frames.into())), true).unwrap();

    assert_eq!(tally(&finished).steps, 4);
    assert_eq!(sizes.borrow()[..2], [vec2(100.0, 100.0), vec2(64.0, 32.0)]);
    assert_eq!(finished.picture.unwrap().pixel(62, 30), [0, 255, 0, 255]);
}

#[test]
fn a_game_ends_when_it_quits_is_closed_or_fails() {
    let mut quitting = tallying();
    quitting.on_step(|tick| _ = (tick.time.count == 2).then(|| tick.quit()));
    assert_eq!(tally(&play(quitting, vec![frame(200.0); 9])).steps, 3);

    let closing = [frame(16.0), Frame { close_requested: true, ..frame(16.0) }, frame(16.0)];
    assert_eq!(play(tallying(), closing).stats.frames, 1);

    let mut failing = tallying();
    failing.on_start(|tick| tick.assets.load::<Texture>("gone.png").map(drop));
    let error: Error = failing.play_on(Box::new(Dictated(vec![frame(16.0)])), false).err().unwrap();
    assert_eq!(error.file(), Some("gone.png"));
}
