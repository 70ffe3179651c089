//! Before a project is open: choosing or making one, and waiting for its cook.

use std::path::{Path, PathBuf};

use egui::{Align, Frame, Layout, Rect, RichText, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use wigeon::Error;
use wigeon_cook::PROJECT_FILE;

use crate::preferences::Preferences;
use crate::project::Progress;
use crate::widgets::{self, paint_icon, paint_text};
use crate::{EditorDesc, theme};

pub(crate) struct Picker {
    /// Where a new project goes, and whose folders are listed.
    folder: String,
    /// The folder that was listed, and each in it with whether it is a project.
    listing: Option<(String, Vec<(String, bool)>)>,
    name: String,
    template: usize,
    error: Option<Error>,
}

impl Picker {
    pub(crate) fn new(preferences: &Preferences, error: Option<Error>) -> Self {
        let beside_last =
            preferences.kept.recent.first().and_then(|last| Some(Path::new(last).parent()?.to_owned()));
        let folder = beside_last.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        Self {
            folder: folder.display().to_string(),
            listing: None,
            name: "my-game".into(),
            template: 0,
            error,
        }
    }

    /// Returns the project to open.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        desc: &EditorDesc,
        preferences: &mut Preferences,
    ) -> Option<PathBuf> {
        let page = backdrop(ui, vec2(900.0, 600.0));
        paint_icon(ui, page.left_top() + vec2(18.0, 22.0), Icon::Bird, 34.0, theme::ACCENT);
        let heading = Rect::from_min_size(page.left_top() + vec2(46.0, 0.0), vec2(300.0, 44.0));
        let width = paint_text(ui, heading, "Wigeon", theme::bold(26.0), theme::TEXT);
        paint_text(
            ui,
            heading.translate(vec2(width + 10.0, 5.0)),
            env!("CARGO_PKG_VERSION"),
            theme::BODY,
            theme::FAINT,
        );

        let body = page.with_min_y(page.top() + 60.0).with_max_y(page.bottom() - 44.0);
        let (left, right) = body.split_left_right_at_fraction(0.42);
        let (browsing, making) =
            right.with_min_x(right.left() + 12.0).split_top_bottom_at_y(body.bottom() - 164.0);
        let recent = card(ui, left, "Recent projects", |ui| recent(ui, preferences));
        let browsed = card(ui, browsing, "Folder", |ui| self.browse(ui));
        let made = card(ui, making.with_min_y(making.top() + 12.0), "New project in that folder", |ui| {
            self.make(ui, desc)
        });
        if let Some(error) = &self.error {
            let below = UiBuilder::new().max_rect(page.with_min_y(body.bottom() + 10.0));
            ui.new_child(below).colored_label(theme::ERROR, widgets::quoted(error));
        }
        recent.or(browsed).or(made)
    }

    fn browse(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let (mut chosen, here) = (None, PathBuf::from(&self.folder));
        ui.horizontal(|ui| {
            if widgets::icon_button(ui, Icon::ArrowUp, "Go up").clicked() {
                self.folder = here.parent().unwrap_or(&here).display().to_string();
            }
            let field = egui::TextEdit::singleline(&mut self.folder).margin(egui::Margin::symmetric(8, 3));
            ui.add(field.desired_width(ui.available_width() - 78.0)).accessible_name("Folder's path");
            let open = |ui: &mut Ui| widgets::button(ui, Icon::FolderOpen, "Open");
            chosen = ui.add_enabled(here.join(PROJECT_FILE).is_file(), open).clicked().then(|| here.clone());
        });
        self.listing.take_if(|(listed, _)| *listed != self.folder);
        let (listed, folders) =
            self.listing.get_or_insert_with(|| (self.folder.clone(), list(Path::new(&self.folder))));
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            theme::ROW,
            folders.len(),
            |ui, rows| {
                for (name, is_project) in &folders[rows] {
                    let (icon, detail) =
                        if *is_project { (Icon::Bird, "Open project") } else { (Icon::Folder, "") };
                    match (
                        widgets::row(ui, icon, name, detail, false).clicked(),
                        Path::new(listed).join(name),
                    ) {
                        (true, folder) if *is_project => chosen = Some(folder),
                        (true, folder) => self.folder = folder.display().to_string(),
                        _ => {}
                    }
                }
            },
        );
        chosen
    }

    fn make(&mut self, ui: &mut Ui, desc: &EditorDesc) -> Option<PathBuf> {
        for (at, template) in desc.templates.iter().enumerate() {
            let icon = if at == self.template { Icon::CircleDot } else { Icon::Circle };
            if widgets::row(ui, icon, &template.name, &template.about, at == self.template).clicked() {
                self.template = at;
            }
        }
        let template = desc.templates.get(self.template)?;
        let bottom = ui.max_rect().with_min_y(ui.max_rect().bottom() - 26.0);
        let mut ui =
            ui.new_child(UiBuilder::new().max_rect(bottom).layout(Layout::left_to_right(Align::Center)));
        ui.weak("Name");
        let field = egui::TextEdit::singleline(&mut self.name).margin(egui::Margin::symmetric(8, 3));
        ui.add(field.desired_width(ui.available_width() - 84.0)).accessible_name("Project's name");
        let create = |ui: &mut Ui| widgets::button(ui, Icon::Plus, "Create");
        ui.add_enabled(!self.name.trim().is_empty(), create).clicked().then_some(())?;
        let folder = Path::new(&self.folder).join(self.name.trim());
        self.error = (template.make)(&folder).err();
        self.error.is_none().then_some(folder)
    }
}

fn list(folder: &Path) -> Vec<(String, bool)> {
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let named = entries
        .filter_map(|it| Some((it.file_name().into_string().ok()?, it.path().join(PROJECT_FILE).is_file())));
    let mut folders: Vec<_> = named.filter(|(name, _)| !name.starts_with('.')).collect();
    folders.sort_by_cached_key(|(name, is_project)| (!is_project, name.to_lowercase()));
    folders
}

fn recent(ui: &mut Ui, preferences: &mut Preferences) -> Option<PathBuf> {
    if preferences.kept.recent.is_empty() {
        widgets::placeholder(ui, Icon::Clock, "The projects that you open will be listed here");
    }
    let mut chosen = None;
    egui::ScrollArea::vertical().show(ui, |ui| {
        preferences.kept.recent.retain(|folder| {
            let name = Path::new(folder).file_name().unwrap_or_default().to_string_lossy();
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 44.0), Sense::click());
            widgets::paint_state(ui, &response, false);
            paint_icon(ui, rect.left_center() + vec2(20.0, 0.0), Icon::Bird, 18.0, theme::WEAK);
            let (above, below) = rect
                .shrink2(vec2(0.0, 4.0))
                .with_min_x(rect.left() + 40.0)
                .split_top_bottom_at_fraction(0.52);
            paint_text(ui, above, &name, theme::bold(13.0), theme::TEXT);
            paint_text(ui, below, folder, theme::SMALL, theme::WEAK);
            let (response, mut stays) = (widgets::named(response, &format!("Open {name}")), true);
            chosen = chosen.take().or(response.clicked().then(|| folder.into()));
            response.context_menu(|ui| {
                stays = !widgets::menu_item(ui, Icon::X, "Remove from the list", "").clicked()
            });
            stays
        });
    });
    chosen
}

fn card<T>(ui: &mut Ui, rect: Rect, title: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.painter().rect_filled(rect, 8, theme::PANEL);
    let mut ui = ui.new_child(UiBuilder::new().id_salt(title).max_rect(rect.shrink(14.0)));
    ui.label(RichText::new(title).font(theme::bold(14.0)));
    ui.add_space(6.0);
    contents(&mut ui)
}

/// Fills the window, and returns a place in its middle that is at most `size`.
fn backdrop(ui: &mut Ui, size: egui::Vec2) -> Rect {
    let whole = ui.max_rect();
    ui.painter().add(Frame::NONE.fill(theme::WELL).paint(ui.ctx().content_rect()));
    Rect::from_center_size(whole.center().round(), size.min(whole.size() - vec2(32.0, 32.0)))
}

pub(crate) fn loading_screen(ui: &mut Ui, project: &str, progress: &Progress) {
    let page = backdrop(ui, vec2(420.0, 180.0));
    paint_icon(ui, page.center_top() + vec2(0.0, 20.0), Icon::Bird, 40.0, theme::ACCENT);
    let below =
        UiBuilder::new().max_rect(page.with_min_y(page.top() + 56.0)).layout(Layout::top_down(Align::Center));
    let mut ui = ui.new_child(below);
    ui.spacing_mut().item_spacing.y = 10.0;
    ui.label(RichText::new(project).font(theme::bold(20.0)));
    let (bar, _) = ui.allocate_exact_size(vec2(page.width(), 4.0), Sense::hover());
    ui.painter().rect_filled(bar, 2, theme::RAISED);
    let share = progress.done as f32 / progress.total.max(1) as f32;
    ui.painter().rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2, theme::ACCENT);
    ui.weak(match progress.total {
        0 => "Looking at the files".into(),
        total => format!("Cooking {} of {total}", progress.done),
    });
    ui.add(
        egui::Label::new(RichText::new(&progress.latest).font(theme::SMALL).color(theme::FAINT)).truncate(),
    );
}
