//! Cuts a line into items: the stretches that one call of the shaper can take.

use std::ops::Range;

use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};
use unicode_script::{Script, UnicodeScript};

use crate::Run;

/// A stretch in one script, direction, font and size.
#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) text: Range<usize>,
    pub(crate) script: Script,
    /// Its depth in the bidirectional algorithm. Odd ones read from right to left.
    pub(crate) level: u8,
    pub(crate) font: usize,
    pub(crate) size: f32,
}

/// Which way each part of a paragraph reads.
#[derive(Default)]
pub(crate) struct Levels {
    start: usize,
    /// By byte. Empty if all of it reads from left to right.
    levels: Vec<unicode_bidi::Level>,
    /// That of the paragraph as a whole, from its first letter.
    pub(crate) base: u8,
}

impl Levels {
    pub(crate) fn of(text: &str, paragraph: Range<usize>) -> Self {
        let (start, text) = (paragraph.start, &text[paragraph]);
        if !has_right_to_left(text) {
            return Self::default();
        }
        let info = ParagraphBidiInfo::new(text, None);
        Self { start, base: info.paragraph_level.number(), levels: info.levels }
    }

    fn at(&self, offset: usize) -> u8 {
        self.levels.get(offset - self.start).map_or(0, |level| level.number())
    }
}

pub(crate) fn has_right_to_left(text: &str) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    text.chars().any(|character| {
        character >= '\u{590}' && matches!(bidi_class(character), R | AL | AN | RLE | RLI | RLO)
    })
}

/// The index of the run that holds the byte at `offset`. The last goes on for ever.
pub(crate) fn run_at(runs: &[Run], offset: usize) -> usize {
    runs.partition_point(|run| run.end <= offset).min(runs.len() - 1)
}

/// Replaces `items` with those of `line`. Runs that differ only in colour share an item, so their
/// letters still join and kern.
pub(crate) fn itemize(text: &str, line: Range<usize>, runs: &[Run], levels: &Levels, items: &mut Vec<Item>) {
    items.clear();
    let words = &text[line.clone()];
    // Spaces, digits, punctuation and accents go with the letters before them, or else those after.
    let mut script = words.chars().find_map(own_script).unwrap_or(Script::Common);
    let last_spaces = line.start + words.trim_end().len();
    for (offset, character) in words.char_indices() {
        let at = line.start + offset;
        let (Run { font, size, .. }, end) = (runs[run_at(runs, at)], at + character.len_utf8());
        let level = if character == '\t' || at >= last_spaces { levels.base } else { levels.at(at) };
        script = own_script(character).unwrap_or(script);
        match items.last_mut() {
            Some(item) if (item.script, item.level, item.font, item.size) == (script, level, font, size) => {
                item.text.end = end
            }
            _ => items.push(Item { text: at..end, script, level, font, size }),
        }
    }
}

fn own_script(character: char) -> Option<Script> {
    if character.is_ascii() {
        return character.is_ascii_alphabetic().then_some(Script::Latin);
    }
    Some(character.script())
        .filter(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown))
}

/// Replaces `order` with the indices of things at these `levels`, as they stand from left to right.
pub(crate) fn visual_order(count: usize, level: impl Fn(usize) -> u8, order: &mut Vec<usize>) {
    order.clear();
    order.extend(0..count);
    for depth in (1..=(0..count).map(&level).max().unwrap_or(0)).rev() {
        order.split_mut(|&index| level(index) < depth).for_each(<[usize]>::reverse);
    }
}
