//! A folder of cooked files as a source.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use wigeon_core::{Error, Result};

use super::index::{self, Index, Listed};
use super::{Content, Entry, Source, not_in};
use crate::kinds::Blob;
use crate::{Asset, AssetId, AssetPath, Bytes, Cooked};

/// Loose cooked files, such as [`Pack::extract`](crate::Pack::extract) writes.
///
/// The folder's index gives each file's kind; a file that it does not list is a [`Blob`]. The names
/// are read once, on opening, so letter case matters on every system. Links are not followed.
#[derive(Debug)]
pub struct Folder {
    name: String,
    by_id: HashMap<AssetId, Loose>,
}

#[derive(Debug)]
struct Loose {
    entry: Entry,
    /// Where an asset's bytes lie, and their version.
    file: Option<(PathBuf, u32)>,
}

impl Folder {
    /// The name of the index file.
    pub const INDEX: &str = "wigeon-cooked.json";

    /// Whether `folder` has an index, and so holds cooked files rather than source files.
    pub fn is_cooked(folder: &Path) -> bool {
        folder.join(Self::INDEX).symlink_metadata().is_ok_and(|index| index.is_file())
    }

    /// Reads the folder's index, if it has one, and the names of its files.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        let root = root.as_ref();
        let index_file = root.join(Self::INDEX);
        let index = if Self::is_cooked(root) { index::read(&index_file)? } else { Index::new() };
        let mut by_id = HashMap::default();
        for (path, listed) in &index {
            let content = match listed {
                Listed::Asset { .. } => continue,
                Listed::Moved(to) => Content::Moved { to: to.clone() },
                Listed::Deleted(moved_to) => Content::Deleted { moved_to: moved_to.clone() },
            };
            by_id.insert(path.id(), Loose { entry: Entry { path: path.clone(), content }, file: None });
        }
        for (file, metadata) in files_under(root)?.into_iter().filter(|(file, _)| *file != index_file) {
            let path = AssetPath::from_file(root, &file)?;
            let (kind, version) = match index.get(&path) {
                Some(&Listed::Asset { kind, version }) => (kind, version),
                _ => (Blob::KIND, Blob::VERSION),
            };
            if let Some(Loose { file: Some((other, _)), .. }) = by_id.get(&path.id()) {
                let cause = format!("has the same asset path as {}", other.display());
                return Err(Error::new(cause).with_fix("rename one of them").in_file(file.display()));
            }
            let identity = (&file, version, metadata.len(), metadata.modified().ok());
            let fingerprint = foldhash::quality::FixedState::default().hash_one(identity);
            let entry = Entry { path, content: Content::Asset { kind, fingerprint } };
            by_id.insert(entry.path.id(), Loose { entry, file: Some((file, version)) });
        }
        Ok(Self { name: root.display().to_string(), by_id })
    }
}

fn files_under(root: &Path) -> Result<Vec<(PathBuf, fs::Metadata)>> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        let failed = |error| Error::io(&folder, &error);
        for child in fs::read_dir(&folder).map_err(failed)? {
            let child = child.map_err(failed)?;
            match child.metadata().map_err(failed)? {
                metadata if metadata.is_dir() => folders.push(child.path()),
                metadata if metadata.is_file() => files.push((child.path(), metadata)),
                _ => log::warn!("{}: is a link or a device, and is left out", child.path().display()),
            }
        }
    }
    Ok(files)
}

impl Source for Folder {
    fn name(&self) -> &str {
        &self.name
    }

    fn find(&self, id: AssetId) -> Result<Option<Entry>> {
        Ok(self.by_id.get(&id).map(|loose| loose.entry.clone()))
    }

    fn read(&self, path: &AssetPath) -> Result<Cooked> {
        let Some(Loose {
            entry: Entry { content: Content::Asset { kind, .. }, .. },
            file: Some((file, version)),
        }) = self.by_id.get(&path.id())
        else {
            return Err(not_in(self, path));
        };
        // Not mapped: people edit loose files in place.
        let bytes = fs::read(file).map_err(|error| Error::io(file, &error))?;
        Ok(Cooked { kind: *kind, version: *version, bytes: Bytes::from(bytes) })
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.by_id.values().map(|loose| loose.entry.clone()).collect())
    }
}
