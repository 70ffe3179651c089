//! Breaks text into lines and places its glyphs.

use std::ops::Range;

use glam::Vec2;
use wigeon_core::reflect::Reflect;

use crate::breaks::{paragraphs, wrap};
use crate::shape::{Fonts, Shaper};
use crate::{Font, GlyphId};

/// Lets text wrapped to its own measured width stay as it was, despite rounding.
const SLACK: f32 = 1e-3;

/// Where lines sit in the text's box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum Align {
    /// Against the left side.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// Against the right side.
    Right,
}

/// How to lay text out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayoutOptions {
    /// Default: left.
    pub align: Align,
    /// Ems at which lines wrap, and the width of the box. Default: none, and the box fits the text.
    pub wrap_width: Option<f32>,
    /// Multiplies the font's distance between baselines. Default: 1.
    pub line_spacing: f32,
    /// Lines after this many are left out, though never the first. Default: no limit.
    pub max_lines: Option<u32>,
}

impl Default for LayoutOptions {
    fn default() -> Self {
        Self { align: Align::Left, wrap_width: None, line_spacing: 1.0, max_lines: None }
    }
}

/// A glyph and where to draw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedGlyph {
    /// For [`Font::field`].
    pub id: GlyphId,
    /// Whose glyph it is: 0 for the main font, 1 for the first fallback, and so on.
    pub font: usize,
    /// Its origin on the baseline, in ems from the box's top left corner; `y` is negative.
    pub position: Vec2,
    /// Byte offset in the text of the first character it stands for.
    pub cluster: usize,
}

/// One line of a [`Layout`].
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Its bytes in the text, without the line break or the spaces at which it wrapped.
    pub text: Range<usize>,
    /// Its part of [`Layout::glyphs`].
    pub glyphs: Range<usize>,
    /// The left end of its baseline, in ems from the box's top left corner.
    pub origin: Vec2,
    /// In ems.
    pub width: f32,
}

/// Positioned glyphs for one text. Keep it and [`set`](Self::set) it again to reuse its buffers.
#[derive(Default)]
pub struct Layout {
    glyphs: Vec<PlacedGlyph>,
    lines: Vec<Line>,
    size: Vec2,
    shaper: Shaper,
    /// The lines of the paragraph being wrapped.
    wrapped: Vec<Range<usize>>,
}

impl Layout {
    /// Lays `text` out.
    pub fn new(font: &Font, text: &str, options: &LayoutOptions) -> Self {
        let mut layout = Self::default();
        layout.set(font, text, options);
        layout
    }

    /// Lays `text` out in place of what was here.
    pub fn set(&mut self, font: &Font, text: &str, options: &LayoutOptions) {
        self.set_with_fallbacks(font, &[], text, options);
    }

    /// As [`set`](Self::set), taking what `font` lacks from the first of `fallbacks` that has it.
    /// Baselines and the box's height are those of `font` alone.
    pub fn set_with_fallbacks(
        &mut self,
        font: &Font,
        fallbacks: &[&Font],
        text: &str,
        options: &LayoutOptions,
    ) {
        self.glyphs.clear();
        self.lines.clear();
        let wrap_width = options.wrap_width.filter(|width| width.is_finite()).map(|width| width.max(0.0));
        let max_lines = options.max_lines.map_or(usize::MAX, |lines| lines.max(1) as usize);
        for paragraph in paragraphs(text) {
            let mut next = Some(paragraph.start);
            while let Some(start) = next.filter(|_| self.lines.len() < max_lines) {
                next = self.push_lines(
                    Fonts { main: font, fallbacks },
                    text,
                    start..paragraph.end,
                    wrap_width.unwrap_or(f32::INFINITY) + SLACK,
                );
            }
        }
        if let Some(first_left_out) = self.lines.get(max_lines) {
            self.glyphs.truncate(first_left_out.glyphs.start);
            self.lines.truncate(max_lines);
        }
        self.arrange(font, wrap_width.unwrap_or_else(|| self.text_width()), options);
    }

    /// Every glyph, spaces included, line by line in reading order.
    pub fn glyphs(&self) -> &[PlacedGlyph] {
        &self.glyphs
    }

    /// The lines, top first. Empty text has one.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The box in ems: as wide as the wrap width or else the text, and reaching from the first
    /// line's ascent to the last line's descent. Add `(-size.x, size.y) / 2` to centre the text.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The width of the widest line, in ems.
    pub fn text_width(&self) -> f32 {
        self.lines.iter().map(|line| line.width).fold(0.0, f32::max)
    }

    /// Adds the lines of `span`. If it has to stop short, returns where the rest starts.
    fn push_lines(&mut self, fonts: Fonts<'_>, text: &str, span: Range<usize>, width: f32) -> Option<usize> {
        self.shaper.shape(fonts, &text[span.clone()]);
        if self.shaper.width() <= width {
            self.push_shaped_line(span);
            return None;
        }
        wrap(&self.shaper.glyphs, text, span, width, &mut self.wrapped);
        for index in 0..self.wrapped.len() {
            // Shaped afresh: kerning and ligatures must not reach across a break.
            let line = self.wrapped[index].clone();
            self.shaper.shape(fonts, &text[line.clone()]);
            if self.shaper.width() > width {
                // Without them it no longer fits, so it ends sooner and the lines after it change.
                let mut parts = Vec::new();
                wrap(&self.shaper.glyphs, text, line.clone(), width, &mut parts);
                if let [first, second, ..] = &parts[..] {
                    self.shaper.shape(fonts, &text[first.clone()]);
                    self.push_shaped_line(first.clone());
                    return Some(second.start);
                }
            }
            self.push_shaped_line(line);
        }
        None
    }

    fn push_shaped_line(&mut self, text: Range<usize>) {
        let (first, width) = (self.glyphs.len(), self.shaper.width());
        let mut pen = 0.0;
        for glyph in &self.shaper.glyphs {
            let next = glyph.advance(pen);
            let x = if self.shaper.is_right_to_left { width - next } else { pen };
            let position = glyph.offset + Vec2::new(x, 0.0);
            self.glyphs.push(PlacedGlyph {
                id: glyph.id,
                font: glyph.font,
                position,
                cluster: text.start + glyph.cluster,
            });
            pen = next;
        }
        self.lines.push(Line { text, glyphs: first..self.glyphs.len(), origin: Vec2::ZERO, width });
    }

    /// Moves each line to its place in a box `width` wide.
    fn arrange(&mut self, font: &Font, width: f32, options: &LayoutOptions) {
        let metrics = font.metrics();
        let step = metrics.line_height * options.line_spacing;
        let share = match options.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        for (row, line) in self.lines.iter_mut().enumerate() {
            line.origin = Vec2::new((width - line.width) * share, -metrics.ascent - row as f32 * step);
            self.glyphs[line.glyphs.clone()].iter_mut().for_each(|glyph| glyph.position += line.origin);
        }
        self.size = Vec2::new(width, metrics.ascent + (self.lines.len() - 1) as f32 * step + metrics.descent);
    }
}
