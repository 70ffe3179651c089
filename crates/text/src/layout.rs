//! Breaks text into lines and places its glyphs.

use std::cell::RefCell;
use std::ops::Range;

use glam::Vec2;
use wigeon_core::reflect::Reflect;

use crate::breaks::{paragraphs, wrap};
use crate::itemize::{Levels, run_at, visual_order};
use crate::shape::{Shaper, Source};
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
    /// Against the side on which reading begins: the right for Arabic and Hebrew.
    Start,
    /// Against the other side.
    End,
}

impl Align {
    /// How much of the spare width lies to the left of a line.
    pub fn share(self, is_right_to_left: bool) -> f32 {
        match (self, is_right_to_left) {
            (Self::Left, _) | (Self::Start, false) | (Self::End, true) => 0.0,
            (Self::Center, _) => 0.5,
            _ => 1.0,
        }
    }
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

/// A stretch of text in one style. It begins where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    /// The byte after its last.
    pub end: usize,
    /// Its font's place in the list of fonts.
    pub font: usize,
    /// Its em, in ems of the whole text.
    pub size: f32,
}

impl Run {
    const PLAIN: Self = Self { end: usize::MAX, font: 0, size: 1.0 };
}

/// A glyph and where to draw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedGlyph {
    /// For [`Font::field`].
    pub id: GlyphId,
    /// Whose glyph it is: 0 for the main font, 1 for the first fallback, and so on.
    pub font: usize,
    /// The index of its [`Run`].
    pub run: usize,
    /// Its origin on the baseline, in ems from the box's top left corner; `y` is negative.
    pub position: Vec2,
    /// The left end of the room that it takes on its line.
    pub left: f32,
    /// The width of that room.
    pub advance: f32,
    /// Byte offset in the text of the first character it stands for.
    pub cluster: usize,
    /// Whether it is part of something that reads from right to left.
    pub is_right_to_left: bool,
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
    /// How far it reaches above its baseline.
    pub ascent: f32,
    /// How far it reaches below; positive.
    pub descent: f32,
    /// Whether its paragraph's first letter reads from right to left.
    pub is_right_to_left: bool,
}

/// Positioned glyphs for one text. Keep it and [`set`](Self::set) it again to reuse its buffers.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    glyphs: Vec<PlacedGlyph>,
    lines: Vec<Line>,
    size: Vec2,
}

/// Working memory. It is the thread's, so that a thousand kept layouts do not each hold a shaper.
#[derive(Default)]
struct Scratch {
    shaper: Shaper,
    /// Those of the paragraph at hand.
    levels: Levels,
    wrapped: Vec<Range<usize>>,
    order: Vec<usize>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Layout {
    /// The most fonts in one text. Any more are passed over.
    pub const MOST_FONTS: usize = 32;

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
        self.set_runs(font, fallbacks.iter().copied(), fallbacks.len(), text, &[], options);
    }

    /// Lays out text in several styles. `font` is number 0, and the `others` follow it. What a run's own font
    /// lacks comes from `font`, and then from as many of the others as `fallbacks` says.
    pub(crate) fn set_runs<'a>(
        &mut self,
        font: &'a Font,
        others: impl Iterator<Item = &'a Font>,
        fallbacks: usize,
        text: &str,
        runs: &[Run],
        options: &LayoutOptions,
    ) {
        let mut fonts = [font; Self::MOST_FONTS];
        fonts[1..].iter_mut().zip(others).for_each(|(slot, other)| *slot = other);
        let runs = if runs.is_empty() { &[Run::PLAIN] } else { runs };
        let source = Source { text, runs, fonts: &fonts, fallbacks: (1 + fallbacks).min(Self::MOST_FONTS) };
        let wrap_width = options.wrap_width.filter(|width| width.is_finite()).map(|width| width.max(0.0));
        let max_lines = options.max_lines.map_or(usize::MAX, |lines| lines.max(1) as usize);

        self.glyphs.clear();
        self.lines.clear();
        SCRATCH.with_borrow_mut(|scratch| {
            for paragraph in paragraphs(text).take(max_lines) {
                scratch.levels = Levels::of(text, paragraph.clone());
                let mut next = Some(paragraph.start);
                while let Some(start) = next.filter(|_| self.lines.len() < max_lines) {
                    let width = wrap_width.unwrap_or(f32::INFINITY) + SLACK;
                    next = self.push_lines(scratch, source, start..paragraph.end, width);
                }
            }
        });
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
    fn push_lines(
        &mut self,
        scratch: &mut Scratch,
        source: Source<'_>,
        span: Range<usize>,
        width: f32,
    ) -> Option<usize> {
        scratch.shaper.shape(source, &scratch.levels, span.clone());
        if scratch.shaper.width() <= width {
            self.push_shaped_line(scratch, source, span);
            return None;
        }
        wrap(&scratch.shaper.glyphs, source.text, span, width, &mut scratch.wrapped);
        for index in 0..scratch.wrapped.len() {
            // Shaped afresh: kerning and ligatures must not reach across a break.
            let line = scratch.wrapped[index].clone();
            scratch.shaper.shape(source, &scratch.levels, line.clone());
            if scratch.shaper.width() > width {
                // Without them it no longer fits, so it ends sooner and the lines after it change.
                let mut parts = Vec::new();
                wrap(&scratch.shaper.glyphs, source.text, line.clone(), width, &mut parts);
                if let [first, second, ..] = &parts[..] {
                    scratch.shaper.shape(source, &scratch.levels, first.clone());
                    self.push_shaped_line(scratch, source, first.clone());
                    return Some(second.start);
                }
            }
            self.push_shaped_line(scratch, source, line);
        }
        None
    }

    fn push_shaped_line(&mut self, scratch: &mut Scratch, source: Source<'_>, text: Range<usize>) {
        let (first, shaped) = (self.glyphs.len(), &scratch.shaper.glyphs);
        let main = source.fonts[0].metrics();
        let (mut width, mut ascent, mut descent) = (0.0, main.ascent, main.descent);
        for glyph in shaped {
            let (run, after) = (run_at(source.runs, glyph.cluster), glyph.advance(width));
            let Run { font, size, .. } = source.runs[run];
            let metrics = source.fonts[font].metrics();
            (ascent, descent) = (ascent.max(metrics.ascent * size), descent.max(metrics.descent * size));
            self.glyphs.push(PlacedGlyph {
                id: glyph.id,
                font: glyph.font,
                run,
                position: glyph.offset,
                left: 0.0,
                advance: after - width,
                cluster: glyph.cluster,
                is_right_to_left: glyph.level % 2 == 1,
            });
            width = after;
        }

        visual_order(shaped.len(), |index| shaped[index].level, &mut scratch.order);
        let mut pen = 0.0;
        for index in &scratch.order {
            let glyph = &mut self.glyphs[first + index];
            (glyph.left, glyph.position.x) = (pen, pen + glyph.position.x);
            pen += glyph.advance;
        }
        let (glyphs, is_right_to_left) = (first..self.glyphs.len(), scratch.levels.base % 2 == 1);
        self.lines.push(Line { text, glyphs, origin: Vec2::ZERO, width, ascent, descent, is_right_to_left });
    }

    /// Moves each line to its place in a box `width` wide.
    fn arrange(&mut self, font: &Font, width: f32, options: &LayoutOptions) {
        let metrics = font.metrics();
        let gap = metrics.line_height - metrics.ascent - metrics.descent;
        let (mut baseline, mut descent_above) = (0.0, None);
        for line in &mut self.lines {
            baseline += descent_above
                .map_or(line.ascent, |above: f32| (above + gap + line.ascent) * options.line_spacing);
            descent_above = Some(line.descent);
            line.origin =
                Vec2::new((width - line.width) * options.align.share(line.is_right_to_left), -baseline);
            for glyph in &mut self.glyphs[line.glyphs.clone()] {
                glyph.position += line.origin;
                glyph.left += line.origin.x;
            }
        }
        self.size = Vec2::new(width, baseline + descent_above.unwrap_or_default());
    }
}
