//! Builds the shapes that both dimensions have, under any scale.
//!
//! Rapier's shapes have no scale, so it is baked in. A round shape stays round while it can, and
//! becomes a convex hull when it is squashed or sheared.

use serde::{Deserialize, Serialize};
use wigeon_assets::Assets;
use wigeon_core::reflect::{Reflect, Variants};

use super::dimension::Matrix;
use super::dimension::shape::round_points;
use super::parry::shape::{Cuboid, TriMeshFlags};
use super::rapier::{DIM, SharedShape};
use super::{Shape, Vector};
use crate::faults::{Fault, check};

/// Scales that differ by less than this share are the same: the rest is rounding.
const TOLERANCE: f32 = 1e-4;
/// The most points that a hull is made from.
const MOST_HULL_POINTS: usize = 65_536;

/// What is left of a transform once its move and turn are taken out: scale, mirror and shear.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stretch(pub(super) Matrix);

impl Stretch {
    pub(crate) const NONE: Self = Self(Matrix::IDENTITY);

    pub(super) fn is_like(self, other: Self) -> bool {
        let near = |a: Vector, b: Vector| a.abs_diff_eq(b, TOLERANCE * a.abs().max_element());
        (0..DIM).all(|axis| near(self.0.col(axis), other.0.col(axis)))
    }

    /// The scale along each axis, unless there is shear.
    pub(crate) fn along_axes(self) -> Option<Vector> {
        let scale = self.0.diagonal();
        self.is_like(Self(Matrix::from_diagonal(scale))).then_some(scale)
    }

    pub(crate) fn mirrors(self) -> bool {
        self.0.determinant() < 0.0
    }

    /// Whether it leaves a shape no room inside.
    pub(super) fn flattens(self) -> bool {
        (0..DIM).any(|axis| self.0.col(axis)[axis].abs() < 1e-6)
    }

    fn apply(self, points: impl IntoIterator<Item = Vector>) -> Vec<Vector> {
        points.into_iter().map(|point| self.0 * point).collect()
    }
}

pub(crate) fn alike(a: f32, b: f32) -> bool {
    (a - b).abs() <= TOLERANCE * a.abs()
}

/// Checks a shape and builds it. A fault's field starts at `shape`.
pub(crate) fn build(shape: &Shape, stretch: Stretch, assets: Option<&Assets>) -> Result<SharedShape, Fault> {
    let variant = Shape::type_info().variants()[shape.variant()].name;
    let built =
        check(shape).and_then(|()| shape.build(stretch, assets).map_err(|fault| fault.within(variant)));
    built.map_err(|fault| fault.within("shape"))
}

pub(crate) fn cuboid(size: Vector, stretch: Stretch) -> Result<SharedShape, Fault> {
    let corner =
        |signs: usize| Vector::from_array(std::array::from_fn(|axis| (signs >> axis & 1) as f32 - 0.5));
    match stretch.along_axes() {
        Some(scale) => Ok(SharedShape::new(Cuboid::new(size * scale.abs() / 2.0))),
        None => hull((0..1 << DIM).map(|signs| corner(signs) * size), stretch),
    }
}

/// A ball, if it is no higher than it is wide.
pub(crate) fn capsule(radius: f32, height: f32, stretch: Stretch) -> Result<SharedShape, Fault> {
    let half = (height / 2.0 - radius).max(0.0);
    let even =
        stretch.along_axes().map(Vector::abs).filter(|scale| alike(scale.max_element(), scale.min_element()));
    match even {
        Some(scale) if half == 0.0 => Ok(SharedShape::ball(radius * scale.y)),
        Some(scale) => Ok(SharedShape::capsule_y(half * scale.y, radius * scale.y)),
        None if half == 0.0 => hull(round_points().map(|point| point * radius), stretch),
        None => {
            let cap = |side: f32| {
                let points = round_points().filter(move |point| point.y * side > -0.01);
                points.map(move |point| point * radius + Vector::Y * half * side)
            };
            hull(cap(1.0).chain(cap(-1.0)), stretch)
        }
    }
}

pub(crate) fn hull(points: impl Iterator<Item = Vector>, stretch: Stretch) -> Result<SharedShape, Fault> {
    let points = stretch.apply(points);
    if points.len() > MOST_HULL_POINTS {
        return Err(Fault::new(&["points"], format!("there are more than {MOST_HULL_POINTS}"), "use fewer"));
    }
    // Parry asserts that there is a hull to find.
    spans_space(&points).then(|| SharedShape::convex_hull(&points)).flatten().ok_or_else(|| {
        let (inside, flat) = if DIM == 2 { ("area", "line") } else { ("volume", "plane") };
        let fix = format!("give {} or more points that are not all in one {flat}", DIM + 1);
        Fault::new(&["points"], format!("the hull has no {inside}"), &fix)
    })
}

/// Whether the points reach out in as many directions as there are.
pub(crate) fn spans_space(points: &[Vector]) -> bool {
    let mut offsets: Vec<Vector> = points.iter().map(|&point| point - points[0]).collect();
    let mut least = 1e-7;
    (0..DIM).all(|_| {
        let longest =
            offsets.iter().copied().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let Some(longest) = longest.filter(|longest| longest.length() > least) else { return false };
        least = least.max(longest.length() * 1e-5);
        offsets.iter_mut().for_each(|offset| *offset = offset.reject_from(longest));
        true
    })
}

/// The points and segments of a polyline. A straight run becomes one segment, with no joins to snag on.
pub(crate) fn path(
    points: &[Vector],
    closed: bool,
    stretch: Stretch,
) -> Result<(Vec<Vector>, Vec<[u32; 2]>), Fault> {
    let mut points = stretch.apply(points.iter().chain(points.first().filter(|_| closed)).copied());
    points.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-6));
    if points.len() < 2 {
        return Err(Fault::new(&["points"], "the line has no length", "give two or more different points"));
    }
    let mut corners = vec![points[0]];
    for pair in points[1..].windows(2) {
        let (before, after) = (pair[0] - corners[corners.len() - 1], pair[1] - pair[0]);
        if !before.normalize().abs_diff_eq(after.normalize(), 1e-5) {
            corners.push(pair[0]);
        }
    }
    corners.extend(points.last().filter(|_| !closed));
    let count = corners.len() as u32;
    Ok((corners, (0..count - u32::from(!closed)).map(|start| [start, (start + 1) % count]).collect()))
}

pub(crate) fn mesh(
    points: &[Vector],
    triangles: &[[u32; 3]],
    flags: TriMeshFlags,
    stretch: Stretch,
) -> Result<SharedShape, Fault> {
    if let Some(corner) = triangles.iter().flatten().find(|&&corner| corner as usize >= points.len()) {
        let cause = format!("there is no point {corner} among {}", points.len());
        return Err(Fault::new(&["triangles"], cause, "count the points from 0"));
    }
    let points = stretch.apply(points.iter().copied());
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| points[corner as usize]);
        (c - a).reject_from(b - a).length() > 1e-6 * (c - a).length()
    };
    let wound = |[a, b, c]: [u32; 3]| if stretch.mirrors() { [a, c, b] } else { [a, b, c] };
    let triangles = triangles.iter().copied().filter(has_area).map(wound).collect();
    SharedShape::trimesh_with_flags(points, triangles, flags)
        .map_err(|_| Fault::new(&["triangles"], "none of them has an area", "give at least one that does"))
}
