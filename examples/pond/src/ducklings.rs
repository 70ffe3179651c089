//! Ducklings wait, fall in behind the duck, and hop into the nest.

use wigeon::prelude::*;

use crate::{Duck, round, the, water};

/// Where a duckling is on its way home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Duckling {
    /// Alone on the pond.
    #[default]
    Lost,
    /// Scattered by a pike, and too frightened to follow.
    Fleeing {
        /// It slows until the duckling is merely lost.
        velocity: Vec2,
    },
    /// In the line behind the duck.
    Following {
        /// From 0, right behind her.
        place: usize,
    },
    /// In the nest.
    Home,
}

/// Where ducklings are safe, and pike do not go.
#[derive(Clone, Copy, Debug, Default, Reflect)]
pub struct Nest {
    /// How near the duck must come.
    #[reflect(range = 0.., unit = "m")]
    pub radius: f32,
}

const CALLING_RANGE: f32 = 0.8;
const GAP_IN_LINE: f32 = 0.5;
/// The first duckling of a line is worth this, the second twice as much, and so on.
const POINTS: u32 = 50;

pub(crate) fn follow(tick: &mut Tick) {
    let (Some((duck, _)), Some((nest, Nest { radius }))) = (the::<Duck>(tick.world), the(tick.world)) else {
        return;
    };
    let (playing, at_nest) = (round::is_playing(tick.world), duck.distance(nest) < radius);
    let mut line = line_behind(duck, tick.world);
    let (mut points, mut splashes) = (0, Vec::new());

    let ducklings = tick.world.query::<(&mut Transform, &mut Duckling)>();
    for (number, (mut transform, mut duckling)) in ducklings.enumerate() {
        let position = transform.position.xy();
        let velocity = match *duckling {
            Duckling::Lost if playing && position.distance(duck) < CALLING_RANGE => {
                *duckling = Duckling::Following { place: line.len() - 1 };
                line.push(position);
                splashes.push(position);
                Vec2::ZERO
            }
            Duckling::Lost => Vec2::from_angle(tick.time.elapsed as f32 * 1.3 + number as f32 * 2.0) * 0.25,
            Duckling::Fleeing { velocity } => {
                let velocity = velocity * (1.0 - 2.0 * tick.seconds);
                *duckling =
                    if velocity.length() > 0.5 { Duckling::Fleeing { velocity } } else { Duckling::Lost };
                velocity
            }
            Duckling::Following { place } if playing && at_nest => {
                *duckling = Duckling::Home;
                points += POINTS * (place as u32 + 1);
                splashes.push(nest);
                Vec2::ZERO
            }
            Duckling::Following { place } => {
                let to_leader = line.get(place).unwrap_or(&duck) - position;
                let gap = if place == 0 { 1.4 * GAP_IN_LINE } else { GAP_IN_LINE };
                to_leader.normalize_or_zero() * (to_leader.length() - gap).max(0.0) * 20.0
            }
            Duckling::Home => (nest + Vec2::from_angle(number as f32 * 0.8) * 0.42 - position) * 4.0,
        };
        water::glide(&mut transform, velocity, tick.seconds);
    }

    round::change(tick.world, |round| round.score += points);
    for position in splashes {
        water::ripple(tick.world, position, 1.2, Color::hex(0xffe680));
    }
}

/// Where the duck is, then each duckling that follows her, in order.
fn line_behind(duck: Vec2, world: &World) -> Vec<Vec2> {
    let followers =
        world.read::<(&Transform, &Duckling)>().filter_map(|(transform, duckling)| match duckling {
            Duckling::Following { place } => Some((*place, transform.position.xy())),
            _ => None,
        });
    let mut followers: Vec<_> = followers.collect();
    followers.sort_by_key(|&(place, _)| place);
    [duck].into_iter().chain(followers.into_iter().map(|(_, position)| position)).collect()
}

/// Breaks up the line.
pub(crate) fn scatter(tick: &mut Tick) {
    for mut duckling in tick.world.query::<&mut Duckling>() {
        if let Duckling::Following { .. } = *duckling {
            let away = Vec2::from_angle(tick.rng.range(0.0..std::f32::consts::TAU));
            *duckling = Duckling::Fleeing { velocity: away * tick.rng.range(4.0..7.0) };
        }
    }
}
