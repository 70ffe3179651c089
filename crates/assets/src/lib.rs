//! Paths, packs, the virtual file system and asset handles for the Wigeon game engine.
//!
//! Goals, in order:
//!
//! 1. **Safe on hostile data.** A pack may come from a stranger. Damage is an error that names the
//!    file, never a panic, a wild read or an allocation out of proportion.
//! 2. **Never stall a frame.** Loads run in the background and show up in [`Assets::update`].
//! 3. **The same everywhere.** One spelling for a path on every system, and the same bytes for the
//!    same pack.
//! 4. **No parsing.** A pack is searched where it lies, and cooked arrays are used in place.
//!
//! A [`Source`] (a [`Pack`], a [`Folder`] or [`Memory`]) holds [`Cooked`] bytes by [`AssetPath`].
//! The [`Vfs`] stacks sources by priority. [`Assets`] decodes what it finds there into values that
//! implement [`Asset`], and hands out a counted [`Handle`] for each.

mod asset;
mod bytes;
mod handle;
mod kind;
pub mod kinds;
pub mod layout;
mod mods;
mod pack;
mod path;
mod sources;
mod store;
mod stored;
mod vfs;

pub use asset::{Asset, Cooked};
pub use bytes::Bytes;
pub use handle::{AnyHandle, Handle};
pub use kind::AssetKind;
pub use mods::{mods_in, open_source};
pub use pack::{Pack, PackEntry, PackWriter, Patch};
pub use path::{AssetId, AssetPath};
pub use sources::{Content, Entry, Folder, Memory, Source};
pub use store::{
    AssetEvent, Assets, AssetsDesc, Change, EventCursor, Group, LoadContext, Priority, Progress, Status,
};
pub use stored::Stored;
pub use vfs::{Found, MountId, Override, Vfs};
