//! Saved games and stored values. State that is in registered components is saved, and replays.

use wigeon::prelude::*;

#[derive(Clone, Default, Reflect)]
struct Odometer {
    metres: f32,
}

pub(crate) fn register(app: &mut App) {
    app.world.register::<Odometer>();
    app.on_start(start).on_step(swim).on_step(save_or_load);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
    let duck = Sprite { size: vec2(2.0, 1.4), ..Sprite::new(tick.assets.load("duck.svg")?) };
    let label = Text { pivot: vec2(0.5, -1.0), ..Text::new("", 0.5) };
    tick.world.spawn((duck, label, Odometer::default()));

    let runs = tick.storage.get("runs").and_then(|runs| runs.as_i64()).unwrap_or(0) + 1;
    tick.world.spawn((Transform::from_xyz(0.0, -4.2, 0.0), Text::new(format!("Run number {runs}"), 0.5)));
    tick.storage.set("runs", runs)
}

fn swim(tick: &mut Tick) {
    let stroke = tick.input.axis("move") * 5.0 * tick.seconds;
    for (mut transform, mut odometer, mut label) in
        tick.world.query::<(&mut Transform, &mut Odometer, &mut Text)>()
    {
        transform.position += stroke.extend(0.0);
        odometer.metres += stroke.length();
        label.text = format!("{:.1} m", odometer.metres);
    }
}

fn save_or_load(tick: &mut Tick) -> wigeon::Result {
    match tick.input.any_pressed() {
        Some(Key::F5) => tick.save_game("quick"),
        Some(Key::F9) => tick.load_game("quick"),
        _ => Ok(()),
    }
}
