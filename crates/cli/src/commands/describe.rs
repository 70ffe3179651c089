//! `wigeon describe`: what text editors and people need to know of the components and the script API.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use wigeon_core::data::to_json;
use wigeon_core::fs::write_atomic;
use wigeon_core::{Error, Result};
use wigeon_scene::scene_schema;

use crate::cooking::open_project;
use crate::{Tools, reference};

/// Writes a project's scene schema, Luau types and API reference again, as after an upgrade
#[derive(Args)]
#[command(after_help = "Examples:
  wigeon describe lake
  wigeon describe lake --references lake/docs")]
pub(crate) struct Describe {
    /// A project's folder [default: the project that the working folder is in]
    pub(super) project: Option<PathBuf>,
    /// Instead, write the references of components, scripts, import settings and commands into this folder
    #[arg(long, value_name = "DIR")]
    references: Option<PathBuf>,
}

impl Describe {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let (folder, files) = match self.references {
            Some(folder) => (folder, Vec::from(reference::pages(tools))),
            None => (open_project(self.project.as_deref())?.root().to_owned(), descriptions(tools).into()),
        };
        fs::create_dir_all(&folder).map_err(|error| Error::io(&folder, &error))?;
        for (name, text) in files {
            write_atomic(folder.join(name), text)?;
            log::info!("Wrote {name}");
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Each file's name in a project, and its text.
pub(super) fn descriptions(tools: &Tools) -> [(&'static str, String); 3] {
    let (api, registry) = (tools.api_with_tests(), &tools.registry);
    [
        ("scene.schema.json", to_json(&scene_schema(registry))),
        ("wigeon.d.luau", wigeon_script::definitions(&api, registry)),
        ("wigeon-api.md", wigeon_script::reference(&api) + "\n" + &reference::components(registry)),
    ]
}
