//! Carets, clicks and selections.

use wigeon_core::math::{Rng, Vec2};
use wigeon_text::{Layout, LayoutOptions};

use crate::noto_for;
use crate::scripts::mixed;

/// The offsets that clicks along the first line give, from left to right.
fn stops(text: &str) -> Vec<usize> {
    let layout = mixed(text);
    let along = (-10..(layout.size().x * 50.0) as i32 + 10).map(|step| Vec2::new(step as f32 / 50.0, -0.5));
    let mut stops: Vec<_> = along.map(|point| layout.offset_at(text, point)).collect();
    stops.dedup();
    stops
}

#[test]
fn a_caret_stands_inside_a_ligature_but_not_inside_a_grapheme() {
    assert_eq!(stops("fix"), [0, 1, 2, 3]);
    assert_eq!(stops("x\u{301}y"), [0, 3, 4]);
    assert_eq!(stops("स्तेक"), [0, 12, 15]);
    assert_eq!(stops(""), [0]);
}

#[test]
fn carets_run_leftwards_through_right_to_left_text() {
    assert_eq!(stops("אבג"), [6, 4, 2, 0]);
    let layout = mixed("אבג");
    assert_eq!([0, 6].map(|offset| layout.caret("אבג", offset).min.x), [layout.size().x, 0.0]);
}

#[test]
fn a_selection_across_a_change_of_direction_is_in_two_pieces() {
    let text = "abאבג\ncd";
    let layout = mixed(text);
    assert_eq!(
        [0..2, 1..4, 0..8, 0..10, 3..3].map(|range| layout.selection(text, range).len()),
        [1, 2, 1, 2, 0]
    );
}

#[test]
fn a_click_on_any_caret_gives_its_offset_back() {
    let (font, mut rng) = (noto_for(""), Rng::new(5));
    for _ in 0..200 {
        let pieces = ["ffi", "To", " ", "é", "\n", "\t", "W"];
        let text: String =
            (0..rng.next_u32() % 12).map(|_| pieces[rng.next_u32() as usize % pieces.len()]).collect();
        let layout = Layout::new(&font, &text, &LayoutOptions::default());
        for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
            assert_eq!(layout.offset_at(&text, layout.caret(&text, offset).center()), offset, "{text:?}");
        }
    }
}
