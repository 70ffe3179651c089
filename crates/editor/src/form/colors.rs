//! Colours.

use egui::color_picker::show_color_at;
use egui::ecolor::{Hsva, HsvaGamma};
use egui::{Color32, Id, PopupCloseBehavior, Rect, RectAlign, Sense, Ui, Vec2, vec2};
use wigeon::data::{Value, parse_json};
use wigeon::reflect::{NoLinks, from_value, to_value};
use wigeon_core::Color;

use super::controls::well;
use super::{Form, Slot};
use crate::theme;
use crate::widgets::{Number, TextField, named};

const PICKER_WIDTH: f32 = 232.0;

pub(super) fn shown(color: Color) -> Color32 {
    let [r, g, b, a] = color.to_srgb8();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

impl Form<'_> {
    pub(super) fn color(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let (id, color) = (self.id(ui, slot), from_value::<Color>(slot.value, &NoLinks).unwrap_or_default());
        let (swatch, text) = rect.split_left_right_at_x(rect.left() + (rect.width() - 84.0).max(26.0));
        let swatch = swatch.with_max_x(swatch.right() - 3.0);
        let button = well(ui, id.with("swatch"), swatch, &format!("Pick {}", slot.name.to_lowercase()));
        match shown(color) {
            opaque if opaque.is_opaque() => _ = ui.painter().rect_filled(swatch.shrink(2.0), 3, opaque),
            clear => show_color_at(ui.painter(), clear, swatch.shrink(2.0)),
        }
        // Beside the panel, so that it covers no preview.
        let popup = egui::Popup::from_toggle_button_response(&button)
            .anchor(rect.with_min_x(ui.max_rect().left() - 10.0))
            .align(RectAlign::LEFT)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        if let Some(new) =
            popup.show(|ui| picker(ui, id.with("picker"), color.to_srgb8())).and_then(|it| it.inner)
        {
            self.set(slot, to_value(&Color::from_srgb8(new), &NoLinks));
        }

        let is_mixed = self.is_mixed(&slot.path, slot.value);
        let code = slot.value.as_str().map_or_else(|| slot.value.to_string(), str::to_owned);
        let field =
            TextField { hint: "—", ..TextField::new(id, &slot.name, if is_mixed { "" } else { &code }) };
        if let Some(typed) = field.show(ui, text).filter(|typed| !typed.trim().is_empty()) {
            let numbers =
                parse_json(typed.as_bytes()).ok().map(|it| it.value).filter(|it| it.as_list().is_some());
            self.set(
                slot,
                numbers.unwrap_or_else(|| Value::from(format!("#{}", typed.trim().trim_start_matches('#')))),
            );
        }
    }
}

/// Takes and gives sRGB with straight alpha.
fn picker(ui: &mut Ui, id: Id, old: [u8; 4]) -> Option<[u8; 4]> {
    // Grey has no hue, so the picker's own colour is kept for as long as it gave the field's.
    let kept = ui.data(|data| data.get_temp::<(HsvaGamma, [u8; 4])>(id)).filter(|kept| kept.1 == old);
    let before = kept.map_or_else(|| Hsva::from_srgba_unmultiplied(old).into(), |kept| kept.0);
    let (mut color, opaque) = (before, HsvaGamma { a: 1.0, ..before });
    ui.spacing_mut().item_spacing.y = 8.0;
    let shade = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..opaque };
    if let Some(at) = area(ui, "Saturation and brightness", 150.0, vec2(color.s, 1.0 - color.v), shade) {
        color = HsvaGamma { a: color.a, ..shade(at) };
    }
    let hue = |at: Vec2| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 };
    color.h = area(ui, "Hue", 12.0, vec2(color.h, 0.5), hue).map_or(color.h, |at| at.x);
    let opacity = |at: Vec2| HsvaGamma { a: at.x, ..opaque };
    color.a = area(ui, "Opacity", 12.0, vec2(color.a, 0.5), opacity).map_or(color.a, |at| at.x);
    let mut new = if color == before { old } else { Hsva::from(color).to_srgba_unmultiplied() };
    ui.data_mut(|data| data.insert_temp(id, (color, new)));

    let (_, row) = ui.allocate_space(vec2(PICKER_WIDTH, theme::ROW));
    for (at, name) in ["Red", "Green", "Blue", "Alpha"].into_iter().enumerate() {
        let width = (PICKER_WIDTH + 4.0) / 4.0;
        let rect =
            Rect::from_min_size(row.min + vec2(width * at as f32, 0.0), vec2(width - 4.0, row.height()));
        let number = Number::new(id.with(at), name, new[at].into());
        let number =
            Number { is_whole: true, range: 0.0..=255.0, speed: 1.0, color: Some(theme::AXES[at]), ..number };
        new[at] = number.show(ui, rect).map_or(new[at], |it| it as u8);
    }
    (new != old).then_some(new)
}

/// A field of colours with a mark in it. Places run from 0 to 1. Returns where the mark is put.
fn area(
    ui: &mut Ui,
    name: &str,
    height: f32,
    mark: Vec2,
    color_at: impl Fn(Vec2) -> HsvaGamma,
) -> Option<Vec2> {
    const CELLS: u32 = 12;
    let (rect, response) = ui.allocate_exact_size(vec2(PICKER_WIDTH, height), Sense::DRAG);
    let mut mesh = egui::Mesh::default();
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let (at, corner) = (vec2(column as f32, row as f32) / CELLS as f32, row * (CELLS + 1) + column);
        mesh.colored_vertex(rect.lerp_inside(at), color_at(at).into());
        if row < CELLS && column < CELLS {
            mesh.indices.extend([0, 1, CELLS + 1, 1, CELLS + 1, CELLS + 2].map(|it| corner + it));
        }
    }
    ui.painter().rect_filled(rect, 0, theme::WELL);
    ui.painter().add(mesh);
    ui.painter().circle_stroke(rect.lerp_inside(mark), 7.0, (1.0, Color32::from_black_alpha(140)));
    ui.painter().circle(rect.lerp_inside(mark), 4.5, color_at(mark), (2.0, Color32::WHITE));
    let pointer = named(response, name).interact_pointer_pos()?;
    Some((rect.clamp(pointer) - rect.min) / rect.size())
}
