use std::collections::BTreeMap;

use wigeon_core::data::parse_json;
use wigeon_core::math::{IVec2, Rng, ivec2};
use wigeon_core::reflect::{NoLinks, from_value, to_value};
use wigeon_tiles::limits::REACH;
use wigeon_tiles::{Area, Edits, Flips, Frame, Layout, Tile, TileInfo, Tiles};

use crate::support::{GROUND, Level, assert_refused, cell_in, drawn, scattered, tile};

#[test]
fn random_edits_read_back_are_reported_as_differences_and_survive_a_file() {
    let (mut rng, area) = (Rng::new(2), Area::new(IVec2::splat(-20), IVec2::splat(40)));
    let map = scattered(Layout::default(), area, "._#", &mut rng);
    let mut expected: BTreeMap<_, _> =
        map.layers[0].tiles.tiles().map(|(at, tile)| (at.to_array(), tile)).collect();
    let mut level = Level::new(map);
    for _ in 0..100 {
        let (before, corner) = (level.tilemap().edits.clone(), cell_in(area.grown(8), &mut rng));
        let filled = Area::new(corner, cell_in(Area::new(IVec2::ONE, ivec2(6, 3)), &mut rng));
        let new = [Tile::EMPTY, tile('_'), tile('#').flipped(Flips::VERTICAL)][rng.below(3)];
        level.edit().fill(GROUND, filled, new).unwrap();

        let mut reported = Vec::new();
        before.differences(&level.tilemap().edits, |_, cells| reported.push(cells));
        assert!(reported.iter().all(|&cells| cells.union(filled) == filled), "{reported:?} leave {filled:?}");
        for cell in filled.cells() {
            let has_changed = expected.insert(cell.to_array(), new).unwrap_or_default() != new;
            assert!(
                !has_changed || reported.iter().any(|cells| cells.contains(cell)),
                "{cell} was not reported"
            );
        }
    }
    for cell in area.grown(16).cells() {
        assert_eq!(level.get(cell), expected.get(&cell.to_array()).copied().unwrap_or_default(), "{cell}");
    }
    let edits = &level.tilemap().edits;
    assert_eq!(&from_value::<Edits>(&to_value(edits, &NoLinks), &NoLinks).unwrap(), edits);
}

#[test]
fn only_what_differs_from_the_map_is_saved() {
    let mut level = Level::new(drawn("##### #####"));
    let untouched = level.world.state_hash();
    level.edit().fill(GROUND, Area::new(ivec2(1, 1), ivec2(3, 1)), Tile::EMPTY).unwrap();
    level.edit().set(GROUND, ivec2(4, 1), tile('/').flipped(Flips::HORIZONTAL)).unwrap();
    let saved = parse_json(br#"[["Ground", 1, 1, ".*3 3/h"]]"#).unwrap().value;
    assert_eq!(to_value(&level.tilemap().edits, &NoLinks), saved);
    assert_ne!(level.world.state_hash(), untouched);

    level.edit().fill(GROUND, Area::new(IVec2::ZERO, ivec2(5, 2)), tile('#')).unwrap();
    assert!(level.tilemap().edits.is_empty());
    assert_eq!(level.world.state_hash(), untouched);
}

#[test]
fn two_entities_that_show_one_map_are_edited_apart() {
    let mut level = Level::new(drawn("#"));
    let twin = level.world.spawn((level.tilemap().clone(),));
    level.edit().set(GROUND, IVec2::ZERO, Tile::EMPTY).unwrap();
    assert_eq!(Tiles::of(&level.world, &level.assets, twin).unwrap().get(GROUND, IVec2::ZERO), Ok(tile('#')));
}

#[test]
fn a_search_finds_drawn_and_edited_cells_once_each_row_by_row() {
    let mut level = Level::new(drawn("#_# __#"));
    level.edit().set(GROUND, ivec2(0, 0), Tile::EMPTY).unwrap();
    level.edit().set(GROUND, ivec2(-40, 1), tile('#')).unwrap();
    level.edit().set(GROUND, ivec2(1, 0), tile('#')).unwrap();
    let walls = level.read().find(GROUND, |found| found == tile('#')).unwrap();
    assert_eq!(walls, [ivec2(1, 0), ivec2(2, 0), ivec2(-40, 1), ivec2(2, 1)]);
}

#[test]
fn a_bad_edit_says_what_is_wrong_and_changes_nothing() {
    let mut level = Level::new(drawn("#"));
    assert_refused(level.edit().set("Grund", IVec2::ZERO, Tile::EMPTY), &["Grund", "Ground"]);
    let unknown = level.edit().set(GROUND, ivec2(3, 4), Tile::new(0, 64));
    assert_refused(unknown, &["layer `Ground`, cell (3, 4)", "`land` has no tile 64", "end at 63"]);
    let vast = Area::between(ivec2(0, 0), ivec2(2000, 2000));
    assert_refused(level.edit().paint("Ground", vast, None), &["more than 1048576 cells"]);
    assert_refused(level.edit().set(GROUND, ivec2(REACH, 0), tile('#')), &["too far out"]);
    assert_refused(level.edit().fill(GROUND, Area::ALL, tile('#')), &["more than"]);
    assert!(level.tilemap().edits.is_empty());
}

#[test]
fn damaged_edits_are_refused_without_doing_their_work() {
    let runs = [
        r#"["Ground", 0, 0]"#,
        r#"["Ground", 0, 0, "1/x"]"#,
        r#"["Ground", 0, 0, "1*99999999999"]"#,
        r#"["Ground", 0, 99999, "1"]"#,
    ];
    for run in runs {
        let value = parse_json(format!("[{run}]").as_bytes()).unwrap().value;
        assert!(from_value::<Edits>(&value, &NoLinks).is_err(), "{run}");
    }
}

#[test]
fn a_tile_is_named_by_id_or_name_with_its_tileset_and_flips() {
    let map = drawn("#");
    assert_eq!(map.find_tile("wall"), Ok(tile('#')));
    assert_eq!(map.find_tile("land:3/hv"), Ok(tile('/').flipped(Flips::HORIZONTAL | Flips::VERTICAL)));
    assert_refused(map.find_tile("wal"), &["wall"]);
    assert_refused(map.find_tile("sea:1"), &["tileset", "sea"]);
    assert_refused(map.find_tile("1/q"), &["`q` is no flip"]);
}

#[test]
fn frames_last_as_long_as_they_say_and_only_an_animated_map_has_a_running_clock() {
    let frames = vec![Frame { tile: 7, seconds: 0.25 }, Frame { tile: 8, seconds: 0.5 }];
    let info = TileInfo { frames: frames.clone(), ..TileInfo::default() };
    assert_eq!([0.0, 0.24, 0.25, 0.74, 0.75, -0.1].map(|time| info.frame_at(time)), [7, 7, 8, 8, 7, 8]);

    let mut animated = drawn("_");
    animated.tilesets[0].info_mut(0).frames = frames;
    for (map, time) in [(drawn("_"), 0.0), (animated, 0.5)] {
        let mut level = Level::new(map);
        wigeon_tiles::animate(&mut level.world, &level.assets, 0.5);
        assert_eq!(level.tilemap().time, time);
    }
}
