//! What users wrote and stored with a release must work in every later one.
//!
//! So only this file may be edited. When a test here fails, mend the engine or give it a migration, and when a
//! format gains a version, add files of that version beside these.

mod game;
mod names;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use wigeon::assets::{AssetPath, Memory, Pack, Vfs};
use wigeon::input::InputEvent::{self, Down, Up};
use wigeon::platform::Headless;
use wigeon::prelude::*;
use wigeon::{Backend, RunOptions};

use crate::sandbox::Sandbox;

const UNSEEN: [&str; 3] = ["--headless", "--backend", "null"];

fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released")
}

fn fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&here(), &["ferry", "stored"]);
    sandbox
}

/// Plays a pack with the stored player's files, and gives the world and what scripts printed.
fn play(pack: &Path, events: &[(u64, InputEvent)], register: fn(&mut App)) -> (World, Vec<String>) {
    let options = RunOptions { backend: Some(Backend::Null), frames: Some(60), ..RunOptions::default() };
    let content = Box::new(Pack::open(pack).unwrap());
    let mut app = App::new(AppDesc { content: Some(content), options, ..AppDesc::default() }).unwrap();
    let (print, printed) = std::sync::mpsc::channel();
    app.on_print(move |line| print.send(line.replace('\t', " ")).unwrap());
    register(&mut app);
    let player = fixtures();
    let data_folder = Some(player.path("stored/player"));
    let platform = Headless { events: events.into(), data_folder, ..app.headless() };
    let finished = app.play_on(Box::new(platform), false).unwrap();
    assert_eq!(finished.errors, 0);
    (finished.world, printed.try_iter().collect())
}

#[test]
fn the_project_has_no_faults_and_its_scripts_pass_their_tests() {
    let sandbox = fixtures();
    sandbox.expect(0, &["check", "ferry", "--strict"]);
    let ran = sandbox.expect(0, &["test", "ferry"]);
    assert!(ran.stdout.contains("ok. 3 passed") && !ran.stderr.contains("warning"), "{ran:?}");
}

#[test]
fn the_pack_gives_the_same_game_as_its_sources() {
    let sandbox = fixtures();
    sandbox.expect(0, &["pak", "verify", "stored/game.pak"]);
    for scene in ["main.scene.json", "island.scene.json"] {
        let [packed, cooked] = ["stored/game.pak", "ferry"].map(|game| {
            let play = ["run", game, "--headless", "--seed", "1", "--frames", "30", "--scene", scene];
            let ending = ["--save-scene", "world.scene.json", "--screenshot", "last.png"];
            let ran = sandbox.expect(0, &[&play[..], &ending].concat());
            assert!(!ran.stderr.contains("warning"), "{ran:?}");
            (sandbox.read("world.scene.json"), fs::read(sandbox.path("last.png")).unwrap())
        });
        assert_eq!(packed.0, cooked.0);
        assert!(packed.1 == cooked.1, "{scene} looks different");
    }
}

#[test]
fn the_recording_replays_in_the_pack_and_in_the_project() {
    let sandbox = fixtures();
    for game in ["stored/game.pak", "ferry"] {
        let ran =
            sandbox.expect(0, &[&["run", game, "--replay", "stored/crossing.replay"], &UNSEEN[..]].concat());
        assert!(ran.stdout.contains("takings:\t9"), "{ran:?}");
    }
}

#[test]
fn the_saved_game_the_stored_values_and_the_rebinds_come_back() {
    let sandbox = fixtures();
    sandbox.expect(0, &["cook", "ferry", "--out", "today.pak"]);
    for pack in ["stored/game.pak", "today.pak"] {
        let (world, printed) = play(&sandbox.path(pack), &[(2, Down(Key::R)), (3, Up(Key::R))], |_| {});
        assert_eq!(printed[..2], ["sailings: 7 moor: m saves: pier", "takings: 9 crates: 3 pier: pier"]);
        let ferry = world.find("Ferry").unwrap();
        assert!((world.get::<Transform>(ferry).unwrap().position.x - 3.0).abs() < 1e-4);
        // A tween had only begun.
        assert_eq!(world.get::<Sprite>(ferry).unwrap().color.a, 0.5);
    }
}

#[test]
fn the_rust_game_plays() {
    let (world, _) = play(&here().join("stored/game.pak"), &[(9, Down(Key::H))], |app| {
        let tides = Memory::new("tides");
        tides.insert(AssetPath::new("river.tides").unwrap(), game::cook_tides("1.5 2"));
        app.assets.vfs().mount(tides, Vfs::GAME);
        game::register(app);
    });
    let expected = game::Logbook { hails: 1, tide: 3.5, has_anchored: true, sees_land: true };
    assert_eq!(world.read::<&game::Logbook>().collect::<Vec<_>>(), [&expected]);
}

/// For each section of a reference page, the name that begins each of its rows.
fn names_in(page: &str) -> BTreeMap<String, BTreeSet<String>> {
    let text = fs::read_to_string(here().join(format!("../../../../../docs/{page}.md"))).unwrap();
    let mut sections = BTreeMap::<_, BTreeSet<_>>::new();
    let mut section = page.to_owned();
    for line in text.lines() {
        if line.starts_with("##") {
            section = format!("{page}/{}", line.trim_start_matches(['#', ' ']));
            sections.entry(section.clone()).or_default();
        } else if let Some(row) = line.strip_prefix("| `") {
            let code = row.split(['`', '(']).next().unwrap().split(": ").next().unwrap();
            let words = code.split([' ', ',', '"']).filter(|word| word.contains(char::is_alphabetic));
            let names = words.filter(|word| !word.starts_with(['<', '[']));
            sections.entry(section.clone()).or_default().extend(names.map(str::to_owned));
        }
    }
    sections
}

/// Another test holds the reference pages to the code.
#[test]
fn no_function_field_setting_command_or_flag_has_gone() {
    let today: BTreeMap<_, _> =
        ["script-api", "components", "import-settings", "commands"].into_iter().flat_map(names_in).collect();
    for line in include_str!("names.txt").lines() {
        let (section, names) = line.split_once(" =").unwrap();
        let kept = today.get(section).unwrap_or_else(|| panic!("{section} has gone"));
        let gone: Vec<_> = names.split_whitespace().filter(|&name| !kept.contains(name)).collect();
        assert!(gone.is_empty(), "{section} has lost {gone:?}");
    }
}
