//! Splits a boundary into edges at its corners, and gives each edge one of three colours.
//!
//! A colour stands for two of the three channels. Where two colours meet, one channel follows each
//! edge alone, so filtering cannot round the corner. The same keeps a stroke or a gap thinner than a
//! texel whole, so edges that merely pass close by get different colours too.

use std::ops::Range;

use glam::Vec2;

/// The cosine of the least turn that is a corner, about 18 degrees.
const CORNER: f32 = 0.95;
/// Edges within this many texels would rather differ in colour.
const NEAR: f32 = 2.0;

/// A straight piece of the boundary, with the ink on its left.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    pub(super) direction: Vec2,
    pub(super) length: f32,
    /// The one channel that this segment does not write to.
    pub(super) colour: usize,
}

/// How far a point is from a segment.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) squared: f32,
    /// Signed distance to the segment's endless line, positive on the inked side.
    pub(super) across: f32,
}

impl Reach {
    pub(super) const NONE: Self = Self { squared: f32::INFINITY, across: 0.0 };

    /// Two segments are equally near all round their shared end; the one faced more squarely wins.
    pub(super) fn nearer(self, other: Self) -> Self {
        let ties = other.squared == self.squared && other.across.abs() > self.across.abs();
        if other.squared < self.squared || ties { other } else { self }
    }
}

impl Segment {
    fn new(from: Vec2, to: Vec2) -> Self {
        let length = from.distance(to);
        Self { from, to, direction: (to - from) / length, length, colour: 0 }
    }

    pub(super) fn reach(&self, point: Vec2) -> Reach {
        let offset = point - self.from;
        let (along, across) = (self.direction.dot(offset), self.direction.perp_dot(offset));
        let squared = if along <= 0.0 {
            offset.length_squared()
        } else if along >= self.length {
            point.distance_squared(self.to)
        } else {
            across * across
        };
        Reach { squared, across }
    }

    /// The bounding box, grown by `margin`.
    pub(super) fn bounds(&self, margin: f32) -> Bounds {
        Bounds { min: self.from.min(self.to) - margin, max: self.from.max(self.to) + margin }
    }
}

/// A box that includes its sides, so that a level segment's is not empty.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

impl Bounds {
    fn around(edge: &[Segment], margin: f32) -> Self {
        let union = |a: Self, b: Self| Self { min: a.min.min(b.min), max: a.max.max(b.max) };
        edge.iter().map(|segment| segment.bounds(margin)).fold(edge[0].bounds(margin), union)
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }
}

pub(super) fn coloured(paths: &[Vec<Vec2>]) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut edges = Vec::new();
    for path in paths {
        let start = segments.len();
        segments.extend(path.windows(2).map(|ends| Segment::new(ends[0], ends[1])));
        let breaks = find_breaks(&mut segments[start..]);
        edges.extend(breaks.windows(2).map(|ends| start + ends[0]..start + ends[1]));
    }
    for (edge, colour) in edges.iter().zip(choose_colours(&rivals(&segments, &edges))) {
        segments[edge.clone()].iter_mut().for_each(|segment| segment.colour = colour);
    }
    segments
}

/// Turns the path to start at a corner, and returns the index where each edge starts, then the end.
fn find_breaks(path: &mut [Segment]) -> Vec<usize> {
    let count = path.len();
    let is_corner = |path: &[Segment], index: usize| {
        path[(index + count - 1) % count].direction.dot(path[index].direction) < CORNER
    };
    path.rotate_left((0..count).find(|&index| is_corner(path, index)).unwrap_or(0));

    // An edge that has turned through a right angle ends as well. Otherwise one edge could be both
    // arms of a teardrop's corner, or both sides of a round-ended hairline.
    let mut breaks = vec![0];
    let mut heading = path[0].direction;
    for index in 1..count {
        if is_corner(path, index) || heading.dot(path[index].direction) < 0.0 {
            breaks.push(index);
            heading = path[index].direction;
        }
    }
    breaks.push(count);
    breaks
}

/// For each edge, the edges near it and what it costs to share their colour.
fn rivals(segments: &[Segment], edges: &[Range<usize>]) -> Vec<Vec<(usize, f32)>> {
    let bounds: Vec<_> =
        edges.iter().map(|edge| Bounds::around(&segments[edge.clone()], NEAR / 2.0)).collect();
    let mut rivals = vec![Vec::new(); edges.len()];
    for a in 0..edges.len() {
        for b in (0..a).filter(|&b| bounds[a].overlaps(bounds[b])) {
            let (first, second) = (&segments[edges[a].clone()], &segments[edges[b].clone()]);
            let cost = cost_of_sharing(first, second) + cost_of_sharing(second, first);
            if cost > 0.0 {
                rivals[a].push((b, cost));
                rivals[b].push((a, cost));
            }
        }
    }
    rivals
}

fn cost_of_sharing(edge: &[Segment], other: &[Segment]) -> f32 {
    let (last, first) = (&edge[edge.len() - 1], &other[0]);
    let meet_at_corner = last.to == first.from && last.direction.dot(first.direction) < CORNER;
    let mut cost = if meet_at_corner { 100.0 } else { 0.0 };
    let others_reach = Bounds::around(other, NEAR);
    for segment in edge.iter().filter(|segment| segment.bounds(0.0).overlaps(others_reach)) {
        let samples = segment.length.ceil();
        let points = (0..samples as u32).map(|at| segment.from.lerp(segment.to, (at as f32 + 0.5) / samples));
        for point in points.filter(|&point| others_reach.overlaps(Bounds { min: point, max: point })) {
            // Pieces that run the same way are one smooth line, which one colour draws well.
            let unlike = other.iter().filter(|other| other.direction.dot(segment.direction) < 0.5);
            let gap = unlike.map(|other| other.reach(point).squared).fold(NEAR * NEAR, f32::min).sqrt();
            cost += (NEAR - gap) * segment.length / samples;
        }
    }
    cost
}

/// Greedy: the first sweep colours the edges in order, and the others reconsider each in turn.
fn choose_colours(rivals: &[Vec<(usize, f32)>]) -> impl Iterator<Item = usize> + use<> {
    let mut colours = vec![None::<usize>; rivals.len()];
    for _ in 0..3 {
        for (edge, rivals) in rivals.iter().enumerate() {
            let mut costs = [0.0f32; 3];
            for &(rival, cost) in rivals {
                if let Some(colour) = colours[rival] {
                    costs[colour] += cost;
                }
            }
            colours[edge] = (0..3).min_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        }
    }
    colours.into_iter().flatten()
}
