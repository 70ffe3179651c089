//! How things move on the pond.

use wigeon::math::sin;
use wigeon::prelude::*;

/// From the middle of the pond to its banks, in metres.
pub(crate) const SHORE: Vec2 = vec2(6.6, 3.2);

/// Turns to and fro, like a lily pad.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub(crate) struct Drift {}

/// A ring that widens and fades.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub(crate) struct Ripple {
    /// From 0, new, to 1, gone.
    age: f32,
    /// Its last radius.
    reach: f32,
    /// Its first opacity.
    strength: f32,
}

/// Moves a swimmer, keeps it off the banks and turns it to face where it is going.
pub(crate) fn glide(transform: &mut Transform, velocity: Vec2, seconds: f32) {
    // The pond is a rounded box: |x|⁴ + |y|⁴ = 1, in units of `SHORE`.
    let position = transform.position.xy() + velocity * seconds;
    let outward = (position / SHORE * position / SHORE).length().sqrt();
    transform.position = (position / outward.max(1.0)).extend(transform.position.z);
    if velocity.length() > 0.1 {
        let facing = Quat::from_rotation_z(velocity.to_angle());
        transform.rotation = transform.rotation.rotate_towards(facing, 10.0 * seconds).normalize();
    }
}

pub(crate) fn ripple(world: &mut World, position: Vec2, reach: f32, color: Color) {
    let ring = Circle { radius: 0.0, stroke: 0.05, color, layer: 2 };
    world.spawn((Transform::at(position.extend(0.0)), ring, Ripple { age: 0.0, reach, strength: color.a }));
}

pub(crate) fn stir(tick: &mut Tick) {
    let time = tick.time.elapsed as f32;
    for mut transform in tick.world.query::<&mut Transform>().with::<Drift>() {
        let turn = 0.1 * sin(0.9 * time + 3.0 * transform.position.x) * tick.seconds;
        transform.rotation = (transform.rotation * Quat::from_rotation_z(turn)).normalize();
    }

    let mut faded = Vec::new();
    for (entity, mut ripple, mut ring) in tick.world.query::<(Entity, &mut Ripple, &mut Circle)>() {
        ripple.age += tick.seconds / 0.9;
        ring.radius = ripple.reach * (0.3 + 0.7 * Ease::CubicOut.apply(ripple.age));
        ring.color.a = ripple.strength * (1.0 - Ease::QuadOut.apply(ripple.age));
        faded.extend((ripple.age >= 1.0).then_some(entity));
    }
    faded.into_iter().for_each(|entity| _ = tick.world.despawn(entity));
}
