//! The tree of folders.

use egui::{Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::{AssetsPanel, name_of, receive};
use crate::Workspace;
use crate::project::AssetIndex;
use crate::theme::{self, ROW};
use crate::widgets::{self, paint_icon, paint_text};

impl AssetsPanel {
    pub(super) fn show_folders(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let index = workspace.project.index.clone();
        if self.revealed_folder != workspace.folder {
            self.revealed_folder.clone_from(&workspace.folder);
            self.open_folders.extend(
                workspace.folder.match_indices('/').map(|(end, _)| workspace.folder[..end].to_owned()),
            );
            self.tree = None;
        }
        let listed = self.tree.take().filter(|(revision, _)| *revision == index.revision);
        let (revision, rows) = listed.unwrap_or_else(|| (index.revision, self.list(&index)));
        let mut toggled = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .content_margin(egui::Margin::symmetric(4, 0))
            .show_rows(ui, ROW, rows.len(), |ui, range| {
                for folder in &rows[range] {
                    toggled = self.row(ui, folder, workspace).then(|| folder.clone()).or(toggled.take());
                }
            });
        match toggled {
            Some(folder) => _ = self.open_folders.remove(&folder) || self.open_folders.insert(folder),
            None => self.tree = Some((revision, rows)),
        }
    }

    fn list(&self, index: &AssetIndex) -> Vec<String> {
        let (mut rows, mut waiting) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = waiting.pop() {
            let opened =
                index.folder(&folder).filter(|_| folder.is_empty() || self.open_folders.contains(&folder));
            waiting.extend(opened.into_iter().flat_map(|it| it.folders.iter().rev().cloned()));
            rows.push(folder);
        }
        rows
    }

    /// Returns whether it is to be opened or closed.
    fn row(&mut self, ui: &mut Ui, folder: &str, workspace: &mut Workspace) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        let response = widgets::named(response, &format!("Folder {}", name_of(folder)));
        let is_present = workspace.folder == folder && self.query.is_empty();
        widgets::paint_state(ui, &response, false);
        if is_present {
            ui.painter().rect_filled(rect, theme::RADIUS, theme::HOVERED);
        }
        let depth = if folder.is_empty() { 0 } else { 1 + folder.matches('/').count() };
        let start = rect.left_center() + vec2(depth as f32 * 14.0, 0.0);
        paint_icon(
            ui,
            start + vec2(13.0, 0.0),
            if is_present { Icon::FolderOpen } else { Icon::Folder },
            14.0,
            theme::WARNING,
        );
        paint_text(ui, rect.with_min_x(start.x + 26.0), name_of(folder), theme::BODY, theme::TEXT);
        receive(ui, &response, folder, workspace);
        if response.clicked() {
            (workspace.folder, self.query) = (folder.into(), String::new());
        }
        if depth == 0 || workspace.project.index.folder(folder).is_none_or(|it| it.folders.is_empty()) {
            return false;
        }
        let arrow = Rect::from_center_size(start - vec2(4.0, 0.0), vec2(16.0, ROW));
        let icon = if self.open_folders.contains(folder) { Icon::ChevronDown } else { Icon::ChevronRight };
        paint_icon(ui, arrow.center(), icon, 12.0, theme::WEAK);
        let arrow = ui.interact(arrow, response.id.with("arrow"), Sense::CLICK);
        widgets::named(arrow, &format!("Open or close {}", name_of(folder))).clicked()
            || response.double_clicked()
    }
}
