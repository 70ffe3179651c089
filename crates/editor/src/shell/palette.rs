//! Finding a command or a file by typing.

use egui::{Align2, Id, Modal};
use wigeon::assets::AssetPath;

use crate::commands::{self, Command};
use crate::panels::PanelInfo;
use crate::widgets::{Choice, chooser, matches};
use crate::{Workspace, icons};

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(crate) enum Palette {
    Commands,
    Files,
}

#[derive(Clone)]
enum Pick {
    Command(&'static Command),
    Panel(&'static str),
    File(AssetPath),
}

pub(super) fn show(ctx: &egui::Context, workspace: &mut Workspace, panels: &[PanelInfo]) {
    let Some(palette) = workspace.requests.palette else { return };
    let id = Id::unique(palette);
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 70.0]);
    let frame = egui::Frame::window(&ctx.global_style()).inner_margin(8);
    let shown = Modal::new(id).area(area).frame(frame).show(ctx, |ui| match palette {
        Palette::Commands => {
            chooser(ui, "Search commands", 520.0, |query| find_commands(query, workspace, panels))
        }
        Palette::Files => {
            chooser(ui, "Search scenes and assets", 520.0, |query| find_files(query, workspace))
        }
    });
    if shown.inner.is_some() || shown.should_close() {
        workspace.requests.palette = None;
        ctx.request_repaint();
    }
    match shown.inner {
        Some(Pick::Command(command)) => command.invoke(workspace),
        Some(Pick::Panel(title)) => workspace.requests.show_panel(title),
        Some(Pick::File(path)) if wigeon_scene::is_scene(path.as_str()) => _ = workspace.open_scene(&path),
        Some(Pick::File(path)) => workspace.show_asset(&path, None),
        None => {}
    }
}

fn find_commands(query: &str, workspace: &Workspace, panels: &[PanelInfo]) -> Vec<Choice<Pick>> {
    let commands = commands::all().filter(|command| (command.is_enabled)(workspace)).map(|command| {
        Choice::new(
            command.icon,
            command.title,
            command.shortcut_text(&workspace.ctx),
            Pick::Command(command),
        )
    });
    let panels =
        panels.iter().map(|it| Choice::new(it.icon, format!("Show {}", it.title), "", Pick::Panel(it.title)));
    commands.chain(panels).filter(|choice| matches(&choice.name, query)).collect()
}

fn find_files(query: &str, workspace: &Workspace) -> Vec<Choice<Pick>> {
    let files = || workspace.project.index.files.iter().filter(|info| matches(info.path.as_str(), query));
    let scenes_first = files().filter(|it| it.kind == "scene").chain(files().filter(|it| it.kind != "scene"));
    let choice = |info: &crate::project::AssetInfo| {
        Choice::new(
            icons::of_asset(info.kind).0,
            info.path.file_name(),
            info.path.folder(),
            Pick::File(info.path.clone()),
        )
    };
    scenes_first.take(Choice::<Pick>::MOST).map(choice).collect()
}
