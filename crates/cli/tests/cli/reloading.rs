//! Files saved while `wigeon run` plays.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{Cursor, Write};

use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use crate::content::*;
use crate::sandbox::Sandbox;
use crate::watched::Watched;

/// A square on the right that [`survives`] changes, to learn that the game has caught up.
fn marker() -> Value {
    sprite("marker", RIGHT, "marker.svg")
}

fn start(sandbox: Sandbox) -> Watched {
    sandbox.write("assets/marker.svg", square(RED));
    let game = Watched::start(sandbox);
    game.wait_for(RIGHT, RED);
    game
}

/// Saves `broken`, and checks that the error is at `place`, is shown once, and spoils nothing.
#[track_caller]
fn survives(game: &Watched, file: &str, broken: impl AsRef<[u8]>, place: &str) {
    // The lower half, which no panel of errors covers.
    let sight = || game.pixels().split_off(5000);
    let before = sight();
    game.save(file, broken);
    game.wait_until(|| game.errors_at(place) > 0);
    for color in [GREEN, RED] {
        game.save("assets/marker.svg", square(color));
        game.wait_for(RIGHT, color);
    }
    game.wait_until(|| sight() == before);
    assert_eq!(game.errors_at(place), 1, "{}", game.sandbox.read("log.txt"));
}

fn png(side: u32, color: Rgba) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_pixel(side, side, color.into()).write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
fn a_texture_changes_in_every_sprite_whatever_its_new_size_and_settings() {
    let sandbox = project(&[sprite("a", LEFT, "duck.png"), sprite("b", MIDDLE, "duck.png"), marker()]);
    sandbox.write("assets/duck.png", png(4, RED));
    let game = start(sandbox);
    let both_become = |color| [LEFT, MIDDLE].map(|x| game.wait_for(x, color));

    game.save("assets/duck.png", png(600, GREEN));
    both_become(GREEN);
    survives(&game, "assets/duck.png", &png(9, BLUE)[..50], "duck.png");
    let shows_errors = || game.pixels()[8 * 100 + 50] != BLACK;
    assert!(shows_errors());
    game.save("assets/duck.png", png(9, YELLOW));
    both_become(YELLOW);
    game.wait_until(|| !shows_errors());
    game.save("assets/duck.png.meta", r#"{"compression": "bc4"}"#);
    both_become(RED);
}

#[test]
fn every_way_of_saving_reloads() {
    let deep = "a/b/c/d/e/f/g/h/i/j/new.png";
    let sandbox = project(&[sprite("duck", LEFT, "duck.png"), sprite("new", MIDDLE, deep), marker()]);
    sandbox.write("assets/duck.png", png(4, RED));
    let game = start(sandbox);
    let duck = game.sandbox.path("assets/duck.png");
    for color in [GREEN, BLUE, YELLOW] {
        fs::remove_file(&duck).unwrap();
        fs::write(&duck, png(4, color)).unwrap();
        game.wait_for(LEFT, color);
    }

    let (whole, errors) = (png(4, GREEN), || game.errors_at("duck.png: cannot read"));
    let (before, mut file) = (errors(), fs::File::create(&duck).unwrap());
    file.write_all(&whole[..40]).unwrap();
    game.wait_until(|| errors() > before);
    assert_eq!(game.square(LEFT), YELLOW);
    file.write_all(&whole[40..]).unwrap();
    game.wait_for(LEFT, GREEN);

    game.sandbox.write(&format!("assets/{deep}"), png(4, BLUE));
    game.wait_for(MIDDLE, BLUE);
}

#[test]
fn a_font_changes_the_text_that_uses_it() {
    let text = json!({ "text": "H", "size": 6, "color": hex(YELLOW), "font": "title.ttf" });
    let sandbox = project(&[entity("title", -2.0, "Text", text), marker()]);
    sandbox
        .write("assets/title.ttf", notosans::REGULAR_TTF)
        .write("assets/title.ttf.meta", r#"{"bake": "none"}"#);
    let game = start(sandbox);
    let ink = || game.pixels()[5000..].iter().filter(|&&pixel| pixel == YELLOW).count();
    game.wait_until(|| ink() > 100);
    let regular = ink();

    survives(&game, "assets/title.ttf", &notosans::BOLD_TTF[..2000], "title.ttf");
    game.save("assets/title.ttf", notosans::BOLD_TTF);
    game.wait_until(|| ink() > regular * 3 / 2);
}

#[test]
fn a_shader_changes_when_a_file_that_it_includes_does() {
    let sandbox = project(&[plain("box", LEFT, BLACK), marker()]);
    sandbox.write("assets/engine/sprite.wgsl", format!("#include \"sky.wgsl\"\n{}", shader_that_adds("SKY")));
    sandbox.write("assets/sky.wgsl", "const SKY = vec3(0.0, 1.0, 0.0);");
    let game = start(sandbox);
    game.wait_for(LEFT, GREEN);

    survives(&game, "assets/sky.wgsl", "\nconst SKY = vec3(0.0, 1.0,;", "sky.wgsl:2:");
    game.save("assets/sky.wgsl", "const SKY = vec3(0.0, 0.0, 1.0);");
    game.wait_for(LEFT, BLUE);
    survives(&game, "assets/engine/sprite.wgsl", "const VALID_BUT_OF_NO_USE = 1;", "engine/sprite.wgsl");
}

#[test]
fn a_material_its_shader_and_a_model_each_change_the_mesh_that_shows_them() {
    let wall = |x: f32| format!("v {} -1 0\nv {} -1 0\nv {x} 2 0\nf 1 2 3\n", x - 1.0, x + 1.0);
    let paint = |color| json!({ "shader": "flat.wgsl", "values": { "color": hex(color) } }).to_string();
    let shader = |channels: &str| {
        format!(
            "#include \"engine/mesh.wgsl\"
            struct Values {{ color: vec3f }}
            @group(3) @binding(0) var<uniform> values: Values;
            fn surface(in: Fragment) -> Surface {{
                var out = plain_surface(in);
                out.color = values.color.{channels};
                out.unlit = true;
                return out;
            }}"
        )
    };
    let model = json!({ "source": "wall.obj", "material": "paint.material.json" });
    let sandbox = project(&[entity("wall", MIDDLE, "Model", model), marker()]);
    sandbox.write("assets/wall.obj", wall(LEFT)).write("assets/flat.wgsl", shader("rgb"));
    sandbox.write("assets/paint.material.json", paint(RED));
    let game = start(sandbox);
    game.wait_for(LEFT, RED);

    game.save("assets/paint.material.json", paint(GREEN));
    game.wait_for(LEFT, GREEN);
    survives(
        &game,
        "assets/paint.material.json",
        paint(RED).replace("color", "colour"),
        "paint.material.json:1:",
    );
    game.save("assets/paint.material.json", paint(RED));
    game.save("assets/flat.wgsl", shader("bgr"));
    game.wait_for(LEFT, BLUE);

    survives(&game, "assets/wall.obj", wall(MIDDLE).replace("f 1 2 3", "f 1 2 9"), "wall.obj:4:");
    game.save("assets/wall.obj", wall(MIDDLE));
    game.wait_for(MIDDLE, BLUE);
    assert_eq!(game.square(LEFT), BLACK);
}

#[test]
fn a_scene_gains_loses_and_changes_entities() {
    let game = start(project(&[plain("a", LEFT, RED), marker()]));
    game.save(
        "assets/main.scene.json",
        scene(&[plain("a", LEFT, GREEN), plain("b", MIDDLE, BLUE), marker()]),
    );
    game.wait_for(LEFT, GREEN);
    game.wait_for(MIDDLE, BLUE);

    survives(
        &game,
        "assets/main.scene.json",
        "{\n  \"format\": 1,\n  \"entities\": [}",
        "main.scene.json:3:",
    );
    game.save("assets/main.scene.json", scene(&[plain("b", MIDDLE, YELLOW), marker()]));
    game.wait_for(LEFT, BLACK);
    game.wait_for(MIDDLE, YELLOW);
}

#[test]
fn a_prefab_changes_its_copies_at_any_depth_from_the_game_or_from_a_mod() {
    let sandbox =
        project(&[placed("a", LEFT, "coin.scene.json"), placed("b", MIDDLE, "chest.scene.json"), marker()]);
    let coin = |color| prefab(&[plain("coin", 0.0, color)]);
    sandbox.write("assets/chest.scene.json", prefab(&[placed("inside", 0.0, "coin.scene.json")]));
    sandbox.write("assets/coin.scene.json", coin(RED)).write("mods/gold/notes.txt", "");
    let game = start(sandbox);
    let both_become = |color| [LEFT, MIDDLE].map(|x| game.wait_for(x, color));

    game.save("assets/coin.scene.json", coin(GREEN));
    both_become(GREEN);
    survives(&game, "assets/coin.scene.json", "{\n  \"format\": 1,,", "coin.scene.json:2:");
    game.save("assets/coin.scene.json", coin(BLUE));
    both_become(BLUE);

    game.save("mods/gold/coin.scene.json", coin(YELLOW));
    both_become(YELLOW);
    fs::remove_file(game.sandbox.path("mods/gold/coin.scene.json")).unwrap();
    both_become(BLUE);
}
