//! A baked mesh: convex polygons to find ways over, each with triangles that give its height.
//!
//! Layout: the walker's radius and height, the polygons, then the triangles. The search tree and
//! the islands are worked out on loading, so there is nothing of them to distrust.

mod locate;
mod polygon;
mod search;
mod walk;

use wigeon_assets::layout::{Array, Reader, Writer, damaged};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, LoadContext};
use wigeon_core::Result;
use wigeon_core::math::{Aabb, Vec3};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::locate::Place;
use self::locate::Tree;
pub use self::polygon::Polygon;
pub(crate) use self::polygon::{level, turn};
pub use self::search::NavPath;
pub use self::walk::NavHit;

/// Where a walker of one size can stand, in the world.
///
/// In every query, a point that is off the mesh stands for the [nearest](Self::nearest) one on it.
#[derive(Debug)]
pub struct NavMeshAsset {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    /// Tells a route that it was planned on another mesh.
    pub(crate) stamp: u32,
    polygons: Array<Polygon>,
    triangles: Array<[Vec3; 3]>,
    tree: Tree,
    /// For each polygon, the number of its connected part.
    islands: Vec<u32>,
    island_areas: Vec<f32>,
}

impl NavMeshAsset {
    /// The most polygons in a mesh.
    pub const MAX_POLYGONS: usize = 65_535;
    /// The farthest from the origin that a mesh may reach, in metres.
    pub const MAX_REACH: f32 = 10_000.0;

    /// The cooked form of a mesh for walkers of `radius` and `height`, which [`Asset::decode`] checks.
    #[doc(hidden)]
    pub fn encode(radius: f32, height: f32, polygons: &[Polygon], triangles: &[[Vec3; 3]]) -> Cooked {
        let mut writer = Writer::new();
        writer.f32(radius);
        writer.f32(height);
        writer.array(polygons);
        writer.array(triangles);
        Cooked::new::<Self>(writer.finish())
    }

    /// Its polygons. There is at least one.
    #[doc(hidden)]
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    /// The area of each part that cannot be walked to from the others, in m² as seen from above.
    #[doc(hidden)]
    pub fn island_areas(&self) -> &[f32] {
        &self.island_areas
    }

    fn triangles_of(&self, polygon: usize) -> &[[Vec3; 3]] {
        let start = polygon.checked_sub(1).map_or(0, |before| self.polygons[before].triangles_end);
        &self.triangles[start as usize..self.polygons[polygon].triangles_end as usize]
    }
}

impl Asset for NavMeshAsset {
    const KIND: AssetKind = AssetKind::new("navmesh");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let stamp = xxh3_64(&bytes) as u32;
        let mut reader = Reader::new(bytes);
        let (radius, height) = (reader.f32()?, reader.f32()?);
        let (polygons, triangles) = (reader.array::<Polygon>()?, reader.array::<[Vec3; 3]>()?);
        reader.finish()?;
        if ![radius, height].iter().all(|size| (0.0..=Self::MAX_REACH).contains(size)) {
            return Err(damaged("its walker has no size"));
        }
        validate(&polygons, &triangles)?;
        let (tree, (islands, island_areas)) = (Tree::new(&polygons), find_islands(&polygons));
        Ok(Self { radius, height, stamp, polygons, triangles, tree, islands, island_areas })
    }
}

/// Checks what indexing and arithmetic rely on. Polygons that are not convex, or do not meet their
/// neighbours, give wrong answers but do no harm: every walk over them is bounded.
fn validate(polygons: &[Polygon], triangles: &[[Vec3; 3]]) -> Result {
    if !(1..=NavMeshAsset::MAX_POLYGONS).contains(&polygons.len()) {
        return Err(damaged("it has no polygons, or too many"));
    }
    let is_linked = |polygon: &Polygon| {
        (3..=Polygon::MAX_SIDES).contains(&(polygon.sides as usize))
            && polygon.edges().filter_map(|edge| edge.beyond).all(|beyond| beyond < polygons.len())
    };
    let ends = polygons.iter().map(|polygon| polygon.triangles_end as usize);
    if !polygons.iter().all(is_linked) || !ends.chain([triangles.len()]).is_sorted() {
        return Err(damaged("its polygons do not fit together"));
    }
    let mut points = polygons.iter().flat_map(Polygon::corners).chain(triangles.as_flattened());
    let is_near = |point: &Vec3| point.abs().cmple(Vec3::splat(NavMeshAsset::MAX_REACH)).all();
    if points.all(is_near) { Ok(()) } else { Err(damaged("a point is out of range")) }
}

fn find_islands(polygons: &[Polygon]) -> (Vec<u32>, Vec<f32>) {
    const UNSEEN: u32 = u32::MAX;
    let (mut islands, mut areas, mut waiting) = (vec![UNSEEN; polygons.len()], Vec::new(), Vec::new());
    for first in 0..polygons.len() {
        if islands[first] != UNSEEN {
            continue;
        }
        let mut area = 0.0;
        waiting.push(first);
        while let Some(polygon) = waiting.pop() {
            if islands[polygon] == UNSEEN {
                islands[polygon] = areas.len() as u32;
                area += polygons[polygon].area();
                waiting.extend(polygons[polygon].edges().filter_map(|edge| edge.beyond));
            }
        }
        areas.push(area);
    }
    (islands, areas)
}
