//! The sounds of a game as plain data, and the calls that start and stop them.

use wigeon_assets::kinds::AudioSettings;
use wigeon_core::math::{Vec3, Vec4};
use wigeon_core::{Entity, Error, Reflect, Result};

use crate::voice::Fade;
use crate::{AudioSource, AudioSpace, Bus, FinishedVoice, Voice, VoiceId};

/// The least priority that music has, so that no crowd of effects pushes it out.
const MUSIC_PRIORITY: i32 = 100;

/// Which sounds are playing. It is part of the simulation: clone it for a snapshot.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Audio {
    /// In order of id, which is the order they started in.
    pub(crate) voices: Vec<Voice>,
    /// The master first, and each after its parent.
    pub(crate) buses: Vec<Bus>,
    pub(crate) max_voices: u32,
    pub(crate) finished: Vec<FinishedVoice>,
    pub(crate) listener_position: Vec3,
    /// A quaternion's own numbers: degrees would not be exact.
    pub(crate) listener_rotation: Vec4,
    /// How long the last step was.
    pub(crate) step_seconds: f32,
    pub(crate) music: VoiceId,
    pub(crate) started: u64,
}

impl Default for Audio {
    fn default() -> Self {
        let mut audio = Self {
            voices: Vec::new(),
            buses: Vec::new(),
            max_voices: 0,
            finished: Vec::new(),
            listener_position: Vec3::ZERO,
            listener_rotation: Vec4::W,
            step_seconds: 0.0,
            music: VoiceId::default(),
            started: 0,
        };
        audio.configure(&AudioSettings::default()).expect("the default buses are sound");
        audio
    }
}

impl Audio {
    /// The most voices there can be, heard or not. Past it, a step stops those that matter least.
    pub const MAX_PLAYING: usize = 4096;

    /// Replaces the buses and the voice limit. Voices play on. On error nothing changes.
    #[doc(hidden)]
    pub fn configure(&mut self, settings: &AudioSettings) -> Result {
        let buses = settings.buses_in_order()?;
        let bus = |(name, bus): &(String, crate::BusSettings)| Bus {
            volume: bus.volume,
            paused: false,
            effects: bus.effects.clone(),
            name: name.clone(),
            parent: buses
                .iter()
                .position(|(other, _)| *other == bus.parent && other != name)
                .map(|index| index as u32),
            fade: Fade::default(),
        };
        self.buses = buses.iter().map(bus).collect();
        self.max_voices = settings.max_voices.clamp(1, AudioSettings::MAX_VOICES);
        Ok(())
    }

    /// Starts a sound, given as a handle or as a whole [`AudioSource`].
    pub fn play(&mut self, source: impl Into<AudioSource>) -> VoiceId {
        self.start(source.into()).id
    }

    /// Starts a sound at a place in the world. It is heard in 3D unless its `space` is 2D.
    pub fn play_at(&mut self, source: impl Into<AudioSource>, position: Vec3) -> VoiceId {
        let voice = self.start(placed(source.into()));
        voice.position = position;
        voice.id
    }

    /// Starts a sound that follows `entity`, and plays to its end even if the entity is despawned
    /// in a later step. A loop stops then. It is heard in 3D unless its `space` is 2D.
    pub fn play_from(&mut self, source: impl Into<AudioSource>, entity: Entity) -> VoiceId {
        let voice = self.start(placed(source.into()));
        voice.entity = entity;
        voice.id
    }

    /// Loops a sound on the `music` bus, unless it names another, and fades over from the last
    /// music in `seconds`. If that is the same sound, it just plays on.
    pub fn play_music(&mut self, source: impl Into<AudioSource>, seconds: f32) -> VoiceId {
        let mut source = source.into();
        if self.music().is_some_and(|old| old.sound == source.sound) {
            return self.music;
        }
        self.stop_music(seconds);
        if source.bus.is_empty() {
            source.bus = AudioSettings::MUSIC.into();
        }
        let priority = source.priority.max(MUSIC_PRIORITY);
        self.music = self.play(AudioSource { looping: true, fade_in: seconds, priority, ..source });
        self.music
    }

    /// Fades a voice out over `seconds` and ends it. Does nothing if it has ended already.
    pub fn stop(&mut self, voice: VoiceId, seconds: f32) {
        if let Some(voice) = self.voice_mut(voice) {
            voice.stop(seconds);
        }
    }

    /// What [`play_music`](Self::play_music) started, unless it has been stopped.
    pub fn music(&self) -> Option<&AudioSource> {
        self.voice(self.music).filter(|voice| !voice.stopping).map(|voice| &voice.source)
    }

    /// Stops what [`play_music`](Self::play_music) started.
    pub fn stop_music(&mut self, seconds: f32) {
        self.stop(self.music, seconds);
    }

    /// Stops every voice, those of components too.
    pub fn stop_all(&mut self, seconds: f32) {
        self.voices.iter_mut().for_each(|voice| voice.stop(seconds));
    }

    /// A voice, unless it has ended.
    pub fn voice(&self, voice: VoiceId) -> Option<&Voice> {
        self.voices.binary_search_by_key(&voice, Voice::id).ok().map(|index| &self.voices[index])
    }

    /// A voice to change, unless it has ended.
    pub fn voice_mut(&mut self, voice: VoiceId) -> Option<&mut Voice> {
        self.voices.binary_search_by_key(&voice, Voice::id).ok().map(|index| &mut self.voices[index])
    }

    /// The voice that an entity's [`AudioSource`] is playing.
    pub fn voice_of(&self, entity: Entity) -> Option<VoiceId> {
        self.voices.iter().find(|voice| voice.of_component && voice.entity == entity).map(Voice::id)
    }

    /// Every voice, oldest first.
    pub fn voices(&self) -> &[Voice] {
        &self.voices
    }

    /// The voices that the last [`step`](Self::step) ended.
    pub fn finished(&self) -> &[FinishedVoice] {
        &self.finished
    }

    /// Every bus, the master first.
    pub fn buses(&self) -> &[Bus] {
        &self.buses
    }

    /// The bus called `name`.
    pub fn bus(&self, name: &str) -> Result<&Bus> {
        Ok(&self.buses[self.find_bus(name)?])
    }

    /// The bus called `name`, to change.
    pub fn bus_mut(&mut self, name: &str) -> Result<&mut Bus> {
        let index = self.find_bus(name)?;
        Ok(&mut self.buses[index])
    }

    pub(crate) fn find_bus(&self, name: &str) -> Result<usize> {
        let name = if name.is_empty() { AudioSettings::EFFECTS } else { name };
        let found = self.buses.iter().position(|bus| bus.name == name);
        found.ok_or_else(|| Error::unknown("bus", name, self.buses.iter().map(Bus::name)))
    }

    /// The bus a voice plays on: the master, if it names one that does not exist.
    pub(crate) fn bus_of(&self, voice: &Voice) -> usize {
        self.find_bus(&voice.source.bus).unwrap_or(0)
    }

    /// A bus and those it feeds, up to the master.
    pub(crate) fn route(&self, bus: usize) -> impl Iterator<Item = &Bus> {
        std::iter::successors(self.buses.get(bus), |bus| self.buses.get(bus.parent? as usize))
            .take(self.buses.len())
    }

    pub(crate) fn is_paused(&self, voice: &Voice) -> bool {
        let any_bus = self.buses.iter().any(|bus| bus.paused);
        voice.source.paused || any_bus && self.route(self.bus_of(voice)).any(|bus| bus.paused)
    }

    pub(crate) fn start(&mut self, source: AudioSource) -> &mut Voice {
        if let Err(error) = self.find_bus(&source.bus) {
            error.warn_once();
        }
        self.started += 1;
        let mut fade = Fade { level: 0.0, ..Fade::default() };
        fade.aim(1.0, source.fade_in);
        let time = if source.start.is_finite() { source.start.max(0.0) } else { 0.0 };
        self.voices.push_mut(Voice { id: VoiceId(self.started), fade, time, source, ..Voice::default() })
    }
}

fn placed(mut source: AudioSource) -> AudioSource {
    if source.space == AudioSpace::Everywhere {
        source.space = AudioSpace::Solid;
    }
    source
}
