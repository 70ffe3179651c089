//! Lists the files of an input folder, with one `stat` for each.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use wigeon_assets::AssetPath;
use wigeon_core::Error;
use wigeon_platform::FileStamp;

pub(crate) struct Scanned {
    pub(crate) path: AssetPath,
    pub(crate) disk: PathBuf,
    pub(crate) stamp: FileStamp,
}

/// Something in an input folder that cannot be an asset.
pub(crate) struct Refused {
    pub(crate) name: String,
    pub(crate) error: Error,
}

#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<Scanned>,
    pub(crate) refused: Vec<Refused>,
    /// Those still to be listed, with their names.
    folders: Vec<(PathBuf, String)>,
}

/// Hidden files, and what editors and file managers leave lying about.
pub(crate) fn is_ignored(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".tmp", ".TMP", ".swp", "___jb_tmp___", "___jb_old___"].iter().any(|end| name.ends_with(end))
        || ["Thumbs.db", "desktop.ini", "__MACOSX", "Icon\r"]
            .iter()
            .any(|junk| name.eq_ignore_ascii_case(junk))
}

/// Everything below `root`, in long sorted runs. Links are followed.
///
/// It goes a level at a time, since recursing through a thread pool takes too much stack.
pub(crate) fn scan(root: &Path) -> io::Result<Listing> {
    let mut all = list_folder(root, "")?;
    while !all.folders.is_empty() {
        let list = |(disk, name): (PathBuf, String)| {
            list_folder(&disk, &format!("{name}/")).unwrap_or_else(|error| {
                let mut listing = Listing::default();
                listing.note(name, unless_deleted(error));
                listing
            })
        };
        let level: Vec<Listing> = std::mem::take(&mut all.folders).into_par_iter().map(list).collect();
        all.files.reserve(level.iter().map(|listing| listing.files.len()).sum());
        all = level.into_iter().fold(all, Listing::join);
    }
    Ok(all)
}

fn list_folder(folder: &Path, prefix: &str) -> io::Result<Listing> {
    let entries: Vec<DirEntry> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    let visit = |mut listing: Listing, entry: DirEntry| {
        let file_name = entry.file_name();
        let shown = file_name.to_string_lossy();
        if !is_ignored(&shown) {
            let name = [prefix, &shown].concat();
            let added = if file_name.to_str().is_none() || shown.contains('\\') {
                Err(Error::new("the name is not valid Unicode, or holds a backslash").with_fix("rename it"))
            } else {
                listing.add(&entry, &name)
            };
            listing.note(name, added);
        }
        listing
    };
    // Entries are shared out too, since a project may keep all its files in one folder.
    let shares = entries.into_par_iter().with_min_len(256).fold(Listing::default, visit);
    let mut listing = shares.reduce_with(Listing::join).unwrap_or_default();
    // Sorting while they are in the processor's cache leaves little to do for the whole tree.
    listing.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    listing.folders.sort_unstable_by(|a, b| a.1.cmp(&b.1));
    Ok(listing)
}

impl Listing {
    fn add(&mut self, entry: &DirEntry, name: &str) -> Result<(), Error> {
        let disk = entry.path();
        let metadata = match entry.metadata() {
            Ok(metadata) if metadata.is_symlink() => follow_link(&disk)?,
            Ok(metadata) => metadata,
            Err(error) => return unless_deleted(error),
        };
        let path = AssetPath::new(name)?;
        if metadata.is_dir() {
            self.folders.push((disk, name.into()));
        } else if metadata.is_file() {
            self.files.push(Scanned { path, disk, stamp: FileStamp::of(&metadata) });
        } else {
            return Err(Error::new("is a pipe, socket or device, not a file").with_fix("remove it"));
        }
        Ok(())
    }

    fn note(&mut self, name: String, outcome: Result<(), Error>) {
        self.refused.extend(outcome.err().map(|error| Refused { error: error.in_file(&name), name }));
    }

    fn join(mut self, mut other: Self) -> Self {
        self.files.append(&mut other.files);
        self.refused.append(&mut other.refused);
        self.folders.append(&mut other.folders);
        self
    }
}

/// What has gone since its folder was listed is simply not there.
fn unless_deleted(error: io::Error) -> Result<(), Error> {
    match error.kind() {
        ErrorKind::NotFound => Ok(()),
        _ => Err(Error::new(format!("cannot be read: {error}")).with_fix("check its permissions")),
    }
}

fn follow_link(link: &Path) -> Result<fs::Metadata, Error> {
    let broken =
        |error| Error::new(format!("is a link that leads nowhere: {error}")).with_fix("mend or remove it");
    let metadata = fs::metadata(link).map_err(broken)?;
    if metadata.is_dir() {
        let real = link.canonicalize().map_err(broken)?;
        let mut above = link.ancestors().skip(1).filter_map(|folder| folder.canonicalize().ok());
        if above.any(|folder| folder.starts_with(&real)) {
            return Err(Error::new("is a link to a folder that holds it").with_fix("remove it"));
        }
    }
    Ok(metadata)
}
