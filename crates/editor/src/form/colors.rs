//! Colours.

use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::Hsva;
use egui::{Color32, PopupCloseBehavior, Rect, Ui};
use wigeon::data::Value;
use wigeon::reflect::{NoLinks, from_value, to_value};
use wigeon_core::Color;

use super::controls::well;
use super::{Form, Slot};
use crate::widgets::TextField;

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

        let picker = egui::Popup::from_toggle_button_response(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        picker.show(|ui| {
            // Grey has no hue, so the picker's own colour is kept for as long as it is the field's.
            let (bytes, kept) = (color.to_srgb8(), ui.data(|data| data.get_temp::<Hsva>(id)));
            let mut picked = kept
                .filter(|it| it.to_srgba_unmultiplied() == bytes)
                .unwrap_or(Hsva::from_srgba_unmultiplied(bytes));
            ui.spacing_mut().slider_width = 240.0;
            if color_picker_hsva_2d(ui, &mut picked, Alpha::OnlyBlend)
                && picked.to_srgba_unmultiplied() != bytes
            {
                self.set(slot, to_value(&Color::from_srgb8(picked.to_srgba_unmultiplied()), &NoLinks));
            }
            ui.data_mut(|data| data.insert_temp(id, picked));
        });

        let is_mixed = self.is_mixed(&slot.path, slot.value);
        let code = slot.value.as_str().map_or_else(|| slot.value.to_string(), str::to_owned);
        let field =
            TextField { hint: "—", ..TextField::new(id, &slot.name, if is_mixed { "" } else { &code }) };
        if let Some(typed) = field.show(ui, text).filter(|typed| !typed.trim().is_empty()) {
            let numbers = wigeon::data::parse_json(typed.as_bytes())
                .ok()
                .map(|it| it.value)
                .filter(|it| it.as_list().is_some());
            self.set(
                slot,
                numbers.unwrap_or_else(|| Value::from(format!("#{}", typed.trim().trim_start_matches('#')))),
            );
        }
    }
}
