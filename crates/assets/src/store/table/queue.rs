//! The loads that are waiting, by priority.

use std::cmp::Reverse;

use super::Table;
use crate::store::slot::{Job, Outcome, Slot, Work};
use crate::{AnyHandle, Priority};

impl Table {
    pub(super) fn enqueue(&mut self, index: u32) {
        self.tickets += 1;
        let ticket = (Reverse(self.slot_mut(index).priority), self.tickets);
        self.slot_mut(index).work = Work::Queued(ticket);
        self.queue.insert(ticket, index);
    }

    /// Raises the priority of a slot and of all it depends on.
    pub(in crate::store) fn raise(&mut self, index: u32, priority: Priority) {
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

    pub(in crate::store) fn has_work(&self) -> bool {
        !self.queue.is_empty() || !self.chores.is_empty()
    }

    pub(in crate::store) fn next_job(&mut self) -> Option<Job> {
        loop {
            let (_, &index) = self.queue.first_key_value()?;
            if let Some(job) = self.take_job(index) {
                return Some(job);
            }
        }
    }

    /// Takes the slot out of the queue, and gives its job unless that was cancelled.
    pub(in crate::store) fn take_job(&mut self, index: u32) -> Option<Job> {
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

    pub(in crate::store) fn end_job(&mut self, job: &Job, outcome: Outcome) {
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
}
