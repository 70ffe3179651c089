//! Nothing is lost.

use std::fs;
use std::rc::Rc;

use egui::{Key, Modifiers, ViewportEvent, ViewportId, vec2};

use crate::support::{Rig, scene, write};

const MAIN: &str = "main.scene.json";
const DUCK: &str = r#"{ "id": "duck", "components": { "Sprite": {} } }"#;

fn edited() -> Rig {
    let mut rig = Rig::with_scene(DUCK);
    rig.select(&["duck"]);
    rig.enter("Layer", "5");
    rig
}

fn save(rig: &mut Rig) {
    rig.press(Modifiers::COMMAND, Key::S);
}

fn close_window(rig: &mut Rig) {
    rig.ui.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    rig.settle();
}

#[test]
fn an_untouched_scene_saves_byte_for_byte_and_one_value_changes_one_line() {
    let typed = "\u{feff}// The pond\r\n{ format: 1, entities: [ { id: 'duck', components: { Sprite: { layer: 1.0 }, Quacker: {} } }, ] }";
    let mut rig = Rig::with_files(&[(MAIN, typed.as_bytes())]);
    rig.select(&["duck"]);
    rig.enter("Layer", "2");
    rig.undo();
    save(&mut rig);
    assert_eq!(rig.read(MAIN), typed);

    let [before, after] = ["3", "4"].map(|layer| {
        rig.enter("Layer", layer);
        save(&mut rig);
        rig.read(MAIN)
    });
    assert_eq!(before.lines().zip(after.lines()).filter(|(a, b)| a != b).count(), 1);
    assert!(after.contains("// The pond") && after.contains("Quacker"));
}

#[test]
fn closing_asks_about_unsaved_edits() {
    let mut rig = edited();
    assert!(rig.has("Scene main (unsaved)"));
    rig.press(Modifiers::COMMAND, Key::W);
    rig.click("Cancel");
    close_window(&mut rig);
    rig.press(Modifiers::NONE, Key::Escape);
    assert!(!rig.ui.state().has_closed());
    close_window(&mut rig);
    rig.click("Save all");
    assert!(rig.ui.state().has_closed() && rig.read(MAIN).contains("\"layer\": 5"));
}

#[test]
fn edits_that_were_discarded_on_purpose_are_not_offered_again() {
    let mut rig = edited();
    close_window(&mut rig);
    rig.click("Don't save");
    assert!(!rig.reopen().has("Recover"));
}

#[test]
fn after_a_kill_the_edits_are_offered_until_they_are_saved_or_discarded() {
    let mut rig = edited().reopen();
    rig.click("Ask next time");
    let mut rig = rig.reopen();
    rig.click("Recover");
    let mut rig = rig.reopen();
    rig.click("Recover");
    assert!(rig.field("duck", "Sprite.layer") == "5" && rig.has("Scene main (unsaved)"));
    let mut rig = rig.reopen();
    rig.click("Discard");
    assert!(!rig.reopen().has("Recover"));
}

#[test]
fn a_kill_in_mid_drag_or_mid_line_loses_only_the_last_moment() {
    let mut rig = edited();
    let (from, unsaved) = (rig.at("Position X"), rig.folder.path().join("game/.wigeon/editor/unsaved"));
    let journal = unsaved
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path())
        .find(|it| it.extension().unwrap() == "edits")
        .unwrap();
    rig.ui.drag_at(from);
    (1..=10).for_each(|step| rig.ui.hover_at(from + vec2(10.0 * step as f32, 0.0)));
    rig.wait_until("the drag is written", |_| fs::read_to_string(&journal).unwrap().contains("[1, 0, 0]"));
    fs::write(&journal, fs::read_to_string(&journal).unwrap() + "\n{ \"format\": 1, \"sce").unwrap();
    let mut rig = rig.reopen();
    rig.click("Recover");
    assert_eq!(
        [rig.field("duck", "Sprite.layer"), rig.field("duck", "Transform.position")],
        ["5", "[1, 0, 0]"]
    );
}

#[test]
fn edits_that_a_kill_in_mid_recovery_left_twice_come_back_once() {
    let rig = edited();
    let folder = rig.folder.clone();
    drop(rig);
    let unsaved: Vec<_> = folder.path().join("game/.wigeon/editor/unsaved").read_dir().unwrap().collect();
    for file in unsaved.into_iter().map(|entry| entry.unwrap().path()) {
        fs::copy(&file, file.with_file_name("again").with_extension(file.extension().unwrap())).unwrap();
    }
    let mut rig = Rig::open(folder);
    (0..2).for_each(|_| rig.click("Recover"));
    assert!(rig.has("Scene main (unsaved)") && rig.workspace().scene().title() == "main");
    save(&mut rig);
    assert!(rig.read(MAIN).contains("\"layer\": 5") && !rig.reopen().has("Recover"));
}

#[test]
fn edits_outlive_a_lost_graphics_device() {
    let mut rig = edited();
    rig.gpu.device().destroy();
    rig.gpu.wait();
    assert!(rig.gpu.check().is_err());
    rig.enter("Layer", "6");
    let folder = rig.folder.clone();
    drop(rig);

    // Each thread has a device of its own.
    let folder = Rc::into_inner(folder).unwrap();
    let recover = move || {
        let mut rig = Rig::open(folder.into());
        rig.click("Recover");
        rig.field("duck", "Sprite.layer")
    };
    assert_eq!(std::thread::spawn(recover).join().unwrap(), "6");
}

#[test]
fn a_scene_that_never_had_a_file_is_recovered_too() {
    let mut rig = Rig::with_scene(DUCK);
    rig.click("New scene");
    rig.command("Create empty");
    let (text, mut rig) = (rig.text(), rig.reopen());
    rig.click("Recover");
    assert!(rig.text() == text && rig.has("Scene Untitled (unsaved)"));
}

#[test]
fn a_second_editor_leaves_the_first_one_s_edits_alone() {
    let first = edited();
    assert!(!Rig::open(first.folder.clone()).has("Recover"));
    assert!(first.reopen().has("Recover"));
}

#[test]
fn recovered_edits_merge_with_a_file_that_has_changed_since() {
    let rig = edited();
    let (folder, file) = (rig.folder.clone(), rig.file(MAIN));
    drop(rig);
    write(&file, scene(&format!(r#"{DUCK}, {{ "id": "frog" }}"#)).as_bytes());
    let mut rig = Rig::open(folder);
    rig.click("Recover");
    rig.click("Merge both");
    assert!(rig.has("frog") && rig.field("duck", "Sprite.layer") == "5");
}

#[test]
fn a_changed_file_reloads_and_that_can_be_undone() {
    let mut rig = Rig::with_scene(DUCK);
    let (before, changed) = (rig.text(), scene(r#"/* new */ { "id": "frog" }"#));
    write(&rig.file(MAIN), changed.as_bytes());
    rig.settle();
    assert!(rig.has("frog") && !rig.has("duck") && rig.has("Scene main"));
    save(&mut rig);
    assert_eq!(rig.read(MAIN), changed);
    rig.undo();
    assert!(rig.text() == before && rig.has("Scene main (unsaved)"));
}

#[test]
fn a_changed_file_with_unsaved_edits_asks() {
    for (choice, has_frog, layer) in
        [("Merge both", true, "5"), ("Keep mine", false, "5"), ("Take the file's", true, "null")]
    {
        let mut rig = edited();
        write(&rig.file(MAIN), scene(&format!(r#"{DUCK}, {{ "id": "frog" }}"#)).as_bytes());
        rig.settle();
        rig.click(choice);
        assert_eq!((rig.has("frog"), &*rig.field("duck", "Sprite.layer")), (has_frog, layer), "{choice}");
        assert_eq!(rig.workspace().scene().is_unsaved(), layer == "5", "{choice}");
    }
}

#[test]
fn a_file_that_was_broken_or_deleted_outside_is_not_written_over_unasked() {
    let mut rig = Rig::with_scene(DUCK);
    write(&rig.file(MAIN), b"<<<<<<< HEAD\n");
    rig.settle();
    save(&mut rig);
    assert!(rig.has("duck") && rig.has("Save over it") && rig.read(MAIN).starts_with('<'));
    rig.click("Cancel");
    fs::remove_file(rig.file(MAIN)).unwrap();
    rig.settle();
    assert!(rig.has("Scene main (unsaved)"));
    save(&mut rig);
    assert_eq!(rig.read(MAIN), scene(DUCK));
}

#[test]
fn a_failed_save_keeps_the_file_and_the_edits_and_says_so() {
    let mut rig = edited();
    let mut permissions = rig.file(MAIN).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(rig.file(MAIN), permissions).unwrap();
    close_window(&mut rig);
    rig.click("Save all");
    assert!(rig.says("the scene was not saved") && rig.has("Scene main (unsaved)"));
    assert!(!rig.ui.state().has_closed() && rig.read(MAIN) == scene(DUCK));
}

#[test]
fn broken_files_of_every_kind_can_be_opened_and_looked_at() {
    let main = scene(
        r#"{ "id": "duck", "components": { "Sprite": { "texture": "bad.png", "material": "bad.material.json" }, "Model": { "source": "bad.glb" } } },
           { "id": "spinner", "components": { "Script": [{ "source": "spin.luau" }, { "source": "bad.luau" }, 7] } },
           { "id": "nest", "prefab": "bad.scene.json" }"#,
    );
    let mut files =
        vec![(MAIN, main.as_bytes()), ("spin.luau", b"while true do end"), ("bad.png.meta", b"[")];
    let broken = [
        "bad.png",
        "bad.glb",
        "bad.luau",
        "bad.wgsl",
        "bad.wav",
        "bad.ttf",
        "bad.material.json",
        "bad.scene.json",
    ];
    files.extend(broken.map(|name| (name, &b"{ not what it says"[..])));
    let mut rig = Rig::with_files(&files);
    rig.click("duck");
    rig.click("spinner");
    assert!(rig.says("spin.luau") && rig.says("bad.luau:1"));
    rig.click("nest");
    assert!(rig.says("cannot be read"));
    for name in broken {
        rig.click(name);
        assert!(rig.has("Find uses"), "{name}");
    }
    rig.double_click("bad.scene.json");
    assert!(rig.workspace().scene().title() == "main" && !rig.workspace().scene().is_unsaved());
}

#[test]
fn what_is_being_typed_when_the_window_closes_is_entered() {
    let mut rig = Rig::with_scene(DUCK);
    rig.select(&["duck"]);
    rig.click("Layer");
    rig.ui.event(egui::Event::Text("5".into()));
    rig.settle();
    close_window(&mut rig);
    rig.click("Save all");
    assert!(rig.ui.state().has_closed() && rig.read(MAIN).contains("\"layer\": 5"));

    let mut rig =
        Rig::with_files(&[(MAIN, scene(DUCK).as_bytes()), ("gold.material.json", b"{ format: 1 }")]);
    rig.click("gold.material.json");
    rig.click("Metallic");
    rig.ui.event(egui::Event::Text("0.75".into()));
    rig.settle();
    close_window(&mut rig);
    assert!(rig.ui.state().has_closed() && rig.read("gold.material.json").contains("0.75"));
}
