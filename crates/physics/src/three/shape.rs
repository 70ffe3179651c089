//! The shapes of three dimensions.

use std::f32::consts::{PI, TAU};

use wigeon_assets::{Asset, AssetKind, AssetPath, Assets, Handle};
use wigeon_core::math::{Vec2, Vec3};
use wigeon_core::{Reflect, Result};
use wigeon_model::{Mesh, ModelAsset};

use super::model;
use super::parry::shape::{HeightField, TriMeshFlags, TypedShape};
use super::parry::utils::Array2;
use super::rapier::SharedShape;
use super::shared::shapes::{self, Stretch};
use crate::faults::Fault;
use crate::kinds::{LARGEST, LEAST};

/// The sides of the polygon that stands for an ellipse, or draws a circle.
const ROUND_SIDES: u32 = 16;
/// Keeps bodies from snagging on the edges between triangles.
const SMOOTH: TriMeshFlags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;

/// A collider's form, centred on its entity and scaled with it.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(rename = "Shape3d")]
pub enum Shape {
    /// A block.
    Box {
        /// Width, height and depth. Default: 1, 1, 1.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = Vec3::ONE)]
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// Default: 0.5.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 0.5)]
        radius: f32,
    },
    /// An upright pill.
    Capsule {
        /// Default: 0.5.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 0.5)]
        radius: f32,
        /// From tip to tip, and never less than its width. Default: 2.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 2.0)]
        height: f32,
    },
    /// An upright drum.
    Cylinder {
        /// Default: 0.5.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 0.5)]
        radius: f32,
        /// Default: 1.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 1.0)]
        height: f32,
    },
    /// The smallest convex solid around some points.
    ConvexHull {
        /// Four or more, in any order, not all in a plane.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        points: Vec<Vec3>,
    },
    /// A wire from point to point.
    Polyline {
        /// Two or more.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        points: Vec<Vec3>,
        /// Whether the last point joins the first. Default: false.
        closed: bool,
    },
    /// A surface of triangles, with nothing inside.
    Mesh {
        /// The corners.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        points: Vec<Vec3>,
        /// Three positions in `points` each, counted from 0.
        triangles: Vec<[u32; 3]>,
    },
    /// The triangles of a model, as it is at rest.
    Model {
        /// A model such as `level.glb`, one of its meshes, or a primitive.
        source: Handle<ModelAsset>,
        /// Whether it is the smallest convex solid around them, which suits things that move. Default: false.
        convex: bool,
    },
    /// Ground, by its heights on a grid.
    HeightField {
        /// Two or more rows from -Z to +Z, each of as many heights from -X to +X.
        #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
        heights: Vec<Vec<f32>>,
        /// Along X and Z. Default: 1, 1.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = Vec2::ONE)]
        size: Vec2,
    },
}

impl Default for Shape {
    fn default() -> Self {
        Self::Box { size: Vec3::ONE }
    }
}

impl Shape {
    /// The kinds of asset that shapes are made from.
    pub(super) const ASSET_KINDS: &[AssetKind] = &[ModelAsset::KIND, Mesh::KIND];

    pub(super) fn needs_assets(&self) -> bool {
        matches!(self, Self::Model { .. })
    }

    pub(super) fn is_tiles(&self) -> bool {
        false
    }

    pub(super) fn build(&self, stretch: Stretch, assets: Option<&Assets>) -> Result<SharedShape, Fault> {
        match self {
            Self::Box { size } => shapes::cuboid(*size, stretch),
            Self::Sphere { radius } => shapes::capsule(*radius, 0.0, stretch),
            Self::Capsule { radius, height } => shapes::capsule(*radius, *height, stretch),
            Self::Cylinder { radius, height } => cylinder(*radius, height / 2.0, stretch),
            Self::ConvexHull { points } => shapes::hull(points.iter().copied(), stretch),
            Self::Polyline { points, closed } => shapes::path(points, *closed, stretch)
                .map(|(points, segments)| SharedShape::polyline(points, Some(segments))),
            Self::Mesh { points, triangles } => shapes::mesh(points, triangles, SMOOTH, stretch),
            Self::Model { source, convex } => {
                let (points, triangles) = model::triangles(source, assets)?;
                of_model(&points, &triangles, *convex, stretch)
            }
            Self::HeightField { heights, size } => height_field(heights, *size, stretch),
        }
    }

    /// Its triangles, for a tool to bake from, and whether they enclose a convex solid. `model` gives
    /// the points and triangles of the model at a path. Those of a polyline have no area.
    ///
    /// # Errors
    /// If the shape cannot be built, or `model` fails.
    #[doc(hidden)]
    pub fn surface(
        &self,
        model: impl FnOnce(&AssetPath) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)>,
    ) -> Result<(Vec<[Vec3; 3]>, bool)> {
        const SIDES: u32 = ROUND_SIDES * 2;
        let shape = match self {
            Self::Model { source, convex } if let Some(path) = source.path() => {
                let (points, triangles) = model(path)?;
                of_model(&points, &triangles, *convex, Stretch::NONE)?
            }
            _ => shapes::build(self, Stretch::NONE, None)?,
        };
        let (points, triangles) = match shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
            TypedShape::Ball(ball) => ball.to_trimesh(SIDES, SIDES / 2),
            TypedShape::Capsule(capsule) => capsule.to_trimesh(SIDES, SIDES / 2),
            TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SIDES),
            TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
            TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
            TypedShape::Polyline(line) => {
                (line.vertices().to_vec(), line.indices().iter().map(|&[a, b]| [a, b, b]).collect())
            }
            _ => unreachable!("no other shape is ever built"),
        };
        Ok((triangles.iter().map(|it| it.map(|corner| points[corner as usize])).collect(), shape.is_convex()))
    }
}

fn of_model(
    points: &[Vec3],
    triangles: &[[u32; 3]],
    convex: bool,
    stretch: Stretch,
) -> Result<SharedShape, Fault> {
    let points_each_once = convex.then(|| model::distinct(points));
    // What is flat has no hull, and is its own.
    match points_each_once.filter(|points| shapes::spans_space(points)) {
        Some(points) => shapes::hull(points.into_iter(), stretch),
        None => shapes::mesh(points, triangles, SMOOTH, stretch),
    }
}

fn cylinder(radius: f32, half_height: f32, stretch: Stretch) -> Result<SharedShape, Fault> {
    match stretch.along_axes().map(Vec3::abs) {
        Some(scale) if shapes::alike(scale.x, scale.z) => {
            Ok(SharedShape::cylinder(half_height * scale.y, radius * scale.x))
        }
        _ => shapes::hull([half_height, -half_height].into_iter().flat_map(|y| ring(radius, y)), stretch),
    }
}

fn height_field(heights: &[Vec<f32>], size: Vec2, stretch: Stretch) -> Result<SharedShape, Fault> {
    let (rows, columns) = (heights.len(), heights.first().map_or(0, Vec::len));
    if rows < 2 || columns < 2 || heights.iter().any(|row| row.len() != columns) {
        let fix = "give two or more rows of one length, which is two or more";
        return Err(Fault::new(&["heights"], "they do not make a grid", fix));
    }
    let size = Vec3::new(size.x, 1.0, size.y);
    let grid = Array2::from_fn(rows, columns, |row, column| heights[row][column]);
    // As a mesh, because Parry finds no overlap with its own height fields, for sensors or queries.
    let (points, triangles) = HeightField::new(grid, size).to_trimesh();
    shapes::mesh(&points, &triangles, SMOOTH, stretch)
}

fn ring(radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    let around = (0..ROUND_SIDES).map(|side| Vec2::from_angle(side as f32 * TAU / ROUND_SIDES as f32));
    around.map(move |point| Vec3::new(point.x * radius, y, point.y * radius))
}

/// Points on the unit sphere.
pub(super) fn round_points() -> impl Iterator<Item = Vec3> {
    let latitudes =
        (1..ROUND_SIDES / 2).map(|band| Vec2::from_angle(band as f32 * PI / (ROUND_SIDES / 2) as f32));
    latitudes.flat_map(|latitude| ring(latitude.y, latitude.x)).chain([Vec3::Y, Vec3::NEG_Y])
}

/// The edges of the shapes that are not made of segments or triangles.
pub(super) fn outline(shape: TypedShape, line: &mut dyn FnMut(Vec3, Vec3)) {
    let (points, edges) = match shape {
        TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
        TypedShape::Ball(ball) => ball.to_outline(ROUND_SIDES * 2),
        TypedShape::Capsule(capsule) => capsule.to_outline(ROUND_SIDES * 2),
        TypedShape::Cylinder(cylinder) => cylinder.to_outline(ROUND_SIDES * 2),
        TypedShape::ConvexPolyhedron(hull) => {
            let edges = hull.edges_adj_to_face().iter().map(|&edge| hull.edges()[edge as usize].vertices);
            (hull.points().to_vec(), edges.collect())
        }
        _ => return,
    };
    edges.iter().for_each(|&[from, to]| line(points[from as usize], points[to as usize]));
}
