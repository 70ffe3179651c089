//! Cooks again whenever a source changes.
//!
//! Events only say that something happened. What did is found by the scan of an ordinary cook,
//! which is quick, and which no editor's way of saving and no lost event can mislead.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use wigeon_core::{Error, Result};

use crate::scan::is_ignored;
use crate::{Cook, PROJECT_FILE, Report};

/// A save is often several events. The cook starts after this long without one.
const QUIET: Duration = Duration::from_millis(15);
/// It starts after this long in any case, so that a file being written on and on blocks no other.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// How often to look when some folder cannot be watched.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// What a watcher's cook brought that is new.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Update {
    /// The whole report, with the [changed paths](Report::changed). It is `None` if the cook could
    /// not run, as when `wigeon.toml` is saved with a mistake.
    pub report: Option<Report>,
    /// The errors that the cook before did not have.
    pub errors: Vec<Error>,
    /// The warnings that the cook before did not have.
    pub warnings: Vec<Error>,
}

impl Update {
    /// Logs the new warnings and errors.
    pub fn log(&self) {
        self.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        self.errors.iter().for_each(|error| log::error!("{error}"));
    }
}

/// Keeps a cook up to date from a thread of its own. Dropping it stops a cook under way.
pub struct Watcher {
    signals: Sender<Signal>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        // Both fail only if the thread has already ended.
        let _ = self.signals.send(Signal::Stop);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Signal {
    Changed,
    /// A watched folder itself came or went, so the watches must be set again.
    FolderReplaced,
    Stop,
}

impl Cook {
    /// Cooks again after every change, including any since the last [`run`](Self::run). Mounted
    /// [results](Self::assets) follow by themselves; `on_update` hears of each cook that changed
    /// anything, on the watcher's thread.
    pub fn watch(self, on_update: impl FnMut(Update) + Send + 'static) -> Result<Watcher> {
        let (signals, received) = channel();
        let (sender, stop) = (signals.clone(), self.stop.clone());
        let thread = std::thread::Builder::new().name("watcher".into());
        let thread = thread.spawn(move || self.keep_cooking(&sender, &received, on_update));
        Ok(Watcher { signals, stop, thread: Some(thread.map_err(Error::new)?) })
    }

    fn keep_cooking(
        mut self,
        sender: &Sender<Signal>,
        signals: &Receiver<Signal>,
        mut on_update: impl FnMut(Update),
    ) {
        let mut watches: Option<Watches> = None;
        loop {
            let reloaded = self.project.reload().map(|project| self.project = project);
            let inputs = self.project.inputs(&self.desc.target).unwrap_or_default();
            let folders: Vec<PathBuf> = inputs.into_iter().map(|input| input.folder).collect();
            // Watches are set before the scan, so that no change falls between the two.
            watches.take_if(|watches| watches.folders != folders || !watches.is_complete);
            let is_complete = watches
                .get_or_insert_with(|| Watches::new(self.project.root().into(), folders, sender))
                .is_complete;

            let reported = std::mem::take(&mut self.reported);
            let (errors, report) = match reloaded.and_then(|()| self.run()) {
                Ok(report) => (report.errors().into_iter().cloned().collect(), Some(report)),
                Err(_) if self.stop.load(Relaxed) => return,
                Err(errors) => {
                    self.reported = reported.iter().chain(errors.iter()).cloned().collect();
                    (errors.0, None)
                }
            };
            let is_new = |error: &Error| !reported.contains(error);
            let warnings =
                report.iter().flat_map(|report| &report.warnings).filter(|warning| is_new(warning));
            let update = Update {
                errors: errors.into_iter().filter(is_new).collect(),
                warnings: warnings.cloned().collect(),
                report,
            };
            if self.reported != reported
                || update.report.as_ref().is_some_and(|report| !report.changed.is_empty())
            {
                on_update(update);
            }

            match wait(signals, if is_complete { Duration::MAX } else { POLL_INTERVAL }) {
                Signal::Changed => {}
                Signal::FolderReplaced => watches = None,
                Signal::Stop => return,
            }
        }
    }
}

/// Waits for a burst of signals to end, and gives the weightiest.
fn wait(signals: &Receiver<Signal>, patience: Duration) -> Signal {
    let mut weightiest = signals.recv_timeout(patience).unwrap_or(Signal::Changed);
    let start = Instant::now();
    while weightiest != Signal::Stop
        && start.elapsed() < LONGEST_WAIT
        && let Ok(next) = signals.recv_timeout(QUIET)
    {
        weightiest = weightiest.max(next);
    }
    weightiest
}

struct Watches {
    folders: Vec<PathBuf>,
    /// False if a folder is missing, or the system has no more watches to give.
    is_complete: bool,
    _watcher: Option<RecommendedWatcher>,
}

impl Watches {
    fn new(root: PathBuf, folders: Vec<PathBuf>, sender: &Sender<Signal>) -> Self {
        let (sender, watched) = (sender.clone(), folders.clone());
        let project_file = root.join(PROJECT_FILE);
        let on_event = move |event: notify::Result<Event>| {
            let signal = match event {
                Ok(event) if !event.need_rescan() => {
                    event.paths.iter().filter_map(|path| classify(path, &project_file, &watched)).max()
                }
                _ => Some(Signal::FolderReplaced),
            };
            // It fails only once the watcher has stopped.
            let _ = signal.map(|signal| sender.send(signal));
        };
        // Without reads, which the cook itself would set off.
        let mut watcher =
            RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE)).ok();
        let is_complete = watcher.as_mut().is_some_and(|watcher| {
            watcher.watch(&root, RecursiveMode::NonRecursive).is_ok()
                && folders.iter().all(|folder| watcher.watch(folder, RecursiveMode::Recursive).is_ok())
        });
        Self { folders, is_complete, _watcher: watcher }
    }
}

fn classify(path: &Path, project_file: &Path, folders: &[PathBuf]) -> Option<Signal> {
    if folders.iter().any(|folder| folder.starts_with(path)) {
        return Some(Signal::FolderReplaced);
    }
    let is_source = |inside: &Path| !inside.iter().any(|name| is_ignored(&name.to_string_lossy()));
    let matters =
        path == project_file || folders.iter().any(|folder| path.strip_prefix(folder).is_ok_and(is_source));
    matters.then_some(Signal::Changed)
}
