//! Things that the virtual file system can mount.

mod folder;
pub(crate) mod index;
mod memory;

use std::sync::Arc;

use wigeon_core::{Error, Result};

pub use folder::Folder;
pub use memory::Memory;

use crate::{AssetId, AssetKind, AssetPath, Cooked};

/// A set of cooked assets that the [`Vfs`](crate::Vfs) can mount. It is called from any thread.
pub trait Source: Send + Sync + 'static {
    /// What messages call this source, such as its file's name.
    fn name(&self) -> &str;

    /// What the source says about the path with this id. Must be quick, and read no asset.
    fn find(&self, id: AssetId) -> Result<Option<Entry>>;

    /// The bytes of a path that [`find`](Self::find) gave as [`Content::Asset`].
    fn read(&self, path: &AssetPath) -> Result<Cooked>;

    /// Every entry, in any order.
    fn entries(&self) -> Result<Vec<Entry>>;

    /// A number that a source which can change raises *after* each change. That is all hot reload
    /// needs: [`Assets::update`](crate::Assets::update) then reloads whatever has a new fingerprint.
    fn revision(&self) -> u64 {
        0
    }

    /// Why `path` is not here, if the user has already been told, as by a cook. The store then counts
    /// the failed load without logging it again.
    fn reported_absence(&self, _path: &AssetPath) -> Option<Error> {
        None
    }
}

/// What one source says about one path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The path.
    pub path: AssetPath,
    /// What is there.
    pub content: Content,
}

/// What a source holds at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A live asset.
    Asset {
        /// Its type tag.
        kind: AssetKind,
        /// Any number that changes when its bytes do.
        fingerprint: u64,
    },
    /// A former path. It is followed only if no source has a live asset here.
    Moved {
        /// Where the asset is now.
        to: AssetPath,
    },
    /// A patch's deletion: hides what lower sources hold here.
    Deleted {
        /// Where the asset is now, if it left by being moved.
        moved_to: Option<AssetPath>,
    },
}

macro_rules! forward {
    ($($pointer:ident)*) => {$(
        impl<S: Source + ?Sized> Source for $pointer<S> {
            fn name(&self) -> &str {
                S::name(self)
            }
            fn find(&self, id: AssetId) -> Result<Option<Entry>> {
                S::find(self, id)
            }
            fn read(&self, path: &AssetPath) -> Result<Cooked> {
                S::read(self, path)
            }
            fn entries(&self) -> Result<Vec<Entry>> {
                S::entries(self)
            }
            fn revision(&self) -> u64 {
                S::revision(self)
            }
            fn reported_absence(&self, path: &AssetPath) -> Option<Error> {
                S::reported_absence(self, path)
            }
        }
    )*};
}
forward!(Arc Box);

/// The error for a [`Source::read`] of something that is not a live asset.
pub(crate) fn not_in(source: &dyn Source, path: &AssetPath) -> Error {
    Error::new(format!("is not an asset in {}", source.name())).in_file(path.as_str())
}
