//! The mouse.

use wigeon_core::input::InputEvent::{Down, FocusLost, Pointer, Up, Wheel};
use wigeon_core::input::Key;
use wigeon_core::math::Vec2;
use wigeon_ui::{Happening, Slider};

use crate::support::*;

#[test]
fn a_click_must_begin_and_end_on_a_button_that_is_enabled() {
    let mut game = Game::new("button Button: {}\n words<button Label: { text: 'Go' }");
    let (inside, outside) = (game.rect("words").center(), Vec2::splat(500.0));
    game.drag(inside, outside);
    game.drag(outside, inside);
    game.step([Down(Key::MouseLeft), FocusLost, Up(Key::MouseLeft)]);
    assert_eq!(game.heard(), []);
    game.step([Down(Key::MouseLeft), Up(Key::MouseLeft), Pointer(outside)]);
    assert_eq!(game.heard(), [event("button", Happening::Click)]);
    game.set("button", "Button: { disabled: true }");
    game.click_at(inside);
    assert_eq!(game.heard(), []);
}

#[test]
fn panels_and_controls_keep_clicks_from_the_game_but_labels_do_not() {
    for (widget, is_kept) in [
        ("Panel: {}", true),
        ("Button: { disabled: true }", true),
        ("Label: {}", false),
        ("Image: {}", false),
        ("Menu: { modal: false }", false),
    ] {
        let mut game = Game::new(&format!("it {widget}, Layout: {{ width: 100, height: 100 }}"));
        game.step([Pointer(Vec2::splat(50.0)), Down(Key::MouseLeft), Down(Key::MouseRight), Wheel(Vec2::Y)]);
        let seen = [Key::MouseLeft, Key::MouseRight, Key::WheelUp].map(|key| game.input.pressed(key));
        assert_eq!(
            (seen, game.input.wheel().y == 0.0, game.ui.under_pointer().is_some()),
            ([!is_kept; 3], is_kept, is_kept),
            "{widget}"
        );
    }
}

#[test]
fn a_captured_cursor_points_at_nothing() {
    let mut game = Game::new("panel Panel: {}");
    game.ui.set_pointer_captured(true);
    game.step([Pointer(Vec2::splat(10.0)), Down(Key::MouseLeft)]);
    assert!(game.input.pressed(Key::MouseLeft));
}

#[test]
fn a_knob_follows_the_pointer_in_steps_even_off_its_slider() {
    let mut game = Game::new("level Slider: { min: 10, max: 20, step: 2, value: 10, readout: false }");
    let middle = game.rect("level").center();
    game.step([Pointer(middle + Vec2::X * 20.0), Down(Key::MouseLeft)]);
    assert_eq!(game.get::<Slider>("level").value, 16.0);
    game.step([Pointer(Vec2::splat(700.0)), Up(Key::MouseLeft), Pointer(middle)]);
    assert_eq!(game.heard(), [16.0, 20.0].map(|value: f64| event("level", Happening::Change(value.into()))));
}

#[test]
fn a_knob_reaches_an_end_that_lies_between_two_steps() {
    let mut game = Game::new("level Slider: { min: 1, max: 10, step: 4, value: 1, readout: false }");
    game.step([Pointer(game.rect("level").center()), Down(Key::MouseLeft)]);
    game.step([Pointer(Vec2::splat(700.0)), Up(Key::MouseLeft)]);
    assert_eq!(game.get::<Slider>("level").value, 10.0);
}

#[test]
fn a_click_on_a_sliders_caption_only_gives_it_the_focus() {
    let mut game = Game::new(
        "menu Menu: {}\n first<menu Button: {}\n level<menu Slider: { text: 'Volume', value: 0.5 }",
    );
    game.click_at(game.rect("level").min + 25.0);
    assert_eq!(game.heard(), []);
    assert_eq!(game.focus(), "level");
}

#[test]
fn a_menu_that_is_not_modal_comes_to_the_top_when_clicked() {
    let mut game = Game::new(
        "bag Menu: { modal: false }\n sword<bag Button: {}, Layout: { anchor: 'left' }
         shop Menu: { modal: false }\n buy<shop Button: {}, Layout: { anchor: 'right' }",
    );
    assert_eq!(game.focus(), "buy");
    game.click("sword");
    assert_eq!((game.focus(), game.ui.top_menu()), ("sword", Some(game.entity("bag"))));
}
