//! Flags, numbers, vectors and text.

use egui::{Id, Rect, Ui};
use wigeon::data::{Value, parse_json};
use wigeon::reflect::Kind;

use super::{Change, Form, Slot, check_box};
use crate::theme;
use crate::widgets::{Number, TextField, paint_text};

/// Longer data was written by a tool, and is not for typing into.
const LONGEST_NOTATION: usize = 400;
const MOST_LINES: usize = 12;

impl Form<'_> {
    pub(super) fn flag(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let state = slot.value.as_bool().filter(|_| !self.is_mixed(&slot.path, slot.value));
        if check_box(ui, self.id(ui, slot), rect, &slot.name, state) {
            self.set(slot, state != Some(true));
        }
    }

    pub(super) fn number(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let is_mixed = self.is_mixed(&slot.path, slot.value);
        let number = Number { is_mixed, ..number_for(slot, self.id(ui, slot), &slot.name, slot.value) };
        number.show(ui, rect).into_iter().for_each(|new| self.set(slot, written(slot, new)));
    }

    pub(super) fn vector(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        const GAP: f32 = 3.0;
        let numbers = slot.value.as_list().unwrap_or_default();
        let width = (rect.width() + GAP) / numbers.len().max(1) as f32;
        for (axis, (value, letter)) in numbers.iter().zip(["X", "Y", "Z", "W"]).enumerate() {
            let (left, name) = (rect.left() + width * axis as f32, format!("{} {letter}", slot.name));
            let number = Number {
                is_mixed: self.is_mixed(&slot.path.child(axis), value),
                color: Some(theme::AXES[axis]).filter(|_| numbers.len() < 4),
                ..number_for(slot, self.id(ui, slot).with(axis), &name, value)
            };
            if let Some(new) =
                number.show(ui, rect.with_min_x(left.round()).with_max_x((left + width - GAP).round()))
            {
                let (path, otherwise) = (slot.path.clone(), slot.value.clone());
                self.changes.push(Change::SetAxis { path, axis, value: written(slot, new), otherwise });
            }
        }
    }

    pub(super) fn text(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let (is_mixed, id) = (self.is_mixed(&slot.path, slot.value), self.id(ui, slot));
        let text = slot.value.as_str().filter(|_| !is_mixed).unwrap_or_default();
        let has_lines = text.contains('\n') || slot.label == "Text";
        let field = TextField {
            has_lines,
            hint: if is_mixed { "—" } else { "" },
            ..TextField::new(id, &slot.name, text)
        };
        // One that has lines grows downwards, by as much as it did in the frame before.
        let height = ui
            .ctx()
            .read_response(id)
            .filter(|_| has_lines)
            .map_or(0.0, |it| it.rect.height())
            .max(rect.height());
        let shown = height.min(rect.height() * MOST_LINES as f32);
        ui.add_space(shown - rect.height());
        let mut within = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        within.shrink_clip_rect(rect.with_max_y(rect.top() + shown));
        field.show(&mut within, rect).into_iter().for_each(|new| self.set(slot, new));
    }

    /// A type with a notation of its own, such as `"50%"` or `[4, 8]`. Quotes may be left out.
    pub(super) fn notation(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let is_plain = |text: &&str| parse_json(text.as_bytes()).is_err();
        let text = slot.value.as_str().filter(is_plain).map_or_else(|| slot.value.to_string(), str::to_owned);
        if text.len() > LONGEST_NOTATION {
            paint_text(
                ui,
                rect.with_min_x(rect.left() + 7.0),
                &slot.value.describe(),
                theme::BODY,
                theme::FAINT,
            );
            return;
        }
        let is_mixed = self.is_mixed(&slot.path, slot.value);
        let (text, hint) = if is_mixed { ("", "—") } else { (text.as_str(), "") };
        if let Some(typed) =
            (TextField { hint, ..TextField::new(self.id(ui, slot), &slot.name, text) }).show(ui, rect)
        {
            self.set(
                slot,
                parse_json(typed.as_bytes()).map_or_else(|_| typed.trim().into(), |parsed| parsed.value),
            );
        }
    }
}

fn number_for<'a>(slot: &Slot, id: Id, name: &'a str, value: &Value) -> Number<'a> {
    /// Stands in for zero in a field that must be above it.
    const LEAST: f64 = 0.001;
    let (limits, value) = (slot.limits, value.as_f64().unwrap_or_default());
    let (is_whole, least, most) = match slot.info.kind {
        Kind::Int { min, max } => {
            (true, (min as f64).max(i64::MIN as f64), (max as f64).min(i64::MAX as f64))
        }
        _ => (false, f32::MIN.into(), f32::MAX.into()),
    };
    let min = limits.min
        + if !limits.above_min {
            0.0
        } else if is_whole {
            1.0
        } else {
            LEAST
        };
    let is_angle = slot.unit == "degrees" || matches!(slot.info.kind, Kind::Rotation);
    let speed = match (is_whole, is_angle || slot.unit == "px") {
        (true, _) => 0.1,
        (_, true) => 0.5,
        _ => (value.abs() / 500.0).max(0.01),
    };
    let (unit, max) = (if is_angle { "°" } else { slot.unit }, limits.max.min(most));
    Number { is_whole, range: min.max(least).min(max)..=max, speed, unit, ..Number::new(id, name, value) }
}

fn written(slot: &Slot, number: f64) -> Value {
    if matches!(slot.info.kind, Kind::Int { .. }) { (number as i64).into() } else { number.into() }
}
