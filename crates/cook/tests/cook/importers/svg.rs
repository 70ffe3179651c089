//! SVG drawings.

use std::io::Write;

use wigeon_assets::kinds::TextureFormat;
use wigeon_core::math::UVec2;

use super::*;

const RED_BOX: &str = r##"<rect width="20" height="10" fill="#ff0000" fill-opacity="0.5"/>"##;

fn svg(content: &str) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"40\" height=\"20\">\n{content}\n</svg>")
}

fn drawn(content: &str, meta: &str) -> Texture {
    load("art.svg", svg(content).as_bytes(), meta)
}

#[test]
fn a_drawing_has_its_own_size_and_straight_alpha() {
    let texture = drawn(RED_BOX, "{}");
    assert_eq!(texture.size(), UVec2::new(40, 20));
    assert_eq!((texels(&texture, 0)[0], texels(&texture, 0)[39]), ([255, 0, 0, 128], [0; 4]));
}

#[test]
fn scale_adds_texels_and_leaves_the_sprite_its_size() {
    let texture = drawn(RED_BOX, r#"{"scale": 16}"#);
    assert_eq!((texture.size(), texture.stored_size()), (UVec2::new(40, 20), UVec2::new(640, 320)));
    assert_eq!(texture.desc().format, TextureFormat::Rgba8);
    assert_eq!(drawn(RED_BOX, r#"{"scale": 16, "max_size": 80}"#), drawn(RED_BOX, r#"{"scale": 2}"#));
}

#[test]
fn zipped_and_utf16_drawings_read_like_plain_ones() {
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zipped.write_all(svg(RED_BOX).as_bytes()).unwrap();
    assert_eq!(load::<Texture>("art.svgz", &zipped.finish().unwrap(), "{}"), drawn(RED_BOX, "{}"));
    let utf16: Vec<u8> =
        format!("\u{feff}{}", svg(RED_BOX)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(load::<Texture>("art.svg", &utf16, "{}"), drawn(RED_BOX, "{}"));
}

#[test]
fn text_is_drawn_in_the_same_font_whatever_the_machine_has() {
    let text = |style: &str| drawn(&format!(r#"<text y="16" font-size="18" {style}>Wig</text>"#), "{}");
    assert!(texels(&text(""), 0).iter().filter(|texel| texel[3] > 128).count() > 50);
    assert_eq!(text(r#"font-family="DejaVu Serif""#), text(r#"font-family="Arial""#));
    assert_ne!(text(r#"font-weight="bold""#), text(""));
}

#[test]
fn a_linked_picture_is_read_from_the_project() {
    let green = saved(painted(2, 2, |_, _| [0, 255, 0, 255]), ImageFormat::Png);
    let art = svg(r#"<image href="../lily%20pad.png" width="20" height="20"/>"#);
    let file = cook_files(&[("art/pond.svg", art.as_bytes()), ("lily pad.png", &green)], "{}").unwrap();
    assert_eq!(texels(&file.cooked.decode().unwrap(), 0)[5 * 40 + 5], [0, 255, 0, 255]);

    assert_says(error_of(&[("art/pond.svg", art.as_bytes())], "{}"), &["art/pond.svg:2:1", "lily%20pad.png"]);
    let broken = error_of(&[("art/pond.svg", art.as_bytes()), ("lily pad.png", &green[..40])], "{}");
    assert_says(&broken, &["art/pond.svg", "lily%20pad.png", "PNG"]);
}

#[test]
fn links_that_leave_the_project_are_refused() {
    for href in ["../wigeon.toml", "/pictures/a.png", "file:///pictures/a.png"] {
        let art = svg(&format!(r#"<image href="{href}" width="20" height="20"/>"#));
        assert_says(error_of(&[("art.svg", art.as_bytes())], "{}"), &["art.svg:2:1", href]);
    }
}

#[test]
fn broken_markup_is_reported_at_its_line() {
    assert_says(
        error_of(&[("art.svg", svg("  <g></rect>").as_bytes())], "{}"),
        &["art.svg:2:6", "not valid SVG"],
    );
    let whole = svg(RED_BOX);
    assert_says(error_of(&[("art.svg", &whole.as_bytes()[..whole.len() - 7])], "{}"), &["art.svg:2:"]);
}

#[test]
fn a_drawing_past_the_limits_is_refused_before_it_is_drawn() {
    assert_says(error_of(&[("art.svg", svg("").replace("\"40\"", "\"1e9\"").as_bytes())], "{}"), &["16384"]);
    assert_says(error_of(&[("art.svg", svg("").as_bytes())], r#"{"scale": 1000}"#), &["40000 x 20000"]);
}
