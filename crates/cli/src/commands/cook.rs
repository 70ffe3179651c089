//! `wigeon cook`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::channel;
use std::time::Instant;

use indicatif::HumanBytes;
use serde_json::json;
use wigeon_cook::{CookDesc, DEFAULT_TARGET, Report, Shard};
use wigeon_core::{Error, Errors, Result};

use crate::Tools;
use crate::cooking::{cook_with_progress, open_folder, open_project};
use crate::output::{print, status};

/// Cooks a project's assets into a pack
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wigeon cook --explain
  wigeon cook --target handheld --out build/handheld.pak")]
pub(crate) struct Cook {
    /// The project's folder or, with --out, any folder of sources [default: the one you are in]
    project: Option<PathBuf>,
    /// Where to write the pack [default: build/game.pak in the project]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Selects the input folders and settings of [targets.NAME] in wigeon.toml
    #[arg(long, value_name = "NAME", default_value = DEFAULT_TARGET)]
    target: String,
    /// How many assets to cook at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Keeps running, and cooks again whenever a source changes
    #[arg(long)]
    watch: bool,
    /// Says why each asset was cooked
    #[arg(long)]
    explain: bool,
    /// Shares results through a folder, s3://bucket/prefix or http(s)://host/bucket/prefix
    #[arg(long, value_name = "URL|DIR", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    cache: Option<String>,
    /// Cooks part I of N, counted from 1, into the caches; writes a pack only with --out
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Prints the counts and errors as JSON; with --watch, a line for each cook
    #[arg(long)]
    json: bool,
}

impl Cook {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let start = Instant::now();
        let first = self.prepare(tools).and_then(|mut cook| Ok((cook_with_progress(&mut cook)?, cook)));
        let (report, cook) = first.or_else(|errors| {
            self.print_json(None, &errors)?;
            Err(Error::from(errors))
        })?;
        self.explain(&report);
        report.log();
        log::info!("{report} in {:.2} s{}", start.elapsed().as_secs_f64(), describe_pack(&report));
        self.print_json(Some(&report), &[])?;
        if self.watch {
            return self.keep_watching(cook);
        }
        Ok(status(report.failed.len()))
    }

    fn prepare(&self, tools: &Tools) -> Result<wigeon_cook::Cook, Errors> {
        let project = match self.project.as_deref() {
            Some(folder) if self.out.is_some() && folder.is_dir() => open_folder(folder)?,
            named => open_project(named)?,
        };
        let desc = CookDesc {
            target: self.target.clone(),
            jobs: self.jobs.map_or(0, usize::from),
            pack: self.out.clone().or_else(|| self.shard.is_none().then(|| project.pack_path())),
            shared_cache: self.cache.clone(),
            shard: self.shard,
        };
        Ok(wigeon_cook::Cook::new(project, &tools.processors, desc))
    }

    fn keep_watching(&self, cook: wigeon_cook::Cook) -> Result<ExitCode> {
        let (sender, updates) = channel();
        let _watcher = cook.watch(move |update| _ = sender.send(update))?;
        log::info!("Watching for changes; press Ctrl+C to stop");
        for update in updates {
            update.report.iter().for_each(|report| self.explain(report));
            update.log();
            update.report.iter().for_each(|report| log::info!("{report}{}", describe_pack(report)));
            self.print_json(update.report.as_ref(), &update.errors)?;
        }
        Err(Error::new("the watcher has stopped").with_fix("start it again"))
    }

    fn explain(&self, report: &Report) {
        if self.explain {
            report.cooked.iter().for_each(|asset| log::info!("Cooked {}: {}", asset.path, asset.reason));
            report.fetched.iter().for_each(|asset| log::info!("Fetched {}: {}", asset.path, asset.reason));
        }
    }

    /// Without a report, `stopped_by` are the errors that kept the cook from running.
    fn print_json(&self, report: Option<&Report>, stopped_by: &[Error]) -> Result {
        if !self.json {
            return Ok(());
        }
        let message = |path: Option<&str>, error: &Error| json!({ "path": path.or(error.file()).unwrap_or_default(), "message": error.to_string() });
        let errors: Vec<_> = match report {
            Some(report) => {
                let failed = report.failed.iter();
                failed
                    .flat_map(|asset| asset.errors.iter().map(|error| message(Some(&asset.path), error)))
                    .collect()
            }
            None => stopped_by.iter().map(|error| message(None, error)).collect(),
        };
        let nothing = Report::default();
        let report = report.unwrap_or(&nothing);
        let mut object = json!({
            "assets": report.assets(),
            "cooked": report.cooked.len(),
            "cached": report.cached,
            "fetched": report.fetched.len(),
            "failed": report.failed.len(),
            "errors": errors,
            "warnings": report.warnings.iter().map(|warning| message(None, warning)).collect::<Vec<_>>(),
        });
        if self.explain {
            let rebuilt = report.cooked.iter().chain(&report.fetched);
            let reasons = rebuilt
                .map(|asset| json!({ "path": asset.path.as_str(), "reason": asset.reason.to_string() }));
            object["explain"] = reasons.collect();
        }
        print(object)
    }
}

fn describe_pack(report: &Report) -> String {
    let Some(pack) = &report.pack else { return String::new() };
    let here = std::env::current_dir().unwrap_or_default();
    let (path, size) = (pack.path.strip_prefix(here).unwrap_or(&pack.path).display(), HumanBytes(pack.size));
    if pack.was_written { format!("; wrote {path} ({size})") } else { format!("; {path} is up to date") }
}
