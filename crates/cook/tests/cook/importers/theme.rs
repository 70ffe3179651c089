use wigeon_core::Color;
use wigeon_ui::Theme;

use super::{assert_says, error_of, load};

const NAME: &str = "menus.theme.json";

#[test]
fn a_theme_changes_only_what_it_names() {
    let text = br##"{ "format": 1, "colors": { "accent": "#ff0000" }, "styles": { "button": { "hover": { "opacity": 0.5 } } } }"##;
    let theme: Theme = load(NAME, text, "");
    assert_eq!(
        (theme.colors.accent, theme.colors.text),
        (Color::hex(0xff0000), Theme::default().colors.text)
    );
    assert_eq!(theme.styles["button"].hover.opacity, Some(0.5));
}

#[test]
fn all_of_a_themes_mistakes_are_reported_with_their_lines() {
    let refused = |text: &str| error_of(&[(NAME, text.as_bytes())], "");
    let mistakes = refused("{ \"font_size\": 0,\n\"styles\": { \"button\": { \"backgrund\": \"#fff\" } } }");
    assert_says(&mistakes, &["menus.theme.json:1:", "font_size", "menus.theme.json:2:", "background"]);
    assert_says(refused("{\n\"font\": \"gone.ttf\" }"), &["menus.theme.json:2:", "gone.ttf"]);
    assert_says(refused(r#"{ "format": 2 }"#), &["format 2"]);
}
