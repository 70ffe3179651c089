//! `wigeon new`: a project that runs at once.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use wigeon_core::data::{Value, to_json};
use wigeon_core::fs::write_atomic;
use wigeon_core::{Error, Result};
use wigeon_scene::scene_schema;

use super::merge::ENABLE_DRIVER;
use super::schema::SCHEMA_FILE;
use crate::Tools;

/// Makes a project that runs at once
#[derive(Args)]
pub(crate) struct New {
    /// The folder to make; its name becomes the game's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to start from
    #[arg(long, value_enum, default_value = "2d")]
    template: Template,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// A small 2D game
    #[value(name = "2d")]
    Flat,
}

/// Files in a project, from the folder `templates/$template`. Hidden ones are kept there under
/// plain names, so that git and cargo do not act on them.
macro_rules! files {
    ($template:literal: $($path:literal $(as $target:literal)?),* $(,)?) => {
        &[$(([$($target,)? $path][0], include_str!(concat!("../../templates/", $template, "/", $path)))),*]
    };
}

const COMMON: &[(&str, &str)] = files!("common":
    "gitignore" as ".gitignore",
    "gitattributes" as ".gitattributes",
    "vscode-settings.json" as ".vscode/settings.json",
);

impl Template {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Flat => files!("2d": "wigeon.toml", "assets/main.scene.json", "assets/duck.svg"),
        }
    }
}

impl New {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let folder = &self.folder;
        let name = self.game_name()?;
        // A JSON string is a TOML string too, whatever the name holds.
        let quoted_name = Value::from(name.as_str()).to_string();
        let mut files: Vec<(PathBuf, String)> = (COMMON.iter().chain(self.template.files()))
            .map(|(path, text)| (folder.join(path), text.replace("\"{name}\"", &quoted_name)))
            .collect();
        files.push((folder.join(SCHEMA_FILE), to_json(&scene_schema(&tools.registry))));
        if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
            let error = Error::new("this file is already there, and would be overwritten");
            return Err(error.with_fix("choose a new or empty folder").in_file(path.display()));
        }
        files.iter().try_for_each(|(path, text)| write_atomic(path, text))?;

        log::info!(
            "Made `{name}`. Play it with:\n\n    wigeon run {folder:?}\n\n\
             To have git merge scenes by entity and field, run this once in each clone:\n\n    \
             {ENABLE_DRIVER}\n"
        );
        Ok(ExitCode::SUCCESS)
    }

    fn game_name(&self) -> Result<String> {
        let made = fs::create_dir_all(&self.folder).and_then(|()| fs::canonicalize(&self.folder));
        let folder = made.map_err(|error| Error::io(&self.folder, &error))?;
        Ok(folder.file_name().map_or("game".into(), |name| name.to_string_lossy().into_owned()))
    }
}
