//! What every command that cooks has in common.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use wigeon_cook::{Cook, PROJECT_FILE, Project, Report};
use wigeon_core::Errors;

/// The project that was named, or else the one that the working folder lies in. One that lies in a
/// game's `mods` folder needs no project file, and may refer to that game's sources.
pub(crate) fn open_project(named: Option<&Path>) -> Result<Project, Errors> {
    let found = if named.is_none() { Project::find(".")? } else { None };
    let folder = named.or(found.as_ref().map(Project::root)).unwrap_or(Path::new("."));
    if game_of_mod(folder).is_some() { open_folder(folder) } else { Project::open(folder) }
}

/// Like [`open_project`], but a folder of sources needs no project file wherever it lies.
pub(crate) fn open_folder(folder: &Path) -> Result<Project, Errors> {
    let game = game_of_mod(folder).map(Project::open).transpose()?;
    game.map_or_else(|| Project::open_folder(folder), |game| Ok(Project::open_mod(folder)?.over(&game)))
}

fn game_of_mod(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok().filter(|folder| folder.is_dir())?;
    let game = folder.parent().filter(|parent| parent.ends_with("mods"))?.parent()?;
    game.join(PROJECT_FILE).is_file().then(|| game.into())
}

/// Runs a cook, with a progress bar if standard error is a terminal.
pub(crate) fn cook_with_progress(cook: &mut Cook) -> Result<Report, Errors> {
    let style = ProgressStyle::with_template("Cooking [{bar:30}] {pos}/{len} {wide_msg}");
    let bar =
        ProgressBar::no_length().with_style(style.expect("the template is valid").progress_chars("=> "));
    let report = cook.run_with(|progress| {
        if !bar.is_hidden() {
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(progress.latest.map(ToString::to_string).unwrap_or_default());
        }
    });
    bar.finish_and_clear();
    report
}
