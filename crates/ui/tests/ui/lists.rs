//! Scroll lists and drop-downs.

use wigeon_core::input::InputEvent::{Pointer, Wheel};
use wigeon_core::input::Key;
use wigeon_core::math::Vec2;
use wigeon_ui::{Aim, Happening, ScrollList};

use crate::support::*;

/// Twenty rows of 50, of which four show, and a button below.
fn list(row: &str) -> Game {
    Game::new(&format!(
        "menu Menu: {{}}\n list<menu ScrollList: {{}}, Layout: {{ height: 200, gap: 0 }}\n{}back<menu Button: {{}}",
        rows("list", 20, &format!("{row}, Layout: {{ height: 50 }}"))
    ))
}

fn offset(game: &Game) -> f32 {
    game.get::<ScrollList>("list").offset
}

#[test]
fn the_wheel_scrolls_as_far_as_the_end_and_what_is_outside_is_neither_drawn_nor_clicked() {
    let mut game = list("Button: { text: '#' }");
    let view = game.rect("list");
    game.step([Pointer(view.center()), Wheel(Vec2::NEG_Y)]);
    assert_eq!((offset(&game), game.texts()), (64.0, vec!["1", "2", "3", "4", "5"]));
    assert_eq!(game.marks().iter().filter(|(_, clip)| *clip == Some(view)).count() / 5, 2);
    game.click_at(Vec2::new(view.center().x, view.min.y - 5.0));
    assert_eq!(game.heard(), []);
    game.step([Pointer(view.center()), Wheel(Vec2::NEG_Y * 99.0)]);
    assert_eq!(offset(&game), 800.0);
}

#[test]
fn a_drag_scrolls_and_is_no_click() {
    let mut game = list("Button: {}");
    let from = game.rect("row3").center();
    game.drag(from, from - Vec2::Y * 3.0);
    game.drag(from, from - Vec2::Y * 90.0);
    assert_eq!((game.heard(), offset(&game)), (vec![event("row3", Happening::Click)], 90.0));
}

#[test]
fn the_scrollbar_can_be_dragged_and_clicked() {
    let mut game = list("Button: {}");
    let top = Vec2::new(game.rect("list").max.x - 3.0, game.rect("list").min.y);
    game.drag(top + Vec2::Y * 10.0, top + Vec2::new(300.0, 50.0));
    assert_eq!(offset(&game), 200.0);
    game.click_at(top + Vec2::Y * 199.0);
    assert_eq!(offset(&game), 800.0);
}

#[test]
fn a_list_follows_the_focus_through_all_its_rows_before_that_leaves() {
    let mut game = list("Button: {}");
    for row in 1..20 {
        game.press(&[Key::PadDown]);
        assert_eq!(game.focus(), format!("row{row}"));
        assert_eq!(game.rect("list").union(game.rect(game.focus())), game.rect("list"));
    }
    game.press(&[Key::PadDown]);
    assert_eq!(game.focus(), "back");
    game.press(&[Key::PadDown]);
    assert_eq!((game.focus(), offset(&game)), ("row0", 0.0));
}

#[test]
fn a_list_of_mere_text_takes_the_focus_so_that_keys_scroll_it() {
    let mut game = list("Label: {}");
    game.press(&[Key::Down; 13]);
    assert_eq!((game.focus(), offset(&game)), ("list", 800.0));
    game.press(&[Key::Down]);
    assert_eq!(game.focus(), "back");
}

#[test]
fn a_page_too_high_for_the_window_shortens_its_list() {
    let game = Game::new(&format!(
        "menu Menu: {{}}\n page<menu Panel: {{}}\n list<page ScrollList: {{}}\n{}back<page Button: {{}}",
        rows("list", 40, "Button: {}")
    ));
    assert!(game.rect("page").min.y > 0.0 && game.rect("back").max.y < 720.0);
    assert_eq!(game.rect("back").size(), game.rect("row0").size());
}

fn dropdown() -> Game {
    let options: Vec<_> = (0..30).map(|option| format!("'o{option}'")).collect();
    Game::new(&format!(
        "menu Menu: {{}}\n pick<menu Dropdown: {{ options: [{}], value: 1 }}\n below<menu Button: {{}}",
        options.join(",")
    ))
}

#[test]
fn keys_open_a_dropdown_and_choose_or_give_up() {
    let mut game = dropdown();
    game.press(&[Key::PadSouth, Key::PadDown, Key::PadEast]);
    assert_eq!(game.heard(), []);
    game.press(&[Key::Enter, Key::Up, Key::Up]);
    assert!(game.texts().contains(&"o29") && !game.texts().contains(&"o0"));
    game.press(&[Key::Enter]);
    assert_eq!(
        (game.heard(), game.texts()),
        (vec![event("pick", Happening::Change(29.into()))], vec!["o29"])
    );
}

#[test]
fn an_open_dropdown_covers_what_is_below_and_a_click_outside_only_closes_it() {
    let mut game = dropdown();
    game.click("pick");
    game.click("below");
    assert_eq!(game.heard(), [event("pick", Happening::Change(0.into()))]);
    game.click("pick");
    game.click_at(Vec2::ONE);
    assert_eq!((game.heard(), game.texts()), (vec![], vec!["o0"]));

    game.click("pick");
    let aim = |game: &mut Game| game.ui.aim_at_option("o20", &game.assets, &game.locale).unwrap();
    let Aim::Scroll { at, notches } = aim(&mut game) else { panic!() };
    game.step([Pointer(at), Wheel(notches)]);
    let Aim::At(at) = aim(&mut game) else { panic!() };
    game.click_at(at);
    assert_eq!(game.read("pick"), "o20".into());
}

#[test]
fn a_dropdown_whose_options_go_while_it_is_open_closes() {
    let mut game = dropdown();
    game.press(&[Key::Enter]);
    game.set("pick", "Dropdown: { options: [] }");
    game.press(&[Key::Enter, Key::Down]);
    assert_eq!((game.heard(), game.focus()), (vec![], "below"));
}
