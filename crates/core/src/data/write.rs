//! Writes JSON in one canonical form, made for diffs: each entry of a map has a line to itself.

use std::fmt::Write;

use super::comments::Margin;
use super::{Comment, Value};

/// Canonical JSON: two spaces a level, lists of plain values on one line, and a final line end.
///
/// Maps keep their order. Numbers take their shortest form; one that is not finite becomes `null`.
pub fn to_json(value: &Value) -> String {
    to_json_with_comments(value, &[])
}

/// [`to_json`] with comments. One whose part is gone goes above the nearest part around that.
pub fn to_json_with_comments(value: &Value, comments: &[Comment]) -> String {
    to_json_in_rows(value, comments, &[])
}

/// [`to_json_with_comments`], but a list under one of the keys `tall` has a line for each item.
pub fn to_json_in_rows(value: &Value, comments: &[Comment], tall: &[&str]) -> String {
    let margin = Margin::new(value, comments);
    let mut out: String = margin.above.iter().chain(&margin.beside).flat_map(|text| [text, "\n"]).collect();
    write_value(&mut out, value, Some(0), Some(&margin), tall);
    out.push('\n');
    out
}

/// JSON on one line, without a line end.
pub fn to_json_line(value: &Value) -> String {
    let mut out = String::new();
    write_value(&mut out, value, None, None, &[]);
    out
}

/// `level` is `None` to stay on this line.
fn write_value(
    out: &mut String,
    value: &Value,
    level: Option<usize>,
    margin: Option<&Margin>,
    tall: &[&str],
) {
    let holds_comments = margin.is_some_and(|margin| !margin.parts.is_empty() || !margin.at_end.is_empty());
    // Writing to a `String` cannot fail.
    match value {
        Value::Bool(flag) => _ = write!(out, "{flag}"),
        Value::Int(number) => _ = write!(out, "{number}"),
        Value::Float(number) if number.is_finite() => match value.as_i64() {
            Some(whole) => _ = write!(out, "{whole}"),
            None => _ = write!(out, "{number:?}"),
        },
        Value::Null | Value::Float(_) => out.push_str("null"),
        Value::Text(text) => write_text(out, text),
        Value::List(items) => {
            let is_nested = items.iter().any(|item| matches!(item, Value::List(_) | Value::Map(_)));
            let parts = items.iter().map(|item| (None, item));
            write_parts(out, ['[', ']'], parts, level.filter(|_| is_nested || holds_comments), margin, tall);
        }
        Value::Map(map) => {
            let parts = map.iter().map(|(key, value)| (Some(key.as_str()), value));
            write_parts(
                out,
                ['{', '}'],
                parts,
                level.filter(|_| !map.is_empty() || holds_comments),
                margin,
                tall,
            );
        }
    }
}

fn write_parts<'a>(
    out: &mut String,
    [open, close]: [char; 2],
    parts: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Value)>,
    level: Option<usize>,
    margin: Option<&Margin>,
    tall: &[&str],
) {
    let (inner, count) = (level.map(|level| level + 1), parts.len());
    out.push(open);
    for (index, (key, value)) in parts.enumerate() {
        let margin = margin.and_then(|margin| margin.parts.get(&index));
        write_comments(out, margin.map_or(&[], |margin| &margin.above), inner);
        start_line(out, inner);
        if let Some(key) = key {
            write_text(out, key);
            out.push_str(": ");
        }
        match value.as_list().filter(|rows| !rows.is_empty() && key.is_some_and(|key| tall.contains(&key))) {
            Some(rows) => write_rows(out, rows, inner, margin),
            None => write_value(out, value, inner, margin, tall),
        }
        if index + 1 < count {
            out.push_str(if level.is_some() { "," } else { ", " });
        }
        if let Some(comment) = margin.and_then(|margin| margin.beside) {
            out.extend([" ", comment]);
        }
    }
    write_comments(out, margin.map_or(&[], |margin| &margin.at_end), inner);
    start_line(out, level);
    out.push(close);
}

fn write_rows(out: &mut String, rows: &[Value], level: Option<usize>, margin: Option<&Margin>) {
    write_parts(out, ['[', ']'], rows.iter().map(|row| (None, row)), level, margin, &[]);
}

fn write_comments(out: &mut String, comments: &[&str], level: Option<usize>) {
    for comment in comments {
        start_line(out, level);
        out.push_str(comment);
    }
}

fn start_line(out: &mut String, level: Option<usize>) {
    if let Some(level) = level {
        out.push('\n');
        out.extend(std::iter::repeat_n("  ", level));
    }
}

fn write_text(out: &mut String, text: &str) {
    out.push('"');
    for letter in text.chars() {
        match letter {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            ..' ' => _ = write!(out, "\\u{:04x}", u32::from(letter)),
            _ => out.push(letter),
        }
    }
    out.push('"');
}
