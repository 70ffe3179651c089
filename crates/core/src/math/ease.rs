//! Curves that shape a motion from 0 to 1.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{cos, pow, sin};
use crate::Reflect;

/// How a motion speeds up (`In`), slows down (`Out`) or does both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Ease {
    /// Keeps one speed.
    #[default]
    Linear,
    /// Starts very gently.
    SineIn,
    /// Ends very gently.
    SineOut,
    /// Starts and ends very gently.
    SineInOut,
    /// Speeds up evenly, like a fall.
    QuadIn,
    /// Slows down evenly.
    QuadOut,
    /// Speeds up, then slows down, evenly.
    QuadInOut,
    /// Starts slowly and ends fast.
    CubicIn,
    /// Starts fast and settles.
    CubicOut,
    /// Is slow at both ends.
    CubicInOut,
    /// Draws back before it starts.
    BackIn,
    /// Overshoots and returns.
    BackOut,
    /// Draws back, then overshoots.
    BackInOut,
    /// Swings about its end like a spring.
    ElasticOut,
    /// Bounces on its end like a ball.
    BounceOut,
}

impl Ease {
    /// How far along the motion is at time `t`: exactly 0 up to 0, and exactly 1 from 1 on.
    pub fn apply(self, t: f32) -> f32 {
        if t <= 0.0 || t >= 1.0 {
            return t.clamp(0.0, 1.0);
        }
        let sine = |t: f32| 1.0 - cos(t * FRAC_PI_2);
        let quad = |t: f32| t * t;
        let cubic = |t: f32| t * t * t;
        // Draws back by a tenth.
        let back = |t: f32| t * t * (2.7 * t - 1.7);
        let out = |curve: fn(f32) -> f32| 1.0 - curve(1.0 - t);
        let both = |curve: fn(f32) -> f32| {
            if t < 0.5 { curve(2.0 * t) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * t) / 2.0 }
        };
        match self {
            Self::Linear => t,
            Self::SineIn => sine(t),
            Self::SineOut => out(sine),
            Self::SineInOut => both(sine),
            Self::QuadIn => quad(t),
            Self::QuadOut => out(quad),
            Self::QuadInOut => both(quad),
            Self::CubicIn => cubic(t),
            Self::CubicOut => out(cubic),
            Self::CubicInOut => both(cubic),
            Self::BackIn => back(t),
            Self::BackOut => out(back),
            Self::BackInOut => both(back),
            Self::ElasticOut => out(|t| pow(2.0, 10.0 * (t - 1.0)) * sin(t * 3.25 * TAU)),
            Self::BounceOut => 1.0 - bounce_height(t),
        }
    }
}

/// A ball dropped from 1 that keeps half its speed at each of three bounces.
fn bounce_height(t: f32) -> f32 {
    // In units of the first fall's time: the top of each arc, and its half width.
    let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125_f32)];
    let time = t * 2.75;
    arcs.iter().map(|(top, half)| half * half - (time - top) * (time - top)).fold(0.0, f32::max)
}
