//! Letterboxing and pixel-perfect scaling: how a camera's view is fitted to its viewport.

use wigeon_core::math::{Rect, Vec2, tan};

use crate::{Camera, Projection};

/// The whole pixels that `camera` draws on, and how many there are to the metre.
pub(crate) fn frame(camera: &Camera, screen: Vec2) -> (Rect, f32) {
    let [min, max] = [camera.viewport.min, camera.viewport.max].map(|corner| (corner * screen).round());
    let room = max - min;
    let (seen, art) = match camera.projection {
        Projection::Orthographic => (camera.height, camera.pixels_per_metre),
        Projection::Perspective => (2.0 * tan(camera.fov.to_radians() / 2.0), None),
    };
    let mut zoom = camera.aspect.map_or(room.y, |aspect| room.y.min((room.x / aspect).round())) / seen;
    // A window too small for one pixel each shows the art shrunk rather than cut off.
    if let Some(art) = art
        && let times @ 1.0.. = (zoom / art + 1e-4).floor()
    {
        zoom = times * art;
    }
    let size = camera.aspect.map_or(room, |aspect| (Vec2::new(aspect, 1.0) * seen * zoom).round().min(room));
    let min = min + ((room - size) / 2.0).floor();
    (Rect { min, max: min + size }, zoom)
}
