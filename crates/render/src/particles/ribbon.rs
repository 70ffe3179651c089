//! Lays a trail's motes along a smooth curve through its knots.

use wigeon_core::math::{Affine, Vec3};
use wigeon_particles::{Birth, Knot, Trail};

use super::motes::{Motes, Ring};

/// Between two knots, so that a fast swing is an arc and not a polygon.
const PIECES: u8 = 4;

/// Fills `ring` for the moment `now`, when the entity is at `pose`. Returns the pieces between its motes.
pub(super) fn lay(
    knots: &[Knot],
    trail: &Trail,
    pose: Affine,
    now: f64,
    ring: &mut Ring,
    motes: &mut Motes,
) -> u32 {
    motes.fit(ring, knots.len() * usize::from(PIECES + 2));
    if ring.is_empty() {
        return 0;
    }
    let (mut count, width) = (0, if trail.tip.is_some() { 1.0 } else { trail.width });
    let mut add = |time: f64, [base, tip]: [Vec3; 2], heading: Vec3, size: f32| {
        let velocity = if trail.tip.is_some() { tip - base } else { heading };
        let (lifetime, color) = (trail.lifetime, trail.color);
        let birth = Birth {
            time,
            position: tip,
            velocity,
            lifetime,
            size,
            color,
            rotation: 0.0,
            spin: 0.0,
            luck: 0.0,
        };
        motes.write(*ring, count, birth);
        count += 1;
    };
    let oldest = now - f64::from(trail.lifetime);
    for strand in knots.chunk_by(|_, next| next.is_joined) {
        // A strand starts and ends with no width, so that nothing joins it to the next.
        let mut last = None;
        for index in 1..strand.len() {
            let (from, to) = (strand[index - 1], strand[index]);
            let (start, end) = (from.time.max(oldest), to.time.min(now));
            if start >= end {
                continue;
            }
            for piece in u8::from(last.is_some())..=PIECES {
                let time = start + (end - start) * f64::from(piece) / f64::from(PIECES);
                let (mut ends, heading) =
                    on_curve(strand, index, ((time - from.time) / (to.time - from.time)) as f32);
                if piece == PIECES && to.time > now {
                    // The entity itself is drawn on the straight way between steps.
                    ends = [pose.translation(), pose.transform_point(trail.tip.unwrap_or_default())];
                }
                if last.replace((time, ends)).is_none() {
                    add(time, ends, heading, 0.0);
                }
                add(time, ends, heading, width);
            }
        }
        if let Some((time, ends)) = last {
            add(time, ends, Vec3::ZERO, 0.0);
        }
    }
    count.saturating_sub(1)
}

/// Both ends, and the way that the tip is going, at `share` of the Catmull-Rom curve up to knot `index`.
fn on_curve(strand: &[Knot], index: usize, share: f32) -> ([Vec3; 2], Vec3) {
    let [(base, _), (tip, heading)] = [0, 1].map(|end| {
        let (from, to) = (strand[index - 1].ends[end], strand[index].ends[end]);
        let before = index.checked_sub(2).map_or(2.0 * from - to, |before| strand[before].ends[end]);
        let after = strand.get(index + 1).map_or(2.0 * to - from, |after| after.ends[end]);
        let (leaving, arriving) = ((to - before) / 2.0, (after - from) / 2.0);
        let (square, cube) =
            (3.0 * (to - from) - 2.0 * leaving - arriving, 2.0 * (from - to) + leaving + arriving);
        (
            from + share * (leaving + share * (square + share * cube)),
            leaving + share * (2.0 * square + 3.0 * share * cube),
        )
    });
    ([base, tip], heading)
}
