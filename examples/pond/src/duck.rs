//! The player.

use wigeon::prelude::*;

use crate::{round, water};

/// The duck that the keys steer.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub struct Duck {
    /// Its top speed.
    #[reflect(range = 0.., unit = "m/s")]
    pub speed: f32,
    /// How it is moving now.
    #[reflect(unit = "m/s")]
    pub velocity: Vec2,
    /// How much longer it cannot be bitten.
    #[reflect(range = 0.., unit = "s")]
    pub safe_for: f32,
}

/// The share of the gap to its wanted velocity that the duck closes in a second.
const PADDLING: f32 = 5.0;

pub(crate) fn swim(tick: &mut Tick) {
    let heading = if round::is_playing(tick.world) { tick.input.arrows() } else { Vec2::ZERO };
    let mut wake = None;
    for (mut transform, mut duck, mut sprite) in
        tick.world.query::<(&mut Transform, &mut Duck, &mut Sprite)>()
    {
        duck.velocity = duck.velocity.lerp(heading * duck.speed, PADDLING * tick.seconds);
        water::glide(&mut transform, duck.velocity, tick.seconds);

        duck.safe_for = (duck.safe_for - tick.seconds).max(0.0);
        sprite.color.a = if (duck.safe_for * 6.0).fract() > 0.5 { 0.35 } else { 1.0 };
        wake = (duck.velocity.length() > 1.0 && tick.time.count.is_multiple_of(9))
            .then(|| transform.position.xy());
    }
    if let Some(position) = wake {
        water::ripple(tick.world, position, 0.7, Color::WHITE.with_alpha(0.3));
    }
}
