//! Values that change over a life, which runs from 0 to 1.

use wigeon_core::math::{FloatExt, Vec2};
use wigeon_core::{Color, Reflect};

/// Points `[at, value]`, in any order, joined by straight lines. With none it is 1.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Curve(pub Vec<Vec2>);

impl Curve {
    /// Its value at `at`. It is level before the first point and after the last.
    pub fn sample(&self, at: f32) -> f32 {
        sample(self.0.iter().map(|point| (point.x, point.y)), at, f32::lerp).unwrap_or(1.0)
    }
}

/// One colour of a [`Gradient`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Stop {
    /// Default: 0.
    #[reflect(range = 0.0..=1.0)]
    pub at: f32,
    /// Default: white.
    pub color: Color,
}

impl Default for Stop {
    fn default() -> Self {
        Self { at: 0.0, color: Color::WHITE }
    }
}

/// Colours, in any order, that fade into each other. With none it is white.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Gradient(pub Vec<Stop>);

impl Gradient {
    /// From white to transparent.
    pub fn fade_out() -> Self {
        Self(vec![Stop::default(), Stop { at: 1.0, color: Color::WHITE.with_alpha(0.0) }])
    }

    /// Its colour at `at`. Stops are mixed in sRGB, as a paint program does, so that the steps look even.
    pub fn sample(&self, at: f32) -> Color {
        let mix = |from: Color, to: Color, share: f32| {
            if from.with_alpha(0.0) == to.with_alpha(0.0) {
                return from.lerp(to, share);
            }
            let [from, to] = [from, to].map(Color::to_srgb);
            Color::from_srgb(std::array::from_fn(|channel| from[channel].lerp(to[channel], share)))
        };
        sample(self.0.iter().map(|stop| (stop.at, stop.color)), at, mix).unwrap_or(Color::WHITE)
    }
}

/// Of keys at one place, the first is come to and the last is left from, which makes a step.
fn sample<T>(
    keys: impl Iterator<Item = (f32, T)> + Clone,
    at: f32,
    mix: impl Fn(T, T, f32) -> T,
) -> Option<T> {
    let before = keys.clone().filter(|key| key.0 <= at).max_by(|a, b| a.0.total_cmp(&b.0));
    let after = keys.filter(|key| key.0 > at).min_by(|a, b| a.0.total_cmp(&b.0));
    match (before, after) {
        (Some((start, from)), Some((end, to))) => Some(mix(from, to, (at - start) / (end - start))),
        (before, after) => before.or(after).map(|(_, value)| value),
    }
}
