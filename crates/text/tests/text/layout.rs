//! Shaping, line breaks, alignment and measuring.

use std::sync::Mutex;

use wigeon_core::math::{Rng, Vec2};
use wigeon_text::{Align, Font, GlyphId, Layout, LayoutOptions, Picture};

use crate::made_font::{self, rectangle};
use crate::{noto, open};

fn plain(font: &Font, text: &str) -> Layout {
    Layout::new(font, text, &LayoutOptions::default())
}

fn width(font: &Font, text: &str) -> f32 {
    plain(font, text).size().x
}

fn wrapped(font: &Font, text: &str, width: f32) -> Layout {
    Layout::new(font, text, &LayoutOptions { wrap_width: Some(width), ..Default::default() })
}

fn lines<'a>(layout: &Layout, text: &'a str) -> Vec<&'a str> {
    layout.lines().iter().map(|line| &text[line.text.clone()]).collect()
}

#[test]
fn kerning_pulls_pairs_together() {
    let font = noto();
    assert!(width(&font, "AV") < width(&font, "A") + width(&font, "V") - 0.015);
    assert!((width(&font, "HH") - 2.0 * width(&font, "H")).abs() < 1e-6);
}

#[test]
fn a_letter_and_its_accent_draw_like_the_composed_letter() {
    let font = noto();
    assert_eq!(plain(&font, "e\u{301}").glyphs(), plain(&font, "é").glyphs());
}

#[test]
fn an_accent_that_stands_by_itself_takes_room() {
    let font = noto();
    for text in ["H`H", "H´H", "HʻH"] {
        assert!(width(&font, text) > width(&font, "HH") + 0.15, "{text}");
    }
}

#[test]
fn a_soft_hyphen_shows_only_where_its_word_wraps_and_counts_towards_the_line() {
    let (font, text) = (noto(), "Ton\u{ad}spur\u{ad}wahl\u{ad}");
    assert_eq!(width(&font, text), width(&font, "Tonspurwahl"));
    let widths = |room| wrapped(&font, text, room).lines().iter().map(|line| line.width).collect::<Vec<_>>();
    assert_eq!(widths(width(&font, "Tonspur-") + 0.1), [width(&font, "Tonspur-"), width(&font, "wahl")]);
    assert_eq!(widths(width(&font, "Tonspur") + 0.1)[0], width(&font, "Ton-"));
    for tenths in 0..60 {
        assert_eq!(lines(&wrapped(&font, text, tenths as f32 / 10.0), text).concat(), text);
    }
}

#[test]
fn every_kind_of_line_end_breaks_once() {
    let font = noto();
    let text = "a\nb\r\nc\rd\u{2028}\ne\n";
    let layout = plain(&font, text);
    assert_eq!(lines(&layout, text), ["a", "b", "c", "d", "", "e", ""]);
    assert_eq!(layout.glyphs().len(), 5);
}

#[test]
fn the_box_reaches_from_the_first_ascent_to_the_last_descent() {
    let font = open(&made_font::truetype(&[vec![rectangle(0, 0, 500, 500)]]));
    let layout = Layout::new(&font, "AA\nA", &LayoutOptions { line_spacing: 1.5, ..Default::default() });
    assert!(layout.size().abs_diff_eq(Vec2::new(2.0, 3.0), 1e-6), "{}", layout.size());
    let wanted = [Vec2::new(0.0, -1.0), Vec2::new(1.0, -1.0), Vec2::new(0.0, -2.8)];
    assert!(layout.glyphs().iter().zip(wanted).all(|(glyph, at)| glyph.position.abs_diff_eq(at, 1e-6)));
    assert_eq!(plain(&font, "").size(), Vec2::new(0.0, 1.2));
}

#[test]
fn lines_align_in_the_widest_line_or_the_wrap_width() {
    let font = open(&made_font::truetype(&[vec![rectangle(0, 0, 500, 500)]]));
    let starts = |align, wrap_width| {
        let layout = Layout::new(&font, "AAA\nA", &LayoutOptions { align, wrap_width, ..Default::default() });
        [layout.glyphs()[0].position.x, layout.glyphs()[3].position.x]
    };
    assert_eq!(starts(Align::Left, None), [0.0, 0.0]);
    assert_eq!(starts(Align::Center, None), [0.0, 1.0]);
    assert_eq!(starts(Align::Right, None), [0.0, 2.0]);
    assert_eq!(starts(Align::Right, Some(10.0)), [7.0, 9.0]);
}

#[test]
fn wrapping_breaks_at_spaces_and_hyphens_but_not_at_no_break_spaces() {
    let font = noto();
    let text = "a well-fed   duck, 10\u{a0}kg";
    let layout = wrapped(&font, text, width(&font, "duck, 10") + 0.1);
    assert_eq!(lines(&layout, text), ["a well-", "fed", "duck,", "10\u{a0}kg"]);
}

#[test]
fn a_word_longer_than_the_line_breaks_between_characters() {
    let font = noto();
    let text = "a 0000000";
    assert_eq!(lines(&wrapped(&font, text, width(&font, "000")), text), ["a", "000", "000", "0"]);
    assert_eq!(lines(&wrapped(&font, "x\u{301}y", 0.0), "x\u{301}y"), ["x\u{301}", "y"]);
}

#[test]
fn text_wrapped_to_its_own_width_stays_on_one_line() {
    let font = noto();
    let text = "To Avoid Waves";
    assert_eq!(wrapped(&font, text, width(&font, text)).glyphs(), plain(&font, text).glyphs());
}

#[test]
fn a_line_that_fits_only_by_kerning_with_the_next_ends_sooner() {
    let font = noto();
    let text = "HHToo";
    assert_eq!(lines(&wrapped(&font, text, width(&font, "HHT") - 0.01), text), ["HH", "Too"]);
}

#[test]
fn right_to_left_text_starts_at_the_right() {
    let layout = plain(&noto(), "بط");
    let [first, second] = layout.glyphs() else { panic!("{:?}", layout.glyphs()) };
    assert!(first.cluster < second.cluster && first.position.x > second.position.x);
}

#[test]
fn tabs_line_columns_up() {
    let font = noto();
    let last_x = |text| plain(&font, text).glyphs().last().unwrap().position.x;
    assert_eq!(last_x("i\tx"), last_x("o\tx"));
    assert!((last_x("    \tx") - 8.0 * width(&font, " ")).abs() < 1e-5);
}

#[test]
fn invisible_characters_take_no_room() {
    let font = noto();
    assert_eq!(width(&font, "\u{feff}H\0\u{200b}H\u{fe0f}"), width(&font, "HH"));
}

#[test]
fn any_text_wraps_within_its_width_and_loses_nothing() {
    let font = noto();
    let pieces = [
        "duck", "To", "fi", " ", " ", "  ", "-", "\n", "\r\n", "\t", "é", "x\u{301}", "鴨", "بط", "\u{200d}",
        "\0",
    ];
    let mut rng = Rng::new(11);
    let mut layout = Layout::default();
    for _ in 0..500 {
        let text: String =
            (0..rng.next_u32() % 24).map(|_| pieces[rng.next_u32() as usize % pieces.len()]).collect();
        let width = 1.5 + (rng.next_u32() % 80) as f32 / 10.0;
        layout.set(&font, &text, &LayoutOptions { wrap_width: Some(width), ..Default::default() });
        assert!(layout.text_width() <= width + 0.01, "{text:?} at {width}: {:?}", layout.lines());
        let inked = |text: &str| text.replace([' ', '\t', '\r', '\n', '\0'], "");
        assert_eq!(inked(&lines(&layout, &text).concat()), inked(&text));
        assert_eq!(layout.glyphs(), wrapped(&font, &text, width).glyphs(), "a reused layout differs");
    }
}

#[test]
fn a_missing_character_draws_a_box_and_warns_once() {
    static LOGGED: Mutex<Vec<String>> = Mutex::new(Vec::new());
    struct Recorder;
    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            LOGGED.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    log::set_logger(&Recorder).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    // This font's own glyph for missing characters is blank.
    let font = open(&made_font::truetype(&[vec![rectangle(0, 0, 500, 500)]]));
    plain(&font, "🦆A🦆");
    let layout = plain(&font, "🦆");
    assert_eq!(layout.glyphs()[0].id, GlyphId::MISSING);
    let picture = Picture::draw(&font, &layout, 100.0, 0.0);
    let row = &picture.coverage[(65 * picture.width) as usize..];
    assert_eq!([row[10], row[30], row[50]], [255, 0, 255]);
    assert_eq!(LOGGED.lock().unwrap().iter().filter(|line| line.contains("U+1F986")).count(), 1);
}

#[test]
fn what_a_font_lacks_comes_from_the_first_fallback_that_has_it_on_the_same_baseline() {
    let square = vec![rectangle(0, 0, 500, 500)];
    let [has_a, has_ab] = [1, 2].map(|letters| open(&made_font::truetype(&vec![square.clone(); letters])));
    let (noto, mut layout) = (noto(), Layout::default());
    layout.set_with_fallbacks(&has_a, &[&has_ab, &noto], "ABToA\u{30a}A\u{1f99a}", &LayoutOptions::default());

    let glyphs = layout.glyphs();
    let found: Vec<_> = glyphs.iter().map(|glyph| (glyph.cluster, glyph.font)).collect();
    assert_eq!(found, [(0, 0), (1, 1), (2, 2), (3, 2), (4, 2), (7, 0), (8, 2)]);
    assert_eq!([glyphs[4].id, glyphs[6].id], [noto.glyph('Å').unwrap(), GlyphId::MISSING]);
    assert!(glyphs.iter().all(|glyph| glyph.position.y == -has_a.metrics().ascent));
    let kerned = plain(&noto, "To").glyphs()[1].position.x;
    assert!((glyphs[3].position.x - 2.0 - kerned).abs() < 1e-5, "a fallback's run keeps its kerning");
}
