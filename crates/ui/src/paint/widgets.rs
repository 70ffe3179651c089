//! What each kind of widget looks like.

use wigeon_core::Color;
use wigeon_core::math::{Ease, Rect, Vec2};
use wigeon_text::Align;

use super::Mark;
use super::brush::{Brush, shrunk};
use crate::state::Caret;
use crate::style::Fade;
use crate::tree::{Kind, Node, band};
use crate::{Edges, Image};

impl Brush<'_> {
    /// All of a widget but what lies in its well.
    pub(super) fn widget(&mut self, node: &Node) {
        let (look, unit) = (self.look, self.unit);
        self.background(node.rect);
        match node.kind {
            Kind::Label => self.text(&node.caption, node.content, look.text_align, look.color),
            Kind::Button if node.values.is_empty() => {
                self.text(&node.caption, node.content, look.text_align, look.color)
            }
            Kind::Button => self.text(&node.caption, node.caption_area(unit), Align::Left, look.color),
            _ => self.text(&node.caption, node.caption_area(unit), look.text_align, look.color),
        }
        match node.kind {
            Kind::Image(ref image, size) => self.image(image, size, node.rect),
            Kind::Button => node
                .values
                .iter()
                .for_each(|detail| self.text(detail, node.control(unit), Align::Right, look.muted_color)),
            Kind::Toggle { .. } => self.switch(node.switch(unit), Ease::QuadInOut.apply(node.amounts[4])),
            Kind::Progress { fraction } => self.bar(node.bar(unit), fraction),
            Kind::Slider { fraction } => self.slider(node, fraction),
            Kind::Field { .. } => self.fill(node.well(unit), self.well_radius(node), look.track),
            Kind::Dropdown { .. } => self.dropdown(node),
            Kind::List { .. } => node
                .scrollbar(unit)
                .into_iter()
                .for_each(|(gutter, thumb)| self.scrollbar(gutter, thumb, node.axis())),
            Kind::Group | Kind::Menu { .. } | Kind::Panel | Kind::Label => {}
        }
        self.border(node.rect);
    }

    fn image(&mut self, image: &Image, natural: Vec2, mut rect: Rect) {
        if !image.fills_its_box() {
            let size = (natural * (rect.size() / natural).min_element()).round();
            rect.min = (rect.center() - size / 2.0).round();
            rect.max = rect.min + size;
        }
        let (texture, color) = (image.texture.clone(), self.faded(image.color));
        self.marks.push(Mark::Picture {
            texture,
            rect,
            region: image.region,
            border: image.border,
            pixel_size: self.unit,
            color,
        });
    }

    fn switch(&mut self, rect: Rect, on: f32) {
        let (mut ground, mut knob_color) = (self.look.track, self.look.muted_color);
        ground.fade_to(&self.look.accent, on);
        knob_color.fade_to(&self.look.track, on);
        self.pill(rect, ground);
        let room = shrunk(rect, (0.18 * self.em()).round());
        let min = room.min + Vec2::X * (room.size().x - room.size().y) * on;
        self.pill(Rect { min, max: min + room.size().y }, knob_color);
    }

    fn bar(&mut self, rect: Rect, fraction: f32) {
        self.pill(rect, self.look.track);
        self.pill(
            Rect { max: rect.max.with_x(rect.min.x + rect.size().x * fraction), ..rect },
            self.look.accent,
        );
    }

    fn slider(&mut self, node: &Node, fraction: f32) {
        let groove = node.groove(self.unit);
        let knob = Vec2::new(groove.min.x + groove.size().x * fraction, groove.center().y);
        let line = band(Edges::symmetric(-groove.size().y / 2.0, 0.0).inside(groove), 0.3 * self.em());
        self.bar(line, (knob.x - line.min.x) / line.size().x);
        self.pill(Rect::from_center_size(knob, Vec2::splat(groove.size().y)), self.look.color);
        let beside = Rect { min: node.content.min.with_x(line.max.x), max: node.content.max };
        node.values
            .iter()
            .for_each(|readout| self.text(readout, beside, Align::Right, self.look.muted_color));
    }

    fn well_radius(&self, node: &Node) -> f32 {
        self.radius() * if node.caption.is_empty() { 1.0 } else { 0.7 }
    }

    fn dropdown(&mut self, node: &Node) {
        let (well, inside) = (node.well(self.unit), node.well_inside(self.unit));
        if !node.caption.is_empty() {
            self.fill(well, self.well_radius(node), self.look.track);
        }
        let arrow = Vec2::new(inside.max.x + 0.85 * self.em(), well.center().y);
        self.sign(arrow, &[[-0.24, -0.1], [0.0, 0.14], [0.24, -0.1]], self.look.muted_color);
    }

    pub(super) fn scrollbar(&mut self, gutter: Rect, thumb: Rect, axis: usize) {
        let slim = |mut rect: Rect| {
            rect.max[1 - axis] -= self.thin(1.0);
            rect.min[1 - axis] = rect.max[1 - axis] - self.thin(0.25 * self.look.font_size);
            rect
        };
        let (gutter, thumb) = (slim(gutter), slim(thumb));
        self.pill(gutter, self.look.track);
        self.pill(thumb, self.look.muted_color.with_alpha(0.5 * self.look.muted_color.a));
    }

    /// Paints the text of a field or drop-down, and gives its clip. With the caret comes whether it is shown.
    pub(super) fn inside_of_well(&mut self, node: &Node, caret: Option<(&Caret, bool)>) -> Option<Rect> {
        match node.kind {
            Kind::Dropdown { chosen } => {
                self.text(node.values.get(chosen)?, node.well_inside(self.unit), Align::Left, self.look.color)
            }
            Kind::Field { shows_hint } => {
                self.field_text(node, if shows_hint { self.look.muted_color } else { self.look.color }, caret)
            }
            _ => return None,
        }
        Some(Edges::symmetric(-self.thin(2.0), 0.0).inside(node.well_inside(self.unit)))
    }

    fn field_text(&mut self, node: &Node, color: Color, caret: Option<(&Caret, bool)>) {
        let Some(piece) = node.values.first() else { return };
        let (unit, accent, scroll) =
            (self.unit, self.look.accent, caret.map_or(0.0, |(caret, _)| caret.scroll));
        let boxes = |range| {
            piece
                .block
                .layout()
                .selection(piece.block.text(), range)
                .into_iter()
                .map(|ems| node.in_field(ems, scroll, unit))
        };
        if let Some((caret, _)) = caret {
            boxes(caret.selection())
                .for_each(|rect| self.fill(rect, 2.0 * unit, accent.with_alpha(0.22 * accent.a)));
        }
        self.text_at(piece, node.field_corner(scroll, unit), self.em(), color);
        let Some((caret, is_shown)) = caret else { return };
        for rect in boxes(caret.at..caret.at + caret.preedit.len()) {
            self.fill(Rect { min: rect.min.with_y(rect.max.y - self.thin(2.0)), ..rect }, 0.0, accent);
        }
        if is_shown {
            let mut bar = band(node.in_field(node.caret_in_text(caret), scroll, unit), 1.1 * self.em());
            bar.min.x -= (self.thin(2.0) / 2.0).floor();
            bar.max.x = bar.min.x + self.thin(2.0);
            self.fill(bar, 0.0, accent);
        }
    }
}
