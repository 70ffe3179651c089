//! The shapes of two dimensions.

use std::f32::consts::TAU;

use wigeon_assets::{AssetKind, Assets};
use wigeon_core::Reflect;
use wigeon_core::math::Vec2;

use super::parry::shape::{Polyline, PolylineFlags, TriMeshFlags, TypedShape};
use super::rapier::SharedShape;
use super::shared::shapes::{self, Stretch};
use crate::faults::Fault;
use crate::kinds::{LARGEST, LEAST};

/// The sides of the polygon that stands for an ellipse, or draws a circle.
const ROUND_SIDES: u32 = 32;

/// A collider's form, centred on its entity and scaled with it.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(rename = "Shape2d")]
pub enum Shape {
    /// A rectangle.
    Box {
        /// Width and height. Default: 1, 1.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = Vec2::ONE)]
        size: Vec2,
    },
    /// A disc.
    Circle {
        /// Default: 0.5.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 0.5)]
        radius: f32,
    },
    /// An upright pill.
    Capsule {
        /// Default: 0.5.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 0.5)]
        radius: f32,
        /// From tip to tip, and never less than its width. Default: 2.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 2.0)]
        height: f32,
    },
    /// The smallest convex polygon around some points.
    ConvexHull {
        /// Three or more, in any order, not all in a line.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        points: Vec<Vec2>,
    },
    /// Lines from point to point, with nothing inside.
    Polyline {
        /// Two or more.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        points: Vec<Vec2>,
        /// Whether the last point joins the first. Default: false.
        closed: bool,
        /// Whether only its right side is a surface, which is the outside of an anticlockwise outline.
        /// Nothing then snags on its corners. Default: false.
        one_sided: bool,
    },
    /// Solid triangles, for a shape that is not convex.
    Mesh {
        /// The corners.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        points: Vec<Vec2>,
        /// Three positions in `points` each, counted from 0.
        triangles: Vec<[u32; 3]>,
    },
    /// Ground, by its heights at even spaces.
    HeightField {
        /// Two or more, from left to right.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        heights: Vec<f32>,
        /// From the first to the last. Default: 1.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 1.0)]
        width: f32,
    },
    /// The outlines of the solid tiles of this entity's `Tilemap`, which follow its edits.
    Tiles,
}

impl Default for Shape {
    fn default() -> Self {
        Self::Box { size: Vec2::ONE }
    }
}

impl Shape {
    /// The kinds of asset that shapes are made from.
    pub(super) const ASSET_KINDS: &[AssetKind] = &[];

    pub(super) fn needs_assets(&self) -> bool {
        false
    }

    pub(super) fn is_tiles(&self) -> bool {
        matches!(self, Self::Tiles)
    }

    pub(super) fn build(&self, stretch: Stretch, _: Option<&Assets>) -> Result<SharedShape, Fault> {
        match self {
            Self::Tiles => Err(Fault::new(&[], "only a collider can have this shape", "use another")),
            Self::Box { size } => shapes::cuboid(*size, stretch),
            Self::Circle { radius } => shapes::capsule(*radius, 0.0, stretch),
            Self::Capsule { radius, height } => shapes::capsule(*radius, *height, stretch),
            Self::ConvexHull { points } => shapes::hull(points.iter().copied(), stretch),
            Self::Polyline { points, closed, one_sided } => polyline(points, *closed, *one_sided, stretch),
            Self::Mesh { points, triangles } => {
                shapes::mesh(points, triangles, TriMeshFlags::empty(), stretch)
            }
            Self::HeightField { heights, .. } if heights.len() < 2 => {
                Err(Fault::new(&["heights"], "there are too few", "give two or more"))
            }
            Self::HeightField { heights, width } => {
                let x = |index: usize| (index as f32 / (heights.len() - 1) as f32 - 0.5) * width;
                let right_to_left =
                    heights.iter().enumerate().rev().map(|(index, &y)| Vec2::new(x(index), y));
                polyline(&right_to_left.collect::<Vec<_>>(), false, true, stretch)
            }
        }
    }
}

fn polyline(points: &[Vec2], closed: bool, one_sided: bool, stretch: Stretch) -> Result<SharedShape, Fault> {
    let (points, mut segments) = shapes::path(points, closed, stretch)?;
    if stretch.mirrors() {
        segments.iter_mut().for_each(|ends| ends.reverse());
    }
    let flags = if one_sided { super::ONE_SIDED } else { PolylineFlags::empty() };
    Ok(SharedShape::new(Polyline::with_flags(points, Some(segments), flags)))
}

/// Points on the unit circle.
pub(super) fn round_points() -> impl Iterator<Item = Vec2> {
    (0..ROUND_SIDES).map(|side| Vec2::from_angle(side as f32 * TAU / ROUND_SIDES as f32))
}

/// The edges of the shapes that are not made of segments or triangles.
pub(super) fn outline(shape: TypedShape, line: &mut dyn FnMut(Vec2, Vec2)) {
    let corners = match shape {
        TypedShape::Cuboid(cuboid) => cuboid.to_polyline(),
        TypedShape::Capsule(capsule) => capsule.to_polyline(ROUND_SIDES / 2),
        TypedShape::ConvexPolygon(polygon) => polygon.points().to_vec(),
        TypedShape::Ball(ball) => {
            // A spoke, to show it turning.
            line(Vec2::ZERO, Vec2::X * ball.radius);
            ball.to_polyline(ROUND_SIDES)
        }
        _ => return,
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(&from, &to)| line(from, to));
}
