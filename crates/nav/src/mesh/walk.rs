//! Straight walks over a mesh: those that stop at its edge, and those that slide along it.

use wigeon_core::Reflect;
use wigeon_core::math::Vec3;

use super::{NavMeshAsset, Place, level, turn};

/// A ray may stray this far over the edge, in metres, so that one along it is not stopped by rounding.
const GRAZE: f32 = 2e-3;

/// Where a straight walk meets the edge of a navigation mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct NavHit {
    /// On the edge.
    #[reflect(unit = "m")]
    pub point: Vec3,
    /// Level, and pointing back onto the mesh.
    pub normal: Vec3,
    /// From where the walk started.
    #[reflect(unit = "m")]
    pub distance: f32,
}

impl NavMeshAsset {
    /// Where a straight walk from `from` towards `to` meets the edge, if it does. The walk follows
    /// the ground, so the height of `to` does not matter.
    pub fn raycast(&self, from: Vec3, to: Vec3) -> Option<NavHit> {
        self.cast(self.locate(from), to).err()
    }

    /// Whether a straight walk reaches `to`, and not a floor above or below it.
    pub(crate) fn sees(&self, from: Place, to: Vec3) -> bool {
        let is_level = |polygon| (self.place_in(polygon, to).point.y - to.y).abs() < self.height / 2.0;
        self.cast(from, to).is_ok_and(is_level)
    }

    /// Gives the polygon in which the walk ends, unless it is stopped.
    fn cast(&self, from: Place, to: Vec3) -> Result<usize, NavHit> {
        let (way, mut polygon) = (level(to - from.point), from.polygon);
        for _ in 0..self.polygons.len() {
            let mut exit = None;
            let mut least = 1.0;
            for edge in self.polygons[polygon].edges() {
                let along = level(edge.to - edge.from);
                let (outwards, inside) = (turn(way, along), edge.inside(from.point));
                let slack = along.length() * GRAZE;
                // A walk that ends on an edge does not cross it.
                if outwards <= 0.0 || inside + slack >= outwards {
                    continue;
                }
                // Of edges in one line, only one is crossed: that which the walk passes through.
                let passes_by = turn(way, edge.from - from.point).max(turn(edge.to - from.point, way));
                let is_missed = passes_by > way.length() * GRAZE;
                let share = (inside + if edge.beyond.is_none() { slack } else { 0.0 }) / outwards;
                let share = if is_missed { 1.0 } else { share };
                if share < least || exit.is_none() {
                    (least, exit) = (share, Some((edge, inside / outwards)));
                }
            }
            let Some((edge, share)) = exit else { return Ok(polygon) };
            if let Some(beyond) = edge.beyond {
                polygon = beyond;
                continue;
            }
            let stop = self.place_in(polygon, from.point + way * share.max(0.0));
            let Some(beyond) = self.past_corner(stop, way) else {
                let normal = Vec3::Y.cross(edge.to - edge.from).normalize_or_zero();
                return Err(NavHit { point: stop.point, normal, distance: stop.point.distance(from.point) });
            };
            polygon = beyond;
        }
        Err(NavHit { point: from.point, normal: -way.normalize_or_zero(), distance: 0.0 })
    }

    /// Many polygons meet at a corner, and a walk that only touches it may have turned into one that
    /// leads to the edge. This finds the one in which it does go on.
    fn past_corner(&self, stop: Place, way: Vec3) -> Option<usize> {
        let corners = self.polygons[stop.polygon].corners();
        let corner = *corners.iter().find(|&&corner| level(corner - stop.point).length() < GRAZE)?;
        let aim = corner + way.normalize_or_zero() * GRAZE * 10.0;
        let reached = self.slide(Place { point: corner, ..stop }, aim);
        let is_open = level(aim - reached.point).length() < GRAZE / 10.0;
        (is_open && reached.polygon != stop.polygon).then_some(reached.polygon)
    }

    /// As near to `to` as a short move from `from` gets, sliding along the edge.
    pub(crate) fn slide(&self, from: Place, to: Vec3) -> Place {
        const MOST_POLYGONS: usize = 48;
        let (middle, reach) = (from.point.midpoint(to), level(to - from.point).length() / 2.0 + GRAZE);
        let (mut found, mut count) = ([from.polygon; MOST_POLYGONS], 1);
        let mut best = (level(to - from.point).length_squared(), from.polygon, from.point);
        for next in 0..MOST_POLYGONS {
            let Some(&polygon) = found[..count].get(next) else { break };
            if self.polygons[polygon].covers(to) {
                return self.place_in(polygon, to);
            }
            for edge in self.polygons[polygon].edges() {
                let point = edge.nearest(to);
                if level(to - point).length_squared() < best.0 {
                    best = (level(to - point).length_squared(), polygon, point);
                }
                let Some(beyond) = edge.beyond.filter(|it| !found[..count].contains(it)) else { continue };
                if count < MOST_POLYGONS && level(edge.nearest(middle) - middle).length() <= reach {
                    found[count] = beyond;
                    count += 1;
                }
            }
        }
        self.place_in(best.1, best.2)
    }
}
