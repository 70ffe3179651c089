//! Source and cooked fonts, whole and broken.

use wigeon_assets::Cooked;
use wigeon_core::math::Rng;
use wigeon_text::{FieldSettings, Font, GlyphId, Layout, LayoutOptions, Picture};

use crate::made_font::{self, rectangle};
use crate::{noto, open};

fn small_fonts() -> [Vec<u8>; 2] {
    let glyphs = [vec![rectangle(0, 0, 200, 200)], vec![vec![[0, 0], [300, 0], [150, 200]]]];
    [made_font::truetype(&glyphs), made_font::cff(&glyphs)]
}

fn small_cooked_font() -> Cooked {
    let font = Font::new(&small_fonts()[0][..], FieldSettings { resolution: 16, range: 0.1 }).unwrap();
    font.encode(&[1, 2].map(|id| font.field(GlyphId(id)).unwrap()))
}

fn refusal(file: &[u8]) -> String {
    Font::new(file, FieldSettings::default()).unwrap_err().to_string()
}

fn exercise(font: &Font) {
    let options = LayoutOptions { wrap_width: Some(2.0), ..Default::default() };
    let layout = Layout::new(font, "AB fi\tÅV", &options);
    assert!(layout.size().is_finite());
    Picture::draw(font, &layout, 2.0, 0.0);
}

#[test]
fn baked_fields_are_the_ones_made_on_first_use() {
    let source = noto();
    let ids = ['Q', 'a', '%', 'a'].map(|character| source.glyph(character).unwrap());
    let font: Font = source.encode(&ids.map(|id| source.generate(id).unwrap().unwrap())).decode().unwrap();
    assert_eq!((font.baked_glyphs(), font.glyphs(), font.units_per_em()), (3, source.glyphs(), 2048));
    for id in ids.into_iter().chain(source.glyph('ж')) {
        let (cooked, fresh) = (font.field(id).unwrap(), source.field(id).unwrap());
        assert_eq!((cooked.quad, cooked.width, cooked.texels), (fresh.quad, fresh.width, fresh.texels));
    }
}

#[test]
fn other_kinds_of_file_are_refused_by_name() {
    assert!(refusal(b"").contains("empty"));
    assert!(refusal(b"wOF2 and so on").contains("WOFF"));
    assert!(refusal(b"<!DOCTYPE html>").contains("not a TrueType or OpenType font"));
}

#[test]
fn every_truncation_of_a_font_file_is_an_error() {
    for file in small_fonts() {
        for length in 4..file.len() {
            assert!(refusal(&file[..length]).contains("cut short"), "{length}: {}", refusal(&file[..length]));
        }
    }
    assert!(refusal(&notosans::REGULAR_TTF[..100_000]).contains("cut short"));
}

#[test]
fn every_truncation_of_a_cooked_font_is_an_error() {
    let cooked = small_cooked_font();
    for length in 0..cooked.bytes.len() {
        let error = Cooked::new::<Font>(&cooked.bytes[..length]).decode::<Font>().unwrap_err();
        assert!(error.to_string().contains("cook it again"), "{error}");
    }
}

#[test]
fn no_changed_byte_causes_a_panic() {
    let mut rng = Rng::new(3);
    let mut spoilt = |bytes: &[u8], at: usize| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= 1 + (rng.next_u32() % 255) as u8;
        bytes
    };
    let mut fonts = Vec::new();
    for file in small_fonts() {
        let settings = FieldSettings { resolution: 16, range: 0.1 };
        fonts.extend((0..file.len()).map(|at| Font::new(spoilt(&file, at), settings)));
    }
    let cooked = small_cooked_font().bytes;
    fonts.extend((0..cooked.len()).map(|at| Cooked::new::<Font>(spoilt(&cooked, at)).decode()));
    assert!(fonts.iter().any(Result::is_err) && fonts.iter().any(Result::is_ok));
    fonts.iter().flatten().for_each(exercise);
}

#[test]
fn a_glyph_past_the_limits_is_an_error_to_bake_and_a_box_to_draw() {
    let zigzag = (0..400).map(|step| [(step * 73) % 1000, (step % 2) * 900 + step % 89]).collect();
    let file = made_font::truetype(&[vec![rectangle(0, 0, 30_000, 100)], vec![zigzag]]);
    let font = Font::new(file, FieldSettings { resolution: 128, ..Default::default() }).unwrap();
    for (id, cause) in
        [(GlyphId(1), "2048 texels"), (GlyphId(2), "16384 straight pieces"), (GlyphId(9), "glyph 9")]
    {
        assert!(font.generate(id).unwrap_err().to_string().contains(cause));
        assert_eq!(font.field(id).unwrap().texels, font.field(GlyphId::MISSING).unwrap().texels);
    }
}

#[test]
fn a_glyph_that_has_only_coloured_layers_is_a_box_and_not_a_blank() {
    // After the header: `A` has one layer, and that is `B` in the first colour.
    let layers = made_font::words(&[0, 1, 0, 14, 0, 20, 1, 1, 0, 1, 2, 0]);
    let glyphs = [vec![], vec![rectangle(0, 0, 500, 500)]];
    let font = open(&made_font::truetype_with(&glyphs, vec![(b"COLR", layers)]));
    assert!(font.generate(GlyphId(1)).unwrap_err().to_string().contains("only in colour"));
    assert_eq!(font.field(GlyphId(1)).unwrap().texels, font.field(GlyphId::MISSING).unwrap().texels);
}

#[test]
fn a_specimen_shows_the_characters_a_font_has() {
    let ink = |file: &[u8]| {
        Picture::specimen(&open(file)).coverage.iter().filter(|&&covered| covered > 127).count()
    };
    let square = vec![rectangle(0, 0, 500, 500)];
    let (one, two) =
        (made_font::cff(std::slice::from_ref(&square)), made_font::cff(&[square.clone(), square]));
    assert!(ink(&two) >= ink(&one) + 23 * 23);
}
