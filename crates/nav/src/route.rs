//! What an agent remembers of its path.
//!
//! It keeps the next few corners, not the polygons between them. They are of one size whatever the
//! path, and can be checked against any mesh by looking whether the first is in sight.

use wigeon_core::Reflect;
use wigeon_core::math::Vec3;

use crate::mesh::{Place, level};
use crate::{NavMeshAsset, NavPath};

const CORNERS: usize = 4;

/// The start of an agent's path. The engine keeps it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct NavRoute {
    /// The first `count` lie ahead.
    corners: [Vec3; CORNERS],
    count: u32,
    /// The length of the path after the last of them.
    beyond: f32,
    /// What it was planned to.
    pub(crate) goal: Vec3,
    /// From the path's end to the place on the mesh that stands for `goal`.
    pub(crate) shortfall: f32,
    pub(crate) complete: bool,
    /// Of the mesh that it was planned on.
    stamp: u32,
}

impl NavRoute {
    /// The next few corners. Those of a long path do not reach its end.
    pub fn ahead(&self) -> &[Vec3] {
        &self.corners[..CORNERS.min(self.count as usize)]
    }

    pub(crate) fn length_from(&self, point: Vec3) -> f32 {
        let legs = std::iter::once(&point).chain(self.ahead()).zip(self.ahead());
        legs.map(|(from, to)| from.distance(*to)).sum::<f32>() + self.beyond
    }

    /// Brings it up to date for an agent at `place`. It is not planned anew for a `goal` that is out
    /// of sight and has strayed less than `tolerance`. `path` is room to work in.
    pub(crate) fn follow(
        &mut self,
        mesh: &NavMeshAsset,
        place: Place,
        goal: Vec3,
        tolerance: f32,
        path: &mut NavPath,
    ) {
        let has_passed = self.pass_corners(mesh, place);
        let holds = match self.ahead() {
            [] => false,
            [_] if self.beyond > 0.0 => false,
            [next, ..] => self.stamp == mesh.stamp && (has_passed || mesh.sees(place, *next)),
        };
        if holds && goal == self.goal {
            return;
        }
        let end = mesh.locate(goal);
        if holds && goal.distance(self.goal) < tolerance && !mesh.sees(place, end.point) {
            return;
        }
        mesh.find_path(place, end, path);
        // A path that leads nowhere is only its start.
        let corners = &path.points[1.min(path.points.len() - 1)..];
        let (kept, rest) = (&corners[..corners.len().min(CORNERS)], corners.get(CORNERS - 1..));
        *self = Self {
            corners: std::array::from_fn(|at| kept.get(at).copied().unwrap_or_default()),
            count: kept.len() as u32,
            beyond: rest.unwrap_or_default().array_windows().map(|[a, b]| a.distance(*b)).sum(),
            goal,
            shortfall: corners[corners.len() - 1].distance(end.point),
            complete: path.complete,
            stamp: mesh.stamp,
        };
        self.pass_corners(mesh, place);
    }

    /// Drops the corners that the agent stands on or can see past, and says whether there were any.
    fn pass_corners(&mut self, mesh: &NavMeshAsset, place: Place) -> bool {
        let before = self.count;
        while let [corner, next, ..] = *self.ahead()
            && (level(corner - place.point).length() < 5e-3 || mesh.sees(place, next))
        {
            self.count = self.ahead().len() as u32 - 1;
            self.corners.rotate_left(1);
        }
        self.count != before
    }
}
