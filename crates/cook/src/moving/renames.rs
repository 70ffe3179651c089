//! The renames on disk that one move comes to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use wigeon_assets::AssetPath;
use wigeon_assets::kinds::GameSettings;
use wigeon_core::{Error, Result};

use crate::scan::{Scanned, is_ignored, scan};
use crate::survey::Survey;
use crate::{DEFAULT_TARGET, Project, sidecar};

pub(super) struct Renames {
    pub(super) from: AssetPath,
    pub(super) to: AssetPath,
    /// Each file's old and new path, without sidecars.
    pub(super) paths: BTreeMap<AssetPath, AssetPath>,
    /// In each input folder: the file and its sidecar, or the folder as a whole.
    on_disk: BTreeMap<PathBuf, PathBuf>,
}

/// What follows `start` in `path`: nothing if they are the same, or `/…` if it lies in that folder.
pub(super) fn below<'a>(path: &'a str, start: &AssetPath) -> Option<&'a str> {
    path.strip_prefix(start.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Renames {
    pub(super) fn plan(project: &Project, from: &AssetPath, to: &AssetPath) -> Result<Self> {
        let mut folders = BTreeSet::new();
        for target in project.targets() {
            folders.extend(project.input_folders(target)?);
        }
        let list = |folder: PathBuf| Some((scan(&folder).ok()?.files, folder));
        let listings: Vec<(Vec<Scanned>, PathBuf)> = folders.into_iter().filter_map(list).collect();
        let same_but_for_case = |to: &AssetPath| from.as_str().to_lowercase() == to.as_str().to_lowercase();
        let is_folder =
            !same_but_for_case(to) && listings.iter().any(|(_, folder)| folder.join(to.as_str()).is_dir());
        let to = if is_folder { AssetPath::new(&format!("{to}/{}", from.file_name()))? } else { to.clone() };
        check_names(from, &to)?;

        let (from_sidecar, to_sidecar) = (sidecar::name(from), sidecar::name(&to));
        let (mut paths, mut on_disk) = (BTreeMap::new(), BTreeMap::new());
        for (files, folder) in &listings {
            for Scanned { path, disk, .. } in files {
                if below(path.as_str(), &to).is_some() || path.as_str() == to_sidecar {
                    return Err(is_in_the_way(path.as_str()));
                }
                if path.as_str() == from_sidecar {
                    on_disk.insert(disk.clone(), folder.join(&to_sidecar));
                }
                let Some(rest) = below(path.as_str(), from) else { continue };
                // Taken from the file, since the disk may spell accents otherwise than paths do.
                let top = disk.ancestors().nth(rest.matches('/').count()).unwrap_or(disk);
                on_disk.insert(top.into(), folder.join(to.as_str()));
                let new_path = AssetPath::new(&format!("{to}{rest}"))?;
                paths.extend((!sidecar::is_sidecar(path)).then(|| (path.clone(), new_path)));
            }
        }
        if paths.is_empty() {
            // No listing has a folder without files.
            let places = listings.iter().map(|(_, it)| (it.join(from.as_str()), it.join(to.as_str())));
            on_disk = places.filter(|(old, _)| old.is_dir()).collect();
            if on_disk.is_empty() || from.as_str().split('/').any(is_ignored) {
                return Err(Survey::scan(project, DEFAULT_TARGET)?.sources.missing(from));
            }
        }
        // Where the disk ignores case, the old name answers to the new one too.
        if let Some(taken) =
            on_disk.values().find(|new| !same_but_for_case(&to) && new.symlink_metadata().is_ok())
        {
            return Err(is_in_the_way(&taken.to_string_lossy()));
        }
        Ok(Self { from: from.clone(), to, paths, on_disk })
    }

    /// Where the file that is now at `disk` will be.
    pub(super) fn after(&self, disk: &Path) -> PathBuf {
        let moved = self
            .on_disk
            .iter()
            .find_map(|(old, new)| Some(new.iter().chain(disk.strip_prefix(old).ok()?).collect()));
        moved.unwrap_or_else(|| disk.into())
    }

    /// All of them, or else none.
    pub(super) fn perform(&self) -> Result {
        for (done, (old, new)) in self.on_disk.iter().enumerate() {
            if let Err(error) =
                new.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(old, new))
            {
                for (old, new) in self.on_disk.iter().take(done) {
                    fs::rename(new, old)
                        .map_err(|error| Error::io(new, &error).about("it could not be moved back"))?;
                }
                return Err(Error::io(new, &error).about("nothing was moved"));
            }
        }
        Ok(())
    }
}

fn check_names(from: &AssetPath, to: &AssetPath) -> Result {
    let refuse =
        |path: &AssetPath, cause: &str, fix: &str| Err(Error::new(cause).with_fix(fix).in_file(path));
    if sidecar::is_sidecar(from) {
        return refuse(from, "a .meta file moves with the file that it belongs to", "move that file");
    }
    if from == to {
        return refuse(from, "it is there already", "name another place");
    }
    if below(to.as_str(), from).is_some() {
        return refuse(from, "it cannot be moved into itself", "name another place");
    }
    if sidecar::is_sidecar(to) || *to == GameSettings::PATH || to.as_str().split('/').any(is_ignored) {
        return refuse(to, "a file of this name would not be cooked", "choose another name");
    }
    Ok(())
}

fn is_in_the_way(path: &str) -> Error {
    Error::new("this is in the way, and a move replaces nothing")
        .with_fix("remove it, or choose another name")
        .in_file(path)
}
