//! Fields that give a new value only when a person has entered one.
//!
//! egui's own write to the value that they are lent, and may clamp or round it merely by showing it.

use std::ops::{Range, RangeInclusive};

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Color32, CursorIcon, Id, Key, Margin, Rect, Role, Sense, TextEdit, Ui, WidgetInfo, vec2};

use super::{paint_text, text_width};
use crate::theme;

/// What has been typed, and the pass in which it was last seen.
#[derive(Clone, Default)]
struct Draft(String, u64);

pub(crate) struct TextField<'a> {
    pub(crate) id: Id,
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
    /// Shown while it is empty.
    pub(crate) hint: &'a str,
    /// Then Shift+Enter starts a new line.
    pub(crate) has_lines: bool,
}

impl<'a> TextField<'a> {
    pub(crate) fn new(id: Id, name: &'a str, text: &'a str) -> Self {
        Self { id, name, text, hint: "", has_lines: false }
    }

    /// Starts typing into the field `id`, with these letters selected.
    pub(crate) fn focus(ctx: &egui::Context, id: Id, letters: Range<usize>) {
        ctx.memory_mut(|memory| memory.request_focus(id));
        let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(letters.start), CCursor::new(letters.end))));
        state.store(ctx, id);
    }

    /// Gives the text once the field is left, unless that was by Escape or the text is the same.
    pub(crate) fn show(self, ui: &mut Ui, rect: Rect) -> Option<String> {
        let mut text = draft(ui, self.id).unwrap_or_else(|| self.text.into());
        let edit = match self.has_lines {
            true => TextEdit::multiline(&mut text)
                .desired_rows(1)
                .return_key(egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter)),
            false => TextEdit::singleline(&mut text).align(Align2::LEFT_CENTER),
        };
        let hint = egui::RichText::new(self.hint).color(theme::FAINT);
        let edit =
            edit.id(self.id).hint_text(hint).margin(Margin::symmetric(6, 2)).desired_width(rect.width());
        let response = ui.place(rect, edit).accessible_name(self.name);
        if self.has_lines
            && response.has_focus()
            && ui.input(|it| it.key_pressed(Key::Enter) && !it.modifiers.shift)
        {
            response.surrender_focus();
        }
        if ui.memory(|memory| memory.has_focus(self.id)) {
            let pass = ui.ctx().cumulative_pass_nr();
            ui.data_mut(|data| data.insert_temp(self.id.with("draft"), Draft(text, pass)));
            return None;
        }
        ui.data_mut(|data| data.remove::<Draft>(self.id.with("draft")));
        (text != self.text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
    }
}

/// One that was left behind when its field went away is forgotten.
fn draft(ui: &Ui, id: Id) -> Option<String> {
    let Draft(text, pass) = ui.data(|data| data.get_temp(id.with("draft")))?;
    (pass + 1 >= ui.ctx().cumulative_pass_nr()).then_some(text)
}

/// A number to drag or to type. Sums such as `2 * 1.5 + 1` are worked out.
pub(crate) struct Number<'a> {
    pub(crate) id: Id,
    pub(crate) name: &'a str,
    pub(crate) value: f64,
    /// Whether other selected entities have another value.
    pub(crate) is_mixed: bool,
    pub(crate) is_whole: bool,
    /// What is entered is brought within it. If it is narrow, the field is a slider too.
    pub(crate) range: RangeInclusive<f64>,
    /// For each point of a drag.
    pub(crate) speed: f64,
    pub(crate) unit: &'a str,
    /// For a stripe at its left.
    pub(crate) color: Option<Color32>,
}

impl<'a> Number<'a> {
    pub(crate) fn new(id: Id, name: &'a str, value: f64) -> Self {
        Self {
            id,
            name,
            value,
            is_mixed: false,
            is_whole: false,
            range: f64::MIN..=f64::MAX,
            speed: 0.01,
            unit: "",
            color: None,
        }
    }

    pub(crate) fn show(self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        let exact = if self.is_mixed { String::new() } else { self.value.to_string() };
        let (has_focus, has_draft) =
            (ui.memory(|memory| memory.has_focus(self.id)), draft(ui, self.id).is_some());
        if !has_focus && !has_draft {
            return self.dragged(ui, rect).map(|value| self.fit(value)).filter(|&value| value != self.value);
        }
        if !has_draft {
            TextField::focus(ui.ctx(), self.id, 0..exact.len());
        }
        let typed = TextField::new(self.id, self.name, &exact).show(ui, rect)?;
        sum(&typed.replace(',', ".").replace(char::is_whitespace, ""))
            .filter(|it| it.is_finite())
            .map(|it| self.fit(it))
    }

    fn fit(&self, value: f64) -> f64 {
        let value = if self.is_whole { value.round() } else { value };
        value.clamp(*self.range.start(), *self.range.end()) + 0.0
    }

    fn dragged(&self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        let response = ui
            .interact(rect, self.id, Sense::click_and_drag())
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        let shown = if self.is_mixed {
            "—".into()
        } else {
            short(self.value, |text| text_width(ui, text, theme::BODY) <= rect.width() - 9.0)
        };
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(shown.clone()),
            ..WidgetInfo::labeled(Role::SpinButton, true, self.name)
        });
        let span = self.range.end() - self.range.start();
        let is_slider = span <= 1000.0 && span > 0.0 && !self.is_whole;
        self.paint(
            ui,
            &response,
            &shown,
            is_slider.then(|| ((self.value - self.range.start()) / span) as f32),
        );
        if response.clicked() {
            response.request_focus();
            ui.ctx().request_repaint();
        }
        if !response.dragged() {
            return None;
        }

        // The unrounded value is kept through the drag, or a slow one would get nowhere.
        let is_fine = ui.input(|input| input.modifiers.shift);
        let speed = if is_slider { span / f64::from(rect.width().max(100.0)) } else { self.speed }
            * if is_fine { 0.1 } else { 1.0 };
        let kept =
            ui.data(|data| data.get_temp(self.id.with("precise"))).filter(|_| !response.drag_started());
        let moved = kept.unwrap_or(self.value) + f64::from(response.drag_delta().x) * speed;
        let precise = moved.clamp(*self.range.start(), *self.range.end());
        ui.data_mut(|data| data.insert_temp(self.id.with("precise"), precise));
        let steps = 10_f64.powf((-speed.log10()).ceil().max(0.0));
        (response.drag_delta().x != 0.0).then(|| (precise * steps).round() / steps)
    }

    fn paint(&self, ui: &Ui, response: &egui::Response, shown: &str, share: Option<f32>) {
        let (rect, painter) = (response.rect, ui.painter());
        painter.rect_filled(rect, theme::RADIUS, theme::WELL);
        if let Some(share) = share.filter(|_| !self.is_mixed) {
            let filled = rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0));
            painter.with_clip_rect(filled).rect_filled(
                rect,
                theme::RADIUS,
                theme::SELECTED.gamma_multiply(0.7),
            );
        }
        if let Some(color) = self.color {
            painter.with_clip_rect(rect.with_max_x(rect.left() + 3.0)).rect_filled(
                rect,
                theme::RADIUS,
                color,
            );
        }
        if response.hovered() || response.dragged() {
            painter.rect_stroke(rect, theme::RADIUS, (1.0, theme::HOVERED), egui::StrokeKind::Inside);
        }
        let inside = rect.shrink2(vec2(2.0, 0.0)).with_min_x(rect.left() + 7.0);
        let end = inside.left() + paint_text(ui, inside, shown, theme::BODY, theme::TEXT);
        let unit_start = rect.right() - 6.0 - text_width(ui, self.unit, theme::SMALL);
        if unit_start > end + 4.0 {
            paint_text(ui, rect.with_min_x(unit_start), self.unit, theme::SMALL, theme::FAINT);
        }
    }
}

/// With as many decimals as fit, up to about four digits.
fn short(value: f64, fits: impl Fn(&str) -> bool) -> String {
    let size = value.abs();
    if size >= 1e7 || size < 1e-4 && size > 0.0 {
        return format!("{value:.1e}");
    }
    let most = if size < 0.01 { 4 } else { 3 - (size.log10().max(0.0) as usize).min(2) };
    let rounded =
        |decimals: usize| (format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0).to_string();
    (0..=most).rev().map(rounded).find(|text| fits(text)).unwrap_or_else(|| rounded(0))
}

/// Numbers joined by `+`, `-`, `*` and `/`, with no spaces or brackets.
fn sum(text: &str) -> Option<f64> {
    const LONGEST: usize = 200;
    let follows_digit = |at: &usize| text[..*at].ends_with(|it: char| it.is_ascii_digit() || it == '.');
    let last = |signs: [char; 2]| text.rmatch_indices(signs).map(|(at, _)| at).find(follows_digit);
    let Some(at) = last(['+', '-']).or_else(|| last(['*', '/'])).filter(|_| text.len() < LONGEST) else {
        return text.parse().ok();
    };
    let (left, right) = (sum(&text[..at])?, sum(&text[at + 1..])?);
    let exact = match &text[at..=at] {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        _ => left / right,
    };
    // So that 0.1 + 0.2 is saved as 0.3.
    format!("{exact:.12e}").parse().ok()
}
