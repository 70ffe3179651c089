use wigeon_cook::processors::tilemap::TileFile;
use wigeon_core::math::{IVec2, Rng, ivec2};
use wigeon_tiles::{Area, Tile};

use super::super::assert_says;
use super::*;

const NAME: &str = "a.tilemap.json";
const MAP: &str = r##"{
  "format": 1,
  "tilesets": [
    "land.tileset.json"
  ],
  // Walls are solid.
  "legend": { "#": "wall", "<": "3/h", "=": { "terrain": "road" } },
  "layers": [
    {
      "name": "Ground",
      "rows": [
        "#.<2",
        "#==="
      ]
    }
  ]
}
"##;
const LAND: &str = r#"{ "format": 1, "image": "land.png", "tiles": [{ "id": 1, "name": "wall", "solid": true }],
  "terrains": [{ "names": ["road"], "tiles": [
    { "tile": 4, "marks": "... .11 ..." }, { "tile": 5, "marks": "... 111 ..." }, { "tile": 6, "marks": "... 11. ..." }] }] }"#;

fn with_land(map: &str) -> [(&str, &str); 2] {
    [(NAME, map), ("land.tileset.json", LAND)]
}

fn painted(text: &str, cell: IVec2, word: &str) -> String {
    let mut file = TileFile::parse(text.as_bytes()).unwrap();
    file.paint("Ground", cell, word).unwrap();
    String::from_utf8(file.to_bytes()).unwrap()
}

#[test]
fn characters_stand_for_tiles_ids_and_terrains_and_words_say_the_same() {
    let map = map_of(&with_land(MAP));
    assert_eq!(picture(&map, 0), "1 . 3/h 2 | 1 4 5 6");
    assert_eq!(
        (map.tilesets[0].name.as_str(), map.tilesets[0].count, map.pixels_per_metre),
        ("land", 8, 16.0)
    );

    let in_words =
        MAP.replace("rows", "cells").replace("#.<2", "wall . land:3/h 2").replace("#===", "#  = = =");
    assert_eq!(map_of(&with_land(&in_words)), map);
}

#[test]
fn a_terrain_is_kept_where_its_rows_reach_past_the_maps_size() {
    let map = map_of(&with_land(&MAP.replace("\"legend\"", "\"size\": [2, 1], \"legend\"")));
    assert_eq!((map.area.size(), map.layers[0].tiles.get(ivec2(3, 1))), (ivec2(2, 1), Tile::new(0, 6)));
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_map() {
    assert_eq!(
        map_of(&with_land(&format!("\u{feff}{}", MAP.replace('\n', "\r\n")))),
        map_of(&with_land(MAP))
    );
}

#[test]
fn painting_a_cell_changes_one_line_and_painting_what_is_there_changes_none() {
    let tidy = TileFile::parse(MAP.as_bytes()).unwrap().to_text();
    assert!(tidy.contains("// Walls are solid."), "{tidy}");
    assert_eq!(painted(&tidy, ivec2(1, 0), "#"), tidy.replace("#.<2", "##<2"));
    let untidy = MAP.replace("  ", "\t");
    assert_eq!(painted(&untidy, IVec2::ZERO, "#"), untidy);
}

#[test]
fn after_any_painting_also_past_its_edges_the_file_cooks_to_what_was_painted() {
    let (mut rng, mut text) = (Rng::new(1), MAP.replace("#===", "#"));
    let mut expected = map_of(&with_land(&text)).layers.remove(0).tiles;
    let words =
        [("#", Tile::new(0, 1)), (".", Tile::EMPTY), ("7", Tile::new(0, 7)), ("land:2", Tile::new(0, 2))];
    for stroke in 0..40 {
        let (cell, (word, tile)) =
            (ivec2(rng.below(9) as i32 - 3, rng.below(7) as i32 - 3), words[rng.below(3 + stroke / 20)]);
        text = painted(&text, cell, word);
        expected.set(cell, tile);
        if stroke % 10 == 9 {
            assert_eq!(map_of(&with_land(&text)).layers[0].tiles, expected, "{text}");
        }
    }
    assert!(TileFile::parse(text.as_bytes()).unwrap().paint("Ground", Area::ALL.end, "#").is_err());
}

#[test]
fn a_mistake_is_an_error_that_names_its_line_and_any_layer_and_cell() {
    let refused = |from, to| refusal(&with_land(&MAP.replace(from, to)));
    assert_says(
        refused("#.<2", "#.?2"),
        &["a.tilemap.json:12:", "layer `Ground`, cell (2, 0)", "not in the legend"],
    );
    assert_says(refused("#.<2", "#.<9"), &["cell (3, 0)", "`land` has no tile 9"]);
    assert_says(refused("\"wall\"", "\"wal\""), &["cell (0, 0)", "wall"]);
    assert_says(refused("\"road\"", "\"rod\""), &["a.tilemap.json:13:", "cell (1, 1)", "road"]);
    assert_says(refused("land.tileset", "gone.tileset"), &["cell (0, 0)", "gone.tileset.json"]);
    assert_says(refused("\"rows\"", "\"row\""), &["a.tilemap.json:11:", "rows"]);
    assert_says(refused("\"format\": 1", "\"format\": 2"), &["format 2", "update Wigeon"]);
    let tileset = LAND.replace("solid", "sold");
    assert_says(refusal(&[(NAME, MAP), ("land.tileset.json", &tileset)]), &["land.tileset.json:1:", "solid"]);
}

#[test]
fn no_odd_number_causes_a_panic() {
    let sized = LAND
        .replace(r#""format": 1"#, r#""tile_size": [16, 16], "margin": 0, "spacing": 0, "offset": [1, 1]"#);
    let map = MAP
        .replace(r#""land.tileset.json""#, &sized)
        .replace(r#""rows""#, r#""origin": [1, 1], "layer": 1, "rows""#);
    assert_no_number_causes_a_panic(NAME, &map);
}
