//! Worker processes: copies of this program that run the steps which might crash.
//!
//! A worker stays for many steps and talks over its standard input and output. It opens no files:
//! the cook answers its questions, and so records them just as for a step of its own.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use parking_lot::Mutex;
use wigeon_assets::{AssetPath, Bytes};
use wigeon_core::data::parse_json;
use wigeon_core::reflect::{self, NoLinks};
use wigeon_core::{Error, Result};

use crate::codec::{Codec, fields};
use crate::context::{Files, Need, Step};
use crate::plan::Plan;
use crate::record::Recipe;
use crate::registry::{AnyProcessor, Processors};
use crate::step::{self, Product, Stop};

/// Set in a worker's environment.
const ROLE: &str = "WIGEON_COOK_WORKER";
/// Starts each message, so that whatever a library prints between them can be skipped. Its first
/// byte occurs in no UTF-8 text.
const MARK: [u8; 8] = *b"\xffWIGEON1";

struct Request {
    recipe: Arc<Recipe>,
    path: AssetPath,
    source: Bytes,
}
fields!(Request { recipe, path, source });

type Answer = Result<(AssetPath, Bytes)>;
type Outcome = Result<Product, Vec<Error>>;
/// From a worker: the step's outcome, or as `Err` a question that it waits on.
type Reply = Result<Outcome, (AssetPath, Need)>;

fn send(out: &mut impl Write, message: &impl Codec) -> io::Result<()> {
    let body = message.encode();
    out.write_all([MARK, (body.len() as u64).to_le_bytes()].as_flattened())?;
    out.write_all(&body)?;
    out.flush()
}

fn receive(input: &mut impl BufRead) -> io::Result<Bytes> {
    let (mut mark, mut len) = ([0; MARK.len() - 1], [0; 8]);
    while mark != MARK[1..] {
        input.skip_until(MARK[0])?;
        input.read_exact(&mut mark)?;
    }
    input.read_exact(&mut len)?;
    let (len, mut body) = (u64::from_le_bytes(len), Vec::new());
    body.try_reserve_exact(len as usize)?;
    if input.take(len).read_to_end(&mut body)? as u64 != len {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(body.into())
}

#[derive(Clone)]
pub(crate) struct WorkerCommand {
    program: Option<PathBuf>,
    arguments: Vec<String>,
}

impl WorkerCommand {
    pub(crate) fn this_program(arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|argument| argument.to_string()).collect();
        Self { program: std::env::current_exe().ok(), arguments }
    }
}

/// The workers that are between steps. They are started when first needed.
pub(crate) struct Workers {
    command: WorkerCommand,
    idle: Mutex<Vec<Worker>>,
}

struct Worker {
    process: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// Lets another thread end a worker that has run out of time.
#[derive(Clone)]
pub(crate) struct Process(Arc<Mutex<Child>>);

impl Process {
    /// Says how it ended, which tells more than the kill if it had already crashed.
    pub(crate) fn end(&self) -> String {
        let mut child = self.0.lock();
        let status = child.kill().and_then(|()| child.wait());
        status.map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.process.end();
    }
}

impl Workers {
    pub(crate) fn new(command: WorkerCommand) -> Self {
        Self { command, idle: Mutex::default() }
    }

    /// Runs a step in a worker, having shown that worker to `started`.
    pub(crate) fn run(&self, plan: &Plan, step: Step, started: impl FnOnce(Process)) -> Outcome {
        let fail = |error: Error| vec![error.in_file(step.path)];
        let mut worker = self.take().map_err(|error| {
            fail(Error::new(format!("no worker process could be started: {error}")).with_fix("cook again"))
        })?;
        started(worker.process.clone());
        match worker.run(plan, step) {
            Ok(outcome) => {
                self.idle.lock().push(worker);
                outcome
            }
            Err(_) => Err(fail(step::crashed(plan.processor.name(), &worker.process.end()))),
        }
    }

    fn take(&self) -> io::Result<Worker> {
        while let Some(worker) = self.idle.lock().pop() {
            if matches!(worker.process.0.lock().try_wait(), Ok(None)) {
                return Ok(worker);
            }
        }
        let program = self.command.program.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new(program);
        command.args(&self.command.arguments).env(ROLE, "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Worker { process: Process(Arc::new(Mutex::new(child))), input, output: BufReader::new(output) })
    }
}

impl Worker {
    fn run(&mut self, plan: &Plan, step: Step) -> io::Result<Outcome> {
        let request =
            Request { recipe: plan.recipe.clone(), path: step.path.clone(), source: step.source.into() };
        send(&mut self.input, &request)?;
        drop(request);
        loop {
            match Reply::decode(receive(&mut self.output)?).map_err(io::Error::other)? {
                Ok(outcome) => return Ok(outcome),
                Err((path, need)) => send(&mut self.input, &step.files.look_up(&path, need))?,
            }
        }
    }
}

/// In a worker, serves the cook until that goes away, and then ends the process.
pub(crate) fn serve_if_asked(processors: &Processors) {
    if std::env::var_os(ROLE).is_none() {
        return;
    }
    let (sender, messages) = sync_channel(1);
    let cook = CookProcess(Mutex::new(messages));
    let processors = processors.clone();
    let serve = move || {
        while let Ok(request) = cook.exchange(None) {
            if send(&mut io::stdout().lock(), &Reply::Ok(serve_one(&processors, request, &cook))).is_err() {
                break;
            }
        }
        std::process::exit(1)
    };
    // This thread does nothing but listen, so that even a hung worker ends when its cook does.
    if std::thread::Builder::new().stack_size(step::STACK_SIZE).spawn(abort_on_panic(serve)).is_ok() {
        let mut input = io::stdin().lock();
        while receive(&mut input).is_ok_and(|message| sender.send(message).is_ok()) {}
    }
    std::process::exit(0)
}

/// A panic outside a step would otherwise leave the cook waiting for its time limit.
fn abort_on_panic(work: impl FnOnce()) -> impl FnOnce() {
    move || {
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_err() {
            std::process::abort();
        }
    }
}

fn serve_one(processors: &Processors, request: Request, files: &dyn Files) -> Outcome {
    let Request { recipe, path, source } = request;
    let plan = rebuild_plan(processors, &recipe).ok_or_else(|| {
        vec![Error::new("this program was replaced while it ran").with_fix("start it again").in_file(&path)]
    })?;
    let step = Step { path: &path, source: &source, target: &recipe.target, files, can_isolate: false };
    match step::run(&*plan.processor, &*plan.settings, step) {
        Ok(product) => Ok(product.stored()),
        Err(Stop::Failed(errors)) => Err(errors),
        Err(Stop::WantsWorker) => unreachable!("a step in a worker cannot ask for another"),
    }
}

/// `None` if this program would not cook the recipe as the one that sent it would.
fn rebuild_plan(processors: &Processors, recipe: &Recipe) -> Option<Plan> {
    let all = processors.list.iter().chain(&processors.variants);
    all.filter(|it| it.name() == recipe.processor).find_map(|it| plan_with(it.clone(), recipe))
}

fn plan_with(processor: Arc<dyn AnyProcessor>, recipe: &Recipe) -> Option<Plan> {
    let mut settings = (processor.settings().default)();
    reflect::apply(&mut *settings, &parse_json(recipe.settings.as_bytes()).ok()?.value, &NoLinks).ok()?;
    let plan = Plan::new(processor, settings, &recipe.target);
    let identity = |recipe: &Recipe| (recipe.engine.clone(), recipe.version, recipe.key.clone());
    (identity(&plan.recipe) == identity(recipe)).then_some(plan)
}

/// A worker's line to its cook.
struct CookProcess(Mutex<Receiver<Bytes>>);

impl CookProcess {
    fn exchange<T: Codec>(&self, question: Option<Reply>) -> Result<T> {
        let messages = self.0.lock();
        question.map_or(Ok(()), |question| send(&mut io::stdout().lock(), &question)).map_err(Error::new)?;
        T::decode(messages.recv().map_err(Error::new)?)
    }
}

impl Files for CookProcess {
    fn look_up(&self, path: &AssetPath, need: Need) -> Answer {
        self.exchange::<Answer>(Some(Err((path.clone(), need))))?
    }
}
