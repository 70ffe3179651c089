//! An editor that is killed, runs out of disk, or is handled at random for a long time.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use egui::{Key, Modifiers};
use tempfile::TempDir;
use wigeon::data::Value;
use wigeon::math::Rng;
use wigeon::scene::Document;
use wigeon_editor::EditorDesc;
use wigeon_testing::{SmallDisk, kill_at_random, size, tell, this_test};

use crate::support::{Rig, scene, write};

const MAIN: &str = "game/assets/main.scene.json";

/// Its duck counts edits in its layer. The comment makes the scene take several blocks of a disk.
fn make_project(folder: &Path) {
    let duck = r#"{ "id": "duck", "components": { "Sprite": {} } }"#;
    write(&folder.join("game/wigeon.toml"), b"start_scene = \"main.scene.json\"\n");
    write(&folder.join(MAIN), format!("// {}\n{}", "quack ".repeat(3000), scene(duck)).as_bytes());
}

/// Starts an editor, and takes all that it offers to recover.
fn open(folder: &Path) -> Rig {
    let (project, data_folder) = (Some(folder.join("game")), Some(folder.join("user")));
    let scratch = Rc::new(TempDir::new_in(folder).unwrap());
    let mut rig = Rig::start(scratch, |desc| EditorDesc { project, data_folder, ..desc });
    rig.wait_until("the project is open", |rig| rig.ui.state().workspace().is_some());
    while let Some(answer) = ["Recover", "Keep mine"].into_iter().find(|answer| rig.has(answer)) {
        rig.click(answer);
    }
    rig
}

fn count_in(document: &Document) -> u64 {
    let sprite = document.get("duck").unwrap().components.get("Sprite").unwrap();
    sprite.get("layer").map_or(0, |layer| layer.as_i64().unwrap() as u64)
}

fn shown(rig: &Rig) -> u64 {
    count_in(rig.workspace().scene().document())
}

fn filed(folder: &Path) -> u64 {
    count_in(&Document::open("main", folder.join(MAIN)).unwrap())
}

fn edit(rig: &mut Rig) {
    let field = (rig.entity("duck"), "Sprite.layer".parse().unwrap(), Value::from(shown(rig) as i64 + 1));
    assert!(rig.workspace_mut().set_fields("Count", [field]));
    rig.ui.step();
}

fn save(rig: &mut Rig) {
    rig.ui.key_press_modifiers(Modifiers::COMMAND, Key::S);
    rig.ui.step();
}

#[test]
fn a_killed_editor_loses_no_save_and_no_edit() {
    const VICTIM_OF: &str = "WIGEON_TEST_FOLDER";
    if let Some(folder) = std::env::var_os(VICTIM_OF) {
        let (folder, rng) = (Path::new(&folder), &mut Rng::new(std::process::id().into()));
        let mut rig = open(folder);
        // The second tab of two recoveries has no file, and would ask for a name.
        assert_eq!(rig.workspace().scene().title(), "main", "one scene was recovered twice");
        loop {
            tell([shown(&rig), filed(folder)]);
            if rng.chance(0.3) { save(&mut rig) } else { edit(&mut rig) }
        }
    }

    let (folder, rng, mut known) = (TempDir::new().unwrap(), &mut Rng::new(3), [0, 0]);
    make_project(folder.path());
    for kill in 0..size(4, 200) {
        let counts =
            kill_at_random(this_test().env(VICTIM_OF, folder.path()), rng, Duration::from_millis(400));
        assert!(counts.first().is_none_or(|[found, _]| *found >= known[0]), "{kill}: {known:?}, {counts:?}");
        known = counts.last().copied().unwrap_or(known);
        assert!(filed(folder.path()) >= known[1], "kill {kill} lost a save");
    }
    assert!(shown(&open(folder.path())) >= known[0]);
}

#[test]
fn on_a_full_disk_the_journal_s_copy_of_the_scene_is_made_once_there_is_room() {
    let scratch = TempDir::new().unwrap();
    let folder = scratch.path();
    let Some(disk) = SmallDisk::mount(folder.into()) else { return };
    make_project(folder);
    let mut rig = open(folder);
    // Room for the edit, but not for the scene.
    disk.fill(8 << 10);
    edit(&mut rig);
    rig.wait_until("it warns", |rig| rig.says("would not outlive a crash"));
    disk.free();
    rig.ui.step();
    let journal = folder.join("game/.wigeon/editor/unsaved").read_dir().unwrap();
    let base = journal.map(|entry| entry.unwrap().path()).find(|file| file.extension().unwrap() == "base");
    assert_eq!(fs::read(base.unwrap()).unwrap(), fs::read(folder.join(MAIN)).unwrap());
}

#[test]
fn on_a_full_disk_a_save_fails_aloud_and_the_file_and_the_edits_stay() {
    let (scratch, rng, mut refusals) = (TempDir::new().unwrap(), &mut Rng::new(4), 0);
    let folder = scratch.path();
    let Some(disk) = SmallDisk::mount(folder.into()) else { return };
    make_project(folder);
    let mut rig = open(folder);
    for round in 0..size(3, 200) {
        let before = fs::read(folder.join(MAIN)).unwrap();
        disk.fill(if round == 0 { 0 } else { rng.below(48 << 10) });
        (0..1 + rng.below(3)).for_each(|_| edit(&mut rig));
        save(&mut rig);
        rig.settle();
        if rig.workspace().scene().is_unsaved() {
            assert!(rig.says("the scene was not saved") && fs::read(folder.join(MAIN)).unwrap() == before);
            refusals += 1;
        } else {
            assert_eq!(filed(folder), shown(&rig));
        }

        // Once there is room, the journal catches up with no further edit.
        disk.free();
        rig.ui.step();
        let count = shown(&rig);
        drop(rig);
        rig = open(folder);
        assert_eq!(shown(&rig), count, "round {round}");
    }
    assert!(refusals > 0);
}
