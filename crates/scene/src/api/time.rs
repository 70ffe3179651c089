//! The game's own clock, which counts steps and never reads a wall clock.

use wigeon_core::Reflect;

/// How much time a step stands for. It is part of the simulation.
#[derive(Clone, Debug, Reflect)]
pub struct Time {
    /// The length of a step in real time.
    #[reflect(unit = "s")]
    pub step: f32,
    /// How fast the game runs: 0.5 is slow motion. A change counts from the next step.
    pub scale: f32,
    /// Whether game time stands still. Steps go on, so that a menu can end the pause.
    pub paused: bool,
    /// The game time that this step covers: `step` times `scale`, or 0 in a pause.
    #[reflect(unit = "s")]
    pub delta: f32,
    /// The game time before this step.
    #[reflect(unit = "s")]
    pub elapsed: f64,
    /// How many steps came before this one.
    pub count: u64,
}

impl Default for Time {
    fn default() -> Self {
        Self::new(60)
    }
}

impl Time {
    /// The time of a game's first step.
    #[doc(hidden)]
    pub fn new(tick_rate: u32) -> Self {
        let step = (tick_rate as f32).recip();
        Self { step, scale: 1.0, paused: false, delta: step, elapsed: 0.0, count: 0 }
    }

    /// Moves on to the next step.
    #[doc(hidden)]
    pub fn advance(&mut self) {
        self.elapsed += f64::from(self.delta);
        self.count += 1;
        self.settle();
    }

    /// Makes a change to `scale` or `paused` count from this step on.
    #[doc(hidden)]
    pub fn settle(&mut self) {
        self.delta = if self.paused { 0.0 } else { self.step * self.scale };
    }
}
