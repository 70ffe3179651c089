//! Text as editors really save it.

use std::borrow::Cow;
use std::ops::Range;

use super::MAX_TEXT_BYTES;
use crate::{Error, Place, Result};

/// Reads UTF-8 or UTF-16 of either byte order, with or without a byte-order mark.
///
/// Anything else is refused at the first odd byte, since its code page could only be guessed.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(Error::new(format_args!("a text file can be at most {limit} MiB")).with_fix("split it"));
    }
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(not_unicode("the text is UTF-32")),
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, ..] => decode_utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => decode_utf16(bytes, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(Cow::Borrowed(text.trim_start_matches('\u{feff}'))),
            Err(error) => {
                let (good, bad) = bytes.split_at(error.valid_up_to());
                let good = String::from_utf8_lossy(good);
                let cause = format!("byte {:#04x} is not UTF-8, so the file has another encoding", bad[0]);
                Err(not_unicode(&cause).at(place_of(&good, good.len())))
            }
        },
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let (pairs, odd) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let text = text.ok().filter(|_| odd.is_empty());
    text.map(Cow::Owned).ok_or_else(|| not_unicode("the text is damaged UTF-16"))
}

/// The file `bytes` with each range of its [decoded](decode_text) text replaced. Its encoding and
/// byte-order mark stay as they are. An edit that overlaps an earlier one is left out.
///
/// # Panics
/// If a range does not lie in the text.
pub fn edit_text(bytes: &[u8], mut edits: Vec<(Range<usize>, String)>) -> Result<Vec<u8>> {
    let (old, mut text, mut copied) = (decode_text(bytes)?, String::new(), 0);
    edits.sort_by_key(|(range, _)| range.start);
    for (range, replacement) in edits {
        if range.start >= copied {
            text.extend([&old[copied..range.start], &replacement]);
            copied = range.end;
        }
    }
    text.push_str(&old[copied..]);

    let utf16 = |mark: &[u8], unit: fn(u16) -> [u8; 2]| {
        mark.iter().copied().chain(text.encode_utf16().flat_map(unit)).collect()
    };
    Ok(match bytes {
        [0xff, 0xfe, ..] => utf16(&bytes[..2], u16::to_le_bytes),
        [0xfe, 0xff, ..] => utf16(&bytes[..2], u16::to_be_bytes),
        [1..=0x7f, 0, ..] => utf16(&[], u16::to_le_bytes),
        [0, 1..=0x7f, ..] => utf16(&[], u16::to_be_bytes),
        _ => [&bytes[..bytes.len() - old.len()], text.as_bytes()].concat(),
    })
}

fn not_unicode(cause: &str) -> Error {
    Error::new(cause).with_fix("save it as UTF-8")
}

/// The line and column of the byte at `offset`.
pub fn place_of(text: &str, offset: usize) -> Place {
    Lines::new(text).place(text, offset)
}

/// Where each line of a text starts.
#[derive(Clone, Debug)]
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line =
            |at: usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        Self([0].into_iter().chain((0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at + 1)).collect())
    }

    pub(super) fn place(&self, text: &str, offset: usize) -> Place {
        let offset = text.floor_char_boundary(offset);
        let line = self.0.partition_point(|&start| start <= offset);
        let column = text[self.0[line - 1]..offset].chars().count() + 1;
        Place { line: line as u32, column: column as u32 }
    }
}
