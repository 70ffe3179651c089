//! Writes JSON in one canonical form, made for diffs: each entry of a map has a line to itself.

use std::fmt::Write;

use super::Value;

/// Canonical JSON: two spaces a level, lists of plain values on one line, and a final line end.
///
/// Maps keep their order. Numbers take their shortest form; one that is not finite becomes `null`.
pub fn to_json(value: &Value) -> String {
    let mut out = String::new();
    write_value(&mut out, value, Some(0));
    out.push('\n');
    out
}

/// JSON on one line, without a line end.
pub fn to_json_line(value: &Value) -> String {
    let mut out = String::new();
    write_value(&mut out, value, None);
    out
}

/// `level` is `None` to stay on this line.
fn write_value(out: &mut String, value: &Value, level: Option<usize>) {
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
            let level =
                level.filter(|_| items.iter().any(|item| matches!(item, Value::List(_) | Value::Map(_))));
            write_parts(out, ['[', ']'], items.iter().map(|item| (None, item)), level);
        }
        Value::Map(map) => {
            let level = level.filter(|_| !map.is_empty());
            write_parts(out, ['{', '}'], map.iter().map(|(key, value)| (Some(key.as_str()), value)), level);
        }
    }
}

fn write_parts<'a>(
    out: &mut String,
    [open, close]: [char; 2],
    parts: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
    level: Option<usize>,
) {
    let inner = level.map(|level| level + 1);
    out.push(open);
    for (index, (key, value)) in parts.enumerate() {
        if index > 0 {
            out.push_str(if level.is_some() { "," } else { ", " });
        }
        start_line(out, inner);
        if let Some(key) = key {
            write_text(out, key);
            out.push_str(": ");
        }
        write_value(out, value, inner);
    }
    start_line(out, level);
    out.push(close);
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
