//! Without `audio`, sounds begin and end as ever, and nothing is heard.

use std::time::Duration;

use wigeon_assets::Assets;
use wigeon_audio::Audio;

pub(crate) struct AudioOutput;

impl AudioOutput {
    pub(crate) fn open((): ()) -> Self {
        Self
    }

    pub(crate) fn follow(&mut self, _: &Audio, _: &Assets) {}

    pub(crate) fn watch_device(&mut self, _: Duration) {}
}
