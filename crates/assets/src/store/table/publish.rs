//! Makes finished loads visible, and starts reloads.

use foldhash::{HashMap, HashSet};

use super::Table;
use crate::handle::FIRST_INDEX;
use crate::store::slot::{Slot, Value, Work, stamp_of};
use crate::{AssetPath, Change, Status, Vfs};

/// From this size on, freeing a value costs more than handing it to another thread.
const BULK_BYTES: usize = 64 << 10;

impl Table {
    /// Makes visible every decoded asset that waits for nothing. Those that wait only for each other
    /// go together, so a cycle of references loads too.
    pub(in crate::store) fn publish_ready(&mut self, vfs: &Vfs) {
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
    pub(in crate::store) fn publish(&mut self, index: u32, vfs: &Vfs) {
        let slot = self.slot_mut(index);
        let outcome = match std::mem::replace(&mut slot.work, Work::None) {
            Work::Done(outcome) => outcome,
            other => return slot.work = other,
        };
        let id = slot.path.as_ref().map(AssetPath::id);
        let changed = slot.status != Status::Loading;
        slot.stamps = outcome.stamps;
        if let Err(error) = &outcome.result
            && outcome.is_old_news
            && (slot.reported || slot.value.is_some())
        {
            self.reports.count_in(id, error);
        }
        let slot = self.slot_mut(index);
        match outcome.result {
            Ok(value) => {
                self.show(index, value);
                let slot = self.slot_mut(index);
                slot.is_bulk = outcome.size >= BULK_BYTES && outcome.dependencies.is_empty();
                slot.dependencies = outcome.dependencies;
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

    pub(super) fn show(&mut self, index: u32, value: Value) {
        let change = if self.slot_mut(index).value.is_some() { Change::Reloaded } else { Change::Loaded };
        self.discard_value(index);
        let slot = self.slot_mut(index);
        (slot.status, slot.value, slot.error) = (Status::Ready, Some(value), None);
        let event = slot.event(index, change);
        self.subscribers.send(&event);
    }

    /// Queues a reload of each asset whose path now leads to other bytes.
    pub(in crate::store) fn refresh(&mut self, vfs: &Vfs) {
        let revision = vfs.revision();
        if std::mem::replace(&mut self.checked_revision, revision) != revision {
            (FIRST_INDEX..).take(self.slots.len()).for_each(|index| self.reload_if_changed(index, vfs));
        }
    }

    /// A busy slot is passed over here, and looked at again when it is published.
    fn reload_if_changed(&mut self, index: u32, vfs: &Vfs) {
        if let Some(Slot { followed: true, work: Work::None, stamps, .. }) = self.slot(index)
            && stamps.iter().any(|&(id, stamp)| stamp != stamp_of(vfs.find(id).ok().flatten().as_ref()))
        {
            self.enqueue(index);
        }
    }
}
