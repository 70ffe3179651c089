//! A glyph's curves, flattened to closed polygons in texels.

use glam::{DVec2, UVec2, Vec2};
use skrifa::outline::OutlinePen;
use wigeon_core::Error;

use super::MAX_SIDE;
use crate::GlyphId;

/// Texels by which a polygon may stray from its curve: a tenth of a pixel at 400 px by default.
const TOLERANCE: f64 = 1.0 / 64.0;
/// Points snap to this many steps a texel, which makes cross products of sides exact.
const STEPS: f64 = 1024.0;
/// Bounds the work, which is quadratic in the number of sides.
pub(super) const MAX_SIDES: usize = 16_384;

/// A directed side of a polygon.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) from: DVec2,
    pub(super) to: DVec2,
}

impl Side {
    /// Where the side crosses a horizontal line, and +1 if it goes up there or -1 if down.
    pub(super) fn crossing(&self, y: f64) -> Option<(f64, i32)> {
        let Self { from, to } = self;
        ((from.y <= y) != (to.y <= y)).then(|| {
            let x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
            (x, if to.y > from.y { 1 } else { -1 })
        })
    }
}

/// The non-zero winding rule, which holds for TrueType's and CFF's directions alike.
pub(super) fn is_inside(sides: &[Side], point: DVec2) -> bool {
    let crossings = sides.iter().filter_map(|side| side.crossing(point.y));
    crossings.filter(|&(x, _)| x < point.x).map(|(_, direction)| direction).sum::<i32>() != 0
}

/// Why an outline can have no field.
pub(super) enum Refusal {
    TooIntricate,
    TooLarge,
}

impl Refusal {
    pub(super) fn explain(self, GlyphId(id): GlyphId) -> Error {
        match self {
            Self::TooIntricate => Error::new(format!("glyph {id} has more than {MAX_SIDES} straight pieces"))
                .with_fix("simplify it in a font editor"),
            Self::TooLarge => Error::new(format!("glyph {id} is more than {MAX_SIDE} texels across"))
                .with_fix("lower the font's `resolution`"),
        }
    }
}

/// A pen that collects a glyph's sides.
pub(crate) struct Outline {
    texels_per_unit: f64,
    sides: Vec<Side>,
    start: DVec2,
    pen: DVec2,
}

/// An outline moved into its bitmap, whose bottom left corner is zero.
pub(super) struct Framed {
    pub(super) sides: Vec<Side>,
    /// The bitmap's bottom left corner, in texels from the glyph's origin.
    pub(super) origin: Vec2,
    pub(super) size: UVec2,
}

impl Outline {
    pub(crate) fn new(texels_per_unit: f64) -> Self {
        Self { texels_per_unit, sides: Vec::new(), start: DVec2::ZERO, pen: DVec2::ZERO }
    }

    /// Frames the outline so that the centres of the outermost texels are `range` or more away.
    pub(super) fn framed(mut self, range: f32) -> Result<Option<Framed>, Refusal> {
        self.close();
        let Self { mut sides, .. } = self;
        if sides.is_empty() {
            return Ok(None);
        }
        if sides.len() > MAX_SIDES {
            return Err(Refusal::TooIntricate);
        }
        let margin = f64::from(range) + 0.5;
        let origin = (sides.iter().fold(DVec2::MAX, |min, side| min.min(side.to)) - margin).floor();
        let size = (sides.iter().fold(DVec2::MIN, |max, side| max.max(side.to)) + margin).ceil() - origin;
        if size.max_element() > f64::from(MAX_SIDE) {
            return Err(Refusal::TooLarge);
        }
        for side in &mut sides {
            *side = Side { from: side.from - origin, to: side.to - origin };
        }
        Ok(Some(Framed { sides, origin: origin.as_vec2(), size: size.as_uvec2() }))
    }

    fn in_texels(&self, x: f32, y: f32) -> DVec2 {
        Vec2::new(x, y).as_dvec2() * self.texels_per_unit
    }

    fn side_to(&mut self, point: DVec2) {
        let to = snap(point);
        if to != self.pen && self.sides.len() <= MAX_SIDES {
            self.sides.push(Side { from: self.pen, to });
        }
        self.pen = to;
    }

    /// `bend` bounds the length of the curve's second derivative (Wang's formula).
    fn flatten(&mut self, bend: f64, point_at: impl Fn(f64) -> DVec2) {
        let count = (bend / (8.0 * TOLERANCE)).sqrt().ceil().clamp(1.0, 256.0);
        for step in 1..=count as u32 {
            self.side_to(point_at(f64::from(step) / count));
        }
    }
}

fn snap(point: DVec2) -> DVec2 {
    (point * STEPS).round() / STEPS
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = snap(self.in_texels(x, y));
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.side_to(self.in_texels(x, y));
    }

    fn quad_to(&mut self, bx: f32, by: f32, x: f32, y: f32) {
        let (a, b, c) = (self.pen, self.in_texels(bx, by), self.in_texels(x, y));
        self.flatten(2.0 * (a - 2.0 * b + c).length(), |t| {
            let s = 1.0 - t;
            s * s * a + 2.0 * s * t * b + t * t * c
        });
    }

    fn curve_to(&mut self, bx: f32, by: f32, cx: f32, cy: f32, x: f32, y: f32) {
        let (a, b, c, d) = (self.pen, self.in_texels(bx, by), self.in_texels(cx, cy), self.in_texels(x, y));
        self.flatten(6.0 * (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length()), |t| {
            let s = 1.0 - t;
            s * s * s * a + 3.0 * s * t * (s * b + t * c) + t * t * t * d
        });
    }

    fn close(&mut self) {
        self.side_to(self.start);
    }
}
