//! `wigeon run`: cooks, then plays, and keeps cooking what is saved meanwhile.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use log::Level;
use wigeon::tools::Notice;
use wigeon::{App, AppDesc, RunOptions};
use wigeon_assets::{Folder, Pack, Source, Vfs, open_source};
use wigeon_cook::{Cook, CookDesc, Project, Report, Update, Watcher};
use wigeon_core::{Error, Result};

use super::ends_in;
use crate::Tools;
use crate::cooking::{cook_with_progress, open_project};
use crate::output::counted;

/// Cooks a project, then plays it; saved files reload while it runs
#[derive(Args)]
#[command(after_help = "Examples:
  wigeon run lake
  wigeon run lake --record bug.replay
  wigeon run lake --headless --frames 60 --screenshot lake.png")]
pub(crate) struct Run {
    /// A project's folder, or a pack or its extracted folder [default: the project that the working folder is in]
    #[arg(value_name = "PROJECT|PAK")]
    pub(super) game: Option<PathBuf>,
    #[command(flatten)]
    pub(super) options: RunOptions,
}

impl Run {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        // A replay must not depend on what is saved meanwhile.
        let watches = self.options.replay.is_none();
        let mut sources =
            Sources { tools, watches, watchers: Vec::new(), failed: 0, notice: Notice::default() };

        let (content, project, mods): (Box<dyn Source>, _, _) = match self.game.as_deref() {
            Some(pack) if is_pack(pack) => (Box::new(Pack::open(pack)?), None, pack.with_file_name("mods")),
            Some(folder) if Folder::is_cooked(folder) => {
                (open_source(folder)?, None, folder.with_file_name("mods"))
            }
            named => {
                let project = open_project(named)?;
                let mods = project.root().join("mods");
                (sources.cook(project.clone())?, Some(project), mods)
            }
        };
        let mut app =
            App::new(AppDesc { content: Some(content), options: self.options, ..AppDesc::default() })?;
        app.mount_mods(&mods, |path| sources.open(path, project.as_ref()))?;
        if !app.options.mount.is_empty() || mods.is_dir() {
            log_overrides(app.assets.vfs())?;
        }
        // A screenshot shows the game alone; the exit status tells of its errors.
        if !app.options.headless {
            app.notice = sources.notice.clone();
        }
        (tools.register)(&mut app);
        let finished = app.play_to_end()?;
        // The game's own count would leave out the failed assets that it never asked for.
        if sources.failed > 0 {
            return Err(Error::new(format!("{} could not be cooked", counted(sources.failed, "asset"))));
        }
        finished.outcome().map(|()| ExitCode::SUCCESS)
    }
}

/// Says who overrides what, in few enough lines to leave errors in sight.
fn log_overrides(vfs: &Vfs) -> Result {
    const MOST_LINES: usize = 20;
    let overrides = vfs.overrides()?;
    for (number, line) in overrides.iter().enumerate() {
        log::log!(if number < MOST_LINES { Level::Info } else { Level::Debug }, "{line}");
    }
    if overrides.len() > MOST_LINES {
        log::info!("{} paths are overridden; WIGEON_LOG=debug lists them all", overrides.len());
    }
    Ok(())
}

fn is_pack(path: &Path) -> bool {
    if path.exists() { path.is_file() && !ends_in(path, "toml") } else { ends_in(path, "pak") }
}

/// Turns folders of source files into something to mount.
struct Sources<'a> {
    tools: &'a Tools,
    watches: bool,
    watchers: Vec<Watcher>,
    /// How many assets could not be cooked at the start.
    failed: usize,
    /// Shows the files that cannot be cooked, until they can.
    notice: Notice,
}

impl Sources<'_> {
    /// A pack, a folder of cooked files, or a folder of sources that may refer to the `game`'s.
    fn open(&mut self, path: &Path, game: Option<&Project>) -> Result<Box<dyn Source>> {
        if !path.is_dir() || Folder::is_cooked(path) {
            return open_source(path);
        }
        let project = Project::open_mod(path)?;
        self.cook(game.into_iter().fold(project, Project::over))
    }

    fn cook(&mut self, project: Project) -> Result<Box<dyn Source>> {
        let (topic, notice) = (project.root().display().to_string(), self.notice.clone());
        let mut cook = Cook::new(project, &self.tools.processors, CookDesc::default());
        let report = cook_with_progress(&mut cook)?;
        report.log();
        self.failed += report.failed.len();
        notice.set(&topic, lines(report.errors()));
        let assets = cook.assets();
        if self.watches {
            let show = move |update: Update| {
                update.log();
                let errors = update.report.as_ref().map_or(update.errors.iter().collect(), Report::errors);
                notice.set(&topic, lines(errors));
            };
            match cook.watch(show) {
                Ok(watcher) => self.watchers.push(watcher),
                Err(error) => log::warn!("saved files will not reload: {error}"),
            }
        }
        Ok(Box::new(assets))
    }
}

fn lines(errors: Vec<&Error>) -> String {
    errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}
