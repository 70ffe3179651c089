//! Playing sounds, and turning a bus down.

use wigeon::prelude::*;

const NOTES: [(Key, f32); 4] =
    [(Key::Digit1, 1.0), (Key::Digit2, 1.25), (Key::Digit3, 1.5), (Key::Digit4, 2.0)];

pub(crate) fn register(app: &mut App) {
    app.on_start(start).on_step(play);
}

fn start(tick: &mut Tick) {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
    tick.world.spawn((Text::new("", 1.0),));
}

fn play(tick: &mut Tick) -> wigeon::Result {
    for (key, pitch) in NOTES {
        if tick.input.pressed(key) {
            let gulp = AudioSource::new(tick.assets.load("gulp.wav")?);
            tick.audio.play(AudioSource { pitch, pan: pitch - 1.5, ..gulp });
        }
    }

    let master = tick.audio.bus_mut("master")?;
    if tick.input.pressed(Key::M) {
        master.volume = 1.0 - master.volume;
    }
    let volume = master.volume;
    for mut label in tick.world.query::<&mut Text>() {
        label.text = format!("Volume: {volume}   Playing: {}", tick.audio.voices().len());
    }
    Ok(())
}
