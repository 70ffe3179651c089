//! Sound, as scripts see it.

use wigeon_assets::Handle;
use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Result};
use wigeon_scene::api::{Api, Host, Str};

use crate::{Audio, AudioEffect, AudioSource, FinishedVoice, Sound, Voice, VoiceId};

/// Adds the library `sound`, and the event `on_sound_finished`.
pub fn register_api(api: &mut Api) {
    api.library("sound", "Sounds and music. `how` takes any fields of an `AudioSource`, such as `pitch`.");
    api.event::<FinishedVoice>("on_sound_finished");
    playing(api);
    voices(api);
    buses(api);
}

type How = Option<AudioSource>;

fn source(sound: Handle<Sound>, how: How) -> AudioSource {
    AudioSource { sound, ..how.unwrap_or_default() }
}

fn playing(api: &mut Api) {
    api.function(
        "sound.play(sound, how)",
        "Starts a sound, and gives its voice.",
        |host: &mut Host, sound: Handle<Sound>, how: How| {
            Ok(host.get_mut::<Audio>()?.play(source(sound, how)))
        },
    )
    .function(
        "sound.play_at(sound, position, how)",
        "Starts a sound at a place in the world.",
        |host: &mut Host, sound: Handle<Sound>, position: Vec3, how: How| {
            Ok(host.get_mut::<Audio>()?.play_at(source(sound, how), position))
        },
    )
    .function(
        "sound.play_from(sound, entity, how)",
        "Starts a sound that follows an entity.",
        |host: &mut Host, sound: Handle<Sound>, entity: Entity, how: How| {
            Ok(host.get_mut::<Audio>()?.play_from(source(sound, how), entity))
        },
    )
    .function(
        "sound.play_music(sound, fade, how)",
        "Loops music, fading over from the last in `fade` seconds. The same music again plays on.",
        |host: &mut Host, sound: Handle<Sound>, fade: Option<f32>, how: How| {
            Ok(host.get_mut::<Audio>()?.play_music(source(sound, how), fade.unwrap_or(0.0)))
        },
    )
    .function("sound.stop_music(fade)", "Fades the music out.", |host: &mut Host, fade: Option<f32>| {
        host.get_mut::<Audio>().map(|audio| audio.stop_music(fade.unwrap_or(0.0)))
    })
    .function("sound.stop_all(fade)", "Fades every voice out.", |host: &mut Host, fade: Option<f32>| {
        host.get_mut::<Audio>().map(|audio| audio.stop_all(fade.unwrap_or(0.0)))
    });
}

/// A voice that has ended is no error: that is a matter of timing.
fn change(host: &mut Host, voice: VoiceId, change: impl FnOnce(&mut Voice)) -> Result {
    if let Some(voice) = host.get_mut::<Audio>()?.voice_mut(voice) {
        change(voice);
    }
    Ok(())
}

fn voices(api: &mut Api) {
    api.function(
        "sound.is_playing(voice)",
        "Whether a voice has yet to end.",
        |host: &mut Host, voice: VoiceId| Ok(host.get::<Audio>()?.voice(voice).is_some()),
    )
    .function(
        "sound.stop(voice, fade)",
        "Fades a voice out over `fade` seconds, and ends it.",
        |host: &mut Host, voice: VoiceId, fade: Option<f32>| {
            change(host, voice, |it| it.stop(fade.unwrap_or(0.0)))
        },
    )
    .function(
        "sound.fade(voice, level, seconds)",
        "Moves a multiplier of a voice's volume, which is 1 at first, to `level`.",
        |host: &mut Host, voice: VoiceId, level: f32, seconds: f32| {
            change(host, voice, |it| it.fade_to(level, seconds))
        },
    )
    .function(
        "sound.set_pitch(voice, pitch)",
        "Sets a voice's speed: 2 is an octave up.",
        |host: &mut Host, voice: VoiceId, pitch: f32| change(host, voice, |it| it.source.pitch = pitch),
    )
    .function(
        "sound.set_paused(voice, paused)",
        "Holds a voice where it is, or lets it go on.",
        |host: &mut Host, voice: VoiceId, paused: bool| change(host, voice, |it| it.source.paused = paused),
    );
}

fn buses(api: &mut Api) {
    api.function("sound.bus_volume(bus)", "A bus's volume.", |host: &mut Host, bus: Str| {
        Ok(host.get::<Audio>()?.bus(&bus)?.volume)
    })
    .function(
        "sound.set_bus_volume(bus, volume)",
        "Sets the volume of `master`, `music`, `effects` or a bus of the project's, from 0 to 4.",
        |host: &mut Host, bus: Str, volume: f32| {
            host.get_mut::<Audio>()?.bus_mut(&bus).map(|bus| bus.volume = volume)
        },
    )
    .function(
        "sound.fade_bus(bus, level, seconds)",
        "Moves a multiplier of a bus's volume, which is 1 at first, to `level`.",
        |host: &mut Host, bus: Str, level: f32, seconds: f32| {
            host.get_mut::<Audio>()?.bus_mut(&bus).map(|bus| bus.fade_to(level, seconds))
        },
    )
    .function(
        "sound.set_bus_paused(bus, paused)",
        "Holds every sound on a bus where it is, or lets them go on.",
        |host: &mut Host, bus: Str, paused: bool| {
            host.get_mut::<Audio>()?.bus_mut(&bus).map(|bus| bus.paused = paused)
        },
    )
    .function(
        "sound.set_bus_effects(bus, effects)",
        "Replaces a bus's effects, written as in `wigeon.toml`: `{ { low_pass = { cutoff = 800 } } }`.",
        |host: &mut Host, bus: Str, effects: Vec<AudioEffect>| {
            host.get_mut::<Audio>()?.bus_mut(&bus).map(|bus| bus.effects = effects)
        },
    );
}
