//! What a decoder may do besides reading its bytes: ask for other assets.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use wigeon_core::reflect::Links;
use wigeon_core::{Error, Result};

use super::Priority;
use super::loader::Loader;
use super::slot::{Decoder, Stamp, stamp_of};
use crate::{AnyHandle, Asset, AssetId, AssetPath, Cooked, Found, Handle};

/// Given to [`Asset::decode`]. An asset becomes ready only once everything it asked for here has
/// loaded or failed, and keeps those assets in memory while it lives.
///
/// It also serves as reflection's [`Links`], so the handle fields of a reflected value become
/// dependencies.
pub struct LoadContext {
    job: Option<(Arc<Loader>, AssetPath, Priority)>,
    dependencies: RefCell<Vec<AnyHandle>>,
    /// The other assets whose bytes were read, as they were then.
    pub(super) consulted: RefCell<Vec<(AssetId, Stamp)>>,
}

impl LoadContext {
    pub(super) fn new(loader: Arc<Loader>, path: AssetPath, priority: Priority) -> Self {
        Self {
            job: Some((loader, path, priority)),
            dependencies: RefCell::default(),
            consulted: RefCell::default(),
        }
    }

    pub(crate) fn detached() -> Self {
        Self { job: None, dependencies: RefCell::default(), consulted: RefCell::default() }
    }

    pub(super) fn into_dependencies(self) -> Vec<AnyHandle> {
        self.dependencies.into_inner()
    }

    /// The path of the asset being decoded; `None` under [`Cooked::decode`](crate::Cooked::decode).
    pub fn path(&self) -> Option<&AssetPath> {
        self.job.as_ref().map(|(_, path, _)| path)
    }

    /// Asks for an asset that this one needs. If it fails, that is reported, and this one still loads.
    pub fn request<T: Asset>(&self, path: &AssetPath) -> Handle<T> {
        let Some((loader, _, priority)) = &self.job else { return Handle::detached(path.clone()) };
        let handle = loader.request(path, Decoder::of::<T>(), *priority, true);
        self.dependencies.borrow_mut().push(handle.clone());
        handle.typed()
    }

    /// Asks for an asset as whatever [registered](crate::Assets::register) type reads its kind, so a
    /// later typed request finds it ready. What is missing or unregistered is left to that request.
    pub fn preload(&self, path: &AssetPath) {
        let Some((loader, _, priority)) = &self.job else { return };
        self.dependencies.borrow_mut().extend(loader.request_any(path, *priority));
    }

    /// Reads the cooked bytes of another asset that this one is built from. This one is loaded
    /// again when they change, appear or go.
    pub fn read(&self, path: &AssetPath) -> Result<Cooked> {
        let (loader, ..) = self.job.as_ref().ok_or_else(|| Error::new("nothing is mounted").in_file(path))?;
        let found = loader.vfs.locate(path);
        self.consulted.borrow_mut().push((path.id(), stamp_of(found.as_ref().ok())));
        loader.borrowed.read(&found?)
    }
}

impl Links for LoadContext {
    fn assets(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

/// The bytes that decoders have [read](LoadContext::read) and still keep. Any number of small assets
/// may be built on one large one, as a variable font's instances are, and must not each have a copy.
#[derive(Default)]
pub(super) struct Borrowed(Mutex<HashMap<AssetId, (u64, Box<Kept>)>>);

type Kept = dyn Fn() -> Option<Cooked> + Send;

impl Borrowed {
    fn read(&self, found: &Found) -> Result<Cooked> {
        let id = found.path.id();
        let kept = self.0.lock().get(&id).filter(|it| it.0 == found.fingerprint).and_then(|(_, kept)| kept());
        if let Some(cooked) = kept {
            return Ok(cooked);
        }
        let cooked = found.read()?;
        let (kind, version, bytes) = (cooked.kind, cooked.version, cooked.bytes.watch());
        let kept = move || Some(Cooked { kind, version, bytes: bytes()? });
        self.0.lock().insert(id, (found.fingerprint, Box::new(kept)));
        Ok(cooked)
    }
}
