//! Reads TOML into the same tree as JSON, so that one reflection checks both.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::parsed::{Span, number_out_of_range, too_deep};
use super::{MAX_DEPTH, Map, Parsed, Value, decode_text, place_of};
use crate::{Error, Result};

/// Parses a TOML document. Dates become text. Errors have a place; the caller adds the file.
pub fn parse_toml(bytes: &[u8]) -> Result<Parsed> {
    let mut text = decode_text(bytes)?.into_owned();
    if !text.contains('\n') {
        // TOML knows no lines that end in a carriage return alone.
        text = text.replace('\r', "\n");
    }
    let table = DeTable::parse(&text).map_err(|error| explain(&error, &text))?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let (value, spans) = Reader { text: &text }.value(&root, 0)?;
    Ok(Parsed::new(text, value, spans, Vec::new()))
}

fn explain(error: &toml::de::Error, text: &str) -> Error {
    let (message, span) = (error.message().trim_end(), error.span().unwrap_or(0..0));
    // Web pages and word processors put these in, and they look like the plain ones.
    let is_pasted = |letter: &char| !letter.is_ascii() && letter.is_whitespace() || "“”‘’".contains(*letter);
    let mut culprit = text.get(span.start..).unwrap_or_default().chars().take(span.len().max(1));
    let error = match culprit.find(is_pasted) {
        Some(letter) => {
            Error::new(format!("`{letter}` (U+{:04X}) is not a plain space or quote", letter as u32))
                .with_fix("type it again")
        }
        None if message.contains("escape") || message.contains("unicode value") => Error::new(message)
            .with_fix("write paths with `/`, or put text that has backslashes in single quotes"),
        None => Error::new(message)
            .with_fix("write settings as `key = value`, each once, with text in double quotes"),
    };
    error.at(place_of(text, span.start))
}

struct Reader<'a> {
    text: &'a str,
}

impl Reader<'_> {
    fn value(&self, source: &Spanned<DeValue>, depth: usize) -> Result<(Value, Span)> {
        let text = self.text;
        let here = |error: Error| error.at(place_of(text, source.span().start));
        let out_of_range = || here(number_out_of_range(&text[source.span()]));
        let mut parts = Vec::new();
        let value = match source.get_ref() {
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Float(number) => Value::Float(number.as_str().parse().map_err(|_| out_of_range())?),
            DeValue::Integer(number) => {
                Value::Int(i64::from_str_radix(number.as_str(), number.radix()).map_err(|_| out_of_range())?)
            }
            DeValue::String(string) => Value::Text(string.to_string()),
            _ if depth == MAX_DEPTH => return Err(here(too_deep())),
            DeValue::Array(items) => {
                let read = items.iter().map(|item| self.value(item, depth + 1));
                let items;
                (items, parts) = read.collect::<Result<_>>()?;
                Value::List(items)
            }
            DeValue::Table(table) => Value::Map(self.table(table, &mut parts, depth + 1)?),
        };
        Ok((value, Span::new(source.span(), parts)))
    }

    fn table(&self, table: &DeTable, spans: &mut Vec<Span>, depth: usize) -> Result<Map> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut map = Map::default();
        for (key, source) in entries {
            let (value, span) = self.value(source, depth)?;
            map.insert(key.get_ref().to_string(), value);
            spans.push(Span { start: key.span().start as u32, ..span });
        }
        Ok(map)
    }
}
