//! Ligatures, joining and reordering scripts, and text in two directions.

use wigeon_text::{Align, GlyphId, Layout, LayoutOptions};

use crate::noto_for;

pub(crate) fn mixed_with(text: &str, options: LayoutOptions) -> Layout {
    let (mut layout, others) = (Layout::default(), ["Arabic", "Hebrew", "Devanagari"].map(noto_for));
    layout.set_with_fallbacks(&noto_for(""), &others.each_ref(), text, &options);
    assert!(layout.glyphs().iter().all(|glyph| glyph.id != GlyphId::MISSING));
    layout
}

pub(crate) fn mixed(text: &str) -> Layout {
    mixed_with(text, LayoutOptions::default())
}

fn ids(text: &str) -> Vec<GlyphId> {
    mixed(text).glyphs().iter().map(|glyph| glyph.id).collect()
}

/// Each line's characters as they stand from left to right.
pub(crate) fn seen(layout: &Layout, text: &str) -> Vec<String> {
    let of_line = |line: &wigeon_text::Line| {
        let mut glyphs = layout.glyphs()[line.glyphs.clone()].to_vec();
        glyphs.sort_by(|one, other| one.left.total_cmp(&other.left));
        let is_visible = |character: &char| !('\u{2066}'..='\u{2069}').contains(character);
        glyphs.iter().filter_map(|glyph| text[glyph.cluster..].chars().find(is_visible)).collect()
    };
    layout.lines().iter().map(of_line).collect()
}

#[test]
fn letters_make_ligatures() {
    let glyphs = |text| Layout::new(&noto_for(""), text, &LayoutOptions::default()).glyphs().len();
    assert_eq!(["fi", "f\u{200c}i"].map(glyphs), [1, 2]);
}

#[test]
fn arabic_letters_join_also_after_latin_ones() {
    let (alone, joined) = (ids("س")[0], ids("سسس"));
    assert!(
        joined.len() == 3 && !joined.contains(&alone) && joined[0] != joined[1] && joined[1] != joined[2]
    );
    assert_eq!(ids("ab سسس")[3..], joined);
}

#[test]
fn devanagari_forms_conjuncts_and_puts_the_short_i_first_also_after_latin() {
    assert_eq!(ids("क्ष").len(), 1);
    assert_eq!(ids("कि")[1], ids("क")[0]);
    assert_eq!(ids("ab क्षकि")[3..], ids("क्षकि"));
}

#[test]
fn each_direction_keeps_its_own_order_within_the_other() {
    for (text, expected) in [
        ("ab אבג cd", "ab גבא cd"),
        ("אבג ab cd דה", "הד ab cd גבא"),
        ("אב 123 גד!", "!דג 123 בא"),
        ("ab אב 12 גד.", "ab דג 12 בא."),
    ] {
        assert_eq!(seen(&mixed(text), text), [expected]);
    }
}

#[test]
fn brackets_are_mirrored_in_right_to_left_text() {
    assert_eq!(ids("א(ב)")[1], ids(")")[0]);
}

#[test]
fn a_wrapped_paragraph_keeps_its_direction_and_starts_on_its_own_side() {
    let text = "אבג דהו ab זח\nab";
    let width = mixed("אבג דהו").size().x + 0.1;
    let layout = mixed_with(
        text,
        LayoutOptions { align: Align::Start, wrap_width: Some(width), ..Default::default() },
    );
    assert_eq!(seen(&layout, text), ["והד גבא", "חז ab", "ab"]);
    let [_, second, third] = layout.lines() else { unreachable!() };
    assert!((second.origin.x + second.width - width).abs() < 1e-5 && third.origin.x == 0.0);
}
