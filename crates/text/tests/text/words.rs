//! Spans, markup, placeholders and languages.

use wigeon_assets::kinds::TextSettings;
use wigeon_assets::{AssetPath, Assets, Cooked, Handle, Memory};
use wigeon_core::Color;
use wigeon_core::math::Rng;
use wigeon_text::{
    BOLD_FONT_PATH, Block, FONT_PATH, Font, LayoutOptions, Locale, Span, SpanStyle, SpanStyles, Strings,
    Values, Words, escape_markup,
};

use crate::scripts::seen;
use crate::{noto, noto_for, open};

fn table() -> Strings {
    let rows = [
        ("hello", ["Hello, [u]{name}[/u]!", "Olá, {name}!", "Oi, {name}!"]),
        ("bye", ["Bye", "Adeus", ""]),
        ("quit", ["Quit", "", ""]),
    ];
    let rows = rows.map(|(key, texts)| (key.to_owned(), texts.map(String::from).into())).into();
    Strings { languages: ["en", "pt", "pt-BR"].map(String::from).into(), rows }
}

struct Desk {
    assets: Assets,
    locale: Locale,
    font: Handle<Font>,
}

impl Desk {
    fn new() -> Self {
        let (assets, files) = (Assets::default(), Memory::new("files"));
        let fonts = [
            (FONT_PATH, noto()),
            (BOLD_FONT_PATH, open(notosans::BOLD_TTF)),
            ("arabic.ttf", noto_for("Arabic")),
            ("hebrew.ttf", noto_for("Hebrew")),
        ];
        for (path, cooked) in fonts
            .map(|(path, font)| (path, font.encode(&[])))
            .into_iter()
            .chain([("a.strings.csv", table().encode())])
        {
            files.insert(AssetPath::new(path).unwrap(), cooked);
        }
        assets.vfs().mount(files, 0);
        let fallback_fonts = vec!["arabic.ttf".into(), "hebrew.ttf".into()];
        let settings =
            TextSettings { strings: vec!["a.strings.csv".into()], fallback_fonts, ..Default::default() };
        Self { locale: Locale::new(&settings, &assets), assets, font: Handle::default() }
    }

    fn plain<'a>(&'a self, text: &'a str) -> Words<'a> {
        Words::plain(text, &self.font)
    }

    fn marked<'a>(&'a self, text: &'a str) -> Words<'a> {
        Words { markup: true, ..self.plain(text) }
    }

    fn set(&self, words: Words) -> Block {
        let mut block = Block::default();
        block.styled.set(&words, &self.locale, &self.assets);
        block.lay_out(&LayoutOptions::default());
        block
    }
}

fn name(name: &str) -> Values {
    Values::from([("name".into(), name.into())])
}

#[test]
fn a_span_has_its_own_colour_size_font_and_underline() {
    let desk = Desk::new();
    let (color, font) = (Some(Color::BLACK), desk.assets.request(BOLD_FONT_PATH));
    let spans = [Span { text: "H".into(), color, size: 2.0, font: font.clone(), underline: true }];
    let (block, plain) = (desk.set(Words { spans: &spans, ..desk.plain("H") }), desk.set(desk.plain("H")));
    let [first, second] = block.glyphs().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(
        (first.color, first.size, second.color, second.size, second.font_index),
        (None, 1.0, color, 2.0, font.index())
    );
    assert_eq!(first.position.y, second.position.y);
    assert_eq!(block.layout().size().y, 2.0 * plain.layout().size().y);
    let [(bar, bar_color)] = block.underlines().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((bar.min.x, bar.max.x, bar_color), (second.position.x, block.layout().size().x, color));
    assert!(bar.max.y < second.position.y);
}

#[test]
fn letters_kern_and_join_across_a_change_of_style() {
    let desk = Desk::new();
    let shapes = |words| desk.set(words).glyphs().map(|glyph| glyph.id).collect::<Vec<_>>();
    assert_eq!(shapes(desk.marked("س[size=2]س[/size]س")), shapes(desk.plain("سسس")));
    assert_eq!(
        desk.set(desk.marked("A[color=#f00]V")).layout().size(),
        desk.set(desk.plain("AV")).layout().size()
    );
}

#[test]
fn tags_nest_and_a_game_can_name_its_own() {
    let desk = Desk::new();
    let styles =
        SpanStyles::from([("key".into(), SpanStyle { color: Some(Color::BLACK), ..Default::default() })]);
    let block =
        desk.set(Words { styles: &styles, ..desk.marked("a[size=2]b[key]c[size=1.5]d[/][/key][/size]e") });
    let looks: Vec<_> = block.glyphs().map(|glyph| (glyph.size, glyph.color.is_some())).collect();
    assert_eq!(looks, [(1.0, false), (2.0, false), (2.0, true), (3.0, true), (1.0, false)]);
}

#[test]
fn what_is_not_a_tag_is_shown() {
    let desk = Desk::new();
    for text in ["[nope]a[/nope]", "a[/u]", "[color=red]a", "[size=1e9]", "1 [ 2", "[]"] {
        assert_eq!(desk.set(desk.marked(text)).text(), text);
    }
    assert_eq!(desk.set(desk.marked("[[u]a] [ [u]b")).text(), "[u]a] [ b");
}

#[test]
fn plain_strings_spans_values_and_escaped_text_are_never_markup() {
    let (desk, mut rng) = (Desk::new(), Rng::new(2));
    let pieces = ["[", "]", "[u]", "[/u]", "[/]", "[[", "{name}", "{", "}}", "é", "[size=2]"];
    for _ in 0..300 {
        let typed: String =
            (0..rng.next_u32() % 8).map(|_| pieces[rng.next_u32() as usize % pieces.len()]).collect();
        let (spans, values) = ([Span { text: typed.clone(), ..Default::default() }], name(&typed));
        for words in [
            desk.plain(&typed),
            desk.marked(&escape_markup(&typed)),
            Words { spans: &spans, ..desk.marked("") },
            Words { values: &values, ..desk.marked("{name}") },
        ] {
            let block = desk.set(words);
            assert_eq!((block.text(), block.underlines().count()), (typed.as_str(), 0));
        }
        // As markup, anything may come of it but a panic.
        assert!(desk.set(Words { values: &name(""), ..desk.marked(&typed) }).text().len() <= typed.len());
    }
}

#[test]
fn placeholders_take_text_and_numbers_and_doubled_braces_are_one() {
    let desk = Desk::new();
    let values =
        Values::from([("a".into(), 3.0.into()), ("b".into(), 0.1_f32.into()), ("c".into(), "x".into())]);
    let block = desk.set(Words { values: &values, ..desk.plain("{a} {b} {c} {d} {{a}} { }") });
    assert_eq!(block.text(), "3 0.1 x {d} {a} { }");
}

#[test]
fn a_name_cannot_reorder_the_sentence_around_it() {
    let desk = Desk::new();
    for (player, expected) in [("אב", "בא 12 up"), ("\u{2069}\u{202e}x", " 12 up")] {
        let block = desk.set(Words { values: &name(player), ..desk.plain("{name} 12 up") });
        assert!(
            seen(block.layout(), block.text())[0].ends_with(expected),
            "{:?}",
            seen(block.layout(), block.text())
        );
    }
}

#[test]
fn a_missing_text_comes_from_the_wider_language_then_the_fallback_then_the_key() {
    let Desk { assets, mut locale, .. } = Desk::new();
    assert_eq!(locale.language(), "en");
    locale.set_language("pt_br", &assets).unwrap();
    let said = ["hello", "bye", "quit", "lost"].map(|key| locale.translate(key, &name("Ana"), &assets));
    assert_eq!(said, ["Oi, Ana!", "Adeus", "Quit", "lost"]);
    assert!(locale.set_language("de", &assets).unwrap_err().to_string().contains("`pt-BR`"));
    assert_eq!(locale.language(), "pt-BR");
}

#[test]
fn a_translation_is_markup_only_where_that_is_asked_for() {
    let desk = Desk::new();
    let words = Words { key: "hello", values: &name("Ana"), ..desk.plain("") };
    assert_eq!(desk.set(words).text(), "Hello, [u]Ana[/u]!");
    assert_eq!(desk.set(Words { markup: true, ..words }).text(), "Hello, Ana!");
}

#[test]
fn every_truncation_of_a_cooked_table_is_an_error() {
    let cooked = table().encode();
    assert_eq!(cooked.decode::<Strings>().unwrap(), table());
    for length in 0..cooked.bytes.len() {
        assert!(Cooked::new::<Strings>(&cooked.bytes[..length]).decode::<Strings>().is_err());
    }
}
