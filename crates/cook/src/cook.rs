//! The cook as its callers see it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::HashSet;
use parking_lot::Mutex;
use wigeon_core::{Error, Errors, Result};

use crate::pass::{Leftovers, Pass};
use crate::shared::SharedCache;
use crate::worker::Workers;
use crate::{CookedAssets, DEFAULT_TARGET, PROJECT_FILE, Processors, Progress, Project, Report, Shard};

/// How to cook a project.
#[derive(Clone, Debug)]
pub struct CookDesc {
    /// Selects input folders and settings. Default: [`DEFAULT_TARGET`].
    pub target: String,
    /// How many assets are cooked at once. Default: 0, for as many as there are cores.
    pub jobs: usize,
    /// Where to write a pack. Default: nowhere, so the results stay in the cache.
    pub pack: Option<PathBuf>,
    /// A folder or URL to share results through. Default: what `wigeon.toml` names, if anything.
    pub shared_cache: Option<String>,
    /// Cooks only this share of the assets. Default: all.
    pub shard: Option<Shard>,
}

impl Default for CookDesc {
    fn default() -> Self {
        Self { target: DEFAULT_TARGET.into(), jobs: 0, pack: None, shared_cache: None, shard: None }
    }
}

/// Cooks one project, once or [again and again](Self::watch).
pub struct Cook {
    pub(crate) project: Project,
    pub(crate) processors: Processors,
    pub(crate) desc: CookDesc,
    pub(crate) assets: CookedAssets,
    pub(crate) workers: Option<Arc<Workers>>,
    /// Kept between runs, so that one which cannot be reached delays only the first.
    pub(crate) shared: Option<Arc<SharedCache>>,
    pub(crate) leftovers: Mutex<Option<Leftovers>>,
    /// Ends the run that is under way.
    pub(crate) stop: Arc<AtomicBool>,
    /// The errors and warnings of the latest run, which a watcher does not repeat.
    pub(crate) reported: HashSet<Error>,
}

impl Cook {
    /// Prepares a cook, and touches no file yet.
    pub fn new(project: Project, processors: &Processors, desc: CookDesc) -> Self {
        Self {
            assets: CookedAssets::new(project.root().display().to_string()),
            workers: processors.worker_command.clone().map(|command| Arc::new(Workers::new(command))),
            processors: processors.clone(),
            project,
            desc,
            shared: None,
            leftovers: Mutex::default(),
            stop: Arc::default(),
            reported: HashSet::default(),
        }
    }

    /// The results, to mount. They are empty until the first run, and follow every run.
    pub fn assets(&self) -> CookedAssets {
        self.assets.clone()
    }

    /// Brings the cache, the [results](Self::assets) and any pack up to date.
    ///
    /// An asset that fails is in the report, and keeps what an earlier run of this `Cook` made of
    /// it. `Err` is for what stops the whole cook, such as a wrong rule or a full disk.
    pub fn run(&mut self) -> Result<Report, Errors> {
        self.run_with(|_| {})
    }

    /// [`run`](Self::run), telling `progress` on this thread how far it has come.
    pub fn run_with(&mut self, mut progress: impl FnMut(Progress)) -> Result<Report, Errors> {
        self.run_after(&[], &mut progress)
    }

    /// Unless `saved` is empty, no other file is taken to have changed since the last run.
    pub(crate) fn run_after(
        &mut self,
        saved: &[PathBuf],
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Report, Errors> {
        let (named, kept) = (self.named_shared_cache()?, self.shared.take());
        self.shared =
            named.map(|named| kept.filter(|kept| kept.id == named.id).unwrap_or_else(|| named.into()));
        let report = Pass::run(self, saved, progress)?;
        self.reported = report.errors().into_iter().chain(&report.warnings).cloned().collect();
        Ok(report)
    }

    fn named_shared_cache(&self) -> Result<Option<SharedCache>> {
        match (&self.desc.shared_cache, &self.project.cook.shared_cache) {
            (Some(address), _) => SharedCache::open(address, Path::new("")).map(Some),
            (None, Some(address)) => SharedCache::open(address, self.project.root())
                .map(Some)
                .map_err(|error| error.in_file(PROJECT_FILE)),
            (None, None) => Ok(None),
        }
    }
}
