//! The steps that can be undone and redone. A click goes to just after one.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use super::{Home, Panel, PanelInfo};
use crate::{Workspace, theme, widgets};

#[derive(Default)]
pub(super) struct HistoryPanel {
    is_of_files: bool,
}

impl Panel for HistoryPanel {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "History", icon: Icon::History, home: Home::Right }
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if workspace.live.is_some() {
            return widgets::placeholder(ui, Icon::Play, "What is changed while the game plays is not kept");
        }
        widgets::tool_bar(ui, |ui| {
            ui.selectable_value(&mut self.is_of_files, false, "This scene");
            ui.selectable_value(&mut self.is_of_files, true, "Project's files");
        });
        let (scene, files) = (&workspace.scenes.active().history, &workspace.files);
        let travel = match self.is_of_files {
            true => {
                let steps =
                    files.done.iter().chain(files.undone.iter().rev()).map(|step| step.label.as_str());
                list(ui, steps, files.done.len(), files.undone.len())
            }
            false => {
                list(ui, scene.done().chain(scene.undone()), scene.done().count(), scene.undone().count())
            }
        };
        match travel {
            Some(steps) if self.is_of_files => workspace.travel_files(steps),
            Some(steps) => workspace.travel(steps),
            None => {}
        }
    }
}

/// Returns how many steps to redo, or below zero to undo.
fn list<'a>(ui: &mut Ui, steps: impl Iterator<Item = &'a str>, done: usize, undone: usize) -> Option<isize> {
    let mut travel = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = egui::ScrollArea::vertical()
        .auto_shrink(false)
        .stick_to_bottom(true)
        .content_margin(egui::Margin::symmetric(4, 0));
    area.show_rows(ui, theme::ROW, 1 + done + undone, |ui, rows| {
        for (at, label) in rows.clone().zip(["As it was opened"].into_iter().chain(steps).skip(rows.start)) {
            ui.set_opacity(if at > done { 0.45 } else { 1.0 });
            let icon = if at == 0 {
                Icon::Flag
            } else if at > done {
                Icon::Redo2
            } else {
                Icon::Check
            };
            if widgets::row(ui, icon, label, "", at == done).clicked() {
                travel = Some(at as isize - done as isize);
            }
        }
        if done + undone == 0 {
            ui.add_space(12.0);
            ui.vertical_centered(|ui| ui.label(RichText::new("Each change will be listed here").weak()));
        }
    });
    travel
}
