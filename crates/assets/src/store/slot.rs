//! What the store keeps for one asset, and the job that loads it.

use std::any::{Any, TypeId};
use std::cmp::Reverse;
use std::sync::{Arc, Weak};

use wigeon_core::{Error, Result};

use super::{AssetEvent, Change, LoadContext, Priority, Status};
use crate::handle::Link;
use crate::{AnyHandle, Asset, AssetId, AssetKind, AssetPath, Cooked, Found};

pub(super) type Value = Arc<dyn Any + Send + Sync>;

/// An asset type, with the type erased.
#[derive(Clone, Copy)]
pub(super) struct Decoder {
    pub(super) type_id: TypeId,
    pub(super) kind: AssetKind,
    pub(super) decode: fn(&Cooked, &mut LoadContext) -> Result<Value>,
}

impl Decoder {
    pub(super) fn of<T: Asset>() -> Self {
        let decode = |cooked: &Cooked, context: &mut LoadContext| -> Result<Value> {
            Ok(Arc::new(cooked.decode_in::<T>(context)?))
        };
        Self { type_id: TypeId::of::<T>(), kind: T::KIND, decode }
    }
}

/// Tells one content of a path from another; `None` where there is no asset.
pub(super) type Stamp = Option<(AssetKind, u64)>;

pub(super) fn stamp_of(found: Option<&Found>) -> Stamp {
    found.map(|found| (found.kind, found.fingerprint))
}

/// A place in the queue. The number is unique, so it also tells a job from its slot's later ones.
pub(super) type Ticket = (Reverse<Priority>, u64);

pub(super) struct Job {
    pub(super) index: u32,
    pub(super) ticket: Ticket,
    pub(super) path: AssetPath,
    pub(super) decoder: Decoder,
    pub(super) priority: Priority,
}

pub(super) struct Outcome {
    pub(super) result: Result<Value>,
    /// Whether the user has already been told of the error in `result`.
    pub(super) is_old_news: bool,
    pub(super) dependencies: Vec<AnyHandle>,
    pub(super) stamps: Vec<(AssetId, Stamp)>,
    /// How many cooked bytes were read.
    pub(super) size: usize,
    /// The file system's revision before the asset was looked up.
    pub(super) revision: u64,
}

pub(super) enum Work {
    None,
    Queued(Ticket),
    /// Its turn came while no handle named it.
    Skipped,
    Running(Ticket),
    /// Decoded, and waiting to be made visible.
    Done(Outcome),
}

pub(super) struct Slot {
    pub(super) link: Weak<Link>,
    pub(super) path: Option<AssetPath>,
    pub(super) decoder: Decoder,
    pub(super) priority: Priority,
    /// Whether a failure goes to the log, as well as to a caller who is waiting for it.
    pub(super) reported: bool,
    /// Whether a change to its path reloads it: not once it is unloaded.
    pub(super) followed: bool,
    /// Its own path and each that its decoder read, as they were when it was last loaded.
    pub(super) stamps: Vec<(AssetId, Stamp)>,
    pub(super) dependencies: Vec<AnyHandle>,
    /// Whether the value is large and holds no handles, so that any thread may free it at any time.
    pub(super) is_bulk: bool,
    pub(super) work: Work,
    pub(super) status: Status,
    pub(super) value: Option<Value>,
    pub(super) error: Option<Error>,
}

impl Slot {
    pub(super) fn is_busy(&self) -> bool {
        !matches!(self.work, Work::None | Work::Skipped)
    }

    /// What the newest decoded version depends on.
    pub(super) fn needs(&self) -> &[AnyHandle] {
        match &self.work {
            Work::Done(outcome) => &outcome.dependencies,
            _ => &self.dependencies,
        }
    }

    pub(super) fn event(&self, index: u32, change: Change) -> AssetEvent {
        AssetEvent { index, kind: self.decoder.kind, path: self.path.clone(), change }
    }
}
