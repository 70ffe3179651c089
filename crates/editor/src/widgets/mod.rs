//! Small pieces of interface that panels share. Each has a label for screen readers and tests.

mod chooser;
mod fields;
pub(crate) mod table;

use egui::{
    Align, Align2, Color32, FontId, Layout, Margin, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo,
    vec2,
};
use lucide_icons::Icon;

pub(crate) use self::chooser::{Choice, chooser, matches};
pub(crate) use self::fields::{Number, TextField};
use crate::theme::{self, ROW};

pub(crate) fn paint_icon(ui: &Ui, centre: egui::Pos2, icon: Icon, size: f32, color: Color32) {
    // The font sets its icons a little above the middle of the words beside them.
    ui.painter().text(
        centre + vec2(0.0, 0.75),
        Align2::CENTER_CENTER,
        char::from(icon),
        theme::icons(size),
        color,
    );
}

/// One line from the left of `rect`, cut short if it does not fit. Returns how wide it came out.
pub(crate) fn paint_text(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> f32 {
    let text = if font.family == egui::FontFamily::Monospace { text.into() } else { quoted(text) };
    let mut job = egui::text::LayoutJob::simple_singleline(text, font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(rect.left_center() - vec2(0.0, size.y / 2.0), galley, color);
    size.x
}

/// Messages set names between backticks, which the interface's font takes for accents.
pub(crate) fn quoted(message: impl ToString) -> String {
    let mut marks = ['“', '”'].into_iter().cycle();
    message.to_string().chars().map(|it| if it == '`' { marks.next().unwrap_or(it) } else { it }).collect()
}

pub(crate) fn text_width(ui: &Ui, text: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(text.into(), font, theme::TEXT).size().x
}

/// Says what a widget that is drawn by hand is called.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, response.enabled(), name));
    response
}

/// Fills a row or a button as its state asks.
pub(crate) fn paint_state(ui: &Ui, response: &Response, is_selected: bool) {
    let hovered = (response.hovered() || response.has_focus()).then_some(theme::HOVERED);
    if let Some(fill) = is_selected.then_some(theme::SELECTED).or(hovered) {
        ui.painter().rect_filled(response.rect, theme::RADIUS, fill);
    }
}

/// An icon that only decorates.
pub(crate) fn icon(ui: &mut Ui, icon: Icon, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(16.0, ROW), Sense::hover());
    paint_icon(ui, rect.center(), icon, 14.0, color);
    response
}

pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    tool(ui, icon, name, "", false)
}

/// An icon to click, which may be switched on. `name` and `shortcut` are its tooltip.
pub(crate) fn tool(ui: &mut Ui, icon: Icon, name: &str, shortcut: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ROW + 2.0, ROW), Sense::click());
    paint_state(ui, &response, is_on);
    let color = if is_on || response.hovered() { Color32::WHITE } else { theme::WEAK };
    paint_icon(ui, rect.center(), icon, 15.0, color);
    named(response, name).on_hover_ui(|ui| {
        ui.horizontal(|ui| (ui.label(name), (!shortcut.is_empty()).then(|| ui.weak(shortcut))));
    })
}

/// A button with an icon and a word.
pub(crate) fn button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let width = text_width(ui, name, theme::BODY) + 38.0;
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW + 2.0), Sense::click());
    ui.painter().rect_filled(rect, theme::RADIUS, ui.style().interact(&response).bg_fill);
    paint_icon(ui, rect.left_center() + vec2(15.0, 0.0), icon, 14.0, theme::WEAK);
    paint_text(ui, rect.with_min_x(rect.left() + 28.0), name, theme::BODY, theme::TEXT);
    named(response, name)
}

/// A line of a menu or a list, as wide as there is room. `detail` stands at its right.
pub(crate) fn row(ui: &mut Ui, icon: Icon, name: &str, detail: &str, is_selected: bool) -> Response {
    let detail_width = text_width(ui, detail, theme::SMALL);
    // A menu is first laid out to learn how wide it must be.
    let natural = || text_width(ui, name, theme::BODY) + detail_width + 64.0;
    let width = if ui.is_sizing_pass() { natural() } else { ui.available_width() };
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::click());
    paint_state(ui, &response, is_selected);
    paint_icon(ui, rect.left_center() + vec2(14.0, 0.0), icon, 14.0, theme::WEAK);
    let text = rect.with_min_x(rect.left() + 29.0).with_max_x(rect.right() - 8.0);
    let name_end = text.left() + paint_text(ui, text, name, theme::BODY, theme::TEXT);
    let detail_start = (text.right() - detail_width - 1.0).max(name_end + 12.0);
    if detail_start + 20.0 < text.right() || detail_width < 20.0 {
        paint_text(ui, text.with_min_x(detail_start), detail, theme::SMALL, theme::WEAK);
    }
    named(response, name)
}

/// A [`row`] that closes its menu.
pub(crate) fn menu_item(ui: &mut Ui, icon: Icon, name: &str, shortcut: &str) -> Response {
    let response = row(ui, icon, name, shortcut, false);
    if response.clicked() {
        ui.close();
    }
    response
}

/// A line of a menu that opens another.
pub(crate) fn submenu(ui: &mut Ui, icon: Icon, name: &str, contents: impl FnOnce(&mut Ui)) {
    let response = row(ui, icon, name, "", false);
    paint_icon(ui, response.rect.right_center() - vec2(10.0, 0.0), Icon::ChevronRight, 13.0, theme::WEAK);
    egui::containers::menu::SubMenu::new().show(ui, &response, contents);
}

/// A field with a magnifying glass. `hint` is also its label.
pub(crate) fn search(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let edit = egui::TextEdit::singleline(text)
        .margin(Margin { left: 26, right: 6, top: 2, bottom: 2 })
        .align(Align2::LEFT_CENTER);
    let response = ui.add_sized([width.max(40.0), ROW], edit);
    paint_icon(ui, response.rect.left_center() + vec2(13.0, 0.0), Icon::Search, 13.0, theme::FAINT);
    if text.is_empty() {
        paint_text(
            ui,
            response.rect.with_min_x(response.rect.left() + 27.0),
            hint,
            theme::BODY,
            theme::FAINT,
        );
    }
    response.accessible_name(hint)
}

/// The strip of tools at the top of a panel.
pub(crate) fn tool_bar<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 10.0), Sense::hover());
    ui.add_space(-ui.spacing().item_spacing.y);
    let inside = egui::UiBuilder::new().max_rect(rect.shrink2(vec2(6.0, 5.0)));
    let mut ui = ui.new_child(inside.layout(Layout::left_to_right(Align::Center)));
    ui.spacing_mut().item_spacing.x = 4.0;
    contents(&mut ui)
}

/// What a panel shows when it has nothing else to.
pub(crate) fn placeholder(ui: &mut Ui, icon: Icon, text: &str) {
    let rect = ui.available_rect_before_wrap();
    let middle = rect.center() - vec2(0.0, rect.height() * 0.1);
    paint_icon(ui, middle - vec2(0.0, 18.0), icon, 26.0, theme::FAINT);
    let below =
        Rect::from_min_max(egui::pos2(rect.left() + 16.0, middle.y + 4.0), rect.max - vec2(16.0, 0.0));
    let layout = Layout::top_down(Align::Center);
    ui.new_child(egui::UiBuilder::new().max_rect(below).layout(layout))
        .label(RichText::new(text).color(theme::WEAK));
}

/// A [`row`] for what is seldom wanted, which stays faint until the pointer is over it.
pub(crate) fn quiet_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let color = if response.hovered() || response.has_focus() { theme::TEXT } else { theme::FAINT };
    paint_icon(ui, rect.left_center() + vec2(20.0, 0.0), icon, 13.0, color);
    paint_text(ui, rect.with_min_x(rect.left() + 32.0), name, theme::BODY, color);
    named(response, name)
}
