//! From source files to a pack or a mounted cache.

use wigeon_assets::Vfs;
use wigeon_cook::{CookDesc, DEFAULT_TARGET, cook_file};

use crate::support::{TestProject, errors, explained, text_in};

#[test]
fn each_file_goes_to_its_processor_and_the_rest_is_copied() {
    let project = TestProject::new(&[("a.NOTE", "!target"), ("deep/b.txt", "!target"), ("empty", "")]);
    let report = project.cook();
    assert_eq!(report.to_string(), "3 assets: 3 cooked, 0 cached, 0 failed");
    assert_eq!(project.packed("a.NOTE").unwrap(), "desktop");
    assert_eq!(project.packed("deep/b.txt").unwrap(), "!target");
    assert_eq!(project.packed("empty").unwrap(), "");
}

#[test]
fn a_broken_file_reports_all_its_errors_and_the_rest_still_cooks() {
    let project = TestProject::new(&[("bad.note", "!error one\n!error two"), ("good.note", "fine")]);
    assert_eq!(errors(&project.cook()), ["bad.note: one", "bad.note: two"]);
    assert_eq!((project.packed("good.note"), project.packed("bad.note")), (Some("fine".into()), None));
    assert_eq!(project.cook().to_string(), "2 assets: 0 cooked, 1 cached, 1 failed");
}

#[test]
fn the_cache_is_mounted_without_writing_a_pack_and_follows_later_runs() {
    let project = TestProject::new(&[("a.note", "one"), ("b.note", "same")]);
    let (mut cook, vfs) = (project.cook_for(CookDesc::default()), Vfs::new());
    vfs.mount(cook.assets(), Vfs::GAME);
    cook.run().unwrap();
    assert_eq!(text_in(&vfs, "a.note").unwrap(), "one");

    let revision = vfs.revision();
    project.write("a.note", "two");
    let report = cook.run().unwrap();
    assert_eq!(explained(&report), ["a.note: its source changed"]);
    assert_eq!(report.changed, ["a.note"]);
    assert_eq!(text_in(&vfs, "a.note").unwrap(), "two");
    assert!(vfs.revision() > revision);
    assert!(!project.pack_path().exists());
}

#[test]
fn one_file_cooks_outside_a_project_with_its_sidecar_and_neighbours() {
    let project = TestProject::new(&[
        ("../loose/a.note", "!include sub/b.txt\n!part z"),
        ("../loose/a.note.meta", r#"{ "shout": true }"#),
        ("../loose/sub/b.txt", "hello"),
    ]);
    let file = cook_file(project.root().join("loose/a.note"), &project.processors, DEFAULT_TARGET).unwrap();
    assert_eq!((file.path.as_str(), &*file.cooked.bytes), ("a.note", &b"HELLO"[..]));
    assert_eq!(file.parts[0].0, "a.note#z");
    assert!(!project.root().join(".wigeon").exists());
}
