//! The parts of a control. Painting and the pointer both find them here, so they cannot disagree.
//!
//! One with a caption has that at its left and the control proper at its right, so a column of them lines up.

use wigeon_core::math::{Rect, Vec2};
use wigeon_text::Align;

use super::{Kind, Node};
use crate::state::Caret;
use crate::{Edges, Image};

// In ems.
const CAPTION_GAP: f32 = 1.25;
const SWITCH: Vec2 = Vec2::new(2.2, 1.2);
const READOUT_WIDTH: f32 = 3.0;
const KNOB: f32 = 0.9;
const WELL_PADDING: f32 = 0.55;
const ARROW_WIDTH: f32 = 1.3;
const BAR_HEIGHT: f32 = 0.55;
const GUTTER: f32 = 0.7;

impl Image {
    pub(crate) fn fills_its_box(&self) -> bool {
        self.stretch || self.border != Edges::default() || self.texture.is_empty()
    }
}

impl Node {
    /// The width that the control proper asks for.
    fn control_width(&self, unit: f32) -> f32 {
        let (em, themed) = (self.em(unit), self.look().control_width * unit);
        let widest = self.values.iter().map(|piece| piece.natural.x).fold(0.0, f32::max);
        match self.kind {
            Kind::Button => widest * em,
            Kind::Toggle { .. } => SWITCH.x * em,
            Kind::Slider { .. } | Kind::Progress { .. } | Kind::Field { .. } => themed,
            Kind::Dropdown { .. } => themed.max((widest + 2.0 * WELL_PADDING + ARROW_WIDTH) * em),
            _ => 0.0,
        }
        .ceil()
    }

    pub(super) fn content_size(&self, unit: f32) -> Vec2 {
        let (em, control) = (self.em(unit), self.control_width(unit));
        let gap = if control > 0.0 && !self.caption.is_empty() { CAPTION_GAP * em } else { 0.0 };
        match &self.kind {
            Kind::Image(_, size) => (*size * unit).round(),
            Kind::Progress { .. } if self.caption.is_empty() => Vec2::new(control, (BAR_HEIGHT * em).ceil()),
            kind if kind.has_content() => (self.caption.natural * em + Vec2::new(gap + control, 0.0)).ceil(),
            _ => Vec2::ZERO,
        }
    }

    /// Where the control proper lies. If room is short, it and the caption share what there is.
    pub(crate) fn control(&self, unit: f32) -> Rect {
        let (Rect { min, max }, wanted) = (self.content, self.control_width(unit));
        let left = (max.x - wanted * (self.content.size().x / self.wanted.x).clamp(0.5, 1.0)).round();
        if self.caption.is_empty() { self.content } else { Rect { min: min.with_x(left), max } }
    }

    pub(crate) fn caption_area(&self, unit: f32) -> Rect {
        let control = self.control(unit);
        let right =
            control.min.x - if control.size().x > 0.0 { CAPTION_GAP * self.em(unit) / 2.0 } else { 0.0 };
        Rect { min: self.content.min, max: self.content.max.with_x(right) }
    }

    pub(crate) fn switch(&self, unit: f32) -> Rect {
        let size = (SWITCH * self.em(unit)).round();
        let min = Vec2::new(self.content.max.x - size.x, (self.content.center().y - size.y / 2.0).round());
        Rect { min, max: min + size }
    }

    pub(crate) fn bar(&self, unit: f32) -> Rect {
        if self.caption.is_empty() {
            self.content
        } else {
            band(self.control(unit), BAR_HEIGHT * self.em(unit))
        }
    }

    /// Of a slider: the line that the middle of its knob runs along, as high as the knob.
    pub(crate) fn groove(&self, unit: f32) -> Rect {
        let (em, control) = (self.em(unit), self.control(unit));
        let readout = if self.values.iter().all(|piece| piece.is_empty()) { 0.0 } else { READOUT_WIDTH };
        let ends = Edges([KNOB / 2.0, 0.0, KNOB / 2.0 + readout, 0.0].into()).scaled(em);
        band(ends.inside(control), KNOB * em)
    }

    /// The sunken box of a text field or drop-down.
    pub(crate) fn well(&self, unit: f32) -> Rect {
        if self.caption.is_empty() {
            return self.rect;
        }
        let (control, outset) = (self.control(unit), ((self.content.min.y - self.rect.min.y) * 0.4).round());
        Edges([0.0, -outset, 0.0, -outset].into()).inside(control)
    }

    /// The part of the well that holds text.
    pub(crate) fn well_inside(&self, unit: f32) -> Rect {
        let arrow = if self.is_field() { 0.0 } else { ARROW_WIDTH };
        let sides = if self.caption.is_empty() {
            self.padding(unit).before().x / self.em(unit)
        } else {
            WELL_PADDING
        };
        Edges([sides, 0.0, sides + arrow, 0.0].into()).scaled(self.em(unit)).inside(self.well(unit))
    }

    /// The top left corner of a field's text, when `scroll` ems of it have gone out at the left.
    pub(crate) fn field_corner(&self, scroll: f32, unit: f32) -> Vec2 {
        let (inside, em) = (self.well_inside(unit), self.em(unit));
        let Some(piece) = self.values.first() else { return inside.min };
        let spare = inside.size() - piece.natural * em;
        let x =
            if spare.x < 0.0 { -scroll * em } else { spare.x * Align::Start.share(piece.is_right_to_left()) };
        (inside.min + Vec2::new(x, spare.y / 2.0)).round()
    }

    /// A box of a field's text, in pixels.
    pub(crate) fn in_field(&self, ems: Rect, scroll: f32, unit: f32) -> Rect {
        let (corner, scale) = (self.field_corner(scroll, unit), Vec2::new(1.0, -1.0) * self.em(unit));
        Rect::new((corner + ems.min * scale).round(), (corner + ems.max * scale).round())
    }

    /// A field's caret, in ems of its text.
    pub(crate) fn caret_in_text(&self, caret: &Caret) -> Rect {
        let offset =
            if self.kind == (Kind::Field { shows_hint: true }) { 0 } else { caret.at + caret.preedit_at };
        self.values
            .first()
            .map(|piece| piece.block.layout().caret(piece.block.text(), offset))
            .unwrap_or_default()
    }

    /// The byte of a field's text that is nearest to `point`.
    pub(crate) fn offset_at(&self, point: Vec2, scroll: f32, unit: f32) -> usize {
        let along = (point.x - self.field_corner(scroll, unit).x) / self.em(unit);
        let piece = self.values.first().filter(|_| self.kind == Kind::Field { shows_hint: false });
        piece.map_or(0, |piece| piece.block.layout().offset_at(piece.block.text(), Vec2::new(along, 0.0)))
    }

    /// The width that a list keeps for its scrollbar.
    pub(crate) fn gutter(&self, unit: f32) -> f32 {
        if self.is_list() { (GUTTER * self.em(unit)).round() } else { 0.0 }
    }

    /// Of a list that can scroll: its gutter, and the part of that which is the thumb.
    pub(crate) fn scrollbar(&self, unit: f32) -> Option<(Rect, Rect)> {
        let (axis, mut gutter) = (self.axis(), self.rect);
        gutter.min[1 - axis] = gutter.max[1 - axis] - self.gutter(unit);
        let (mut thumb, room) = (gutter, gutter.size()[axis]);
        let length = (room * room / (room + self.reach)).max(self.em(unit)).min(room).round();
        thumb.min[axis] += ((room - length) * self.scrolled(unit) / self.reach).round();
        thumb.max[axis] = thumb.min[axis] + length;
        (self.reach > 0.0).then_some((gutter, thumb))
    }
}

/// The middle of `rect`, this high, on whole pixels.
pub(crate) fn band(rect: Rect, height: f32) -> Rect {
    let height = height.round().max(1.0);
    let top = (rect.center().y - height / 2.0).round();
    Rect { min: rect.min.with_y(top), max: rect.max.with_y(top + height) }
}
