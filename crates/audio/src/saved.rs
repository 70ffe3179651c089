//! What a saved game keeps of the sounds: music and other loops. The rest would soon have ended, or
//! belong to components, which start them again.

use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Reflect};

use crate::voice::Fade;
use crate::{Audio, AudioSource, Voice, VoiceId};

/// How long the loops of a loaded game take to fade in, in seconds.
const FADE: f32 = 0.2;

/// What [`Audio::save`] gives.
#[derive(Clone, Debug, Default, Reflect)]
pub struct SavedSounds {
    started: u64,
    music: VoiceId,
    loops: Vec<SavedLoop>,
}

#[derive(Clone, Debug, Default, Reflect)]
struct SavedLoop {
    /// Scripts keep this, to stop it.
    id: VoiceId,
    source: AudioSource,
    position: Vec3,
    entity: Entity,
    level: f32,
    time: f64,
}

impl Audio {
    /// The music and the other loops that play on by themselves.
    #[doc(hidden)]
    pub fn save(&self) -> SavedSounds {
        let loops = self.voices.iter().filter(|it| it.source.looping && !it.of_component && !it.stopping);
        let save = |&Voice { id, ref source, position, entity, fade, time, .. }| SavedLoop {
            id,
            source: source.clone(),
            position,
            entity,
            level: fade.target,
            time,
        };
        SavedSounds { started: self.started, music: self.music, loops: loops.map(save).collect() }
    }

    /// Plays those and nothing else, under the ids they had. One that is still playing is not disturbed.
    #[doc(hidden)]
    pub fn load(&mut self, saved: SavedSounds) {
        let load = |SavedLoop { id, source, position, entity, level, time }| {
            let playing = self.voice(id).filter(|it| it.source.sound == source.sound && !it.stopping);
            let mut voice = playing.cloned().unwrap_or_else(|| {
                let time = if time.is_finite() { time.max(0.0) } else { 0.0 };
                Voice { id, time, fade: Fade { level: 0.0, ..Fade::default() }, ..Voice::default() }
            });
            voice.fade.aim(level, FADE);
            Voice { source, position, entity, of_component: false, ..voice }
        };
        let mut voices: Vec<_> = saved.loops.into_iter().take(Self::MAX_PLAYING).map(load).collect();
        voices.sort_by_key(Voice::id);
        voices.dedup_by_key(|voice| voice.id);
        let latest = voices.last().map_or(0, |voice| voice.id.0);
        self.started = self.started.max(saved.started).max(latest).min(u64::MAX / 2);
        (self.voices, self.music) = (voices, saved.music);
        self.finished.clear();
    }
}
