//! Between places in a text and places in its box, for carets, selections and clicks.
//!
//! Each function takes the text that was laid out. A caret stands between two graphemes, also inside
//! a ligature.

use std::ops::Range;

use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;
use wigeon_core::math::Rect;

use crate::{Layout, Line};

/// The room that one grapheme takes on its line.
struct Cell {
    text: Range<usize>,
    /// The side on which reading it begins, and that on which it ends.
    from: f32,
    to: f32,
}

impl Line {
    fn between(&self, one: f32, other: f32) -> Rect {
        Rect::new(Vec2::new(one, self.origin.y - self.descent), Vec2::new(other, self.origin.y + self.ascent))
    }
}

impl Layout {
    /// The caret before the byte at `offset`: a box with no width, as high as its line. Where the
    /// direction changes, it stands at the end of what comes before.
    pub fn caret(&self, text: &str, offset: usize) -> Rect {
        let Some(line) = self.lines().iter().rfind(|line| line.text.start <= offset) else {
            return Rect::default();
        };
        let cells = self.cells(text, line);
        let before = cells.iter().rfind(|cell| cell.text.end <= offset).map(|cell| cell.to);
        let x = before.or(cells.first().map(|cell| cell.from)).unwrap_or(line.origin.x);
        line.between(x, x)
    }

    /// The byte offset of the caret that is nearest to `point`, in ems from the box's top left corner.
    pub fn offset_at(&self, text: &str, point: Vec2) -> usize {
        let line = self.lines().iter().find(|line| point.y >= line.origin.y - line.descent);
        let Some(line) = line.or(self.lines().last()) else { return 0 };
        let cells = self.cells(text, line);
        let start = cells.first().map(|cell| (cell.text.start, cell.from));
        let stops = start.into_iter().chain(cells.iter().map(|cell| (cell.text.end, cell.to)));
        let nearest =
            stops.min_by(|(_, one), (_, other)| (one - point.x).abs().total_cmp(&(other - point.x).abs()));
        nearest.map_or(line.text.start, |(offset, _)| offset)
    }

    /// The boxes that cover the bytes in `range`: one for each line, and more where directions mix.
    pub fn selection(&self, text: &str, range: Range<usize>) -> Vec<Rect> {
        const TOUCHING: f32 = 1e-3;
        let overlaps = |other: &Range<usize>| other.start.max(range.start) < other.end.min(range.end);
        let mut all = Vec::new();
        for line in self.lines().iter().filter(|line| overlaps(&line.text)) {
            let cells = self.cells(text, line).into_iter().filter(|cell| overlaps(&cell.text));
            let mut boxes: Vec<Rect> = cells.map(|cell| line.between(cell.from, cell.to)).collect();
            boxes.sort_by(|one, other| one.min.x.total_cmp(&other.min.x));
            boxes.dedup_by(|next, kept| {
                let touches = next.min.x <= kept.max.x + TOUCHING;
                *kept = if touches { kept.union(*next) } else { *kept };
                touches
            });
            all.append(&mut boxes);
        }
        all
    }

    /// In reading order. A ligature is shared evenly among its graphemes.
    fn cells(&self, text: &str, line: &Line) -> Vec<Cell> {
        let graphemes = text.get(line.text.clone()).unwrap_or_default().grapheme_indices(true);
        let mut graphemes =
            graphemes.map(|(at, it)| line.text.start + at..line.text.start + at + it.len()).peekable();
        let mut clusters =
            self.glyphs()[line.glyphs.clone()].chunk_by(|a, b| a.cluster == b.cluster).peekable();
        let mut cells = Vec::<Cell>::new();
        while let Some(cluster) = clusters.next() {
            let left = cluster.iter().map(|glyph| glyph.left).fold(f32::INFINITY, f32::min);
            let right = left + cluster.iter().map(|glyph| glyph.advance).sum::<f32>();
            let (from, to) = if cluster[0].is_right_to_left { (right, left) } else { (left, right) };
            let (first, end) = (cells.len(), clusters.peek().map_or(line.text.end, |next| next[0].cluster));
            let own = std::iter::from_fn(|| graphemes.next_if(|grapheme| grapheme.start < end));
            cells.extend(own.map(|text| Cell { text, from, to }));
            let share = (to - from) / (cells.len() - first).max(1) as f32;
            for (index, cell) in cells[first..].iter_mut().enumerate() {
                (cell.from, cell.to) = (from + share * index as f32, from + share * (index + 1) as f32);
            }
            // A conjunct is one grapheme of several clusters.
            if let Some(last) = cells.last_mut() {
                last.to = to;
            }
        }
        cells
    }
}
