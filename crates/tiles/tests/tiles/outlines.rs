use std::collections::BTreeMap;

use wigeon_core::math::{IVec2, Rng, Vec2, ivec2, vec2};
use wigeon_tiles::{Area, Flips, Grid, LayerStyle, Layout, MapAsset, Outline, Solids, Tile, Tilemap};

use crate::support::{GROUND, Level, cell_in, drawn, layouts, map_of, scattered, tile};

fn traced(map: &MapAsset, tilemap: &Tilemap) -> Vec<Outline> {
    let solids = Solids::new(map, tilemap);
    solids.blocks().into_iter().flat_map(|block| solids.trace(block)).collect()
}

/// The number of corners of each outline.
fn corners(map: &MapAsset) -> Vec<usize> {
    traced(map, &Tilemap::default()).iter().map(|outline| outline.points.len()).collect()
}

/// What edges enclose, if they go round it anticlockwise.
fn enclosed(edges: impl Iterator<Item = [Vec2; 2]>) -> f64 {
    edges.map(|[from, to]| from.as_dvec2().perp_dot(to.as_dvec2()) / 2.0).sum()
}

#[test]
fn tiles_that_touch_have_one_outline_with_no_corner_along_a_side() {
    assert_eq!(corners(&drawn("##### #####")), [4]);
    assert_eq!(corners(&drawn("#... ####")), [6]);
    assert_eq!(corners(&drawn("### #_# ###")), [4, 4]);
    assert_eq!(corners(&drawn("#. .#")), [4, 4]);
}

#[test]
fn slopes_join_each_other_and_the_ground_whichever_way_they_are_flipped() {
    let mut map = drawn("./#. /###");
    map.layers[0].tiles.set(ivec2(3, 0), tile('/').flipped(Flips::HORIZONTAL));
    let [hill] = &traced(&map, &Tilemap::default())[..] else { panic!("the hill has several outlines") };
    let mut points: Vec<_> = hill.points.iter().map(|point| point.as_ivec2().to_array()).collect();
    points.sort_unstable();
    assert_eq!(points, [[0, -2], [2, 0], [3, 0], [4, -2], [4, -1]]);
}

#[test]
fn a_ledge_is_only_its_top() {
    let ledge = Outline { points: vec![vec2(4.0, 0.0), vec2(1.0, 0.0)], closed: false, one_way: true };
    assert_eq!(traced(&drawn(".---"), &Tilemap::default()), [ledge]);
}

#[test]
fn a_floor_across_many_blocks_has_walls_only_at_its_ends() {
    let map = map_of(Layout::default(), Area::new(ivec2(-50, 0), ivec2(100, 40)), |_| tile('#'));
    let outlines = traced(&map, &Tilemap::default());
    for [from, to] in outlines.iter().flat_map(Outline::edges) {
        let is_on_rim =
            (from.x == to.x && from.x.abs() == 50.0) || (from.y == to.y && [0.0, -40.0].contains(&from.y));
        assert!(is_on_rim, "{from} to {to}");
    }
    assert_eq!(enclosed(outlines.iter().flat_map(Outline::edges)), 4000.0);
}

#[test]
fn on_any_layout_outlines_enclose_the_solid_cells_and_are_as_long_as_their_open_sides() {
    let (mut rng, area) = (Rng::new(3), Area::new(ivec2(-9, 25), ivec2(18, 14)));
    for (layout, letters) in layouts().into_iter().flat_map(|it| [(it, "#_"), (it, "############_")]) {
        let map = scattered(layout, area, letters, &mut rng);
        let corners = layout.corners();
        let mut open_sides = BTreeMap::new();
        let mut surface = 0.0;
        for (cell, _) in map.layers[0].tiles.tiles().filter(|&(_, found)| found == tile('#')) {
            let at = |index: usize| layout.bounds(cell).min + corners[index % corners.len()];
            let sides = || (0..corners.len()).map(|index| [at(index + 1), at(index)]);
            surface += enclosed(sides().map(|ends| ends.map(|end| map.to_local(end))));
            for [from, to] in sides() {
                let middle = (from + to).as_ivec2().to_array();
                if open_sides.insert(middle, from.distance(to) / map.pixels_per_metre).is_some() {
                    open_sides.remove(&middle);
                }
            }
        }
        let outlines = traced(&map, &Tilemap::default());
        let edges = || outlines.iter().flat_map(Outline::edges);
        assert!((enclosed(edges()) - surface).abs() < 0.01, "{layout:?}");
        let length: f32 = edges().map(|[from, to]| from.distance(to)).sum();
        assert!((length - open_sides.values().sum::<f32>()).abs() < 0.05, "{layout:?}");
    }
}

#[test]
fn an_edit_changes_only_the_blocks_that_are_said_to_be_around_it() {
    let (mut rng, area) = (Rng::new(4), Area::new(IVec2::splat(-3), IVec2::splat(6)));
    let map = scattered(Layout::default(), area, "##/_", &mut rng);
    let mut level = Level::new(map.clone());
    let blocks: Vec<_> = area.in_blocks(Solids::BLOCK).cells().collect();
    let trace = |level: &Level| -> Vec<_> {
        blocks.iter().map(|&block| Solids::new(&map, level.tilemap()).trace(block)).collect()
    };
    let mut before = trace(&level);
    for _ in 0..30 {
        let cell = cell_in(area, &mut rng);
        let new = if level.get(cell) == tile('#') { Tile::EMPTY } else { tile('#') };
        level.edit().set(GROUND, cell, new).unwrap();
        let (after, around) = (trace(&level), Solids::blocks_around(Area::between(cell, cell)));
        assert_ne!(after, before);
        assert!((0..blocks.len()).all(|at| around.contains(blocks[at]) || after[at] == before[at]), "{cell}");
        before = after;
    }
}

#[test]
fn layers_merge_and_can_be_made_all_solid_or_not_at_all() {
    let mut map = drawn("#___");
    map.add_layer("Crates").tiles = Grid::from_fn(Area::new(IVec2::X, IVec2::ONE), |_| tile('#'));
    let surface = |solid| {
        let layers = [(GROUND.into(), LayerStyle { solid, ..LayerStyle::default() })].into();
        let outlines = traced(&map, &Tilemap { layers, ..Tilemap::default() });
        assert_eq!(outlines.len(), 1);
        enclosed(outlines[0].edges())
    };
    assert_eq!([None, Some(true), Some(false)].map(surface), [2.0, 4.0, 1.0]);
}

#[test]
fn a_layer_with_parallax_is_not_solid() {
    let mut map = drawn("##");
    map.layers[0].parallax = Vec2::splat(0.5);
    assert_eq!(corners(&map), [0; 0]);
}
