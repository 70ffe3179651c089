use std::fs;
use std::io::Write;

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
