//! The keyboard and gamepads.

use wigeon_core::input::InputEvent::{self, Down, Up};
use wigeon_core::input::{Bindings, Key, Stick};
use wigeon_core::math::Vec2;
use wigeon_ui::{Happening, Slider};

use crate::support::*;

fn buttons(layout: &str, count: usize) -> Game {
    Game::new(&format!(
        "menu Menu: {{}}\n page<menu Layout: {{ {layout} }}\n{}",
        rows("page", count, "Button: {}")
    ))
}

fn stick(x: f32, y: f32) -> InputEvent {
    InputEvent::PadStick { player: 1, stick: Stick::Left, position: Vec2::new(x, y) }
}

fn path(game: &mut Game, keys: &[Key]) -> String {
    let step = |key: &Key| {
        game.press(&[*key]);
        game.focus().replace("row", "")
    };
    keys.iter().map(step).collect()
}

#[test]
fn the_focus_moves_by_place_skips_what_is_disabled_and_goes_round() {
    let mut game = buttons("columns: 3, width: 600", 9);
    game.set("row4", "Button: { disabled: true }");
    let keys = [
        Key::Left,
        Key::Right,
        Key::PadDown,
        Key::PadRight,
        Key::Right,
        Key::Up,
        Key::Left,
        Key::Up,
        Key::Up,
        Key::Down,
    ];
    assert_eq!(path(&mut game, &keys), "0178853080");
}

#[test]
fn tab_goes_in_the_order_of_the_scene() {
    let mut game = buttons("columns: 2", 3);
    assert_eq!(path(&mut game, &[Key::Tab; 3]), "120");
    game.chord(&[Key::LeftShift, Key::Tab]);
    assert_eq!(game.focus(), "row2");
}

#[test]
fn a_held_stick_repeats_after_a_pause_and_stops_at_the_end() {
    let mut game = buttons("", 6);
    game.step([stick(0.6, -0.8)]);
    game.wait(20);
    assert_eq!(game.focus(), "row1");
    game.wait(12);
    assert_eq!(game.focus(), "row3");
    game.wait(60);
    assert_eq!((game.focus(), game.input.arrows()), ("row5", Vec2::ZERO));
}

#[test]
fn keys_work_buttons_toggles_and_sliders() {
    let mut game = Game::new(
        "menu Menu: {}\n go<menu Button: {}\n on<menu Toggle: {}\n level<menu Slider: { value: 0.6, step: 0.1, max: 0.8 }",
    );
    game.press(&[
        Key::Enter,
        Key::Down,
        Key::PadSouth,
        Key::Down,
        Key::Right,
        Key::Right,
        Key::Right,
        Key::PadEast,
    ]);
    let changed = |name, value| event(name, Happening::Change(value));
    let slid = [0.7, 0.8].map(|value: f64| changed("level", value.into()));
    let expected = [event("go", Happening::Click), changed("on", true.into())]
        .into_iter()
        .chain(slid)
        .chain([event("menu", Happening::Cancel)]);
    assert_eq!(game.heard(), expected.collect::<Vec<_>>());
    assert_eq!(game.get::<Slider>("level").value, 0.8);
}

#[test]
fn a_slider_skips_no_step_from_a_value_between_two() {
    let mut game = Game::new("menu Menu: {}\n level<menu Slider: { min: 1, max: 10, step: 4, value: 4 }");
    game.press(&[Key::Right, Key::Right, Key::Right, Key::Left, Key::Left]);
    let slid = [5.0, 9.0, 10.0, 9.0, 5.0].map(|value: f64| event("level", Happening::Change(value.into())));
    assert_eq!(game.heard(), slid);
}

#[test]
fn a_menu_keeps_the_keys_that_it_uses_and_no_others() {
    let mut game = buttons("", 2);
    game.step([Key::Space, Key::Down, Key::Escape, Key::PadSouth, Key::W, Key::PadStart].map(Down));
    let held = |game: &Game| Key::ALL.iter().copied().filter(|&key| game.input.held(key)).collect::<Vec<_>>();
    assert_eq!(held(&game), [Key::W, Key::PadStart]);
    game.show("menu", false);
    assert_eq!(held(&game), [Key::W, Key::PadStart], "the press that closed it stays used");
    game.step([Up(Key::Space), Down(Key::Space)]);
    assert!(game.input.pressed(Key::Space));
}

#[test]
fn widgets_outside_a_menu_take_no_keys() {
    let mut game = Game::new("button Button: {}");
    game.click("button");
    game.step([Down(Key::Space), Down(Key::PadDown)]);
    assert!(game.input.pressed(Key::Space) && game.input.pressed(Key::PadDown) && game.heard().len() == 1);
}

#[test]
fn the_menu_opened_last_has_the_keys_and_each_remembers_its_focus() {
    let mut game = Game::new(
        "dialog Menu: {}\n ok<dialog Button: {}\n menu Menu: {}\n a<menu Button: {}\n b<menu Button: {}",
    );
    game.show("dialog", false);
    game.press(&[Key::Down]);
    game.show("dialog", true);
    game.press(&[Key::Down, Key::Escape]);
    game.click_at(game.rect("b").max - 2.0);
    assert_eq!(game.heard(), [event("dialog", Happening::Cancel)]);
    assert_eq!(game.focus(), "ok");
    game.show("dialog", false);
    assert_eq!(game.focus(), "b");
}

#[test]
fn when_the_focus_goes_its_neighbour_gets_it() {
    let mut game = buttons("", 5);
    game.press(&[Key::Up]);
    game.world.despawn(game.entity("row4"));
    game.wait(1);
    assert_eq!(game.focus(), "row3");
    let chosen = game.entity("row1");
    game.ui.set_focus(&mut game.world, Some(chosen)).unwrap();
    game.wait(1);
    assert_eq!(game.focus(), "row1");
}

#[test]
fn a_project_can_give_menus_other_keys() {
    let (mut game, mut bindings) = (buttons("", 2), Bindings::default());
    bindings.bind("ui_accept", [Key::PadEast]);
    bindings.bind("ui_move.down", [Key::S]);
    game.input.set_bindings(bindings);
    game.press(&[Key::PadSouth, Key::Down, Key::S, Key::PadEast]);
    assert_eq!(game.heard(), [event("row1", Happening::Click)]);
}

#[test]
fn the_press_that_is_listened_for_goes_nowhere_else() {
    let mut game = buttons("", 2);
    for key in [Key::Down, Key::PadEast, Key::MouseRight, Key::J] {
        game.ui.listen(true);
        game.step([Down(key)]);
        assert!(!game.input.pressed(key));
        assert_eq!(game.heard(), [event("row0", Happening::Key(key))]);
    }
}
