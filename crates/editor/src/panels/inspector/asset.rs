//! The inspector for an asset: what it is, how it is imported, and what uses it.

use std::io::Read;
use std::sync::mpsc::{Receiver, channel};

use egui::{Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use wigeon::Result;
use wigeon::assets::AssetPath;
use wigeon::data::decode_text;

use super::preview::AssetPreview;
use super::settings::Settings;
use super::{note, section};
use crate::console::Severity;
use crate::drag::DraggedAssets;
use crate::project::{AssetInfo, Use, find_uses};
use crate::theme::{self, ROW};
use crate::values::{counted, in_words};
use crate::widgets::{self, paint_icon, paint_text};
use crate::{Workspace, icons};

const TEXT_KINDS: [&str; 7] = ["script", "shader", "data", "theme", "strings", "state_machine", "navmesh"];
/// A text file is shown up to here.
const MOST_BYTES: u64 = 4 << 20;
const MOST_ROWS: f32 = 12.0;

pub(super) struct AssetView {
    pub(super) path: AssetPath,
    /// The revisions of the index and of the files that the rest was read for.
    read_for: Option<[u64; 2]>,
    settings: Option<Result<Settings>>,
    bytes: u64,
    lines: Vec<String>,
    longest_line: usize,
    /// Counted from 1.
    marked_line: Option<usize>,
    preview: AssetPreview,
    searching: Option<Receiver<Vec<Use>>>,
    uses: Option<Vec<Use>>,
}

impl AssetView {
    pub(super) fn new(path: AssetPath) -> Self {
        let (lines, preview) = Default::default();
        Self {
            path,
            read_for: None,
            settings: None,
            bytes: 0,
            lines,
            longest_line: 0,
            marked_line: None,
            preview,
            searching: None,
            uses: None,
        }
    }

    pub(super) fn write_draft(&mut self, workspace: &mut Workspace) {
        self.settings.iter_mut().flatten().for_each(|settings| settings.write_draft(workspace));
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let index = workspace.project.index.clone();
        let Some(info) = index.get(&self.path) else {
            let folder = index.folder(self.path.as_str());
            let count = folder.map(|it| counted(it.files.len() + it.folders.len(), "item", "items"));
            let look = if folder.is_some() { (Icon::Folder, theme::WARNING) } else { icons::of_asset("") };
            return heading(
                ui,
                look,
                &self.path,
                count.as_deref().unwrap_or("Not among the project's files"),
            );
        };
        let wanted_line = workspace.requests.line.take();
        self.marked_line = wanted_line.or(self.marked_line);
        self.read(info, wanted_line.is_some(), workspace);

        let kind = if info.kind.is_empty() { "File".into() } else { in_words(info.kind) };
        heading(ui, icons::of_asset(info.kind), &info.path, &format!("{kind}, {}", size(self.bytes)));
        ui.horizontal_wrapped(|ui| self.buttons(ui, info, workspace));
        info.error.iter().for_each(|error| note(ui, Severity::Error.look(), error));
        self.preview.ui(ui, info, workspace);
        self.show_uses(ui, workspace);
        if !self.lines.is_empty() && section(ui, (Icon::FileText, theme::WEAK), "Text").1 {
            self.text(ui, wanted_line, info, workspace);
        }
        match &mut self.settings {
            Some(Ok(settings)) => settings.ui(ui, workspace),
            Some(Err(error)) if info.error.is_none() => note(ui, Severity::Error.look(), error),
            _ => {}
        }
        if !info.parts.is_empty() && section(ui, (Icon::Boxes, theme::WEAK), "Parts").1 {
            parts(ui, info);
        }
        ui.add_space(16.0);
    }

    fn read(&mut self, info: &AssetInfo, is_forced: bool, workspace: &Workspace) {
        let wanted = Some([workspace.project.index.revision, workspace.files.revision]);
        if self.read_for == wanted && !is_forced || self.settings.iter().flatten().any(Settings::has_draft) {
            return;
        }
        (self.read_for, self.settings) = (wanted, Some(Settings::read(info, workspace)));
        self.bytes = info.file.metadata().map_or(0, |metadata| metadata.len());
        let mut bytes = Vec::new();
        if TEXT_KINDS.contains(&info.kind) || self.marked_line.is_some() {
            // One that cannot be read has the cook's error to say so.
            _ = std::fs::File::open(&info.file)
                .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
        }
        let shown = |line: &str| line[..line.floor_char_boundary(300)].replace('\t', "    ");
        self.lines = decode_text(&bytes).unwrap_or_default().lines().map(shown).collect();
        self.longest_line = self.lines.iter().map(String::len).max().unwrap_or(0);
    }

    fn buttons(&mut self, ui: &mut Ui, info: &AssetInfo, workspace: &mut Workspace) {
        if info.kind == "scene" {
            widgets::button(ui, Icon::PackageOpen, "Open")
                .clicked()
                .then(|| workspace.open_scene(&info.path));
        } else if widgets::button(ui, Icon::ExternalLink, "Open outside").clicked() {
            workspace.open_outside(&info.file, self.marked_line.or((!self.lines.is_empty()).then_some(1)));
        }
        if widgets::button(ui, Icon::Search, "Find uses").clicked()
            | std::mem::take(&mut workspace.requests.find_uses)
        {
            let unsaved = workspace.scenes.iter().filter(|scene| scene.is_unsaved());
            let open: Vec<_> =
                unsaved.filter_map(|it| Some((it.path.clone()?, it.document().clone()))).collect();
            let (path, index, ctx) = (info.path.clone(), workspace.project.index.clone(), ui.ctx().clone());
            let (sender, receiver) = channel();
            std::thread::spawn(move || {
                sender.send(find_uses(&path, &index, &open)).map(|()| ctx.request_repaint())
            });
            (self.searching, self.uses) = (Some(receiver), None);
        }
    }

    fn show_uses(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(uses) = self.searching.as_ref().and_then(|receiver| receiver.try_recv().ok()) {
            (self.searching, self.uses) = (None, Some(uses));
        }
        if self.searching.is_none() && self.uses.is_none()
            || !section(ui, (Icon::Search, theme::WEAK), "Uses").1
        {
            return;
        }
        let is_start = workspace.project.settings.start_scene.as_deref() == Some(self.path.as_str());
        let uses = match &self.uses {
            None => return note(ui, Severity::Info.look(), "Searching…"),
            Some(_) if is_start => {
                note(ui, Severity::Info.look(), "The game starts in this scene");
                self.uses.as_deref().unwrap_or_default()
            }
            Some(uses) if uses.is_empty() => {
                return note(ui, Severity::Info.look(), "No other asset names it");
            }
            Some(uses) => uses,
        };
        list(ui, "uses", uses, |ui, found| {
            let place = found.line.map_or(found.file.to_string(), |line| format!("{}:{line}", found.file));
            let (name, detail) =
                if found.entity.is_some() { (&found.context, &place) } else { (&place, &found.context) };
            let icon = icons::of_asset(workspace.project.index.kind_of(&found.file).unwrap_or_default()).0;
            match (widgets::row(ui, icon, name, detail, false).clicked(), &found.entity) {
                (true, Some(id)) if workspace.open_scene(&found.file) => {
                    let entity = workspace.entity(id);
                    workspace.selection_mut().set(entity);
                    workspace.requests.frame_selection = true;
                }
                (true, None) => workspace.show_asset(&found.file, found.line),
                _ => {}
            }
        });
    }

    fn text(&mut self, ui: &mut Ui, goes_to: Option<usize>, info: &AssetInfo, workspace: &Workspace) {
        const LINE: f32 = 17.0;
        const SHOWN: f32 = 26.0;
        let width = (50.0 + 7.0 * self.longest_line as f32).max(ui.available_width());
        let mut area = egui::ScrollArea::both()
            .id_salt("text")
            .max_height(LINE * SHOWN)
            .min_scrolled_height(LINE * SHOWN);
        if let Some(line) = goes_to {
            area = area.vertical_scroll_offset((line as f32 - SHOWN / 3.0).max(0.0) * LINE);
        }
        egui::Frame::NONE
            .fill(theme::WELL)
            .corner_radius(theme::RADIUS)
            .inner_margin(egui::Margin::symmetric(0, 4))
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                area.auto_shrink([false, true]).show_rows(ui, LINE, self.lines.len(), |ui, rows| {
                    for (number, line) in (rows.start + 1..).zip(&self.lines[rows]) {
                        let (rect, response) = ui.allocate_exact_size(vec2(width, LINE), Sense::CLICK);
                        let (font, is_marked) =
                            (egui::FontId::monospace(11.5), self.marked_line == Some(number));
                        if is_marked {
                            ui.painter().rect_filled(rect, 0, theme::SELECTED);
                            widgets::named(response.clone(), &format!("Line {number}: {}", line.trim()));
                        }
                        paint_text(ui, rect, &format!("{number:>4}"), font.clone(), theme::FAINT);
                        paint_text(ui, rect.with_min_x(rect.left() + 38.0), line, font, theme::TEXT);
                        if response.double_clicked() {
                            workspace.open_outside(&info.file, Some(number));
                        }
                    }
                });
            });
    }
}

fn heading(ui: &mut Ui, (icon, color): icons::Look, path: &AssetPath, about: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 42.0));
    paint_icon(ui, rect.left_center() + vec2(16.0, -1.0), icon, 24.0, color);
    let line = |top: f32| Rect::from_min_size(rect.min + vec2(38.0, top), vec2(rect.width() - 38.0, 19.0));
    paint_text(ui, line(1.0), path.file_name(), theme::bold(14.0), theme::TEXT);
    let folder = if path.folder().is_empty() { String::new() } else { format!(", in {}", path.folder()) };
    paint_text(ui, line(19.0), &format!("{about}{folder}"), theme::SMALL, theme::WEAK);
}

/// Each can be dragged to a field, as a file can.
fn parts(ui: &mut Ui, info: &AssetInfo) {
    list(ui, "parts", &info.parts, |ui, (path, kind)| {
        let name = path.part().unwrap_or_default();
        let row = widgets::row(ui, icons::of_asset(kind).0, name, &in_words(kind), false);
        row.interact(Sense::drag()).dnd_set_drag_payload(DraggedAssets(vec![path.clone()]));
    });
}

fn list<T>(ui: &mut Ui, salt: &str, items: &[T], mut row: impl FnMut(&mut Ui, &T)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical()
            .id_salt(salt)
            .max_height(ROW * MOST_ROWS)
            .min_scrolled_height(ROW * MOST_ROWS);
        area.show_rows(ui, ROW, items.len(), |ui, rows| items[rows].iter().for_each(|item| row(ui, item)));
    });
}

pub(super) fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => counted(bytes as usize, "byte", "bytes"),
        1024..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}
