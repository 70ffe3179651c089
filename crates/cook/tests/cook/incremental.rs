//! What is cooked again, why, and that the pack always equals a clean cook's.

use std::fs;
use std::time::{Duration, SystemTime};

use wigeon_assets::Cooked;
use wigeon_assets::kinds::Blob;
use wigeon_cook::{Context, CookDesc, NoSettings, Processor};
use wigeon_core::Result;

use crate::support::{TestProject, errors, explained, let_stamps_settle, warnings};

fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

#[test]
fn a_cook_with_nothing_to_do_writes_nothing() {
    let project = TestProject::new(&[("a.note", "!include b.txt"), ("a.note.meta", "{}"), ("b.txt", "b")]);
    let_stamps_settle();
    project.cook();
    let times = || {
        let files = crate::support::files_in(project.root()).into_iter();
        files.map(|file| file.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    let before = times();
    let_stamps_settle();
    let report = project.cook();
    assert_eq!(report.to_string(), "2 assets: 0 cooked, 2 cached, 0 failed");
    assert!(!report.pack.unwrap().was_written);
    assert_eq!(times(), before);
}

#[test]
fn touching_a_file_cooks_nothing() {
    let project = TestProject::new(&[("a.note", "!include b.txt"), ("b.txt", "b")]);
    let_stamps_settle();
    project.cook();
    project.write("b.txt", "b");
    project.set_modified("a.note", SystemTime::now() + Duration::from_secs(3600));
    let report = project.cook();
    assert_eq!((report.cooked.len(), report.pack.unwrap().was_written), (0, false));
}

#[test]
fn swapping_files_of_the_same_size_and_time_is_noticed() {
    let project = TestProject::new(&[("a.txt", "AAAA"), ("b.txt", "BBBB")]);
    let backdate = || ["a.txt", "b.txt"].map(|path| project.set_modified(path, long_ago()));
    backdate();
    let_stamps_settle();
    project.cook();

    project.rename("a.txt", "aside");
    project.rename("b.txt", "a.txt");
    project.rename("aside", "b.txt");
    let_stamps_settle();
    project.cook();
    assert_eq!(project.packed("a.txt").unwrap(), "BBBB");

    project.write("a.txt", "AAAA");
    project.write("b.txt", "BBBB");
    backdate();
    project.cook();
    assert_eq!(project.packed("a.txt").unwrap(), "AAAA");
    project.assert_equals_clean_cook();
}

#[test]
fn edits_within_one_tick_of_the_clock_are_noticed() {
    let project = TestProject::new(&[]);
    let mut cook = project.cook_for(CookDesc::default());
    for round in 100..150 {
        project.write("a.txt", round.to_string());
        assert_eq!(cook.run().unwrap().cooked.len(), 1, "round {round}");
    }
}

#[test]
fn each_rebuild_names_what_changed() {
    let project = TestProject::new(&[("a.note", "!include b.txt\n!link c.txt"), ("b.txt", "b")]);
    let why =
        || explained(&project.cook()).into_iter().find(|line| line.starts_with("a.note")).unwrap_or_default();
    assert_eq!(why(), "a.note: it is new to the cache");
    project.write("b.txt", "B");
    assert_eq!(why(), "a.note: its dependency b.txt changed");
    project.write("c.txt", "c");
    assert_eq!(why(), "a.note: its dependency c.txt appeared");
    project.write("c.txt", "a link does not depend on content");
    assert_eq!(why(), "");
    project.rename("c.txt", "d.txt");
    project.write("d.txt.meta", r#"{ "former_paths": ["c.txt"] }"#);
    assert_eq!(why(), "a.note: its dependency c.txt moved");
    project.write("a.note.meta", r#"{ "repeat": 1 }"#);
    assert_eq!(why(), "", "spelling out a default changes nothing");
    project.configure("[[rules]]\nfiles = '*.note'\nshout = true");
    assert_eq!(why(), "a.note: the setting `shout` changed from false to true");
    project.remove("d.txt");
    assert_eq!(why(), "a.note: its dependency c.txt is gone");
    project.write("a.note.meta", r#"{ "processor": "copy" }"#);
    assert_eq!(why(), "a.note: the processor changed from note to copy");
    project.assert_equals_clean_cook();
}

struct Stamp<const VERSION: u32>(&'static str);

impl<const VERSION: u32> Processor for Stamp<VERSION> {
    type Settings = NoSettings;
    const NAME: &'static str = "stamp";
    const VERSION: u32 = VERSION;

    fn endings(&self) -> &[&str] {
        &["stamp.note"]
    }

    fn key(&self, _: &NoSettings) -> String {
        self.0.into()
    }

    fn cook(&self, _: &NoSettings, _: &mut Context) -> Result<Cooked> {
        Ok(Cooked::new::<Blob>(format!("{VERSION} {}", self.0).into_bytes()))
    }
}

#[test]
fn a_games_own_processor_wins_by_its_longer_ending_and_is_keyed_by_version_and_key() {
    let mut project = TestProject::new(&[("a.stamp.note", ""), ("b.note", "")]);
    project.processors.add(Stamp::<1>("x"));
    project.cook();
    project.processors.add(Stamp::<2>("x"));
    assert_eq!(
        explained(&project.cook()),
        ["a.stamp.note: the stamp processor's version changed from 1 to 2"]
    );
    project.processors.add(Stamp::<2>("y"));
    assert_eq!(explained(&project.cook()), ["a.stamp.note: the stamp processor's key changed from x to y"]);
    assert_eq!(project.packed("a.stamp.note").unwrap(), "2 y");
}

#[test]
fn switching_back_to_an_earlier_state_cooks_nothing() {
    let project = TestProject::new(&[("a.note", "main"), ("only-here.note", "x")]);
    project.cook();
    let first = project.pack_bytes();
    project.write("a.note", "branch");
    project.remove("only-here.note");
    project.cook();
    assert_eq!(project.packed("only-here.note"), None);

    project.write("a.note", "main");
    project.write("only-here.note", "x");
    assert_eq!(project.cook().to_string(), "2 assets: 0 cooked, 2 cached, 0 failed");
    assert_eq!(project.pack_bytes(), first);
}

#[test]
fn a_failure_is_reported_by_every_cook_and_publishes_none_of_its_parts() {
    let project = TestProject::new(&[("a.note", "!part one\ngood")]);
    project.cook();
    assert_eq!(project.packed("a.note#one").unwrap(), "one");
    project.write("a.note", "!part one\n!error broken");
    for _ in 0..2 {
        assert_eq!(errors(&project.cook()), ["a.note: broken"]);
        assert_eq!(project.packed("a.note#one"), None);
    }
    project.assert_equals_clean_cook();
}

#[test]
fn warnings_are_repeated_with_cached_results() {
    let project = TestProject::new(&[("a.note", "!warn mind this")]);
    project.cook();
    let report = project.cook();
    assert_eq!((report.cached, warnings(&report)), (1, vec!["a.note: mind this".into()]));
}

#[test]
fn a_pack_that_was_deleted_or_altered_is_written_again() {
    let project = TestProject::new(&[("a.txt", "some text")]);
    project.cook();
    let good = project.pack_bytes();
    fs::write(project.pack_path(), vec![0; good.len()]).unwrap();
    project.cook();
    assert_eq!(project.pack_bytes(), good);
    fs::remove_dir_all(project.root().join("build")).unwrap();
    assert_eq!(project.cook().cooked.len(), 0);
    assert_eq!(project.pack_bytes(), good);
}

#[test]
fn advice_about_a_missing_file_is_that_of_a_clean_cook() {
    let project = TestProject::new(&[("a.note", "!use duck.txt")]);
    let advises = |advice: &str| {
        let warned = warnings(&project.cook());
        assert_eq!(warned, warnings(&project.checkout().cook()));
        assert!(warned[0].contains(advice), "{warned:?}");
    };
    advises("add the file");
    project.write("Duck.txt", "");
    advises("letter case");
    project.rename("Duck.txt", "birds.txt");
    advises("add the file");
    project.write("dock.txt", "");
    advises("did you mean `dock.txt`?");
    project.write("unrelated.txt", "");
    assert_eq!(explained(&project.cook()), ["unrelated.txt: it is new to the cache"]);
}
