//! The thread that cooks the project, watches it, and lists its files.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use foldhash::HashSet;
use wigeon::assets::AssetPath;
use wigeon::{Error, Result};
use wigeon_cook::{Cook, CookDesc, CookedAssets, Failure, Processors, Project, Report, Update};

use super::AssetIndex;
use crate::console::{Console, Severity};

/// How far the first cook has come.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    pub(crate) done: usize,
    pub(crate) total: usize,
    pub(crate) latest: String,
}

/// The project as one cook left it.
pub(crate) struct Cooked {
    pub(super) source: Project,
    pub(super) index: Arc<AssetIndex>,
    pub(super) changed: Vec<AssetPath>,
}

enum Signal {
    Cooked(Box<Update>),
    /// For what no cook notices, such as a new folder.
    ListAgain,
    Stop,
}

pub(crate) struct Cooking {
    pub(crate) name: String,
    pub(super) assets: CookedAssets,
    progress: Arc<Mutex<Option<Progress>>>,
    news: Receiver<Result<Cooked>>,
    signals: Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

impl Cooking {
    pub(crate) fn start(
        project: Project,
        processors: &Processors,
        ctx: &egui::Context,
        console: &Console,
    ) -> Result<Self> {
        let (name, cook) =
            (project.settings().name.clone(), Cook::new(project.clone(), processors, CookDesc::default()));
        let ((signals, inbox), (outbox, news)) = (channel(), channel());
        let (assets, progress) = (cook.assets(), Arc::new(Mutex::new(Some(Progress::default()))));
        let (ctx, console) = (ctx.clone(), console.clone());
        let mut kitchen = Kitchen {
            project,
            assets: assets.clone(),
            failed: Vec::new(),
            complaints: HashSet::default(),
            outbox,
            ctx,
            console,
        };
        let (to_self, shown) = (signals.clone(), progress.clone());
        let thread = std::thread::Builder::new().name("editor's cook".into()).spawn(move || {
            if let Err(error) = kitchen.run(cook, &shown, to_self, &inbox) {
                kitchen.send(Err(error));
            }
        });
        Ok(Self { name, assets, progress, news, signals, thread: Some(thread.map_err(Error::new)?) })
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default()
    }

    /// The next cook that has ended. Only the first can have failed.
    pub(crate) fn news(&self) -> Option<Result<Cooked>> {
        self.news.try_recv().ok()
    }

    pub(crate) fn list_again(&self) {
        // It fails only if the thread has ended.
        _ = self.signals.send(Signal::ListAgain);
    }
}

impl Drop for Cooking {
    /// Waits for the watcher to stop, but not for a first cook, which may take minutes.
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Stop);
        if self.progress.lock().is_ok_and(|progress| progress.is_none()) {
            _ = self.thread.take().map(JoinHandle::join);
        }
    }
}

struct Kitchen {
    project: Project,
    assets: CookedAssets,
    failed: Vec<Failure>,
    /// What the latest cook had to say.
    complaints: HashSet<String>,
    outbox: Sender<Result<Cooked>>,
    ctx: egui::Context,
    console: Console,
}

impl Kitchen {
    fn run(
        &mut self,
        mut cook: Cook,
        progress: &Mutex<Option<Progress>>,
        to_self: Sender<Signal>,
        inbox: &Receiver<Signal>,
    ) -> Result {
        let show = |now| *progress.lock().unwrap_or_else(PoisonError::into_inner) = now;
        let report = cook.run_with(|now| {
            let latest = now.latest.map(ToString::to_string).unwrap_or_default();
            show(Some(Progress { done: now.done, total: now.total, latest }));
            self.ctx.request_repaint();
        })?;
        show(None);
        self.tell(&report.warnings, report.errors());
        self.take_in(report);
        let mut index = self.list(None)?;
        let watcher = cook.watch(move |update| _ = to_self.send(Signal::Cooked(update.into())));
        self.tell(
            watcher.as_ref().err().map(|it| it.clone().about("saved files will not reload")).as_slice(),
            [],
        );
        self.send(Ok(Cooked { source: self.project.clone(), index: index.clone(), changed: Vec::new() }));

        while let Ok(first) = inbox.recv() {
            let mut changed = Vec::new();
            for signal in [first].into_iter().chain(inbox.try_iter()) {
                match signal {
                    Signal::Stop => return Ok(()),
                    Signal::ListAgain => {}
                    Signal::Cooked(update) => {
                        self.tell(&update.warnings, &update.errors);
                        let Some(report) = update.report else { continue };
                        changed.extend(self.take_in(report));
                    }
                }
            }
            // If either fails, the cook has said why.
            self.project = Project::open(self.project.root()).unwrap_or_else(|_| self.project.clone());
            index = self.list(Some(&index)).unwrap_or(index);
            self.send(Ok(Cooked { source: self.project.clone(), index: index.clone(), changed }));
        }
        Ok(())
    }

    /// Returns the paths that have changed. What has been mended leaves the console.
    fn take_in(&mut self, report: Report) -> Vec<AssetPath> {
        let now = report.errors().into_iter().chain(&report.warnings).map(ToString::to_string).collect();
        let before = std::mem::replace(&mut self.complaints, now);
        self.console.retract(|text| before.contains(text) && !self.complaints.contains(text));
        self.failed = report.failed;
        report.changed
    }

    fn list(&self, before: Option<&AssetIndex>) -> Result<Arc<AssetIndex>> {
        AssetIndex::scan(&self.project, &self.assets, &self.failed, before).map(Arc::new)
    }

    fn tell<'e>(&self, warnings: &[Error], errors: impl IntoIterator<Item = &'e Error>) {
        warnings.iter().for_each(|warning| self.console.print(Severity::Warning, warning));
        errors.into_iter().for_each(|error| self.console.print(Severity::Error, error));
    }

    fn send(&self, news: Result<Cooked>) {
        // It fails only if the project has been closed.
        _ = self.outbox.send(news);
        self.ctx.request_repaint();
    }
}
