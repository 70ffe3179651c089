//! A styled text that has been laid out.

use glam::Vec2;
use wigeon_core::Color;
use wigeon_core::math::Rect;

use crate::{Font, GlyphId, Layout, LayoutOptions, Line, Styled};

/// A text with all that it takes to draw it. Lengths are in ems from its top left corner, +Y up.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// What it says. After a change, [`lay_out`](Self::lay_out) must follow.
    pub styled: Styled,
    layout: Layout,
}

/// One glyph of a [`Block`].
#[derive(Clone, Copy, Debug)]
pub struct InkedGlyph<'a> {
    /// Its place in `font`.
    pub id: GlyphId,
    /// Whose glyph it is.
    pub font: &'a Font,
    /// The index of that font's handle.
    pub font_index: u32,
    /// The left end of its line's baseline.
    pub line_origin: Vec2,
    /// Its origin.
    pub position: Vec2,
    /// Its em.
    pub size: f32,
    /// Its span's colour, if that has one.
    pub color: Option<Color>,
}

impl Block {
    /// Shapes and places the text.
    pub fn lay_out(&mut self, options: &LayoutOptions) {
        let Styled { text, runs, faces, fallbacks, .. } = &self.styled;
        match faces.split_first() {
            Some((main, others)) => {
                self.layout.set_runs(
                    &main.1,
                    others.iter().map(|face| &*face.1),
                    *fallbacks,
                    text,
                    runs,
                    options,
                );
            }
            None => self.layout = Layout::default(),
        }
    }

    /// The characters that are shown. The layout's offsets are into these.
    pub fn text(&self) -> &str {
        self.styled.text()
    }

    /// Its lines, size and carets.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Every glyph, in reading order.
    pub fn glyphs(&self) -> impl Iterator<Item = InkedGlyph<'_>> {
        let Styled { runs, inks, faces, .. } = &self.styled;
        self.layout.lines().iter().flat_map(move |line| {
            self.layout.glyphs()[line.glyphs.clone()].iter().map(move |glyph| InkedGlyph {
                id: glyph.id,
                font: &faces[glyph.font].1,
                font_index: faces[glyph.font].0,
                line_origin: line.origin,
                position: glyph.position,
                size: runs[glyph.run].size,
                color: inks[glyph.run].color,
            })
        })
    }

    /// The bars under the spans that are underlined, each with its span's colour.
    pub fn underlines(&self) -> impl Iterator<Item = (Rect, Option<Color>)> {
        let Styled { runs, inks, faces, .. } = &self.styled;
        let of_line = move |line: &Line| {
            let stretches = self.layout.glyphs()[line.glyphs.clone()]
                .chunk_by(|one, next| (one.run, one.is_right_to_left) == (next.run, next.is_right_to_left));
            let baseline = line.origin.y;
            stretches.filter(move |glyphs| inks[glyphs[0].run].underline).map(move |glyphs| {
                let (run, ink) = (runs[glyphs[0].run], inks[glyphs[0].run]);
                let metrics = faces[run.font].1.metrics();
                let left = glyphs.iter().map(|glyph| glyph.left).fold(f32::INFINITY, f32::min);
                let corner = Vec2::new(left, baseline - metrics.underline_depth * run.size);
                let width = glyphs.iter().map(|glyph| glyph.advance).sum();
                (
                    Rect::new(corner, corner + Vec2::new(width, -metrics.underline_thickness * run.size)),
                    ink.color,
                )
            })
        };
        self.layout.lines().iter().flat_map(of_line)
    }
}
