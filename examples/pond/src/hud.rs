//! Keeps the scene's labels and banners in step with the round.

use std::fmt::Display;

use wigeon::prelude::*;

use crate::{Duckling, Phase, Round, the};

/// The size of the pond's picture, in metres.
const VIEW: Vec2 = vec2(16.0, 9.0);

/// One of the hearts in the corner.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub(crate) struct Heart {
    /// It fades when fewer than this are left.
    number: u32,
}

pub(crate) fn update(tick: &mut Tick) {
    let world = &mut *tick.world;
    let Some((_, round)) = the::<Round>(world) else { return };
    let count = |wanted: fn(&&Duckling) -> bool| world.read::<&Duckling>().filter(wanted).count();
    let (home, all) = (count(|duckling| **duckling == Duckling::Home), count(|_| true));

    show(world, "title", round.phase == Phase::Title);
    show(world, "hud", round.phase != Phase::Title);
    show(world, "ending", matches!(round.phase, Phase::Won | Phase::Lost));
    say(world, "score", round.score);
    say(world, "tally", format_args!("{home} / {all}"));
    say(world, "result", format_args!("{home} of {all} ducklings home, for {} points", round.score));
    let verdict = match round {
        Round { phase: Phase::Won, .. } => "All home!",
        Round { hearts: 0, .. } => "The pike won",
        _ => "Night fell",
    };
    say(world, "verdict", verdict);

    for (heart, mut sprite) in world.query::<(&Heart, &mut Sprite)>() {
        sprite.color =
            if heart.number <= round.hearts { Color::WHITE } else { Color::BLACK.with_alpha(0.45) };
    }
    // A narrow window shows more of the banks, not less of the pond.
    let window = tick.input.window_size();
    world
        .query::<&mut Camera>()
        .for_each(|mut camera| camera.height = VIEW.y.max(VIEW.x * window.y / window.x));
}

fn show(world: &mut World, name: &str, shown: bool) {
    if let Some(entity) = world.find(name) {
        world.set_enabled(entity, shown);
    }
}

fn say(world: &mut World, name: &str, words: impl Display) {
    let words = words.to_string();
    if let Some(mut label) = world.find(name).and_then(|entity| world.get_mut::<Text>(entity))
        && label.text != words
    {
        label.text = words;
    }
}

/// Dusk over the pond, and the sun's way along its track, as immediate calls.
pub(crate) fn draw_daylight(draw: &mut Draw) {
    let Some((_, round)) = the::<Round>(draw.world).filter(|(_, round)| round.phase != Phase::Title) else {
        return;
    };
    let dusk = Color::hex(0x1b1547).with_alpha(0.75 * Ease::CubicIn.apply(1.0 - round.daylight()));
    draw.canvas.world().layer(9).rect(Rect::from_center_size(Vec2::ZERO, VIEW * 8.0), dusk);

    let (dawn, night) = (vec2(-2.0, 4.05), vec2(2.0, 4.05));
    let sun = night.lerp(dawn, round.daylight());
    let gold = Color::hex(0xffd24d).lerp(Color::hex(0xf2793a), 1.0 - round.daylight());
    let mut pen = draw.canvas.world().layer(11);
    pen.line(dawn, night, 0.1, Color::hex(0x3d6470)).line(sun, night, 0.1, gold);
    pen.circle(sun, 0.19, gold).ring(sun, 0.22, 0.04, Color::hex(0xfff6e3));
}
