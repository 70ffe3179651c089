//! The menu bar, the scenes' tabs, the status bar, and what floats over the panels.

use std::time::Duration;

use egui::{Align, Align2, DragAndDrop, Id, Layout, Order, Rect, RichText, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use crate::commands::{self, Menu};
use crate::console::Severity;
use crate::drag::{DraggedAssets, DraggedEntities};
use crate::panels::Panel;
use crate::values::counted;
use crate::widgets::{self, paint_icon, paint_text};
use crate::{Workspace, icons, theme};

const MENUS: [Menu; 6] = [Menu::File, Menu::Edit, Menu::Entity, Menu::View, Menu::Play, Menu::Window];

fn line(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(layout))
}

pub(super) fn menus(ui: &mut Ui, workspace: &mut Workspace, panels: &mut [Box<dyn Panel>]) {
    let bar = ui.max_rect().shrink2(vec2(8.0, 6.0));
    paint_icon(ui, bar.left_center() + vec2(10.0, 0.0), Icon::Bird, 17.0, theme::ACCENT);
    let mut left = line(ui, bar.with_min_x(bar.left() + 26.0), Layout::top_down(Align::Min));
    let menus_end = egui::MenuBar::new().ui(&mut left, |ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (8.0, 0.0);
        for menu in MENUS.into_iter().filter(|&menu| commands::all().any(|it| it.menu == menu)) {
            ui.menu_button(format!("{menu:?}"), |ui| menu_items(ui, menu, workspace, panels));
        }
        ui.cursor().left()
    });

    // It is centred by how wide it was in the frame before.
    let id = ui.make_persistent_id("middle");
    let width: f32 = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let start = (bar.center().x - width / 2.0).max(menus_end.inner + 12.0).round();
    let mut middle = line(ui, bar.with_min_x(start), Layout::left_to_right(Align::Center));
    middle.spacing_mut().item_spacing.x = 2.0;
    panels.iter_mut().for_each(|panel| panel.menu_bar(&mut middle, workspace));
    ui.data_mut(|data| data.insert_temp(id, middle.min_rect().width()));

    let mut right =
        line(ui, bar.with_min_x(middle.min_rect().right() + 8.0), Layout::right_to_left(Align::Center));
    commands::PALETTE[0].button(&mut right, workspace);
    right
        .add(egui::Label::new(RichText::new(&workspace.project.settings.name).color(theme::WEAK)).truncate());
}

fn menu_items(ui: &mut Ui, menu: Menu, workspace: &mut Workspace, panels: &[Box<dyn Panel>]) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut is_first = true;
    if menu == Menu::Entity {
        widgets::submenu(ui, Icon::Plus, "Create", |ui| commands::create_menu(ui, workspace, None));
    } else if menu == Menu::Window {
        is_first = false;
        for info in panels.iter().map(|panel| panel.info()) {
            if widgets::menu_item(ui, info.icon, info.title, "").clicked() {
                workspace.requests.show_panel(info.title);
            }
        }
    }
    for group in commands::GROUPS.iter().filter(|group| group.iter().any(|it| it.menu == menu)) {
        if !std::mem::take(&mut is_first) {
            ui.separator();
        }
        group.iter().filter(|it| it.menu == menu).for_each(|command| command.menu_item(ui, workspace));
    }
}

pub(super) fn scene_tabs(ui: &mut Ui, workspace: &mut Workspace) {
    let bar = ui.max_rect().shrink2(vec2(4.0, 0.0)).with_max_y(ui.max_rect().bottom() - 3.0);
    let mut ui = line(ui, bar, Layout::left_to_right(Align::Center));
    ui.spacing_mut().item_spacing.x = 3.0;
    let widest = ((bar.width() - 30.0) / workspace.scenes.iter().len() as f32 - 3.0).clamp(56.0, 240.0);
    let (mut chosen, mut closed) = (None, None);
    for scene in workspace.scenes.iter() {
        let (title, is_active) = (scene.title(), scene.key == workspace.scene().key);
        let width = (widgets::text_width(&ui, title, theme::BODY) + 62.0).min(widest);
        let (rect, tab) = ui.allocate_exact_size(vec2(width, bar.height()), Sense::click());
        let name = format!("Scene {title}{}", if scene.is_unsaved() { " (unsaved)" } else { "" });
        let tab = widgets::named(tab, &name).on_hover_text(scene.document().name());
        let cross = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), vec2(18.0, 18.0));
        let cross =
            widgets::named(ui.interact(cross, tab.id.with("close"), Sense::CLICK), &format!("Close {title}"));

        let is_under_pointer = tab.contains_pointer();
        if is_active || is_under_pointer {
            ui.painter().rect_filled(
                rect,
                theme::RADIUS,
                if is_active { theme::RAISED } else { theme::PANEL },
            );
        }
        let (icon, text) = if is_active { (theme::PREFAB, theme::TEXT) } else { (theme::FAINT, theme::WEAK) };
        paint_icon(&ui, rect.left_center() + vec2(15.0, 0.0), Icon::Package, 14.0, icon);
        paint_text(
            &ui,
            rect.with_min_x(rect.left() + 29.0).with_max_x(rect.right() - 26.0),
            title,
            theme::BODY,
            text,
        );
        widgets::paint_state(&ui, &cross, false);
        if scene.is_unsaved() && !cross.hovered() {
            ui.painter().circle_filled(cross.rect.center(), 4.0, theme::WARNING);
        } else if is_active || is_under_pointer {
            paint_icon(&ui, cross.rect.center(), Icon::X, 13.0, theme::WEAK);
        }
        chosen = chosen.or(tab.clicked().then_some(scene.key));
        closed = closed.or((cross.clicked() || tab.middle_clicked()).then_some(scene.key));
    }
    if widgets::icon_button(&mut ui, Icon::Plus, "New scene").clicked() {
        workspace.new_scene();
    }
    chosen.map(|key| workspace.activate(key));
    closed.into_iter().for_each(|key| workspace.close_scene(key));
}

pub(super) fn status(ui: &mut Ui, workspace: &mut Workspace) {
    let bar = ui.max_rect().shrink2(vec2(6.0, 1.0));
    let (counts, last) = {
        let log = workspace.console.lock();
        (log.counts, log.messages.back().cloned())
    };
    let mut right = line(ui, bar, Layout::right_to_left(Align::Center));
    right.spacing_mut().item_spacing.x = 14.0;
    let selected = workspace.selection().iter().len();
    for text in [
        counted(workspace.project.index.files.len(), "asset", "assets"),
        counted(workspace.world().len(), "entity", "entities"),
        if selected > 0 { format!("{selected} selected") } else { String::new() },
    ] {
        right.label(RichText::new(text).font(theme::SMALL).color(theme::WEAK));
    }

    let rect = bar.with_max_x(right.min_rect().left() - 12.0);
    let mut x = rect.left() + 2.0;
    for severity in [Severity::Error, Severity::Warning] {
        let (count, (icon, color)) = (counts[severity as usize], severity.look());
        let color = if count == 0 { theme::FAINT } else { color };
        paint_icon(ui, egui::pos2(x + 6.0, rect.center().y), icon, 12.0, color);
        x += 26.0 + paint_text(ui, rect.with_min_x(x + 16.0), &count.to_string(), theme::SMALL, color);
    }
    let latest = last.as_ref().and_then(|message| message.text.lines().next()).unwrap_or_default();
    x += paint_text(ui, rect.with_min_x(x + 4.0), latest, theme::SMALL, theme::WEAK);
    let response = ui.interact(rect.with_max_x(x), ui.make_persistent_id("messages"), Sense::CLICK);
    if widgets::named(response, "Show the console").on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    {
        workspace.requests.show_panel("Console");
    }
}

pub(super) fn toasts(ctx: &egui::Context, workspace: &mut Workspace) {
    let life = |severity| Duration::from_secs(if severity == Severity::Info { 3 } else { 8 });
    workspace.console.lock().toasts.retain(|(message, since)| since.elapsed() < life(message.severity));
    let toasts = workspace.console.lock().toasts.clone();
    if toasts.is_empty() {
        return;
    }
    let area = egui::Area::new(Id::unique("toasts")).order(Order::Foreground).interactable(false);
    area.anchor(Align2::CENTER_BOTTOM, [0.0, -36.0]).show(ctx, |ui| {
        for (message, since) in toasts {
            ctx.request_repaint_after(life(message.severity).saturating_sub(since.elapsed()));
            let (icon, color) = message.severity.look();
            let frame = egui::Frame::popup(ui.style())
                .fill(theme::RAISED)
                .inner_margin(egui::Margin::symmetric(10, 6));
            frame.stroke((1.0, color.gamma_multiply(0.6))).show(ui, |ui| {
                ui.set_width(460.0);
                ui.horizontal(|ui| {
                    widgets::icon(ui, icon, color);
                    ui.add(
                        egui::Label::new(widgets::quoted(
                            &message.text[..message.text.floor_char_boundary(400)],
                        ))
                        .wrap(),
                    );
                });
            });
        }
    });
}

/// Names what is being dragged, beside the pointer.
pub(super) fn dragged_thing(ctx: &egui::Context, workspace: &Workspace) {
    let assets = DragAndDrop::payload::<DraggedAssets>(ctx).map(|dragged| {
        let look = icons::of_asset(workspace.project.index.kind_of(&dragged.0[0]).unwrap_or_default());
        (look, dragged.0[0].file_name().to_owned(), dragged.0.len())
    });
    let entities = DragAndDrop::payload::<DraggedEntities>(ctx).map(|dragged| {
        let (world, first) = (workspace.world(), dragged.0[0]);
        (icons::of_entity(world, first), world.name(first).unwrap_or_default().to_owned(), dragged.0.len())
    });
    let (Some(((icon, color), name, count)), Some(pointer)) = (assets.or(entities), ctx.pointer_latest_pos())
    else {
        return;
    };
    let area = egui::Area::new(Id::unique("dragged")).order(Order::Tooltip).interactable(false);
    area.fixed_pos(pointer + vec2(14.0, 12.0)).show(ctx, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(egui::Margin::symmetric(8, 2)).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::icon(ui, icon, color);
                ui.add(
                    egui::Label::new(if count > 1 { format!("{name} and {} more", count - 1) } else { name })
                        .extend(),
                );
            });
        });
    });
}
