//! `wigeon describe`: what text editors and people need to know of the components and the script API.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use wigeon_core::Result;
use wigeon_core::data::to_json;
use wigeon_core::fs::write_atomic;
use wigeon_scene::scene_schema;

use crate::Tools;
use crate::cooking::open_project;

/// Writes a project's scene schema, Luau types and API reference again, as after an upgrade
#[derive(Args)]
#[command(after_help = "Example:
  wigeon describe lake")]
pub(crate) struct Describe {
    /// A project's folder [default: the project that the working folder is in]
    pub(super) project: Option<PathBuf>,
}

impl Describe {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let project = open_project(self.project.as_deref())?;
        for (name, text) in descriptions(tools) {
            write_atomic(project.root().join(name), text)?;
            log::info!("Wrote {name}");
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Each file's name in a project, and its text.
pub(super) fn descriptions(tools: &Tools) -> [(&'static str, String); 3] {
    let (mut api, registry) = (tools.api.clone(), &tools.registry);
    wigeon::testing::register_api(&mut api);
    [
        ("scene.schema.json", to_json(&scene_schema(registry))),
        ("wigeon.d.luau", wigeon::script::definitions(&api, registry)),
        ("wigeon-api.md", wigeon::script::reference(&api, registry)),
    ]
}
