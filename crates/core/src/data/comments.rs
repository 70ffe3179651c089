//! Comments in JSON, tied to the parts that they are about, so that they survive a rewrite.

use std::collections::BTreeMap;
use std::ops::Range;

use super::parsed::Span;
use super::{FieldPath, Step, Value};

/// A comment in a JSON file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Comment {
    /// The part that it is about.
    pub path: FieldPath,
    /// Where it stands.
    pub position: Position,
    /// As it was typed, with its `//` or `/*` and `*/`.
    pub text: String,
}

/// Where a [`Comment`] stands, seen from the part that it is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// In front of it.
    Above,
    /// Behind it, on its last line.
    Beside,
    /// In a list or object, below all that it holds.
    AtEnd,
}

impl Comment {
    /// The comment at `range` in `text`, which spells `value`.
    pub(super) fn find(range: Range<usize>, text: &str, mut value: &Value, mut span: &Span) -> Self {
        let comment = |path, position| {
            let text = text[range.clone()].trim_end().replace("\r\n", "\n").replace('\r', "\n");
            Self { path, position, text }
        };
        let code_before = text[..range.start].trim_end_matches([' ', '\t', ',']).len() as u32;
        let code_after = (text.len() - text[range.end..].trim_start_matches([' ', '\t']).len()) as u32;
        let (start, mut path) = (range.start as u32, FieldPath::new());
        if start < span.value.start {
            return comment(path, Position::Above);
        }
        loop {
            let step = |index| match value.as_map().and_then(|map| map.get_index(index)) {
                Some((key, _)) => Step::Key(key.clone()),
                None => Step::Index(index),
            };
            let next = span.parts.partition_point(|part| part.value.end <= start);
            let trails = span.parts[..next].last().is_some_and(|part| part.value.end == code_before);
            match span.parts.get(next) {
                Some(part) if part.value.start < start => {
                    let step = step(next);
                    (value, span) = (part_of(value, &step).map_or(value, |(_, inner)| inner), part);
                    path.push(step);
                }
                Some(part) if !trails || part.start == code_after => {
                    return comment(path.child(step(next)), Position::Above);
                }
                _ if trails => return comment(path.child(step(next - 1)), Position::Beside),
                _ => return comment(path, Position::AtEnd),
            }
        }
    }
}

/// The comments of one value and of its parts, as the writer meets them.
#[derive(Default)]
pub(super) struct Margin<'a> {
    pub(super) above: Vec<&'a str>,
    pub(super) beside: Option<&'a str>,
    pub(super) at_end: Vec<&'a str>,
    /// By position in the list or map.
    pub(super) parts: BTreeMap<usize, Margin<'a>>,
}

impl<'a> Margin<'a> {
    pub(super) fn new(top: &Value, comments: &'a [Comment]) -> Self {
        let mut margins = Self::default();
        for Comment { path, position, text } in comments {
            let (mut value, mut margin, mut position) = (top, &mut margins, *position);
            for step in path.steps() {
                let Some((index, part)) = part_of(value, step) else {
                    position = Position::Above;
                    break;
                };
                (value, margin) = (part, margin.parts.entry(index).or_default());
            }
            match (position, value) {
                (Position::Beside, _) if margin.beside.is_none() => margin.beside = Some(text),
                (Position::AtEnd, Value::List(_) | Value::Map(_)) => margin.at_end.push(text),
                _ => margin.above.push(text),
            }
        }
        margins
    }
}

/// The part of `value` at `step`, and its position there.
pub(super) fn part_of<'v>(value: &'v Value, step: &Step) -> Option<(usize, &'v Value)> {
    match (value, step) {
        (Value::Map(map), Step::Key(key)) => map.get_full(key).map(|(index, _, part)| (index, part)),
        (Value::List(items), Step::Index(index)) => items.get(*index).map(|part| (*index, part)),
        _ => None,
    }
}
