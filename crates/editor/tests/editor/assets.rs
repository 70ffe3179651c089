use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, Modifiers};
use wigeon::assets::kinds::Texture;
use wigeon::model::Material;

use crate::inspector::SVG;
use crate::support::{Rig, scene, write};

fn pond() -> Rig {
    let main = scene(r#"{ "id": "duck", "components": { "Sprite": { "texture": "duck.svg" } } }"#);
    Rig::with_files(&[
        ("main.scene.json", main.as_bytes()),
        ("duck.svg", SVG),
        ("art/reeds/reed.svg", SVG),
        ("swap.luau", b"local Swap = {}\nSwap.other = \"duck.svg\"\nreturn Swap"),
        (
            "gold.material.json",
            b"{\n  // Shiny\n  \"format\": 1, \"textures\": { \"color\": \"duck.svg\" } }",
        ),
    ])
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the editor reads by path".into())
    }
}

#[test]
fn folders_are_browsed_and_a_search_looks_into_all() {
    let mut rig = pond();
    assert!(rig.has("duck.svg") && !rig.has("reed.svg"));
    rig.double_click("art");
    rig.double_click("reeds");
    assert!(rig.has("reed.svg") && !rig.has("duck.svg"));
    rig.click("Go to assets");
    rig.enter("Search assets by name or kind", "texture");
    assert!(rig.has("reed.svg") && rig.has("duck.svg") && !rig.has("swap.luau"));
}

#[test]
fn files_from_the_desktop_are_copied_in_and_replace_nothing() {
    let mut rig = pond();
    let outside = rig.folder.path().join("desktop");
    write(&outside.join("duck.svg"), &[SVG, b"\n"].concat());
    write(&outside.join("frogs/frog.svg"), SVG);
    rig.ui.input_mut().dropped_files =
        ["duck.svg", "frogs"].map(|name| Arc::new(Dropped(outside.join(name))) as _).into();
    rig.wait_until("they are listed", |rig| rig.has("duck_2.svg") && rig.has("frogs"));
    assert!(rig.read("duck.svg").as_bytes() == SVG && rig.file("frogs/frog.svg").exists());
    rig.undo();
    assert!(
        !rig.file("duck_2.svg").exists() && !rig.file("frogs").exists() && outside.join("frogs").exists()
    );
}

#[test]
fn a_picture_dragged_into_the_scene_becomes_a_sprite_of_its_shape() {
    let mut rig = pond();
    rig.drag(rig.at("duck.svg"), rig.at("The scene's root"));
    let id = rig.workspace().id_of(rig.workspace().selection().primary().unwrap()).unwrap();
    assert_eq!(rig.field(&id, "Sprite"), r#"{"size": [2, 1], "texture": "duck.svg"}"#);
}

#[test]
fn a_move_mends_references_keeps_unsaved_edits_and_can_be_undone() {
    let mut rig = pond();
    rig.select(&["duck"]);
    rig.enter("Layer", "5");
    rig.drag(rig.at("duck.svg"), rig.at("Folder art"));
    assert_eq!(rig.field("duck", "Sprite"), r#"{"layer": 5, "texture": "art/duck.svg"}"#);
    assert!(
        rig.read("gold.material.json").contains("art/duck.svg")
            && !rig.read("main.scene.json").contains("layer")
    );
    rig.undo();
    assert_eq!(rig.field("duck", "Sprite"), r#"{"layer": 5, "texture": "duck.svg"}"#);
    assert!(rig.file("duck.svg").exists());
}

fn rename(rig: &mut Rig, from: &str, to: &str) {
    rig.click(from);
    rig.press(Modifiers::NONE, Key::F2);
    rig.type_in(to);
    rig.wait_until("it is listed", |rig| rig.has(to) && !rig.has("OK"));
}

#[test]
fn a_move_reaches_unsaved_edits_and_their_journal_and_is_one_step() {
    let mut rig = pond();
    let (filed, opened) = (rig.read("main.scene.json"), rig.text());
    rig.select(&["duck"]);
    rig.press(Modifiers::COMMAND, Key::D);
    rig.enter("Layer", "5");
    let edited = rig.text();
    rename(&mut rig, "duck.svg", "goose.svg");
    let moved = edited.replace("duck.svg", "goose.svg");
    assert_eq!(rig.text(), moved);

    rig.undo();
    assert_eq!(rig.text(), edited);
    (0..2).for_each(|_| rig.undo());
    assert!(rig.text() == opened && rig.has("Scene main") && rig.read("main.scene.json") == filed);
    (0..3).for_each(|_| rig.press(Modifiers::COMMAND, Key::Y));
    assert!(rig.text() == moved && rig.file("goose.svg").exists());

    let mut rig = rig.reopen();
    rig.click("Recover");
    assert!(rig.text() == moved && !rig.has("Merge both"));
}

#[test]
fn a_move_leaves_a_saved_scene_as_it_was_typed() {
    let mut rig = pond();
    let filed = rig.read("main.scene.json");
    rename(&mut rig, "duck.svg", "goose.svg");
    assert!(rig.has("Scene main") && rig.text().contains("goose.svg"));
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.read("main.scene.json"), filed.replace("duck.svg", "goose.svg"));
}

#[test]
fn an_empty_folder_can_be_renamed() {
    let mut rig = pond();
    rig.command("New folder");
    rig.type_in("props");
    rig.wait_until("it is listed", |rig| rig.has("props"));
    rename(&mut rig, "props", "scenery");
    assert!(rig.file("scenery").is_dir() && !rig.file("props").exists());
    rig.undo();
    assert!(rig.file("props").is_dir() && !rig.file("scenery").exists());
}

#[test]
fn renaming_an_open_scene_takes_its_tab_and_the_project_s_start_along() {
    let mut rig = pond();
    rig.click("main.scene.json");
    rig.press(Modifiers::NONE, Key::F2);
    rig.type_in("duck.svg");
    assert!(rig.has("OK"), "a name that is taken is refused");
    rig.enter("Name", "levels/first.scene.json");
    assert!(rig.has("Scene first"));
    assert!(rig.read("../wigeon.toml").contains("levels/first.scene.json"));
}

#[test]
fn deleting_takes_the_settings_along_and_can_be_undone() {
    let mut rig = pond();
    write(&rig.file("duck.svg.meta"), b"{}");
    rig.click("duck.svg");
    rig.click_with(Modifiers::COMMAND, "swap.luau");
    rig.press(Modifiers::NONE, Key::Delete);
    let files = ["duck.svg", "duck.svg.meta", "swap.luau"];
    assert_eq!(files.map(|file| rig.file(file).exists()), [false; 3]);
    assert!(rig.says("Moved 2 assets to the trash"));
    rig.undo();
    assert_eq!(files.map(|file| rig.file(file).exists()), [true; 3]);
}

#[test]
fn uses_are_found_in_scenes_scripts_and_materials_and_lead_there() {
    let mut rig = pond();
    rig.click("duck.svg");
    rig.click("Find uses");
    rig.wait_until("the search is over", |rig| rig.has("swap.luau:2"));
    assert!(rig.has("gold.material.json:3"));
    rig.click("duck");
    assert_eq!(rig.workspace().selection().primary(), Some(rig.entity("duck")));
}

#[test]
fn an_import_setting_is_saved_and_recooked_and_its_file_goes_when_it_is_reset() {
    let mut rig = pond();
    let assets = rig.workspace().assets().clone();
    let texture = assets.load::<Texture>("duck.svg").unwrap();
    rig.click("duck.svg");
    assert!(!rig.file("duck.svg.meta").exists());
    rig.click("Has max size");
    rig.enter("Max size", "50");
    rig.wait_until("it is cooked again", |_| assets.get(&texture).unwrap().stored_size().x.abs_diff(50) <= 2);
    rig.click("Reset Max size");
    assert!(!rig.file("duck.svg.meta").exists());
    rig.undo();
    assert!(rig.read("duck.svg.meta").contains("\"max_size\": 50"));
}

#[test]
fn a_material_follows_a_drag_at_once_and_is_written_once_with_its_comments() {
    let mut rig = pond();
    let (assets, before) = (rig.workspace().assets().clone(), rig.read("gold.material.json"));
    let material = assets.load::<Material>("gold.material.json").unwrap();
    let values = assets.get(&material).unwrap().values.clone();
    rig.click("gold.material.json");
    let from = rig.at("Metallic");
    rig.ui.drag_at(from);
    rig.ui.hover_at(from + egui::vec2(300.0, 0.0));
    rig.settle();
    assert!(assets.get(&material).unwrap().values != values && rig.read("gold.material.json") == before);
    rig.ui.drop_at(from);
    rig.settle();
    let after = rig.read("gold.material.json");
    assert!(
        after.contains("\"metallic\": 1")
            && after.contains("// Shiny")
            && after.contains("\"color\": \"duck.svg\"")
    );
    rig.undo();
    assert_eq!(rig.read("gold.material.json"), before);
}

#[test]
fn a_material_with_its_own_shader_shows_that_shader_s_values() {
    let shader = b"#include \"engine/sprite_material.wgsl\"\nstruct Values { glow: f32 }\n@group(3) @binding(0) var<uniform> values: Values;\nfn sprite(in: SpritePixel) -> vec4f { return vec4(values.glow); }";
    let mut rig = Rig::with_files(&[
        ("glow.wgsl", shader),
        ("glow.material.json", br#"{ "format": 1, "shader": "glow.wgsl" }"#),
    ]);
    rig.click("glow.material.json");
    rig.enter("Glow", "0.5");
    assert!(rig.read("glow.material.json").contains("\"glow\": 0.5"));
}

#[test]
fn a_sprite_sheet_plays_until_it_is_paused() {
    let sheet = br#"{ "format": 1, "texture": "duck.svg", "cell": [50, 100] }"#;
    let mut rig = Rig::with_files(&[("duck.svg", SVG), ("duck.sheet.json", sheet)]);
    rig.click("duck.sheet.json");
    rig.wait_until("the sheet is loaded", |rig| rig.has("Frames: 4"));
    rig.click("Play the animation");
    assert!(rig.ui.try_run().is_err(), "it keeps asking for frames");
    rig.click("Pause the animation");
    rig.wait_until("all is loaded", |rig| !rig.ui.state().is_loading());
    assert!(rig.ui.try_run().is_ok());
}

#[test]
fn new_scripts_materials_and_folders_cook() {
    let mut rig = pond();
    for (command, name, made) in [
        ("New script", "9 lives", "9 lives.luau"),
        ("New material", "tin", "tin.material.json"),
        ("New folder", "maps", "maps"),
    ] {
        rig.command(command);
        rig.type_in(name);
        rig.wait_until("it is listed", |rig| rig.has(made));
    }
    let assets = rig.workspace().assets();
    assert!(
        assets.load::<wigeon::script::Module>("9 lives.luau").is_ok()
            && assets.load::<Material>("tin.material.json").is_ok()
    );
}

#[test]
fn undo_takes_back_work_on_files_and_on_the_scene_in_the_order_in_which_it_was_done() {
    let mut rig = pond();
    let state = |rig: &Rig| (rig.field("duck", "Sprite.layer"), rig.file("swap.luau").exists());
    let mut states = vec![state(&rig)];
    rig.click("duck");
    rig.enter("Layer", "1");
    states.push(state(&rig));
    rig.click("swap.luau");
    rig.press(Modifiers::NONE, Key::Delete);
    states.push(state(&rig));
    rig.enter("Layer", "2");
    states.push(state(&rig));
    rig.click("duck.svg");
    for at in [2, 1, 0] {
        rig.undo();
        assert_eq!(state(&rig), states[at]);
    }
    for at in [1, 2, 3] {
        rig.press(Modifiers::COMMAND, Key::Y);
        assert_eq!(state(&rig), states[at]);
    }
}

#[test]
fn a_sound_plays_to_its_end() {
    let mut rig =
        Rig::with_files(&[("gulp.wav", include_bytes!("../../../cli/templates/2d/assets/gulp.wav"))]);
    rig.click("gulp.wav");
    rig.wait_until("it is loaded", |rig| rig.has("Play the sound"));
    rig.click("Play the sound");
    assert!(rig.has("Stop the sound"));
    rig.wait_until("it has ended", |rig| rig.has("Play the sound"));
}

#[test]
fn undo_leaves_a_new_script_alone_once_it_has_been_written_in_outside() {
    let mut rig = pond();
    rig.click("duck");
    rig.enter("Layer", "1");
    rig.command("New script");
    rig.type_in("dive");
    write(&rig.file("dive.luau"), b"return { depth = 3 }");
    rig.undo();
    assert!(rig.says("left as it is") && rig.read("dive.luau") == "return { depth = 3 }");
    rig.undo();
    assert_eq!(rig.field("duck", "Sprite.layer"), "null");
}
