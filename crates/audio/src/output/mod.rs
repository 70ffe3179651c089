//! Makes a kira mixer sound the way an [`Audio`] says.
//!
//! Nothing is sent here as a command. After each step the state is compared with what the mixer is
//! playing, and the difference is mended. A voice that is new to the mixer starts wherever the
//! simulation has it, which serves alike for a rewind, a change of device, and a voice coming back
//! from beyond the limit. The two clocks may drift apart: skipping would be worse than drifting.

mod decoder;
mod effects;
mod mixer;
mod placing;
mod player;
mod speakers;

use std::time::Duration;

use kira::backend::Backend;
use wigeon_assets::Assets;
use wigeon_core::{Error, Result};

use self::mixer::Mixer;
pub use self::speakers::Speakers;
use crate::Audio;

/// A device that has asked for no samples in this long is gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(2);
/// How often to look for a device while there is none.
const RETRY_INTERVAL: Duration = Duration::from_secs(5);
/// A longer frame means that the whole machine stood still, the device with it.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Plays an [`Audio`] on a kira back end: [`Speakers`], or a port's own.
pub struct AudioOutput<B: Backend = Speakers> {
    settings: B::Settings,
    mixer: Option<Mixer<B>>,
    /// Since the device last asked for samples, or since the last try to open one.
    waited: Duration,
    warned: bool,
    muted: bool,
    frozen: bool,
}

impl<B: Backend<Settings: Clone, Error = Error>> AudioOutput<B> {
    /// Opens the device. If there is none, it warns once, and plays nothing until there is.
    pub fn open(settings: B::Settings) -> Self {
        let waited = Duration::ZERO;
        let mut output = Self { settings, mixer: None, waited, warned: false, muted: false, frozen: false };
        output.reopen();
        output
    }

    /// Whether there is a device to play on.
    pub fn has_device(&self) -> bool {
        self.mixer.is_some()
    }

    /// Brings the mixer in line with `audio`. Call it after every step that should be heard.
    pub fn follow(&mut self, audio: &Audio, assets: &Assets) {
        if let Some(mixer) = &mut self.mixer {
            mixer.follow(audio, assets, self.muted, self.frozen);
        }
    }

    /// Call once a frame, with its length on the wall clock. Replaces a device that has gone.
    pub fn watch_device(&mut self, elapsed: Duration) {
        self.waited += elapsed.min(LONGEST_FRAME);
        if self.mixer.as_ref().is_some_and(Mixer::take_pulse) {
            self.waited = Duration::ZERO;
        } else if self.waited >= if self.has_device() { SILENCE_LIMIT } else { RETRY_INTERVAL } {
            self.reopen();
        }
    }

    /// Silences everything from the next [`follow`](Self::follow) on. Sounds keep their time.
    pub fn set_muted(&mut self, muted: bool) {
        self.muted = muted;
    }

    /// Holds every sound from the next [`follow`](Self::follow) on, while the simulation stands still.
    pub fn set_frozen(&mut self, frozen: bool) {
        self.frozen = frozen;
    }

    fn reopen(&mut self) {
        // Some devices can be open only once.
        self.mixer = None;
        self.waited = Duration::ZERO;
        let opened: Result<_> = Mixer::open(self.settings.clone());
        match opened {
            Ok(mixer) => self.mixer = Some(mixer),
            Err(error) if !std::mem::replace(&mut self.warned, true) => log::warn!("{error}"),
            Err(_) => {}
        }
    }
}
