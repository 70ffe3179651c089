//! A file's data, and where each part of it was written.

use std::ops::Range;
use std::sync::OnceLock;

use super::comments::part_of;
use super::text::Lines;
use super::{Comment, FieldPath, MAX_DEPTH, Value};
use crate::reflect::{self, NoLinks, Problem, Reflect};
use crate::{Error, Errors, Place};

/// A parsed file. Places are looked up through `value`, so ask for them before changing it.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The data.
    pub value: Value,
    text: String,
    spans: Span,
    comments: Vec<Range<usize>>,
    lines: OnceLock<Lines>,
}

/// Where a value stands in the text. The tree of spans has the shape of the tree of values.
#[derive(Clone, Debug)]
pub(super) struct Span {
    /// The start of the key in a map, and of the value elsewhere.
    pub(super) start: u32,
    pub(super) value: Range<u32>,
    pub(super) parts: Box<[Span]>,
}

impl Span {
    pub(super) fn new(value: Range<usize>, parts: Vec<Span>) -> Self {
        // `MAX_TEXT_BYTES` keeps offsets within 32 bits.
        Self { start: value.start as u32, value: value.start as u32..value.end as u32, parts: parts.into() }
    }
}

impl Parsed {
    pub(super) fn new(text: String, value: Value, spans: Span, comments: Vec<Range<usize>>) -> Self {
        Self { value, text, spans, comments, lines: OnceLock::new() }
    }

    /// The file as UTF-8, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the part at `path` starts (at its key, in a map), or else the nearest part around it.
    pub fn place(&self, path: &FieldPath) -> Place {
        let (Ok(span) | Err(span)) = self.find(path);
        self.lines.get_or_init(|| Lines::new(&self.text)).place(&self.text, span.start as usize)
    }

    /// The bytes of [`text`](Self::text) that spell the value at `path`, for changing just those.
    #[doc(hidden)]
    pub fn span(&self, path: &FieldPath) -> Option<Range<usize>> {
        self.find(path).ok().map(|span| span.value.start as usize..span.value.end as usize)
    }

    /// The comments of a JSON file, in order, for [`to_json_with_comments`](super::to_json_with_comments).
    #[doc(hidden)]
    pub fn comments(&self) -> impl Iterator<Item = Comment> {
        self.comments.iter().map(|range| Comment::find(range.clone(), &self.text, &self.value, &self.spans))
    }

    /// The error for a problem with the part at `path`, with its field and place.
    pub fn locate(&self, path: &FieldPath, problem: Problem) -> Error {
        let place = self.place(&path.join(&problem.path));
        Error::from(problem).at(place)
    }

    /// Reads the whole file as a `T` that refers to no entities. Omitted fields take their defaults.
    pub fn read<T: Reflect + Default>(&self) -> Result<T, Errors> {
        reflect::from_value(&self.value, &NoLinks).map_err(|problems| {
            problems.into_iter().map(|problem| self.locate(&FieldPath::new(), problem)).collect()
        })
    }

    /// The span at `path`, or that of the last step that exists.
    fn find(&self, path: &FieldPath) -> Result<&Span, &Span> {
        let found = path.steps().iter().try_fold((&self.value, &self.spans), |(value, span), step| {
            part_of(value, step).and_then(|(index, part)| Some((part, span.parts.get(index)?))).ok_or(span)
        });
        found.map(|(_, span)| span)
    }
}

pub(super) fn too_deep() -> Error {
    Error::new(format_args!("lists and objects nest more than {MAX_DEPTH} deep")).with_fix("flatten the data")
}

pub(super) fn number_out_of_range(digits: &str) -> Error {
    Error::new(format_args!("the number {digits:.40} cannot be kept exactly"))
        .with_fix("use a smaller one, or put it in quotes")
}
