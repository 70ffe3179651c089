//! `wigeon fmt`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wigeon_cook::PROJECT_FILE;
use wigeon_cook::processors::tilemap::TileFile;
use wigeon_core::fs::write_atomic;
use wigeon_core::{Error, Errors, Result};
use wigeon_scene::{Document, is_scene};

use crate::cooking::open_project;
use crate::output::{counted, print, status};

/// Writes scenes, maps and tilesets in canonical form, and lists those that change
#[derive(clap::Args)]
#[command(after_help = "Example:
  wigeon fmt --check")]
pub(crate) struct Fmt {
    /// A project's folder, or such files [default: the project you are in]
    #[arg(value_name = "PROJECT|FILE")]
    paths: Vec<PathBuf>,
    /// Writes nothing, and fails if a file is not in canonical form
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
        let noun =
            if files.iter().all(|file| file.to_str().is_some_and(is_scene)) { "scene" } else { "file" };
        log::info!("{}: {changed} {done}{failures}", counted(files.len(), noun));
        Ok(status(failed + if self.check { changed } else { 0 }))
    }

    fn files(&self) -> Result<BTreeSet<PathBuf>, Errors> {
        let mut files = if self.paths.is_empty() { scenes_of(None)? } else { BTreeSet::new() };
        for path in &self.paths {
            if !path.is_file() || path.ends_with(PROJECT_FILE) {
                files.extend(scenes_of(Some(path))?);
            } else if path.to_str().is_some_and(has_canonical_form) {
                files.insert(path.clone());
            } else {
                let error = Error::new("this is not a scene")
                    .with_fix("name a project, or a .scene.json, .tilemap.json or .tileset.json file");
                return Err(error.in_file(path.display()).into());
            }
        }
        Ok(files)
    }

    /// Returns whether canonical form differs from what the file held.
    fn format(&self, name: &str, file: &Path) -> Result<bool, Errors> {
        if TileFile::is_one(name) {
            return Ok(self.format_tiles(file).map_err(|error| error.in_file(name))?);
        }
        let mut document = Document::open(name, file)?;
        let differs = document.format();
        if differs && !self.check {
            document.save(file)?;
        }
        Ok(differs)
    }

    fn format_tiles(&self, file: &Path) -> Result<bool> {
        let old = std::fs::read(file).map_err(|error| Error::io(file, &error))?;
        let new = TileFile::parse(&old)?.to_text();
        let differs = new.as_bytes() != old;
        if differs && !self.check {
            if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
                return Err(Error::new("the file is read-only").with_fix("check it out, or make it writable"));
            }
            write_atomic(file, new)?;
        }
        Ok(differs)
    }
}

fn has_canonical_form(name: &str) -> bool {
    is_scene(name) || TileFile::is_one(name)
}

/// The scenes, maps and tilesets of all targets of a project.
fn scenes_of(named: Option<&Path>) -> Result<BTreeSet<PathBuf>, Errors> {
    let (project, mut scenes) = (open_project(named)?, BTreeSet::new());
    for target in project.targets() {
        let files = project.source_files(target)?.into_iter();
        scenes.extend(files.filter(|(path, _)| has_canonical_form(path.as_str())).map(|(_, file)| file));
    }
    Ok(scenes)
}
