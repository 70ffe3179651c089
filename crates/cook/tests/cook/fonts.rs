//! The font processor.

use wigeon_cook::{CookDesc, CookedFile, DEFAULT_TARGET, Processors, cook_file};
use wigeon_text::Font;

use crate::support::{TestProject, errors};

fn project_with(name: &str, file: &[u8], settings: &str) -> TestProject {
    let mut project = TestProject::new(&[(&format!("{name}.meta"), settings)]);
    project.processors = Processors::standard();
    project.write(name, file);
    project
}

fn cook_noto(settings: &str) -> Result<CookedFile, String> {
    let project = project_with("noto.ttf", notosans::REGULAR_TTF, settings);
    cook_file(project.file("noto.ttf"), &project.processors, DEFAULT_TARGET)
        .map_err(|errors| errors.to_string())
}

fn font_from(settings: &str) -> Font {
    cook_noto(settings).unwrap().cooked.decode().unwrap()
}

#[test]
fn a_font_bakes_latin_by_default_and_keeps_every_other_glyph() {
    let font = font_from("{}");
    assert_eq!((font.glyphs(), font.units_per_em(), font.resolution()), (2410, 2048, 64));
    assert!((200..220).contains(&font.baked_glyphs()), "{font:?}");
    assert!(font.field(font.glyph('Ж').unwrap()).is_some());
}

#[test]
fn settings_choose_the_glyphs_and_the_resolution() {
    let font = font_from(r#"{ "bake": "none", "characters": "ЖЖ fi", "resolution": 32, "range": 0.25 }"#);
    // Ж, f, i and the box for missing characters.
    assert_eq!((font.baked_glyphs(), font.resolution(), font.range_texels()), (4, 32, 8.0));
}

#[test]
fn characters_that_the_font_lacks_are_a_warning() {
    let cooked = cook_noto(r#"{ "bake": "none", "characters": "a鴨\n" }"#).unwrap();
    assert_eq!(cooked.warnings.len(), 1);
    assert!(format!("{:?}", cooked.warnings).contains('鴨'));
}

#[test]
fn settings_past_the_limits_are_refused_before_baking() {
    for (settings, cause) in [
        (r#"{ "resolution": 4000 }"#, "resolution"),
        (r#"{ "range": 0 }"#, "range"),
        (r#"{ "bake": "all", "resolution": 256 }"#, "the limit is 512"),
    ] {
        let error = cook_noto(settings).err().unwrap();
        assert!(error.contains("noto.ttf") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_broken_font_is_an_error_that_names_the_file() {
    let mut overwritten = notosans::REGULAR_TTF.to_vec();
    let middle = overwritten.len() / 2;
    overwritten[middle..middle + 4000].fill(0x7f);
    for (file, cause) in
        [(&notosans::REGULAR_TTF[..5000], "cut short"), (&overwritten, "the outline of glyph")]
    {
        let errors = errors(&project_with("Title.OTF", file, "{}").cook());
        assert!(errors[0].contains("Title.OTF") && errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn any_number_of_threads_bakes_the_same_bytes() {
    let [one, four] = [1, 4].map(|jobs| {
        let project =
            project_with("noto.ttf", notosans::REGULAR_TTF, r#"{ "bake": "ascii", "resolution": 24 }"#);
        assert!(errors(&project.cook_with(CookDesc { jobs, ..Default::default() })).is_empty());
        std::fs::read(project.pack_path()).unwrap()
    });
    assert!(one == four);
}
