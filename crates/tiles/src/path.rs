//! A* over a map's cells, in whole numbers so that ties fall the same way everywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use smallvec::SmallVec;
use wigeon_core::math::{IVec2, ivec2};
use wigeon_core::{Reflect, Scratch};

use crate::{Area, Cells, MapAsset, Tilemap};

const SIDE: u64 = 70;
const CORNER: u64 = 99;
/// What a tile with a cost of 1 counts as.
const PLAIN: u64 = 100;
const MOST_VISITS: u32 = 1 << 22;
const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
    ivec2(1, -1),
];

/// How a path may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct PathOptions {
    /// Whether it may step across a corner, when both cells beside that are free. Default: false.
    pub diagonals: bool,
    /// Whether cells with no tile at all are barred, as around an island. Default: false.
    pub needs_tile: bool,
    /// Whether to go as near as it can when it cannot arrive. Default: false.
    pub nearest: bool,
    /// The most cells to look at before giving up. Default: 50,000.
    #[reflect(range = 1..=MOST_VISITS)]
    pub limit: u32,
}

impl Default for PathOptions {
    fn default() -> Self {
        Self { diagonals: false, needs_tile: false, nearest: false, limit: 50_000 }
    }
}

pub(crate) struct Search {
    pub(crate) path: Option<Scratch<Vec<IVec2>>>,
    pub(crate) visits: u32,
}

/// The layers that paths walk on, from front to back, and whether each is all solid.
pub(crate) struct Ground<'a> {
    map: &'a MapAsset,
    layers: SmallVec<[(Cells<'a>, Option<bool>); 8]>,
}

struct Node {
    /// What it costs to enter. `None` if it is barred.
    toll: Option<u64>,
    /// The cheapest way to it so far, and the cell before it on that way.
    spent: u64,
    before: IVec2,
}

fn in_hundredths(cost: f32) -> u64 {
    ((cost * PLAIN as f32).round() as u64).clamp(1, 10_000 * PLAIN)
}

impl<'a> Ground<'a> {
    pub(crate) fn new(map: &'a MapAsset, tilemap: &'a Tilemap) -> Self {
        let layers = map.layers.iter().rev().filter(|layer| map.layout_of(layer) == map.layout);
        Self {
            map,
            layers: layers.map(|layer| (tilemap.edits.over(layer), tilemap.solidity(layer))).collect(),
        }
    }

    /// What it costs to enter a cell, unless it is barred.
    pub(crate) fn cost(&self, cell: IVec2, needs_tile: bool) -> Option<u64> {
        let (mut cost, mut has_tile) = (None, false);
        for (cells, solidity) in &self.layers {
            let tile = cells.get(cell);
            let info = self.map.info(tile);
            let is_solid = solidity.unwrap_or_else(|| info.is_some_and(|info| info.collides()));
            if !tile.is_empty() && is_solid && !info.is_some_and(|info| info.one_way) {
                return None;
            }
            cost = cost.or(info.and_then(|info| info.cost));
            has_tile |= !tile.is_empty();
        }
        (has_tile || !needs_tile).then(|| cost.map_or(PLAIN, in_hundredths))
    }

    /// The length of the shortest way between two cells on open ground.
    fn distance(&self, from: IVec2, to: IVec2, diagonals: bool) -> u64 {
        let layout = &self.map.layout;
        let step = layout.step_between(from, to);
        let (long, short) = (step.abs().max_element() as u64, step.abs().min_element() as u64);
        let slant = match layout.shares_side(step.signum()) {
            true => SIDE,
            false if diagonals => CORNER,
            false => 2 * SIDE,
        };
        (long - short) * SIDE + short * slant
    }

    pub(crate) fn search(&self, from: IVec2, to: IVec2, options: &PathOptions) -> Search {
        let (layout, area) = (&self.map.layout, self.map.area);
        let toll = |cell| area.contains(cell).then(|| self.cost(cell, options.needs_tile)).flatten();
        if !Area::ALL.contains(from)
            || !Area::ALL.contains(to)
            || (from != to && toll(to).is_none() && !options.nearest)
        {
            return Search { path: None, visits: 0 };
        }
        let diagonals = options.diagonals && !layout.is_hexagonal();
        let least_toll =
            self.map.infos().filter_map(|info| info.cost).map(in_hundredths).fold(PLAIN, u64::min);
        let guess = |cell| self.distance(cell, to, diagonals) * least_toll;

        let mut nodes = Scratch::<HashMap<_, _>>::default();
        nodes.insert(from, Node { toll: toll(from), spent: 0, before: from });
        // Among equals the one nearest the goal goes first, which on open ground is a straight run.
        let mut open = Scratch::<BinaryHeap<_>>::default();
        open.push(Reverse((guess(from), guess(from), from.to_array())));
        let (mut nearest, mut visits) = (from, 0);
        while let Some(Reverse((whole, left, cell))) = open.pop() {
            let (cell, spent) = (IVec2::from(cell), whole - left);
            if spent > nodes[&cell].spent {
                continue;
            }
            if left < guess(nearest) {
                nearest = cell;
            }
            if cell == to || visits >= options.limit.min(MOST_VISITS) {
                break;
            }
            visits += 1;
            for step in STEPS {
                let mut look = |step| {
                    let cell = layout.step(cell, step);
                    nodes
                        .entry(cell)
                        .or_insert_with(|| Node { toll: toll(cell), spent: u64::MAX, before: cell })
                        .toll
                };
                let length = match layout.shares_side(step) {
                    true => SIDE,
                    false if diagonals && look(step * IVec2::X).and(look(step * IVec2::Y)).is_some() => {
                        CORNER
                    }
                    false => continue,
                };
                let Some(toll) = look(step) else { continue };
                let (next, spent) = (layout.step(cell, step), spent + length * toll);
                if let Some(node) = nodes.get_mut(&next).filter(|node| spent < node.spent) {
                    (node.spent, node.before) = (spent, cell);
                    open.push(Reverse((spent + guess(next), guess(next), next.to_array())));
                }
            }
        }
        let path = (nearest == to || options.nearest).then(|| {
            let back = std::iter::successors(Some(nearest), |cell| Some(nodes[cell].before));
            let mut path: Scratch<Vec<_>> = back.take_while(|&cell| cell != from).collect();
            path.reverse();
            path
        });
        Search { path, visits }
    }
}
