//! One open device: its tracks, and the voices that are being mixed on them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::Effect as KiraEffect;
use kira::info::Info;
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Frame, Tween};
use wigeon_assets::Assets;
use wigeon_assets::kinds::{AudioSettings, Sound};
use wigeon_core::{Error, Scratch};

use super::decoder::Decoded;
use super::effects::{Effect, decibels};
use super::placing::{gains, reach_and_side};
use super::player::{DECLICK_SECONDS, Orders, Player, Remote, State};
use crate::components::within;
use crate::{Audio, AudioSpace, Voice, VoiceId};

/// A waiting voice must be this much louder to push out one that is heard, or they would flutter.
const INCUMBENCY: f32 = 1.25;
/// A voice whose time moves by more than this, beyond its steps, has been rewound or skipped.
const JUMP_SECONDS: f64 = 0.1;

pub(super) struct Mixer<B: Backend> {
    /// In order of id.
    heard: Vec<Heard>,
    /// One for each bus.
    tracks: Vec<Track>,
    max_voices: u32,
    muted: bool,
    decoded: Decoded,
    pulse: Arc<AtomicBool>,
    manager: AudioManager<B>,
}

struct Track {
    handle: TrackHandle,
    parent: Option<u32>,
    gain: f32,
    effects: Vec<Effect>,
}

/// A voice that is being mixed, as it was last seen.
struct Heard {
    id: VoiceId,
    sound: Arc<Sound>,
    bus: usize,
    played: f64,
    /// `None` if the sound could not be decoded, so that it is tried once.
    remote: Option<Remote>,
}

/// Shows that the device still asks for samples.
struct Pulse(Arc<AtomicBool>);

impl KiraEffect for Pulse {
    fn process(&mut self, _: &mut [Frame], _: f64, _: &Info) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl<B: Backend> Mixer<B> {
    pub(super) fn open(backend_settings: B::Settings) -> Result<Self, B::Error> {
        let pulse = Arc::<AtomicBool>::default();
        let manager = AudioManager::new(AudioManagerSettings {
            capacities: Default::default(),
            main_track_builder: MainTrackBuilder::new().with_built_effect(Box::new(Pulse(pulse.clone()))),
            internal_buffer_size: 128,
            backend_settings,
        })?;
        let decoded = Decoded::default();
        Ok(Self {
            heard: Vec::new(),
            tracks: Vec::new(),
            max_voices: 0,
            muted: false,
            decoded,
            pulse,
            manager,
        })
    }

    /// Whether the device has asked for samples since the last call.
    pub(super) fn take_pulse(&self) -> bool {
        self.pulse.swap(false, Ordering::Relaxed)
    }

    pub(super) fn follow(&mut self, audio: &Audio, assets: &Assets, muted: bool, frozen: bool) {
        // A fade moves once a step; ramps of that length join the steps into a line.
        let ramp_seconds = within(audio.step_seconds, DECLICK_SECONDS, 0.1);
        let glide = Tween { duration: Duration::from_secs_f32(ramp_seconds), ..Default::default() };
        if std::mem::replace(&mut self.muted, muted) != muted {
            self.manager.main_track().set_volume(decibels(if muted { 0.0 } else { 1.0 }), glide);
        }
        self.follow_buses(audio, glide);
        self.decoded.forget_unloaded();

        let chosen = self.choose(audio);
        for ended in audio.finished().iter().filter(|finished| !finished.stopped) {
            self.find(ended.voice)
                .and_then(|heard| heard.remote.as_ref())
                .inspect(|remote| remote.ring_out());
        }
        // Whatever is not carried over from here is dropped, and so stops.
        let mut before: Scratch<Vec<_>> = self.heard.drain(..).collect();
        let mut before = before.drain(..).peekable();
        for voice in chosen.iter().map(|&at| &audio.voices()[at]) {
            while before.next_if(|heard| heard.id < voice.id).is_some() {}
            let old = before.next_if(|heard| heard.id == voice.id);
            let Some(sound) = assets.get(&voice.source.sound) else { continue };
            let (bus, rate) = (audio.bus_of(voice), f64::from(sound.sample_rate));
            let orders = Orders {
                gains: gains(voice, audio) * voice.fade.level,
                ramp_seconds,
                frame_rate: rate * voice.source.speed(),
                mono: voice.source.space != AudioSpace::Everywhere,
                loop_frame: voice
                    .source
                    .loop_point(sound.seconds())
                    .map(|start| (start * rate).round() as u64),
                state: if frozen || audio.is_paused(voice) { State::Paused } else { State::Playing },
            };
            let furthest = JUMP_SECONDS + f64::from(audio.step_seconds) * voice.source.speed();
            let carries_on = |old: &Heard| {
                let in_step = (-JUMP_SECONDS..furthest).contains(&(voice.played - old.played));
                in_step && old.bus == bus && Arc::ptr_eq(&old.sound, &sound)
            };
            let heard = match old.filter(carries_on) {
                Some(old) => {
                    old.remote.as_ref().inspect(|remote| remote.order(orders));
                    Some(Heard { played: voice.played, ..old })
                }
                None => self.start(voice, sound, bus, orders),
            };
            self.heard.extend(heard);
        }
    }

    fn find(&self, voice: VoiceId) -> Option<&Heard> {
        self.heard.binary_search_by_key(&voice, |heard| heard.id).ok().map(|index| &self.heard[index])
    }

    /// The places of the voices that are worth mixing, in order of id.
    fn choose(&self, audio: &Audio) -> Scratch<Vec<usize>> {
        // A voice at volume zero stays, so that layers of music keep in step to the sample.
        let all = audio.voices();
        let in_reach = (0..all.len()).filter(|&at| reach_and_side(&all[at], audio).0 > 0.0);
        let mut voices: Scratch<Vec<_>> = in_reach.collect();
        if voices.len() > self.max_voices as usize {
            voices.sort_by_cached_key(|&at| {
                let voice = &all[at];
                let paused = audio.is_paused(voice);
                let route: f32 = audio.route(audio.bus_of(voice)).map(|bus| bus.gain()).product();
                let favour =
                    if voice.played == 0.0 || self.find(voice.id).is_some() { INCUMBENCY } else { 1.0 };
                let loudness = gains(voice, audio).max_element() * voice.fade.level.max(voice.fade.target);
                // The bits of floats above zero sort as the floats do.
                std::cmp::Reverse((
                    !paused,
                    voice.source.priority,
                    (loudness * route * favour).abs().to_bits(),
                    voice.id,
                ))
            });
            voices.truncate(self.max_voices as usize);
            voices.sort_unstable_by_key(|&at| all[at].id);
        }
        voices
    }

    /// `None` if the track is full of voices that are fading away: the next step tries again.
    fn start(&mut self, voice: &Voice, sound: Arc<Sound>, bus: usize, orders: Orders) -> Option<Heard> {
        let track = &mut self.tracks.get_mut(bus)?.handle;
        if track.num_sounds() >= track.sound_capacity() {
            return None;
        }
        let start = (voice.time * f64::from(sound.sample_rate)).round() as u64;
        let remote = match self.decoded.frames(&sound, start) {
            Ok(frames) => Some(track.play(Player::new(frames, orders, start == 0)).ok()?),
            Err(cause) => {
                let path =
                    voice.source.sound.path().map_or("a sound made in code".into(), ToString::to_string);
                Error::new(format!("cannot decode it: {cause}"))
                    .with_fix("cook it again")
                    .in_file(path)
                    .warn_once();
                None
            }
        };
        Some(Heard { id: voice.id, sound, bus, played: voice.played, remote })
    }

    fn follow_buses(&mut self, audio: &Audio, glide: Tween) {
        let fits = |(track, bus): (&Track, &crate::Bus)| {
            track.parent == bus.parent
                && track.effects.len() == bus.effects.len().min(AudioSettings::MAX_BUSES)
                && track.effects.iter().zip(&bus.effects).all(|(effect, wanted)| effect.can_become(*wanted))
        };
        let same_size = self.max_voices == audio.max_voices && self.tracks.len() == audio.buses().len();
        if !same_size || !self.tracks.iter().zip(audio.buses()).all(fits) {
            self.build_tracks(audio);
        }
        for (track, bus) in self.tracks.iter_mut().zip(audio.buses()) {
            if std::mem::replace(&mut track.gain, bus.gain()) != track.gain {
                track.handle.set_volume(decibels(track.gain), glide);
            }
            track
                .effects
                .iter_mut()
                .zip(&bus.effects)
                .for_each(|(effect, wanted)| effect.change(*wanted, glide));
        }
    }

    fn build_tracks(&mut self, audio: &Audio) {
        self.heard.clear();
        self.tracks.clear();
        self.max_voices = audio.max_voices.min(AudioSettings::MAX_VOICES);
        for bus in audio.buses() {
            let mut builder = TrackBuilder::new()
                .volume(decibels(bus.gain()))
                .sub_track_capacity(AudioSettings::MAX_BUSES)
                // Voices that were stopped or pushed out need a moment to fall silent.
                .sound_capacity(self.max_voices as usize * 3 + 16)
                .persist_until_sounds_finish(true);
            let effects = bus.effects.iter().take(AudioSettings::MAX_BUSES);
            let effects = effects.map(|effect| Effect::add(&mut builder, *effect)).collect();
            let added = match bus.parent.and_then(|parent| self.tracks.get_mut(parent as usize)) {
                Some(parent) => parent.handle.add_sub_track(builder),
                None => self.manager.add_sub_track(builder),
            };
            // Full of old tracks that the device has not let go of: the next step tries again.
            let Ok(handle) = added else { return };
            self.tracks.push(Track { handle, parent: bus.parent, gain: bus.gain(), effects });
        }
    }
}
