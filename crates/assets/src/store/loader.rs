//! Runs the queue: on loading threads, on a thread that is waiting anyway, or a little each frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use foldhash::HashSet;
use parking_lot::{Condvar, Mutex, MutexGuard};
use wigeon_core::Error;

use super::context::Borrowed;
use super::slot::{Decoder, Job, Outcome, Work, stamp_of};
use super::table::Table;
use super::{AssetsDesc, LoadContext, Priority};
use crate::asset::expect_kind;
use crate::{AnyHandle, AssetPath, Vfs};

/// With no threads, one update loads until it has read this many bytes.
const BYTES_PER_UPDATE: usize = 4 << 20;
/// What a load counts for at least, so that tiny or missing assets use up that budget too.
const BYTES_PER_LOAD: usize = 16 << 10;

pub(super) struct Loader {
    pub(super) vfs: Vfs,
    pub(super) borrowed: Borrowed,
    table: Mutex<Table>,
    job_queued: Condvar,
    job_ended: Condvar,
}

impl Loader {
    pub(super) fn start(desc: AssetsDesc) -> Arc<Self> {
        let loader = Arc::new(Self {
            vfs: desc.vfs,
            borrowed: Borrowed::default(),
            table: Mutex::default(),
            job_queued: Condvar::new(),
            job_ended: Condvar::new(),
        });
        for number in 0..desc.threads {
            let shared = loader.clone();
            // Where threads cannot be had, as on the web, `update` does their work.
            if std::thread::Builder::new()
                .name(format!("assets {number}"))
                .spawn(move || {
                    (desc.on_thread_start)();
                    shared.serve();
                })
                .is_ok()
            {
                loader.table().has_threads = true;
            }
        }
        loader
    }

    pub(super) fn stop(&self) {
        self.table().stopped = true;
        self.job_queued.notify_all();
    }

    pub(super) fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock()
    }

    /// Changes the table, then wakes threads for new jobs and drops what was discarded.
    pub(super) fn edit<R>(&self, edit: impl FnOnce(&mut MutexGuard<'_, Table>) -> R) -> R {
        let mut table = self.table();
        let result = edit(&mut table);
        let (_discarded, has_work) = (std::mem::take(&mut table.discarded), table.has_work());
        drop(table);
        if has_work {
            self.job_queued.notify_all();
        }
        self.job_ended.notify_all();
        result
    }

    pub(super) fn request(
        &self,
        path: &AssetPath,
        decoder: Decoder,
        priority: Priority,
        reported: bool,
    ) -> AnyHandle {
        self.edit(|table| {
            // A former path shares the slot of the present one, so the asset is in memory once.
            let found = table.find(path, decoder).is_none().then(|| self.vfs.find(path.id()).ok()?).flatten();
            table.request(found.as_ref().map_or(path, |found| &found.path), decoder, priority, reported)
        })
    }

    pub(super) fn request_any(&self, path: &AssetPath, priority: Priority) -> Option<AnyHandle> {
        let found = self.vfs.find(path.id()).ok()??;
        self.edit(|table| {
            let decoder = table.decoder(found.kind)?;
            Some(table.request(&found.path, decoder, priority, true))
        })
    }

    pub(super) fn update(self: &Arc<Self>) {
        // Dropping one asset can release the handles that it held to others.
        while self.edit(|table| table.free_unused()) {}
        self.edit(|table| {
            table.refresh(&self.vfs);
            let mut budget = if table.has_threads { 0 } else { BYTES_PER_UPDATE };
            while budget > 0
                && let Some(job) = table.next_job()
            {
                budget = budget.saturating_sub(self.run(table, &job).max(BYTES_PER_LOAD));
            }
            table.publish_ready(&self.vfs);
        });
    }

    /// Sees `handles` and their dependencies through, helping with the work, and publishes them.
    pub(super) fn finish(self: &Arc<Self>, mut handles: Vec<AnyHandle>) {
        self.edit(|table| table.refresh(&self.vfs));
        while !handles.is_empty() {
            self.edit(|table| {
                handles = self.decode_all(table, std::mem::take(&mut handles));
                handles.iter().rev().for_each(|handle| table.publish(handle.index(), &self.vfs));
                // What changed on disk while it was being read has been queued again.
                handles.retain(|handle| table.slot_of(handle).is_some_and(|slot| slot.is_busy()));
            });
        }
    }

    pub(super) fn finish_all(self: &Arc<Self>) {
        let busy = self.edit(|table| {
            table.refresh(&self.vfs);
            table.busy_handles()
        });
        self.finish(busy);
    }

    /// Gives those of `stack` and their dependencies that belong here, once none is left to decode.
    fn decode_all(
        self: &Arc<Self>,
        table: &mut MutexGuard<'_, Table>,
        mut stack: Vec<AnyHandle>,
    ) -> Vec<AnyHandle> {
        stack.retain(|handle| table.slot_of(handle).is_some());
        stack.iter().for_each(|handle| table.raise(handle.index(), Priority::High));
        let (mut seen, mut decoded) = (HashSet::default(), Vec::new());
        // The threads work from the front of the queue and this from the back, so they seldom meet.
        while let Some(handle) = stack.pop() {
            if !seen.insert(handle.index()) {
                continue;
            }
            while let Some(slot) = table.slot_of(&handle) {
                match slot.work {
                    Work::Queued(_) => _ = table.take_job(handle.index()).map(|job| self.run(table, &job)),
                    Work::Running(_) => self.job_ended.wait(table),
                    Work::Done(_) => {
                        stack.extend_from_slice(slot.needs());
                        break;
                    }
                    Work::None | Work::Skipped => break,
                }
            }
            decoded.push(handle);
        }
        decoded
    }

    fn serve(self: &Arc<Self>) {
        let mut table = self.table();
        while !table.stopped {
            if let Some(chore) = table.chores.pop_front() {
                // A panic has been printed, and must not end all loading.
                MutexGuard::unlocked(&mut table, || _ = catch_unwind(AssertUnwindSafe(chore)));
            } else if let Some(job) = table.next_job() {
                self.run(&mut table, &job);
            } else {
                self.job_queued.wait(&mut table);
            }
        }
    }

    /// Does a job with the lock let go, and gives the number of bytes it read.
    fn run(self: &Arc<Self>, table: &mut MutexGuard<'_, Table>, job: &Job) -> usize {
        let outcome = MutexGuard::unlocked(table, || self.read_and_decode(job));
        let size = outcome.size;
        table.end_job(job, outcome);
        self.job_ended.notify_all();
        size
    }

    fn read_and_decode(self: &Arc<Self>, job: &Job) -> Outcome {
        let revision = self.vfs.revision();
        let mut context = LoadContext::new(self.clone(), job.path.clone(), job.priority);
        let (mut stamp, mut size) = (None, 0);
        let load = AssertUnwindSafe(|| {
            let found = self.vfs.locate(&job.path)?;
            stamp = stamp_of(Some(&found));
            let in_asset = |error: Error| {
                // Whoever reads the error will otherwise look for the fault in the game's own file.
                let is_mod = found.priority > Vfs::GAME;
                if is_mod { error.about(format_args!("in {}", found.source.name())) } else { error }
                    .in_file(&found.path)
            };
            expect_kind(found.kind, job.decoder.kind).map_err(in_asset)?;
            let cooked = found.read()?;
            size = cooked.bytes.len();
            (job.decoder.decode)(&cooked, &mut context).map_err(in_asset)
        });
        // A job that never ended would leave whoever waits for it waiting for ever.
        let result = catch_unwind(load).unwrap_or_else(|_| {
            let cause = format!("the code that loads a {} panicked", job.decoder.kind);
            Err(Error::new(cause).with_fix("report this as a bug").in_file(job.path.as_str()))
        });
        let mut stamps = context.consulted.take();
        stamps.push((job.path.id(), stamp));
        let dependencies = if result.is_ok() { context.into_dependencies() } else { Vec::new() };
        let is_old_news =
            result.as_ref().is_err_and(|error| self.vfs.reported_absence(&job.path).as_ref() == Some(error));
        Outcome { result, is_old_news, dependencies, stamps, size, revision }
    }
}
