//! A folder of mods, and the order they are mounted in.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use wigeon_core::{Error, Result};

use crate::{Folder, Pack, Source};

const ORDER_FILE: &str = "order.txt";

/// The packs (`*.pak`) and folders in a `mods` folder, in the order to mount them: a later one wins.
///
/// They are sorted by name, ignoring letter case and with numbers by value.
/// Those named in `order.txt`, one a line, come after
/// the rest, in the file's order. Names that start with `.` are left out, and so is a missing folder.
pub fn mods_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let failed = |error| Error::io(folder, &error);
    let children = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        children => children.map_err(failed)?,
    };
    let mut mods = Vec::new();
    for child in children {
        let child = child.map_err(failed)?;
        let (name, path) = (fold(&child.file_name().to_string_lossy()), child.path());
        if !name.starts_with('.') && (name.ends_with(".pak") || path.is_dir()) {
            mods.push((None, sort_key(&name), name, path));
        }
    }

    let order_file = folder.join(ORDER_FILE);
    for (line, text) in read_order(&order_file)?.lines().map(str::trim).enumerate() {
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let wanted = fold(text.trim_end_matches(['/', '\\']));
        let is_named = |name: &str| name == wanted || name.strip_suffix(".pak") == Some(&wanted);
        match mods.iter_mut().find(|(_, _, name, _)| is_named(name)) {
            Some((rank, ..)) => *rank = Some(line),
            None => log::warn!("{}:{}: there is no mod called `{text}`", order_file.display(), line + 1),
        }
    }
    mods.sort_unstable();
    Ok(mods.into_iter().map(|(.., path)| path).collect())
}

fn fold(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// Pads each number with zeros, so that `1.9` sorts before `1.10`.
fn sort_key(name: &str) -> Vec<u8> {
    const DIGITS: usize = 20;
    let mut key = Vec::new();
    for run in
        name.trim_end_matches(".pak").as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

fn read_order(file: &Path) -> Result<String> {
    if !file.is_file() {
        return Ok(String::new());
    }
    let bytes = fs::read(file).map_err(|error| Error::io(file, &error))?;
    let text = wigeon_core::data::decode_text(&bytes).map_err(|error| error.in_file(file.display()))?;
    Ok(text.into())
}

/// Opens a mod: a pack, or a folder of cooked files. A folder of source files is refused, since only the
/// cook can read those, and so is a pack that unpacks to far more than its size.
pub fn open_source(path: &Path) -> Result<Box<dyn Source>> {
    if !path.is_dir() {
        let pack = Pack::open(path)?;
        pack.check_proportion()?;
        Ok(Box::new(pack))
    } else if Folder::is_cooked(path) {
        Ok(Box::new(Folder::open(path)?))
    } else {
        Err(Error::new("holds source files, and a game reads only cooked ones")
            .with_fix(format!(
                "make a pack of it with `wigeon cook {} --out FILE`, and use that",
                path.display()
            ))
            .in_file(path.display()))
    }
}
