//! Regions of cells to polygons.
//!
//! rerecast can fill only a simple outline. A region that surrounds a pillar has two, or one that touches
//! itself, and that of a thin region can cross itself once it is simplified. Such a region is cut through
//! the flaw and traced again.

use std::collections::{BTreeMap, BTreeSet};

use rerecast::{BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh, RegionId};
use wigeon_core::{Error, Result};
use wigeon_nav::Polygon;

/// How far the mesh's edge may stray from the voxels', in cells.
const EDGE_ERROR: f32 = 1.1;
/// Each round halves what is flawed.
const MOST_ROUNDS: usize = 12;

/// A line across a region, between two rows or two columns of cells.
#[derive(Clone, Copy)]
enum Cut {
    AtX(u16),
    AtZ(u16),
}

pub(super) fn trace(open: &mut CompactHeightfield) -> Result<PolygonNavmesh> {
    let mut round = 0;
    loop {
        let mut set = open.build_contours(EDGE_ERROR, 0, BuildContoursFlags::default());
        let contours = std::mem::take(&mut set.contours);
        let fill =
            |contours| ContourSet { contours, ..set.clone() }.into_polygon_mesh(Polygon::MAX_SIDES as u16);
        let mut cuts = BTreeMap::<RegionId, Vec<Cut>>::new();
        for flawed in contours.iter().filter(|&it| is_inside_out(it) || fill(vec![it.clone()]).is_err()) {
            cuts.entry(flawed.region).or_default().push(Cut::through(flawed));
        }
        for (region, x, z) in pinches(&contours) {
            cuts.entry(region).or_default().extend([Cut::AtX(x), Cut::AtZ(z)]);
        }
        round += 1;
        if cuts.is_empty() || round > MOST_ROUNDS {
            return fill(contours).map_err(|error| Error::new(error.to_string()));
        }
        split(open, &cuts)?;
    }
}

/// The outline of a hole runs backwards, and so does that of a sliver which simplifying has turned over.
fn is_inside_out(contour: &Contour) -> bool {
    let points = || contour.vertices.iter().map(|(point, _)| point.as_i64vec3());
    let edges = points().zip(points().cycle().skip(1));
    edges.map(|(from, to)| to.x * from.z - from.x * to.z).sum::<i64>() < 0
}

/// Where a region touches itself. A neighbour's outline has no corner there, and would leave a gap.
fn pinches(contours: &[Contour]) -> impl Iterator<Item = (RegionId, u16, u16)> {
    let mut seen = BTreeSet::new();
    let corners = contours.iter().flat_map(|it| it.vertices.iter().map(|(at, _)| (it.region, at.x, at.z)));
    corners.filter(move |&corner| !seen.insert(corner))
}

impl Cut {
    /// Through the middle of its longer side.
    fn through(contour: &Contour) -> Self {
        let points = || contour.raw_vertices.iter().map(|&(point, _)| point);
        let min = points().reduce(|a, b| a.min(b)).unwrap_or_default();
        let max = points().reduce(|a, b| a.max(b)).unwrap_or_default();
        let (size, middle) = (max - min, min + (max - min) / 2);
        if size.x >= size.z { Self::AtX(middle.x) } else { Self::AtZ(middle.z) }
    }

    fn is_passed_by(self, x: u16, z: u16) -> bool {
        match self {
            Self::AtX(at) => x >= at,
            Self::AtZ(at) => z >= at,
        }
    }
}

/// Makes a region of each piece that the cuts leave.
fn split(open: &mut CompactHeightfield, cuts: &BTreeMap<RegionId, Vec<Cut>>) -> Result {
    let mut pieces = BTreeMap::new();
    for z in 0..open.height {
        for x in 0..open.width {
            for span in open.cell_at(x, z).index_range() {
                let region = &mut open.spans[span].region;
                let Some(own) = cuts.get(region) else { continue };
                let sides: Vec<_> = own.iter().map(|cut| cut.is_passed_by(x, z)).collect();
                *region = *pieces.entry((*region, sides)).or_insert_with(|| {
                    open.max_region += 1;
                    open.max_region
                });
                if open.max_region >= RegionId::BORDER_REGION {
                    return Err(Error::new("it has too many regions"));
                }
            }
        }
    }
    Ok(())
}
