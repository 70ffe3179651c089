//! Turns a line of characters into glyphs and advances, with harfrust.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use harfrust::{Buffer, BufferFlags, Direction, Script, ShapeOptions, ShapePlan, ShaperFont, Tag};
use parking_lot::Mutex;

use crate::font::PLACEHOLDER_ADVANCE;
use crate::itemize::{Item, Levels, itemize};
use crate::{Font, GlyphId, Run};

/// Spaces from one tab stop to the next.
const TAB_SPACES: f32 = 4.0;
const SOFT_HYPHEN: char = '\u{ad}';

/// A text, and what it is set in.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    /// At least one.
    pub(crate) runs: &'a [Run],
    pub(crate) fonts: &'a [&'a Font],
    /// How many of the first fonts are tried in turn for what a run's own lacks.
    pub(crate) fallbacks: usize,
}

impl Source<'_> {
    /// The font to try after `tried`, for an item whose own font is `own`.
    fn next_font(&self, own: usize, tried: usize) -> Option<usize> {
        (if tried == own { 0 } else { tried + 1 }..self.fallbacks).find(|&font| font != own)
    }
}

/// A glyph of a shaped line.
#[derive(Clone, Copy)]
pub(crate) struct Shaped {
    pub(crate) id: GlyphId,
    pub(crate) font: usize,
    /// Byte offset in the text of the first character it stands for.
    pub(crate) cluster: usize,
    pub(crate) level: u8,
    pub(crate) offset: Vec2,
    advance: f32,
    is_tab: bool,
}

impl Shaped {
    fn is_missing(&self) -> bool {
        self.id == GlyphId::MISSING
    }

    /// Where the pen is after this glyph, if it was `pen` from the start of the line before it.
    pub(crate) fn advance(&self, pen: f32) -> f32 {
        let stop = self.advance * TAB_SPACES;
        // The nudge sends a pen that rounding left just short of a stop on to the next.
        if self.is_tab && stop > 0.0 {
            ((pen / stop + 1e-3).floor() + 1.0) * stop
        } else {
            pen + self.advance
        }
    }
}

/// A font's shaping plans, by script and direction: making one costs more than shaping a sentence.
#[derive(Default)]
pub(crate) struct Plans(Mutex<Vec<Arc<ShapePlan>>>);

impl Plans {
    fn for_text(&self, face: &harfrust::Font, text: &Buffer) -> Arc<ShapePlan> {
        let (mut plans, script, direction) = (self.0.lock(), text.script(), text.direction());
        let known = plans.iter().find(|plan| (plan.script(), plan.direction()) == (script, direction));
        known.cloned().unwrap_or_else(|| {
            let plan = Arc::new(ShapePlan::new(face, direction, script, None, &[]));
            plans.push(plan.clone());
            plan
        })
    }
}

/// Reusable buffers, and the last line shaped with them.
#[derive(Default)]
pub(crate) struct Shaper {
    buffer: Buffer,
    items: Vec<Item>,
    line: Range<usize>,
    /// In reading order.
    pub(crate) glyphs: Vec<Shaped>,
}

impl Shaper {
    pub(crate) fn width(&self) -> f32 {
        self.glyphs.iter().fold(0.0, |pen, glyph| glyph.advance(pen))
    }

    /// Shapes `line`, a part of the paragraph that has these `levels`.
    pub(crate) fn shape(&mut self, source: Source<'_>, levels: &Levels, line: Range<usize>) {
        self.glyphs.clear();
        itemize(source.text, line.clone(), source.runs, levels, &mut self.items);
        self.line = line;
        for index in 0..self.items.len() {
            let (item, first) = (self.items[index].clone(), self.glyphs.len());
            self.push_part(source, &item, item.font, item.text.clone());
            for glyph in self.glyphs[first..].iter_mut().filter(|glyph| glyph.is_missing()) {
                source.fonts[item.font].report_missing(source.text.get(glyph.cluster..).unwrap_or_default());
                (glyph.offset, glyph.advance) = (Vec2::ZERO, PLACEHOLDER_ADVANCE * item.size);
            }
        }
    }

    /// Adds `part` of an item in font number `font`, with what that lacks in the later ones.
    fn push_part(&mut self, source: Source<'_>, item: &Item, font: usize, part: Range<usize>) {
        let first = self.glyphs.len();
        self.push_glyphs(source, item, font, part.clone());
        let is_whole = !self.glyphs[first..].iter().any(Shaped::is_missing);
        let Some(next) = source.next_font(item.font, font).filter(|_| !is_whole) else { return };
        // By whole clusters, so that a letter and its accent come from one font.
        let tried = self.glyphs.split_off(first);
        let mut lacking_from = None;
        for cluster in tried.chunk_by(|a, b| a.cluster == b.cluster) {
            if cluster.iter().any(Shaped::is_missing) {
                lacking_from.get_or_insert(cluster[0].cluster);
                continue;
            }
            if let Some(start) = lacking_from.take() {
                self.push_part(source, item, next, start..cluster[0].cluster.max(start));
            }
            self.glyphs.extend_from_slice(cluster);
        }
        if let Some(start) = lacking_from {
            self.push_part(source, item, next, start..part.end);
        }
    }

    fn push_glyphs(&mut self, source: Source<'_>, item: &Item, choice: usize, part: Range<usize>) {
        let (text, font) = (source.text, source.fonts[choice]);
        let (buffer, first) = (&mut self.buffer, self.glyphs.len());
        buffer.clear();
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        for (offset, character) in text[part.clone()].char_indices() {
            let cluster = (part.start + offset) as u32;
            match character {
                '\t' => buffer.push(u32::from(' '), cluster),
                SOFT_HYPHEN if wraps_after(text, self.line.end, cluster as usize) => {
                    buffer.push(u32::from('-'), cluster)
                }
                _ if character.is_control() => {}
                _ => buffer.push(u32::from(character), cluster),
            }
        }
        // Arabic letters join across a change of font or size.
        buffer.set_pre_context(&text[self.line.start..part.start]);
        buffer.set_post_context(&text[part.end..self.line.end]);
        let is_right_to_left = item.level % 2 == 1;
        buffer.set_direction(if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.set_script(Script::from_iso15924_tag(Tag::from_u32(item.script.as_iso15924_tag())));
        let plan = font.plans.for_text(&font.face, buffer);
        let options = ShapeOptions::new().plan(Some(&plan));
        let face = ShaperFont::new(&font.face);
        harfrust::shape(&face, buffer, options).expect("the plan was made for this buffer");

        let ems = |units: i32| units as f32 / f32::from(font.units_per_em()) * item.size;
        let shaped = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        self.glyphs.extend(shaped.map(|(info, position)| Shaped {
            id: GlyphId(info.glyph_id),
            font: choice,
            cluster: info.cluster as usize,
            level: item.level,
            offset: Vec2::new(ems(position.x_offset), ems(position.y_offset)),
            advance: ems(position.x_advance),
            is_tab: text.as_bytes().get(info.cluster as usize) == Some(&b'\t'),
        }));
        if is_right_to_left {
            self.glyphs[first..].reverse();
        }
        // Some fonts, the default one too, class these as marks, which would pile onto their neighbours.
        for cluster in self.glyphs[first..].chunk_by_mut(|a, b| a.cluster == b.cluster) {
            let glyph = &mut cluster[0];
            if glyph.advance == 0.0 && text[glyph.cluster..].starts_with(is_spacing_accent) {
                (glyph.offset, glyph.advance) = (Vec2::ZERO, ems(face.glyph_h_advance(glyph.id.0.into())));
            }
        }
    }
}

/// Whether the soft hyphen at `offset` ends a line in the middle of a word.
fn wraps_after(text: &str, line_end: usize, offset: usize) -> bool {
    offset + SOFT_HYPHEN.len_utf8() == line_end
        && text[line_end..].starts_with(|next: char| !next.is_whitespace())
}

/// Whether it looks like an accent but stands by itself, as a backquote or the ʻ of Hawaiʻi does.
fn is_spacing_accent(character: char) -> bool {
    matches!(character, '`' | '¨' | '´' | '¸' | '\u{2b9}'..='\u{2ff}' | '\u{374}'..='\u{385}' | '\u{1fbd}'..='\u{1ffe}')
}
