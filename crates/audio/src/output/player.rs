//! One voice inside the mixer: resamples its frames, and ramps to the gains it is given.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};
use wigeon_core::math::Vec2;

use super::decoder::Frames;

/// Short enough to sound immediate, long enough not to click.
pub(super) const DECLICK_SECONDS: f32 = 0.008;
/// How far the device may lag behind the simulation, and still play the end of a sound.
const TAIL_SECONDS: f64 = 0.5;

/// What a player should be doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orders {
    /// Left and right.
    pub(super) gains: Vec2,
    /// How long a change of gains takes.
    pub(super) ramp_seconds: f32,
    /// The sound's frames a second, times its pitch.
    pub(super) frame_rate: f64,
    /// A sound with a place comes from one point, so its channels are mixed.
    pub(super) mono: bool,
    pub(super) loop_frame: Option<u64>,
    pub(super) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    Playing,
    Paused,
    /// The simulation has reached the end. The device is a little behind, and may finish.
    RingingOut,
    Stopped,
}

/// The game's end of a player. Dropping it stops the player.
pub(super) struct Remote(Arc<Mutex<Orders>>);

impl Remote {
    pub(super) fn order(&self, orders: Orders) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = orders;
    }

    pub(super) fn ring_out(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).state = State::RingingOut;
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        let mut orders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if orders.state != State::RingingOut {
            orders.state = State::Stopped;
        }
    }
}

pub(super) struct Player {
    shared: Arc<Mutex<Orders>>,
    orders: Orders,
    frames: Frames,
    /// The frame before the one being played, that one, and the two after.
    window: [Frame; 4],
    fraction: f64,
    frames_past_end: usize,
    gains: Vec2,
    target: Vec2,
    ramp_seconds_left: f32,
    tail_seconds_left: f64,
}

impl Player {
    /// A sound's own start keeps its attack; joining it anywhere else needs a ramp.
    pub(super) fn new(frames: Frames, orders: Orders, from_start: bool) -> Self {
        let gains = if from_start && orders.state == State::Playing { orders.gains } else { Vec2::ZERO };
        let mut player = Self {
            shared: Arc::new(Mutex::new(orders)),
            orders,
            frames,
            window: [Frame::ZERO; 4],
            fraction: 0.0,
            frames_past_end: 0,
            gains,
            target: gains,
            ramp_seconds_left: 0.0,
            tail_seconds_left: TAIL_SECONDS,
        };
        (0..3).for_each(|_| player.shift());
        player
    }

    fn shift(&mut self) {
        let frame = match self.frames_past_end {
            0 => self.frames.next().or_else(|| {
                self.frames.seek(self.orders.loop_frame?).ok()?;
                self.frames.next()
            }),
            _ => None,
        };
        self.frames_past_end += usize::from(frame.is_none());
        // A float WAV can hold anything.
        let frame = frame.filter(|frame| (frame.left + frame.right).is_finite()).unwrap_or_default();
        self.window = [self.window[1], self.window[2], self.window[3], frame];
    }

    fn is_sounding(&self) -> bool {
        match self.orders.state {
            State::Playing => true,
            State::RingingOut => self.tail_seconds_left > 0.0,
            State::Paused | State::Stopped => false,
        }
    }
}

impl Sound for Player {
    fn on_start_processing(&mut self) {
        // The mixer never waits: orders that are being written will do next time.
        if let Ok(orders) = self.shared.try_lock() {
            self.orders = *orders;
        }
    }

    fn process(&mut self, out: &mut [Frame], seconds: f64, _: &Info) {
        if self.orders.state == State::RingingOut {
            self.tail_seconds_left -= seconds * out.len() as f64;
        }
        let sounding = self.is_sounding();
        let target = if sounding { self.orders.gains } else { Vec2::ZERO };
        if std::mem::replace(&mut self.target, target) != target {
            self.ramp_seconds_left = if sounding { self.orders.ramp_seconds } else { DECLICK_SECONDS };
        }

        for out in out {
            if self.ramp_seconds_left > seconds as f32 {
                self.gains += (target - self.gains) * (seconds as f32 / self.ramp_seconds_left);
                self.ramp_seconds_left -= seconds as f32;
            } else if sounding {
                self.gains = target;
            } else {
                (self.gains, *out) = (target, Frame::ZERO);
                continue;
            }
            let [before, now, next, after] = self.window;
            let frame = interpolate_frame(before, now, next, after, self.fraction as f32);
            let frame = if self.orders.mono { frame.as_mono() } else { frame };
            *out = Frame::new(frame.left * self.gains.x, frame.right * self.gains.y);

            self.fraction += self.orders.frame_rate * seconds;
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.shift();
            }
        }
    }

    fn finished(&self) -> bool {
        let silenced = self.orders.state != State::Paused && !self.is_sounding() && self.gains == Vec2::ZERO;
        silenced || self.frames_past_end >= self.window.len()
    }
}

impl SoundData for Player {
    type Error = Infallible;
    type Handle = Remote;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Remote), Infallible> {
        let remote = Remote(self.shared.clone());
        Ok((Box::new(self), remote))
    }
}
