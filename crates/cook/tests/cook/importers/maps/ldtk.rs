use wigeon_core::data::Value;
use wigeon_core::math::{ivec2, vec2};
use wigeon_tiles::{MapAsset, Stacked, Tile};

use super::super::assert_says;
use super::*;

const LEVEL: &str = r#""pxWid": 48, "pxHei": 32, "layerInstances": [
  { "__identifier": "Plants", "__type": "Tiles", "__gridSize": 16, "__cWid": 3, "__cHei": 2, "__tilesetDefUid": 7, "gridTiles": [
    { "px": [0, 0], "t": 1, "f": 1 }, { "px": [0, 0], "t": 2, "a": 0.5 }, { "px": [28, 16], "t": 3 }] },
  { "__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 1, "__gridSize": 16, "__cWid": 3, "__cHei": 2, "__tilesetDefUid": 7,
    "intGridCsv": [0, 0, 2, 1, 1, 1], "autoLayerTiles": [{ "px": [16, 16], "t": 5 }] }],
  "fieldInstances": [{ "__identifier": "music", "__type": "String", "__value": "calm" }]"#;

fn project(levels: &str) -> String {
    format!(
        r#"{{ "jsonVersion": "1.5.3", "defaultGridSize": 16, "defs": {{
  "layers": [{{ "__type": "IntGrid", "identifier": "Walls", "uid": 1, "tilesetDefUid": 7,
    "intGridValues": [{{ "value": 1, "identifier": "rock" }}, {{ "value": 2, "identifier": "plank" }}] }}],
  "tilesets": [{{ "identifier": "Land", "uid": 7, "relPath": "land.png", "tileGridSize": 16, "__cWid": 4, "__cHei": 2,
    "enumTags": [{{ "enumValueId": "Thorns", "tileIds": [1] }}] }}] }},
  "levels": [{levels}] }}"#
    )
}

fn one_level() -> String {
    project(&format!(r#"{{ "identifier": "Cave", {LEVEL} }}"#))
}

#[test]
fn values_are_a_layers_tiles_and_pictures_that_share_or_straddle_cells_lie_on_top() {
    let file = cook(&[("a.ldtk", &one_level())], r#"{ "solid": ["rock"], "one_way": ["plank"] }"#).unwrap();
    let map: MapAsset = file.cooked.decode().unwrap();
    assert_eq!(picture(&map, 0), ". . 2 | 1 1 1");
    assert!(map.tilesets[0].info(1).unwrap().solid && map.tilesets[0].info(2).unwrap().one_way);
    assert_eq!(map.layers[0].stacked_on(ivec2(1, 1))[0].tile, Tile::new(1, 5));

    assert_eq!(Ok(map.layers[1].tiles.get(ivec2(0, 0))), map.find_tile("Thorns/h"));
    let stacked =
        |cell, id, x, opacity| Stacked { cell, tile: Tile::new(1, id), offset: vec2(x, 0.0), opacity };
    assert_eq!(
        map.layers[1].stacked,
        [stacked(ivec2(0, 0), 2, 0.0, 0.5), stacked(ivec2(2, 1), 3, -4.0, 1.0)]
    );
    assert_eq!(map.properties["music"], Value::from("calm"));
}

#[test]
fn each_level_is_a_part_whether_or_not_it_has_a_file_of_its_own() {
    let levels = format!(
        r#"{{ "identifier": "Cave", {LEVEL} }}, {{ "identifier": "Lake", "externalRelPath": "a/Lake.ldtkl" }}"#
    );
    let file =
        cook(&[("a.ldtk", &project(&levels)), ("a/Lake.ldtkl", &format!("{{ {LEVEL} }}"))], "").unwrap();
    let parts: Vec<_> = file.parts.iter().map(|(path, _)| path.as_str()).collect();
    assert_eq!(parts[..4], ["a.ldtk#Cave", "a.ldtk#Cave.map", "a.ldtk#Lake", "a.ldtk#Lake.map"]);
    assert_eq!(file.parts[1].1.decode::<MapAsset>().unwrap(), file.parts[3].1.decode().unwrap());
    assert_says(refusal(&[("a.ldtk", &project(&levels))]), &["a.ldtk", "level `Lake`", "a/Lake.ldtkl"]);
}

#[test]
fn a_bad_tile_or_a_missing_tileset_is_an_error_that_names_the_level_the_layer_and_the_cell() {
    let refused = |from, to| refusal(&[("a.ldtk", &one_level().replace(from, to))]);
    let place = "level `Cave`: layer `Walls`, cell (1, 1)";
    assert_says(refused(r#""t": 5"#, r#""t": 8"#), &["a.ldtk:10:", place, "`Land` has no tile 8"]);
    assert_says(refused("1, 1, 1]", "1, 3, 1]"), &[place, "no tile 3"]);
    assert_says(refused("land.png", "gone.png"), &[place, "gone.png"]);
}

#[test]
fn no_odd_number_causes_a_panic() {
    assert_no_number_causes_a_panic("a.ldtk", &one_level());
}

#[test]
fn values_that_do_not_fill_their_layer_are_refused() {
    let short = one_level().replace("[0, 0, 2, 1, 1, 1]", "[0, 2, 1, 1, 1]");
    assert_says(refusal(&[("a.ldtk", &short)]), &["layer `Walls`", "5 values", "needs 6"]);
}
