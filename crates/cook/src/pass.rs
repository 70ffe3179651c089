//! One cook from start to end: survey, plan, run what is stale, and publish.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use wigeon_assets::kinds::GameSettings;
use wigeon_assets::{AssetPath, Stored};
use wigeon_core::{Error, Errors, Result};

use crate::cache::{Cache, KeptIndex, Lock};
use crate::catalog::{Catalog, Item, PackError};
use crate::context::Need;
use crate::jobs::{self, Job, JobsDesc, Made, Outcome};
use crate::plan::{Plan, Planner};
use crate::record::Record;
use crate::sources::{SourceFile, Sources};
use crate::survey::Survey;
use crate::{Cook, Failure, PROJECT_FILE, PackReport, Progress, Rebuilt, Report};

/// The most work that a killed cook loses, beyond the steps it was in.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
const MAX_JOBS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Not an asset, or another shard's.
    Skipped,
    /// Its latest record holds its results.
    Ready,
    Failed,
}

/// What a pass leaves for the next.
pub(crate) struct Leftovers {
    index: KeptIndex,
    surveyed: Surveyed,
}

/// The sources, and what is wrong with them before any step runs.
struct Surveyed {
    sources: Arc<Sources>,
    report: Report,
}

impl Surveyed {
    fn new(cook: &Cook, mut survey: Survey, cache: &Cache) -> Self {
        cache.recall(&survey.sources);
        survey.read_sidecars(|path| Some(cache.records(path).first()?.source));
        let Survey { sources, refused, warnings } = survey;
        let refused = refused.into_iter().filter(|_| cook.desc.shard.is_none_or(|shard| shard.is_first()));
        let failed = refused.map(|file| Failure { path: file.name, errors: vec![file.error] }).collect();
        Self { sources: Arc::new(sources), report: Report { failed, warnings, ..Report::default() } }
    }

    /// The same, once files are `saved`, if that changes nothing but their contents.
    fn after(mut self, saved: &[PathBuf]) -> Option<Self> {
        // A step that ran out of time may still be using them.
        let sources = Arc::get_mut(&mut self.sources).filter(|_| !saved.is_empty())?;
        saved.iter().try_for_each(|disk| sources.look_again(disk))?;
        Some(self)
    }
}

pub(crate) struct Pass<'a> {
    cook: &'a Cook,
    cache: Cache,
    sources: Arc<Sources>,
    /// One for each of the sources.
    states: Vec<State>,
    report: Report,
}

impl<'a> Pass<'a> {
    pub(crate) fn run(
        cook: &'a Cook,
        saved: &[PathBuf],
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Report, Errors> {
        // Damage that changed no stamp shows only as the pack is written. A second pass mends it.
        let first = match Self::attempt(cook, saved, progress)? {
            Ok(report) => return Ok(report),
            Err(first) => first,
        };
        let mut report = Self::attempt(cook, &[], progress)?.map_err(|_| {
            Error::new("the cache does not keep what is written to it")
                .with_fix("check the disk, then delete this folder")
                .in_file(cook.project.cache_folder().display())
        })?;
        report.cached = report.cached.saturating_sub(first.cooked.len());
        report.cooked.extend(first.cooked);
        report.cooked.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(report)
    }

    /// The inner `Err` is the report so far, if the cache turned out to be damaged.
    fn attempt(
        cook: &'a Cook,
        saved: &[PathBuf],
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Result<Report, Report>, Errors> {
        let Cook { project, processors, desc, .. } = cook;
        let planner = Planner::new(project, processors, &desc.target)?;
        desc.pack.as_deref().map(|pack| check_pack_path(cook, pack)).transpose()?;
        let (cache, surveyed) = Self::open(cook, saved)?;
        let Surveyed { sources, report } = &surveyed;
        let states = vec![State::Skipped; sources.files.len()];
        let mut pass = Self { cook, cache, sources: sources.clone(), states, report: report.clone() };

        let jobs = pass.plan(planner, sources);
        // What was finished before a stop is worth keeping.
        pass.run_jobs(jobs, progress).inspect_err(|_| _ = pass.cache.save())?;
        let in_use: Vec<bool> = pass.states.iter().map(|state| *state == State::Ready).collect();
        pass.cache.remember(sources, &in_use);
        pass.cache.prune(u64::from(project.cook.cache_limit_mib) << 20)?;

        let catalog = pass.catalog()?;
        let packed = desc.pack.as_deref().map(|pack| pass.write_pack(&catalog, pack)).transpose();
        if packed.is_ok() {
            // A running game need not wait for the index.
            pass.report.changed = cook.assets.replace(catalog, &pass.report);
        }
        pass.cache.save()?;
        let report = pass.finish(surveyed);
        match packed {
            Ok(pack) => Ok(Ok(Report { pack, ..report })),
            Err(PackError::Damaged) => Ok(Err(report)),
            Err(PackError::Other(error)) => Err(error.into()),
        }
    }

    fn open(cook: &Cook, saved: &[PathBuf]) -> Result<(Cache, Surveyed)> {
        let Cook { project, desc, .. } = cook;
        let lock = Lock::take(&project.cache_folder());
        let (index, surveyed) = cook.leftovers.lock().take().map(|last| (last.index, last.surveyed)).unzip();
        if let Some(surveyed) = surveyed.and_then(|surveyed| surveyed.after(saved)) {
            return Ok((Cache::open(lock, index), surveyed));
        }
        let (cache, survey) =
            rayon::join(|| Cache::open(lock, index), || Survey::scan(project, &desc.target));
        let surveyed = Surveyed::new(cook, survey?, &cache);
        Ok((cache, surveyed))
    }

    /// Settles the assets that need no file opened, and makes jobs of the rest.
    fn plan<'p>(&mut self, mut planner: Planner<'p>, sources: &'p Sources) -> Vec<Job> {
        let mut jobs = Vec::new();
        for (at, plan) in planner.plan_all(sources) {
            let file = &sources.files[at];
            match plan {
                _ if self.cook.desc.shard.is_some_and(|shard| !shard.holds(&file.path)) => {}
                _ if !file.errors.is_empty() => self.fail(at, file.errors.clone()),
                Err(errors) => self.fail(at, errors.0),
                Ok(plan) if self.is_up_to_date(file, &plan) => {
                    self.states[at] = State::Ready;
                    self.report.cached += 1;
                }
                Ok(plan) => {
                    let (records, was_damaged) =
                        (self.cache.records(&file.path).to_vec(), self.cache.was_damaged(&file.path));
                    jobs.push(Job { file: at, plan, records, was_damaged });
                }
            }
        }
        self.report.warnings.extend(planner.idle_rules());
        jobs
    }

    fn is_up_to_date(&self, file: &SourceFile, plan: &Plan) -> bool {
        let Some((known, latest)) = file.known.get().zip(self.cache.records(&file.path).first()) else {
            return false;
        };
        latest.retired == 0
            && self.cook.shared.as_ref().is_none_or(|shared| !shared.wants(latest))
            && latest.difference(&plan.recipe, &known.hash, &self.sources).is_none()
    }

    fn run_jobs(&mut self, jobs: Vec<Job>, progress: &mut dyn FnMut(Progress)) -> Result {
        let (total, mut done) = (jobs.len(), 0);
        if total == 0 {
            return Ok(());
        }
        let sources = self.sources.clone();
        let desc = JobsDesc {
            sources: sources.clone(),
            shared: self.cook.shared.clone(),
            workers: self.cook.workers.clone(),
            cores: match self.cook.desc.jobs {
                0 => std::thread::available_parallelism().map_or(1, usize::from),
                jobs => jobs.min(MAX_JOBS),
            },
            time_limit: self.cook.project.cook.time_limit(),
            stop: self.cook.stop.clone(),
        };
        let mut last_checkpoint = Instant::now();
        progress(Progress { done, total, latest: None });
        jobs::run(jobs, desc, |job, outcome| {
            let path = &sources.files[job.file].path;
            self.take_outcome(job, path, outcome)?;
            if last_checkpoint.elapsed() > CHECKPOINT_INTERVAL {
                self.cache.save()?;
                last_checkpoint = Instant::now();
            }
            done += 1;
            progress(Progress { done, total, latest: Some(path) });
            Ok(())
        })
    }

    fn take_outcome(&mut self, job: &Job, path: &AssetPath, outcome: Outcome) -> Result {
        self.states[job.file] = State::Ready;
        match outcome {
            Outcome::Failed(errors) => self.fail(job.file, errors),
            Outcome::Reused { age, shared_with } => {
                self.cache.reuse(path, age, shared_with);
                self.report.cached += 1;
            }
            Outcome::Made(Made { product, source, dependencies, shared_with, reason, is_fetched }) => {
                let outputs = product.outputs.iter().map(|(path, stored)| self.cache.store(path, stored));
                let (recipe, outputs, warnings) =
                    (job.plan.recipe.clone(), outputs.collect::<Result<_>>()?, product.warnings);
                self.cache.insert(
                    path,
                    Record { recipe, source, dependencies, warnings, outputs, shared_with, retired: 0 },
                );
                let list = if is_fetched { &mut self.report.fetched } else { &mut self.report.cooked };
                list.push(Rebuilt { path: path.clone(), reason });
                self.report.cached += usize::from(is_fetched);
            }
        }
        Ok(())
    }

    fn fail(&mut self, file: usize, errors: Vec<Error>) {
        self.states[file] = State::Failed;
        self.report.failed.push(Failure { path: self.sources.files[file].path.to_string(), errors });
    }

    /// Gathers the results, with the warnings that came with them.
    fn catalog(&mut self) -> Result<Catalog> {
        let (sources, earlier) = (&self.sources, self.cook.assets.catalog());
        let mut items = Vec::with_capacity(sources.files.len() + 1);
        for (file, state) in sources.files.iter().zip(&self.states) {
            let first = items.len();
            match (state, self.cache.records(&file.path).first()) {
                (State::Ready, Some(record)) => {
                    items.extend(record.outputs.iter().cloned().map(Item::Cached));
                    self.report.warnings.extend_from_slice(&record.warnings);
                }
                (State::Failed, _) => items.extend(earlier.outputs_of(&file.path).cloned().map(Item::Cached)),
                _ => {}
            }
            let outputs = first..items.len();
            let former_paths = file.sidecar.iter().flat_map(|sidecar| &sidecar.former_paths);
            for former in former_paths.filter(|former| sources.moved.contains_key(former)) {
                for output in outputs.clone() {
                    let to = items[output].path().clone();
                    let part = &to.as_str()[file.path.as_str().len()..];
                    items.extend(
                        AssetPath::new(&format!("{former}{part}")).map(|from| Item::Moved { from, to }),
                    );
                }
            }
        }
        if let Some(file) = &self.cook.project.file {
            let settings = self.cook.project.settings();
            let stored = Box::new(Stored::new(&settings.to_cooked()));
            items.push(Item::Inline(AssetPath::new(GameSettings::PATH)?, stored));
            let scene = settings.start_scene_path()?;
            if let Some(scene) = scene.filter(|scene| sources.observe(scene, Need::Location).found.is_none())
            {
                let warning = sources.missing(&scene).about("start_scene").in_file(PROJECT_FILE);
                self.report.warnings.push(file.get("start_scene").locate(warning));
            }
        }
        Ok(Catalog::new(items))
    }

    fn write_pack(&mut self, catalog: &Catalog, path: &Path) -> Result<PackReport, PackError> {
        let digest = catalog.digest();
        let (stamp, was_written) = match self.cache.written_pack(path, digest) {
            Some(stamp) => (stamp, false),
            None => (catalog.write_pack(path)?, true),
        };
        if was_written {
            self.cache.note_pack(digest, stamp);
        }
        Ok(PackReport { path: path.into(), size: stamp.size, was_written })
    }

    fn finish(self, surveyed: Surveyed) -> Report {
        let mut report = self.report;
        report.warnings.extend(self.cache.warning());
        *self.cook.leftovers.lock() = Some(Leftovers { index: self.cache.close(), surveyed });
        report.warnings.extend(self.cook.shared.iter().flat_map(|shared| shared.warnings()));
        report.warnings.sort();
        report.warnings.dedup();
        report.failed.sort_by(|a, b| a.path.cmp(&b.path));
        for list in [&mut report.cooked, &mut report.fetched] {
            list.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        }
        report
    }
}

/// A pack among the sources would replace one, or be cooked into the next pack.
fn check_pack_path(cook: &Cook, pack: &Path) -> Result {
    let refuse =
        |cause: &str| Err(Error::new(cause).with_fix("choose another place").in_file(pack.display()));
    let inputs = cook.project.input_folders(&cook.desc.target)?;
    if inputs.iter().any(|folder| AssetPath::from_file(folder, pack).is_ok()) {
        return refuse("the pack cannot be written into an input folder");
    }
    if AssetPath::from_file(cook.project.root(), pack).is_ok_and(|path| path == PROJECT_FILE) {
        return refuse("the pack would replace the project file");
    }
    Ok(())
}
