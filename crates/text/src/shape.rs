//! Turns a run of characters into glyphs and advances, with harfrust.

use std::sync::Arc;

use glam::Vec2;
use harfrust::{Buffer, BufferFlags, Direction, ShapeOptions, ShapePlan, ShaperFont};
use parking_lot::Mutex;

use crate::font::PLACEHOLDER_ADVANCE;
use crate::{Font, GlyphId};

/// Spaces from one tab stop to the next.
const TAB_SPACES: f32 = 4.0;

/// A glyph of a shaped run.
#[derive(Clone, Copy)]
pub(crate) struct Shaped {
    pub(crate) id: GlyphId,
    /// Byte offset in the run of the first character it stands for.
    pub(crate) cluster: usize,
    pub(crate) offset: Vec2,
    advance: f32,
    is_tab: bool,
}

impl Shaped {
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

    /// Shapes `text` as one run, in the script and direction of its first letter.
    pub(crate) fn shape(&mut self, font: &Font, text: &str) {
        let buffer = &mut self.buffer;
        self.glyphs.clear();
        buffer.clear();
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        for (offset, character) in text.char_indices() {
            match character {
                '\t' => buffer.push(u32::from(' '), offset as u32),
                _ if character.is_control() => {}
                _ => buffer.push(u32::from(character), offset as u32),
            }
        }
        buffer.guess_segment_properties();
        self.is_right_to_left = buffer.direction() == Direction::RightToLeft;
        let plan = font.plans.for_text(&font.face, buffer);
        let options = ShapeOptions::new().plan(Some(&plan));
        harfrust::shape(&ShaperFont::new(&font.face), buffer, options)
            .expect("the plan was made for this buffer");

        let em = f32::from(font.units_per_em());
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let cluster = info.cluster as usize;
            let mut glyph = Shaped {
                id: GlyphId(info.glyph_id),
                cluster,
                offset: Vec2::new(position.x_offset as f32, position.y_offset as f32) / em,
                advance: position.x_advance as f32 / em,
                is_tab: text.as_bytes().get(cluster) == Some(&b'\t'),
            };
            if glyph.id == GlyphId::MISSING {
                font.report_missing(text.get(cluster..).unwrap_or_default());
                (glyph.offset, glyph.advance) = (Vec2::ZERO, PLACEHOLDER_ADVANCE);
            }
            self.glyphs.push(glyph);
        }
        if self.is_right_to_left {
            self.glyphs.reverse();
        }
    }
}
