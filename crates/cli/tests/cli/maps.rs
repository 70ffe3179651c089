//! Maps in a project: their objects, the script library, and the commands that touch their files.

use crate::content::{BLACK, GREEN, RED, entity, placed, prefab, project, square};
use crate::run::{play, screenshot};
use crate::sandbox::Sandbox;

const LEVEL: &str = r#"<map orientation="orthogonal" width="4" height="3" tilewidth="8" tileheight="8">
 <tileset firstgid="1" source="land.tsx"/>
 <layer name="Ground" width="4" height="3"><data encoding="csv">0,0,0,0, 0,1,0,0, 1,1,1,1</data></layer>
 <objectgroup name="Things" offsetx="80">
  <object id="1" name="Door" type="door" x="8" y="8" width="16" height="8" rotation="90">
   <properties><property name="to" type="object" value="2"/><property name="sensor" type="bool" value="true"/></properties>
  </object>
  <object id="2" template="coin.tx" x="32" y="16"/>
  <object id="3" name="Torch" gid="2147483650" x="0" y="32" width="16" height="16"/>
  <object id="4" name="Ramp" type="rock" x="0" y="80"><polygon points="0,0 32,0 32,-32 16,-8"/></object>
 </objectgroup>
</map>"#;

const LAND: &str = r#"<tileset name="land" tilewidth="8" tileheight="8">
 <tile id="0" type="rock"><image source="art/red.svg"/><properties><property name="hardness" type="int" value="3"/></properties></tile>
 <tile id="1"><image source="art/red.svg"/><animation><frame tileid="1" duration="500"/><frame tileid="2" duration="500"/></animation></tile>
 <tile id="2" type="moss"><image source="art/green.svg"/></tile>
</tileset>"#;

const COIN: &str = r#"<template><object type="coin"><properties><property name="worth" type="int" value="5"/></properties><point/></object></template>"#;

/// The map's top left corner is in the middle of the picture.
fn game() -> Sandbox {
    let sandbox = project(&[placed("level", 0.0, "level.tmx")]);
    sandbox.write("assets/level.tmx", LEVEL).write("assets/land.tsx", LAND).write("assets/coin.tx", COIN);
    sandbox
        .write("assets/level.tmx.meta", r#"{ "solid": ["rock"], "prefabs": { "coin": "coin.scene.json" } }"#);
    sandbox.write("assets/coin.scene.json", prefab(&[crate::content::plain("disc", 0.0, GREEN)]));
    sandbox.write("assets/art/red.svg", square(RED)).write("assets/art/green.svg", square(GREEN));
    sandbox
}

#[track_caller]
fn assert_shows_level(sandbox: &Sandbox) {
    assert!(!play(sandbox, 0, &[]).contains("warning"));
    let picture = screenshot(sandbox);
    assert_eq!([[55, 65], [65, 65], [85, 75]].map(|[x, y]| picture.pixel(x, y)), [BLACK, RED, RED]);
}

#[test]
fn objects_become_entities_and_scripts_read_edit_and_search_the_map() {
    let sandbox = game();
    sandbox.write("tests/maps.luau", include_str!("maps.luau"));
    sandbox.expect(0, &["check", "--strict"]);
    assert!(sandbox.expect(0, &["test"]).stdout.contains("7 passed"));
}

#[test]
fn a_placed_map_is_drawn_and_follows_a_change_to_its_tileset() {
    let sandbox = game();
    assert_shows_level(&sandbox);
    sandbox.write("assets/land.tsx", LAND.replace("red.svg", "green.svg"));
    play(&sandbox, 0, &[]);
    assert_eq!(screenshot(&sandbox).pixel(65, 65), GREEN);
}

#[test]
fn moving_a_map_its_tileset_or_a_picture_mends_the_paths_between_them() {
    let sandbox = game();
    for [from, to] in [
        ["level.tmx", "maps/a/one.tmx"],
        ["land.tsx", "sets/R&D.tsx"],
        ["art/red.svg", "red.svg"],
        ["coin.scene.json", "gold.scene.json"],
    ] {
        sandbox.expect(0, &["mv", &format!("assets/{from}"), &format!("assets/{to}")]);
    }
    let map = sandbox.read("assets/maps/a/one.tmx");
    assert_eq!(map, LEVEL.replace("land.tsx", "../../sets/R&amp;D.tsx").replace("coin.tx", "../../coin.tx"));
    assert!(sandbox.read("assets/sets/R&D.tsx").contains(r#"source="../red.svg""#));
    assert_shows_level(&sandbox);
}

#[test]
fn a_map_in_no_project_is_drawn_with_pictures_from_a_folder_above_its_own() {
    let sandbox = Sandbox::new();
    sandbox
        .write("maps/level.tmx", LEVEL.replace("land.tsx", "../land.tsx"))
        .write("maps/coin.tx", COIN)
        .write("land.tsx", LAND);
    sandbox.write("art/red.svg", square(RED)).write("art/green.svg", square(GREEN));
    sandbox.expect(0, &["inspect", "maps/level.tmx", "--png", "shot.png"]);
    assert_eq!(screenshot(&sandbox).pixel(12, 12), RED);
}

#[test]
fn fmt_gives_each_row_of_a_map_its_own_line_and_lines_up_the_columns() {
    let sandbox = project(&[]);
    let map = r#"{ "layers": [{ "cells": ["0 . 0/h", "0/v 0 ."], "name": "A" }], "tilesets": [{ "image": "red.svg", "tile_size": [8, 8] }] }"#;
    sandbox.write("assets/a.tilemap.json", map).write("assets/red.svg", square(RED)).expect(0, &["fmt"]);
    let text = sandbox.read("assets/a.tilemap.json");
    assert!(text.contains("\"  0   . 0/h\",\n") && text.contains("\"0/v   0   .\"\n"), "{text}");
    sandbox.expect(0, &["check", "--strict"]);
}

#[test]
fn a_negative_size_is_refused() {
    let sandbox = game();
    for sized in [r#"orthogonal" width=""#, r#""Ground" width=""#] {
        sandbox.write("assets/level.tmx", LEVEL.replace(sized, &format!("{sized}-")));
        let said = sandbox.expect(1, &["cook"]).stderr;
        assert!(said.contains("level.tmx:") && said.contains("`width` is -4"), "{said}");
    }
}

#[test]
fn layers_and_tiles_that_a_tilemap_names_and_its_map_lacks_get_a_warning() {
    let sandbox = game();
    for (fields, warning) in [
        (
            r#""edits": [["Ground", 1, 0, ". 2 9"]]"#,
            "`Tilemap.edits` of level.tmx: layer `Ground`, cell (3, 0)",
        ),
        (r#""edits": [["Grond", 1, 0, "2"]]"#, "did you mean `Ground`"),
        (r#""layers": { "Grund": { "visible": false } }"#, "`Tilemap.layers` of level.tmx"),
    ] {
        let fields = serde_json::from_str(&format!(r#"{{ "source": "level.tmx", {fields} }}"#)).unwrap();
        sandbox.write("assets/main.scene.json", prefab(&[entity("map", 0.0, "Tilemap", fields)]));
        let said = play(&sandbox, 0, &[]);
        assert_eq!(said.matches(warning).count(), 1, "{said}");
    }
}

#[test]
fn a_legend_overrides_its_prefab_as_a_scene_does() {
    let sandbox = game();
    let map = |entity: &str| {
        let coin = format!(
            r#"{{ "prefab": "coin.scene.json", "overrides": {{ "{entity}": {{ "name": "Lucky" }} }} }}"#
        );
        format!(r#"{{ "legend": {{ "o": {coin} }}, "layers": [{{ "name": "A", "rows": [".o"] }}] }}"#)
    };
    sandbox.write("assets/main.scene.json", prefab(&[placed("level", 0.0, "a.tilemap.json")]));
    sandbox.write("tests/lucky.luau", "test.step() assert(world.find('Lucky').Sprite)");
    sandbox.write("assets/a.tilemap.json", map("disc")).expect(0, &["test"]);
    let said = sandbox.write("assets/a.tilemap.json", map("disk")).expect(1, &["check", "--strict"]).stderr;
    assert!(said.contains("a.tilemap.json") && said.contains("disk"), "{said}");
}

/// A coin with a script, within a purse, which the scene and a map's legend each place with `overrides`.
fn purses(overrides: &str) -> Sandbox {
    let sandbox = game();
    let placement = format!(r#""prefab": "purse.scene.json", "overrides": {{ "coin/disc": {overrides} }}"#);
    let scene = |entity: &str| format!(r#"{{ "format": 1, "entities": [{{ {entity} }}] }}"#);
    let disc = r#""id": "disc", "components": { "Sprite": {}, "Script": { "source": "coin.luau" } }"#;
    sandbox.write("assets/coin.luau", "return { worth = 1, ring = field.asset() }");
    sandbox.write("assets/coin.scene.json", scene(disc));
    sandbox.write("assets/purse.scene.json", scene(r#""id": "coin", "prefab": "coin.scene.json""#));
    sandbox.write("assets/main.scene.json", scene(&format!(r#""id": "purse", {placement}"#)));
    let layers = r#""layers": [{ "name": "A", "rows": ["o"] }]"#;
    sandbox
        .write("assets/a.tilemap.json", format!(r#"{{ "legend": {{ "o": {{ {placement} }} }}, {layers} }}"#));
    sandbox
}

#[test]
fn moving_a_file_mends_the_overrides_in_a_legend() {
    let sandbox = purses(
        r#"{ "Sprite": { "texture": "art/red.svg", "normal_map": "art/red.svg" },
             "Script": { "fields": { "ring": { "$asset": "art/red.svg" } } } }"#,
    );
    let before = sandbox.read("assets/a.tilemap.json");
    sandbox.expect(0, &["mv", "assets/art/red.svg", "assets/ruby.svg"]);
    assert_eq!(sandbox.read("assets/a.tilemap.json"), before.replace("art/red.svg", "ruby.svg"));
    sandbox.expect(0, &["check", "--strict"]);
}

#[test]
fn check_holds_overrides_against_the_script_that_the_prefab_names() {
    let said = purses(r#"{ "Script": { "fields": { "wroth": 2 } } }"#).expect(1, &["check"]).stderr;
    for file in ["a.tilemap.json:1:", "main.scene.json:1:"] {
        assert!(said.lines().any(|it| it.contains(file) && it.contains("did you mean `worth`")), "{said}");
    }
    let said = purses(r#"{ "Sprite": { "texture": "coin.luau" } }"#).expect(1, &["check"]).stderr;
    assert!(said.lines().any(|it| it.contains("a.tilemap.json:1:") && it.contains("not a")), "{said}");
}

#[test]
fn check_finds_a_misspelt_layer_in_a_navigation_bake() {
    let sandbox = project(&[entity("floor", 0.0, "Collider3d", serde_json::json!({}))]);
    let bake = r#"{ "format": 1, "scene": "main.scene.json", "radius": 0.05, "ignore": ["defualt"] }"#;
    let said = sandbox.write("assets/a.navmesh.json", bake).expect(1, &["check"]).stderr;
    assert!(said.contains("a.navmesh.json:1:") && said.contains("did you mean `default`"), "{said}");
}
