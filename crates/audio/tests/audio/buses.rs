use wigeon_audio::{Audio, AudioEffect, AudioSettings, AudioSource};
use wigeon_core::data::parse_toml;

use crate::stage::{FRAMES_PER_STEP, RATE, Stage, assert_near, peak};

const CAVE: &str =
    "buses = { master.volume = 0.5, effects.volume = 0.8, cave = { parent = 'effects', volume = 0.25 } }";

fn with_effect(effect: &str) -> Stage {
    Stage::new(&format!("buses.effects.effects = [{effect}]"))
}

#[test]
fn volumes_multiply_up_to_the_master_and_an_unknown_bus_is_the_master() {
    for (bus, level) in [("cave", 0.1), ("", 0.4), ("music", 0.5), ("caev", 0.5)] {
        let mut stage = Stage::new(CAVE);
        stage.audio.play(AudioSource { bus: bus.into(), ..stage.drone(1.0) });
        assert_near(stage.settled().x, level);
    }
    assert_eq!(Stage::new(CAVE).audio.bus_mut("caev").unwrap_err().fix(), Some("did you mean `cave`?"));
}

#[test]
fn a_bus_fades_to_silence_and_keeps_its_volume() {
    let mut stage = Stage::new(CAVE);
    stage.audio.play(stage.drone(1.0));
    stage.audio.bus_mut("effects").unwrap().fade_to(0.0, 0.5);
    stage.run(30);
    assert_eq!(stage.settled().x, 0.0);
    stage.audio.bus_mut("effects").unwrap().fade_to(1.0, 0.0);
    assert_near(stage.settled().x, 0.4);
}

#[test]
fn pausing_a_bus_holds_what_feeds_it_and_not_the_music() {
    let mut stage = Stage::new(CAVE);
    let drip = stage.audio.play(AudioSource { bus: "cave".into(), ..stage.flat(1.0, 0.2).into() });
    stage.audio.play_music(stage.flat(0.5, 0.1), 0.0);
    stage.audio.bus_mut("effects").unwrap().paused = true;
    assert_near(peak(&stage.run(60)), 0.25);
    assert_eq!(stage.audio.voice(drip).unwrap().time(), 0.0);
    stage.audio.bus_mut("effects").unwrap().paused = false;
    assert_near(stage.settled().x, 0.35);
}

#[test]
fn filters_cut_their_side_of_the_cutoff() {
    for (effect, kept, cut) in [("'low_pass'", 100.0, 10_000.0), ("'high_pass'", 10_000.0, 100.0)] {
        let [kept, cut] = [kept, cut].map(|hertz| {
            let mut stage = with_effect(effect);
            stage.audio.play(stage.tone(RATE, hertz));
            peak(&stage.run(10)[4000..])
        });
        assert!(kept > 0.45 && cut < 0.02, "{effect} kept {kept} and left {cut}");
    }
}

#[test]
fn effects_can_be_added_and_tuned_while_a_sound_plays() {
    let mut stage = Stage::new("");
    stage.audio.play(stage.tone(RATE, 5000.0));
    stage.run(5);
    for (cutoff, audible) in [(200.0, false), (20_000.0, true), (f32::NAN, false)] {
        stage.audio.bus_mut("effects").unwrap().effects = vec![AudioEffect::LowPass { cutoff }];
        stage.run(10);
        let level = peak(&stage.run(2));
        assert!(if audible { level > 0.4 } else { level < 0.05 }, "{level} at {cutoff} Hz");
    }
}

#[test]
fn a_reverb_rings_on_and_an_echo_returns_on_time() {
    let clap = |effect| {
        let mut stage = with_effect(effect);
        stage.audio.play(stage.flat(0.5, 0.01));
        stage.run(30)
    };
    assert!(peak(&clap("'reverb'")[10 * FRAMES_PER_STEP..]) > 0.001);
    let echo = clap("{ echo = { delay = 0.25 } }");
    assert!(peak(&echo[1000..11_900]) < 1e-4 && peak(&echo[12_000..12_500]) > 0.1);
}

#[test]
fn a_compressor_and_distortion_squash_the_loud_more_than_the_quiet() {
    for effect in ["'compressor'", "'distortion'"] {
        let [quiet, loud] = [0.1, 0.9].map(|level| {
            let mut stage = with_effect(effect);
            stage.audio.play(stage.drone(level));
            stage.run(20).last().unwrap().x
        });
        assert!(loud > quiet && loud < 5.0 * quiet, "{effect}: {quiet} and {loud}");
    }
}

#[test]
fn buses_that_lead_nowhere_are_refused_with_a_fix() {
    let many: String = (0..70).map(|bus| format!("buses.bus{bus} = {{}}\n")).collect();
    for (text, message) in [
        ("buses.cave.parent = 'efects'", "buses.cave.parent: unknown bus `efects`; did you mean `effects`?"),
        ("buses = { a.parent = 'b', b.parent = 'a' }", "circle"),
        ("buses.a.parent = 'a'", "circle"),
        ("buses.master.parent = 'music'", "feeds the speakers"),
        (&many, "more than 64 buses"),
    ] {
        let settings: AudioSettings = parse_toml(text.as_bytes()).unwrap().read().unwrap();
        let mut audio = Audio::default();
        let error = audio.configure(&settings).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(audio, Audio::default());
    }
}
