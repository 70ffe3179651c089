//! The rules: starting, scoring, winning and losing.

use wigeon::prelude::*;

use crate::{Duckling, the};

/// The state of play. The scene has one.
#[derive(Clone, Copy, Debug, Reflect)]
pub struct Round {
    /// What is on screen.
    pub phase: Phase,
    /// Points so far.
    pub score: u32,
    /// Bites that the duck can still take.
    pub hearts: u32,
    /// How long the day is.
    #[reflect(positive, unit = "s")]
    pub day: f32,
    /// How much of it has gone.
    #[reflect(range = 0.., unit = "s")]
    pub elapsed: f32,
}

/// A part of a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Phase {
    /// Waiting for the player.
    #[default]
    Title,
    /// Under way.
    Playing,
    /// Every duckling is home.
    Won,
    /// The pike took the last heart, or night fell.
    Lost,
}

impl Default for Round {
    fn default() -> Self {
        Self { phase: Phase::Title, score: 0, hearts: 3, day: 60.0, elapsed: 0.0 }
    }
}

impl Round {
    /// From 1 at the start to 0 at nightfall.
    pub(crate) fn daylight(&self) -> f32 {
        (1.0 - self.elapsed / self.day).max(0.0)
    }
}

pub(crate) fn is_playing(world: &World) -> bool {
    the::<Round>(world).is_some_and(|(_, round)| round.phase == Phase::Playing)
}

pub(crate) fn change(world: &mut World, change: impl Fn(&mut Round)) {
    world.query::<&mut Round>().for_each(|mut round| change(&mut round));
}

pub(crate) fn advance(tick: &mut Tick) {
    if tick.input.pressed(Key::Escape) {
        tick.quit();
    }
    let Some((_, mut round)) = the::<Round>(tick.world) else { return };
    let go = tick.input.pressed(Key::Space) || tick.input.pressed(Key::Enter);
    match round.phase {
        Phase::Title if go => round.phase = Phase::Playing,
        Phase::Won | Phase::Lost if go => tick.change_scene("pond.scene.json"),
        Phase::Playing if tick.world.read::<&Duckling>().all(|duckling| *duckling == Duckling::Home) => {
            round.score += 10 * (round.day - round.elapsed) as u32 + 100 * round.hearts;
            round.phase = Phase::Won;
        }
        Phase::Playing if round.hearts == 0 || round.daylight() == 0.0 => round.phase = Phase::Lost,
        Phase::Playing => round.elapsed += tick.seconds,
        _ => {}
    }
    change(tick.world, |stored| *stored = round);
}
