//! Measures the four distances of every texel.
//!
//! Each segment visits only the texels it can affect. The colour channels need telling apart only
//! beside the boundary; everywhere else they repeat the true distance.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::edges::{Bounds, Reach, Segment};
use super::outline::Framed;
use super::{SHARP_RANGE, median};

/// No texel further than a cell's diagonal from the boundary is filtered into a point on it.
const BESIDE: f32 = 1.5;
/// Texels within which a channel looks for an edge of its own.
const SEARCH: f32 = 3.0;

/// Signed distances in texels, positive in the ink.
#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub(super) sharp: Vec3,
    pub(super) exact: f32,
}

/// Texels, bottom row first.
pub(super) struct Grid {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) texels: Vec<Texel>,
}

impl Grid {
    pub(super) fn centre(&self, index: usize) -> Vec2 {
        Vec2::new((index % self.width) as f32, (index / self.width) as f32) + 0.5
    }

    /// The columns and rows whose centres lie in the segment's bounds grown by `margin`.
    fn around(&self, segment: &Segment, margin: f32) -> (Range<usize>, Range<usize>) {
        let Bounds { min, max } = segment.bounds(margin);
        let span = |min: f32, max: f32, limit: usize| (min + 0.5) as usize..((max + 0.5) as usize).min(limit);
        (span(min.x, max.x, self.width), span(min.y, max.y, self.height))
    }
}

pub(super) fn measure(outline: &Framed, segments: &[Segment], range: f32) -> Grid {
    let mut grid =
        Grid { width: outline.size.x as usize, height: outline.size.y as usize, texels: Vec::new() };
    let squares = squared_distances(&grid, segments, range);
    let inside = rasterise(&grid, outline);
    let nearest = nearest_of_each_colour(&grid, segments, &squares);
    let texel = |index: usize| {
        let distance = if squares[index] < range * range { squares[index].sqrt() } else { range };
        let exact = if inside[index] { distance } else { -distance };
        let mut sharp = Vec3::splat(exact);
        if distance < BESIDE {
            let channels = Vec3::from_array(std::array::from_fn(|channel| {
                let reach = nearest[index][(channel + 1) % 3].nearer(nearest[index][(channel + 2) % 3]);
                if reach.squared < SEARCH * SEARCH { reach.across } else { exact }
            }));
            if (median(channels) > 0.0) == inside[index] {
                sharp = channels;
            }
        }
        Texel { sharp: sharp.clamp(Vec3::splat(-SHARP_RANGE), Vec3::splat(SHARP_RANGE)), exact }
    };
    grid.texels = (0..squares.len()).map(texel).collect();
    grid
}

fn squared_distances(grid: &Grid, segments: &[Segment], range: f32) -> Vec<f32> {
    let mut squares = vec![f32::INFINITY; grid.width * grid.height];
    let centres: Vec<f32> = (0..grid.width).map(|column| column as f32 + 0.5).collect();
    for segment in segments {
        let (columns, rows) = grid.around(segment, range);
        let Segment { from, direction, length, .. } = *segment;
        for row in rows {
            let y = row as f32 + 0.5 - from.y;
            let squares = &mut squares[row * grid.width..][columns.clone()];
            // The hot loop: free of branches, so that it vectorises.
            for (square, centre) in squares.iter_mut().zip(&centres[columns.clone()]) {
                let x = centre - from.x;
                let (along, across) = (x * direction.x + y * direction.y, y * direction.x - x * direction.y);
                let beyond = (-along).max(along - length).max(0.0);
                *square = square.min(across * across + beyond * beyond);
            }
        }
    }
    squares
}

fn nearest_of_each_colour(grid: &Grid, segments: &[Segment], squares: &[f32]) -> Vec<[Reach; 3]> {
    let mut nearest = vec![[Reach::NONE; 3]; squares.len()];
    for segment in segments {
        let (columns, rows) = grid.around(segment, SEARCH);
        for row in rows {
            for column in columns.clone() {
                let index = row * grid.width + column;
                if squares[index] < BESIDE * BESIDE {
                    let best = &mut nearest[index][segment.colour];
                    *best = best.nearer(segment.reach(Vec2::new(column as f32, row as f32) + 0.5));
                }
            }
        }
    }
    nearest
}

/// Whether each texel's centre is in the ink. It reads the outline as drawn, so that no slip in
/// tracing the boundary can turn a texel inside out.
fn rasterise(grid: &Grid, outline: &Framed) -> Vec<bool> {
    let mut inside = Vec::with_capacity(grid.width * grid.height);
    let mut steps = vec![0; grid.width];
    for row in 0..grid.height {
        steps.fill(0);
        for (x, direction) in outline.sides.iter().filter_map(|side| side.crossing(row as f64 + 0.5)) {
            steps[(x + 0.5) as usize] += direction;
        }
        inside.extend(steps.iter().scan(0, |winding, step| {
            *winding += step;
            Some(*winding != 0)
        }));
    }
    inside
}
