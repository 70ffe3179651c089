//! `wigeon inspect`.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::content::{RED, scene, sprite, square};
use crate::sandbox::Sandbox;

fn facts(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    serde_json::from_str(&sandbox.expect(0, &[&["inspect", "--json"], arguments].concat()).stdout).unwrap()
}

fn gradient(sandbox: &Sandbox, name: &str, side: u32) -> RgbaImage {
    let picture = RgbaImage::from_fn(side, side, |x, y| Rgba([x as u8, y as u8, 40, 255]));
    sandbox.write(name, "");
    picture.save(sandbox.path(name)).unwrap();
    picture
}

fn opened(sandbox: &Sandbox, name: &str) -> RgbaImage {
    image::open(sandbox.path(name)).unwrap().into_rgba8()
}

#[test]
fn a_sprite_outside_any_project_is_measured_and_drawn_exactly() {
    let sandbox = Sandbox::new();
    let picture = gradient(&sandbox, "duck.png", 9);
    let facts = facts(&sandbox, &["duck.png", "--png", "out.png"]);
    assert_eq!(
        [&facts["kind"], &facts["width"], &facts["format"]],
        [&json!("texture"), &json!(9), &json!("rgba8")]
    );
    assert_eq!(
        serde_json::from_value::<[f64; 4]>(facts["mean_rgba"].clone()).unwrap(),
        [4.0, 4.0, 40.0, 255.0]
    );
    assert_eq!(facts["psnr"], Value::Null);
    assert_eq!(opened(&sandbox, "out.png"), picture);
    assert!(!sandbox.path(".wigeon").exists());
}

#[test]
fn the_reported_psnr_is_that_of_the_picture_it_draws() {
    let sandbox = Sandbox::new();
    let source = gradient(&sandbox, "wall.png", 250);
    sandbox.write("wall.png.meta", r#"{"mipmaps": true, "compression": "bc1"}"#);
    let facts = facts(&sandbox, &["wall.png", "--png", "out.png"]);
    assert_eq!(
        [&facts["width"], &facts["stored_size"], &facts["mips"]],
        [&json!(250), &json!([252, 252]), &json!(8)]
    );

    let drawn = opened(&sandbox, "out.png");
    let squares: f64 = source.iter().zip(drawn.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    let psnr = 10.0 * (255.0 * 255.0 * 250.0 * 250.0 * 3.0 / squares).log10();
    assert!(
        (35.0..60.0).contains(&psnr) && (facts["psnr"].as_f64().unwrap() - psnr).abs() < 0.01,
        "{psnr} {facts}"
    );
}

#[test]
fn the_faces_of_a_cube_are_drawn_side_by_side() {
    let sandbox = Sandbox::new();
    RgbaImage::from_fn(2, 12, |_, y| Rgba([y as u8 / 2, 0, 0, 255])).save(sandbox.path("sky.png")).unwrap();
    sandbox.write("sky.png.meta", r#"{"cube": true}"#).expect(0, &["inspect", "sky.png", "--png", "out.png"]);
    assert_eq!(opened(&sandbox, "out.png"), RgbaImage::from_fn(12, 2, |x, _| Rgba([x as u8 / 2, 0, 0, 255])));
}

#[test]
fn a_font_is_named_and_drawn_as_a_specimen() {
    let sandbox = Sandbox::new();
    sandbox.write("sans.ttf", notosans::REGULAR_TTF);
    let facts = facts(&sandbox, &["sans.ttf", "--png", "out.png"]);
    assert_eq!([&facts["kind"], &facts["name"]], [&json!("font"), &json!("Noto Sans")]);
    assert!(opened(&sandbox, "out.png").pixels().filter(|pixel| pixel[0] == 0).count() > 1000);
}

#[test]
fn a_scene_is_counted_and_drawn_in_a_project_or_not() {
    let sandbox = Sandbox::new();
    sandbox.write("assets/main.scene.json", scene(&[sprite("duck", 0.0, "art/duck.svg")]));
    sandbox.write("assets/art/duck.svg", square(RED));
    for is_in_project in [false, true] {
        if is_in_project {
            sandbox.write("wigeon.toml", "");
        }
        let facts = facts(&sandbox, &["assets/main.scene.json", "--png", "out.png"]);
        assert_eq!([&facts["entities"], &facts["assets"]], [&json!(2), &json!(["art/duck.svg"])]);
        let picture = opened(&sandbox, "out.png");
        assert_eq!(picture.get_pixel(picture.width() / 2, picture.height() / 2).0, RED);
    }
}

#[test]
fn facts_are_lines_of_text_without_json() {
    let sandbox = Sandbox::new();
    sandbox.write("glow.wgsl", "@fragment fn glow() {}");
    let stdout = sandbox.expect(0, &["inspect", "glow.wgsl"]).stdout;
    assert!(
        stdout.contains("kind          shader\n") && stdout.contains("entry_points  fragment glow\n"),
        "{stdout}"
    );
}

#[test]
fn a_plain_file_has_a_size_and_no_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "quack");
    assert_eq!(
        facts(&sandbox, &["notes.txt"]),
        json!({"path": "notes.txt", "kind": "blob", "cooked_bytes": 5, "errors": []})
    );
    assert!(sandbox.expect(1, &["inspect", "notes.txt", "--png", "out.png"]).stderr.contains("no picture"));
    assert!(!sandbox.path("out.png").exists());
}

#[test]
fn a_broken_or_missing_file_exits_with_1_and_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.png", b"\x89PNG\r\n\x1a\n");
    for name in ["broken.png", "missing.png"] {
        let ran = sandbox.expect(1, &["inspect", name, "--json"]);
        assert!(ran.stderr.contains(name), "{ran:?}");
        assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap()["errors"][0]["path"], name);
    }
}

#[test]
fn the_picture_never_replaces_the_source() {
    let sandbox = Sandbox::new();
    let source = gradient(&sandbox, "wall.png", 16);
    sandbox
        .write("wall.png.meta", r#"{"compression": "bc1"}"#)
        .expect(1, &["inspect", "wall.png", "--png", "./wall.png"]);
    assert_eq!(opened(&sandbox, "wall.png"), source);
}

#[test]
fn a_compressed_drawing_is_measured_against_an_exact_one() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.svg", crate::content::square([200, 99, 7, 255]))
        .write("a.svg.meta", r#"{"compression": "bc1"}"#);
    assert!(sandbox.expect(0, &["inspect", "a.svg"]).stdout.contains("psnr"));
}
