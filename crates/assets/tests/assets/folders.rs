use std::fs;

use wigeon_assets::kinds::Blob;
use wigeon_assets::{Folder, Vfs, open_source};

use crate::patches::patch;
use crate::support::{Note, assert_says, note, pack, path, read, store};

#[test]
fn an_extracted_pack_mounts_as_the_pack_did() {
    let long = "quack ".repeat(40);
    let old = pack("old.pak", &[("kept", "1"), ("gone", "1"), ("was", "1")]);
    let new = pack("new.pak", &[("kept", "1"), ("deep/er/é", &long), ("was", "-> kept"), ("x", "-> kept")]);
    let folder = tempfile::tempdir().unwrap();
    patch(&old, &new).extract(folder.path()).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("deep/er/é")).unwrap(), long);

    let vfs = Vfs::new();
    vfs.mount(old, Vfs::GAME);
    vfs.mount(open_source(folder.path()).unwrap(), Vfs::MODS);
    assert_eq!(vfs.read(&path("deep/er/é")).unwrap(), note(&long));
    assert_eq!(["was", "x"].map(|at| vfs.locate(&path(at)).unwrap().path), ["kept", "kept"]);
    assert_eq!(read(&vfs, "gone"), None);
    assert_eq!(vfs.list().unwrap().len(), 2);
}

#[test]
fn extracting_replaces_no_file_that_differs() {
    let folder = tempfile::tempdir().unwrap();
    let pack = pack("game.pak", &[("a", "cooked"), ("b", "cooked")]);
    pack.extract(folder.path()).unwrap();
    pack.extract(folder.path()).unwrap();
    fs::write(folder.path().join("a"), "my own").unwrap();
    assert_says(pack.extract(folder.path()).unwrap_err(), &["already there", "empty folder"]);
    assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "my own");
}

#[test]
fn a_pack_cannot_supply_the_folders_index() {
    let folder = tempfile::tempdir().unwrap();
    let errors = pack("mod.pak", &[(Folder::INDEX, "{}"), ("a", "1")]).extract(folder.path()).unwrap_err();
    assert_says(errors, &[Folder::INDEX, "cannot be the name"]);
    assert!(store(Folder::open(folder.path()).unwrap(), 0).load::<Note>("a").is_ok());
}

#[cfg(unix)]
#[test]
fn links_are_neither_written_through_nor_read() {
    let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(outside.path().join("private"), "mine").unwrap();
    std::os::unix::fs::symlink(outside.path(), folder.path().join("dir")).unwrap();
    std::os::unix::fs::symlink(outside.path().join("new"), folder.path().join("file")).unwrap();

    let errors = pack("mod.pak", &[("dir/new", "1"), ("file", "1")]).extract(folder.path()).unwrap_err();
    assert_eq!(errors.len(), 2);
    assert_eq!(outside.path().read_dir().unwrap().count(), 1);
    assert!(store(Folder::open(folder.path()).unwrap(), 0).load::<Blob>("dir/private").is_err());
}

#[test]
fn loose_files_follow_the_same_spelling_rules_as_a_pack() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Cafe\u{301}.txt"), "menu").unwrap();
    let assets = store(Folder::open(folder.path()).unwrap(), 0);
    let handle = assets.load::<Blob>("Caf\u{e9}.txt").unwrap();
    assert_eq!(&*assets.get(&handle).unwrap().bytes, b"menu");
    assert_says(assets.load::<Blob>("caf\u{e9}.txt").unwrap_err(), &["letter case", "`Caf\u{e9}.txt`"]);
}

#[cfg(target_os = "linux")]
#[test]
fn two_files_that_collapse_to_one_path_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("e\u{301}"), "").unwrap();
    fs::write(folder.path().join("\u{e9}"), "").unwrap();
    assert_says(Folder::open(folder.path()).unwrap_err(), &["e\u{301}", "\u{e9}", "same asset path"]);
}

#[test]
fn a_source_folder_or_a_broken_index_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let error = || open_source(folder.path()).err().unwrap();
    assert_says(error(), &["source files", "wigeon cook"]);
    let index = folder.path().join(Folder::INDEX);
    fs::write(&index, "{ \"format\": 1, \"entries\": {\n  \"a\": { \"kind\": 4 } } }").unwrap();
    assert_says(error(), &["wigeon-cooked.json:2:3", "`a`"]);
    fs::write(&index, "{ \"format\": 2, \"entries\": {} }").unwrap();
    assert_says(error(), &["format 1"]);
}
