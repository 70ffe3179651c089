//! The danger: fast in a straight line, but slow to turn.

use wigeon::prelude::*;

use crate::{Duck, Nest, ducklings, round, the, water};

/// Cruises from place to place, and goes for the duck when it sees her.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub struct Pike {
    /// How fast it cruises. It chases twice as fast.
    #[reflect(range = 0.., unit = "m/s")]
    pub speed: f32,
    /// How far ahead it sees.
    #[reflect(range = 0.., unit = "m")]
    pub sight: f32,
    /// Where it is cruising to.
    pub goal: Vec2,
}

const RADIANS_PER_SECOND: f32 = 1.5;
/// From its middle to its teeth.
const SNOUT: f32 = 0.8;
const BITE_RANGE: f32 = 0.45;
const SAFE_SECONDS: f32 = 2.5;

pub(crate) fn hunt(tick: &mut Tick) {
    let nest = the::<Nest>(tick.world);
    let sheltered =
        |position: Vec2| nest.is_some_and(|(center, nest)| center.distance(position) < nest.radius);
    let prey = the::<Duck>(tick.world)
        .filter(|&(position, duck)| {
            round::is_playing(tick.world) && duck.safe_for == 0.0 && !sheltered(position)
        })
        .map(|(position, _)| position);

    let mut bite = None;
    for (mut transform, mut pike) in tick.world.query::<(&mut Transform, &mut Pike)>() {
        let (position, facing) = (transform.position.xy(), (transform.rotation * Vec3::X).xy());
        if position.distance(pike.goal) < 1.5 {
            pike.goal = water::SHORE * vec2(tick.rng.range(-0.5..0.85), tick.rng.range(-0.7..0.7));
        }
        let seen =
            prey.filter(|&duck| duck.distance(position) < pike.sight && facing.dot(duck - position) > 0.0);
        let (goal, speed) = seen.map_or((pike.goal, pike.speed), |duck| (duck, 2.0 * pike.speed));

        let facing = facing.rotate_towards(goal - position, RADIANS_PER_SECOND * tick.seconds);
        transform.rotation = Quat::from_rotation_z(facing.to_angle());
        transform.position += facing.extend(0.0) * speed * tick.seconds;
        bite = bite.or(seen.filter(|duck| duck.distance(position + facing * SNOUT) < BITE_RANGE));
    }

    if let Some(position) = bite {
        round::change(tick.world, |round| round.hearts = round.hearts.saturating_sub(1));
        tick.world.query::<&mut Duck>().for_each(|mut duck| duck.safe_for = SAFE_SECONDS);
        ducklings::scatter(tick);
        water::ripple(tick.world, position, 2.2, Color::hex(0xf4566b));
    }
}
