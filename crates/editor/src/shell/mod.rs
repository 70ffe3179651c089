//! What surrounds the panels: bars, the dock, dialogs, and the screens before a project is open.

mod bars;
mod dialog;
mod dock;
mod palette;
mod start;

use std::collections::VecDeque;

use egui::{Frame, ViewportCommand};

pub(crate) use self::dialog::Dialog;
use self::dock::Dock;
pub(crate) use self::palette::Palette;
pub(crate) use self::start::{Picker, loading_screen};
use crate::commands::{self, Command};
use crate::panels::{self, Panel};
use crate::preferences::Preferences;
use crate::{Workspace, theme};

#[derive(Clone, Copy)]
pub(crate) enum Leaving {
    /// For the list of projects.
    Project,
    Quit,
}

/// What commands and panels ask of the shell and of each other. Whoever answers one takes it.
#[derive(Default)]
pub(crate) struct Requests {
    /// Set in each frame by a panel that wants the keys for itself.
    pub(crate) keeps_keyboard: bool,
    /// Of the viewport.
    pub(crate) frame_selection: bool,
    /// Of the hierarchy.
    pub(crate) rename: bool,
    /// Of the assets panel: to go to the asset that is being looked at.
    pub(crate) reveal_asset: bool,
    /// Of the inspector: to go to this line of that asset.
    pub(crate) line: Option<usize>,
    /// Of the inspector: to look for the uses of that asset.
    pub(crate) find_uses: bool,
    pub(crate) palette: Option<Palette>,
    pub(crate) reset_layout: bool,
    pub(crate) leaving: Option<Leaving>,
    /// Its shortcut came while a field was being typed into, which gets a frame to enter its text.
    pub(crate) after_typing: Option<&'static Command>,
    panels: Vec<&'static str>,
    dialogs: VecDeque<Dialog>,
}

impl Requests {
    /// Opens the panel with this title, or brings it to the front.
    pub(crate) fn show_panel(&mut self, title: &'static str) {
        self.panels.push(title);
    }

    pub(crate) fn is_asking(&self) -> bool {
        !self.dialogs.is_empty()
    }
}

pub(crate) struct Shell {
    panels: Vec<Box<dyn Panel>>,
    dock: Dock,
    title: String,
}

impl Shell {
    pub(crate) fn new(preferences: &Preferences) -> Self {
        let panels = panels::all();
        let dock = Dock::new(panels.iter().map(|panel| panel.info()).collect(), &preferences.kept.layout);
        Self { panels, dock, title: String::new() }
    }

    pub(crate) fn ui(&mut self, ui: &mut egui::Ui, workspace: &mut Workspace, preferences: &mut Preferences) {
        let ctx = &ui.ctx().clone();
        let was_covered = workspace.requests.is_asking() || workspace.requests.palette.is_some();
        self.panels.iter_mut().for_each(|panel| panel.update(workspace));
        if std::mem::take(&mut workspace.requests.reset_layout) {
            self.dock.reset();
        }
        workspace.requests.panels.drain(..).for_each(|title| self.dock.show_panel(title));

        let bare = |panel: egui::Panel, height: f32| {
            panel
                .exact_size(height)
                .resizable(false)
                .show_separator_line(false)
                .frame(Frame::NONE.fill(theme::WELL))
        };
        bare(egui::Panel::top("menus"), 34.0).show(ui, |ui| bars::menus(ui, workspace, &mut self.panels));
        bare(egui::Panel::top("scenes"), 28.0).show(ui, |ui| bars::scene_tabs(ui, workspace));
        bare(egui::Panel::bottom("status"), 24.0).show(ui, |ui| bars::status(ui, workspace));
        let middle = egui::CentralPanel::default().frame(Frame::NONE.fill(theme::WELL));
        middle.show(ui, |ui| self.dock.ui(ui, &mut self.panels, workspace));

        bars::toasts(ctx, workspace);
        bars::dragged_thing(ctx, workspace);
        palette::show(ctx, workspace, &self.dock.panels);
        dialog::show(ctx, workspace);
        if !was_covered {
            commands::run_shortcuts(workspace);
        }
        take_dropped_files(ctx, workspace);
        if !workspace.requests.panels.is_empty() {
            ctx.request_repaint();
        }
        if ctx.input(|input| input.pointer.any_released()) || self.dock.has_changed {
            preferences.kept.layout = self.dock.take_layout();
        }
        self.name_window(ctx, workspace);
    }

    fn name_window(&mut self, ctx: &egui::Context, workspace: &Workspace) {
        let (scene, project) = (workspace.scene(), &workspace.project.settings.name);
        let title =
            format!("{}{} - {project} - Wigeon", scene.title(), if scene.is_unsaved() { "*" } else { "" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// Wherever they fall, since no system says where that is until afterwards.
fn take_dropped_files(ctx: &egui::Context, workspace: &mut Workspace) {
    let dropped: Vec<_> =
        ctx.input(|input| input.raw.dropped_files.iter().map(|it| it.path().to_owned()).collect());
    if !dropped.is_empty() {
        workspace.import("Import files", &dropped, &workspace.folder.clone());
        workspace.requests.show_panel("Assets");
    }
    if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter =
            ctx.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("drop")));
        painter.rect_filled(ctx.content_rect(), 0, egui::Color32::from_black_alpha(170));
        let text = format!("Drop to copy into assets/{}", workspace.folder);
        painter.text(
            ctx.content_rect().center(),
            egui::Align2::CENTER_CENTER,
            text,
            theme::bold(20.0),
            theme::TEXT,
        );
    }
}
