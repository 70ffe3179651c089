//! The project's files: a tree of folders, and the thumbnails of one of them or of a search.

mod folders;
mod grid;

use std::collections::BTreeSet;

use egui::{DragAndDrop, Response, Ui};
use lucide_icons::Icon;
use wigeon::assets::AssetPath;

use super::{Home, Panel, PanelInfo};
use crate::drag::DraggedAssets;
use crate::{Workspace, commands, theme, widgets};

#[derive(Default)]
pub(super) struct AssetsPanel {
    query: String,
    /// Positions among the index's files, and the query and revision that they were found for.
    found: Vec<usize>,
    found_for: Option<(String, u64)>,
    open_folders: BTreeSet<String>,
    /// The rows of the tree, and the revision of the index that they were listed for.
    tree: Option<(u64, Vec<String>)>,
    /// The folder that the tree has been opened down to.
    revealed_folder: String,
    is_list: bool,
}

impl Panel for AssetsPanel {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Assets", icon: Icon::FolderOpen, home: Home::Bottom }
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let index = workspace.project.index.clone();
        if let Some(asset) = workspace.asset.as_ref().filter(|_| workspace.requests.reveal_asset) {
            workspace.folder = asset.folder().into();
            self.query.clear();
        }
        // One that has just been made or moved is not listed yet.
        let is_gone = |folder: &str| {
            AssetPath::new(folder).is_ok_and(|it| index.folder(folder).is_none() && !index.file(&it).exists())
        };
        while is_gone(&workspace.folder) {
            workspace.folder.truncate(workspace.folder.rfind('/').unwrap_or(0));
        }
        widgets::tool_bar(ui, |ui| self.tools(ui, workspace));
        if ui.available_width() > 420.0 {
            let tree = egui::Panel::left("folders")
                .default_size(190.0)
                .size_range(110.0..=360.0)
                .frame(egui::Frame::NONE);
            tree.show(ui, |ui| self.show_folders(ui, workspace));
        }
        let wanted = Some((self.query.clone(), index.revision)).filter(|_| !self.query.trim().is_empty());
        if wanted != self.found_for {
            let is_found = |&at: &usize| {
                let info = &index.files[at];
                self.query.split_whitespace().all(|word| {
                    word.eq_ignore_ascii_case(info.kind) || widgets::matches(info.path.as_str(), word)
                })
            };
            self.found =
                if wanted.is_some() { (0..index.files.len()).filter(is_found).collect() } else { Vec::new() };
            self.found_for = wanted;
        }
        match (&self.found_for, index.folder(&workspace.folder)) {
            (Some(_), _) => {
                grid::show(ui, &[], &self.found, self.is_list, "No asset has that name or kind", workspace)
            }
            (None, folder) => {
                let (folders, files) = folder.map(|it| (&it.folders[..], &it.files[..])).unwrap_or_default();
                grid::show(ui, folders, files, self.is_list, "Drop files here from the desktop", workspace);
            }
        }
    }
}

impl AssetsPanel {
    fn tools(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let new = widgets::icon_button(ui, Icon::Plus, "New file");
        egui::Popup::menu(&new).show(|ui| folder_menu(ui, workspace));
        let width = (ui.available_width() * 0.3).clamp(90.0, 220.0);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let (icon, name) = if self.is_list {
                (Icon::LayoutGrid, "Show thumbnails")
            } else {
                (Icon::List, "Show a list")
            };
            self.is_list ^= widgets::icon_button(ui, icon, name).clicked();
            widgets::search(ui, &mut self.query, "Search assets by name or kind", width);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                self.crumbs(ui, workspace);
            });
        });
    }

    fn crumbs(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 5.0);
        let here = workspace.folder.clone();
        let ends =
            here.match_indices('/').map(|(end, _)| end).chain((!here.is_empty()).then_some(here.len()));
        for folder in [0].into_iter().chain(ends).map(|end| &here[..end]) {
            if !folder.is_empty() {
                widgets::icon(ui, Icon::ChevronRight, theme::FAINT);
            }
            let text = egui::RichText::new(name_of(folder)).color(if folder == here {
                theme::TEXT
            } else {
                theme::WEAK
            });
            let crumb = ui
                .add(egui::Button::new(text).frame_when_inactive(false))
                .accessible_name(format!("Go to {}", name_of(folder)));
            receive(ui, &crumb, folder, workspace);
            if crumb.clicked() {
                (workspace.folder, self.query) = (folder.into(), String::new());
            }
        }
    }
}

fn name_of(folder: &str) -> &str {
    folder.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("assets")
}

fn folder_menu(ui: &mut Ui, workspace: &mut Workspace) {
    commands::MAKING.iter().for_each(|command| command.menu_item(ui, workspace));
    ui.separator();
    if widgets::menu_item(ui, Icon::ExternalLink, "Open the folder outside", "").clicked() {
        let folder = AssetPath::new(&workspace.folder).map(|folder| workspace.project.file(&folder));
        workspace.open_outside(&folder.unwrap_or_else(|_| workspace.project.index.top().into()), None);
    }
}

/// Moves the assets that are dropped on `target` into `folder`.
fn receive(ui: &Ui, target: &Response, folder: &str, workspace: &mut Workspace) {
    let can_move =
        |path: &AssetPath| path.folder() != folder && path.as_str() != folder && !path.as_str().contains('#');
    let Some(dragged) = target.dnd_hover_payload::<DraggedAssets>().filter(|it| it.0.iter().any(can_move))
    else {
        return;
    };
    ui.painter().rect_stroke(target.rect, theme::RADIUS, (1.5, theme::ACCENT), egui::StrokeKind::Inside);
    if ui.input(|input| input.pointer.primary_released()) {
        DragAndDrop::clear_payload(ui.ctx());
        workspace.move_into(&dragged.0, folder);
    }
}
