//! A ribbon behind a moving entity.

use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Affine, Vec2, Vec3};
use wigeon_core::{Blend, Color, Entity, Reflect};

use crate::effects::{Moment, forget};
use crate::{Curve, Gradient};

/// Past this many steps of motion, the oldest go early.
const MOST_KNOTS: usize = 4096;

/// Leaves a ribbon behind the entity as it moves.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Trail {
    /// What it has left fades as usual when this is off. Default: on.
    pub emitting: bool,
    /// How long each part of it stays. Default: 0.5.
    #[reflect(unit = "s", positive)]
    pub lifetime: f32,
    /// Default: 0.2.
    #[reflect(unit = "m", range = 0.0..)]
    pub width: f32,
    /// Sweeps the line from the entity to this point of it, as a sword does, instead of facing the
    /// camera with `width`. Default: none.
    #[reflect(unit = "m")]
    pub tip: Option<Vec3>,
    /// Multiplies the width. A sweep narrows towards its tip. Default: tapers to nothing.
    pub width_over_life: Curve,
    /// Default: white.
    pub color: Color,
    /// Multiplies `color`. Default: fades out.
    pub color_over_life: Gradient,
    /// Multiplies the colour past white, for a glow. Default: 1.
    #[reflect(range = 0.0..)]
    pub intensity: f32,
    /// Stretched along it, with the newest part at the right and any tip at the top. Default: none.
    pub texture: Handle<Texture>,
    /// With no texture, the share of its width that fades. Default: 0.5.
    #[reflect(range = 0.0..=1.0)]
    pub softness: f32,
    /// Default: alpha.
    pub blend: Blend,
    /// Whether 2D lights light it. Default: off.
    pub lit: bool,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
}

impl Default for Trail {
    fn default() -> Self {
        Self {
            emitting: true,
            lifetime: 0.5,
            width: 0.2,
            tip: None,
            width_over_life: Curve(vec![Vec2::Y, Vec2::X]),
            color: Color::WHITE,
            color_over_life: Gradient::fade_out(),
            intensity: 1.0,
            texture: Handle::default(),
            softness: 0.5,
            blend: Blend::Alpha,
            lit: false,
            layer: 0,
        }
    }
}

/// Where a trail's entity was at one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Knot {
    /// On the clock of the [`Effects`](crate::Effects).
    pub time: f64,
    /// The entity and the trail's tip, in the world.
    pub ends: [Vec3; 2],
    /// Whether the ribbon runs here from the knot before.
    pub is_joined: bool,
}

/// The trail of one entity.
#[derive(Clone, Debug, Default, Reflect)]
pub struct Ribbon {
    /// Which has the [`Trail`].
    pub entity: Entity,
    /// The first `spent` are gone.
    knots: Vec<Knot>,
    spent: usize,
}

impl Ribbon {
    pub(crate) fn new(entity: Entity) -> Self {
        Self { entity, ..Self::default() }
    }

    /// The oldest first.
    pub fn knots(&self) -> &[Knot] {
        &self.knots[self.spent..]
    }

    pub(crate) fn step(&mut self, trail: &Trail, poses: [Affine; 2], now: Moment) {
        let [from, to] =
            poses.map(|pose| [pose.translation(), pose.transform_point(trail.tip.unwrap_or_default())]);
        if trail.emitting && from != to && now.seconds > 0.0 {
            let is_unbroken = |last: &Knot| last.time + f64::from(now.seconds) == now.clock;
            if !self.knots().last().is_some_and(is_unbroken) {
                self.knots.push(Knot { time: now.before(), ends: from, is_joined: false });
            }
            self.knots.push(Knot { time: now.clock, ends: to, is_joined: true });
        }
        // Two knots past the end still shape the curve.
        let gone = self.knots().partition_point(|knot| knot.time < now.before() - f64::from(trail.lifetime));
        let length = self.knots().len();
        self.spent +=
            if gone == length { gone } else { gone.saturating_sub(2).max(length.saturating_sub(MOST_KNOTS)) };
        forget(&mut self.knots, &mut self.spent);
    }
}
