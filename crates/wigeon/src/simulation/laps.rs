//! Where a step's time goes. Nothing in the step can read it, so runs still replay.

use std::time::{Duration, Instant};

/// The time that one system has taken.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    /// One of the engine's, such as `physics 2D`, or the path of a game's own function.
    pub name: &'static str,
    /// On the wall clock.
    pub time: Duration,
}

/// It reads no clock until it is switched on.
#[derive(Default)]
pub(crate) struct Laps {
    began: Option<Instant>,
    /// In the order in which they first ran.
    totals: Vec<Lap>,
}

impl Laps {
    pub(crate) fn switch_on(&mut self) {
        self.began = Some(Instant::now());
    }

    pub(crate) fn start(&mut self) {
        self.began = self.began.map(|_| Instant::now());
    }

    /// Charges the time since the last call to `name`.
    pub(crate) fn end(&mut self, name: &'static str) {
        let Some(began) = &mut self.began else { return };
        let now = Instant::now();
        let time = now - std::mem::replace(began, now);
        match self.totals.iter_mut().find(|lap| lap.name == name) {
            Some(lap) => lap.time += time,
            None => self.totals.push(Lap { name, time }),
        }
    }

    pub(crate) fn take(&mut self) -> Vec<Lap> {
        std::mem::take(&mut self.totals)
    }
}
