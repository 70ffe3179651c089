//! Sprites, text, a hierarchy, and a component of the game's own.

use wigeon::prelude::*;

#[derive(Clone, Default, Reflect)]
struct Spin {
    #[reflect(unit = "rad/s")]
    speed: f32,
}

pub(crate) fn register(app: &mut App) {
    app.world.register::<Spin>();
    app.on_start(start).on_step(spin);
}

fn start(tick: &mut Tick) -> wigeon::Result {
    tick.world.spawn((Camera { clear_color: Color::hex(0x24708a), ..Camera::orthographic(10.0) },));
    tick.world.spawn((Text { color: Color::hex(0xffe680), ..Text::new("Follow me", 0.7) },));

    let (duck, duckling) = (tick.assets.load("duck.svg")?, tick.assets.load("duckling.svg")?);
    let ring = tick.world.spawn((Spin { speed: 0.6 },));
    for place in 0..7 {
        let (texture, width) = if place == 0 { (&duck, 2.0) } else { (&duckling, 1.1) };
        let turn = Quat::from_rotation_z(place as f32 * -0.55);
        let transform = Transform::at(turn * vec3(0.0, -3.2, 0.0)).with_rotation(turn);
        let sprite = Sprite { size: vec2(width, width * 0.7), ..Sprite::new(texture.clone()) };
        let bird = tick.world.spawn((transform, sprite));
        tick.world.set_parent_keeping_local(bird, Some(ring))?;
    }
    Ok(())
}

fn spin(tick: &mut Tick) {
    for (mut transform, spin) in tick.world.query::<(&mut Transform, &Spin)>() {
        transform.rotation *= Quat::from_rotation_z(spin.speed * tick.seconds);
    }
}
