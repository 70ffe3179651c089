//! Turns a run of characters into glyphs and advances, with harfrust.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use harfrust::{Buffer, BufferFlags, Direction, ShapeOptions, ShapePlan, ShaperFont};
use parking_lot::Mutex;

use crate::font::PLACEHOLDER_ADVANCE;
use crate::{Font, GlyphId};

/// Spaces from one tab stop to the next.
const TAB_SPACES: f32 = 4.0;

/// A font, and those that are tried in turn for what it lacks.
#[derive(Clone, Copy)]
pub(crate) struct Fonts<'a> {
    pub(crate) main: &'a Font,
    pub(crate) fallbacks: &'a [&'a Font],
}

/// A glyph of a shaped run.
#[derive(Clone, Copy)]
pub(crate) struct Shaped {
    pub(crate) id: GlyphId,
    pub(crate) font: usize,
    /// Byte offset in the run of the first character it stands for.
    pub(crate) cluster: usize,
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

/// A font's shaping plans, one per script: making one costs more than shaping a sentence.
#[derive(Default)]
pub(crate) struct Plans(Mutex<Vec<Arc<ShapePlan>>>);

impl Plans {
    fn for_text(&self, face: &harfrust::Font, text: &Buffer) -> Arc<ShapePlan> {
        let mut plans = self.0.lock();
        plans.iter().find(|plan| plan.script() == text.script()).cloned().unwrap_or_else(|| {
            let plan = Arc::new(ShapePlan::new(face, text.direction(), text.script(), None, &[]));
            plans.push(plan.clone());
            plan
        })
    }
}

/// Reusable buffers, and the last run shaped with them.
#[derive(Default)]
pub(crate) struct Shaper {
    buffer: Buffer,
    /// In reading order.
    pub(crate) glyphs: Vec<Shaped>,
    pub(crate) is_right_to_left: bool,
}

impl Shaper {
    pub(crate) fn width(&self) -> f32 {
        self.glyphs.iter().fold(0.0, |pen, glyph| glyph.advance(pen))
    }

    /// Shapes `text` in the script and direction of its first letter.
    pub(crate) fn shape(&mut self, fonts: Fonts<'_>, text: &str) {
        self.glyphs.clear();
        self.is_right_to_left = self.push_run(fonts, 0, text, 0..text.len());
        for glyph in self.glyphs.iter_mut().filter(|glyph| glyph.is_missing()) {
            fonts.main.report_missing(text.get(glyph.cluster..).unwrap_or_default());
            (glyph.offset, glyph.advance) = (Vec2::ZERO, PLACEHOLDER_ADVANCE);
        }
    }

    /// Adds `run` in font number `choice`, with what that lacks in the later ones.
    /// Returns whether the run reads from right to left.
    fn push_run(&mut self, fonts: Fonts<'_>, choice: usize, text: &str, run: Range<usize>) -> bool {
        let first = self.glyphs.len();
        let is_right_to_left = self.push_glyphs(fonts, choice, text, run.clone());
        if choice == fonts.fallbacks.len() || !self.glyphs[first..].iter().any(Shaped::is_missing) {
            return is_right_to_left;
        }
        // By whole clusters, so that a letter and its accent come from one font.
        let tried = self.glyphs.split_off(first);
        let mut lacking_from = None;
        for cluster in tried.chunk_by(|a, b| a.cluster == b.cluster) {
            if cluster.iter().any(Shaped::is_missing) {
                lacking_from.get_or_insert(cluster[0].cluster);
                continue;
            }
            if let Some(start) = lacking_from.take() {
                self.push_run(fonts, choice + 1, text, start..cluster[0].cluster.max(start));
            }
            self.glyphs.extend_from_slice(cluster);
        }
        if let Some(start) = lacking_from {
            self.push_run(fonts, choice + 1, text, start..run.end);
        }
        is_right_to_left
    }

    fn push_glyphs(&mut self, fonts: Fonts<'_>, choice: usize, text: &str, run: Range<usize>) -> bool {
        let font = choice.checked_sub(1).map_or(fonts.main, |fallback| fonts.fallbacks[fallback]);
        let (buffer, first) = (&mut self.buffer, self.glyphs.len());
        buffer.clear();
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        for (offset, character) in text[run.clone()].char_indices() {
            let cluster = (run.start + offset) as u32;
            match character {
                '\t' => buffer.push(u32::from(' '), cluster),
                _ if character.is_control() => {}
                _ => buffer.push(u32::from(character), cluster),
            }
        }
        buffer.guess_segment_properties();
        let is_right_to_left = buffer.direction() == Direction::RightToLeft;
        let plan = font.plans.for_text(&font.face, buffer);
        let options = ShapeOptions::new().plan(Some(&plan));
        let face = ShaperFont::new(&font.face);
        harfrust::shape(&face, buffer, options).expect("the plan was made for this buffer");

        let em = f32::from(font.units_per_em());
        let shaped = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        self.glyphs.extend(shaped.map(|(info, position)| Shaped {
            id: GlyphId(info.glyph_id),
            font: choice,
            cluster: info.cluster as usize,
            offset: Vec2::new(position.x_offset as f32, position.y_offset as f32) / em,
            advance: position.x_advance as f32 / em,
            is_tab: text.as_bytes().get(info.cluster as usize) == Some(&b'\t'),
        }));
        if is_right_to_left {
            self.glyphs[first..].reverse();
        }
        // Some fonts, the default one too, class these as marks, which would pile onto their neighbours.
        for cluster in self.glyphs[first..].chunk_by_mut(|a, b| a.cluster == b.cluster) {
            let glyph = &mut cluster[0];
            if glyph.advance == 0.0 && text[glyph.cluster..].starts_with(is_spacing_accent) {
                (glyph.offset, glyph.advance) =
                    (Vec2::ZERO, face.glyph_h_advance(glyph.id.0.into()) as f32 / em);
            }
        }
        is_right_to_left
    }
}

/// Whether it looks like an accent but stands by itself, as a backquote or the ʻ of Hawaiʻi does.
fn is_spacing_accent(character: char) -> bool {
    matches!(character, '`' | '¨' | '´' | '¸' | '\u{2b9}'..='\u{2ff}' | '\u{374}'..='\u{385}' | '\u{1fbd}'..='\u{1ffe}')
}
