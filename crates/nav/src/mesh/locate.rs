//! Finds places on a mesh: the nearest to a point, and random ones.

use wigeon_core::math::{Aabb, Rng, Vec3};

use super::{NavMeshAsset, Polygon, level, turn};

/// A point on a mesh, with the polygon that it is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) point: Vec3,
    pub(crate) polygon: usize,
}

/// Boxes around ever smaller halves of the polygons. A node over `n` of them is followed by its
/// two halves, and takes `2n - 1` boxes with them, so it needs no links.
#[derive(Debug)]
pub(super) struct Tree {
    boxes: Vec<Aabb>,
    order: Vec<u32>,
}

impl Tree {
    pub(super) fn new(polygons: &[Polygon]) -> Self {
        fn split(order: &mut [u32], own: &[Aabb], boxes: &mut Vec<Aabb>) {
            let all = order.iter().map(|&it| own[it as usize]).reduce(Aabb::union).unwrap_or_default();
            boxes.push(all);
            if order.len() > 1 {
                let axis = if all.size().x > all.size().z { 0 } else { 2 };
                let middle = |it: &u32| own[*it as usize].center()[axis];
                order.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
                let (first, second) = order.split_at_mut(order.len() / 2);
                split(first, own, boxes);
                split(second, own, boxes);
            }
        }
        let around = |polygon: &Polygon| Aabb::around(polygon.corners().iter().copied()).unwrap_or_default();
        let mut tree = Self { boxes: Vec::new(), order: (0..polygons.len() as u32).collect() };
        split(&mut tree.order, &polygons.iter().map(around).collect::<Vec<_>>(), &mut tree.boxes);
        tree
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.boxes[0]
    }
}

/// Offers `visit` the polygons that may be within `least` of `point`, nearer halves first. It gives
/// the squared distance of each, which lowers `least`.
fn descend(
    boxes: &[Aabb],
    order: &[u32],
    point: Vec3,
    least: &mut f32,
    visit: &mut impl FnMut(usize) -> f32,
) {
    if let [only] = order {
        *least = least.min(visit(*only as usize));
        return;
    }
    let (first, second) = order.split_at(order.len() / 2);
    let mut halves = [(&boxes[1..], first), (&boxes[2 * first.len()..], second)].map(|(boxes, order)| {
        (level(point.max(boxes[0].min).min(boxes[0].max) - point).length_squared(), boxes, order)
    });
    if halves[1].0 < halves[0].0 {
        halves.swap(0, 1);
    }
    for (gap, boxes, order) in halves {
        if gap < *least {
            descend(boxes, order, point, least, visit);
        }
    }
}

impl NavMeshAsset {
    /// The nearest point on the mesh. Up to a walker's height, being above a floor counts for
    /// little, so that the middle of a body finds the ground under it and not a table beside it.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.locate(point).point
    }

    /// A point within `radius` of `center` that can be walked to from there. With no `center`,
    /// any point of the largest island.
    pub fn random_point(&self, rng: &mut Rng, center: Option<Vec3>, radius: f32) -> Vec3 {
        const TRIES: usize = 64;
        let (center, radius) = match center {
            Some(center) => (self.locate(center), radius.max(0.0)),
            None => (self.on_largest_island(), f32::INFINITY),
        };
        let min = self.bounds().min.max(center.point - radius);
        let max = self.bounds().max.min(center.point + radius);
        let mut fallback = center.point;
        for _ in 0..TRIES {
            let tried = min + (max - min) * Vec3::new(rng.unit(), rng.unit(), rng.unit());
            let found = self.locate_beside(tried, center).point;
            if found.distance(center.point) <= radius {
                if level(found) == level(tried) {
                    return found;
                }
                fallback = found;
            }
        }
        fallback
    }

    fn on_largest_island(&self) -> Place {
        let area = |polygon: &usize| self.island_areas[self.islands[*polygon] as usize];
        let polygon = (0..self.polygons.len()).max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(0);
        self.place_in(polygon, self.polygons[polygon].points[0])
    }

    pub(crate) fn locate(&self, point: Vec3) -> Place {
        self.locate_among(point, 0, |_| true)
    }

    /// The nearest place that can be walked to from `other`.
    pub(super) fn locate_beside(&self, point: Vec3, other: Place) -> Place {
        self.locate_among(point, other.polygon, |polygon| {
            self.islands[polygon] == self.islands[other.polygon]
        })
    }

    /// A point that is not finite gives a place in `fallback`.
    fn locate_among(&self, point: Vec3, fallback: usize, counts: impl Fn(usize) -> bool) -> Place {
        const HEADROOM_WEIGHT: f32 = 0.1;
        let mut best = (f32::INFINITY, Place { point: self.polygons[fallback].points[0], polygon: fallback });
        let mut visit = |polygon| {
            if counts(polygon) {
                let place = self.place_in(polygon, point);
                let apart = point - place.point;
                let rise = apart.y - apart.y.clamp(0.0, self.height) * (1.0 - HEADROOM_WEIGHT);
                let distance = apart.with_y(rise).length_squared();
                if distance < best.0 {
                    best = (distance, place);
                }
            }
            best.0
        };
        let mut least = f32::INFINITY;
        descend(&self.tree.boxes, &self.tree.order, point, &mut least, &mut visit);
        best.1
    }

    /// The place in one polygon that is nearest to `point`, seen from above.
    pub(super) fn place_in(&self, polygon: usize, point: Vec3) -> Place {
        let shape = &self.polygons[polygon];
        let apart = |other: &Vec3| level(*other - point).length_squared();
        let on_edges = shape.edges().map(|edge| edge.nearest(point));
        let nearest = match shape.covers(point) {
            true => point,
            false => on_edges.min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(point),
        };
        Place { point: nearest.with_y(self.height_in(polygon, nearest)), polygon }
    }

    /// From the triangle that `point` is deepest in, since rounding can put it just outside them all.
    fn height_in(&self, polygon: usize, point: Vec3) -> f32 {
        let mut best = (f32::NEG_INFINITY, self.polygons[polygon].points[0].y);
        for &[a, b, c] in self.triangles_of(polygon) {
            let area = turn(b - a, c - a);
            let (of_b, of_c) = (turn(point - a, c - a) / area, turn(b - a, point - a) / area);
            let depth = of_b.min(of_c).min(1.0 - of_b - of_c);
            if area.abs() > 1e-8 && depth > best.0 {
                let height = a.y + (b.y - a.y) * of_b + (c.y - a.y) * of_c;
                best = (depth, height.max(a.y.min(b.y).min(c.y)).min(a.y.max(b.y).max(c.y)));
            }
        }
        best.1
    }
}
