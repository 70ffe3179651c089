//! Triangles to polygons, by way of Recast's voxels.

use std::fmt::Display;

use rerecast::{Aabb3d, AreaType, DetailNavmesh, Heightfield, HeightfieldBuilder, PolygonNavmesh};
use wigeon_core::math::{Aabb, Vec3, cos};
use wigeon_core::{Error, Result};
use wigeon_nav::{NavMeshAsset, Polygon};

use super::NavMeshFile;
use super::ground::Ground;
use super::outlines::trace;
use super::settle::settle;

const MAX_CELLS_ACROSS: f32 = 8192.0;
const MAX_CELLS: f32 = 16_000_000.0;
const MAX_CELLS_HIGH: f32 = 30_000.0;
/// The most cells that all triangles cover, one on top of another.
const MAX_COVERED_CELLS: f64 = 400_000_000.0;
/// Recast counts a walker's radius and headroom in bytes.
const MAX_RADIUS_CELLS: f32 = 100.0;
const MAX_HEIGHT_CELLS: f32 = 250.0;

/// Islands of fewer cells are dropped, unless the cells are so large that a walker fits on them.
const LEAST_ISLAND: u16 = 64;
/// Regions of fewer cells join a neighbour.
const LEAST_REGION: u16 = 400;
/// How far apart the ground's height is sampled, in cells.
const SAMPLE_SPACING: f32 = 6.0;

/// The walker's measures, in cells.
#[derive(Clone, Copy)]
struct Walker {
    radius: u16,
    height: u16,
    climb: u16,
}

impl Walker {
    fn of(file: &NavMeshFile) -> Result<Self> {
        // So that 0.3 is 6 cells of 0.05, on whichever side the division rounds.
        const ROUNDING: f32 = 1e-3;
        let radius = (file.radius / file.cell_size() - ROUNDING).ceil();
        let height = (file.height / file.cell_height() - ROUNDING).ceil();
        let climb = (file.climb / file.cell_height() + ROUNDING).floor();
        if radius > MAX_RADIUS_CELLS {
            let cause = format!("`radius` is more than {MAX_RADIUS_CELLS} cells");
            return Err(Error::new(cause).with_fix("raise `cell_size`"));
        }
        if !(3.0..=MAX_HEIGHT_CELLS).contains(&height) {
            let cause = format!("`height` is {height} cells, and must be from 3 to {MAX_HEIGHT_CELLS}");
            return Err(Error::new(cause).with_fix("change `cell_height`, or leave it out"));
        }
        if file.climb >= file.height {
            return Err(Error::new("`climb` is not less than `height`").with_fix("lower it"));
        }
        Ok(Self { radius: radius as u16, height: height as u16, climb: climb as u16 })
    }
}

pub(super) fn bake(ground: &Ground, file: &NavMeshFile) -> Result<(Vec<Polygon>, Vec<[Vec3; 3]>)> {
    let (walker, cell_size, cell_height) = (Walker::of(file)?, file.cell_size(), file.cell_height());
    let Aabb { min, max } = bounds(ground, file)?;
    let builder = HeightfieldBuilder { aabb: Aabb3d { min, max }, cell_size, cell_height };
    let mut voxels = builder.build().map_err(too_intricate)?;

    let least_rise = cos(file.slope.to_radians()) - 1e-5;
    // A collider's triangles stop things from both sides, so their winding says nothing.
    let is_floor = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().y.abs() >= least_rise;
    // Floors go first: Recast takes a wall's top for a floor if one is later added at its foot.
    for (floors, area) in [(true, AreaType::DEFAULT_WALKABLE), (false, AreaType::NOT_WALKABLE)] {
        for triangle in ground.triangles.iter().filter(|triangle| is_floor(triangle) == floors) {
            voxels.rasterize_triangle(triangle.map(Into::into), area, walker.climb).map_err(too_intricate)?;
        }
    }
    voxels.filter_low_hanging_walkable_obstacles(walker.climb);
    voxels.filter_ledge_spans(walker.height, walker.climb);
    voxels.filter_walkable_low_height_spans(walker.height);
    ground.solids.iter().for_each(|solid| fill(&mut voxels, &ground.triangles[solid.clone()], walker));

    let mut open = voxels.into_compact(walker.height, walker.climb).map_err(too_intricate)?;
    open.erode_walkable_area(walker.radius);
    open.build_distance_field();
    let least_island = LEAST_ISLAND.min((2 * walker.radius).pow(2));
    open.build_regions(0, least_island, LEAST_REGION).map_err(too_intricate)?;
    let outlines = trace(&mut open).map_err(too_intricate)?;
    if outlines.polygon_count() == 0 {
        let fix = "check `radius`, `height`, `slope` and `bounds` against the size of the scene's floors";
        return Err(Error::new("there is nowhere to stand").with_fix(fix));
    }
    let mut heights = DetailNavmesh::new(&outlines, &open, cell_size * SAMPLE_SPACING, cell_height)
        .map_err(too_intricate)?;
    // Recast leaves its points up to two cells above the ground, and more on a slope.
    let floors = ground.triangles.iter().copied().filter(is_floor);
    heights.vertices.iter_mut().for_each(|point| point.y -= cell_height);
    settle(&mut heights.vertices, floors, cell_size, file.climb + cell_height);
    Ok(assemble(&outlines, &heights))
}

fn too_intricate(cause: impl Display) -> Error {
    Error::new(format!("the mesh cannot be baked ({cause})")).with_fix("raise `cell_size`, or set `bounds`")
}

/// The box to bake, if that is within the limits.
fn bounds(ground: &Ground, file: &NavMeshFile) -> Result<Aabb> {
    let all = Aabb::around(ground.triangles.as_flattened().iter().copied()).ok_or_else(|| {
        Error::new("the scene has no static colliders").with_fix("give its floor and walls a `Collider3d`")
    })?;
    let wanted = file.bounds.map_or(all, |it| Aabb::new(it.min, it.max));
    if !all.intersects(wanted) {
        return Err(Error::new("there are no static colliders within `bounds`").with_fix("widen them"));
    }
    let cell = Vec3::new(file.cell_size(), file.cell_height(), file.cell_size());
    // A grid through the origin does not shift when the scene grows.
    let min = ((all.min.max(wanted.min) / cell).floor() - 1.0) * cell;
    let max = ((all.max.min(wanted.max) / cell).ceil() + 1.0) * cell;

    let reach = NavMeshAsset::MAX_REACH;
    let is_finite = ground.triangles.as_flattened().iter().all(|point| point.is_finite());
    if !is_finite || min.abs().max(max.abs()).max_element() > reach - file.height {
        let cause = format!("the colliders reach more than {reach} m from the origin");
        return Err(Error::new(cause).with_fix("set `bounds` to the part that is walked on"));
    }
    let Vec3 { x, y, z } = ((max - min) / cell).round();
    if x.max(z) > MAX_CELLS_ACROSS || x * z > MAX_CELLS {
        let limits = format!("{MAX_CELLS_ACROSS} a side and {MAX_CELLS} in all");
        return Err(too_intricate(format_args!("it is {x} by {z} cells, and the most is {limits}")));
    }
    if y > MAX_CELLS_HIGH {
        let cause = format!("the colliders are {y} cells high, and the most is {MAX_CELLS_HIGH}");
        return Err(Error::new(cause).with_fix("raise `cell_height`, or set `bounds`"));
    }
    let covered = ground.triangles.iter().map(|&[a, b, c]| {
        let size = (a.max(b).max(c).min(max) - a.min(b).min(c).max(min)).max(Vec3::ZERO) / cell;
        f64::from(
            ((b - a).cross(c - a).y.abs() / (2.0 * cell.x * cell.z)).min(size.x * size.z) + size.x + size.z,
        )
    });
    if covered.sum::<f64>() > MAX_COVERED_CELLS {
        return Err(too_intricate(format_args!("its triangles cover more than {MAX_COVERED_CELLS} cells")));
    }
    Ok(Aabb { min, max })
}

/// Takes away the floor inside a convex solid. Recast sees only its surface, and would find a room there.
fn fill(voxels: &mut Heightfield, solid: &[[Vec3; 3]], walker: Walker) {
    let points = solid.as_flattened();
    let Some(bounds) = Aabb::around(points.iter().copied()) else { return };
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let outwards = |&[a, b, c]: &[Vec3; 3]| {
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some((a, normal * normal.dot(a - middle).signum()))
    };
    let faces: Vec<_> = solid.iter().filter_map(outwards).collect();

    let (origin, cell) = (voxels.aabb.min, Vec3::new(voxels.cell_size, voxels.cell_height, voxels.cell_size));
    let (first, last) = ((bounds.min - origin) / cell, (bounds.max - origin) / cell);
    for z in first.z as u16..voxels.height.min(last.z.ceil() as u16) {
        for x in first.x as u16..voxels.width.min(last.x.ceil() as u16) {
            let mut next = voxels.span_key_at(x, z);
            while let Some(key) = next {
                let span = voxels.span_mut(key);
                let knee = Vec3::new(x.into(), (span.max + walker.climb).into(), z.into()) + 0.5;
                let knee = origin + knee * cell;
                if bounds.contains(knee) && faces.iter().all(|&(on, out)| out.dot(knee - on) <= 0.0) {
                    span.area = AreaType::NOT_WALKABLE;
                }
                next = span.next;
            }
        }
    }
}

/// Each polygon's points among `heights` start with its corners.
fn assemble(outlines: &PolygonNavmesh, heights: &DetailNavmesh) -> (Vec<Polygon>, Vec<[Vec3; 3]>) {
    let (mut polygons, mut triangles) = (Vec::new(), Vec::new());
    let neighbours = outlines.polygon_neighbors.chunks_exact(Polygon::MAX_SIDES);
    for ((corners, neighbours), part) in outlines.polygons().zip(neighbours).zip(&heights.meshes) {
        let points = &heights.vertices[part.base_vertex_index as usize..][..part.vertex_count as usize];
        let own = &heights.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
        triangles.extend(own.iter().map(|triangle| triangle.map(|point| points[usize::from(point)])));
        let sides = corners.count();
        polygons.push(Polygon {
            points: std::array::from_fn(|side| if side < sides { points[side] } else { Vec3::ZERO }),
            neighbours: std::array::from_fn(|side| match neighbours[side] {
                PolygonNavmesh::NO_CONNECTION => Polygon::WALL,
                neighbour => neighbour.into(),
            }),
            sides: sides as u32,
            triangles_end: triangles.len() as u32,
        });
    }
    (polygons, triangles)
}
