//! One playing of one sound, as the simulation knows it.

use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Reflect};

use crate::AudioSource;
use crate::components::within;

/// Names a voice. It is never reused, so once the voice has ended it finds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
pub struct VoiceId(pub u64);

/// Notice that a voice is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct FinishedVoice {
    /// The voice.
    pub voice: VoiceId,
    /// The entity it played from, if any. It may be gone.
    pub entity: Entity,
    /// Whether it was stopped, rather than reaching its end.
    pub stopped: bool,
}

/// A sound that is playing.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Voice {
    /// How it plays. Changes are heard at once. For a component's voice, change the component.
    pub source: AudioSource,
    /// Where it is. It follows its entity, if it has one.
    pub position: Vec3,
    pub(crate) id: VoiceId,
    pub(crate) entity: Entity,
    /// Whether it belongs to its entity's `AudioSource`.
    pub(crate) of_component: bool,
    /// False until its first step, which it spends at its start so that the output finds it there.
    pub(crate) begun: bool,
    pub(crate) stopping: bool,
    /// Seconds into the sound.
    pub(crate) time: f64,
    /// Seconds of sound played, over all loops.
    pub(crate) played: f64,
    pub(crate) fade: Fade,
}

impl Voice {
    /// Its name.
    pub fn id(&self) -> VoiceId {
        self.id
    }

    /// How many seconds into the sound it is.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Moves a multiplier of its volume, which is 1 at first, to `level` over `seconds`.
    pub fn fade_to(&mut self, level: f32, seconds: f32) {
        if !self.stopping {
            self.fade.aim(level, seconds);
        }
    }

    /// Fades it to silence over `seconds`, and ends it there. A later call can only hasten that.
    pub fn stop(&mut self, seconds: f32) {
        if !self.stopping || seconds < self.fade.seconds_left {
            self.fade.aim(0.0, seconds);
        }
        self.stopping = true;
    }

    /// Plays for `seconds` in a sound of this `length`. Returns whether there is more to play.
    pub(crate) fn advance(&mut self, seconds: f64, length: f64) -> bool {
        // Sums of sixtieths fall a hair short, which would make a one-second sound last 61 steps.
        const HAIR: f64 = 1e-6;
        let seconds = seconds * self.source.speed();
        self.time += seconds;
        self.played += seconds;
        match self.source.loop_point(length) {
            Some(start) if self.time >= length && length > 0.0 => {
                self.time = start + (self.time - start) % (length - start);
                true
            }
            Some(_) => length > 0.0,
            None => self.time + HAIR < length,
        }
    }
}

/// A level on its way to another in a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub(crate) struct Fade {
    pub(crate) level: f32,
    pub(crate) target: f32,
    pub(crate) seconds_left: f32,
}

impl Default for Fade {
    fn default() -> Self {
        Self { level: 1.0, target: 1.0, seconds_left: 0.0 }
    }
}

impl Fade {
    pub(crate) fn aim(&mut self, target: f32, seconds: f32) {
        (self.target, self.seconds_left) = (within(target, 0.0, 4.0), within(seconds, 0.0, f32::MAX));
        self.advance(0.0);
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        if self.seconds_left <= seconds * 1.01 {
            (self.level, self.seconds_left) = (self.target, 0.0);
        } else {
            self.level += (self.target - self.level) * (seconds / self.seconds_left);
            self.seconds_left -= seconds;
        }
    }
}
