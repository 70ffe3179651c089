//! Themes, styles and transitions.

use wigeon_assets::Cooked;
use wigeon_assets::kinds::UiSettings;
use wigeon_core::Color;
use wigeon_core::data::parse_json;
use wigeon_core::input::InputEvent::{Down, Pointer};
use wigeon_core::input::Key;
use wigeon_ui::{Mark, Theme};

use crate::support::*;

fn theme(json: &str) -> Cooked {
    parse_json(json.as_bytes()).unwrap().read::<Theme>().unwrap().encode()
}

fn themed(json: &str, widgets: &str) -> Game {
    let mut game = Game::new(widgets);
    game.save("a.theme.json", theme(json));
    game.configure(UiSettings { theme: Some("a.theme.json".into()), ..Default::default() });
    game
}

fn background(game: &Game, name: &str) -> Color {
    let of = |(mark, _): (&Mark, _)| match *mark {
        Mark::Box { rect, color, .. } if rect == game.rect(name) => Some(color),
        _ => None,
    };
    game.marks().into_iter().find_map(of).unwrap()
}

#[test]
fn a_widgets_own_style_wins_over_a_named_one_which_wins_over_its_kinds() {
    let game = themed(
        "{ colors: { control: '#100' }, styles: { button: { background: '#200' }, big: { background: '#300' } } }",
        "page Layout: {}\n a<page Toggle: {}\n b<page Button: {}\n c<page Button: { style: 'big' }
         d<page Button: { style: 'big' }, Style: { background: '#400' }",
    );
    assert_eq!(
        ["a", "b", "c", "d"].map(|name| background(&game, name).to_srgb8()[0]),
        [0x11, 0x22, 0x33, 0x44]
    );
}

#[test]
fn saving_the_theme_restyles_and_lays_out_again() {
    let mut game = themed("{}", "button Button: { text: 'Go' }");
    let height = game.rect("button").size().y;
    game.save("a.theme.json", theme("{ font_size: 44, colors: { control: '#000' } }"));
    game.wait(1);
    assert_eq!((game.rect("button").size().y, background(&game, "button")), (2.0 * height, Color::BLACK));
}

#[test]
fn each_state_fades_in_over_the_themes_time() {
    let mut game = themed(
        "{ transition: 0.1, styles: { button: { background: '#000', hover: { background: '#f00' },
           focus: { background: '#0f0' }, press: { background: '#00f' }, disabled: { background: '#fff', opacity: 1 } } } }",
        "menu Menu: {}\n first<menu Button: {}\n it<menu Button: {}",
    );
    game.step([Pointer(game.rect("it").center())]);
    game.wait(2);
    assert!((background(&game, "it").r - 0.5).abs() < 0.01);
    let settled = |game: &mut Game| {
        game.wait(7);
        background(game, "it")
    };
    assert_eq!(settled(&mut game), Color::hex(0xff0000));
    game.press(&[Key::Down]);
    assert_eq!(settled(&mut game), Color::hex(0x00ff00));
    game.step([Down(Key::PadSouth)]);
    assert_eq!(settled(&mut game), Color::hex(0x0000ff));
    game.set("it", "Button: { disabled: true }");
    assert_eq!(settled(&mut game), Color::WHITE);
}

#[test]
fn opacity_fades_all_that_is_inside() {
    let mut game =
        Game::new("page Panel: {}\n row<page Layout: {}\n it<row Button: {}, Style: { opacity: 0.5 }");
    game.set("page", "Style: { opacity: 0.5 }");
    game.wait(1);
    assert_eq!(background(&game, "it").a, 0.25);
}

#[test]
fn only_a_label_that_asks_for_it_reads_the_themes_tags() {
    let game = themed(
        "{ tags: { key: { color: '#f00' } } }",
        "a Label: { text: '[key]{who}', markup: true, values: { who: '[b]' } }\n b Label: { text: '[key]' }\n c TextField: { value: '[key]{a}' }",
    );
    assert_eq!(game.texts(), ["[b]", "[key]", "[key]{a}"]);
}

#[test]
fn every_truncation_of_a_cooked_theme_is_an_error() {
    let cooked =
        theme("{ font_size: 30, styles: { button: { padding: [1, 2], hover: { color: '#123456' } } } }");
    assert_eq!(cooked.decode::<Theme>().unwrap().encode(), cooked);
    for length in 0..cooked.bytes.trim_ascii_end().len() {
        assert!(Cooked::new::<Theme>(&cooked.bytes[..length]).decode::<Theme>().is_err());
    }
}

#[test]
fn a_disabled_primary_button_looks_like_any_other_that_is_disabled() {
    let mut game = themed(
        "{}",
        "page Layout: {}\n a<page Button: { disabled: true }\n b<page Button: { disabled: true, style: 'primary' }",
    );
    game.wait(30);
    assert_eq!(background(&game, "b").to_srgb8(), background(&game, "a").to_srgb8());
}
