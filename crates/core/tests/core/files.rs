use std::fs;
use std::io::Write;
use std::time::SystemTime;

use wigeon_core::fs::{AtomicFile, write_atomic};

#[test]
fn a_write_that_is_abandoned_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/level.json");
    write_atomic(&path, "old").unwrap();

    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(&[b'x'; 1 << 20]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    drop(file);

    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    write_atomic(&path, "new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn what_a_killed_writer_left_long_ago_is_cleared_away_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let leave = |name: &str, when| fs::File::create(folder.path().join(name)).unwrap().set_modified(when);
    let kept = [".notes.my-own.tmp", "slot.json.7-0.tmp"];
    kept.iter().chain(&[".slot.json.7-0.tmp"]).for_each(|name| leave(name, SystemTime::UNIX_EPOCH).unwrap());
    leave(".slot.json.8-0.tmp", SystemTime::now()).unwrap();

    write_atomic(folder.path().join("other.json"), "").unwrap();
    let mut names: Vec<_> = folder.path().read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [kept[0], ".slot.json.8-0.tmp", "other.json", kept[1]]);
}

#[test]
fn writing_over_a_folder_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let error = write_atomic(folder.path(), "text").unwrap_err();
    assert_eq!(error.cause(), "this is a folder");
    assert!(error.file().is_some());
}

#[test]
#[cfg(unix)]
fn a_pipe_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert!(write_atomic(&pipe, "text").unwrap_err().cause().contains("pipe"));
    assert!(!pipe.is_file());
}
