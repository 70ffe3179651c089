//! `wigeon merge`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wigeon_core::fs::write_atomic;
use wigeon_core::{Error, Errors, Result};
use wigeon_scene::{Document, merge};

use crate::Tools;
use crate::output::{counted, status};

/// Merges two versions of a scene into OURS, by entity and field, as a git merge driver
#[derive(clap::Args)]
#[command(after_help = format!("Example:
  wigeon merge base.scene.json ours.scene.json theirs.scene.json

To have git use it, run this once in each clone:
  {ENABLE_DRIVER}"))]
pub(crate) struct Merge {
    /// The version that both started from; an empty file if there is none
    base: PathBuf,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// What messages call the scene [default: OURS]
    name: Option<String>,
}

pub(super) const ENABLE_DRIVER: &str = r#"git config merge.wigeon.driver "wigeon merge %O %A %B %P""#;

impl Merge {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let name = self.name.clone().unwrap_or_else(|| self.ours.display().to_string());
        let sides = [("base", &self.base), ("ours", &self.ours), ("theirs", &self.theirs)];
        let sides = sides.map(|(side, file)| self.open(side, file));
        let [Ok(base), Ok(ours), Ok(theirs)] = &sides else {
            let errors = sides.iter().filter_map(|side| side.as_ref().err());
            errors.flat_map(|errors| errors.iter()).for_each(|error| log::error!("{error}"));
            let error = Error::new("nothing was merged, so this file has none of their changes");
            return Err(error
                .with_fix("mend the errors above and merge again, or merge by hand")
                .in_file(name));
        };

        let merged = merge(base, ours, theirs, &tools.registry);
        // A result that one side already has keeps that side's layout.
        let text = merged.document.to_text();
        if text != ours.to_text() {
            match text == theirs.to_text() {
                true => write_atomic(&self.ours, theirs.to_bytes())?,
                false => merged.document.save(&self.ours)?,
            }
        }

        let conflicts = merged.conflicts.len();
        merged.conflicts.into_iter().for_each(|conflict| log::error!("{}", conflict.in_file(&name)));
        if conflicts > 0 {
            log::info!(
                "{name}: all else is merged. Both sides of {} are under `conflicts`, at the top of the file.",
                counted(conflicts, "conflict")
            );
        }
        Ok(status(conflicts))
    }

    fn open(&self, side: &str, file: &Path) -> Result<Document, Errors> {
        // Git's temporary files have names that mean nothing.
        let name =
            self.name.as_ref().map_or_else(|| file.display().to_string(), |name| format!("{name} ({side})"));
        let both_added_it = side == "base" && file.metadata().is_ok_and(|metadata| metadata.len() == 0);
        if both_added_it { Ok(Document::new(name)) } else { Document::open(&name, file) }
    }
}
