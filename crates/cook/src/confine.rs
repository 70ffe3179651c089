//! Keeps the cook of a mod's sources inside that mod's folder.
//!
//! Importers reach other files only by asset path, so the ways out are links and the input folders.

use std::path::{Component, Path};

use wigeon_core::{Error, Result};

/// Hidden files count too, since the cache, which the cook writes to, is among them.
pub(crate) fn refuse_links(root: &Path) -> Result {
    let mut folders = vec![root.to_path_buf()];
    while let Some(folder) = folders.pop() {
        // What cannot be listed cannot be cooked either, and the cook says so.
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                Ok(kind) if !kind.is_file() => {
                    return Err(Error::new("a mod cannot hold a link, a pipe or a device")
                        .with_fix("put the file itself there, or take the mod out")
                        .in_file(entry.path().display()));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

pub(crate) fn check_input(name: &str) -> Result {
    if Path::new(name).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
        return Ok(());
    }
    Err(Error::new(format!("the input folder `{name}` lies outside the mod"))
        .with_fix("move its files into the mod, or take the mod out"))
}
