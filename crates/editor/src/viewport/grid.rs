//! The grid. Its cells are the power of ten, in metres, that suits the zoom.

use egui::{Color32, Stroke};
use wigeon::math::{Affine, Mat3, Vec2, Vec3};
use wigeon::prelude::Color;
use wigeon::render::Canvas;

use super::{Sight, Sketch};
use crate::theme;

/// The side of a cell, and how strongly cells of that size are drawn: they fade before they crowd.
pub(super) fn spacing(sight: &Sight) -> (f32, f32) {
    let least_points = if sight.eye.is_flat { 9.0 } else { 12.0 };
    let power = (least_points * sight.metres_per_point(sight.eye.focus)).log10();
    (10_f32.powf(power.ceil()), (2.5 * (power.ceil() - power)).min(1.0))
}

/// The colour of the line that is `number` cells from the origin, and runs along `axis`.
fn color(number: i64, axis: usize, strength: f32, alphas: [f32; 3]) -> (Color32, f32) {
    let [minor, major, origin] = alphas;
    match number {
        0 => (theme::AXES[axis], origin),
        _ if number % 10 == 0 => (Color32::WHITE, minor + (major - minor) * strength),
        _ => (Color32::WHITE, minor * strength),
    }
}

/// In 2D it lies over the picture, which usually has no gaps to see it through.
pub(super) fn sketch_flat(sketch: &mut Sketch, sight: &Sight) {
    let (cell, strength) = spacing(sight);
    let [min, max] =
        [sight.rect.left_bottom(), sight.rect.right_top()].map(|at| sight.beside(Vec3::ZERO, at));
    for (along, across) in [(0, 1), (1, 0)] {
        for number in (min[across] / cell).ceil() as i64..=(max[across] / cell).floor() as i64 {
            let (color, alpha) = color(number, along, strength, [0.06, 0.13, 0.55]);
            let (mut from, mut to) = (min, max);
            (from[across], to[across]) = (number as f32 * cell, number as f32 * cell);
            sketch.stroke = Stroke::new(1.0, color.gamma_multiply(alpha));
            sketch.line(from, to);
            // A dark twin, for where the picture is light.
            let beside = Vec3::AXES[across] * sight.metres_per_point(from);
            sketch.stroke = Stroke::new(1.0, Color32::BLACK.gamma_multiply(alpha.min(0.1) * 0.8));
            sketch.line(from + beside, to + beside);
        }
    }
}

/// In 3D the renderer draws it, so that models hide it. Lines are cut into ribbons that face the
/// viewer, each as wide as a point is where it lies.
pub(super) fn draw_solid(canvas: &mut Canvas, sight: &Sight) {
    let (cell, strength) = spacing(sight);
    let is_facing = |axis: &usize| !sight.eye.has_perspective() && sight.back[*axis].abs() > 0.999;
    let normal = (0..3).find(is_facing).unwrap_or(1);
    let (mut centre, reach) = (sight.eye.focus, sight.eye.height * 3.0);
    centre[normal] = 0.0;
    for (along, across) in [(1, 2), (2, 1)].map(|(a, b)| ((normal + a) % 3, (normal + b) % 3)) {
        let numbers =
            ((centre[across] - reach) / cell).ceil() as i64..=((centre[across] + reach) / cell) as i64;
        for number in numbers {
            let (color, alpha) = color(number, along, strength, [0.12, 0.26, 0.8]);
            let reach = if number % 10 == 0 { reach } else { reach.min(30.0 * cell) };
            let mut middle = centre;
            middle[across] = number as f32 * cell;
            let half = (reach * reach - middle.distance_squared(centre)).max(0.0).sqrt();
            let (direction, mut done) = (Vec3::AXES[along], -half);
            while done < half {
                let from = middle + direction * done;
                let length =
                    (120.0 * sight.metres_per_point(from)).max(reach / 40.0).min(half - done + 1e-3 * cell);
                let fade = 1.0 - ((from + direction * length / 2.0).distance(centre) / reach).powi(2);
                let color = Color::from_srgb8(color.to_array()).with_alpha(alpha * fade.max(0.0));
                ribbon(canvas, sight, from, direction * length, color);
                done += length;
            }
        }
    }
}

fn ribbon(canvas: &mut Canvas, sight: &Sight, from: Vec3, along: Vec3, color: Color) {
    if color.a < 0.01 || sight.segment(from, from + along).is_none() {
        return;
    }
    let middle = from + along / 2.0;
    let (facing, point) = (sight.towards_viewer(middle), sight.metres_per_point(middle));
    let across = facing.cross(along).normalize_or_zero() * point;
    // Raised by its own width, or it would fight with a floor that lies on the same plane.
    let pose = Affine::from_linear(Mat3::from_cols(along, across, facing), from + facing * point * 4.0);
    let band = wigeon::math::Rect::new(Vec2::new(0.0, -0.5), Vec2::new(1.0, 0.5));
    canvas.world().layer(i16::MIN).transformed(pose).rect(band, color);
}
