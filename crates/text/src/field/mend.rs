//! Removes the specks and notches that filtering makes between texels.
//!
//! Each texel's median is right, but between texels that follow different edges the filtered median
//! can be wrong. Such cells are compared with the outline itself, and a texel gives up its separate
//! channels only if that makes the cells around it truer.

use glam::{Vec2, Vec3};

use super::distance::Grid;
use super::edges::{Bounds, Reach, Segment};
use super::median;
use super::outline::{Side, is_inside};

/// Points compared along each side of a cell, the square between four texel centres.
const SAMPLES: usize = 5;
/// Texels from the edge within which the median shades a pixel, wherever it is used alone.
const VISIBLE: f32 = 0.5;
/// Texels of difference that nobody can see.
const UNSEEN: f32 = 0.03;
/// A cell with a smaller sum of squared errors is left alone.
const HARMLESS: f32 = 0.005;

/// The least and greatest right value at each of a cell's points. They differ beyond a corner,
/// where anything between the true and the mitred distance will do.
type Truth = [(f32, f32); SAMPLES * SAMPLES];

struct Judge<'a> {
    segments: &'a [Segment],
    sides: &'a [Side],
    /// By the index of the cell's bottom left texel; worked out on first use.
    truths: Vec<Option<Box<Truth>>>,
}

pub(super) fn mend(grid: &mut Grid, segments: &[Segment], sides: &[Side]) {
    let mut judge = Judge { segments, sides, truths: vec![None; grid.texels.len()] };
    let width = grid.width;
    for row in 1..grid.height - 2 {
        for cell in row * width + 1..(row + 1) * width - 2 {
            let texels = [cell, cell + 1, cell + width, cell + width + 1];
            while !filters_plainly(corners(grid, cell)) && judge.error(grid, cell) > HARMLESS {
                let gains = texels.map(|texel| (texel, judge.gain_from_flattening(grid, texel)));
                match gains.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
                    Some((texel, gain)) if gain > 0.0 => flatten(grid, texel),
                    _ => break,
                }
            }
        }
    }
}

fn flatten(grid: &mut Grid, texel: usize) {
    let sharp = &mut grid.texels[texel].sharp;
    *sharp = Vec3::splat(median(*sharp));
}

fn corners(grid: &Grid, cell: usize) -> [Vec3; 4] {
    [cell, cell + 1, cell + grid.width, cell + grid.width + 1].map(|texel| grid.texels[texel].sharp)
}

/// Whether the cell shows just the blend of its corners' medians, which flattening would not change.
fn filters_plainly(corners: [Vec3; 4]) -> bool {
    let agree = |(a, b): (usize, usize)| corners.iter().all(|corner| corner[a] == corner[b]);
    [(0, 1), (1, 2), (2, 0)].into_iter().any(agree) || {
        let flat = corners.map(|corner| Vec3::splat(median(corner)));
        (0..SAMPLES * SAMPLES).all(|sample| (shown(corners, sample) - shown(flat, sample)).abs() < UNSEEN)
    }
}

/// The filtered median at one of a cell's points.
fn shown([a, b, c, d]: [Vec3; 4], sample: usize) -> f32 {
    let at = sample_offset(sample);
    median(a.lerp(b, at.x).lerp(c.lerp(d, at.x), at.y)).clamp(-VISIBLE, VISIBLE)
}

fn sample_offset(sample: usize) -> Vec2 {
    (Vec2::new((sample % SAMPLES) as f32, (sample / SAMPLES) as f32) + 0.5) / SAMPLES as f32
}

impl Judge<'_> {
    fn gain_from_flattening(&mut self, grid: &mut Grid, texel: usize) -> f32 {
        let cells = [texel, texel - 1, texel - grid.width, texel - grid.width - 1];
        let kept = grid.texels[texel];
        let before: f32 = cells.iter().map(|&cell| self.error(grid, cell)).sum();
        flatten(grid, texel);
        let after: f32 = cells.iter().map(|&cell| self.error(grid, cell)).sum();
        grid.texels[texel] = kept;
        before - after
    }

    fn error(&mut self, grid: &Grid, cell: usize) -> f32 {
        let corners = corners(grid, cell);
        let truth =
            self.truths[cell].get_or_insert_with(|| Box::new(truth(grid, cell, self.segments, self.sides)));
        let errors = truth.iter().enumerate().map(|(sample, &(least, greatest))| {
            let shown = shown(corners, sample);
            let error = (least - shown).max(shown - greatest).max(0.0);
            // On the wrong side of the edge it shows at every size.
            let is_flipped = shown * least < 0.0 && shown * greatest < 0.0;
            error * error * if is_flipped { 4.0 } else { 1.0 }
        });
        errors.sum()
    }
}

fn truth(grid: &Grid, cell: usize, segments: &[Segment], sides: &[Side]) -> Truth {
    let corner = grid.centre(cell);
    let visible = Bounds { min: corner - VISIBLE, max: corner + 1.0 + VISIBLE };
    let near: Vec<_> = segments.iter().filter(|segment| segment.bounds(0.0).overlaps(visible)).collect();
    let spans_row = |side: &&Side| {
        side.from.y.min(side.to.y) <= f64::from(corner.y + 1.0)
            && side.from.y.max(side.to.y) >= f64::from(corner.y)
    };
    let row: Vec<_> = sides.iter().filter(spans_row).copied().collect();
    std::array::from_fn(|sample| {
        let point = corner + sample_offset(sample);
        let reach = near.iter().map(|segment| segment.reach(point)).fold(Reach::NONE, Reach::nearer);
        let exact = reach.squared.sqrt().min(VISIBLE);
        let mitred = if exact < VISIBLE { reach.across.abs().min(exact) } else { exact };
        if is_inside(&row, point.as_dvec2()) { (mitred, exact) } else { (-exact, -mitred) }
    })
}
