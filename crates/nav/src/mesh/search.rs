//! Paths: A* finds a corridor of polygons, and a funnel pulls a string tight through it.
//!
//! The search visits edges, not polygons, and crosses each where a straight walk to the goal
//! would. Crossing at the middles, as is usual, misjudges the long polygons of open ground.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wigeon_core::Reflect;
use wigeon_core::math::Vec3;

use super::polygon::Edge;
use super::{NavMeshAsset, Place, Polygon, level, turn};

/// A way over a navigation mesh.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct NavPath {
    /// Its start, each corner, and its end.
    #[reflect(unit = "m")]
    pub points: Vec<Vec3>,
    /// From point to point.
    #[reflect(unit = "m")]
    pub length: f32,
    /// Whether it reaches its goal. If not, it ends as near as it can get.
    pub complete: bool,
}

thread_local! {
    /// Only room to work in: no result depends on what an earlier search left here.
    static SEARCH: RefCell<Search> = RefCell::default();
}

impl NavMeshAsset {
    /// A short way from one point to another.
    pub fn path(&self, from: Vec3, to: Vec3) -> NavPath {
        let mut path = NavPath::default();
        self.find_path(self.locate(from), self.locate(to), &mut path);
        path
    }

    pub(crate) fn find_path(&self, from: Place, goal: Place, path: &mut NavPath) {
        path.complete = self.islands[from.polygon] == self.islands[goal.polygon];
        let to = if path.complete { goal } else { self.locate_beside(goal.point, from) };
        path.points.clear();
        path.points.push(from.point);
        if self.sees(from, to.point) {
            path.points.push(to.point);
        } else {
            SEARCH.with_borrow_mut(|search| match search.corridor(self, from, to) {
                Some(corridor) => pull_tight(corridor, from.point, &mut path.points),
                None => path.complete = false,
            });
            self.cut_corners(&mut path.points);
        }
        path.length = path.points.array_windows().map(|[a, b]| a.distance(*b)).sum();
    }

    /// Drops the corners that only the choice of corridor put there.
    fn cut_corners(&self, points: &mut Vec<Vec3>) {
        let mut at = 1;
        while at + 1 < points.len() {
            if self.sees(self.locate(points[at - 1]), points[at + 1]) {
                points.remove(at);
            } else {
                at += 1;
            }
        }
    }
}

/// The crossing of one edge.
#[derive(Clone, Copy)]
struct Node {
    edge: Edge,
    point: Vec3,
    /// The length of the way to `point`.
    cost: f32,
    before: usize,
    /// The polygon that it leaves, and the edge's number among all. The start has neither.
    leaves: Option<(usize, usize)>,
}

#[derive(Default)]
struct Search {
    nodes: Vec<Node>,
    /// The bits of a positive float sort as it does.
    open: BinaryHeap<Reverse<(u32, usize)>>,
    /// For each edge of the mesh, whether it has been crossed. All are false between searches.
    crossed: Vec<bool>,
    corridor: Vec<Edge>,
}

impl Search {
    /// The edges to cross, and last the goal as an edge of no length.
    fn corridor(&mut self, mesh: &NavMeshAsset, from: Place, to: Place) -> Option<&[Edge]> {
        self.crossed.resize(self.crossed.len().max(mesh.polygons.len() * Polygon::MAX_SIDES), false);
        let last = self.run(mesh, from, to);
        self.nodes.iter().filter_map(|node| node.leaves).for_each(|(_, edge)| self.crossed[edge] = false);

        let back = std::iter::successors(last, |&node| Some(self.nodes[node].before));
        self.corridor.clear();
        self.corridor.extend(back.take_while(|&node| node > 0).map(|node| self.nodes[node].edge));
        self.corridor.reverse();
        self.corridor.push(Edge { from: to.point, to: to.point, beyond: None });
        last.map(|_| &self.corridor[..])
    }

    /// Gives the node that enters the goal's polygon.
    fn run(&mut self, mesh: &NavMeshAsset, from: Place, to: Place) -> Option<usize> {
        let edge = Edge { from: from.point, to: from.point, beyond: Some(from.polygon) };
        self.nodes.clear();
        self.nodes.push(Node { edge, point: from.point, cost: 0.0, before: 0, leaves: None });
        self.open.clear();
        self.open.push(Reverse((0, 0)));
        while let Some(Reverse((_, before))) = self.open.pop() {
            let node = self.nodes[before];
            let polygon = node.edge.beyond?;
            if polygon == to.polygon {
                return Some(before);
            }
            if node.leaves.is_some_and(|(_, edge)| std::mem::replace(&mut self.crossed[edge], true)) {
                continue;
            }
            for (side, edge) in mesh.polygons[polygon].edges().enumerate() {
                let number = polygon * Polygon::MAX_SIDES + side;
                let came_from = node.leaves.map(|(polygon, _)| polygon);
                if edge.beyond.is_none() || edge.beyond == came_from || self.crossed[number] {
                    continue;
                }
                let point = crossing(&edge, node.point, to.point);
                let cost = node.cost + node.point.distance(point);
                let estimate = cost + point.distance(to.point);
                self.open.push(Reverse((estimate.to_bits(), self.nodes.len())));
                self.nodes.push(Node { edge, point, cost, before, leaves: Some((polygon, number)) });
            }
        }
        None
    }
}

/// The point of `edge` by which the way from `from` to `goal` is shortest.
fn crossing(edge: &Edge, from: Vec3, goal: Vec3) -> Vec3 {
    let (near, far) = (edge.inside(from).abs(), edge.inside(goal).abs());
    edge.nearest(if near + far > 0.0 { from.lerp(goal, near / (near + far)) } else { from })
}

/// Adds the corners of the shortest line from `apex` through all of `corridor`, and its end.
fn pull_tight(corridor: &[Edge], mut apex: Vec3, points: &mut Vec<Vec3>) {
    let mut first = 0;
    while first < corridor.len() {
        // The funnel's right side and its left, each with the edge that set it.
        let mut sides = [(Vec3::ZERO, first); 2];
        let mut corner = (corridor[corridor.len() - 1].to, corridor.len());
        'narrowing: for (at, edge) in corridor.iter().enumerate().skip(first) {
            // An edge that the apex lies on is no obstacle, and has no sides to tell apart.
            if sides[0].0 == Vec3::ZERO && level(edge.nearest(apex) - apex).length() < 1e-3 {
                continue;
            }
            for (side, end, sign) in [(0, edge.from, 1.0), (1, edge.to, -1.0)] {
                let (way, (own, _), (other, set_at)) = (level(end - apex), sides[side], sides[1 - side]);
                if turn(own, way) * sign < 0.0 {
                    continue;
                }
                if turn(other, way) * sign > 0.0 {
                    corner =
                        (if side == 0 { corridor[set_at].to } else { corridor[set_at].from }, set_at + 1);
                    break 'narrowing;
                }
                sides[side] = (way, at);
            }
        }
        (apex, first) = corner;
        points.push(apex);
    }
}
