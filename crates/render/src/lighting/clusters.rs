//! Sorts lamps into the cells of a camera's view, so that a pixel visits only those that may reach it.

use wigeon_core::math::{UVec2, Vec2, Vec3, Vec4};

use crate::lens::Lens;

/// The shader has the same numbers.
const GRID: UVec2 = UVec2::new(16, 9);
const SLICES: u32 = 24;
const CELLS: usize = (GRID.x * GRID.y * SLICES) as usize;

/// The cells of one slice that a lamp covers, from `low` to `high` inclusive.
struct Patch {
    lamp: u32,
    slice: u32,
    low: UVec2,
    high: UVec2,
}

impl Patch {
    fn cells(&self) -> impl Iterator<Item = usize> {
        let row = move |y| (self.slice * GRID.y + y) * GRID.x;
        (self.low.y..self.high.y + 1)
            .flat_map(move |y| row(y) + self.low.x..row(y) + self.high.x + 1)
            .map(|it| it as usize)
    }
}

#[derive(Default)]
pub(super) struct Clusters {
    /// For each camera: where each cell's list starts, where the last ends, and the lists.
    pub(super) table: Vec<u32>,
    patches: Vec<Patch>,
}

impl Clusters {
    /// Adds a camera's cells to the table, and returns how depth is cut into slices. Each lamp is its place in
    /// the light table, and its bounding sphere if it has one.
    pub(super) fn add(
        &mut self,
        lens: &Lens,
        lamps: impl Iterator<Item = (u32, Option<Vec4>)> + Clone,
    ) -> Vec2 {
        let nearest = if lens.eye.has_perspective { lens.near } else { f32::MIN };
        let depths =
            |sphere: Vec4| [-sphere.w, sphere.w].map(|it| (lens.seen(sphere.truncate()).z + it).max(nearest));
        let reaches = lamps.clone().filter_map(|lamp| lamp.1).map(depths);
        let [start, end] = reaches.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let scale = SLICES as f32 / (2.0 + end - start).log2();
        let slice_of = |depth: f32| (((1.0 + depth - start).log2() * scale) as u32).min(SLICES - 1);
        let bounds: [f32; SLICES as usize + 1] =
            std::array::from_fn(|at| start + (at as f32 / scale).exp2() - 1.0);

        self.patches.clear();
        for (lamp, sphere) in lamps {
            let Some(sphere) = sphere else {
                self.patches.extend((0..SLICES).map(|slice| Patch {
                    lamp,
                    slice,
                    low: UVec2::ZERO,
                    high: GRID - 1,
                }));
                continue;
            };
            let ([near, far], middle) = (depths(sphere), lens.seen(sphere.truncate()));
            for slice in slice_of(near)..=slice_of(far) {
                let within = [bounds[slice as usize].max(near), bounds[slice as usize + 1].min(far)];
                let cells = cells_covered(lens, middle, sphere.w, within);
                self.patches.extend(cells.map(|[low, high]| Patch { lamp, slice, low, high }));
            }
        }
        self.write_lists();
        Vec2::new(start, scale)
    }

    /// A counting sort: each cell's counter goes from the end of its list to the start.
    fn write_lists(&mut self) {
        let first = self.table.len();
        self.table.resize(first + CELLS + 1, 0);
        self.patches.iter().flat_map(Patch::cells).for_each(|cell| self.table[first + cell] += 1);
        let mut end = self.table.len() as u32;
        for count in &mut self.table[first..] {
            end += *count;
            *count = end;
        }
        self.table.resize(end as usize, 0);
        for patch in &self.patches {
            patch.cells().for_each(|cell| {
                self.table[first + cell] -= 1;
                let place = self.table[first + cell];
                self.table[place as usize] = patch.lamp;
            });
        }
    }
}

/// The corners of the cells that show the part of a sphere that lies between two depths.
fn cells_covered(lens: &Lens, middle: Vec3, radius: f32, [near, far]: [f32; 2]) -> Option<[UVec2; 2]> {
    let gap = (near - middle.z).max(middle.z - far).max(0.0);
    let reach = (radius * radius - gap * gap).max(0.0).sqrt();
    let cell = |side: f32, depth: f32| {
        lens.to_pixel((middle.truncate() + side).extend(depth)) / lens.size * GRID.as_vec2()
    };
    let (low, high) = (cell(-reach, near).min(cell(-reach, far)), cell(reach, near).max(cell(reach, far)));
    let is_seen = high.cmpge(Vec2::ZERO).all() && low.cmplt(GRID.as_vec2()).all();
    is_seen.then(|| [low, high].map(|corner| corner.as_uvec2().min(GRID - 1)))
}
