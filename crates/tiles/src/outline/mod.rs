//! The outlines of a map's solid tiles, for bodies to hit and lights to cast shadows from.
//!
//! A box for each tile would snag whatever slides over the joins, and one outline for the whole map
//! would be traced again for each edit. So outlines are traced in blocks, each knowing the cells
//! around it: a surface that runs on into the next block simply ends, with no wall across it.

mod merge;

use foldhash::HashMap;
use wigeon_core::math::{IVec2, Rect, Vec2};

use self::merge::{Edge, chains, surface};
use crate::grid::chunk_area;
use crate::{Area, Cells, Layout, MapAsset, Placement, Tile, Tilemap};

/// Corners are rounded to this many steps a pixel, so that edges which should meet do so exactly.
const STEPS: f32 = 16.0;

/// A line along the surface of solid tiles, with the solid on its left.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// In the metres of the map's entity.
    pub points: Vec<Vec2>,
    /// Whether the last point joins the first.
    pub closed: bool,
    /// Whether it is the top of one-way tiles.
    pub one_way: bool,
}

impl Outline {
    /// Its straight parts.
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.closed));
        self.points.iter().zip(ends).map(|(&from, &to)| [from, to])
    }
}

/// Layers whose cells lie on each other, and so merge; with whether each is all solid.
struct Stack<'a> {
    layout: Layout,
    offset: Vec2,
    layers: Vec<(Cells<'a>, bool)>,
}

/// What one tile adds, from the top left of its cell's box.
#[derive(Default)]
struct Piece {
    edges: Vec<[IVec2; 2]>,
    fills_cell: bool,
    one_way: bool,
}

/// The solid tiles of a map as it is now.
pub struct Solids<'a> {
    map: &'a MapAsset,
    stacks: Vec<Stack<'a>>,
}

impl<'a> Solids<'a> {
    /// The cells that are traced together.
    pub const BLOCK: IVec2 = IVec2::splat(32);

    /// Those of `tilemap`, whose source is `map`.
    pub fn new(map: &'a MapAsset, tilemap: &'a Tilemap) -> Self {
        let (mut stacks, any_tile_collides) = (Vec::<Stack>::new(), map.infos().any(|info| info.collides()));
        for layer in map.layers.iter().filter(|layer| tilemap.solidity(layer).unwrap_or(any_tile_collides)) {
            let (layout, offset) = (map.layout_of(layer), layer.offset);
            let member = (tilemap.edits.over(layer), tilemap.solidity(layer).is_some());
            match stacks.iter_mut().find(|stack| (stack.layout, stack.offset) == (layout, offset)) {
                Some(stack) => stack.layers.push(member),
                None => stacks.push(Stack { layout, offset, layers: vec![member] }),
            }
        }
        Self { map, stacks }
    }

    /// Whether no layer can have any.
    pub fn is_empty(&self) -> bool {
        self.stacks.is_empty()
    }

    /// The blocks that may have outlines, row by row.
    pub fn blocks(&self) -> Vec<IVec2> {
        let grids = self.stacks.iter().flat_map(|stack| &stack.layers).flat_map(|(cells, _)| cells.grids());
        let chunks = grids.flat_map(|grid| grid.chunks()).map(|(key, _)| chunk_area(key).min);
        let mut blocks: Vec<_> = chunks.map(|cell| cell.div_euclid(Self::BLOCK)).collect();
        blocks.sort_unstable_by_key(|block| (block.y, block.x));
        blocks.dedup();
        blocks
    }

    /// The blocks whose outlines may change when these cells do.
    pub fn blocks_around(cells: Area) -> Area {
        cells.grown(1).in_blocks(Self::BLOCK)
    }

    /// The outlines in one block.
    pub fn trace(&self, block: IVec2) -> Vec<Outline> {
        let area = Area::new(block * Self::BLOCK, Self::BLOCK);
        let mut outlines = Vec::new();
        for stack in &self.stacks {
            let origin = stack.layout.bounds(area.min).min;
            let place = |point: IVec2| self.map.to_local(origin + point.as_vec2() / STEPS + stack.offset);
            for (edges, one_way) in self.edges(stack, area).into_iter().zip([false, true]) {
                let mut edges = surface(&edges);
                // With the solid on the left, the tops are the edges that run leftwards.
                edges.retain(|[from, to]| !one_way || to.x < from.x);
                outlines.extend(chains(edges).into_iter().map(|(points, closed)| Outline {
                    points: points.into_iter().map(place).collect(),
                    closed,
                    one_way,
                }));
            }
        }
        outlines
    }

    /// The edges of the solid tiles in and around `area`, and those of the one-way tiles.
    fn edges(&self, stack: &Stack, area: Area) -> [Vec<Edge>; 2] {
        let (layout, around) = (&stack.layout, area.grown(1));
        let (mut pieces, mut known) = (Vec::new(), HashMap::default());
        let mut found = Vec::new();
        let mut filled = vec![false; around.count() as usize];
        for (cells, all_solid) in &stack.layers {
            for (cell, filled) in around.cells().zip(&mut filled).filter(|(_, filled)| !**filled) {
                let tile = cells.get(cell);
                if !tile.is_empty() {
                    let piece = *known.entry((tile, *all_solid)).or_insert_with(|| {
                        pieces.push(self.piece(layout, tile, *all_solid));
                        pieces.len() - 1
                    });
                    *filled = pieces[piece].fills_cell;
                    found.extend((!pieces[piece].edges.is_empty()).then_some((cell, piece)));
                }
            }
        }

        let index = |cell: IVec2| {
            around
                .contains(cell)
                .then(|| ((cell.y - around.min.y) * around.size().x + cell.x - around.min.x) as usize)
        };
        // What is past the ring counts as filled: edges out there belong to other blocks.
        let is_filled = |cell| index(cell).is_none_or(|at| filled[at]);
        // Most cells of a large solid have only edges that cancel, so those are never listed.
        let is_buried = |cell| Area::between(cell, cell).grown(1).cells().all(is_filled);
        let buried: Vec<_> = around.cells().map(is_buried).collect();
        let is_buried = |cell| index(cell).is_none_or(|at| buried[at]);
        let mut edges = [Vec::new(), Vec::new()];
        for (cell, piece) in found {
            let piece: &Piece = &pieces[piece];
            let is_covered = is_filled(cell) && !piece.fills_cell;
            if is_covered || Area::between(cell, cell).grown(1).cells().all(is_buried) {
                continue;
            }
            let corner =
                ((layout.slot(cell) - layout.slot(area.min)).as_vec2() * layout.pitch() * STEPS).as_ivec2();
            let is_own = area.contains(cell) && !is_buried(cell);
            let placed = piece.edges.iter().map(|ends| Edge { ends: ends.map(|end| end + corner), is_own });
            edges[usize::from(piece.one_way)].extend(placed);
        }
        edges
    }

    fn piece(&self, layout: &Layout, tile: Tile, all_solid: bool) -> Piece {
        let Some((tileset, id)) = self.map.tileset_of(tile) else { return Piece::default() };
        let info = tileset.info(id);
        let one_way = info.is_some_and(|info| info.one_way);
        let shapes = info.map_or(&[][..], |info| &info.shapes);
        if shapes.is_empty() {
            let collides = all_solid || info.is_some_and(|info| info.collides());
            let edges = if collides { polygon(layout.corners().into_iter()) } else { Vec::new() };
            return Piece { edges, fills_cell: collides && !one_way, one_way };
        }
        let size = tileset.picture(id).map_or(tileset.tile_size.as_vec2(), |picture| picture.region.size());
        let (foot, drawn) = tileset.stand(size, Rect::new(Vec2::ZERO, layout.cell_size.as_vec2()));
        let placement = Placement::new(foot, drawn, tile.flips(), layout.is_hexagonal());
        let edges =
            shapes.iter().flat_map(|shape| polygon(shape.iter().map(|&point| placement.point(point / size))));
        Piece { edges: edges.collect(), fills_cell: false, one_way }
    }
}

/// A polygon's edges in steps, going round the way that is anticlockwise once +Y is up.
fn polygon(corners: impl Iterator<Item = Vec2>) -> Vec<[IVec2; 2]> {
    const FARTHEST: Vec2 = Vec2::splat((1 << 24) as f32);
    let corners: Vec<_> =
        corners.map(|it| (it * STEPS).round().max(-FARTHEST).min(FARTHEST).as_ivec2()).collect();
    let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
    let mut edges: Vec<_> = pairs.map(|(&from, &to)| [from, to]).filter(|[from, to]| from != to).collect();
    if edges.iter().map(|[from, to]| from.as_i64vec2().perp_dot(to.as_i64vec2())).sum::<i64>() > 0 {
        edges.iter_mut().for_each(|ends| ends.reverse());
    }
    edges
}
