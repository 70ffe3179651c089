//! Painting tile maps.

use egui::{Key, Modifiers, Pos2};
use wigeon::data::{Value, parse_json};
use wigeon::math::ivec2;
use wigeon::scene::Entity;
use wigeon::tiles::{Tilemap, Tiles};

use crate::support::{Rig, scene};

const SHEET: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="64" height="32"><rect width="64" height="32" fill="#5a4"/></svg>"##;
const TILESET: &str = r#"{ "name": "land", "image": "sheet.svg", "columns": 4, "count": 8, "terrains": [{ "names": ["road"], "tiles": [
    { "tile": 4, "marks": "... .1. ..." }, { "tile": 5, "marks": "... .11 ..." },
    { "tile": 6, "marks": "... 111 ..." }, { "tile": 7, "marks": "... 11. ..." } ] }] }"#;

/// A map of six by four cells, with its corner on the origin.
fn painter(legend: &str, rows: &str) -> Rig {
    let map = format!(
        "// Mine.\n{{ \"size\": [6, 4], \"tilesets\": [{TILESET}], \"legend\": {{ {legend} }}, \"layers\": [{{ \"name\": \"Ground\", \"rows\": [{rows}] }}] }}"
    );
    let main = scene(r#"{ "id": "level", "prefab": "level.tilemap.json" }"#);
    let files = [
        ("main.scene.json", main.as_bytes()),
        ("level.tilemap.json", map.as_bytes()),
        ("sheet.svg", SHEET.as_bytes()),
    ];
    let mut rig = Rig::with_files(&files).loaded();
    rig.click("Tiles tab");
    rig
}

impl Rig {
    fn cell(&self, x: i32, y: i32) -> Pos2 {
        self.seen(x as f32 + 0.5, -y as f32 - 0.5)
    }

    fn map_entity(&self) -> Option<Entity> {
        self.workspace().world().read::<Entity>().with::<Tilemap>().next()
    }

    /// What the preview shows of a layer.
    fn shown(&self, layer: &str) -> String {
        let Ok(tiles) =
            Tiles::of(self.workspace().world(), self.workspace().assets(), self.map_entity().unwrap())
        else {
            return String::new();
        };
        let word = |x, y| tiles.get(layer, ivec2(x, y)).map(|tile| tile.to_string()).unwrap_or_default();
        (0..4).map(|y| (0..6).map(|x| word(x, y)).collect::<String>()).collect::<Vec<_>>().join(" ")
    }

    /// Waits until the cooked map itself has these tiles.
    #[track_caller]
    fn expect_cooked(&mut self, layer: &str, tiles: &str) {
        self.ui.remove_cursor();
        let is_dry = |rig: &Self| {
            rig.workspace().world().get::<Tilemap>(rig.map_entity().unwrap()).unwrap().edits.is_empty()
        };
        self.settle();
        self.wait_until("the stroke is cooked", is_dry);
        assert_eq!(self.shown(layer), tiles);
    }

    fn written(&self, path: &str) -> String {
        let file = parse_json(&std::fs::read(self.file("level.tilemap.json")).unwrap()).unwrap().value;
        wigeon::data::to_json_line(file.at(&path.parse().unwrap()).unwrap_or(&Value::Null))
    }
}

#[test]
fn a_stroke_shows_at_once_is_written_to_the_file_and_is_one_step_to_undo() {
    let mut rig = painter("", "");
    let before = std::fs::read(rig.file("level.tilemap.json")).unwrap();
    rig.tap(rig.at("Tile 2"));
    rig.ui.hover_at(rig.cell(3, 3));
    rig.settle();
    assert_eq!(rig.shown("Ground"), "...... ...... ...... ...2..", "the brush shows what it would do");

    rig.drag(rig.cell(0, 1), rig.cell(5, 1));
    assert_eq!(rig.shown("Ground"), "...... 222222 ...... ......");
    rig.expect_cooked("Ground", "...... 222222 ...... ......");
    assert!(std::fs::read_to_string(rig.file("level.tilemap.json")).unwrap().contains("// Mine."));

    rig.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(std::fs::read(rig.file("level.tilemap.json")).unwrap(), before);
    rig.wait_until("the map is as it was", |rig| !rig.shown("Ground").contains('2'));
    assert!(!rig.workspace().scene().is_unsaved());
}

#[test]
fn rectangle_fill_erase_and_pick_use_the_legend_where_they_can() {
    let mut rig = painter(r##""#": 1"##, "");
    rig.tap(rig.at("Tile 1"));
    rig.click("Tile rectangle");
    rig.drag(rig.cell(3, 3), rig.cell(2, 0));
    rig.tap(rig.at("Tile 3"));
    rig.click("Tile fill");
    rig.tap(rig.cell(0, 0));
    rig.click("Tile eraser");
    rig.tap(rig.cell(2, 1));
    rig.click("Tile picker");
    rig.drag(rig.cell(1, 0), rig.cell(2, 0));
    rig.tap(rig.cell(4, 3));
    assert_eq!(rig.written("layers[0].rows"), r###"["33##", "33.#", "33##", "33##3#"]"###);
    rig.wait_until("the map is cooked", |rig| !rig.ui.state().is_loading());
}

#[test]
fn a_block_of_tiles_is_stamped_and_turned_whole() {
    let mut rig = painter("", "");
    rig.drag(rig.at("Tile 0"), rig.at("Tile 1"));
    rig.click("Turn clockwise");
    rig.tap(rig.cell(0, 0));
    rig.click("Turn clockwise");
    rig.tap(rig.cell(1, 0));
    assert_eq!(rig.written("layers[0].cells"), r#"["0/hd 1/hv 0/hv", "1/hd"]"#);
}

#[test]
fn a_terrain_joins_up_and_is_mended_where_it_is_erased() {
    for (legend, rows) in [("", r#"["57.57"]"#), (r#""r": { "terrain": "road" }"#, r#"["rr.rr"]"#)] {
        let mut rig = painter(legend, "");
        rig.click("road");
        rig.drag(rig.cell(0, 0), rig.cell(4, 0));
        rig.expect_cooked("Ground", "56667. ...... ...... ......");
        rig.press(Modifiers::NONE, Key::X);
        rig.tap(rig.cell(2, 0));
        rig.expect_cooked("Ground", "57.57. ...... ...... ......");
        assert_eq!(rig.written("layers[0].rows"), rows);
    }
}

#[test]
fn a_new_map_gets_a_tileset_and_a_layer_to_paint_on() {
    let mut rig =
        Rig::with_files(&[("main.scene.json", scene("").as_bytes()), ("sheet.svg", SHEET.as_bytes())]);
    rig.click("Tiles tab");
    rig.click("New map");
    rig.press(Modifiers::NONE, Key::Enter);
    rig.wait_until("the map is placed", |rig| rig.has("Add tileset"));
    rig.click("Add tileset");
    rig.press(Modifiers::NONE, Key::Enter);
    rig.press(Modifiers::NONE, Key::Enter);
    rig.wait_until("the palette shows", |rig| rig.has("Tile 7"));
    rig.click("Add layer");
    rig.press(Modifiers::NONE, Key::Enter);
    rig.wait_until("the layer is listed", |rig| rig.has("Layer 2"));

    rig.click("Make all of Layer 2 solid");
    rig.click("Lower layer");
    rig.tap(rig.at("Tile 7"));
    rig.tap(rig.cell(0, 0));
    assert_eq!([rig.written("layers[0].name"), rig.written("layers[0].solid")], ["\"Layer 2\"", "true"]);
    assert_eq!(rig.written("layers[0].rows[9]"), "\"................7\"");
}
