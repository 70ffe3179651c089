use std::sync::atomic::{AtomicUsize, Ordering};

use wigeon_audio::AudioSource;

use crate::stage::{RATE, Socket, Stage, assert_near, peak, wav};

#[test]
fn restoring_a_snapshot_rewinds_what_is_heard() {
    let mut stage = Stage::new("");
    stage.audio.play(stage.clock(4.0));
    let ends_later = stage.audio.play(stage.flat(0.25, 1.5));
    stage.run(60);
    let early = stage.audio.clone();
    stage.audio.play(stage.drone(0.5));
    stage.run(120);
    assert!(stage.audio.voice(ends_later).is_none());

    let late = std::mem::replace(&mut stage.audio, early);
    assert_near(stage.settled().x, 0.105 + 0.25);
    stage.audio = late;
    assert_near(stage.settled().x, 0.305 + 0.5);
}

#[test]
fn a_stall_in_the_game_does_not_make_music_skip() {
    let mut stage = Stage::new("");
    stage.audio.play_music(stage.clock(4.0), 0.0);
    stage.run(30);
    (0..60).for_each(|_| drop(stage.render()));
    assert_near(stage.settled().x, 0.155);
}

#[test]
fn a_muted_sound_keeps_time_and_a_frozen_one_waits() {
    let mut stage = Stage::new("");
    stage.audio.play(stage.clock(4.0));
    stage.output.set_muted(true);
    assert_eq!(peak(&stage.run(60)[2000..]), 0.0);
    stage.output.set_muted(false);
    assert_near(stage.settled().x, 0.105);

    stage.output.set_frozen(true);
    stage.output.follow(&stage.audio, &stage.assets);
    assert_eq!(peak(&(0..60).flat_map(|_| stage.render()).collect::<Vec<_>>()[2000..]), 0.0);
    stage.output.set_frozen(false);
    assert_near(stage.settled().x, 0.11);
}

#[test]
fn a_reloaded_sound_is_heard_at_once() {
    let mut stage = Stage::new("");
    let source = stage.drone(0.25);
    stage.audio.play(source.clone());
    stage.run(10);
    stage.assets.replace(&source.sound, wav(RATE, 0.02, |_| [0.5]));
    assert_near(stage.settled().x, 0.5);
}

#[test]
fn a_loop_goes_on_in_time_on_a_new_device_when_the_old_one_is_unplugged() {
    let mut stage = Stage::new("");
    let voice = stage.audio.play(AudioSource { looping: true, ..stage.clock(1.0).into() });
    stage.run(30);
    stage.socket.lock().unwrap().renderer = None;
    let level = stage.run(180).last().unwrap().x;
    assert_near(level, (stage.audio.voice(voice).unwrap().time() as f32 + 1.0 / 60.0) / 10.0);
}

struct CountWarnings(AtomicUsize);

impl log::Log for CountWarnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.fetch_add(record.args().to_string().contains("unplugged").into(), Ordering::Relaxed);
    }

    fn flush(&self) {}
}

#[test]
fn with_no_device_there_is_one_warning_and_the_same_game_until_one_is_plugged_in() {
    static WARNINGS: CountWarnings = CountWarnings(AtomicUsize::new(0));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let (mut with, mut without) =
        (Stage::new(""), Stage::with_socket("", Socket { unplugged: true, renderer: None }));
    for stage in [&mut with, &mut without] {
        stage.audio.play(stage.flat(0.5, 0.5));
        stage.audio.play(stage.drone(0.25));
    }
    let story = |stage: &mut Stage| {
        (0..700).map(|_| (stage.run(1), stage.audio.finished().to_vec()).1).collect::<Vec<_>>()
    };
    assert_eq!(story(&mut with), story(&mut without));
    assert!(!without.output.has_device());
    assert_eq!(WARNINGS.0.load(Ordering::Relaxed), 1);

    without.socket.lock().unwrap().unplugged = false;
    assert_near(without.run(310).last().unwrap().x, 0.25);
}
