//! `wigeon mv`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wigeon_assets::AssetPath;
use wigeon_cook::{Project, move_asset};
use wigeon_core::{Error, Result};

use crate::Tools;
use crate::cooking::open_project;

/// Moves or renames an asset or a folder, and mends the references to it
#[derive(clap::Args)]
#[command(after_help = "Example:
  wigeon mv assets/duck.png assets/birds/duck.png")]
pub(crate) struct Mv {
    /// A file or folder, as the shell names it (assets/duck.png) or as scenes do (duck.png)
    from: PathBuf,
    /// Its new name, or a folder to move it into
    to: PathBuf,
    /// The project's folder [default: the one that FROM, or else you, are in]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

impl Mv {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let around_from = if self.project.is_none() { Project::find(&self.from)? } else { None };
        let project = around_from.map_or_else(|| open_project(self.project.as_deref()), Ok)?;
        let mut inputs = Vec::new();
        for target in project.targets() {
            inputs.extend(project.input_folders(target)?);
        }
        let on_disk = |path: &Path| inputs.iter().find_map(|folder| AssetPath::from_file(folder, path).ok());
        let as_written = |path: &Path| AssetPath::new(&path.to_string_lossy());

        let from = on_disk(&self.from).map_or_else(|| as_written(&self.from), Ok)?;
        let is_input = |path: &Path| {
            inputs.iter().any(|folder| folder.canonicalize().is_ok_and(|folder| path == folder))
        };
        let names_folder = self.to.to_string_lossy().ends_with(['/', '\\'])
            || self.to.canonicalize().is_ok_and(|to| is_input(&to));
        let to =
            if names_folder || self.to == Path::new(".") { self.to.join(from.file_name()) } else { self.to };
        let to = match on_disk(&to) {
            Some(to) => to,
            None if on_disk(&self.from).is_none() => as_written(&to)?,
            None => {
                return Err(Error::new("this is outside the project's input folders")
                    .with_fix("write both paths with their input folder, or both without")
                    .in_file(to.display()));
            }
        };

        let report = move_asset(&project, &tools.processors, &from, &to)?;
        report.moved.iter().for_each(|(from, to)| log::info!("Moved {from} to {to}"));
        report.mended.iter().for_each(|file| log::info!("Mended {file}"));
        report.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(ExitCode::SUCCESS)
    }
}
