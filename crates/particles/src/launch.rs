//! What each particle is born with.

use std::f32::consts::TAU;

use wigeon_core::math::{FloatExt, Quat, Rng, Vec2, Vec3, cos, pow};
use wigeon_core::{Color, Reflect};

use crate::Particles;

/// Where particles are born, around the entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum EmitterShape {
    /// At the entity.
    #[default]
    Point,
    /// In a box. With no height it is a line, or in 3D a floor.
    Box {
        /// Width, height and depth.
        #[reflect(unit = "m", range = 0.0.., default = Vec3::ONE)]
        size: Vec3,
    },
    /// In a disc, which lies level (in XZ) unless the particles are flat.
    Circle {
        /// From the middle to the edge.
        #[reflect(unit = "m", range = 0.0.., default = 0.5)]
        radius: f32,
        /// The share of the radius that is empty: 1 is a ring.
        #[reflect(range = 0.0..=1.0)]
        hollow: f32,
    },
    /// In a ball, or a disc if the particles are flat.
    Sphere {
        /// From the middle to the surface.
        #[reflect(unit = "m", range = 0.0.., default = 0.5)]
        radius: f32,
        /// The share of the radius that is empty: 1 is a shell.
        #[reflect(range = 0.0..=1.0)]
        hollow: f32,
    },
}

/// One particle as it is born.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Birth {
    /// On the clock of the [`Effects`](crate::Effects).
    pub time: f64,
    /// In the world, or in its entity's space.
    pub position: Vec3,
    /// In the same space.
    pub velocity: Vec3,
    /// In seconds.
    pub lifetime: f32,
    /// In metres.
    pub size: f32,
    /// In radians.
    pub rotation: f32,
    /// In radians a second.
    pub spin: f32,
    /// Before its gradient.
    pub color: Color,
    /// From 0 to 1, for whatever else should differ between particles.
    pub luck: f32,
}

/// The fields of [`Particles`] that count only at birth, as they were then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Launch {
    shape: EmitterShape,
    flat: bool,
    direction: Vec3,
    spread: f32,
    speed: Vec2,
    pub(crate) lifetime: Vec2,
    size: Vec2,
    rotation: Vec2,
    spin: Vec2,
    color: Color,
    other_color: Option<Color>,
}

impl Launch {
    pub(crate) fn of(particles: &Particles) -> Self {
        let &Particles {
            shape,
            flat,
            direction,
            spread,
            speed,
            size,
            rotation,
            spin,
            color,
            other_color,
            ..
        } = particles;
        let lifetime = particles.lifetime.max(Vec2::splat(1e-3)).min(Vec2::splat(3600.0));
        Self { shape, flat, direction, spread, speed, lifetime, size, rotation, spin, color, other_color }
    }

    /// A particle in the emitter's own space.
    pub(crate) fn birth(&self, time: f64, rng: &mut Rng) -> Birth {
        let position = self.place(rng);
        let heading = self.heading(position, rng);
        let mut pick = |pair: Vec2| pair.x.lerp(pair.y, rng.unit());
        Birth {
            time,
            position,
            velocity: heading * pick(self.speed),
            lifetime: pick(self.lifetime),
            size: pick(self.size),
            rotation: pick(self.rotation).to_radians(),
            spin: pick(self.spin).to_radians(),
            color: self.color.lerp(self.other_color.unwrap_or(self.color), rng.unit()),
            luck: rng.unit(),
        }
    }

    /// Evenly over the shape's area or volume.
    fn place(&self, rng: &mut Rng) -> Vec3 {
        match self.shape {
            EmitterShape::Point => Vec3::ZERO,
            EmitterShape::Box { size } => {
                let size = if self.flat { size.with_z(0.0) } else { size };
                (Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5) * size
            }
            EmitterShape::Sphere { radius, hollow } if !self.flat => {
                in_cone(-1.0, rng) * radius * pow((hollow * hollow * hollow).lerp(1.0, rng.unit()), 1.0 / 3.0)
            }
            EmitterShape::Circle { radius, hollow } | EmitterShape::Sphere { radius, hollow } => {
                let point = Vec2::from_angle(TAU * rng.unit())
                    * radius
                    * (hollow * hollow).lerp(1.0, rng.unit()).sqrt();
                if self.flat { point.extend(0.0) } else { Vec3::new(point.x, 0.0, point.y) }
            }
        }
    }

    fn heading(&self, position: Vec3, rng: &mut Rng) -> Vec3 {
        let aim = if self.flat { self.direction.with_z(0.0) } else { self.direction };
        // From the very middle, outwards is every way.
        let aim = aim.try_normalize().or_else(|| position.try_normalize());
        let (aim, spread) = aim.map_or((Vec3::Y, TAU), |aim| (aim, self.spread.to_radians()));
        if self.flat {
            Vec2::from_angle((rng.unit() - 0.5) * spread).rotate(aim.truncate()).extend(0.0)
        } else {
            Quat::from_rotation_arc(Vec3::Z, aim) * in_cone(cos(spread / 2.0), rng)
        }
    }
}

/// A direction whose z is at least `lowest`, with all equally likely.
fn in_cone(lowest: f32, rng: &mut Rng) -> Vec3 {
    let z = lowest.lerp(1.0, rng.unit());
    (Vec2::from_angle(TAU * rng.unit()) * (1.0 - z * z).max(0.0).sqrt()).extend(z)
}
