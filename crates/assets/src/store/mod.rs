//! The store of loaded assets, and the service that fills it.

mod context;
mod events;
mod group;
mod loader;
mod slot;
mod table;

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;

use wigeon_core::reflect::Links;
use wigeon_core::{Error, Result};

pub use context::LoadContext;
pub use events::{AssetEvent, Change, EventCursor};
pub use group::{Group, Progress};
use loader::Loader;
use slot::Decoder;

use crate::{AnyHandle, Asset, AssetPath, Handle, Vfs};

/// How to make an [`Assets`].
#[derive(Clone)]
pub struct AssetsDesc {
    /// Where assets are read from. Default: nothing mounted.
    pub vfs: Vfs,
    /// Loading threads. With none, [`Assets::update`] does a little loading each frame.
    /// Default: one fewer than the machine has cores, but from 1 to 4.
    pub threads: usize,
    /// Each of them calls this first, for instance to lower its priority. Default: does nothing.
    pub on_thread_start: fn(),
}

impl Default for AssetsDesc {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { vfs: Vfs::new(), threads: (cores - 1).clamp(1, 4), on_thread_start: || {} }
    }
}

/// Which background loads go first. Dependencies inherit it; equals go in the order asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// For what is needed later, such as the next scene.
    Low,
    /// For what should appear soon.
    #[default]
    Normal,
    /// For what the player is waiting for.
    High,
}

/// What a handle leads to, as of the last [`Assets::update`] or blocking call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The handle names nothing.
    Empty,
    /// The asset, or something it depends on, is on its way.
    Loading,
    /// [`Assets::get`] gives the asset.
    Ready,
    /// It is missing or broken, was unloaded, or belongs to no store. Draw a placeholder.
    Failed,
}

/// Loads, caches and reloads assets. Clones share one store.
///
/// Background work shows only in [`update`](Self::update) and in the calls that block, so what a
/// frame sees does not change under it.
#[derive(Clone)]
pub struct Assets(Arc<Service>);

/// The threads hold the loader too, so stopping them needs a count of its own.
struct Service(Arc<Loader>);

impl Drop for Service {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Default for Assets {
    fn default() -> Self {
        Self::new(AssetsDesc::default())
    }
}

impl Assets {
    /// Makes a store and starts its threads.
    pub fn new(desc: AssetsDesc) -> Self {
        Self(Arc::new(Service(Loader::start(desc))))
    }

    fn loader(&self) -> &Arc<Loader> {
        &self.0.0
    }

    /// The file system that assets are read from. Mount on it at any time.
    pub fn vfs(&self) -> &Vfs {
        &self.loader().vfs
    }

    /// Lets assets of `T`'s kind be loaded by path alone, as a scene's references are. Loading a `T`
    /// does this too.
    pub fn register<T: Asset>(&self) {
        self.loader().table().register(Decoder::of::<T>());
    }

    /// Loads an asset and its dependencies now, or finds it loaded. The asset's own failure is
    /// returned, not reported.
    pub fn load<T: Asset>(&self, path: impl AsRef<str>) -> Result<Handle<T>> {
        let path = AssetPath::new(path.as_ref())?;
        let handle = self.loader().request(&path, Decoder::of::<T>(), Priority::High, false);
        self.wait(&handle)?;
        Ok(handle.typed())
    }

    /// Starts loading an asset in the background, or finds it loaded. A failure is reported once.
    /// Dropping every handle cancels the load.
    pub fn request<T: Asset>(&self, path: impl AsRef<str>) -> Handle<T> {
        self.request_with(path, Priority::Normal)
    }

    /// Like [`request`](Self::request), with a priority. Asking again can raise it.
    pub fn request_with<T: Asset>(&self, path: impl AsRef<str>, priority: Priority) -> Handle<T> {
        match AssetPath::new(path.as_ref()) {
            Ok(path) => self.request_path(&path, priority),
            Err(error) => {
                self.loader().table().reports.report(None, error);
                AnyHandle::detached(None).typed()
            }
        }
    }

    /// The usual case of a request, which needs no path to be made.
    pub(crate) fn request_loaded<T: Asset>(&self, path: &str) -> Option<Handle<T>> {
        self.loader().table().request_loaded(path, TypeId::of::<T>()).map(AnyHandle::typed)
    }

    pub(crate) fn request_path<T: Asset>(&self, path: &AssetPath, priority: Priority) -> Handle<T> {
        self.loader().request(path, Decoder::of::<T>(), priority, true).typed()
    }

    /// Runs `work` on a loading thread, ahead of the loads that are queued; with no threads, at once.
    pub fn in_background(&self, work: impl FnOnce() + Send + 'static) {
        if !self.loader().table().has_threads {
            return work();
        }
        self.loader().edit(|table| table.chores.push_back(Box::new(work)));
    }

    /// Starts an empty group of loads, for a loading screen.
    pub fn group(&self, priority: Priority) -> Group {
        Group::new(self.clone(), priority)
    }

    /// Blocks until this asset and its dependencies have loaded or failed, and makes them, but
    /// nothing else, visible. Gives the asset's own error.
    pub fn wait(&self, handle: &AnyHandle) -> Result {
        self.loader().finish(vec![handle.clone()]);
        self.error(handle).map_or(Ok(()), Err)
    }

    /// Blocks until every load and reload under way has ended, and makes them visible.
    pub fn wait_for_all(&self) {
        self.loader().finish_all();
    }

    /// Call once a frame: makes finished loads and reloads visible, frees assets that no handle
    /// names, and starts reloading those whose bytes have changed.
    pub fn update(&self) {
        self.loader().update();
    }

    /// The asset, if it is [`Status::Ready`]. After a reload the same handle gives the new value.
    pub fn get<T: Asset>(&self, handle: &Handle<T>) -> Option<Arc<T>> {
        self.loader().table().slot_of(handle)?.value.clone()?.downcast().ok()
    }

    /// The asset at an [`AssetEvent::index`], if it is ready and a `T`.
    #[doc(hidden)]
    pub fn get_at<T: Asset>(&self, index: u32) -> Option<Arc<T>> {
        self.loader().table().slot(index)?.value.clone()?.downcast().ok()
    }

    /// What the handle leads to.
    pub fn status(&self, handle: &AnyHandle) -> Status {
        match self.loader().table().slot_of(handle) {
            Some(slot) => slot.status,
            None if handle.is_empty() => Status::Empty,
            None => Status::Failed,
        }
    }

    /// Why the asset failed to load, if it did and no earlier version stands in for it.
    pub fn error(&self, handle: &AnyHandle) -> Option<Error> {
        self.loader().table().slot_of(handle)?.error.clone()
    }

    /// Stores an asset made in code. Its handle has no path.
    pub fn add<T: Asset>(&self, value: T) -> Handle<T> {
        self.loader().table().add(Decoder::of::<T>(), Arc::new(value)).typed()
    }

    /// Swaps a value in under existing handles, as a reload does.
    pub fn replace<T: Asset>(&self, handle: &Handle<T>, value: T) {
        self.loader().edit(|table| table.replace(handle, Arc::new(value)));
    }

    /// Frees an asset now, even if handles to it remain. They find nothing from here on; loading
    /// the path again gives a new handle.
    pub fn unload(&self, handle: &AnyHandle) {
        self.loader().edit(|table| {
            if table.slot_of(handle).is_some() {
                table.unload(handle.index());
            }
        });
    }

    /// What happened since this cursor was last used, oldest first. A new cursor, or one from
    /// another store, starts with an event for everything that is ready or has failed.
    pub fn events<'a>(&self, cursor: &'a mut EventCursor) -> impl Iterator<Item = AssetEvent> + use<'a> {
        self.loader().table().read_events(cursor);
        cursor.drain()
    }

    /// How many assets are ready.
    pub fn loaded_count(&self) -> usize {
        self.loader().table().slots().filter(|(_, slot)| slot.value.is_some()).count()
    }

    /// How many loads and reloads are not yet visible.
    pub fn pending_count(&self) -> usize {
        self.loader().table().slots().filter(|(_, slot)| slot.is_busy()).count()
    }

    /// How many errors have been reported to the log. A run that had any ends with status 1.
    pub fn error_count(&self) -> usize {
        self.loader().table().reports.count()
    }

    /// The latest hundred of those errors, oldest first.
    pub fn errors(&self) -> Vec<Error> {
        self.loader().table().reports.latest()
    }
}

/// For reading reflected data outside any world: its handle fields are requested from this store.
impl Links for Assets {
    fn assets(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assets").finish_non_exhaustive()
    }
}
