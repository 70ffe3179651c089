//! The system's default sound device.

use kira::backend::cpal::CpalBackend;
use kira::backend::{Backend, Renderer};
use wigeon_core::{Error, Result};

/// The default output device. It moves to the new default when that changes.
pub struct Speakers(CpalBackend);

impl Speakers {
    /// The rate in hertz at which the default device plays, if there is one.
    pub fn sample_rate() -> Result<u32> {
        Ok(Self::setup((), 128)?.1)
    }
}

impl Backend for Speakers {
    type Settings = ();
    type Error = Error;

    fn setup((): (), buffer_frames: usize) -> Result<(Self, u32)> {
        wigeon_platform::hush_sound_driver();
        let (backend, sample_rate) =
            CpalBackend::setup(Default::default(), buffer_frames).map_err(no_device)?;
        Ok((Self(backend), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result {
        self.0.start(renderer).map_err(no_device)
    }
}

fn no_device(cause: kira::backend::cpal::Error) -> Error {
    log::debug!("cannot open the sound device: {cause}");
    Error::new("there is no sound device to play on")
        .with_fix("the game runs silently until one is plugged in")
}
