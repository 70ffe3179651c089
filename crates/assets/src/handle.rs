//! Counted names for assets.
//!
//! A handle holds no asset itself, so a reload can swap the value under every copy, and a level can
//! be unloaded even if a script kept a handle.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use wigeon_core::reflect::{AssetField, Kind};
use wigeon_core::{Result, impl_reflect};

use crate::{Asset, AssetPath, Assets, LoadContext};

/// The first index of a real slot.
pub(crate) const FIRST_INDEX: u32 = 2;

/// The indices whose last handle was dropped, for their store to free at its next update.
pub(crate) type Released = Arc<Mutex<Vec<u32>>>;

/// What all handles to one asset share.
pub(crate) struct Link {
    index: u32,
    path: Option<AssetPath>,
    released: Option<Released>,
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Some(released) = &self.released {
            released.lock().push(self.index);
        }
    }
}

/// A handle to an asset of any type. Every [`Handle`] dereferences to one.
#[derive(Clone, Default)]
pub struct AnyHandle {
    link: Option<Arc<Link>>,
}

impl AnyHandle {
    /// The [`index`](Self::index) of every empty handle.
    pub const EMPTY_INDEX: u32 = 0;
    /// The [`index`](Self::index) of every handle that names an asset but belongs to no store.
    pub const DETACHED_INDEX: u32 = 1;

    pub(crate) fn detached(path: Option<AssetPath>) -> Self {
        let index = Self::DETACHED_INDEX;
        Self { link: Some(Arc::new(Link { index, path, released: None })) }
    }

    /// A handle through `link`, which is made anew if no handle is left.
    pub(crate) fn linked(
        index: u32,
        link: &mut Weak<Link>,
        path: Option<&AssetPath>,
        released: Released,
    ) -> Self {
        Self::upgrade(link).unwrap_or_else(|| {
            let fresh = Arc::new(Link { index, path: path.cloned(), released: Some(released) });
            *link = Arc::downgrade(&fresh);
            Self { link: Some(fresh) }
        })
    }

    pub(crate) fn upgrade(link: &Weak<Link>) -> Option<Self> {
        link.upgrade().map(|link| Self { link: Some(link) })
    }

    pub(crate) fn is_linked_to(&self, link: &Weak<Link>) -> bool {
        self.link.as_ref().is_some_and(|own| Arc::as_ptr(own) == link.as_ptr())
    }

    pub(crate) fn typed<T>(self) -> Handle<T> {
        Handle { any: self, asset: PhantomData }
    }

    /// A small number that no other asset in the store has while this handle lives, for tables kept
    /// beside the store. It depends on load order, so keep it out of the simulation and of sort keys.
    #[inline]
    #[doc(hidden)]
    pub fn index(&self) -> u32 {
        self.link.as_ref().map_or(Self::EMPTY_INDEX, |link| link.index)
    }

    /// Whether this names nothing, as a default handle does.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.link.is_none()
    }

    /// The asset's path, even if it is missing. `None` if empty or made in code.
    pub fn path(&self) -> Option<&AssetPath> {
        self.link.as_ref()?.path.as_ref()
    }
}

impl PartialEq for AnyHandle {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index() && self.path() == other.path()
    }
}

impl Eq for AnyHandle {}

impl Hash for AnyHandle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.index(), self.path()).hash(state);
    }
}

impl fmt::Debug for AnyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => write!(f, "Handle({path:?})"),
            None if self.is_empty() => f.write_str("Handle(empty)"),
            None => write!(f, "Handle(#{})", self.index()),
        }
    }
}

/// Names an asset of type `T` and keeps it in memory. Read it with [`Assets::get`](crate::Assets::get).
///
/// In files it is a path, or `null` when empty, which is the default.
pub struct Handle<T> {
    any: AnyHandle,
    asset: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    /// A handle that keeps a path but loads nothing, for tools that have no store.
    pub fn detached(path: AssetPath) -> Self {
        AnyHandle::detached(Some(path)).typed()
    }

    /// The asset's path, even if it is missing. `None` if empty or made in code.
    pub fn path(&self) -> Option<&AssetPath> {
        self.any.path()
    }
}

impl_reflect!([T: Asset] Handle<T>, "Handle", Kind::Asset(const { &T::KIND }.name()), Asset);

/// The store is an [`Assets`] or a [`LoadContext`], and the asset is requested from it.
impl<T: Asset> AssetField for Handle<T> {
    fn path(&self) -> &str {
        self.any.path().map_or("", AssetPath::as_str)
    }

    fn set_path(&mut self, path: &str, store: Option<&dyn Any>) -> Result {
        if path.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        let assets = store.and_then(<dyn Any>::downcast_ref::<Assets>);
        if let Some(loaded) = assets.and_then(|assets| assets.request_loaded(path)) {
            *self = loaded;
            return Ok(());
        }
        let path = AssetPath::new(path)?;
        *self = if let Some(assets) = assets {
            assets.request_path(&path, Default::default())
        } else if let Some(context) = store.and_then(<dyn Any>::downcast_ref::<LoadContext>) {
            context.request(&path)
        } else {
            Self::detached(path)
        };
        Ok(())
    }
}

impl<T> Deref for Handle<T> {
    type Target = AnyHandle;

    #[inline]
    fn deref(&self) -> &AnyHandle {
        &self.any
    }
}

impl<T> From<Handle<T>> for AnyHandle {
    fn from(handle: Handle<T>) -> Self {
        handle.any
    }
}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        AnyHandle::default().typed()
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        self.any.clone().typed()
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.any == other.any
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.any.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.any.fmt(f)
    }
}
