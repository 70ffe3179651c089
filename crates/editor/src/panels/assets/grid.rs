//! Files and folders as tiles or as a list. Only those in sight are looked at.

use egui::{Align, Rect, Response, Sense, Ui, vec2};
use lucide_icons::Icon;
use wigeon::assets::AssetPath;

use super::{folder_menu, receive};
use crate::drag::DraggedAssets;
use crate::project::AssetIndex;
use crate::theme::{self, ROW};
use crate::widgets::{self, paint_icon, paint_text};
use crate::{Workspace, commands, icons};

const TILE: egui::Vec2 = vec2(96.0, 104.0);
const PICTURE: f32 = 62.0;

/// Folders, then files.
struct Items<'a> {
    index: &'a AssetIndex,
    folders: &'a [String],
    files: &'a [usize],
}

impl Items<'_> {
    fn len(&self) -> usize {
        self.folders.len() + self.files.len()
    }

    fn path(&self, at: usize) -> Option<AssetPath> {
        match self.folders.get(at) {
            Some(folder) => AssetPath::new(folder).ok(),
            None => Some(self.index.files[*self.files.get(at - self.folders.len())?].path.clone()),
        }
    }

    fn position(&self, path: &AssetPath) -> Option<usize> {
        let file = self.files.binary_search_by(|&at| self.index.files[at].path.cmp(path)).ok();
        file.map(|at| self.folders.len() + at)
            .or_else(|| self.folders.iter().position(|it| it == path.as_str()))
    }
}

pub(super) fn show(
    ui: &mut Ui,
    folders: &[String],
    files: &[usize],
    is_list: bool,
    if_empty: &str,
    workspace: &mut Workspace,
) {
    let index = workspace.project.index.clone();
    let (items, area) = (Items { index: &index, folders, files }, ui.available_rect_before_wrap());
    let background = ui.interact(area, ui.make_persistent_id("background"), Sense::CLICK);
    background.context_menu(|ui| folder_menu(ui, workspace));
    if items.len() == 0 {
        return widgets::placeholder(ui, Icon::FolderOpen, if_empty);
    }

    let width = (area.width() - 16.0).max(1.0);
    let columns = (width / if is_list { 240.0 } else { TILE.x }).floor().max(1.0);
    let (cell, columns) =
        (vec2((width / columns).floor(), if is_list { ROW } else { TILE.y }), columns as usize);
    let mut scroller = egui::ScrollArea::vertical()
        .id_salt(&workspace.folder)
        .auto_shrink(false)
        .content_margin(egui::Margin::symmetric(6, 0));
    let wanted = workspace.asset.as_ref().filter(|_| workspace.requests.reveal_asset);
    // One that was just made is waited for, until the cook has listed it.
    let is_awaited = wanted.is_some_and(|path| items.position(path).is_none() && index.file(path).exists());
    if let Some(at) = wanted.and_then(|path| items.position(path)) {
        scroller = scroller.vertical_scroll_offset(
            ((at / columns) as f32 * cell.y - (area.height() - cell.y) / 2.0).max(0.0),
        );
    }
    workspace.requests.reveal_asset = is_awaited && !ui.input(|input| input.pointer.any_pressed());
    ui.spacing_mut().item_spacing.y = 0.0;
    scroller.show_rows(ui, cell.y, items.len().div_ceil(columns), |ui, rows| {
        for row in rows {
            let (_, line) = ui.allocate_space(vec2(ui.available_width(), cell.y));
            for (column, at) in (row * columns..items.len()).take(columns).enumerate() {
                let Some(path) = items.path(at) else { continue };
                let rect = Rect::from_min_size(line.min + vec2(column as f32 * cell.x, 0.0), cell);
                let response = item(ui, rect, &path, is_list, workspace);
                answer(ui, &response, &path, &items, workspace);
            }
        }
    });
}

fn is_chosen(path: &AssetPath, workspace: &Workspace) -> bool {
    let more = &workspace.more_assets;
    workspace.asset.as_ref().is_some_and(|asset| asset == path || more.contains(asset) && more.contains(path))
}

fn item(ui: &Ui, rect: Rect, path: &AssetPath, is_list: bool, workspace: &Workspace) -> Response {
    let rect = if is_list { rect } else { rect.shrink(2.0) };
    let response = widgets::named(
        ui.interact(rect, ui.make_persistent_id(path), Sense::CLICK | Sense::DRAG),
        path.file_name(),
    );
    widgets::paint_state(ui, &response, is_chosen(path, workspace));
    let info = workspace.project.index.get(path).filter(|info| info.path == *path);
    let (icon, color) = info.map_or((Icon::Folder, theme::WARNING), |info| icons::of_asset(info.kind));
    let error = info.and_then(|info| info.error.as_ref());
    let text = if error.is_some() { theme::ERROR } else { theme::TEXT };
    let picture = match is_list {
        true => Rect::from_center_size(rect.left_center() + vec2(13.0, 0.0), vec2(16.0, 16.0)),
        false => Rect::from_center_size(
            rect.center_top().round() + vec2(0.0, 4.0 + PICTURE / 2.0),
            vec2(PICTURE, PICTURE),
        ),
    };
    if !info.is_some_and(|info| workspace.thumbnails.paint(ui, picture, info)) {
        paint_icon(ui, picture.center(), icon, if is_list { 14.0 } else { 36.0 }, color);
    } else if !is_list && info.is_some_and(|info| info.kind != "texture") {
        badge(ui, picture.right_bottom(), icon, color);
    }
    if is_list {
        paint_text(ui, rect.with_min_x(rect.left() + 27.0), path.file_name(), theme::BODY, text);
    } else {
        error.inspect(|_| badge(ui, picture.right_top() + vec2(0.0, 8.0), Icon::CircleX, theme::ERROR));
        let name =
            path.file_name().strip_suffix(".json").filter(|it| it.contains('.')).unwrap_or(path.file_name());
        let mut job = egui::text::LayoutJob::simple(name.into(), theme::SMALL, text, rect.width() - 6.0);
        (job.halign, job.wrap.max_rows) = (Align::Center, 2);
        ui.painter().galley(
            egui::pos2(rect.center().x, picture.bottom() + 3.0),
            ui.painter().layout_job(job),
            text,
        );
    }
    response.on_hover_ui(|ui| {
        ui.label(path.as_str());
        error.inspect(|error| _ = ui.colored_label(theme::ERROR, widgets::quoted(error)));
    })
}

fn badge(ui: &Ui, corner: egui::Pos2, icon: Icon, color: egui::Color32) {
    let centre = corner - vec2(4.0, 6.0);
    ui.painter().circle_filled(centre, 9.0, theme::PANEL);
    paint_icon(ui, centre, icon, 12.0, color);
}

fn answer(ui: &Ui, response: &Response, path: &AssetPath, items: &Items, workspace: &mut Workspace) {
    let is_folder = items.index.folder(path.as_str()).is_some();
    if response.double_clicked() && workspace.asset.as_ref() == Some(path) {
        workspace.open_asset(path);
    } else if response.clicked() || response.secondary_clicked() && !is_chosen(path, workspace) {
        choose(path, ui.input(|input| input.modifiers), items, workspace);
    }
    // A drag chooses nothing, so that the inspector keeps the field that it is heading for.
    if response.drag_started_by(egui::PointerButton::Primary) {
        let dragged = if is_chosen(path, workspace) { workspace.chosen_assets() } else { vec![path.clone()] };
        egui::DragAndDrop::set_payload(ui.ctx(), DraggedAssets(dragged));
    }
    if is_folder {
        receive(ui, response, path.as_str(), workspace);
    }
    response.context_menu(|ui| {
        if widgets::menu_item(ui, Icon::FolderOpen, "Open", "").clicked() {
            workspace.open_asset(path);
        }
        if !is_folder && widgets::menu_item(ui, Icon::Search, "Find uses", "").clicked() {
            (workspace.asset, workspace.requests.find_uses) = (Some(path.clone()), true);
            workspace.requests.show_panel("Inspector");
        }
        if widgets::menu_item(ui, Icon::Copy, "Copy the path", "").clicked() {
            ui.ctx().copy_text(path.to_string());
        }
        ui.separator();
        commands::FOR_ASSETS.iter().for_each(|command| command.menu_item(ui, workspace));
    });
}

fn choose(path: &AssetPath, modifiers: egui::Modifiers, items: &Items, workspace: &mut Workspace) {
    let mut chosen: std::collections::BTreeSet<_> = workspace.chosen_assets().into_iter().collect();
    let ends = workspace.asset.as_ref().and_then(|it| items.position(it)).zip(items.position(path));
    match ends {
        Some((from, to)) if modifiers.shift => {
            chosen.extend((from.min(to)..=from.max(to)).filter_map(|at| items.path(at)))
        }
        _ if modifiers.command => _ = chosen.remove(path) || chosen.insert(path.clone()),
        _ => chosen = [path.clone()].into(),
    }
    workspace.asset = chosen.get(path).or(chosen.last()).cloned();
    workspace.more_assets = chosen;
    workspace.ctx.request_repaint();
}
