use std::rc::Rc;

use egui::{Key, Modifiers};
use tempfile::TempDir;
use wigeon_editor::{EditorDesc, Template};

use crate::support::{Rig, scene, write};

pub(crate) fn picker(folder: Rc<TempDir>) -> Rig {
    let template = |name: &str, about: &str| Template {
        name: name.into(),
        about: about.into(),
        make: Box::new(|folder| {
            wigeon_core::fs::write_atomic(folder.join("wigeon.toml"), "name = \"made\"\n")
        }),
    };
    let templates = vec![template("2D", "A small 2D game"), template("3D", "A small 3D game")];
    Rig::start(folder, |desc| EditorDesc { templates, ..desc })
}

fn two_scenes() -> Rig {
    let [main, cave] = [r#"{ "id": "duck" }"#, r#"{ "id": "bat" }"#].map(scene);
    Rig::with_files(&[("main.scene.json", main.as_bytes()), ("cave.scene.json", cave.as_bytes())])
}

#[test]
fn the_picker_makes_a_project_and_lists_it_next_time() {
    let folder = Rc::new(TempDir::new().unwrap());
    let mut rig = picker(folder.clone());
    rig.enter("Folder's path", &folder.path().display().to_string());
    rig.enter("Project's name", "marsh");
    rig.click("Create");
    rig.wait_until("it is open", |rig| rig.ui.state().workspace().is_some());
    rig.command("Close project");
    assert!(rig.has("Open marsh"));

    write(&folder.path().join("marsh/wigeon.toml"), b"name = ");
    let mut rig = picker(folder);
    rig.click("Open marsh");
    assert!(rig.says("wigeon.toml:1") && rig.has("Create"));
}

#[test]
fn each_tab_has_its_own_selection_and_steps_and_the_tabs_are_remembered() {
    let mut rig = two_scenes();
    rig.click("duck");
    rig.enter("Position X", "3");
    rig.press(Modifiers::COMMAND, Key::O);
    rig.type_in("cave");
    rig.undo();
    assert!(rig.has("bat") && rig.workspace().selection().is_empty());
    rig.click("Scene main (unsaved)");
    assert_eq!(rig.workspace().selection().primary(), Some(rig.entity("duck")));
    rig.click("Scene cave");
    rig.command("Save all");
    let rig = rig.reopen();
    assert!(rig.has("Scene main") && rig.workspace().scene().title() == "cave");
}

#[test]
fn a_new_scene_asks_for_a_name_that_is_free() {
    let mut rig = two_scenes();
    rig.click("File");
    rig.click("New scene");
    rig.command("Create empty");
    rig.press(Modifiers::COMMAND, Key::S);
    for (name, complaint) in [("cave", "is there already"), ("../out", "out"), (" ", "cannot be empty")] {
        rig.enter("Name", name);
        assert!(rig.says(complaint) && rig.has("OK"), "{name}");
    }
    rig.enter("Name", "levels/marsh");
    assert!(rig.has("Scene marsh") && rig.read("levels/marsh.scene.json").contains("Entity"));
}

#[test]
fn the_layout_is_remembered_and_can_be_reset() {
    let mut rig = two_scenes();
    rig.command("Show History");
    let mut rig = rig.reopen();
    assert!(rig.has("As it was opened"));
    rig.command("Reset layout");
    assert!(!rig.has("As it was opened"));

    write(
        &rig.folder.path().join("user/preferences.json"),
        br#"{ "format": 1, "layout": { "tree": 7 }, "zoom": 900 }"#,
    );
    assert!(rig.reopen().has("duck"));
}

#[test]
fn the_history_goes_to_any_step() {
    let mut rig = two_scenes();
    rig.click("duck");
    let texts = [("Position X", "1"), ("Scale X", "2"), ("Entity's name", "Drake")].map(|(field, text)| {
        rig.enter(field, text);
        rig.text()
    });
    rig.command("Show History");
    rig.click("Set position");
    assert_eq!(rig.text(), texts[0]);
    rig.click("Rename");
    assert_eq!(rig.text(), texts[2]);
    rig.click("As it was opened");
    assert!(!rig.workspace().scene().is_unsaved());
    rig.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(rig.text(), texts[0]);
}

#[test]
fn the_console_filters_and_its_links_lead_to_the_line() {
    let main = scene(r#"{ "id": "duck", "components": { "Quacker": {} } }"#);
    let mut rig =
        Rig::with_files(&[("main.scene.json", main.as_bytes()), ("duck.luau", b"local a = 1\nlocal = 2\n")]);
    rig.click("Show the console");
    assert!(rig.says("Quacker") && rig.says("duck.luau:2"));
    rig.click("Warnings");
    assert!(!rig.says("Quacker"));
    rig.click("Warnings");
    rig.enter("Filter messages", "luau");
    assert!(!rig.says("Quacker"));
    rig.click("duck.luau:2:7");
    assert!(rig.has("Line 2: local = 2"));
    write(&rig.file("duck.luau"), b"return {}");
    rig.wait_until("the mended file's error has gone", |rig| !rig.says("duck.luau:2"));
    rig.enter("Filter messages", " ");
    assert!(rig.says("Quacker"));
    rig.click("Clear the console");
    assert!(rig.has("No messages"));
}

#[test]
fn keys_that_are_typed_into_a_field_run_no_command() {
    let mut rig = two_scenes();
    rig.click("duck");
    rig.click("Search entities");
    rig.press(Modifiers::NONE, Key::Delete);
    rig.ui.event(egui::Event::Paste(scene(r#"{ "id": "bat" }"#)));
    rig.settle();
    assert!(!rig.workspace().scene().is_unsaved());
}

#[test]
fn an_idle_editor_asks_for_no_frame() {
    let mut rig = Rig::with_copy_of("examples/playground");
    let first = rig.workspace().world().roots().next();
    rig.workspace_mut().selection_mut().set(first);
    rig.click("Search entities");
    rig.wait_until("all is loaded", |rig| !rig.ui.state().is_loading());
    rig.ui.run_steps(100);
    assert_eq!(
        rig.ui.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}

#[test]
fn a_panel_that_is_dragged_elsewhere_stays_there_and_all_can_be_closed_and_opened_again() {
    let mut rig = two_scenes();
    let (from, to) = (rig.at("Console tab"), rig.at("duck") + egui::vec2(0.0, 200.0));
    rig.ui.hover_at(from);
    rig.ui.drag_at(from);
    (1..=4).for_each(|step| rig.ui.hover_at(from.lerp(to, step as f32 / 4.0)));
    // The dock holds on to its last target for a moment.
    rig.ui.run_steps(40);
    rig.screenshot("docking");
    rig.ui.drop_at(to);
    rig.settle();
    let (moved, mut rig) = (rig.at("Console tab"), rig.reopen());
    assert_eq!((moved.y, moved), (rig.at("Hierarchy tab").y, rig.at("Console tab")));

    let titles = [
        "Console",
        "Hierarchy",
        "Inspector",
        "History",
        "Assets",
        "Scene",
        "Game",
        "Tiles",
        "Profiler",
        "Network",
    ];
    for title in titles {
        rig.right_click(&format!("{title} tab"));
        rig.click("Close");
        assert!(!rig.has(&format!("{title} tab")));
    }
    rig.click("Window");
    rig.click("Hierarchy");
    assert!(rig.has("duck"));
}
