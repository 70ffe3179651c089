//! The boxes and buttons that fields are made of.

use egui::{Id, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::prose;
use crate::theme::{self, ROW};
use crate::widgets::{self, paint_icon, paint_text};

/// The box of a field that opens something when it is clicked.
pub(super) fn well(ui: &Ui, id: egui::Id, rect: Rect, name: &str) -> egui::Response {
    let response = widgets::named(ui.interact(rect, id, Sense::click()), name);
    let line = if response.hovered() || response.has_focus() { theme::HOVERED } else { theme::WELL };
    ui.painter().rect(rect, theme::RADIUS, theme::WELL, (1.0, line), egui::StrokeKind::Inside);
    response
}

pub(super) fn small_button(ui: &Ui, id: egui::Id, rect: Rect, icon: Icon, name: &str) -> bool {
    let response = widgets::named(ui.interact(rect, id, Sense::CLICK), name);
    paint_icon(
        ui,
        rect.center(),
        icon,
        13.0,
        if response.hovered() { egui::Color32::WHITE } else { theme::WEAK },
    );
    response.on_hover_text(name).clicked()
}

/// Takes each choice's name and docs. Returns the position of one that is chosen in place of `shown`.
pub(crate) fn drop_down(
    ui: &Ui,
    id: Id,
    rect: Rect,
    name: &str,
    shown: &str,
    choices: impl Iterator<Item = (String, &'static str)>,
) -> Option<usize> {
    let (button, mut chosen) = (well(ui, id, rect, name), None);
    paint_text(
        ui,
        rect.shrink2(vec2(7.0, 0.0)).with_max_x(rect.right() - 20.0),
        shown,
        theme::BODY,
        theme::TEXT,
    );
    paint_icon(ui, rect.right_center() - vec2(11.0, 0.0), Icon::ChevronDown, 13.0, theme::WEAK);
    egui::Popup::menu(&button).show(|ui| {
        ui.set_min_width(rect.width() - 12.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().max_height(ROW * 16.0).show(ui, |ui| {
            for (at, (choice, docs)) in choices.enumerate() {
                let item = widgets::menu_item(
                    ui,
                    if choice == shown { Icon::Check } else { Icon::Dot },
                    &choice,
                    "",
                );
                let item = if docs.is_empty() { item } else { item.on_hover_text(prose(docs)) };
                chosen = chosen.or((item.clicked() && choice != shown).then_some(at));
            }
        });
    });
    chosen
}

/// At the left of `rect`. A `state` of `None` is mixed. Returns whether it was clicked.
pub(crate) fn check_box(ui: &Ui, id: Id, rect: Rect, name: &str, state: Option<bool>) -> bool {
    let square = Rect::from_center_size(rect.left_center() + vec2(8.0, 0.0), vec2(16.0, 16.0));
    let response = ui.interact(square.expand(3.0), id, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, state == Some(true), name));
    let line = if response.hovered() || response.has_focus() { theme::WEAK } else { theme::HOVERED };
    match state {
        Some(false) => _ = ui.painter().rect(square, 3, theme::WELL, (1.0, line), egui::StrokeKind::Inside),
        _ => {
            ui.painter().rect_filled(square, 3, theme::ACCENT.lerp_to_gamma(theme::SELECTED, 0.45));
            paint_icon(
                ui,
                square.center(),
                if state.is_some() { Icon::Check } else { Icon::Minus },
                13.0,
                egui::Color32::WHITE,
            );
        }
    }
    response.clicked()
}
