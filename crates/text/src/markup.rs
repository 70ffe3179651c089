//! Tags in square brackets, for text that asks for them.

use smallvec::SmallVec;
use wigeon_core::{Color, Error};

use crate::{Locale, SpanStyle, SpanStyles};

/// Deeper tags are shown as they were typed.
const MOST_OPEN: usize = 16;
/// A longer stretch in brackets is not taken for a tag.
const LONGEST_TAG: usize = 64;

/// `text`, written so that markup shows it as it is.
pub fn escape_markup(text: &str) -> String {
    text.replace('[', "[[")
}

/// Hands `write` each stretch of `source` with its style. A tag that means nothing is shown, with a warning.
pub(crate) fn parse(
    source: &str,
    named: &SpanStyles,
    locale: &Locale,
    mut write: impl FnMut(&str, &SpanStyle),
) {
    let plain = SpanStyle::default();
    let (mut open, mut rest) = (SmallVec::<[(&str, SpanStyle); 4]>::new(), source);
    loop {
        let style = open.last().map_or(&plain, |(_, style)| style);
        let Some((before, after)) = rest.split_once('[') else { return write(rest, style) };
        write(before, style);
        let tag = after[..after.floor_char_boundary(LONGEST_TAG)].split_once(']').map(|(tag, _)| tag);
        let Some(tag) = tag.filter(|tag| !tag.contains('[')) else {
            write("[", style);
            rest = after.strip_prefix('[').unwrap_or(after);
            continue;
        };
        let (name, value) = tag.split_once('=').map_or((tag, None), |(name, value)| (name, Some(value)));
        let closes = |(open, _): &(&str, SpanStyle)| {
            tag.strip_prefix('/').is_some_and(|it| it.is_empty() || it == *open)
        };
        if open.last().is_some_and(closes) {
            open.pop();
        } else if let Some(inner) = meaning(name, value, named, locale).filter(|_| open.len() < MOST_OPEN) {
            open.push((name, inner.within(style)));
        } else {
            Error::new(format_args!("`[{tag}]` is not a tag that can stand here"))
                .with_fix("write `[[` for a bracket, and close tags from the inside out")
                .warn_once();
            write(&rest[before.len()..][..tag.len() + 2], style);
        }
        rest = &after[tag.len() + 1..];
    }
}

fn meaning(name: &str, value: Option<&str>, named: &SpanStyles, locale: &Locale) -> Option<SpanStyle> {
    let plain = SpanStyle::default();
    Some(match (name, value) {
        (_, None) if named.contains_key(name) => named[name].clone(),
        ("b", None) => SpanStyle { font: locale.bold_font.clone(), ..plain },
        ("u", None) => SpanStyle { underline: true, ..plain },
        ("color", Some(color)) => SpanStyle { color: Some(Color::parse(color).ok()?), ..plain },
        ("size", Some(size)) => {
            SpanStyle { size: size.parse().ok().filter(|size| (0.1..=10.0).contains(size))?, ..plain }
        }
        _ => return None,
    })
}
