//! Text fields.

use wigeon_core::input::InputEvent::{Compose, Down, Paste, Repeat, Text};
use wigeon_core::input::Key::{
    self, A, Backspace, C, Delete, End, Enter, Escape, Home, Left, LeftCtrl, LeftShift, LeftSuper, PadDown,
    PadEast, PadLeft, PadNorth, PadSouth, PadStart, PadUp, PadWest, Right, Space, V, W, X,
};
use wigeon_core::input::PlatformRequest;
use wigeon_core::math::Vec2;
use wigeon_ui::{Happening, Mark};

use crate::support::*;

fn field(fields: &str) -> Game {
    Game::new(&format!("menu Menu: {{}}\n name<menu TextField: {{ {fields} }}\n ok<menu Button: {{}}"))
}

/// The text after these chords, with `|` typed over the selection.
fn after(value: &str, chords: &[&[Key]]) -> String {
    let mut game = field(&format!("value: '{value}'"));
    chords.iter().for_each(|keys| game.chord(keys));
    game.type_text("|");
    game.read("name").as_str().unwrap().into()
}

#[test]
fn keys_move_select_and_erase_by_grapheme_word_and_line() {
    assert_eq!(after("ae\u{301}🇳🇴", &[&[Left], &[Left]]), "a|e\u{301}🇳🇴");
    assert_eq!(after("ae\u{301}🇳🇴", &[&[Backspace], &[Backspace]]), "a|");
    assert_eq!(after("one two  three", &[&[LeftCtrl, Left], &[LeftCtrl, Left]]), "one |two  three");
    assert_eq!(after("one two", &[&[Home], &[LeftCtrl, LeftShift, Right]]), "| two");
    assert_eq!(after("one two", &[&[LeftCtrl, Backspace], &[Home], &[Delete]]), "|ne ");
    assert_eq!(after("one", &[&[LeftShift, Home], &[Right]]), "one|");
    assert_eq!(after("one", &[&[LeftSuper, A]]), "|");
    assert_eq!(after("אבג", &[&[Right]]), "אב|ג");
}

#[test]
fn the_events_of_one_step_keep_their_order_and_none_reaches_the_game() {
    let mut game = field("");
    game.step([
        Down(W),
        Text("w".into()),
        Down(Space),
        Text(" xy".into()),
        Down(Backspace),
        Repeat(Backspace),
        Text("z".into()),
        Down(Enter),
    ]);
    assert_eq!(game.heard().last(), Some(&event("name", Happening::Submit("w z".into()))));
    assert_eq!((game.input.any_pressed(), game.input.text()), (None, ""));
}

#[test]
fn the_clipboard_is_asked_for_and_what_comes_is_one_line() {
    let mut game = field("value: 'one two'");
    game.requests.clear();
    [&[LeftCtrl, C][..], &[LeftCtrl, LeftShift, Left], &[LeftCtrl, X], &[LeftCtrl, V]]
        .into_iter()
        .for_each(|keys| game.chord(keys));
    game.requests.retain(|request| !matches!(request, PlatformRequest::StartTextInput { .. }));
    assert_eq!(game.requests, [PlatformRequest::Copy("two".into()), PlatformRequest::Paste]);
    game.step([Paste("a\r\nb\0\n".into())]);
    assert_eq!(game.read("name"), "one a b".into());
}

#[test]
fn max_length_counts_a_letter_with_its_accents_once() {
    let mut game = field("max_length: 3");
    game.type_text("a\u{301}bcd");
    game.type_text("\u{308}");
    game.type_text("e");
    game.step([Paste("\u{301}".repeat(1000))]);
    assert_eq!(game.read("name"), "a\u{301}bc\u{308}".into());
}

#[test]
fn the_mouse_puts_the_caret_and_selects_by_dragging_and_by_clicking_again() {
    let at =
        |game: &Game, x: f32| Vec2::new(game.rect("name").min.x + 20.0 + x, game.rect("name").center().y);
    // Digits are 12.6 pixels wide.
    for (clicks, from, to, expected) in [
        (1, 25.0, 25.0, "00|00 1111"),
        (1, 38.0, 13.0, "0|0 1111"),
        (2, 70.0, 70.0, "0000 |"),
        (3, 70.0, 70.0, "|"),
    ] {
        let mut game = field("value: '0000 1111'");
        (0..clicks).for_each(|_| game.drag(at(&game, from), at(&game, to)));
        game.type_text("|");
        assert_eq!(game.read("name"), expected.into());
    }
}

#[test]
fn an_input_method_shows_its_text_in_place_and_is_told_where_the_caret_is() {
    let mut game = field("value: 'ab'");
    let caret = |game: &Game| match game.requests.last() {
        Some(PlatformRequest::StartTextInput { position, .. }) => *position,
        other => panic!("{other:?}"),
    };
    game.press(&[Left]);
    let before = caret(&game);
    game.step([Compose { text: "ni".into(), caret: 2 }, Down(Backspace), Down(Escape)]);
    assert_eq!((game.texts(), game.read("name")), (vec!["anib"], "ab".into()));
    assert!(caret(&game).x > before.x + 10.0 && game.rect("name").contains(before));
    game.step([Compose { text: String::new(), caret: 0 }, Text("ñ".into())]);
    assert_eq!(game.heard(), [event("name", Happening::Change("añb".into()))]);
    game.press(&[Key::Down]);
    assert_eq!(game.requests.last(), Some(&PlatformRequest::StopTextInput));
}

#[test]
fn a_long_text_scrolls_to_keep_the_caret_in_its_clip() {
    let mut game = field("hint: 'Name'");
    assert_eq!(game.texts(), ["Name"]);
    game.type_text(&"W".repeat(80));
    for key in [End, Home] {
        game.press(&[key]);
        let marks = game.marks();
        let Some((Mark::Box { rect: caret, .. }, Some(clip))) =
            marks.iter().rfind(|(_, clip)| clip.is_some())
        else {
            panic!()
        };
        assert_eq!(clip.union(*caret), *clip);
        assert!(clip.size().x < game.rect("name").size().x);
    }
}

#[test]
fn a_gamepad_types_on_a_keyboard_on_the_screen() {
    let mut game = field("");
    game.press(&[
        PadSouth, PadSouth, PadDown, PadSouth, PadNorth, PadLeft, PadSouth, PadWest, PadUp, PadUp, PadSouth,
        PadStart,
    ]);
    assert_eq!(game.heard().last(), Some(&event("name", Happening::Submit("Qa 0".into()))));
    game.press(&[PadSouth, PadEast, PadDown]);
    assert_eq!((game.heard(), game.focus()), (vec![], "ok"));
}

#[test]
fn a_field_outside_any_menu_has_the_keyboard_only_until_it_is_left() {
    let mut game = Game::new("chat TextField: {}");
    let leavings: [fn(&mut Game); 3] =
        [|game| game.press(&[Enter]), |game| game.press(&[Escape]), |game| game.click_at(Vec2::splat(600.0))];
    for leave in leavings {
        game.click("chat");
        game.chord(&[W]);
        assert!(!game.input.pressed(W));
        leave(&mut game);
        game.chord(&[W]);
        assert!(game.input.pressed(W));
    }
}

#[test]
fn the_game_may_change_the_text_under_the_caret() {
    let mut game = field("value: 'abc'");
    game.set("name", "TextField: { value: 'ab€' }");
    game.type_text("|");
    assert_eq!(game.read("name"), "ab|€".into());
}
