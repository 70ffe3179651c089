//! Every step of the two tutorials.
//!
//! Building a Rust game means building the engine, which takes many minutes. So the code of each step
//! is compiled here, from `upstream/`, and the files that the page has made must equal it.
#![allow(clippy::duplicate_mod, reason = "later steps keep the modules of earlier ones")]

use std::process::Command;

use wigeon::assets::Pack;
use wigeon::prelude::*;
use wigeon::tools::PlayTest;
use wigeon::{Backend, Result, RunOptions};

use super::read;
use super::tutorial::Reader;
use crate::templates::rust_game as template;

#[path = "upstream/with_duck.rs"]
#[expect(unreachable_pub, reason = "in a game it is the root of a crate")]
mod with_duck;
#[path = "upstream/with_river.rs"]
#[expect(unreachable_pub, reason = "in a game it is the root of a crate")]
mod with_river;
#[path = "upstream/with_rules.rs"]
#[expect(unreachable_pub, reason = "in a game it is the root of a crate")]
mod with_rules;

const UNSEEN: [&str; 5] = ["--headless", "--backend", "null", "--frames", "240"];

#[test]
fn the_first_game_in_luau_plays_after_every_step_passes_its_tests_and_ships() {
    let mut printed = String::new();
    let command = |reader: &Reader, arguments: &[&str]| {
        printed +=
            &reader.wigeon(&[arguments, if arguments[0] == "run" { &UNSEEN[..] } else { &[] }].concat());
    };
    let play = |reader: &Reader| _ = reader.wigeon(&[&["run"], &UNSEEN[..]].concat());
    let reader = Reader::follow("docs/first-game.md", command, play);
    assert!(printed.contains("0 errors, 0 warnings") && printed.contains("2 passed"), "{printed}");

    let mut shipped = Command::new(reader.sandbox.path("upstream/dist/upstream"));
    shipped.args(UNSEEN).env("WIGEON_DATA_DIR", reader.sandbox.path("data"));
    assert!(shipped.output().unwrap().status.success());
}

#[test]
fn the_first_game_in_rust_plays_after_every_step_and_passes_its_tests() {
    let mut tests_run = 0;
    let command = |reader: &Reader, arguments: &[&str]| match arguments {
        ["new", ..] => _ = reader.wigeon(arguments),
        ["run"] => play(reader),
        ["test"] => tests_run += run_play_tests(reader),
        _ => panic!("cannot run {arguments:?} without building the game"),
    };
    Reader::follow("docs/first-game-rust.md", command, play);
    assert_eq!(tests_run, 2);
}

/// The `register` that was compiled from just the code that the project has now.
fn register_of(reader: &Reader) -> fn(&mut App) {
    const COMPILED: &str = "crates/cli/tests/cli/manual/upstream";
    let theirs = |module: &str| reader.sandbox.read(&format!("upstream/src/{module}.rs"));
    let root = theirs("lib");
    for module in root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')) {
        assert_eq!(theirs(module), read(format!("{COMPILED}/{module}.rs")));
    }
    let versions: [(_, fn(&mut App)); 4] = [
        ("crates/cli/templates/rust/src/lib.rs".to_owned(), template::register),
        (format!("{COMPILED}/with_duck.rs"), with_duck::register),
        (format!("{COMPILED}/with_river.rs"), with_river::register),
        (format!("{COMPILED}/with_rules.rs"), with_rules::register),
    ];
    let same = versions.into_iter().find(|(file, _)| read(file) == root);
    same.unwrap_or_else(|| panic!("{COMPILED} has no file like this:\n{root}")).1
}

fn app(reader: &Reader) -> Result<App> {
    reader.wigeon(&["cook"]);
    let content = Box::new(Pack::open(reader.sandbox.path("upstream/build/game.pak"))?);
    let options = RunOptions { backend: Some(Backend::Null), seed: Some(0), ..RunOptions::default() };
    let mut app = App::new(AppDesc { content: Some(content), options, ..AppDesc::default() })?;
    register_of(reader)(&mut app);
    Ok(app)
}

fn play(reader: &Reader) {
    let mut app = app(reader).unwrap();
    app.options.frames = Some(240);
    let platform = Box::new(app.headless());
    assert_eq!(app.play_on(platform, false).unwrap().errors, 0);
}

/// Gives how many there are.
fn run_play_tests(reader: &Reader) -> usize {
    let (source, nowhere) =
        (reader.sandbox.read("upstream/tests/swim.luau"), reader.sandbox.path("screenshots"));
    let run = |case: Option<&str>| {
        let test = PlayTest {
            file: "swim.luau",
            source: &source,
            case,
            modules: &[],
            expected: &nowhere,
            differing: &nowhere,
            update: false,
        };
        test.run(|| app(reader)).unwrap()
    };
    let cases = run(None);
    cases.iter().for_each(|case| _ = run(Some(case)));
    cases.len()
}
