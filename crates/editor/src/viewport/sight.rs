//! An eye in a panel: converts between the world and the window's points.

use egui::{Pos2, Rect};
use wigeon::math::{Ray, Vec3};

use super::Eye;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sight {
    pub(crate) eye: Eye,
    pub(crate) rect: Rect,
    pub(super) right: Vec3,
    pub(super) up: Vec3,
    /// Towards the viewer.
    pub(super) back: Vec3,
    pub(crate) position: Vec3,
    near: f32,
    far: f32,
    /// Points to the metre, at a distance of one metre if there is perspective.
    zoom: f32,
}

impl Sight {
    pub(super) fn new(eye: Eye, rect: Rect) -> Self {
        let (camera, pose) = eye.camera();
        let [right, up, back] = [0, 1, 2].map(|axis| pose.linear().col(axis));
        let zoom =
            rect.height().max(1.0) / eye.height * if eye.has_perspective() { eye.distance() } else { 1.0 };
        Self {
            eye,
            rect,
            right,
            up,
            back,
            position: pose.translation(),
            near: camera.near,
            far: camera.far,
            zoom,
        }
    }

    /// What sizes are divided by.
    fn depth(&self, point: Vec3) -> f32 {
        if self.eye.has_perspective() { (self.position - point).dot(self.back) } else { 1.0 }
    }

    pub(super) fn metres_per_point(&self, at: Vec3) -> f32 {
        self.depth(at).abs() / self.zoom
    }

    /// The direction from a point to the viewer.
    pub(super) fn towards_viewer(&self, from: Vec3) -> Vec3 {
        if self.eye.has_perspective() { (self.position - from).normalize_or(self.back) } else { self.back }
    }

    /// `None` if it is behind the viewer.
    pub(crate) fn project(&self, point: Vec3) -> Option<Pos2> {
        let (offset, depth) = (point - self.position, self.depth(point));
        let seen = self.rect.center()
            + egui::vec2(offset.dot(self.right), -offset.dot(self.up)) * (self.zoom / depth);
        (depth > 0.0 && seen.is_finite()).then_some(seen)
    }

    /// The part of a line that is in sight.
    pub(super) fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let reach = (self.rect.size() / 2.0 + egui::Vec2::splat(4.0)) / self.zoom;
        let nearest = if self.eye.has_perspective() { self.near } else { 0.0 };
        // How far inside each plane of the view a point is.
        let margins = |point: Vec3| {
            let (offset, depth) = (point - self.position, self.depth(point));
            let (x, y, room) = (offset.dot(self.right), offset.dot(self.up), reach * depth);
            [depth - nearest, room.x - x, room.x + x, room.y - y, room.y + y]
        };
        let (mut first, mut last) = (0.0_f32, 1.0_f32);
        for (a, b) in margins(from).into_iter().zip(margins(to)) {
            match (a < 0.0, b < 0.0) {
                (true, true) => return None,
                (true, false) => first = first.max(a / (a - b)),
                (false, true) => last = last.min(a / (a - b)),
                (false, false) => {}
            }
        }
        (first <= last).then_some([self.project(from.lerp(to, first))?, self.project(from.lerp(to, last))?])
    }

    /// Through all that is seen at a point of the window, nearest first. Its direction is a metre long.
    pub(crate) fn ray(&self, at: Pos2) -> Ray {
        let offset = (at - self.rect.center()) / self.zoom;
        let across = self.right * offset.x - self.up * offset.y;
        match self.eye.has_perspective() {
            true => Ray { origin: self.position, direction: (across - self.back).normalize() },
            false => Ray { origin: self.position + across + self.back * self.far, direction: -self.back },
        }
    }

    /// What is seen at a point of the window on the plane through `point`.
    pub(crate) fn on_plane(&self, point: Vec3, normal: Vec3, at: Pos2) -> Option<Vec3> {
        let ray = self.ray(at);
        let hit = ray.at(ray.hit_plane(point, normal).filter(|&distance| distance < 4.0 * self.far)?);
        Some(hit - normal * (hit - point).dot(normal) / normal.length_squared())
    }

    /// What is seen at a point of the window, as deep in the view as `point`.
    pub(super) fn beside(&self, point: Vec3, at: Pos2) -> Vec3 {
        self.on_plane(point, self.back, at).unwrap_or(point)
    }

    /// How many lengths of `along` the line through `point` runs to where it passes a point of the window.
    pub(super) fn on_line(&self, point: Vec3, along: Vec3, at: Pos2) -> Option<f32> {
        let normal = along.cross(self.towards_viewer(point)).cross(along).try_normalize()?;
        Some((self.on_plane(point, normal, at)? - point).dot(along) / along.length_squared())
    }

    /// The power of ten, in metres, that a drag at a point can just tell apart.
    pub(super) fn precision(&self, at: Vec3) -> f32 {
        10_f32.powf(self.metres_per_point(at).max(1e-6).log10().floor())
    }
}

/// The nearest multiple of `step`, without the stray digits that would show in a file.
pub(super) fn round_to(value: f32, step: f32) -> f32 {
    let step = (f64::from(step) * 1e7).round().max(1.0);
    ((f64::from(value) * 1e7 / step).round() * step / 1e7) as f32 + 0.0
}
