//! The objects of a map that a game does not draw, as its editor shows them: grey, with a shadow.

use resvg::tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};
use wigeon_core::Entity;
use wigeon_core::math::Vec2;
use wigeon_scene::World;
use wigeon_tiles::{MapAsset, MapObject, ObjectShape};

/// The radii of the pin that marks a point, and of an outline's dot, in pixels.
const PIN: f32 = 10.0;
const DOT: f32 = 4.0;

pub(super) struct Outline {
    pub(super) layer: i16,
    path: Path,
    has_inside: bool,
    /// Marks the first of a polygon's or a line's points.
    dot: Option<Path>,
}

/// From back to front, in pixels from the map's pixel `corner`.
pub(super) fn outlines(world: &World, map: &MapAsset, corner: Vec2) -> Vec<Outline> {
    let outline = |entity: Entity| {
        let object = world.get::<MapObject>(entity).filter(|object| !object.hidden)?;
        let (pose, mut path) = (world.pose(entity)?, PathBuilder::new());
        for point in points(object, map) {
            let Vec2 { x, y } = map.to_pixel(pose.transform_point(point.extend(0.0)).truncate()) - corner;
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        let has_inside = object.shape != ObjectShape::Line;
        if has_inside {
            path.close();
        }
        let path = path.finish()?;
        let first = path.points().first().filter(|_| !object.points.is_empty());
        let dot = first.and_then(|point| PathBuilder::from_circle(point.x, point.y, DOT));
        Some(Outline { layer: object.layer, path, has_inside, dot })
    };
    let mut outlines: Vec<_> = world.depth_first().filter_map(outline).collect();
    outlines.sort_by_key(|outline| outline.layer);
    outlines
}

fn points(object: &MapObject, map: &MapAsset) -> Vec<Vec2> {
    let arc = |from: f32, to: f32| {
        (0..=64).map(move |at| Vec2::from_angle((from + (to - from) * at as f32 / 64.0).to_radians()))
    };
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(Vec2::from);
    let pin = arc(-30.0, 210.0).map(|point| (point + 2.0 * Vec2::Y) * PIN / map.pixels_per_metre);
    match object.shape {
        ObjectShape::None | ObjectShape::Picture => Vec::new(),
        ObjectShape::Polygon | ObjectShape::Line => object.points.clone(),
        ObjectShape::Rectangle => corners.map(|corner| corner * object.size).into(),
        ObjectShape::Ellipse => arc(0.0, 360.0).map(|point| point * object.size / 2.0).collect(),
        ObjectShape::Point => pin.chain([Vec2::ZERO]).collect(),
    }
}

impl Outline {
    pub(super) fn draw(&self, pixels: &mut Pixmap) {
        let paint = |grey, alpha| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(grey, grey, grey, alpha);
            paint
        };
        let stroke = Stroke { width: 2.0, line_join: LineJoin::Round, ..Stroke::default() };
        pixels.stroke_path(&self.path, &paint(0, 255), &stroke, Transform::from_translate(1.0, 1.0), None);
        if self.has_inside {
            pixels.fill_path(&self.path, &paint(160, 50), FillRule::EvenOdd, Transform::identity(), None);
        }
        pixels.stroke_path(&self.path, &paint(160, 255), &stroke, Transform::identity(), None);
        if let Some(dot) = &self.dot {
            pixels.fill_path(dot, &paint(160, 255), FillRule::EvenOdd, Transform::identity(), None);
        }
    }
}
