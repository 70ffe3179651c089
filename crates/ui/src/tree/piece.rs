//! A text of a widget, shaped only when what it says or its room has changed.

use std::sync::Arc;

use wigeon_assets::Assets;
use wigeon_core::math::Vec2;
use wigeon_text::{Align, Block, LayoutOptions, Locale, Styled, Words};

use crate::UiStats;

/// Lengths are in ems, so a change of scale shapes nothing.
#[derive(Default)]
pub(crate) struct Piece {
    pub(crate) block: Arc<Block>,
    /// What it said before. By the next change, the drawings have let go of it.
    spare: Option<Arc<Block>>,
    options: LayoutOptions,
    /// Its size where it need not wrap.
    pub(crate) natural: Vec2,
    /// Its height at the widths that the layout has asked about lately.
    heights: Vec<(f32, f32)>,
}

impl Piece {
    /// Returns whether it has changed.
    pub(crate) fn set(
        &mut self,
        words: &Words,
        align: Align,
        (assets, locale): (&Assets, &Locale),
        scratch: &mut Styled,
        stats: &mut UiStats,
    ) -> bool {
        words.wait(assets);
        scratch.set(words, locale, assets);
        if self.block.styled == *scratch && self.options.align == align {
            return false;
        }
        if Arc::get_mut(&mut self.block).is_none() {
            std::mem::swap(&mut self.block, self.spare.get_or_insert_default());
        }
        std::mem::swap(&mut Arc::make_mut(&mut self.block).styled, scratch);
        self.lay_out(LayoutOptions { align, ..LayoutOptions::default() }, stats);
        self.natural = self.block.layout().size();
        self.heights.clear();
        true
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.block.text().is_empty()
    }

    pub(crate) fn is_right_to_left(&self) -> bool {
        self.block.layout().lines().first().is_some_and(|line| line.is_right_to_left)
    }

    /// Wraps it to `width`, if it is wider.
    pub(crate) fn fit(&mut self, width: f32, stats: &mut UiStats) {
        let wrap_width = self.must_wrap(width).then_some(width);
        if wrap_width != self.options.wrap_width {
            self.lay_out(LayoutOptions { wrap_width, ..self.options }, stats);
        }
    }

    pub(crate) fn size_within(&mut self, width: f32, stats: &mut UiStats) -> Vec2 {
        const MOST_KEPT: usize = 4;
        if !self.must_wrap(width) {
            return self.natural;
        }
        let known = self.heights.iter().find(|known| known.0 == width).map(|known| known.1);
        let height = known.unwrap_or_else(|| {
            self.fit(width, stats);
            self.heights.truncate(MOST_KEPT);
            self.heights.insert(0, (width, self.block.layout().size().y));
            self.heights[0].1
        });
        Vec2::new(width, height)
    }

    fn must_wrap(&self, width: f32) -> bool {
        const ROUNDING: f32 = 0.01;
        self.natural.x > width + ROUNDING
    }

    fn lay_out(&mut self, options: LayoutOptions, stats: &mut UiStats) {
        self.options = options;
        stats.shapings += u64::from(!self.is_empty());
        Arc::make_mut(&mut self.block).lay_out(&options);
    }
}
