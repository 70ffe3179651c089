//! Finds where lines end: at explicit breaks, and where they must wrap.

use std::ops::Range;

use crate::shape::Shaped;

/// The stretches of `text` between explicit line breaks.
pub(crate) fn paragraphs(text: &str) -> impl Iterator<Item = Range<usize>> {
    const BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = text[start..].find(BREAKS).map_or(text.len(), |length| start + length);
        let after = text[end..].strip_prefix("\r\n").or_else(|| text[end..].strip_prefix(BREAKS));
        next = after.map(|after| text.len() - after.len());
        Some(start..end)
    })
}

/// Splits `span` of `text`, which was shaped as `glyphs`, into `lines` of as many words as fit.
pub(crate) fn wrap(
    glyphs: &[Shaped],
    text: &str,
    span: Range<usize>,
    width: f32,
    lines: &mut Vec<Range<usize>>,
) {
    let chances = unicode_linebreak::linebreaks(&text[span.clone()]);
    let mut chances = chances.map(|(offset, _)| span.start + offset).peekable();
    let trimmed = |line: Range<usize>| line.start..line.start + text[line].trim_end_matches(hangs).len();
    lines.clear();

    let (mut line_start, mut first_glyph, mut pen) = (span.start, 0, 0.0);
    let mut last_chance = None;
    let mut index = 0;
    while let Some(glyph) = glyphs.get(index) {
        let may_break = index > first_glyph && glyph.cluster > glyphs[index - 1].cluster;
        while let Some(offset) = chances.next_if(|&offset| offset <= glyph.cluster) {
            if offset == glyph.cluster && may_break {
                last_chance = Some(index);
            }
        }
        pen = glyph.advance(pen);
        let end = glyphs.get(index + 1).map_or(span.end, |next| next.cluster);
        let may_hang = || text.get(glyph.cluster..end).is_none_or(|cluster| cluster.chars().all(hangs));
        if pen > width && !may_hang() {
            // A word longer than the line breaks between characters.
            let cluster_start = || glyphs.partition_point(|other| other.cluster < glyph.cluster);
            let next_line = last_chance.take().unwrap_or_else(cluster_start);
            if next_line > first_glyph && glyphs[next_line].cluster > line_start {
                lines.push(trimmed(line_start..glyphs[next_line].cluster));
                (line_start, first_glyph, pen) = (glyphs[next_line].cluster, next_line, 0.0);
                index = next_line;
                continue;
            }
        }
        index += 1;
    }
    lines.push(trimmed(line_start..span.end));
}

/// Whether a character may hang past the end of a wrapped line.
fn hangs(character: char) -> bool {
    (character.is_whitespace() || character.is_control())
        && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}')
}
