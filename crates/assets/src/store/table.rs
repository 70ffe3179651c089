//! The slots that handles point at, and their life from request to release.
//!
//! A slot is reused only once no handle names it, so handles need no generation. Everything here
//! runs under the loader's one lock, and nothing here reads or decodes an asset.

use std::any::{Any, TypeId};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use foldhash::{HashMap, HashSet};
use wigeon_core::{Error, Result};

use super::events::{Reports, Subscribers};
use super::{AssetEvent, Change, EventCursor, LoadContext, Priority, Status};
use crate::handle::{FIRST_INDEX, Link, Released};
use crate::{AnyHandle, Asset, AssetKind, AssetPath, Cooked, Found, Vfs};

pub(super) type Value = Arc<dyn Any + Send + Sync>;

/// An asset type, with the type erased.
#[derive(Clone, Copy)]
pub(super) struct Decoder {
    type_id: TypeId,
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
type Ticket = (Reverse<Priority>, u64);

pub(super) struct Job {
    index: u32,
    ticket: Ticket,
    pub(super) path: AssetPath,
    pub(super) decoder: Decoder,
    pub(super) priority: Priority,
}

pub(super) struct Outcome {
    pub(super) result: Result<Value>,
    pub(super) dependencies: Vec<AnyHandle>,
    pub(super) stamp: Stamp,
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
    link: Weak<Link>,
    path: Option<AssetPath>,
    decoder: Decoder,
    priority: Priority,
    /// Whether a failure goes to the log, as well as to a caller who is waiting for it.
    reported: bool,
    /// Whether a change to its path reloads it: not once it is unloaded.
    followed: bool,
    stamp: Stamp,
    dependencies: Vec<AnyHandle>,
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

    fn event(&self, index: u32, change: Change) -> AssetEvent {
        AssetEvent { index, kind: self.decoder.kind, path: self.path.clone(), change }
    }
}

#[derive(Default)]
pub(super) struct Table {
    slots: Vec<Option<Slot>>,
    free: Vec<u32>,
    by_path: HashMap<(AssetPath, TypeId), u32>,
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
        self.by_path.get(&(path.clone(), decoder.type_id)).copied()
    }

    fn insert(&mut self, path: Option<AssetPath>, decoder: Decoder, priority: Priority) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            FIRST_INDEX + self.slots.len() as u32 - 1
        });
        self.slots[(index - FIRST_INDEX) as usize] = Some(Slot {
            link: Weak::new(),
            followed: path.is_some(),
            path,
            decoder,
            priority,
            reported: false,
            stamp: None,
            dependencies: Vec::new(),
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
            self.by_path.insert((path.clone(), decoder.type_id), index);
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

    fn enqueue(&mut self, index: u32) {
        self.tickets += 1;
        let ticket = (Reverse(self.slot_mut(index).priority), self.tickets);
        self.slot_mut(index).work = Work::Queued(ticket);
        self.queue.insert(ticket, index);
    }

    /// Raises the priority of a slot and of all it depends on.
    pub(super) fn raise(&mut self, index: u32, priority: Priority) {
        let (mut next, mut stack) = (Some(index), Vec::new());
        while let Some(index) = next {
            let slot = self.slot_mut(index);
            if slot.priority < priority {
                slot.priority = priority;
                stack.extend(slot.needs().iter().map(AnyHandle::index));
                if let Work::Queued(ticket) = slot.work {
                    self.queue.remove(&ticket);
                    self.enqueue(index);
                }
            }
            next = stack.pop();
        }
    }

    pub(super) fn has_queued(&self) -> bool {
        !self.queue.is_empty()
    }

    pub(super) fn next_job(&mut self) -> Option<Job> {
        loop {
            let (_, &index) = self.queue.first_key_value()?;
            if let Some(job) = self.take_job(index) {
                return Some(job);
            }
        }
    }

    /// Takes the slot out of the queue, and gives its job unless that was cancelled.
    pub(super) fn take_job(&mut self, index: u32) -> Option<Job> {
        let Work::Queued(ticket) = self.slot(index)?.work else { return None };
        self.queue.remove(&ticket);
        let slot = self.slot_mut(index);
        let Some(path) = slot.path.clone().filter(|_| slot.link.strong_count() > 0) else {
            slot.work = Work::Skipped;
            return None;
        };
        slot.work = Work::Running(ticket);
        Some(Job { index, ticket, path, decoder: slot.decoder, priority: slot.priority })
    }

    pub(super) fn end_job(&mut self, job: &Job, outcome: Outcome) {
        if !matches!(self.slot(job.index), Some(Slot { work: Work::Running(ticket), .. }) if *ticket == job.ticket)
        {
            return self.discarded.extend(outcome.result);
        }
        let priority = self.slot_mut(job.index).priority;
        for dependency in &outcome.dependencies {
            self.raise(dependency.index(), priority);
        }
        self.slot_mut(job.index).work = Work::Done(outcome);
        self.done.push(job.index);
        self.progressed = true;
    }

    /// Makes visible every decoded asset that waits for nothing. Those that wait only for each other
    /// go together, so a cycle of references loads too.
    pub(super) fn publish_ready(&mut self, vfs: &Vfs) {
        if !std::mem::take(&mut self.progressed) {
            return;
        }
        let is_done = |slot: &Slot| matches!(slot.work, Work::Done(_));
        let mut done = std::mem::take(&mut self.done);
        done.retain(|&index| self.slot(index).is_some_and(is_done));

        let mut waiters = HashMap::<u32, Vec<u32>>::default();
        let mut spreading = Vec::new();
        for &index in &done {
            for needed in self.slot(index).into_iter().flat_map(Slot::needs) {
                match self.slot_of(needed).filter(|slot| slot.status == Status::Loading) {
                    Some(slot) if is_done(slot) => waiters.entry(needed.index()).or_default().push(index),
                    Some(_) => spreading.push(index),
                    None => {}
                }
            }
        }
        let mut blocked = HashSet::default();
        while let Some(index) = spreading.pop() {
            blocked.insert(index);
            spreading.extend(waiters.remove(&index).into_iter().flatten());
        }
        for index in done.extract_if(.., |index| !blocked.contains(index)) {
            self.publish(index, vfs);
        }
        self.done = done;
    }

    /// Makes a slot's decoded value or error visible, if it has one.
    pub(super) fn publish(&mut self, index: u32, vfs: &Vfs) {
        let slot = self.slot_mut(index);
        let outcome = match std::mem::replace(&mut slot.work, Work::None) {
            Work::Done(outcome) => outcome,
            other => return slot.work = other,
        };
        let id = slot.path.as_ref().map(AssetPath::id);
        let changed = slot.status != Status::Loading;
        slot.stamp = outcome.stamp;
        match outcome.result {
            Ok(value) => {
                slot.dependencies = outcome.dependencies;
                self.show(index, value);
                if let Some(id) = id.filter(|_| changed) {
                    self.reports.forgive(id);
                }
            }
            Err(error) if slot.value.is_some() => self.reports.report(id, error),
            Err(error) => {
                (slot.status, slot.error) = (Status::Failed, Some(error.clone()));
                let (event, reported) = (slot.event(index, Change::Failed), slot.reported);
                self.subscribers.send(&event);
                if reported {
                    self.reports.report(id, error);
                }
            }
        }
        if outcome.revision != self.checked_revision {
            self.reload_if_changed(index, vfs);
        }
    }

    fn show(&mut self, index: u32, value: Value) {
        let slot = self.slot_mut(index);
        let old = slot.value.replace(value);
        (slot.status, slot.error) = (Status::Ready, None);
        let event = slot.event(index, if old.is_some() { Change::Reloaded } else { Change::Loaded });
        self.subscribers.send(&event);
        self.discarded.extend(old);
    }

    /// Queues a reload of each asset whose path now leads to other bytes.
    pub(super) fn refresh(&mut self, vfs: &Vfs) {
        let revision = vfs.revision();
        if std::mem::replace(&mut self.checked_revision, revision) != revision {
            (FIRST_INDEX..).take(self.slots.len()).for_each(|index| self.reload_if_changed(index, vfs));
        }
    }

    /// A busy slot is passed over here, and looked at again when it is published.
    fn reload_if_changed(&mut self, index: u32, vfs: &Vfs) {
        if let Some(Slot { path: Some(path), followed: true, work: Work::None, stamp, .. }) = self.slot(index)
            && *stamp != stamp_of(vfs.find(path.id()).ok().flatten().as_ref())
        {
            self.enqueue(index);
        }
    }

    fn stop_work(&mut self, index: u32) {
        match std::mem::replace(&mut self.slot_mut(index).work, Work::None) {
            Work::Queued(ticket) => _ = self.queue.remove(&ticket),
            Work::Done(outcome) => self.discarded.extend(outcome.result),
            Work::None | Work::Skipped | Work::Running(_) => {}
        }
        self.progressed = true;
    }

    pub(super) fn unload(&mut self, index: u32) {
        self.stop_work(index);
        let slot = self.slot_mut(index);
        let key = slot.path.clone().filter(|_| slot.followed).map(|path| (path, slot.decoder.type_id));
        let (value, event) = (slot.value.take(), slot.event(index, Change::Unloaded));
        (slot.status, slot.followed, slot.dependencies) = (Status::Failed, false, Vec::new());
        if let Some(key) = key {
            self.by_path.remove(&key);
        }
        self.discarded.extend(value);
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
