//! Which files become assets, and under which names.

use std::fs;

use wigeon_assets::Vfs;
use wigeon_cook::{Cook, CookDesc, Project};

use crate::support::{TestProject, assert_mentions, errors, text_in, warnings};

#[test]
fn hidden_files_and_the_leavings_of_editors_are_not_assets() {
    let junk =
        [".DS_Store", ".git/config", "a.txt~", "a.txt.tmp", "#a.txt#", "art/Thumbs.db", "__MACOSX/a.txt"];
    let project = TestProject::new(&[("Track #1 (final).txt", "real")]);
    junk.iter().for_each(|name| project.write(name, "junk"));
    assert_eq!(project.cook().assets(), 1);
    assert_eq!(project.packed("Track #1 (final).txt").unwrap(), "real");
}

#[test]
fn a_path_in_two_input_folders_is_a_warning_and_the_later_wins() {
    let project =
        TestProject::new(&[("a.txt", "first"), ("../bought/a.txt", "second"), ("../bought/b.txt", "b")]);
    project.configure("inputs = ['assets', 'bought']");
    let report = project.cook();
    assert_eq!((report.assets(), project.packed("a.txt").unwrap().as_str()), (2, "second"));
    assert_mentions(warnings(&report), &["a.txt", "`assets` and `bought`"]);
}

#[test]
fn the_wrong_letter_case_names_the_real_spelling() {
    let project = TestProject::new(&[("a.note", "!include Deep/B.txt"), ("deep/b.txt", "")]);
    assert_mentions(errors(&project.cook()), &["a.note", "letter case", "write `deep/b.txt`"]);
}

#[test]
fn a_name_stored_decomposed_is_found_composed() {
    let project =
        TestProject::new(&[("cafe\u{301}.note", "x"), ("caf\u{e9}.note.meta", r#"{ "shout": true }"#)]);
    project.write("user.note", "!include caf\u{e9}.note");
    assert!(project.cook().failed.is_empty());
    assert_eq!(project.packed("caf\u{e9}.note").unwrap(), "X");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_other_systems_would_confuse_are_reported() {
    let project =
        TestProject::new(&[("e\u{301}.txt", "1"), ("\u{e9}.txt", "2"), ("Duck.txt", "3"), ("duck.txt", "4")]);
    let report = project.cook();
    assert_mentions(errors(&report), &["two files have this name", "u{301}", "u{e9}"]);
    assert_eq!(project.packed("\u{e9}.txt"), None);
    assert_mentions(warnings(&report), &["Duck.txt", "`duck.txt` only in letter case"]);
}

#[test]
#[cfg(target_os = "linux")]
fn links_are_followed_and_what_is_no_file_is_refused() {
    use std::ffi::OsStr;
    use std::os::unix::{ffi::OsStrExt, fs::symlink};

    let project = TestProject::new(&[("../elsewhere/a.txt", "linked"), ("back\\slash", "")]);
    symlink("../elsewhere", project.file("linked")).unwrap();
    symlink("..", project.file("circle")).unwrap();
    symlink("nothing", project.file("dangling")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(project.file("pipe")).status().unwrap().success());
    fs::write(project.file("").join(OsStr::from_bytes(b"latin\xe9")), "").unwrap();
    let report = project.cook();
    assert_eq!(report.to_string(), "6 assets: 1 cooked, 0 cached, 5 failed");
    assert_mentions(
        errors(&report),
        &["circle: is a link to a folder", "leads nowhere", "pipe: is a pipe", "Unicode"],
    );
    assert_eq!(project.packed("linked/a.txt").unwrap(), "linked");
}

#[test]
fn folders_nest_as_deep_as_a_path_is_long_and_no_deeper() {
    let (deepest, too_deep) = ("d/".repeat(511) + "ab", "d/".repeat(600) + "a");
    let project = TestProject::new(&[(&deepest, "deep"), (&too_deep, "")]);
    assert_mentions(errors(&project.cook()), &["longer than 1024 bytes"]);
    assert_eq!(project.packed(&deepest).unwrap(), "deep");
}

#[test]
fn a_source_past_the_size_limit_is_refused_unread() {
    let project = TestProject::new(&[]);
    fs::File::create(project.file("huge.bin")).unwrap().set_len(3 << 30).unwrap();
    assert_mentions(errors(&project.cook()), &["huge.bin", "2 GiB"]);
}

#[test]
fn names_that_the_pack_needs_are_refused() {
    let project = TestProject::new(&[
        ("wigeon.toml", ""),
        ("a.note", "!part b"),
        ("a.note#b", ""),
        ("c.note", "!part x\n!part x"),
    ]);
    assert_mentions(errors(&project.cook()), &["own settings", "a part of `a.note`", "two parts are called"]);
    let into_sources = CookDesc { pack: Some(project.file("game.pak")), ..CookDesc::default() };
    assert_mentions(project.cook_for(into_sources).run(), &["into an input folder"]);
}

#[test]
fn former_paths_lead_to_the_file_and_its_parts_unless_a_file_is_there() {
    let project = TestProject::new(&[
        ("new.note", "!part run\nbody"),
        ("new.note.meta", r#"{ "former_paths": ["old.note", "reused.txt"] }"#),
        ("reused.txt", "live"),
        ("user.note", "!link old.note#run"),
    ]);
    assert_mentions(warnings(&project.cook()), &["new.note.meta", "`reused.txt`", "it wins"]);
    let packed =
        ["old.note", "old.note#run", "reused.txt", "user.note"].map(|path| project.packed(path).unwrap());
    assert_eq!(packed, ["body", "run", "live", "new.note#run"]);
}

#[test]
fn two_files_that_claim_one_former_path_are_both_named() {
    let meta = r#"{ "former_paths": ["old.txt"] }"#;
    let project = TestProject::new(&[
        ("a/x.txt", "a"),
        ("a/x.txt.meta", meta),
        ("b/x.txt", "b"),
        ("b/x.txt.meta", meta),
    ]);
    let errors = errors(&project.cook());
    assert_eq!((errors.len(), project.packed("old.txt")), (2, None));
    assert_mentions(&errors[0], &["`a/x.txt` and `b/x.txt`", "`old.txt`"]);
}

#[test]
fn a_sidecar_left_behind_is_kept_and_reported_with_its_files_new_name() {
    let project =
        TestProject::new(&[("a.note", "text"), ("a.note.meta", r#"{ "shout": true }"#), ("other.note", "")]);
    project.cook();
    project.rename("a.note", "b.note");
    assert_mentions(warnings(&project.cook()), &["a.note.meta", "rename this to `b.note.meta`"]);
    assert!(project.file("a.note.meta").exists());
    project.assert_equals_clean_cook();
}

#[test]
fn a_bare_folder_cooks_as_a_mod_that_may_read_the_games_sources() {
    let game = TestProject::new(&[("base.txt", "from the game"), ("../mod/a.note", "!include base.txt")]);
    let project =
        Project::open_folder(game.root().join("mod")).unwrap().over(&Project::open(game.root()).unwrap());
    let (mut cook, vfs) = (Cook::new(project, &game.processors, CookDesc::default()), Vfs::new());
    vfs.mount(cook.assets(), Vfs::MODS);
    for _ in 0..2 {
        assert_eq!(cook.run().unwrap().assets(), 1);
    }
    assert_eq!(text_in(&vfs, "a.note").unwrap(), "from the game");
    assert_eq!(vfs.list().unwrap().len(), 1, "it hides neither the game's assets nor its settings");
}
