//! One step of the simulation's sound: components start and stop voices, and voices run out.

use wigeon_assets::Assets;
use wigeon_core::{Entity, Error, Scratch};
use wigeon_scene::World;

use crate::{Audio, AudioListener, AudioSource, FinishedVoice, Voice};

impl Audio {
    /// Plays for `seconds`. Call it once a step, after the game's systems and `update_poses`.
    ///
    /// `ears` hears if no entity has an [`AudioListener`]: pass the camera, or `Entity::NONE` for
    /// the origin. A sound that is still loading is waited for, so that no run depends on the disk.
    #[doc(hidden)]
    pub fn step(&mut self, world: &mut World, assets: &Assets, ears: Entity, seconds: f32) {
        self.step_seconds = seconds;
        self.finished.clear();
        self.follow_components(world);
        self.follow_poses(world, ears);
        self.stop_excess();
        self.buses.iter_mut().for_each(|bus| bus.fade.advance(seconds));

        let mut voices = std::mem::take(&mut self.voices);
        voices.retain_mut(|voice| {
            let goes_on = self.advance(voice, assets, seconds);
            if !goes_on {
                self.finished.push(FinishedVoice {
                    voice: voice.id,
                    entity: voice.entity,
                    stopped: voice.stopping,
                });
                if voice.of_component {
                    clear_playing(world, voice.entity);
                }
            }
            goes_on
        });
        self.voices = voices;
    }

    fn advance(&self, voice: &mut Voice, assets: &Assets, seconds: f32) -> bool {
        let handle = &voice.source.sound;
        let sound = assets.get(handle).or_else(|| assets.wait(handle).ok().and_then(|()| assets.get(handle)));
        let length = sound.map_or(0.0, |sound| sound.seconds());
        let begun = std::mem::replace(&mut voice.begun, true);
        let seconds = if begun { seconds } else { 0.0 };
        let paused = self.is_paused(voice);
        if !paused || voice.stopping {
            voice.fade.advance(seconds);
        }
        let silenced = voice.stopping && voice.fade.seconds_left == 0.0;
        voice.advance(if paused { 0.0 } else { seconds.into() }, length) && !silenced
    }

    fn follow_components(&mut self, world: &mut World) {
        let mut voiced = Scratch::<Vec<_>>::default();
        for voice in self.voices.iter_mut().filter(|voice| voice.of_component) {
            let source = world.get::<AudioSource>(voice.entity).filter(|_| world.is_active(voice.entity));
            match source {
                // The game stopped the voice itself: the component must not start it again.
                Some(_) if voice.stopping => clear_playing(world, voice.entity),
                Some(source) if source.playing && source.sound == voice.source.sound => {
                    if voice.source != *source {
                        voice.source = source.clone();
                    }
                    voiced.push(voice.entity.to_bits());
                    continue;
                }
                _ => voice.stop(source.unwrap_or(&voice.source).fade_out),
            }
            voice.of_component = false;
        }
        voiced.sort_unstable();

        let wants_voice = |&(entity, source): &(Entity, &AudioSource)| {
            source.playing && !source.sound.is_empty() && voiced.binary_search(&entity.to_bits()).is_err()
        };
        let mut starting: Vec<_> = world.read::<(Entity, &AudioSource)>().filter(wants_voice).collect();
        // Ids must not depend on how the world happens to store its rows.
        starting.sort_by_key(|&(entity, _)| world.spawn_order(entity));
        for (entity, source) in starting {
            let voice = self.start(source.clone());
            (voice.entity, voice.of_component) = (entity, true);
        }
    }

    fn follow_poses(&mut self, world: &World, ears: Entity) {
        let listeners = world.read::<(Entity, &AudioListener)>().map(|(entity, _)| entity);
        let listener = listeners.max_by_key(|&entity| world.spawn_order(entity)).unwrap_or(ears);
        let (position, rotation, _) = world.pose(listener).unwrap_or_default().to_parts();
        (self.listener_position, self.listener_rotation) = (position, rotation.into());

        for voice in self.voices.iter_mut().filter(|voice| voice.entity != Entity::NONE) {
            match world.pose(voice.entity) {
                Some(pose) => voice.position = pose.transform_point(Default::default()),
                None if voice.source.looping => voice.stop(voice.source.fade_out),
                // It was never seen anywhere, and the origin would be a lie.
                None if !voice.begun => voice.position = position,
                None => {}
            }
        }
    }

    /// A game that starts a loop in every step must not grow without end.
    fn stop_excess(&mut self) {
        let excess = self.voices.len().saturating_sub(Self::MAX_PLAYING);
        if excess > 0 {
            let cause =
                format!("more than {} sounds are playing, so the oldest are stopped", Self::MAX_PLAYING);
            Error::new(cause).with_fix("stop loops that are no longer wanted").warn_once();
            let mut voices: Vec<_> = self.voices.iter_mut().collect();
            voices.select_nth_unstable_by_key(excess, |voice| (voice.source.priority, voice.id));
            voices[..excess].iter_mut().for_each(|voice| voice.stop(0.0));
        }
    }
}

fn clear_playing(world: &mut World, entity: Entity) {
    if let Some(mut source) = world.get_mut::<AudioSource>(entity) {
        source.playing = false;
    }
}
