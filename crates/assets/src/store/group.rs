//! Loads that are waited for together.

use wigeon_core::{Errors, Result};

use super::slot::Slot;
use super::{Assets, Priority, Status};
use crate::{AnyHandle, Asset, Handle};

/// A set of loads with one progress figure. It keeps its assets in memory, and dropping it cancels
/// the loads that nothing else wants.
#[derive(Clone, Debug)]
pub struct Group {
    assets: Assets,
    priority: Priority,
    members: Vec<AnyHandle>,
}

/// How far a [`Group`] has come, counting the dependencies found so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Assets that have loaded or failed.
    pub done: usize,
    /// Those of them that failed.
    pub failed: usize,
    /// All assets. It grows as dependencies are found.
    pub total: usize,
}

impl Progress {
    /// From 0 to 1, for a progress bar.
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { self.done as f32 / self.total as f32 }
    }

    /// Whether nothing is still loading.
    pub fn is_done(self) -> bool {
        self.done == self.total
    }
}

impl Group {
    pub(super) fn new(assets: Assets, priority: Priority) -> Self {
        Self { assets, priority, members: Vec::new() }
    }

    /// Requests an asset at the group's priority, and adds it.
    pub fn request<T: Asset>(&mut self, path: impl AsRef<str>) -> Handle<T> {
        let handle = self.assets.request_with::<T>(path, self.priority);
        self.add(&handle);
        handle
    }

    /// Adds an asset that was asked for elsewhere.
    pub fn add(&mut self, handle: &AnyHandle) {
        if !handle.is_empty() {
            self.members.push(handle.clone());
        }
    }

    /// How far the group has come.
    pub fn progress(&self) -> Progress {
        let mut progress = Progress::default();
        self.assets.loader().table().visit(&self.members, |slot| {
            let status = slot.map_or(Status::Failed, |slot| slot.status);
            progress.total += 1;
            progress.done += usize::from(status != Status::Loading);
            progress.failed += usize::from(status == Status::Failed);
        });
        progress
    }

    /// Blocks until the group is done, and makes its assets, but nothing else, visible. A replay
    /// uses this to end a load on the recorded tick. Gives the errors of what failed.
    pub fn wait(&self) -> Result<(), Errors> {
        self.assets.loader().finish(self.members.clone());
        let mut errors = Errors::default();
        let collect = |slot: Option<&Slot>| errors.extend(slot.and_then(|slot| slot.error.clone()));
        self.assets.loader().table().visit(&self.members, collect);
        errors.or(())
    }
}
