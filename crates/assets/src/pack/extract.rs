//! Unpacks a pack into a folder that can be mounted in its place.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use wigeon_core::{Error, Errors, Result};

use super::{Pack, PackEntry};
use crate::sources::index::{self, Index, Listed};
use crate::{AssetPath, Content, Folder};

impl Pack {
    /// Writes each asset's cooked bytes to its path under `folder`, and the index that lets
    /// [`Folder`] mount them. A damaged asset is an error, and the others are still written.
    ///
    /// Nothing is written outside `folder` or through a link, and no file that is already there is
    /// replaced, unless it has the very bytes that would be written.
    pub fn extract(&self, folder: &Path) -> Result<(), Errors> {
        let entries = self.checked_list()?;
        fs::create_dir_all(folder).map_err(|error| Error::io(folder, &error))?;
        let (mut index, mut errors) = (Index::new(), Errors::default());
        for entry in entries {
            let listed = match entry.content.clone() {
                Content::Asset { kind, .. } => {
                    errors.extend(self.extract_asset(&entry, folder).err());
                    Listed::Asset { kind, version: entry.version() }
                }
                Content::Moved { to } => Listed::Moved(to),
                Content::Deleted { moved_to } => Listed::Deleted(moved_to),
            };
            index.insert(entry.path, listed);
        }
        errors.extend(create(&folder.join(Folder::INDEX), index::to_text(&index).as_bytes()).err());
        errors.or(())
    }

    fn extract_asset(&self, entry: &PackEntry, folder: &Path) -> Result {
        let cooked = self.cooked(entry)?;
        create(&make_way(folder, &entry.path)?, &cooked.bytes)
    }
}

/// Makes the folders above `path`, and gives the file's place.
fn make_way(folder: &Path, path: &AssetPath) -> Result<PathBuf> {
    if !path.as_str().split('/').all(is_plain) || path.as_str().eq_ignore_ascii_case(Folder::INDEX) {
        let fix = "rename it and cook again";
        return Err(Error::new("cannot be the name of an extracted file")
            .with_fix(fix)
            .in_file(path.as_str()));
    }
    let mut place = folder.to_path_buf();
    for name in path.folder().split_terminator('/') {
        place.push(name);
        match fs::create_dir(&place) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(Error::io(&place, &error)),
            Err(_) if !place.symlink_metadata().is_ok_and(|it| it.is_dir()) => {
                return Err(in_the_way(&place));
            }
            _ => {}
        }
    }
    Ok(place.join(path.file_name()))
}

/// On Windows a plain-looking name can be a drive, a device or, with a dot or space at its end, another
/// name. Hidden ones, which no cook packs, are where tools such as git look for orders.
fn is_plain(name: &str) -> bool {
    let stem = name.split(['.', ':']).next().unwrap_or_default().trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_device = ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric));
    let is_drive = name.chars().nth(1) == Some(':');
    !(is_device || is_drive || name.starts_with('.') || name.ends_with(['.', ' ']))
}

fn create(file: &Path, bytes: &[u8]) -> Result {
    // `create_new` follows no link, and on a disk that ignores case it keeps two paths apart.
    match fs::File::create_new(file) {
        Ok(mut out) => out.write_all(bytes).map_err(|error| {
            _ = fs::remove_file(file);
            Error::io(file, &error)
        }),
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(Error::io(file, &error)),
        Err(_) => {
            let alike =
                file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() == bytes.len() as u64);
            if alike && fs::read(file).is_ok_and(|there| there == bytes) {
                Ok(())
            } else {
                Err(in_the_way(file))
            }
        }
    }
}

fn in_the_way(place: &Path) -> Error {
    Error::new("is already there, and was left as it is")
        .with_fix("extract into an empty folder")
        .in_file(place.display())
}
