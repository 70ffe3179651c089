use wigeon_assets::{AssetPath, Memory};
use wigeon_audio::{Audio, AudioSource, FinishedVoice, Sound, VoiceId};
use wigeon_core::Entity;
use wigeon_core::math::{Rng, Vec3};
use wigeon_core::reflect::{read_state, write_state};

use crate::stage::{RATE, Stage, assert_near, wav};

/// The steps after the first, up to the one that finishes a voice.
fn steps_to_finish(stage: &mut Stage) -> usize {
    (0..1000).find(|_| !(stage.step(), stage.audio.finished()).1.is_empty()).unwrap()
}

fn playing(stage: &Stage, entity: Entity) -> bool {
    stage.world.get::<AudioSource>(entity).unwrap().playing
}

fn with_file(path: &str, seconds: f32) -> Stage {
    let (stage, files) = (Stage::new(""), Memory::new("test"));
    files.insert(AssetPath::new(path).unwrap(), wav(RATE, seconds, |_| [0.5]).encode());
    stage.assets.vfs().mount(files, 0);
    stage
}

#[test]
fn a_sound_ends_by_counting_steps_and_says_so_once() {
    for (pitch, start, steps) in [(1.0, 0.0, 60), (2.0, 0.0, 30), (0.5, 0.75, 30), (1.0, 9.0, 0)] {
        let mut stage = Stage::new("");
        let voice = stage.audio.play(AudioSource { pitch, start, ..stage.flat(0.5, 1.0).into() });
        assert_eq!(steps_to_finish(&mut stage), steps);
        assert_eq!(stage.audio.finished(), [FinishedVoice { voice, entity: Entity::NONE, stopped: false }]);
        stage.step();
        assert!(stage.audio.finished().is_empty() && stage.audio.voice(voice).is_none());
    }
}

#[test]
fn a_sound_that_is_still_loading_starts_on_time_and_a_missing_one_ends_at_once() {
    let mut stage = with_file("quack.wav", 0.5);
    stage.audio.play(stage.assets.request::<Sound>("quack.wav"));
    assert_eq!(steps_to_finish(&mut stage), 30);
    stage.audio.play_music(stage.assets.request::<Sound>("missing.ogg"), 1.0);
    assert_eq!(steps_to_finish(&mut stage), 0);
    assert_eq!(stage.assets.error_count(), 1);
}

#[test]
fn a_component_plays_once_clears_its_flag_and_can_be_started_again() {
    let mut stage = Stage::new("");
    let duck = stage.world.spawn((AudioSource::new(stage.flat(0.5, 0.25)),));
    for _ in 0..2 {
        assert_eq!(steps_to_finish(&mut stage), 15);
        assert_eq!(stage.audio.finished()[0].entity, duck);
        stage.step();
        assert!(!playing(&stage, duck) && stage.audio.voices().is_empty());
        stage.world.get_mut::<AudioSource>(duck).unwrap().playing = true;
    }
}

#[test]
fn changes_to_a_component_are_heard() {
    let mut stage = Stage::new("");
    let (radio, other) = (stage.world.spawn((stage.drone(0.5),)), stage.flat(0.8, 1.0));
    stage.run(2);
    let voice = stage.audio.voice_of(radio).unwrap();
    stage.world.get_mut::<AudioSource>(radio).unwrap().volume = 0.5;
    assert_near(stage.settled().x, 0.25);
    assert_eq!(stage.audio.voice_of(radio), Some(voice));
    stage.world.get_mut::<AudioSource>(radio).unwrap().sound = other;
    assert_near(stage.settled().x, 0.4);
}

#[test]
fn a_component_fades_out_however_it_is_stopped() {
    let ways: [fn(&mut Stage, Entity); 5] = [
        |stage, radio| stage.world.get_mut::<AudioSource>(radio).unwrap().playing = false,
        |stage, radio| _ = stage.world.despawn(radio),
        |stage, radio| _ = stage.world.remove::<AudioSource>(radio),
        |stage, radio| stage.world.set_enabled(radio, false),
        |stage, _| stage.audio.stop_all(0.5),
    ];
    for stop in ways {
        let mut stage = Stage::new("");
        let radio = stage.world.spawn((AudioSource { fade_out: 0.5, ..stage.drone(0.5) },));
        stage.run(2);
        stop(&mut stage, radio);
        assert_eq!(steps_to_finish(&mut stage), 29);
        assert!(stage.audio.finished()[0].stopped);
        assert_eq!(stage.settled().x, 0.0);
    }
}

#[test]
fn voices_that_pile_up_are_stopped_oldest_first() {
    let mut stage = Stage::new("");
    let (music, drone) = (stage.audio.play_music(stage.drone(0.0), 0.0), stage.drone(0.0));
    let voices: Vec<_> = (0..Audio::MAX_PLAYING + 9).map(|_| stage.audio.play(drone.clone())).collect();
    stage.step();
    assert_eq!(
        stage.audio.finished().iter().map(|finished| finished.voice).collect::<Vec<_>>(),
        voices[..10]
    );
    assert!(stage.audio.voice(music).is_some());
}

#[test]
fn a_written_snapshot_goes_on_exactly_as_the_original() {
    let mut stage = with_file("quack.wav", 0.3);
    let quack = stage.assets.load::<Sound>("quack.wav").unwrap();
    let play = |stage: &mut Stage, rng: &mut Rng| {
        for _ in 0..200 {
            let source =
                AudioSource { pitch: rng.range(0.5..2.0), looping: rng.chance(0.3), ..(&quack).into() };
            match rng.below(4) {
                0 => _ = stage.audio.play_at(source, Vec3::X * rng.range(-60.0..60.0)),
                1 => stage.audio.stop(VoiceId(rng.below(100) as u64), rng.unit()),
                2 => stage.audio.bus_mut("effects").unwrap().fade_to(rng.unit(), rng.unit()),
                _ => stage.audio.bus_mut("master").unwrap().paused = rng.chance(0.1),
            }
            stage.step();
        }
    };
    let mut rng = Rng::new(3);
    play(&mut stage, &mut rng);
    let mut snapshot = Vec::new();
    write_state(&stage.audio, &mut snapshot);
    play(&mut stage, &mut rng.clone());

    let original = std::mem::take(&mut stage.audio);
    read_state(&mut stage.audio, &mut &snapshot[..], Some(&stage.assets)).unwrap();
    play(&mut stage, &mut rng);
    assert!(!original.voices().is_empty());
    assert_eq!(stage.audio, original);
}
