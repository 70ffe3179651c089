//! Short-lived lists and strings that allocate only until the game has warmed up.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{BinaryHeap, HashMap};
use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::reflect::{Reflect, TypeInfo, View, ViewMut};

/// Of each type, a thread keeps no more spare buffers than this, and none that is larger.
const MOST_SPARES: usize = 32;
const LARGEST_SPARE: usize = 1 << 20;

thread_local! {
    /// For each type of buffer, a `Vec` of empty ones.
    static SPARES: RefCell<Vec<(TypeId, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

/// A collection that keeps its memory when it is emptied.
pub trait Buffer: Default + 'static {
    /// Empties it, and returns about how many bytes it still holds.
    fn empty(&mut self) -> usize;
}

macro_rules! buffers {
    ($([$($generics:tt)*] $type:ty, $item:ty;)*) => {$(
        impl<$($generics)*> Buffer for $type {
            #[inline]
            fn empty(&mut self) -> usize {
                self.clear();
                self.capacity() * size_of::<$item>()
            }
        }
    )*};
}

buffers! {
    [] String, u8;
    [T: 'static] Vec<T>, T;
    [T: Ord + 'static] BinaryHeap<T>, T;
    [K: 'static, V: 'static, S: Default + 'static] HashMap<K, V, S>, (K, V);
}

/// A `Vec`, `String`, heap or map for work within a frame, or for a queue that frames fill and drain. It starts
/// empty, with the memory of one that the thread has dropped. A map's order depends on that memory, so never
/// let it show.
#[derive(Debug)]
pub struct Scratch<T: Buffer>(T);

/// `None` while the thread is ending.
fn with_spares<T: Buffer, R>(work: impl FnOnce(&mut Vec<T>) -> Option<R>) -> Option<R> {
    let found = SPARES.try_with(|all| {
        let all = &mut *all.borrow_mut();
        let at = all.iter().position(|(id, _)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
            all.push((TypeId::of::<T>(), Box::new(Vec::<T>::with_capacity(MOST_SPARES))));
            all.len() - 1
        });
        work(all[at].1.downcast_mut()?)
    });
    found.ok().flatten()
}

impl<T: Buffer> Default for Scratch<T> {
    fn default() -> Self {
        Self(with_spares(Vec::pop).unwrap_or_default())
    }
}

impl<T: Buffer> Drop for Scratch<T> {
    fn drop(&mut self) {
        if (1..=LARGEST_SPARE).contains(&self.0.empty()) {
            with_spares(|spares| {
                (spares.len() < MOST_SPARES).then(|| spares.push(std::mem::take(&mut self.0)))
            });
        }
    }
}

impl<T: Buffer + Clone> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.0.clone_from(&self.0);
        copy
    }
}

impl From<&str> for Scratch<String> {
    fn from(text: &str) -> Self {
        Self::from_iter([text])
    }
}

impl AsRef<str> for Scratch<String> {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Scratch<String> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T: Buffer> Deref for Scratch<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Buffer> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<Item, T: Buffer + Extend<Item>> FromIterator<Item> for Scratch<T> {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let mut scratch = Self::default();
        scratch.0.extend(items);
        scratch
    }
}

impl<T: Buffer + PartialEq<Other>, Other: ?Sized> PartialEq<Other> for Scratch<T> {
    fn eq(&self, other: &Other) -> bool {
        self.0 == *other
    }
}

impl PartialEq<Scratch<String>> for String {
    fn eq(&self, other: &Scratch<String>) -> bool {
        *self == other.0
    }
}

impl<T: PartialEq + 'static> PartialEq<Scratch<Vec<T>>> for Vec<T> {
    fn eq(&self, other: &Scratch<Vec<T>>) -> bool {
        *self == other.0
    }
}

/// To scripts, recordings and snapshots, it is the same as a `T`.
impl<T: Buffer + Reflect> Reflect for Scratch<T> {
    fn type_info() -> &'static TypeInfo {
        T::type_info()
    }

    fn info(&self) -> &'static TypeInfo {
        T::type_info()
    }

    fn view(&self) -> View<'_> {
        self.0.view()
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        self.0.view_mut()
    }
}
