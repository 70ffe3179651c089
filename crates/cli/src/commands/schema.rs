//! `wigeon schema`

use std::path::PathBuf;
use std::process::ExitCode;

use wigeon_core::Result;
use wigeon_core::data::to_json;
use wigeon_core::fs::write_atomic;
use wigeon_scene::scene_schema;

use crate::Tools;
use crate::cooking::open_project;
use crate::output::counted;

pub(super) const SCHEMA_FILE: &str = "scene.schema.json";

/// Brings scene.schema.json, with which text editors complete scenes, up to date
#[derive(clap::Args)]
pub(crate) struct Schema {
    /// The project's folder [default: the one you are in]
    project: Option<PathBuf>,
}

impl Schema {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let file = open_project(self.project.as_deref())?.root().join(SCHEMA_FILE);
        write_atomic(&file, to_json(&scene_schema(&tools.registry)))?;
        log::info!("Wrote {} with {}", file.display(), counted(tools.registry.iter().len(), "component"));
        Ok(ExitCode::SUCCESS)
    }
}
