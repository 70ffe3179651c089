//! A group of sounds that share a volume, a pause and effects.

use wigeon_assets::kinds::AudioEffect;
use wigeon_core::Reflect;

use crate::components::within;
use crate::voice::Fade;

/// A bus while the game runs. What is done to it is done to the buses that feed it too.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Bus {
    /// Multiplies its samples, from 0 to 4.
    pub volume: f32,
    /// Holds its sounds where they are.
    pub paused: bool,
    /// Changed numbers glide. Adding, removing or replacing an effect, or changing an echo's delay,
    /// rebuilds the mixer, which cuts what is still ringing.
    pub effects: Vec<AudioEffect>,
    pub(crate) name: String,
    /// An earlier bus, or `None` for the master.
    pub(crate) parent: Option<u32>,
    pub(crate) fade: Fade,
}

impl Bus {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Moves a multiplier of its volume, which is 1 at first, to `level` over `seconds`. A game can
    /// duck a bus this way and leave `volume` to the player.
    pub fn fade_to(&mut self, level: f32, seconds: f32) {
        self.fade.aim(level, seconds);
    }

    #[cfg_attr(not(feature = "output"), expect(dead_code))]
    pub(crate) fn gain(&self) -> f32 {
        within(self.volume * self.fade.level, 0.0, 4.0)
    }
}
