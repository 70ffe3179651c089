//! One convex piece of a mesh, and the geometry of the view from above.

use bytemuck::{Pod, Zeroable};
use wigeon_core::math::Vec3;

/// A convex piece of ground, as it is stored.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Polygon {
    /// Anticlockwise from above. Only the first `sides` count.
    pub points: [Vec3; Polygon::MAX_SIDES],
    /// The polygon beyond the edge that starts at each point, or [`WALL`](Self::WALL).
    pub neighbours: [u32; Polygon::MAX_SIDES],
    /// Three or more.
    pub sides: u32,
    /// Closes its run of triangles, which starts where that of the polygon before it ends.
    pub triangles_end: u32,
}

/// One side of a polygon. To somebody who leaves by it, `from` is on the right.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    pub(crate) beyond: Option<usize>,
}

impl Polygon {
    /// The most sides that one has.
    pub const MAX_SIDES: usize = 6;
    /// In place of a neighbour, where the mesh ends.
    pub const WALL: u32 = u32::MAX;

    /// The points that count.
    pub fn corners(&self) -> &[Vec3] {
        &self.points[..self.sides as usize]
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = Edge> {
        let corners = self.corners();
        corners.iter().zip(self.neighbours).enumerate().map(|(side, (&from, beyond))| Edge {
            from,
            to: *corners.get(side + 1).unwrap_or(&corners[0]),
            beyond: (beyond != Self::WALL).then_some(beyond as usize),
        })
    }

    pub(super) fn area(&self) -> f32 {
        self.edges().map(|edge| turn(edge.from - self.points[0], edge.to - self.points[0])).sum::<f32>() / 2.0
    }

    /// Whether `point` is over or under it. One with no area covers nothing.
    pub(super) fn covers(&self, point: Vec3) -> bool {
        self.edges().all(|edge| edge.inside(point) >= 0.0)
            && self.edges().any(|edge| edge.inside(point) > 0.0)
    }
}

impl Edge {
    /// How far `point` is on the polygon's side of it, times its length.
    pub(super) fn inside(&self, point: Vec3) -> f32 {
        turn(self.to - self.from, point - self.from)
    }

    /// Its point that is nearest to `point`, seen from above.
    pub(super) fn nearest(&self, point: Vec3) -> Vec3 {
        let along = level(self.to - self.from);
        self.at((point - self.from).dot(along) / along.length_squared())
    }

    /// The point at `share` of the way along it, or else at the nearer end.
    pub(super) fn at(&self, share: f32) -> Vec3 {
        match share {
            1.0.. => self.to,
            0.0.. => self.from + (self.to - self.from) * share,
            _ => self.from,
        }
    }
}

/// Above zero if `b` points to the left of `a`, seen from above.
pub(crate) fn turn(a: Vec3, b: Vec3) -> f32 {
    a.z * b.x - a.x * b.z
}

/// A vector without its rise.
pub(crate) fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}
