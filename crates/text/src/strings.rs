//! String tables, and filling in their placeholders.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, LoadContext};
use wigeon_core::data::Value;
use wigeon_core::{Error, Result, Scratch};

use crate::itemize::has_right_to_left;

/// The most bytes in one text, with its placeholders filled in. Laying out a byte takes a hundred.
const MAX_BYTES: usize = 1 << 20;

/// What to put in place of each `{name}`.
pub type Values = BTreeMap<String, Value>;

/// What a game says, by key, in each of its languages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strings {
    /// Their names, such as `en` and `pt-BR`.
    pub languages: Vec<String>,
    /// For each key, a text for each language. An empty one is missing.
    pub rows: BTreeMap<String, Vec<String>>,
}

impl Strings {
    /// The text for `key` in `language`, or else in the language that it is a region of.
    pub fn get(&self, key: &str, language: &str) -> Option<&str> {
        let row = self.rows.get(key)?;
        let mut wider = std::iter::successors(Some(language), |name| Some(name.rsplit_once(['-', '_'])?.0));
        wider.find_map(|name| {
            let column = self.languages.iter().position(|known| Self::is_same_language(known, name))?;
            row.get(column).map(String::as_str).filter(|text| !text.is_empty())
        })
    }

    /// Whether two names are one language's, as `pt-BR` and `pt_br` are.
    pub fn is_same_language(one: &str, other: &str) -> bool {
        let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
        one.bytes().map(plain).eq(other.bytes().map(plain))
    }

    /// The cooked layout.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        writer.count(self.languages.len());
        self.languages.iter().for_each(|language| writer.str(language));
        writer.count(self.rows.len());
        for (key, row) in &self.rows {
            writer.str(key);
            (0..self.languages.len())
                .for_each(|column| writer.str(row.get(column).map_or("", String::as_str)));
        }
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for Strings {
    const KIND: AssetKind = AssetKind::new("strings");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let texts = |reader: &mut Reader, count| {
            (0..count).map(|_| reader.str().map(str::to_owned)).collect::<Result<Vec<_>>>()
        };
        let mut reader = Reader::new(bytes);
        let count = reader.count(1)?;
        let mut strings = Self { languages: texts(&mut reader, count)?, rows: BTreeMap::new() };
        for _ in 0..reader.count(1 + count)? {
            let key = reader.str()?.to_owned();
            if strings.rows.insert(key, texts(&mut reader, count)?).is_some() {
                return Err(damaged("it has a key twice"));
            }
        }
        reader.finish().map(|()| strings)
    }
}

/// A stretch of a text that has placeholders.
pub(crate) enum Piece<'a> {
    Literal(&'a str),
    /// The name between the braces.
    Placeholder(&'a str),
}

/// `{{` and `}}` are one brace, and a brace around anything but a name is itself.
pub(crate) fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
        let after_name = text.strip_prefix('{').map(|inside| inside.trim_start_matches(is_in_name));
        let (piece, length): (Range<usize>, _) = match after_name.map(|after| text.len() - after.len()) {
            Some(close @ 2..) if text[close..].starts_with('}') => {
                let name = &text[1..close];
                text = &text[close + 1..];
                return Some(Piece::Placeholder(name));
            }
            _ if text.starts_with("{{") || text.starts_with("}}") => (0..1, 2),
            _ => {
                let first = text.chars().next()?.len_utf8();
                let end = text[first..].find(['{', '}']).map_or(text.len(), |at| first + at);
                (0..end, end)
            }
        };
        let literal = &text[piece];
        text = &text[length..];
        Some(Piece::Literal(literal))
    })
}

/// The names of the placeholders in `text`, in order.
pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|piece| if let Piece::Placeholder(name) = piece { Some(name) } else { None })
}

/// Appends `template` with its placeholders filled in. One without a value stays as it is.
pub(crate) fn fill(template: &str, values: &Values, is_mixed: bool, out: &mut String) {
    for piece in pieces(template) {
        if out.len() >= MAX_BYTES {
            return;
        }
        match piece {
            Piece::Literal(text) => push(text, out),
            Piece::Placeholder(name) => match values.get(name) {
                Some(Value::Text(text)) => push_value(text, is_mixed, out),
                Some(value) => push_value(&shown(value), is_mixed, out),
                None => out.extend(["{", name, "}"]),
            },
        }
    }
}

/// Whether anything of a filled template would read from right to left.
pub(crate) fn is_mixed(template: &str, values: &Values) -> bool {
    has_right_to_left(template) || values.values().filter_map(Value::as_str).any(has_right_to_left)
}

fn shown(value: &Value) -> Scratch<String> {
    let mut text = Scratch::<String>::default();
    _ = match *value {
        // A number that has been through a component has the digits of an `f32`.
        Value::Float(number) if f64::from(number as f32) == number && number.fract() != 0.0 => {
            write!(text, "{}", number as f32)
        }
        Value::Float(number) => write!(text, "{number}"),
        Value::Int(number) => write!(text, "{number}"),
        _ => write!(text, "{value}"),
    };
    text
}

/// Where directions mix, a value is isolated, so that a player's name cannot reorder the sentence around it.
fn push_value(value: &str, is_mixed: bool, out: &mut String) {
    if !is_mixed {
        return push(value, out);
    }
    let inside = value.chars().filter(|character| !matches!(character, '\u{2066}'..='\u{2069}'));
    push(&['\u{2068}'].into_iter().chain(inside).chain(['\u{2069}']).collect::<String>(), out);
}

/// Appends as much of `text` as a text may hold.
pub(crate) fn push(text: &str, out: &mut String) {
    let room = MAX_BYTES.saturating_sub(out.len());
    if text.len() > room {
        let cause = format!("a text is longer than {} MiB, so its end is left out", MAX_BYTES >> 20);
        Error::new(cause).with_fix("show it a page at a time").warn_once();
    }
    out.push_str(&text[..text.ceil_char_boundary(room)]);
}
