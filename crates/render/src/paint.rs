//! Turns each kind of component into quads, in its own space.

use wigeon_assets::Assets;
use wigeon_core::Color;
use wigeon_core::math::{Rect, Vec2};
use wigeon_text::{Block, Locale};

use crate::canvas::Figure;
use crate::images::{Glyphs, Textures};
use crate::reports::Reports;
use crate::stream::{Need, Quad};
use crate::{Circle, Line, Rectangle};

/// What painting needs, and where the quads go.
pub(crate) struct Painter {
    pub(crate) assets: Assets,
    pub(crate) textures: Textures,
    pub(crate) glyphs: Glyphs,
    pub(crate) reports: Reports,
    pub(crate) locale: Locale,
    /// Room to lay a text out in.
    pub(crate) block: Block,
    /// What has been painted so far.
    pub(crate) quads: Vec<(Quad, Need)>,
}

impl Painter {
    pub(crate) fn new(assets: Assets, textures: Textures, glyphs: Glyphs, reports: Reports) -> Self {
        let locale = Locale::new(&Default::default(), &assets);
        Self { assets, textures, glyphs, reports, locale, block: Block::default(), quads: Vec::new() }
    }

    /// The quads of `what`, from back to front.
    pub(crate) fn paint(&mut self, what: &(impl Paint + ?Sized)) -> &[(Quad, Need)] {
        self.paint_with(|painter| what.paint(painter))
    }

    pub(crate) fn paint_with(&mut self, paint: impl FnOnce(&mut Self)) -> &[(Quad, Need)] {
        self.quads.clear();
        paint(self);
        &self.quads
    }

    pub(crate) fn shape(
        &mut self,
        bounds: Rect,
        color: Color,
        direction: Vec2,
        corner_radius: f32,
        stroke: f32,
    ) {
        if bounds.size().min_element() > 0.0 {
            self.quads.push((Quad::shape(bounds, color, direction, corner_radius, stroke), Need::EVERYTHING));
        }
    }
}

/// Something that can be drawn.
pub(crate) trait Paint {
    fn layer(&self) -> i16;

    fn paint(&self, painter: &mut Painter);

    /// Whether an asset that it shows has come, gone or changed in this frame.
    fn is_stale(&self, _: &Painter) -> bool {
        false
    }
}

impl Figure {
    pub(crate) fn as_paint(&self) -> &dyn Paint {
        match self {
            Self::Sprite(sprite) => sprite,
            Self::Text(text) => text,
            Self::Line(line) => line,
            Self::Circle(circle) => circle,
            Self::Rectangle(rectangle) => rectangle,
        }
    }
}

impl Paint for Line {
    fn layer(&self) -> i16 {
        self.layer
    }

    fn paint(&self, painter: &mut Painter) {
        let along = self.to - self.from;
        let caps = if self.round_caps { self.width } else { 0.0 };
        let bounds = centred(self.from + along / 2.0, Vec2::new(along.length() + caps, self.width));
        painter.shape(bounds, self.color, along.normalize_or(Vec2::X), caps / 2.0, 0.0);
    }
}

impl Paint for Circle {
    fn layer(&self) -> i16 {
        self.layer
    }

    fn paint(&self, painter: &mut Painter) {
        let bounds = centred(Vec2::ZERO, Vec2::splat(2.0 * self.radius));
        painter.shape(bounds, self.color, Vec2::X, self.radius, self.stroke);
    }
}

impl Paint for Rectangle {
    fn layer(&self) -> i16 {
        self.layer
    }

    fn paint(&self, painter: &mut Painter) {
        painter.shape(
            centred(Vec2::ZERO, self.size.abs()),
            self.color,
            Vec2::X,
            self.corner_radius,
            self.stroke,
        );
    }
}

/// Inside out, and so not drawn, if `size` is negative.
fn centred(center: Vec2, size: Vec2) -> Rect {
    Rect { min: center - size / 2.0, max: center + size / 2.0 }
}
