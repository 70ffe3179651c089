//! The `Collider2d` of an object that asks for one.

use std::f32::consts::TAU;

use wigeon_core::data::Value;
use wigeon_core::math::Vec2;
use wigeon_core::{Error, Result};
use wigeon_tiles::limits::MAX_SHAPE_POINTS;
use wigeon_tiles::{Layer, MapAsset, ObjectShape, Placement};

use super::MapSettings;
use super::level::{Look, Object, asked};
use super::prefab::value;

const ELLIPSE_SIDES: u32 = 24;
/// Anything thinner has no inside, in metres.
const THINNEST: f32 = 1e-3;

pub(super) fn ellipse(center: Vec2, size: Vec2) -> Vec<Vec2> {
    let around = (0..ELLIPSE_SIDES).map(|side| Vec2::from_angle(side as f32 * TAU / ELLIPSE_SIDES as f32));
    around.map(|point| center + point * size / 2.0).collect()
}

pub(super) fn of(
    object: &Object,
    layer: &Layer,
    map: &MapAsset,
    settings: &MapSettings,
) -> Result<Option<Value>> {
    let wants = |key, list| {
        let own = asked(&object.properties, key, list, &[&object.class]);
        own.or(asked(&layer.properties, key, list, &[&layer.name])) == Some(true)
    };
    let (sensor, one_way) = (wants("sensor", &settings.sensors), wants("one_way", &settings.one_way));
    if !sensor && !one_way && !wants("solid", &settings.solid) {
        return Ok(None);
    }
    if object.points.len() > MAX_SHAPE_POINTS {
        return Err(
            Error::new(format!("its collider has more than {MAX_SHAPE_POINTS} corners")).with_fix("split it")
        );
    }
    let fields = |shape| [("shape", shape), ("sensor", sensor.into()), ("one_way", one_way.into())];
    Ok(shape(object, map, sensor).map(|shape| Value::map(fields(shape))))
}

fn variant<const N: usize>(name: &str, fields: [(&str, Value); N]) -> Option<Value> {
    Some(Value::map([(name, Value::map(fields))]))
}

fn shape(object: &Object, map: &MapAsset, needs_inside: bool) -> Option<Value> {
    let size = object.size.abs() / map.pixels_per_metre;
    let local = |points: &[Vec2]| points.iter().map(|&point| map.to_local(point)).collect::<Vec<_>>();
    let of_tile = tile_shapes(object, map);
    match object.shape {
        _ if !of_tile.is_empty() => {
            polygons(of_tile.iter().map(|shape| local(shape)).collect(), needs_inside)
        }
        ObjectShape::Polygon => polygons(vec![local(&object.points)], needs_inside),
        ObjectShape::Line if object.points.iter().any(|point| *point != object.points[0]) => {
            variant("polyline", [("points", value(local(&object.points)))])
        }
        _ if size.min_element() < THINNEST => None,
        ObjectShape::Ellipse if size.x == size.y => variant("circle", [("radius", (size.x / 2.0).into())]),
        ObjectShape::Ellipse => variant("convex_hull", [("points", value(ellipse(Vec2::ZERO, size)))]),
        _ => variant("box", [("size", value(size))]),
    }
}

/// Those of the tile that an object shows, from its middle.
fn tile_shapes(object: &Object, map: &MapAsset) -> Vec<Vec<Vec2>> {
    let shapes = || {
        let &Look::Tile(tile) = object.look.as_ref()? else { return None };
        let (tileset, id) = map.tileset_of(tile)?;
        let size = tileset.picture(id)?.region.size();
        let placement = Placement::new(object.size * Vec2::new(-0.5, 0.5), object.size, tile.flips(), false);
        let placed = |shape: &Vec<Vec2>| shape.iter().map(|&point| placement.point(point / size)).collect();
        Some(tileset.info(id)?.shapes.iter().map(placed).collect())
    };
    shapes().unwrap_or_default()
}

/// Above zero where the way through three points turns left.
fn turn([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - b)
}

fn polygons(mut polygons: Vec<Vec<Vec2>>, needs_inside: bool) -> Option<Value> {
    polygons.retain_mut(|points| {
        let area: f32 = points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum();
        if area < 0.0 {
            points.reverse();
        }
        area.abs() > THINNEST * THINNEST
    });
    let is_convex = |points: &[Vec2]| {
        (0..points.len()).all(|at| turn([0, 1, 2].map(|it| points[(at + it) % points.len()])) >= 0.0)
    };
    match &polygons[..] {
        [only] if is_convex(only) => variant("convex_hull", [("points", value(only.clone()))]),
        // An outline has no inner edges to snag on.
        [only] if !needs_inside => variant(
            "polyline",
            [("points", value(only.clone())), ("closed", true.into()), ("one_sided", true.into())],
        ),
        _ => {
            let (mut points, mut triangles) = (Vec::new(), Vec::new());
            for polygon in &polygons {
                triangles.extend(
                    triangulate(polygon).into_iter().map(|corners| corners.map(|at| at + points.len())),
                );
                points.extend_from_slice(polygon);
            }
            let is_flat = triangles.is_empty();
            variant("mesh", [("points", value(points)), ("triangles", value(triangles))]).filter(|_| !is_flat)
        }
    }
}

/// Clips the ears of an anticlockwise polygon. One that crosses itself may keep a part.
fn triangulate(points: &[Vec2]) -> Vec<[usize; 3]> {
    let (mut left, mut triangles): (Vec<_>, _) = ((0..points.len()).collect(), Vec::new());
    let (mut at, mut misses) = (0, 0);
    while left.len() >= 3 && misses < left.len() {
        let corners = [0, 1, 2].map(|step| left[(at + step) % left.len()]);
        let [a, b, c] = corners.map(|corner| points[corner]);
        let is_inside = |p: Vec2| {
            ![a, b, c].contains(&p)
                && [[a, b, p], [b, c, p], [c, a, p]].into_iter().all(|way| turn(way) >= 0.0)
        };
        if turn([a, b, c]) >= 0.0 && !left.iter().any(|&other| is_inside(points[other])) {
            triangles.push(corners);
            left.remove((at + 1) % left.len());
            misses = 0;
        } else {
            misses += 1;
        }
        at = (at + 1) % left.len();
    }
    triangles
}
