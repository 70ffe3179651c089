//! Editing one line of text. It knows nothing of keys or pixels.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::state::Caret;

/// A character can have any number of accents, so the limit on characters needs this one behind it.
const MOST_BYTES_IN_A_CHARACTER: usize = 32;

/// How far a move or a deletion goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Grapheme,
    Word,
    Line,
}

impl Caret {
    pub(crate) fn selection(&self) -> Range<usize> {
        self.at.min(self.anchor)..self.at.max(self.anchor)
    }

    /// The game may have changed the text.
    pub(super) fn keep_within(&mut self, text: &str) {
        (self.at, self.anchor) = (text.floor_char_boundary(self.at), text.floor_char_boundary(self.anchor));
    }
}

pub(super) struct Editor<'a> {
    pub(super) text: &'a mut String,
    /// Within the text.
    pub(super) caret: &'a mut Caret,
    pub(super) max_length: usize,
}

impl Editor<'_> {
    /// Where the caret would be after a move.
    fn target(&self, forwards: bool, reach: Reach) -> usize {
        let (at, text) = (self.caret.at, self.text.as_str());
        let graphemes = text.grapheme_indices(true);
        let words = text.split_word_bound_indices().filter(|(_, word)| !word.trim().is_empty());
        let end = |(start, part): (usize, &str)| start + part.len();
        let found = match (reach, forwards) {
            (Reach::Grapheme, true) => graphemes.map(end).find(|&end| end > at),
            (Reach::Grapheme, false) => {
                graphemes.map(|(start, _)| start).take_while(|&start| start < at).last()
            }
            (Reach::Word, true) => words.map(end).find(|&end| end > at),
            (Reach::Word, false) => words.map(|(start, _)| start).take_while(|&start| start < at).last(),
            (Reach::Line, _) => None,
        };
        found.unwrap_or(if forwards { text.len() } else { 0 })
    }

    pub(super) fn go(&mut self, forwards: bool, reach: Reach, selects: bool) {
        let selection = self.caret.selection();
        let to = match (selection.is_empty() || selects || reach != Reach::Grapheme, forwards) {
            (true, _) => self.target(forwards, reach),
            (false, true) => selection.end,
            (false, false) => selection.start,
        };
        self.go_to(to, selects);
    }

    pub(super) fn go_to(&mut self, offset: usize, selects: bool) {
        self.caret.at = self.text.floor_char_boundary(offset);
        if !selects {
            self.caret.anchor = self.caret.at;
        }
    }

    pub(super) fn select_all(&mut self) {
        (self.caret.anchor, self.caret.at) = (0, self.text.len());
    }

    pub(super) fn select_word(&mut self, offset: usize) {
        if let Some((start, word)) =
            self.text.split_word_bound_indices().take_while(|&(start, _)| start <= offset).last()
        {
            (self.caret.anchor, self.caret.at) = (start, start + word.len());
        }
    }

    /// Deletes the selection, or else what a move would pass over.
    pub(super) fn erase(&mut self, forwards: bool, reach: Reach) {
        if self.caret.selection().is_empty() {
            self.caret.at = self.target(forwards, reach);
        }
        self.insert("");
    }

    /// Puts as much of `typed` as fits in place of the selection. Its lines become one.
    pub(super) fn insert(&mut self, typed: &str) {
        let selection = self.caret.selection();
        let lines =
            typed.split(['\n', '\r', '\t', '\u{85}', '\u{2028}', '\u{2029}']).filter(|line| !line.is_empty());
        let typed = lines.collect::<Vec<_>>().join(" ").replace(char::is_control, "");
        let (before, after) = (&self.text[..selection.start], &self.text[selection.end..]);
        let length = |text: &str| text.graphemes(true).count();
        let room = self.max_length.saturating_sub(length(before) + length(after));
        // An accent joins the letter before it, and so fits where a letter would not.
        let attempts = [room + 1, room].map(|count| typed.graphemes(true).take(count).collect::<String>());
        let fits = |part: &String| {
            let whole = [before, part, after].concat();
            whole.len() <= self.max_length * MOST_BYTES_IN_A_CHARACTER && length(&whole) <= self.max_length
        };
        let part = attempts.into_iter().find(fits).unwrap_or_default();
        self.text.replace_range(selection.clone(), &part);
        self.go_to(selection.start + part.len(), false);
    }
}
