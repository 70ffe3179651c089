//! An emitter and a trail, on an entity that moves.

use wigeon::math::{cos, sin};
use wigeon::prelude::*;

pub(crate) fn register(app: &mut App) {
    app.on_start(start).on_step(fly);
}

fn start(tick: &mut Tick) {
    tick.world.spawn((Camera { clear_color: Color::hex(0x101828), ..Camera::orthographic(10.0) },));
    let sparks = Particles {
        rate: 250.0,
        spread: 360.0,
        speed: vec2(0.5, 3.0),
        lifetime: vec2(0.6, 1.5),
        size: vec2(0.08, 0.25),
        gravity: vec3(0.0, -3.0, 0.0),
        color: Color::hex(0xffd060),
        other_color: Some(Color::hex(0xff5020)),
        blend: Blend::Add,
        ..Particles::default()
    };
    let trail = Trail { lifetime: 0.8, width: 0.25, color: Color::hex(0xfff4d0), ..Trail::default() };
    tick.world.spawn((sparks, trail));
}

fn fly(tick: &mut Tick) {
    let time = tick.time.elapsed as f32;
    for (mut transform, mut sparks) in tick.world.query::<(&mut Transform, &mut Particles)>() {
        transform.position = vec3(5.0 * cos(1.3 * time), 2.5 * sin(2.6 * time), 0.0);
        if tick.input.pressed("jump") {
            sparks.burst(400);
        }
    }
}
