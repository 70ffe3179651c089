//! The slots that handles point at, and their life from request to release.
//!
//! A slot is reused only once no handle names it, so handles need no generation. Everything here
//! runs under the loader's one lock, and nothing here reads or decodes an asset.

mod publish;
mod queue;

use std::any::TypeId;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Weak;

use foldhash::{HashMap, HashSet};

use super::events::{Reports, Subscribers};
use super::slot::{Decoder, Slot, Ticket, Value, Work};
use super::{Change, EventCursor, Priority, Status};
use crate::handle::{FIRST_INDEX, Released};
use crate::{AnyHandle, AssetId, AssetKind, AssetPath};

#[derive(Default)]
pub(super) struct Table {
    slots: Vec<Option<Slot>>,
    free: Vec<u32>,
    by_path: HashMap<(AssetId, TypeId), u32>,
    decoders: HashMap<AssetKind, Decoder>,
    released: Released,
    queue: BTreeMap<Ticket, u32>,
    tickets: u64,
    /// Slots that have been `Work::Done` since they were last looked at.
    done: Vec<u32>,
    /// Whether anything happened that could let one of those be made visible.
    progressed: bool,
    checked_revision: u64,
    subscribers: Subscribers,
    pub(super) reports: Reports,
    /// Values to drop once the lock is let go, since that runs a game's code and can be slow.
    pub(super) discarded: Vec<Value>,
    /// What the loading threads do before any load.
    pub(super) chores: VecDeque<Box<dyn FnOnce() + Send>>,
    pub(super) has_threads: bool,
    pub(super) stopped: bool,
}

impl Table {
    pub(super) fn slot(&self, index: u32) -> Option<&Slot> {
        self.slots.get(index.checked_sub(FIRST_INDEX)? as usize)?.as_ref()
    }

    fn slot_mut(&mut self, index: u32) -> &mut Slot {
        self.slots[(index - FIRST_INDEX) as usize].as_mut().expect("the slot is in use")
    }

    /// The handle's slot, if it is one of this table's handles.
    pub(super) fn slot_of(&self, handle: &AnyHandle) -> Option<&Slot> {
        self.slot(handle.index()).filter(|slot| handle.is_linked_to(&slot.link))
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = (u32, &Slot)> {
        (FIRST_INDEX..).zip(&self.slots).filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    /// Calls `visit` once for each of `roots` and of all they depend on; with `None` for a stranger.
    pub(super) fn visit(&self, roots: &[AnyHandle], mut visit: impl FnMut(Option<&Slot>)) {
        let mut seen = HashSet::default();
        let mut stack: Vec<&AnyHandle> = roots.iter().rev().collect();
        while let Some(handle) = stack.pop() {
            let slot = self.slot_of(handle);
            if slot.is_none() || seen.insert(handle.index()) {
                stack.extend(slot.map_or(&[][..], Slot::needs).iter().rev());
                visit(slot);
            }
        }
    }

    pub(super) fn register(&mut self, decoder: Decoder) {
        self.decoders.entry(decoder.kind).or_insert(decoder);
    }

    pub(super) fn decoder(&self, kind: AssetKind) -> Option<Decoder> {
        self.decoders.get(&kind).copied()
    }

    pub(super) fn find(&self, path: &AssetPath, decoder: Decoder) -> Option<u32> {
        self.by_path.get(&(path.id(), decoder.type_id)).copied()
    }

    /// What [`request`](Self::request) would give, if `text` is the path of an asset that is in use and at rest.
    pub(super) fn request_loaded(&mut self, text: &str, type_id: TypeId) -> Option<AnyHandle> {
        let slot = self.slot_mut(*self.by_path.get(&(AssetId::of(text), type_id))?);
        let is_at_rest =
            slot.status == Status::Ready && matches!(slot.work, Work::None) && slot.error.is_none();
        let handle = AnyHandle::upgrade(Some(&slot.link).filter(|_| is_at_rest)?)?;
        slot.reported = true;
        Some(handle)
    }

    fn insert(&mut self, path: Option<AssetPath>, decoder: Decoder, priority: Priority) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            FIRST_INDEX + self.slots.len() as u32 - 1
        });
        self.slots[(index - FIRST_INDEX) as usize] = Some(Slot {
            link: Weak::new(),
            followed: path.is_some(),
            stamps: path.iter().map(|path| (path.id(), None)).collect(),
            path,
            decoder,
            priority,
            reported: false,
            dependencies: Vec::new(),
            is_bulk: false,
            work: Work::None,
            status: Status::Loading,
            value: None,
            error: None,
        });
        index
    }

    /// A handle to the slot, bringing it back if its last one was dropped since the last update.
    fn handle(&mut self, index: u32) -> AnyHandle {
        let released = self.released.clone();
        let slot = self.slot_mut(index);
        AnyHandle::linked(index, &mut slot.link, slot.path.as_ref(), released)
    }

    pub(super) fn busy_handles(&self) -> Vec<AnyHandle> {
        let busy = self.slots().filter(|(_, slot)| slot.is_busy());
        busy.filter_map(|(_, slot)| AnyHandle::upgrade(&slot.link)).collect()
    }

    pub(super) fn add(&mut self, decoder: Decoder, value: Value) -> AnyHandle {
        let index = self.insert(None, decoder, Priority::Normal);
        self.show(index, value);
        self.handle(index)
    }

    pub(super) fn replace(&mut self, handle: &AnyHandle, value: Value) {
        if self.slot_of(handle).is_some() {
            self.stop_work(handle.index());
            self.show(handle.index(), value);
        }
    }

    pub(super) fn request(
        &mut self,
        path: &AssetPath,
        decoder: Decoder,
        priority: Priority,
        reported: bool,
    ) -> AnyHandle {
        let index = self.find(path, decoder).unwrap_or_else(|| {
            let index = self.insert(Some(path.clone()), decoder, priority);
            self.by_path.insert((path.id(), decoder.type_id), index);
            self.register(decoder);
            self.enqueue(index);
            index
        });
        let slot = self.slot_mut(index);
        let unreported = slot.error.clone().filter(|_| reported && !slot.reported);
        slot.reported |= reported;
        if matches!(slot.work, Work::Skipped) {
            self.enqueue(index);
        }
        if let Some(error) = unreported {
            self.reports.report(Some(path.id()), error);
        }
        self.raise(index, priority);
        self.handle(index)
    }

    fn stop_work(&mut self, index: u32) {
        match std::mem::replace(&mut self.slot_mut(index).work, Work::None) {
            Work::Queued(ticket) => _ = self.queue.remove(&ticket),
            Work::Done(outcome) => self.discarded.extend(outcome.result),
            Work::None | Work::Skipped | Work::Running(_) => {}
        }
        self.progressed = true;
    }

    fn discard_value(&mut self, index: u32) {
        let slot = self.slot_mut(index);
        let (value, is_bulk) = (slot.value.take(), std::mem::take(&mut slot.is_bulk));
        if is_bulk && self.has_threads {
            // Giving a level's memory back takes many frames' time.
            self.chores.push_back(Box::new(|| drop(value)));
        } else {
            self.discarded.extend(value);
        }
    }

    pub(super) fn unload(&mut self, index: u32) {
        self.stop_work(index);
        let slot = self.slot_mut(index);
        let key = slot.path.as_ref().filter(|_| slot.followed).map(|path| (path.id(), slot.decoder.type_id));
        let event = slot.event(index, Change::Unloaded);
        (slot.status, slot.followed, slot.dependencies) = (Status::Failed, false, Vec::new());
        if let Some(key) = key {
            self.by_path.remove(&key);
        }
        self.discard_value(index);
        self.subscribers.send(&event);
    }

    /// Frees the slots whose last handle was dropped; `false` if there were none to look at.
    pub(super) fn free_unused(&mut self) -> bool {
        let released = std::mem::take(&mut *self.released.lock());
        for &index in &released {
            if self.slot(index).is_some_and(|slot| slot.link.strong_count() == 0) {
                self.unload(index);
                self.slots[(index - FIRST_INDEX) as usize] = None;
                self.free.push(index);
            }
        }
        !released.is_empty()
    }

    pub(super) fn read_events(&mut self, cursor: &mut EventCursor) {
        if !self.subscribers.deliver(cursor) {
            let present = self.slots().filter_map(|(index, slot)| match slot.status {
                Status::Ready => Some(slot.event(index, Change::Loaded)),
                _ => slot.error.as_ref().map(|_| slot.event(index, Change::Failed)),
            });
            Subscribers::catch_up(cursor, present);
        }
    }
}
