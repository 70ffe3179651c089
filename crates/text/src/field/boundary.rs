//! The true boundary of an outline whose contours may overlap, touch or cross themselves.
//!
//! Distance to a side that lies buried in the ink would show as a seam. So sides are cut wherever
//! they meet, and a piece is kept only if it has ink on exactly one side.

use std::collections::HashSet;

use glam::{DVec2, Vec2};

use super::outline::{MAX_SIDES, Refusal, Side, is_inside};

/// Texels to each side of a piece at which ink is looked for. Narrower cracks close up.
const PROBE: f64 = 1.0 / 128.0;
/// Points nearer than this many texels count as one.
const WELD: f64 = 1.0 / 32.0;

/// Returns the boundary as paths with the ink on their left. A closed one ends with its first point.
pub(super) fn trace(sides: &[Side]) -> Result<Vec<Vec<Vec2>>, Refusal> {
    let mut pieces = cut_where_they_meet(sides)?;
    let mut seen = HashSet::with_capacity(pieces.len());
    pieces.retain_mut(|piece| {
        let middle = piece.from.midpoint(piece.to);
        let left = (piece.to - piece.from).normalize_or_zero().perp() * PROBE;
        let (ink_left, ink_right) = (is_inside(sides, middle + left), is_inside(sides, middle - left));
        if ink_right {
            std::mem::swap(&mut piece.from, &mut piece.to);
        }
        // Contours that share a stretch of boundary each bring a copy of it.
        ink_left != ink_right
            && seen.insert([piece.from, piece.to].map(|end| end.to_array().map(f64::to_bits)))
    });
    Ok(join(&pieces))
}

fn cut_where_they_meet(sides: &[Side]) -> Result<Vec<Side>, Refusal> {
    let bounds: Vec<_> = sides.iter().map(|side| (side.from.min(side.to), side.from.max(side.to))).collect();
    let mut pieces = Vec::with_capacity(sides.len());
    let mut cuts = Vec::new();
    for (index, (side, &(min, max))) in sides.iter().zip(&bounds).enumerate() {
        for (other, &(other_min, other_max)) in bounds.iter().enumerate() {
            if other == index || (min.cmpgt(other_max) | max.cmplt(other_min)).any() {
                continue;
            }
            // Always in the same order, so that both sides are cut at the very same point.
            cuts.extend(crossing(&sides[index.min(other)], &sides[index.max(other)]));
            cuts.extend(Some(sides[other].from).filter(|&point| lies_within(side, point)));
        }
        cuts.sort_by(|a, b| a.distance_squared(side.from).total_cmp(&b.distance_squared(side.from)));
        let mut from = side.from;
        for to in cuts.drain(..).chain([side.to]) {
            pieces.push(Side { from, to });
            from = to;
        }
        if pieces.len() > MAX_SIDES {
            return Err(Refusal::TooIntricate);
        }
    }
    Ok(pieces)
}

/// Positive if `point` is left of the side's line, and zero if on it.
fn leftness(side: &Side, point: DVec2) -> f64 {
    (side.to - side.from).perp_dot(point - side.from)
}

fn lies_within(side: &Side, point: DVec2) -> bool {
    leftness(side, point) == 0.0 && (point - side.from).dot(point - side.to) < 0.0
}

fn crossing(a: &Side, b: &Side) -> Option<DVec2> {
    let (start, end) = (leftness(b, a.from), leftness(b, a.to));
    let crosses = start * end < 0.0 && leftness(a, b.from) * leftness(a, b.to) < 0.0;
    crosses.then(|| a.from + (a.to - a.from) * (start / (start - end)))
}

fn join(pieces: &[Side]) -> Vec<Vec<Vec2>> {
    let mut used = vec![false; pieces.len()];
    let mut paths = Vec::new();
    while let Some(first) = used.iter().position(|used| !used) {
        let start = pieces[first].from;
        let mut path = vec![start];
        let mut next = Some(first);
        while let Some(index) = next {
            used[index] = true;
            let end = pieces[index].to;
            if path.last().is_some_and(|last| last.distance(end) >= WELD) {
                path.push(end);
            }
            next = if end == start { None } else { follower(pieces, &used, index) };
        }
        if let [_, .., last] = &mut path[..] {
            if last.distance(start) < 2.0 * WELD {
                *last = start;
            }
            let mut path: Vec<_> = path.into_iter().map(DVec2::as_vec2).collect();
            path.dedup();
            paths.extend((path.len() > 1).then_some(path));
        }
    }
    paths
}

/// The unused piece that starts where `index` ends: nearly always a neighbour in the list.
fn follower(pieces: &[Side], used: &[bool], index: usize) -> Option<usize> {
    let gap = |other: usize| pieces[other].from.distance_squared(pieces[index].to);
    let is_free = |other: &usize| used.get(*other) == Some(&false);
    let neighbour =
        [index + 1, index.wrapping_sub(1)].into_iter().filter(is_free).find(|&other| gap(other) == 0.0);
    neighbour.or_else(|| {
        let near = (0..pieces.len()).filter(is_free).filter(|&other| gap(other) < WELD * WELD);
        near.min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
    })
}
