//! One way to read an editor's file, whether it is JSON or XML, with errors that say where.

use wigeon_assets::AssetPath;
use wigeon_core::data::{FieldPath, Parsed, Step, Value, decode_text, parse_json, place_of};
use wigeon_core::math::{IVec2, Vec2};
use wigeon_core::{Color, Error, Result};
pub(super) use wigeon_tiles::in_cell;

use super::tiled::xml;

/// A parsed file.
pub(super) struct Source {
    path: AssetPath,
    content: Content,
}

enum Content {
    Json(Box<Parsed>),
    /// In the shape that the same file would have as JSON.
    Xml {
        text: String,
        value: Value,
    },
}

/// A part of a [`Source`]. In XML all is text, so numbers and flags are read from text too.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    source: &'a Source,
    pub(super) value: &'a Value,
}

impl Source {
    pub(super) fn parse(path: &AssetPath, bytes: &[u8]) -> Result<Self> {
        let content = decode_text(bytes).and_then(|text| match text.trim_start().starts_with('<') {
            true => Ok(Content::Xml { value: xml::to_value(&text)?, text: text.into_owned() }),
            false => parse_json(bytes).map(|parsed| Content::Json(parsed.into())),
        });
        Ok(Self { path: path.clone(), content: content.map_err(|error| error.in_file(path))? })
    }

    pub(super) fn root(&self) -> Node<'_> {
        let value = match &self.content {
            Content::Json(parsed) => &parsed.value,
            Content::Xml { value, .. } => value,
        };
        Node { source: self, value }
    }
}

/// The way from `value` down to `target`. Only errors need it, so nodes do not carry theirs.
fn path_to(value: &Value, target: &Value) -> Option<FieldPath> {
    let below = |step: &dyn Fn() -> Step, part| {
        let mut path = path_to(part, target)?;
        path.prepend(step());
        Some(path)
    };
    match value {
        _ if std::ptr::eq(value, target) => Some(FieldPath::new()),
        Value::List(items) => items.iter().enumerate().find_map(|(at, item)| below(&|| at.into(), item)),
        Value::Map(map) => map.iter().find_map(|(key, entry)| below(&|| key.as_str().into(), entry)),
        _ => None,
    }
}

impl<'a> Node<'a> {
    pub(super) fn file(self) -> &'a AssetPath {
        &self.source.path
    }

    /// Gives an error this node's file and place, unless it has a file already.
    pub(super) fn blame(self, error: Error) -> Error {
        let root = self.source.root().value;
        let Some(mut path) = path_to(root, self.value).filter(|_| error.file().is_none()) else {
            return error;
        };
        let place = match &self.source.content {
            Content::Json(parsed) => parsed.place(&path),
            Content::Xml { text, .. } => loop {
                let offset = root.at(&path).and_then(|part| part.get(xml::OFFSET)?.as_i64());
                if offset.is_some() || path.pop().is_none() {
                    break place_of(text, offset.unwrap_or(0) as usize);
                }
            },
        };
        error.at(place).in_file(self.file())
    }

    /// The error for a part that its editor would not have written.
    pub(super) fn damaged(self, cause: impl std::fmt::Display) -> Error {
        self.blame(Error::new(cause).with_fix("save the file again from its editor"))
    }

    pub(super) fn get(self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| Self { value, ..self })
    }

    pub(super) fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        self.value.as_list().unwrap_or_default().iter().map(move |value| Self { value, ..self })
    }

    /// The items of the list under `key`; none if it is left out.
    pub(super) fn list(self, key: &str) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        self.get(key).unwrap_or(Self { value: const { &Value::Null }, ..self }).items()
    }

    /// Empty if it is left out.
    pub(super) fn text(self, key: &str) -> &'a str {
        self.value.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    pub(super) fn flag(self, key: &str) -> Option<bool> {
        let value = self.get(key)?.value;
        value
            .as_bool()
            .or(value.as_i64().map(|number| number != 0))
            .or(value.as_str().map(|text| matches!(text, "1" | "true")))
    }

    pub(super) fn as_number(self) -> Result<f64> {
        let number = self.value.as_f64().or_else(|| self.value.as_str()?.trim().parse().ok());
        let sound = number.filter(|number| number.abs() < 1e10);
        sound.ok_or_else(|| {
            self.damaged(format_args!("expected a number, but found {}", self.value.describe()))
        })
    }

    pub(super) fn as_whole<T: TryFrom<i64>>(self) -> Result<T> {
        let number = self.as_number()?;
        let whole = (number.fract() == 0.0).then(|| T::try_from(number as i64).ok()).flatten();
        whole.ok_or_else(|| self.damaged(format_args!("{number} is out of range here")))
    }

    pub(super) fn number(self, key: &str, default: f32) -> Result<f32> {
        self.get(key).map_or(Ok(default), |node| Ok(node.as_number()? as f32))
    }

    pub(super) fn whole<T: TryFrom<i64>>(self, key: &str) -> Result<Option<T>> {
        self.get(key).map(Self::as_whole).transpose()
    }

    pub(super) fn required<T: TryFrom<i64>>(self, key: &str) -> Result<T> {
        self.whole(key)?.ok_or_else(|| self.damaged(format_args!("`{key}` is missing")))
    }

    /// From two keys.
    pub(super) fn vector(self, [x, y]: [&str; 2], default: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.number(x, default)?, self.number(y, default)?))
    }

    /// From two keys, with 0 for one that is left out.
    pub(super) fn cell(self, [x, y]: [&str; 2]) -> Result<IVec2> {
        Ok(IVec2::new(self.whole(x)?.unwrap_or(0), self.whole(y)?.unwrap_or(0)))
    }

    /// Like a cell, but never negative.
    pub(super) fn size(self, keys: [&str; 2]) -> Result<IVec2> {
        let size = self.cell(keys)?;
        match keys.into_iter().zip(size.to_array()).find(|&(_, side)| side < 0) {
            Some((key, side)) => Err(self.damaged(format_args!("`{key}` is {side}, but cannot be negative"))),
            None => Ok(size),
        }
    }

    /// The first `N` items of the list under `key`.
    pub(super) fn numbers<const N: usize>(self, key: &str) -> Result<[f32; N]> {
        let numbers =
            self.list(key).take(N).map(|item| Ok(item.as_number()? as f32)).collect::<Result<Vec<_>>>()?;
        numbers.try_into().map_err(|_| self.damaged(format_args!("`{key}` is not {N} numbers")))
    }

    /// From `#rrggbb`, or `#aarrggbb` with the alpha first.
    pub(super) fn color(self, key: &str) -> Result<Option<Color>> {
        let digits = self.text(key).trim_start_matches('#');
        let (alpha, rest) = digits.split_at_checked(2).filter(|_| digits.len() == 8).unwrap_or(("", digits));
        let parsed = (!digits.is_empty()).then(|| Color::parse(&format!("{rest}{alpha}")));
        parsed.transpose().map_err(|error| self.blame(error.about(key)))
    }

    /// The file that `key` names from this one's folder.
    pub(super) fn path(self, key: &str) -> Result<Option<AssetPath>> {
        let named = Some(self.text(key)).filter(|name| !name.is_empty());
        let outside = |error: Error| self.blame(error.with_fix("move that file into the assets folder"));
        named.map(|name| self.file().sibling(name).map_err(outside)).transpose()
    }
}

/// `error`, which may be about another file, as the reason why part of this one cannot be read.
pub(super) fn because(error: &Error, file: &AssetPath) -> Error {
    let cause = match (error.file().filter(|&other| *file != other), error.place()) {
        (Some(other), Some(place)) => format!("{other}:{}:{}: {}", place.line, place.column, error.cause()),
        (Some(other), None) => format!("{other}: {}", error.cause()),
        (None, _) => error.cause().into(),
    };
    Error::new(cause).with_fix(error.fix().unwrap_or("mend that file"))
}
