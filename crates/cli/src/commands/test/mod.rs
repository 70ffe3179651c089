//! `wigeon test`: runs the scripts and recordings in `tests/`.

mod report;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::Args;
use wigeon::script::Module;
use wigeon::tools::PlayTest;
use wigeon::{App, AppDesc, Backend, RunOptions};
use wigeon_cook::{Cook, CookDesc};
use wigeon_core::data::decode_text;
use wigeon_core::fs::write_atomic;
use wigeon_core::{Error, Result};

use self::report::{Outcome, Report};
use super::ends_in;
use crate::cooking::{cook_with_progress, open_project};
use crate::{Tools, output};

/// Runs a project's play tests: the scripts and recordings in its `tests` folder
#[derive(Args)]
#[command(after_help = "Example:
  wigeon test lake --filter jumping")]
pub(crate) struct Test {
    /// A project's folder [default: the project that the working folder is in]
    pub(super) project: Option<PathBuf>,
    /// Run only the tests whose names have this in them
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// Make what the game does now the expected screenshots, and the expected states of recordings
    #[arg(long)]
    update: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
    /// The graphics API to try first for screenshots
    #[arg(long, value_name = "NAME")]
    backend: Option<Backend>,
}

struct Runner<'a> {
    test: &'a Test,
    tools: &'a Tools,
    cook: Cook,
    root: PathBuf,
    /// Those in `tests/lib`.
    modules: Vec<Arc<Module>>,
    report: Report,
}

impl Test {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let project = open_project(self.project.as_deref())?;
        let root = project.root().to_owned();
        let mut cook = Cook::new(project, &tools.processors, CookDesc::default());
        let cooked = cook_with_progress(&mut cook)?;
        cooked.log();

        let (library, files) = test_files(&root.join("tests"))?;
        let report = Report::begin(files.len());
        let mut runner = Runner { test: &self, tools, cook, root, modules: Vec::new(), report };
        runner.modules = library.iter().map(|path| runner.compile(path)).collect::<Result<_>>()?;
        for file in &files {
            if ends_in(file, "luau") { runner.run_script(file) } else { runner.run_recording(file) }
        }
        let report = runner.report;
        report.end();
        self.junit.iter().try_for_each(|path| write_atomic(path, report.to_junit()))?;
        Ok(output::status(cooked.failed.len() + report.failed()))
    }
}

impl Runner<'_> {
    fn app(&self, options: RunOptions) -> Result<App> {
        let content = Box::new(self.cook.assets());
        let mut app = App::new(AppDesc { content: Some(content), options, ..AppDesc::default() })?;
        (self.tools.register)(&mut app);
        Ok(app)
    }

    /// From the `tests` folder, and the same on every system.
    fn name(&self, path: &Path) -> String {
        let parts = path.strip_prefix(self.root.join("tests")).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn file_name(&self, path: &Path) -> String {
        format!("tests/{}", self.name(path))
    }

    /// A script is one test, unless it returns a table of functions: then each of those is.
    fn run_script(&mut self, path: &Path) {
        let (file, stem) = (self.file_name(path), self.name(&path.with_extension("")));
        let is_wanted = stem.contains(&self.test.filter);
        if !is_wanted && self.read(path).is_ok_and(|source| Module::returns_nothing(&source)) {
            return self.report.add(None);
        }
        let (whole, cases) = timed(&file, &stem, || self.play(path, None));
        if cases.is_empty() {
            return self.report.add((is_wanted || whole.failure.is_some()).then_some(whole));
        }
        for case in cases {
            let name = format!("{stem}::{case}");
            let outcome = name
                .contains(&self.test.filter)
                .then(|| timed(&file, &name, || self.play(path, Some(&case))).0);
            self.report.add(outcome);
        }
    }

    fn read(&self, path: &Path) -> Result<String> {
        let bytes = fs::read(path).map_err(|error| Error::io(path, &error))?;
        decode_text(&bytes).map(Into::into).map_err(|error| error.in_file(self.file_name(path)))
    }

    fn compile(&self, path: &Path) -> Result<Arc<Module>> {
        Ok(Module::compile(&self.file_name(path).parse()?, &self.read(path)?)?.into())
    }

    fn play(&self, path: &Path, case: Option<&str>) -> Result<Vec<String>> {
        let test = PlayTest {
            file: &self.file_name(path),
            source: &self.read(path)?,
            case,
            modules: &self.modules,
            expected: &self.root.join("tests/screenshots"),
            differing: &self.root.join("build/screenshots"),
            update: self.test.update,
        };
        test.run(|| self.app(RunOptions { backend: self.test.backend, ..RunOptions::default() }))
    }

    fn run_recording(&mut self, path: &Path) {
        let (file, name) = (self.file_name(path), self.name(path));
        let replay = || {
            let mut app = self.app(RunOptions {
                replay: Some(path.into()),
                record: self.test.update.then(|| path.into()),
                headless: true,
                backend: Some(Backend::Null),
                ..RunOptions::default()
            })?;
            app.on_print(|line| log::info!("{line}"));
            let platform = Box::new(app.headless());
            app.play_on(platform, false)?.outcome()
        };
        let outcome = name.contains(&self.test.filter).then(|| timed(&file, &name, replay).0);
        self.report.add(outcome);
    }
}

fn timed<T: Default>(file: &str, name: &str, test: impl FnOnce() -> Result<T>) -> (Outcome, T) {
    let began = Instant::now();
    let (result, log) = wigeon::tools::capture_log(test);
    let failure = result.as_ref().err().map(Error::to_string);
    (
        Outcome { file: file.into(), name: name.into(), time: began.elapsed(), log, failure },
        result.unwrap_or_default(),
    )
}

fn is_recording(path: &Path) -> bool {
    let mut start = [0; 16];
    // By name too, so that a damaged one fails rather than goes unseen.
    ends_in(path, "replay")
        || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && wigeon::tools::is_recording(&start)
}

/// The modules in `lib`, and the tests in all other folders under `tests`, in order of path.
fn test_files(tests: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut folders, mut files) = (vec![tests.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") || ends_in(&path, "old") {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if ends_in(&path, "lua") {
                log::warn!("{} is not run; rename it to end in `.luau`", path.display());
            } else if path.is_file() && (ends_in(&path, "luau") || is_recording(&path)) {
                files.push(path);
            }
        }
    }
    files.sort();
    let is_module = |path: &PathBuf| path.starts_with(tests.join("lib")) && ends_in(path, "luau");
    let (library, files): (Vec<_>, Vec<_>) = files.into_iter().partition(is_module);
    if files.is_empty() {
        let error = Error::new("there are no tests here").with_fix("add a `.luau` script, or a recording");
        return Err(error.in_file(tests.display()));
    }
    Ok((library, files))
}
