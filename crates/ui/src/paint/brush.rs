//! The strokes that widgets are made of.

use wigeon_core::Color;
use wigeon_core::math::{Rect, Vec2};
use wigeon_text::Align;

use super::Mark;
use crate::Edges;
use crate::style::Look;
use crate::tree::{Piece, is_empty};

/// How far one line of text is shrunk to fit.
const SMALLEST_FIT: f32 = 0.5;

pub(super) struct Brush<'a> {
    pub(super) marks: &'a mut Vec<Mark>,
    pub(super) look: &'a Look,
    pub(super) opacity: f32,
    pub(super) unit: f32,
}

impl Brush<'_> {
    pub(super) fn em(&self) -> f32 {
        self.look.font_size * self.unit
    }

    pub(super) fn radius(&self) -> f32 {
        self.look.corner_radius * self.unit
    }

    /// In whole pixels, and at least one.
    pub(super) fn thin(&self, units: f32) -> f32 {
        (units * self.unit).round().max(1.0)
    }

    pub(super) fn faded(&self, color: Color) -> Color {
        color.with_alpha(color.a * self.opacity)
    }

    pub(super) fn fill(&mut self, rect: Rect, radius: f32, color: Color) {
        self.frame(rect, radius, 0.0, color);
    }

    /// With half circles for ends.
    pub(super) fn pill(&mut self, rect: Rect, color: Color) {
        self.fill(rect, rect.size().min_element() / 2.0, color);
    }

    pub(super) fn frame(&mut self, rect: Rect, radius: f32, stroke: f32, color: Color) {
        if color.a > 0.0 && !is_empty(rect) {
            self.marks.push(Mark::Box { rect, color: self.faded(color), radius, stroke });
        }
    }

    /// The box or picture of the look, and its highlight.
    pub(super) fn background(&mut self, rect: Rect) {
        let look = self.look;
        if look.image.is_empty() {
            self.fill(rect, self.radius(), look.background);
        } else {
            let (texture, color) = (look.image.clone(), self.faded(look.background));
            self.marks.push(Mark::Picture {
                texture,
                rect,
                region: None,
                border: look.image_border,
                pixel_size: self.unit,
                color,
            });
        }
        self.fill(rect, self.radius(), look.highlight);
    }

    pub(super) fn border(&mut self, rect: Rect) {
        if self.look.border_width > 0.0 {
            self.frame(rect, self.radius(), self.thin(self.look.border_width), self.look.border_color);
        }
    }

    /// Joins points, given in ems from `center`. Signs are drawn so, since a theme's font may have none.
    pub(super) fn sign(&mut self, center: Vec2, points: &[[f32; 2]], color: Color) {
        let (em, color) = (self.em(), self.faded(color));
        let place = |point: [f32; 2]| center + Vec2::from(point) * em;
        let lines = points.windows(2).map(|ends| Mark::Line {
            from: place(ends[0]),
            to: place(ends[1]),
            width: 0.095 * em,
            color,
        });
        self.marks.extend(lines);
    }

    pub(super) fn tick(&mut self, center: Vec2, color: Color) {
        self.sign(center, &[[-0.3, 0.02], [-0.09, 0.23], [0.32, -0.23]], color);
    }

    pub(super) fn text_at(&mut self, piece: &Piece, corner: Vec2, em: f32, color: Color) {
        if !piece.is_empty() {
            let (block, outline, outline_color) =
                (piece.block.clone(), self.look.outline, self.look.outline_color);
            self.marks.push(Mark::Text {
                block,
                corner,
                em,
                color: self.faded(color),
                outline,
                outline_color,
            });
        }
    }

    /// Centred in the height of `area`. A translation that is too long for it is made smaller.
    pub(super) fn text(&mut self, piece: &Piece, area: Rect, align: Align, color: Color) {
        let size = piece.block.layout().size();
        let fit = (area.size().x + 1.0) / (size.x * self.em());
        let em = self.em() * if fit < 1.0 { fit.max(SMALLEST_FIT) } else { 1.0 };
        let share = Vec2::new(align.share(piece.is_right_to_left()), 0.5);
        self.text_at(piece, area.min + (area.size() - size * em) * share, em, color);
    }
}

pub(super) fn shrunk(rect: Rect, by: f32) -> Rect {
    Edges::all(by).inside(rect)
}
