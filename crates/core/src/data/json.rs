//! Reads JSON as people type it: with comments, trailing commas, single quotes and bare keys.
//!
//! Built on a library's scanner rather than its parser, to stop at [`MAX_DEPTH`], to refuse a key
//! given twice, and to say how to mend each slip.

use std::ops::Range;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseStringErrorKind, Scanner, ScannerOptions};

use super::parsed::{Span, number_out_of_range, too_deep};
use super::{MAX_DEPTH, Map, Parsed, Value, decode_text, place_of};
use crate::{Error, Result};

/// Parses one JSON value. Errors have a place; the caller adds the file.
pub fn parse_json(bytes: &[u8]) -> Result<Parsed> {
    let text = decode_text(bytes)?;
    let options = ScannerOptions {
        allow_hexadecimal_numbers: false,
        allow_non_finite_numbers: false,
        // With these, the path `art\duck.png` would silently become `artduck.png`.
        allow_extended_string_escapes: false,
        ..ScannerOptions::default()
    };
    let mut parser = Parser { text: &text, scanner: Scanner::new(&text, &options), comments: Vec::new() };
    let Some(first) = parser.token()? else {
        return Err(parser.error("the file is empty", "write `{}` at least"));
    };
    let (value, spans) = parser.value(first, 0)?;
    if parser.token()?.is_some() {
        return Err(parser.error("there is more after the end of the data", "check the brackets above it"));
    }
    let comments = parser.comments;
    Ok(Parsed::new(text.into_owned(), value, spans, comments))
}

struct Parser<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    comments: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    fn value(&mut self, first: Token<'a>, depth: usize) -> Result<(Value, Span)> {
        let start = self.scanner.token_start();
        let mut parts = Vec::new();
        let value = match first {
            Token::Null => Value::Null,
            Token::Boolean(flag) => Value::Bool(flag),
            Token::Number(digits) => number(digits).map_err(|error| self.here(error))?,
            Token::String(text) => Value::Text(text.into_owned()),
            Token::OpenBrace | Token::OpenBracket if depth == MAX_DEPTH => return Err(self.here(too_deep())),
            Token::OpenBrace => Value::Map(self.map(&mut parts, depth + 1)?),
            Token::OpenBracket => Value::List(self.list(&mut parts, depth + 1)?),
            Token::Word(word) => return Err(self.here(not_a_value(word))),
            other => {
                return Err(self.expected("a value", &other, "add the value, or remove what is left over"));
            }
        };
        Ok((value, Span::new(start..self.scanner.token_end(), parts)))
    }

    fn list(&mut self, spans: &mut Vec<Span>, depth: usize) -> Result<Vec<Value>> {
        let opened = self.scanner.token_start();
        let mut items = Vec::new();
        while let Some(first) = self.next_part(opened, Token::CloseBracket, items.is_empty())? {
            let (item, span) = self.value(first, depth)?;
            items.push(item);
            spans.push(span);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn map(&mut self, spans: &mut Vec<Span>, depth: usize) -> Result<Map> {
        let opened = self.scanner.token_start();
        let mut map = Map::default();
        while let Some(first) = self.next_part(opened, Token::CloseBrace, map.is_empty())? {
            let start = self.scanner.token_start() as u32;
            let key = match first {
                Token::String(key) => key.into_owned(),
                Token::Word(key) => key.to_owned(),
                other => return Err(self.expected("a key", &other, "write entries as `\"key\": value`")),
            };
            if let Some(earlier) = map.get_index_of(&key) {
                let line = place_of(self.text, spans[earlier].start as usize).line;
                return Err(self.error(&format!("`{key}` is given twice, first on line {line}"), "keep one"));
            }
            match self.token_inside(opened)? {
                Token::Colon => {}
                other => return Err(self.expected("`:`", &other, "write entries as `\"key\": value`")),
            }
            let first = self.token_inside(opened)?;
            let (value, span) = self.value(first, depth)?;
            map.insert(key, value);
            spans.push(Span { start, ..span });
        }
        Ok(map)
    }

    /// The first token of the next item or entry, or `None` at `close`.
    fn next_part(&mut self, opened: usize, close: Token, is_first: bool) -> Result<Option<Token<'a>>> {
        let mut token = self.token_inside(opened)?;
        if !is_first && token != close {
            if token != Token::Comma {
                let wanted = format!("`,` or `{}`", close.as_str());
                return Err(self.expected(&wanted, &token, "add the one that is missing before it"));
            }
            token = self.token_inside(opened)?;
        }
        Ok((token != close).then_some(token))
    }

    fn token_inside(&mut self, opened: usize) -> Result<Token<'a>> {
        self.token()?.ok_or_else(|| {
            let (bracket, line) = (&self.text[opened..=opened], place_of(self.text, opened).line);
            let cause = format!("the file ends before the `{bracket}` on line {line} is closed");
            self.error(&cause, "close it, or restore the rest of the file")
        })
    }

    fn token(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {
                    self.comments.push(self.scanner.token_start()..self.scanner.token_end());
                }
                Ok(token) => return Ok(token),
                Err(error) => {
                    let at = error.range().start;
                    let rest = &self.text[self.text.floor_char_boundary(at)..];
                    return Err(scan_error(error.kind(), rest).at(place_of(self.text, at)));
                }
            }
        }
    }

    fn expected(&self, wanted: &str, found: &Token, fix: &str) -> Error {
        self.error(&format!("expected {wanted}, but found `{:.40}`", found.as_str()), fix)
    }

    fn error(&self, cause: &str, fix: &str) -> Error {
        self.here(Error::new(cause).with_fix(fix))
    }

    fn here(&self, error: Error) -> Error {
        error.at(place_of(self.text, self.scanner.token_start()))
    }
}

fn number(digits: &str) -> Result<Value> {
    let value = if digits.contains(['.', 'e', 'E']) {
        digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float)
    } else {
        digits.parse().ok().map(Value::Int)
    };
    value.ok_or_else(|| number_out_of_range(digits))
}

fn not_a_value(word: &str) -> Error {
    Error::new(format_args!("`{word:.40}` is not a value"))
        .with_fix("put text in double quotes, and write `true`, `false` and `null` in lower case")
}

/// Puts the scanner's complaint about the start of `rest` in a person's terms.
fn scan_error(kind: &ParseErrorKind, rest: &str) -> Error {
    let (cause, fix) = match kind {
        ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => {
            ("this text is never closed".into(), "add the closing quote")
        }
        ParseErrorKind::String(_) => (
            "this backslash starts no known escape".into(),
            "write paths with `/`, and a backslash as `\\\\`",
        ),
        _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| rest.starts_with(marker)) => {
            ("the file holds an unresolved merge conflict".into(), "keep one side and remove the markers")
        }
        _ if rest.starts_with(['“', '”', '‘', '’', '„']) => {
            ("this is a curly quote".into(), "use straight double quotes")
        }
        ParseErrorKind::UnexpectedToken if rest.starts_with(char::is_alphabetic) => {
            return not_a_value(rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or(rest));
        }
        ParseErrorKind::UnexpectedToken => (
            format!("unexpected `{}`", rest.chars().next().unwrap_or(' ').escape_debug()),
            "put text in double quotes, and start comments with `//`",
        ),
        other => (other.to_string().to_lowercase(), "mend the JSON here"),
    };
    Error::new(cause).with_fix(fix)
}
