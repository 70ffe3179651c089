//! What every command that cooks has in common.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use wigeon_cook::{Cook, Project, Report};
use wigeon_core::Errors;

/// The project that was named, or else the one that the working folder lies in.
pub(crate) fn open_project(named: Option<&Path>) -> Result<Project, Errors> {
    match named {
        Some(path) => Project::open(path),
        None => Project::find(".")?.map_or_else(|| Project::open("."), Ok),
    }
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
