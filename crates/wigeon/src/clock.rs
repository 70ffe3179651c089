//! Turns the uneven time between frames into whole steps.

use std::time::Duration;

/// After a stall, such as a breakpoint or a sleeping laptop, the game catches up on no more than this.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Keeps the simulation less than one step ahead of real time, so that the moment being drawn
/// always lies between the last two steps.
pub(crate) struct Clock {
    step: Duration,
    ahead: Duration,
}

impl Clock {
    pub(crate) fn new(tick_rate: u32) -> Self {
        Self { step: Duration::from_secs(1) / tick_rate.max(1), ahead: Duration::ZERO }
    }

    pub(crate) fn step(&self) -> Duration {
        self.step
    }

    /// Lets `elapsed` pass, and says how many steps are due.
    pub(crate) fn advance(&mut self, elapsed: Duration) -> u32 {
        let elapsed = elapsed.min(LONGEST_FRAME.max(self.step));
        let steps = elapsed.saturating_sub(self.ahead).as_nanos().div_ceil(self.step.as_nanos()) as u32;
        self.ahead = self.ahead + self.step * steps - elapsed;
        steps
    }

    /// Where now is, from the step before (0) to the latest one (1).
    pub(crate) fn blend(&self) -> f32 {
        1.0 - self.ahead.div_duration_f32(self.step)
    }
}
