//! Runs jobs on threads, within budgets of cores, memory and time.
//!
//! The threads are not scoped or pooled, because one whose step hangs cannot be stopped. It is
//! left behind, and another takes its place.

mod budget;
mod job;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use wigeon_core::{Error, Result};

use self::budget::{Budget, Share};
pub(crate) use self::job::{Job, Made, Outcome};
use crate::shared::SharedCache;
use crate::sources::Sources;
use crate::step::{self, STACK_SIZE};
use crate::worker::{Process, Workers};

/// The most bytes of source that are being cooked at once, unless one file alone is larger.
const MEMORY_BUDGET: u64 = 256 << 20;
/// Threads beyond the cores, which spend their time waiting for a shared cache.
const WAITING_THREADS: usize = 14;
const CLOCK_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct JobsDesc {
    pub(crate) sources: Arc<Sources>,
    pub(crate) shared: Option<Arc<SharedCache>>,
    pub(crate) workers: Option<Arc<Workers>>,
    pub(crate) cores: usize,
    pub(crate) time_limit: Duration,
    /// Once set, the jobs are abandoned.
    pub(crate) stop: Arc<AtomicBool>,
}

/// What all the threads share.
struct Kitchen {
    sources: Arc<Sources>,
    shared: Option<Arc<SharedCache>>,
    workers: Option<Arc<Workers>>,
    time_limit: Duration,
    jobs: Vec<Job>,
    next_job: AtomicUsize,
    cores: Arc<Budget>,
    memory: Arc<Budget>,
}

/// What one thread is at. Whoever takes the task off the desk reports its outcome.
#[derive(Default)]
struct Desk(Mutex<Option<Task>>);

struct Task {
    job: usize,
    memory: Share,
    step: Option<RunningStep>,
}

struct RunningStep {
    deadline: Instant,
    process: Option<Process>,
    _core: Share,
}

impl Desk {
    /// Runs a step on one of the cores, against the time limit.
    fn on_the_clock<T>(&self, kitchen: &Kitchen, step: impl FnOnce() -> T) -> T {
        let _core = kitchen.cores.take(1);
        let set = |step| self.0.lock().as_mut().map(|task| task.step = step);
        set(Some(RunningStep { deadline: Instant::now() + kitchen.time_limit, process: None, _core }));
        let result = step();
        set(None);
        result
    }

    /// Has a worker ended when the running step's time is up.
    fn watch(&self, process: Process) {
        match self.0.lock().as_mut().and_then(|task| task.step.as_mut()) {
            Some(step) => step.process = Some(process),
            None => _ = process.end(),
        }
    }

    /// The job, if it is in a step and that is hopeless.
    fn give_up_if(&self, is_hopeless: impl FnOnce(&RunningStep) -> bool) -> Option<usize> {
        let task = self.0.lock().take_if(|task| task.step.as_ref().is_some_and(is_hopeless))?;
        task.step.and_then(|step| step.process).inspect(|process| _ = process.end());
        Some(task.job)
    }
}

/// The memory stays taken until the results are stored.
type Finished = (usize, Outcome, Share);

/// Hands each job's outcome to `finish`, on this thread, in the order they come.
pub(crate) fn run(jobs: Vec<Job>, desc: JobsDesc, mut finish: impl FnMut(&Job, Outcome) -> Result) -> Result {
    let JobsDesc { sources, shared, workers, cores, time_limit, stop } = desc;
    let threads = (cores + shared.as_ref().map_or(0, |_| WAITING_THREADS)).min(jobs.len());
    let (cores, memory) = (Budget::new(cores as u64), Budget::new(MEMORY_BUDGET));
    let kitchen =
        Arc::new(Kitchen { sources, shared, workers, time_limit, jobs, next_job: 0.into(), cores, memory });
    let (sender, outcomes) = sync_channel(threads);
    let mut desks: Vec<Arc<Desk>> = (0..threads).map(|_| hire(&kitchen, &sender)).collect::<Result<_>>()?;

    let (mut remaining, mut last_check) = (kitchen.jobs.len(), Instant::now());
    while remaining > 0 {
        if let Ok((job, outcome, _memory)) = outcomes.recv_timeout(CLOCK_CHECK_INTERVAL) {
            finish(&kitchen.jobs[job], outcome)?;
            remaining -= 1;
        }
        if last_check.elapsed() < CLOCK_CHECK_INTERVAL {
            continue;
        }
        last_check = Instant::now();
        if stop.load(Relaxed) {
            desks.iter().for_each(|desk| _ = desk.give_up_if(|_| true));
            return Err(Error::new("the cook was stopped"));
        }
        for desk in &mut desks {
            if let Some(job) =
                desk.give_up_if(|step| step.deadline < last_check).map(|job| &kitchen.jobs[job])
            {
                *desk = hire(&kitchen, &sender)?;
                finish(job, kitchen.fail(job, too_slow(job, time_limit)))?;
                remaining -= 1;
            }
        }
    }
    Ok(())
}

fn hire(kitchen: &Arc<Kitchen>, sender: &SyncSender<Finished>) -> Result<Arc<Desk>> {
    let desk = Arc::new(Desk::default());
    let work = {
        let (kitchen, desk, sender) = (kitchen.clone(), desk.clone(), sender.clone());
        move || while kitchen.run_next(&desk).is_some_and(|finished| sender.send(finished).is_ok()) {}
    };
    let thread = std::thread::Builder::new().name("cook".into()).stack_size(STACK_SIZE).spawn(work);
    thread.map(|_| desk).map_err(|error| {
        Error::new(format!("no thread could be started: {error}")).with_fix("use fewer jobs")
    })
}

impl Kitchen {
    /// `None` once no job is left, or if this thread has been given up on.
    fn run_next(&self, desk: &Desk) -> Option<Finished> {
        let position = self.next_job.fetch_add(1, Relaxed);
        let job = self.jobs.get(position)?;
        let memory = self.memory.take(self.sources.files[job.file].stamp.size);
        *desk.0.lock() = Some(Task { job: position, memory, step: None });
        let outcome = match catch_unwind(AssertUnwindSafe(|| job.run(self, desk))) {
            Ok(outcome) => outcome.unwrap_or_else(Outcome::Failed),
            Err(_) => self.fail(job, step::crashed(job.plan.processor.name(), "outside its own code")),
        };
        let task = desk.0.lock().take()?;
        Some((position, outcome, task.memory))
    }

    fn fail(&self, job: &Job, error: Error) -> Outcome {
        Outcome::Failed(vec![error.in_file(&self.sources.files[job.file].path)])
    }
}

fn too_slow(job: &Job, limit: Duration) -> Error {
    let (processor, seconds) = (job.plan.processor.name(), limit.as_secs_f64());
    Error::new(format!("the {processor} processor did not finish within {seconds} s"))
        .with_fix("simplify the file, or raise `time_limit` under [cook] in wigeon.toml")
}
