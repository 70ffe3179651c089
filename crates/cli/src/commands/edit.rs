//! `wigeon edit`

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use clap::Args;
use wigeon::Backend;
use wigeon_cook::Project;
use wigeon_core::Result;
use wigeon_core::math::UVec2;
use wigeon_editor::EditorDesc;

use super::new::editor_templates;
use crate::Tools;
use crate::rust_game::RustGame;

/// Opens the editor
#[derive(Args)]
#[command(after_help = "Example:
  wigeon edit lake")]
pub(crate) struct Edit {
    /// The project's folder [default: the one that you are in, or else a list to choose from]
    pub(super) project: Option<PathBuf>,
    /// The graphics API to try first: vulkan, gl, dx12 or metal
    #[arg(long, value_name = "NAME")]
    backend: Option<Backend>,
    /// The size of the window, such as 1440x900 [default: as it was last]
    #[arg(long, value_name = "WxH", value_parser = wigeon::tools::parse_size)]
    size: Option<UVec2>,
}

impl Edit {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let project =
            self.project.map_or_else(|| Project::find("."), |named| Project::open(named).map(Some))?;
        let (chosen, hands_over) = (Rc::new(Cell::new(None)), tools.hands_over);
        let choice = chosen.clone();
        let hand_over = Box::new(move |folder: &Path| {
            let game = RustGame::find(folder).ok().flatten().filter(|_| hands_over);
            game.map(|game| choice.set(Some((game, folder.to_owned())))).is_some()
        });
        wigeon_editor::run(EditorDesc {
            project: project.map(|project| project.root().into()),
            processors: tools.processors.clone(),
            register: tools.register,
            templates: editor_templates(tools),
            backend: self.backend,
            size: self.size,
            hand_over,
            ..EditorDesc::default()
        })?;
        match chosen.take() {
            Some((game, folder)) => game.take_over(["edit".into(), folder.into()]),
            None => Ok(ExitCode::SUCCESS),
        }
    }
}
