//! Lines in the world, drawn over the picture and equally thin at any zoom.

use std::f32::consts::TAU;

use egui::{Shape, Stroke};
use wigeon::math::{Affine, Vec3};

use super::Sight;
use super::scenery::Extent;

/// More lines than this could not be told apart, and would slow every frame.
const MOST_SHAPES: usize = 8000;

pub(crate) struct Sketch {
    sight: Sight,
    /// What points are given in.
    pub(crate) pose: Affine,
    pub(crate) stroke: Stroke,
    pub(crate) shapes: Vec<Shape>,
}

impl Sketch {
    pub(crate) fn new(sight: Sight) -> Self {
        Self { sight, pose: Affine::IDENTITY, stroke: Stroke::NONE, shapes: Vec::new() }
    }

    pub(super) fn is_full(&self) -> bool {
        self.shapes.len() >= MOST_SHAPES
    }

    pub(crate) fn line(&mut self, from: Vec3, to: Vec3) {
        if !self.is_full()
            && let Some(ends) =
                self.sight.segment(self.pose.transform_point(from), self.pose.transform_point(to))
        {
            self.shapes.push(Shape::line_segment(ends, self.stroke));
        }
    }

    pub(crate) fn polygon(&mut self, corners: &[Vec3]) {
        corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(&from, &to)| self.line(from, to));
    }

    /// The ellipse through `centre + x` and `centre + y`.
    pub(super) fn circle(&mut self, centre: Vec3, x: Vec3, y: Vec3) {
        self.arc(centre, x, y, TAU);
    }

    /// The part of that ellipse which is `angle` wide, with `x` in its middle.
    pub(super) fn arc(&mut self, centre: Vec3, x: Vec3, y: Vec3, angle: f32) {
        const SIDES: u8 = 48;
        let point = |side: u8| {
            let (sin, cos) = ((f32::from(side) / f32::from(SIDES) - 0.5) * angle).sin_cos();
            centre + x * cos + y * sin
        };
        (0..SIDES).for_each(|side| self.line(point(side), point(side + 1)));
    }

    /// A rectangle around what is flat. A solid gets only its box's corners, which hide less of it.
    pub(super) fn outline(&mut self, extent: &Extent) {
        let corners = extent.corners();
        self.pose = Affine::IDENTITY;
        if extent.bounds.size().z == 0.0 {
            return self.polygon(&[0, 1, 3, 2].map(|corner| corners[corner]));
        }
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            self.line(corners[corner], corners[corner].lerp(corners[corner ^ axis], 0.25));
        }
    }
}
