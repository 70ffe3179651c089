//! What the store tells others: events for consumers, and errors for the log.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;
use wigeon_core::Error;

use crate::{AssetId, AssetKind, AssetPath};

/// Something that happened to an asset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetEvent {
    /// The [`index`](crate::AnyHandle::index) of its handles.
    pub index: u32,
    /// The kind it was asked for as.
    pub kind: AssetKind,
    /// Its path, unless it was made in code.
    pub path: Option<AssetPath>,
    /// What happened.
    pub change: Change,
}

/// What happened to an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It is ready, for the first time or after having failed.
    Loaded,
    /// A new value took the place of the old one.
    Reloaded,
    /// It is missing or broken. A failed reload sends no event: the old value stays.
    Failed,
    /// It is gone: free what was made from it. Another asset may get its index.
    Unloaded,
}

type Inbox = Mutex<Vec<AssetEvent>>;

/// One consumer's place among a store's events. Events pile up for it until it is read or dropped.
#[derive(Debug, Default)]
pub struct EventCursor {
    inbox: Arc<Inbox>,
    taken: Vec<AssetEvent>,
}

impl EventCursor {
    pub(super) fn drain(&mut self) -> impl Iterator<Item = AssetEvent> {
        self.taken.drain(..)
    }
}

#[derive(Default)]
pub(super) struct Subscribers(Vec<Weak<Inbox>>);

impl Subscribers {
    pub(super) fn send(&mut self, event: &AssetEvent) {
        self.0.retain(|inbox| inbox.upgrade().map(|inbox| inbox.lock().push(event.clone())).is_some());
    }

    /// Moves the cursor's events to where it can drain them; `false` if it was new here.
    pub(super) fn deliver(&mut self, cursor: &mut EventCursor) -> bool {
        if self.0.iter().any(|inbox| inbox.as_ptr() == Arc::as_ptr(&cursor.inbox)) {
            std::mem::swap(&mut *cursor.inbox.lock(), &mut cursor.taken);
            return true;
        }
        *cursor = EventCursor::default();
        self.0.push(Arc::downgrade(&cursor.inbox));
        false
    }

    pub(super) fn catch_up(cursor: &mut EventCursor, events: impl Iterator<Item = AssetEvent>) {
        cursor.taken.extend(events);
    }
}

/// Logs each error once, however often its asset is asked for again.
#[derive(Default)]
pub(super) struct Reports {
    /// What was logged, and the asset that met it first. One damaged pack can fail many alike.
    told: HashMap<Error, Option<AssetId>>,
    latest: VecDeque<Error>,
    count: usize,
}

impl Reports {
    const KEPT: usize = 100;

    pub(super) fn report(&mut self, asset: Option<AssetId>, error: Error) {
        if self.count_in(asset, &error) {
            log::error!("{error}");
        }
    }

    /// Takes an error as told, without logging it. Returns whether it was new.
    pub(super) fn count_in(&mut self, asset: Option<AssetId>, error: &Error) -> bool {
        if self.told.contains_key(error) {
            return false;
        }
        self.told.insert(error.clone(), asset);
        self.count += 1;
        if self.latest.len() == Self::KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back(error.clone());
        true
    }

    /// The asset was mended, so breaking it again is news.
    pub(super) fn forgive(&mut self, asset: AssetId) {
        self.told.retain(|_, first| *first != Some(asset));
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn latest(&self) -> Vec<Error> {
        self.latest.iter().cloned().collect()
    }
}
