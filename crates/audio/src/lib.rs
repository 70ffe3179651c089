//! Sound for the Wigeon game engine.
//!
//! Goals, in order:
//! 1. A game behaves the same with any sound card or none. [`Audio`] is plain simulation state:
//!    it knows which voices play, and ends them by counting steps. It never hears from a device.
//! 2. What is heard follows from that state alone. [`AudioOutput`] looks at it after each step and
//!    makes the mixer match, so a restored snapshot or a new device needs no code of its own.
//! 3. No clicks: every change of volume is a ramp, and loops join sample to sample.

mod api;
mod audio;
mod bus;
mod components;
#[cfg(feature = "output")]
mod output;
mod saved;
mod step;
mod voice;

pub use api::register_api;
pub use audio::Audio;
pub use bus::Bus;
pub use components::{AudioListener, AudioSource, AudioSpace};
#[cfg(feature = "output")]
pub use kira;
#[cfg(feature = "output")]
pub use output::{AudioOutput, Speakers};
pub use saved::SavedSounds;
pub use voice::{FinishedVoice, Voice, VoiceId};
pub use wigeon_assets::kinds::{AudioEffect, AudioSettings, BusSettings, Sound};

/// Makes this crate's components known by name.
pub fn register(world: &mut wigeon_scene::World) {
    world.register::<AudioSource>().register::<AudioListener>();
}
