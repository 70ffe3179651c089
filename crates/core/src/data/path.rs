//! The way from a value to one of its parts.

use std::fmt;
use std::str::FromStr;

use super::Value;
use crate::{Error, Result};

/// One step of a [`FieldPath`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// Into a field, an enum's variant or a map's entry.
    Key(String),
    /// Into a list's item.
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<String> for Step {
    fn from(key: String) -> Self {
        Self::Key(key)
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Written `Sprite.color`, `points[2].x` or `prices["v1.0"]`. The empty path is the value itself.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldPath(Vec<Step>);

impl FieldPath {
    /// The empty path.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Its steps, outermost first.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// Whether it has no steps.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a step at the end.
    pub fn push(&mut self, step: impl Into<Step>) {
        self.0.push(step.into());
    }

    /// Takes the last step off.
    pub fn pop(&mut self) -> Option<Step> {
        self.0.pop()
    }

    /// Adds a step at the start.
    pub fn prepend(&mut self, step: impl Into<Step>) {
        self.0.insert(0, step.into());
    }

    /// This path and one more step.
    #[must_use]
    pub fn child(&self, step: impl Into<Step>) -> Self {
        self.0.iter().cloned().chain([step.into()]).collect()
    }

    /// This path, then `rest`.
    #[must_use]
    pub fn join(&self, rest: &Self) -> Self {
        self.0.iter().chain(&rest.0).cloned().collect()
    }
}

impl<S: Into<Step>> FromIterator<S> for FieldPath {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> Self {
        Self(steps.into_iter().map(Into::into).collect())
    }
}

impl FromStr for FieldPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut path = Self::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (step, after) = first_step(rest, path.is_empty()).ok_or_else(|| {
                Error::new(format_args!("`{text}` is not a field path"))
                    .with_fix("write it like `Sprite.color` or `points[2].x`")
            })?;
            path.push(step);
            rest = after;
        }
        Ok(path)
    }
}

fn first_step(text: &str, starts_path: bool) -> Option<(Step, &str)> {
    if let Some(inside) = text.strip_prefix("[\"") {
        let mut escaped = false;
        let length = inside.find(|letter| {
            let closes = letter == '"' && !escaped;
            escaped = letter == '\\' && !escaped;
            closes
        })?;
        let (quoted, rest) = text[1..].split_at(length + 2);
        let key = super::parse_json(quoted.as_bytes()).ok()?.value;
        Some((key.as_str()?.into(), rest.strip_prefix(']')?))
    } else if let Some(text) = text.strip_prefix('[') {
        let (index, rest) = text.split_once(']')?;
        Some((Step::Index(index.parse().ok()?), rest))
    } else {
        let text = if starts_path { text } else { text.strip_prefix('.')? };
        let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        (!key.is_empty()).then(|| (key.into(), rest))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Key(key) if key.is_empty() || key.contains(['.', '[']) => {
                write!(f, "[{}]", Value::from(key.as_str()))
            }
            Step::Key(key) if position == 0 => f.write_str(key),
            Step::Key(key) => write!(f, ".{key}"),
        })
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
