use std::f64::consts::TAU;

use wigeon_audio::{AudioSource, Sound};
use wigeon_core::math::Vec2;

use crate::stage::{FRAMES_PER_STEP, RATE, Stage, assert_near, peak, steepest, wav};

#[test]
fn a_one_shot_is_heard_from_its_first_sample_to_its_last_however_short() {
    for seconds in [0.002, 0.25] {
        let mut stage = Stage::new("");
        stage.audio.play(stage.assets.add(wav(RATE, seconds, |_| [0.5, -0.25])));
        let heard = stage.run(20);
        let (sound, after) = heard.split_at((seconds * RATE as f32).round() as usize);
        assert!(sound.iter().all(|frame| frame.abs_diff_eq(Vec2::new(0.5, -0.25), 1e-4)));
        assert!(peak(after) < 1e-4);
    }
}

#[test]
fn the_end_of_a_sound_is_not_cut_when_the_device_lags() {
    let mut stage = Stage::new("");
    stage.audio.play(stage.flat(0.5, 0.1));
    (0..10).for_each(|_| stage.step());
    assert!(stage.audio.voices().is_empty());
    assert_eq!(stage.run(10).iter().filter(|frame| frame.x > 0.49).count(), 4800);
}

#[test]
fn a_fade_is_a_smooth_line_that_reaches_silence() {
    let mut stage = Stage::new("");
    let voice = stage.audio.play(AudioSource { fade_in: 0.5, ..stage.drone(0.8) });
    let mut heard = stage.run(40);
    assert_eq!(heard[0], Vec2::ZERO);
    assert_near(heard[16 * FRAMES_PER_STEP].x, 0.4);
    assert_near(heard.last().unwrap().x, 0.8);

    stage.audio.stop(voice, 1.0);
    heard.extend(stage.run(30));
    assert_near(heard.last().unwrap().x, 0.4);
    heard.extend(stage.run(30));
    assert!(steepest(&heard) < 1e-4, "{}", steepest(&heard));
    assert!(stage.audio.voice(voice).is_none());
    assert_eq!(peak(&stage.run(2)), 0.0);
}

#[test]
fn pausing_and_stopping_do_not_click_and_a_pause_keeps_the_place() {
    let mut stage = Stage::new("");
    let voice = stage.audio.play(stage.clock(3.0));
    let mut heard = stage.run(60);
    stage.audio.voice_mut(voice).unwrap().source.paused = true;
    heard.extend(stage.run(120));
    assert_eq!(*heard.last().unwrap(), Vec2::ZERO);
    stage.audio.voice_mut(voice).unwrap().source.paused = false;
    heard.extend(stage.run(30));
    assert_near(heard.last().unwrap().x, 0.15);
    stage.audio.stop(voice, 0.0);
    heard.extend(stage.run(2));
    assert!(steepest(&heard) < 1e-3 && *heard.last().unwrap() == Vec2::ZERO);
}

#[test]
fn pitch_and_sample_rate_give_the_right_note() {
    for (rate, pitch, cycles) in
        [(48_000, 1.0, 100), (22_050, 1.0, 100), (44_100, 2.0, 200), (96_000, 0.5, 50)]
    {
        let mut stage = Stage::new("");
        stage.audio.play(AudioSource { pitch, ..stage.tone(rate, 400.0).into() });
        let heard = stage.run(15);
        let falls = heard.windows(2).filter(|pair| pair[0].x > 0.0 && pair[1].x <= 0.0).count();
        assert_eq!(falls, cycles, "{rate} Hz at pitch {pitch}");
    }
}

#[test]
fn a_loop_plays_its_opening_once_and_joins_to_the_sample() {
    for seconds in [0.25, 4.0] {
        let mut stage = Stage::new("");
        let loop_start = f64::from(seconds) - 0.125;
        let source = AudioSource {
            looping: true,
            start: loop_start - 0.125,
            loop_start,
            ..stage.clock(seconds).into()
        };
        let voice = stage.audio.play(source);
        for (index, frame) in stage.run(60).iter().enumerate() {
            let from_loop_start = if index < 6000 { index as f64 - 6000.0 } else { (index % 6000) as f64 };
            let expected = (loop_start + from_loop_start / 48_000.0) / 10.0;
            assert!(index < FRAMES_PER_STEP || (f64::from(frame.x) - expected).abs() < 1e-6, "frame {index}");
        }
        assert!(stage.audio.voice(voice).unwrap().time() >= loop_start);
    }
}

/// The files hold 3.5 s of `sweep`, encoded by `oggenc -q 1`, `lame -V 6` and `flac -8`.
#[test]
fn compressed_music_streams_seeks_and_loops_without_a_gap() {
    const FRAMES: usize = 168_000;
    let sweep = |time: f64| 0.5 * (TAU * (200.0 * time + 50.0 * time * time)).sin() as f32;
    let files: [(&str, &[u8]); 3] = [
        ("ogg", include_bytes!("../sounds/sweep.ogg")),
        ("mp3", include_bytes!("../sounds/sweep.mp3")),
        ("flac", include_bytes!("../sounds/sweep.flac")),
    ];
    for (name, file) in files {
        for loop_frame in [0, 4_800, 96_000] {
            let mut stage = Stage::new("");
            let sound = stage.assets.add(Sound {
                sample_rate: RATE,
                channels: 1,
                frames: FRAMES as u64,
                file: file.into(),
            });
            let loop_start = loop_frame as f64 / 48_000.0;
            stage.audio.play_music(AudioSource { start: 3.0, loop_start, ..sound.into() }, 0.0);
            let frames = (144_000..FRAMES).chain(loop_frame..FRAMES);
            let errors = stage
                .run(60)
                .into_iter()
                .zip(frames)
                .map(|(heard, frame)| heard.x - sweep(frame as f64 / 48_000.0));
            let errors: Vec<f32> = errors.skip(FRAMES_PER_STEP).collect();
            let mean = errors.iter().map(|error| error.abs()).sum::<f32>() / errors.len() as f32;
            // Five frames early or late would be twice this.
            assert!(mean < 0.025, "{name} looping to {loop_frame} is off by {mean}");
        }
    }
}

#[test]
fn new_music_fades_over_from_the_old_and_the_same_music_plays_on() {
    let mut stage = Stage::new("");
    let (day, night) =
        (stage.assets.add(wav(RATE, 0.1, |_| [0.5, 0.0])), stage.assets.add(wav(RATE, 0.1, |_| [0.0, 0.5])));
    let first = stage.audio.play_music(&day, 0.0);
    assert_eq!(stage.audio.play_music(&day, 1.0), first);
    stage.run(30);
    stage.audio.play_music(&night, 1.0);
    assert!(stage.run(30).last().unwrap().abs_diff_eq(Vec2::splat(0.25), 0.01));
    assert!(stage.run(40).last().unwrap().abs_diff_eq(Vec2::new(0.0, 0.5), 1e-4));
}

#[test]
fn past_the_limit_priority_then_loudness_decides_and_the_rest_come_back_in_time() {
    let mut stage = Stage::new("max_voices = 2");
    stage.audio.play(AudioSource { volume: 0.5, ..stage.clock(3.0).into() });
    let loud = stage.audio.play(stage.drone(0.4));
    stage.audio.play(AudioSource { priority: 1, volume: 0.1, ..stage.drone(1.0) });
    assert_near(stage.run(120).last().unwrap().x, 0.4 + 0.1);
    assert_eq!(stage.audio.voices().len(), 3);
    stage.audio.stop(loud, 0.0);
    assert_near(stage.settled().x, 0.1 + 0.5 * 0.205);
}

#[test]
fn a_new_sound_pushes_out_an_old_one_as_loud() {
    let mut stage = Stage::new("max_voices = 1");
    stage.audio.play(stage.flat(0.25, 1.0));
    stage.run(5);
    stage.audio.play(stage.flat(0.5, 1.0));
    assert_near(stage.settled().x, 0.5);
}

#[test]
fn bad_bytes_and_wild_numbers_leave_the_other_sounds_playing() {
    let mut stage = Stage::new("");
    stage.audio.play(stage.drone(0.25));
    let good = wav(RATE, 0.01, |_| [0.0]);
    for length in 0..60 {
        stage.audio.play(stage.assets.add(Sound { file: good.file[..length].into(), ..good.clone() }));
        stage.run(1);
    }
    stage.audio.play(stage.assets.add(wav(RATE, 0.5, |_| [f32::NAN])));
    for wild in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30] {
        let (start, loop_start) = (wild.into(), wild.into());
        let source =
            AudioSource { volume: wild, pitch: wild, pan: wild, near: wild, far: wild, ..stage.drone(0.0) };
        stage.audio.play_at(AudioSource { fade_in: wild, start, loop_start, ..source }, [wild; 3].into());
    }
    assert!(stage.run(10).iter().all(|frame| frame.abs_diff_eq(Vec2::splat(0.25), 1e-4)));
}
