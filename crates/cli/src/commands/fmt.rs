//! `wigeon fmt`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wigeon_cook::PROJECT_FILE;
use wigeon_core::{Error, Errors, Result};
use wigeon_scene::{Document, is_scene};

use crate::cooking::open_project;
use crate::output::{counted, print, status};

/// Writes scenes in canonical form, and lists those that change
#[derive(clap::Args)]
pub(crate) struct Fmt {
    /// A project's folder, or scene files [default: the project you are in]
    #[arg(value_name = "PROJECT|SCENE")]
    paths: Vec<PathBuf>,
    /// Writes nothing, and fails if a scene is not in canonical form
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let files = self.files()?;
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let (mut changed, mut failed) = (0, 0);
        for file in &files {
            let name = file.strip_prefix(&here).unwrap_or(file).display().to_string();
            match self.format(&name, file) {
                Ok(false) => {}
                Ok(true) => {
                    changed += 1;
                    print(name)?;
                }
                Err(errors) => {
                    failed += 1;
                    errors.iter().for_each(|error| log::error!("{error}"));
                }
            }
        }
        let done = if self.check { "not in canonical form" } else { "rewritten" };
        let failures =
            if failed == 0 { String::new() } else { format!(", {failed} left alone because of errors") };
        log::info!("{}: {changed} {done}{failures}", counted(files.len(), "scene"));
        Ok(status(failed + if self.check { changed } else { 0 }))
    }

    fn files(&self) -> Result<BTreeSet<PathBuf>, Errors> {
        let mut files = if self.paths.is_empty() { scenes_of(None)? } else { BTreeSet::new() };
        for path in &self.paths {
            if !path.is_file() || path.ends_with(PROJECT_FILE) {
                files.extend(scenes_of(Some(path))?);
            } else if path.to_str().is_some_and(is_scene) {
                files.insert(path.clone());
            } else {
                let error =
                    Error::new("this is not a scene").with_fix("name a project, or a .scene.json file");
                return Err(error.in_file(path.display()).into());
            }
        }
        Ok(files)
    }

    /// Returns whether canonical form differs from what the file held.
    fn format(&self, name: &str, file: &Path) -> Result<bool, Errors> {
        let mut document = Document::open(name, file)?;
        let differs = document.format();
        if differs && !self.check {
            document.save(file)?;
        }
        Ok(differs)
    }
}

/// The scenes of all targets of a project.
fn scenes_of(named: Option<&Path>) -> Result<BTreeSet<PathBuf>, Errors> {
    let (project, mut scenes) = (open_project(named)?, BTreeSet::new());
    for target in project.targets() {
        let files = project.source_files(target)?.into_iter();
        scenes.extend(files.filter(|(path, _)| is_scene(path.as_str())).map(|(_, file)| file));
    }
    Ok(scenes)
}
