//! Breaks text into lines and places its glyphs.

use std::ops::Range;

use glam::Vec2;
use wigeon_core::reflect::Reflect;

use crate::shape::Shaper;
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
}

impl Default for LayoutOptions {
    fn default() -> Self {
        Self { align: Align::Left, wrap_width: None, line_spacing: 1.0 }
    }
}

/// A glyph and where to draw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedGlyph {
    /// For [`Font::field`].
    pub id: GlyphId,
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
        self.glyphs.clear();
        self.lines.clear();
        let wrap_width = options.wrap_width.filter(|width| width.is_finite()).map(|width| width.max(0.0));
        for (start, paragraph) in paragraphs(text) {
            self.shaper.shape(font, paragraph);
            match wrap_width.filter(|width| self.shaped_width() > width + SLACK) {
                None => self.push_shaped_line(start..start + paragraph.len()),
                Some(width) => {
                    self.wrap(paragraph, width + SLACK);
                    for index in 0..self.wrapped.len() {
                        // Shaped afresh: kerning and ligatures must not reach across a break.
                        let line = self.wrapped[index].clone();
                        self.shaper.shape(font, &paragraph[line.clone()]);
                        self.push_shaped_line(start + line.start..start + line.end);
                    }
                }
            }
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

    fn shaped_width(&self) -> f32 {
        self.shaper.glyphs.iter().fold(0.0, |pen, glyph| glyph.advance(pen))
    }

    /// Fills `wrapped` from the shaped paragraph, giving each line as many words as fit.
    fn wrap(&mut self, paragraph: &str, width: f32) {
        let glyphs = &self.shaper.glyphs;
        let mut chances = unicode_linebreak::linebreaks(paragraph).map(|(offset, _)| offset).peekable();
        let trimmed =
            |line: Range<usize>| line.start..line.start + paragraph[line].trim_end_matches(hangs).len();
        self.wrapped.clear();

        let (mut line_start, mut first_glyph, mut pen) = (0, 0, 0.0);
        let mut last_chance = None;
        let mut index = 0;
        while let Some(glyph) = glyphs.get(index) {
            let may_break = index > first_glyph && glyph.cluster > glyphs[index - 1].cluster;
            while let Some(offset) = chances.next_if(|&offset| offset <= glyph.cluster) {
                if offset == glyph.cluster && may_break {
                    last_chance = Some(index);
                }
            }
            pen = glyph.advance(pen);
            let end = glyphs.get(index + 1).map_or(paragraph.len(), |next| next.cluster);
            let may_hang = || paragraph.get(glyph.cluster..end).is_none_or(|text| text.chars().all(hangs));
            if pen > width && !may_hang() {
                // A word longer than the line breaks between characters.
                let cluster_start = || glyphs.partition_point(|other| other.cluster < glyph.cluster);
                let next_line = last_chance.take().unwrap_or_else(cluster_start);
                if next_line > first_glyph && glyphs[next_line].cluster > line_start {
                    self.wrapped.push(trimmed(line_start..glyphs[next_line].cluster));
                    (line_start, first_glyph, pen) = (glyphs[next_line].cluster, next_line, 0.0);
                    index = next_line;
                    continue;
                }
            }
            index += 1;
        }
        self.wrapped.push(trimmed(line_start..paragraph.len()));
    }

    fn push_shaped_line(&mut self, text: Range<usize>) {
        let (first, width) = (self.glyphs.len(), self.shaped_width());
        let mut pen = 0.0;
        for glyph in &self.shaper.glyphs {
            let next = glyph.advance(pen);
            let x = if self.shaper.is_right_to_left { width - next } else { pen };
            let position = glyph.offset + Vec2::new(x, 0.0);
            self.glyphs.push(PlacedGlyph { id: glyph.id, position, cluster: text.start + glyph.cluster });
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

/// Whether a character may hang past the end of a wrapped line.
fn hangs(character: char) -> bool {
    (character.is_whitespace() || character.is_control())
        && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

/// The stretches between explicit line breaks, each with its offset in `text`.
fn paragraphs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let (paragraph, rest) =
            text[start..].split_at(text[start..].find(BREAKS).unwrap_or(text.len() - start));
        let after = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(BREAKS));
        next = after.map(|after| text.len() - after.len());
        Some((start, paragraph))
    })
}
