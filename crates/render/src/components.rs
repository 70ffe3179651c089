//! The shapes that an entity can look like. Everything is flat, in the entity's XY plane.

use wigeon_core::Color;
use wigeon_core::math::Vec2;
use wigeon_core::reflect::Reflect;

/// A straight line with smooth edges.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Line {
    /// One end, relative to the entity. Default: the entity.
    #[reflect(unit = "m")]
    pub from: Vec2,
    /// The other end. Default: 1 to the right.
    #[reflect(unit = "m")]
    pub to: Vec2,
    /// Default: 0.05.
    #[reflect(unit = "m", range = 0.0..)]
    pub width: f32,
    /// Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
    /// Whether each end has a half circle, so that lines join without gaps. Default: on.
    pub round_caps: bool,
}

impl Default for Line {
    fn default() -> Self {
        Self { from: Vec2::ZERO, to: Vec2::X, width: 0.05, color: Color::WHITE, layer: 0, round_caps: true }
    }
}

/// A disc or ring with smooth edges, centred on the entity.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Circle {
    /// Default: 0.5.
    #[reflect(unit = "m", range = 0.0..)]
    pub radius: f32,
    /// The width of a ring inside the radius. Default: 0, filled.
    #[reflect(unit = "m", range = 0.0..)]
    pub stroke: f32,
    /// Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
}

impl Default for Circle {
    fn default() -> Self {
        Self { radius: 0.5, stroke: 0.0, color: Color::WHITE, layer: 0 }
    }
}

/// A box or frame with smooth edges, centred on the entity. For boxes that must meet without a
/// seam, use a `Sprite` with no texture.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Rectangle {
    /// Width and height. Default: 1 by 1.
    #[reflect(unit = "m")]
    pub size: Vec2,
    /// Default: 0.
    #[reflect(unit = "m", range = 0.0..)]
    pub corner_radius: f32,
    /// The width of a frame inside the box. Default: 0, filled.
    #[reflect(unit = "m", range = 0.0..)]
    pub stroke: f32,
    /// Default: white.
    pub color: Color,
    /// Higher layers draw on top. Default: 0.
    pub layer: i16,
}

impl Default for Rectangle {
    fn default() -> Self {
        Self { size: Vec2::ONE, corner_radius: 0.0, stroke: 0.0, color: Color::WHITE, layer: 0 }
    }
}
