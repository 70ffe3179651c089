//! Cooks again whenever a source changes.
//!
//! When a few known files are saved, only those are looked at, so a large project waits for no scan.
//! The last word is always that of a scan, which no editor's way of saving and no lost event can mislead.

use std::collections::BTreeSet;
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
/// The most saved files that are cooked without a scan.
const FEW: usize = 32;
/// The scan that such a cook left out comes this much later.
const SCAN_DELAY: Duration = Duration::from_secs(2);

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
    Changed(PathBuf),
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
        let (mut saved, mut scan_due) = (Vec::<PathBuf>::new(), None);
        loop {
            let reloaded = self.project.reload().map(|project| self.project = project);
            let inputs = self.project.inputs(&self.desc.target).unwrap_or_default();
            let folders: Vec<PathBuf> = inputs.into_iter().map(|input| input.folder).collect();
            // Watches are set before the scan, so that no change falls between the two.
            watches.take_if(|watches| watches.folders != folders || !watches.is_complete);
            // A pack may be taken away at any moment, so it is never written on the word of events alone.
            if watches.is_none()
                || self.desc.pack.is_some()
                || scan_due.is_some_and(|due| due <= Instant::now())
                || saved.len() > FEW
                || saved.iter().any(|path| path.ends_with(PROJECT_FILE))
            {
                saved.clear();
            }
            scan_due = (!saved.is_empty()).then(|| scan_due.unwrap_or_else(|| Instant::now() + SCAN_DELAY));
            let is_complete = watches
                .get_or_insert_with(|| Watches::new(self.project.root().into(), folders, sender))
                .is_complete;

            let reported = std::mem::take(&mut self.reported);
            let (errors, report) = match reloaded.and_then(|()| self.run_after(&saved, &mut |_| {})) {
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

            let patience = scan_due.map_or(Duration::MAX, |due| due.duration_since(Instant::now()));
            saved.clear();
            for signal in wait(signals, if is_complete { patience } else { POLL_INTERVAL }) {
                match signal {
                    Signal::Changed(path) => saved.push(path),
                    Signal::FolderReplaced => watches = None,
                    Signal::Stop => return,
                }
            }
        }
    }
}

/// Waits for a burst of signals to end.
fn wait(signals: &Receiver<Signal>, patience: Duration) -> BTreeSet<Signal> {
    let mut burst = BTreeSet::from_iter(signals.recv_timeout(patience));
    let start = Instant::now();
    while burst.last().is_some_and(|last| *last != Signal::Stop)
        && start.elapsed() < LONGEST_WAIT
        && let Ok(next) = signals.recv_timeout(QUIET)
    {
        burst.insert(next);
    }
    burst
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
            // It fails only once the watcher has stopped.
            let send = |signal| _ = sender.send(signal);
            match event {
                Ok(event) if !event.need_rescan() => {
                    event
                        .paths
                        .iter()
                        .filter_map(|path| classify(path, &project_file, &watched))
                        .for_each(send);
                }
                _ => send(Signal::FolderReplaced),
            }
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
    matters.then(|| Signal::Changed(path.into()))
}
