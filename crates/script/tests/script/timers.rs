//! Timers, sequences and tweens.

use wigeon_core::Color;
use wigeon_core::math::{Quat, vec3};

use crate::support::{Game, assert_has};

fn started(code: &str) -> Game {
    Game::with_duck(&format!(
        "function Duck:say(...) print(time.steps() + 1, ...) end function Duck:start() {code} end"
    ))
}

#[test]
fn timers_fire_on_their_step_with_their_arguments_until_cancelled() {
    let mut game = started(
        "timer.after(self, 1, 'say', 'once', nil, 3)
        self.id = timer.every(self, 0.4, 'say')
        timer.after(self, 1.5, 'stop')
        end function Duck:stop() timer.cancel(self, self.id)",
    );
    assert_eq!(game.step(200).printed(), "24|48|60 once nil 3|72");
}

#[test]
fn a_repeating_timer_keeps_time_when_steps_do_not_divide_it() {
    let mut game = started("timer.every(self, 0.007, 'say')");
    assert_eq!(game.step(600).printed().split('|').count(), 1428);
    assert_eq!(started("timer.every(self, 0, 'say')").step(3).printed(), "1|2|3");
}

#[test]
fn timers_follow_the_time_scale_and_wait_in_a_pause() {
    let mut game = started("timer.after(self, 1, 'say')");
    game.step(30).time.paused = true;
    game.step(101).time.paused = false;
    game.time.scale = 0.5;
    assert_eq!(game.step(100).printed(), "190");
}

#[test]
fn a_sequence_waits_tweens_and_calls_in_turn() {
    let mut game = started(
        "timer.sequence(self, {
            { seconds = 0.5, call = 'say', with = { 'go' } },
            { seconds = 1, field = 'Transform.position', to = vector.create(6, 0, 0) },
            { seconds = 1, field = 'Transform.position.y', to = 2, ease = 'quad_in', call = 'say' },
        })",
    );
    assert!(game.step(60).transform("duck").position.abs_diff_eq(vec3(3.0, 0.0, 0.0), 1e-4));
    assert!(game.step(60).transform("duck").position.abs_diff_eq(vec3(6.0, 0.5, 0.0), 1e-4));
    assert_eq!(game.step(60).transform("duck").position, vec3(6.0, 2.0, 0.0));
    assert_eq!(game.printed(), "30 go|150");
}

#[test]
fn any_field_tweens_and_stays_within_its_range() {
    let mut game = started(
        "self.zoom = 0
        for field, to in { ['Boat.color'] = '#000000', ['Boat.damage'] = 9, ['Boat.label'] = 'end', ['Transform.rotation'] = 360, ['self.zoom'] = 4 } do
            timer.tween(self, { field = field, to = to, seconds = 1 })
        end
        timer.tween(self, { field = 'Boat.speed', from = 1, to = 0, seconds = 1, ease = 'back_out' })
        end function Duck:update() if time.steps() == 14 then print(math.round(self.zoom * 100)) end",
    );
    game.step(15);
    assert!(game.transform("duck").rotation.abs_diff_eq(Quat::from_rotation_z(90_f32.to_radians()), 1e-4));
    assert_eq!((game.boat().damage, &*game.boat().label, game.boat().color.to_srgb8()[0]), (2, "", 191));
    assert_eq!(game.step(25).boat().speed, 0.0);
    let boat = game.step(20).boat();
    assert_eq!((boat.damage, &*boat.label, boat.color), (9, "end", Color::BLACK));
    assert_eq!(game.printed(), "100");
}

#[test]
fn timers_end_with_their_script_and_a_tween_outlasts_its_entity_quietly() {
    let mut game = started(
        "local other = world.create()
        timer.tween(self, { entity = other, field = 'Transform.scale', to = vector.zero, seconds = 0.5, call = 'say' })
        other:despawn()
        timer.loop(self, { { seconds = 1, call = 'die' }, { call = 'say' } })
        timer.after(self, 1, 'say')
        end function Duck:die() self.entity:despawn() timer.after(self, 0, 'say')",
    );
    assert_eq!(game.step(200).printed(), "30");
}

#[test]
fn a_slip_is_reported_at_the_call_that_starts_the_timer() {
    for (code, expected) in [
        ("timer.after(self, 1, function() end)", "give the name of a method"),
        ("timer.after(self, 1, 'sya')", "no method called sya"),
        ("timer.after(1, 'say')", "first argument must be `self`"),
        ("timer.every(self, 0 / 0, 'say')", "expected 0 or more seconds"),
        ("timer.sequence(self, { { wait = 1 } })", "unknown key wait"),
        ("timer.tween(self, { field = 'Boat.sped', to = 1 })", "did you mean `speed`?"),
        ("timer.tween(self, { field = 'Boat.speed', to = 'x' })", "expected a number"),
        ("timer.tween(self, { field = 'Boat.speed', to = 1, ease = 'quadin' })", "did you mean `quad_in`?"),
    ] {
        let mut game = started(code);
        assert_has(game.step(1).error(), expected);
        assert!(game.error().starts_with("duck.luau:1: "), "{}", game.error());
    }
}
