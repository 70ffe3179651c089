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

/// Everything below `root`, in no particular order. Links are followed.
pub(crate) fn scan(root: &Path) -> io::Result<Listing> {
    scan_folder(root, "")
}

fn scan_folder(folder: &Path, prefix: &str) -> io::Result<Listing> {
    let entries: Vec<DirEntry> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    // Entries rather than folders are shared out, since a project may keep all its files in one.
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
            if let Err(error) = added {
                listing.refused.push(Refused { error: error.in_file(&name), name });
            }
        }
        listing
    };
    Ok(entries.into_par_iter().fold(Listing::default, visit).reduce(Listing::default, Listing::join))
}

impl Listing {
    fn add(&mut self, entry: &DirEntry, name: &str) -> Result<(), Error> {
        let disk = entry.path();
        let unreadable = |error: io::Error| match error.kind() {
            // Deleted since the folder was listed.
            ErrorKind::NotFound => Ok(()),
            _ => Err(Error::new(format!("cannot be read: {error}")).with_fix("check its permissions")),
        };
        let metadata = match entry.metadata() {
            Ok(metadata) if metadata.is_symlink() => follow_link(&disk)?,
            Ok(metadata) => metadata,
            Err(error) => return unreadable(error),
        };
        // Its limit on length also bounds how deep this recurses.
        let path = AssetPath::new(name)?;
        if metadata.is_dir() {
            match scan_folder(&disk, &format!("{name}/")) {
                Ok(inside) => *self = std::mem::take(self).join(inside),
                Err(error) => return unreadable(error),
            }
        } else if metadata.is_file() {
            self.files.push(Scanned { path, disk, stamp: FileStamp::of(&metadata) });
        } else {
            return Err(Error::new("is a pipe, socket or device, not a file").with_fix("remove it"));
        }
        Ok(())
    }

    fn join(mut self, mut other: Self) -> Self {
        if self.files.len() < other.files.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.files.append(&mut other.files);
        self.refused.append(&mut other.refused);
        self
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
