use wigeon_core::math::{IVec2, Rng, ivec2};
use wigeon_tiles::{Area, Layout, Marks, TerrainSet, TerrainTile, Tile};

use crate::support::{GROUND, Level, assert_refused, cell_in, map_of, tile};

const AREA: Area = Area { min: IVec2::ZERO, end: IVec2::splat(8) };
/// Clockwise from the top, and from the top left.
const EDGES: [usize; 4] = [1, 5, 7, 3];
const CORNERS: [usize; 4] = [0, 2, 8, 6];
/// The id of a set's first tile.
const FIRST: u32 = 16;

/// Sixteen tiles. Bit `n` of a tile's place in the set chooses the mark at `places[n]`.
fn set(names: &[&str], places: [usize; 4], choices: [u8; 2], middle: u8) -> TerrainSet {
    let tile = |bits: u32| {
        let mut marks = Marks([0, 0, 0, 0, middle, 0, 0, 0, 0]);
        (0..4).for_each(|bit| marks.0[places[bit]] = choices[bits as usize >> bit & 1]);
        TerrainTile { tile: FIRST + bits, marks, weight: 1.0 }
    };
    TerrainSet { names: names.iter().map(|&name| name.into()).collect(), tiles: (0..16).map(tile).collect() }
}

fn level(set: TerrainSet, ground: Tile) -> Level {
    let mut map = map_of(Layout::default(), AREA.grown(2), |_| ground);
    map.tilesets[0].terrains.push(set);
    Level::new(map)
}

fn bits(level: &Level, cell: IVec2) -> Option<u32> {
    level.get(cell).number().map(|id| id - FIRST)
}

#[test]
fn after_any_painting_and_erasing_each_piece_of_road_joins_just_its_neighbours() {
    let (mut rng, mut level) = (Rng::new(6), level(set(&["road"], EDGES, [0, 1], 1), Tile::EMPTY));
    for _ in 0..80 {
        let (cell, terrain) = (cell_in(AREA, &mut rng), (rng.below(3) > 0).then_some("road"));
        level.edit().paint(GROUND, Area::between(cell, cell), terrain).unwrap();
        assert_eq!(bits(&level, cell).is_some(), terrain.is_some());
        for cell in AREA.cells() {
            let around =
                [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X].map(|step| bits(&level, cell + step));
            let joined = (0..4).filter(|&side| around[side].is_some()).map(|side| 1 << side).sum();
            assert!(bits(&level, cell).is_none_or(|bits| bits == joined), "{cell}");
        }
    }
}

#[test]
fn after_any_painting_a_shore_has_the_same_terrain_on_both_sides_of_each_corner() {
    let (mut rng, mut level) =
        (Rng::new(7), level(set(&["grass", "water"], CORNERS, [1, 2], 0), Tile::new(0, FIRST)));
    for _ in 0..80 {
        let (cell, (terrain, all)) = (cell_in(AREA, &mut rng), [("grass", 0), ("water", 15)][rng.below(2)]);
        level.edit().paint(GROUND, Area::between(cell, cell), Some(terrain)).unwrap();
        assert_eq!(bits(&level, cell), Some(all));
        for cell in AREA.grown(1).cells() {
            // The four cells around this one's top left corner, each with its own bit for that corner.
            let sharers = [(ivec2(0, 0), 0), (ivec2(-1, 0), 1), (ivec2(-1, -1), 2), (ivec2(0, -1), 3)];
            let marks = sharers.map(|(step, bit)| bits(&level, cell + step).unwrap() >> bit & 1);
            assert_eq!(marks, [marks[0]; 4], "{cell}");
        }
    }
}

#[test]
fn tiles_with_equal_marks_are_chosen_by_weight_and_alike_in_every_run() {
    let mut meadow = set(&["grass", "water"], CORNERS, [1, 2], 0);
    meadow.tiles.push(TerrainTile { tile: 40, weight: 0.25, ..meadow.tiles[0] });
    let flowers = || {
        let mut level = level(meadow.clone(), Tile::EMPTY);
        level.edit().paint(GROUND, Area::new(IVec2::ZERO, IVec2::splat(30)), Some("grass")).unwrap();
        let found = level.read().find(GROUND, |found| found.number() == Some(40)).unwrap();
        found
            .into_iter()
            .filter(|cell| cell.min_element() >= 0 && cell.max_element() < 30)
            .collect::<Vec<_>>()
    };
    assert!((140..220).contains(&flowers().len()), "{} of 900", flowers().len());
    assert_eq!(flowers(), flowers());
}

#[test]
fn other_tiles_beside_a_stroke_stay_and_an_unknown_terrain_is_refused() {
    let (mut level, dot) = (
        level(set(&["grass", "water"], CORNERS, [1, 2], 0), tile('#')),
        Area::between(IVec2::ONE, IVec2::ONE),
    );
    level.edit().paint(GROUND, dot, Some("water")).unwrap();
    assert_eq!(level.read().find(GROUND, |found| found != tile('#')), Ok(vec![IVec2::ONE]));
    assert_refused(level.edit().paint(GROUND, dot, Some("waiter")), &["waiter", "water"]);
}
