use std::fs::{self, File};
use std::io::BufReader;

use serde_json::json;
use wigeon::Picture;
use wigeon_core::data::{Value, parse_json};

use crate::content;
use crate::sandbox::Sandbox;

const RED: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0H8V8H0Z" fill="red"/></svg>"#;

const SCENE: &str = r##"{ "format": 1, "entities": [
    { "id": "camera", "components": { "Camera": { "projection": "orthographic", "height": 10, "clear_color": "#102030" } } },
    { "id": "arm", "components": { "Transform": { "position": [2, 0, 0], "rotation": [0, 0, 90] } } },
    { "id": "hand", "name": "Hand", "parent": "arm", "components": {
        "Transform": { "position": [3, 0, 0] }, "Sprite": { "texture": "red.svg", "size": [2, 2] } } }
] }"##;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("wigeon.toml", "name = \"test\"\nstart_scene = \"main.scene.json\"\n");
    sandbox.write("assets/main.scene.json", SCENE).write("assets/red.svg", RED);
    sandbox
}

/// Runs three frames at 100 by 100, so that a metre is ten pixels, and gives standard error.
pub(crate) fn play(sandbox: &Sandbox, status: i32, arguments: &[&str]) -> String {
    let fixed = ["run", "--headless", "--frames", "3", "--size", "100x100", "--screenshot", "shot.png"];
    sandbox.expect(status, &[&fixed, arguments].concat()).stderr
}

pub(crate) fn screenshot(sandbox: &Sandbox) -> Picture {
    let file = BufReader::new(File::open(sandbox.path("shot.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut rgba).unwrap();
    Picture { width: info.width, height: info.height, rgba }
}

fn json(sandbox: &Sandbox, file: &str) -> Value {
    parse_json(sandbox.read(file).as_bytes()).unwrap().value
}

#[test]
fn a_project_and_its_pack_give_the_same_picture_on_each_back_end() {
    let sandbox = project();
    sandbox.expect(0, &["cook"]);
    for (game, backend) in [(".", "vulkan"), ("build/game.pak", "gl")] {
        play(&sandbox, 0, &[game, "--backend", backend, "--stats", "stats.json"]);
        assert_eq!(json(&sandbox, "stats.json").get("backend"), Some(&backend.into()));
        let picture = screenshot(&sandbox);
        assert_eq!((picture.width, picture.height), (100, 100));
        assert_eq!(
            [picture.pixel(70, 20), picture.pixel(50, 50)],
            [[255, 0, 0, 255], [0x10, 0x20, 0x30, 255]]
        );
    }
}

#[test]
fn compressed_pictures_of_awkward_sizes_fill_their_sprites() {
    let fills = json!({ "texture": "halves.png", "size": [10, 10] });
    let sandbox = content::project(&[content::entity("sprite", 0.0, "Sprite", fills)]);
    sandbox.write("assets/halves.png.meta", r#"{ "compression": "bc7", "mipmaps": true }"#);
    for (width, height) in [(1, 1), (250, 250), (745, 3)] {
        let color = |x| if 2 * x < width { content::RED } else { content::GREEN };
        let picture = image::RgbaImage::from_fn(width, height, |x, _| color(x).into());
        picture.save(sandbox.path("assets/halves.png")).unwrap();
        for backend in ["vulkan", "gl"] {
            play(&sandbox, 0, &["--backend", backend]);
            let shown = screenshot(&sandbox);
            for (x, y) in [(0, 0), (46, 50), (54, 50), (99, 99)] {
                let (seen, wanted) = (shown.pixel(x, y), color(x * width / 100));
                let is_alike = seen.iter().zip(wanted).all(|(seen, wanted)| seen.abs_diff(wanted) < 9);
                assert!(is_alike, "{width}x{height} on {backend} has {seen:?} at {x}, {y}");
            }
        }
    }
}

#[test]
fn a_picture_of_numbers_that_a_material_reads_as_colour_gets_one_warning() {
    let cube = json!({ "source": "engine/cube", "material": "red.material.json" });
    let sandbox = content::project(&[content::entity("cube", 0.0, "Model", cube)]);
    sandbox.write("assets/red.svg", RED).write("assets/red.svg.meta", r#"{ "color_space": "linear" }"#);
    sandbox.write("assets/red.material.json", r#"{ "textures": { "color": "red.svg" } }"#);
    assert_eq!(play(&sandbox, 0, &[]).matches("reads it as sRGB colour").count(), 1);
}

#[test]
fn stats_count_the_run_and_a_saved_world_plays_the_same() {
    let sandbox = project();
    let null = ["run", "--headless", "--frames", "5", "--backend", "null", "--stats", "stats.json"];
    sandbox.expect(0, &[&null[..], &["--save-scene", "assets/saved.scene.json"]].concat());
    let first = json(&sandbox, "stats.json");
    let counts = ["frames", "entities", "draw_calls"].map(|key| first.get(key).and_then(Value::as_i64));
    assert_eq!(counts, [Some(5), Some(3), Some(1)]);
    assert!(
        ["cpu_ms", "frame_ms", "state_changes"]
            .iter()
            .all(|key| first.get(key).unwrap().as_f64() > Some(0.0))
    );

    let hash_with = |arguments: &[&str]| {
        sandbox.expect(0, &[&null[..], arguments].concat());
        json(&sandbox, "stats.json").get("state_hash").cloned()
    };
    assert_eq!(hash_with(&[]).as_ref(), first.get("state_hash"));
    assert_ne!(hash_with(&["--seed", "7"]).as_ref(), first.get("state_hash"));

    play(&sandbox, 0, &["--scene", "saved.scene.json"]);
    assert_eq!(screenshot(&sandbox).pixel(70, 20), [255, 0, 0, 255]);
}

#[test]
fn a_back_end_that_the_machine_lacks_falls_back_with_a_warning() {
    let sandbox = project();
    let lacking = if cfg!(target_os = "macos") { "dx12" } else { "metal" };
    assert!(play(&sandbox, 0, &["--backend", lacking]).contains("warning"));
    assert_eq!(screenshot(&sandbox).pixel(70, 20), [255, 0, 0, 255]);
}

#[test]
fn a_missing_texture_draws_a_placeholder_and_is_reported_once() {
    let sandbox = project();
    fs::remove_file(sandbox.path("assets/red.svg")).unwrap();
    let stderr = play(&sandbox, 1, &[]);
    assert_eq!(stderr.lines().filter(|line| line.contains("red.svg")).count(), 1, "{stderr}");
    assert_ne!(screenshot(&sandbox).pixel(70, 20), [0x10, 0x20, 0x30, 255]);
}

#[test]
fn a_texture_that_does_not_cook_draws_a_placeholder_and_is_reported_once() {
    let sandbox = project();
    sandbox.write("assets/red.svg", "<svg");
    let stderr = play(&sandbox, 1, &[]);
    assert_eq!(stderr.lines().filter(|line| line.contains("red.svg")).count(), 1, "{stderr}");
    assert_ne!(screenshot(&sandbox).pixel(70, 20), [0x10, 0x20, 0x30, 255]);
}

#[test]
fn a_broken_scene_or_pack_is_named_and_fails_the_run() {
    let sandbox = project();
    sandbox.expect(0, &["cook"]);
    let pack = fs::read(sandbox.path("build/game.pak")).unwrap();
    sandbox.write("half.pak", &pack[..pack.len() / 2]);
    assert!(play(&sandbox, 1, &["half.pak"]).contains("half.pak"));

    sandbox.write("assets/main.scene.json", SCENE.replace("[2, 2]", "[2, 2"));
    assert!(play(&sandbox, 1, &[]).contains("main.scene.json:5:"));
}

#[test]
fn a_new_project_runs_at_once() {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", "game"]);
    assert_eq!(play(&sandbox, 0, &["game"]), "");
    let picture = screenshot(&sandbox);
    let colors: std::collections::BTreeSet<_> = picture.rgba.chunks(4).collect();
    assert!(colors.len() > 20);

    let schema = json(&sandbox, "game/scene.schema.json");
    assert!(schema.at(&"definitions.Sprite.properties.color.description".parse().unwrap()).is_some());
}

#[test]
fn an_extracted_pack_plays_and_is_not_taken_for_a_project() {
    let sandbox = project();
    sandbox.expect(0, &["cook"]);
    sandbox.expect(0, &["pak", "extract", "build/game.pak", "loose"]);
    play(&sandbox, 0, &["build/game.pak"]);
    let packed = screenshot(&sandbox).rgba;
    play(&sandbox, 0, &["loose"]);
    assert!(screenshot(&sandbox).rgba == packed);
    assert!(sandbox.expect(1, &["cook", "loose"]).stderr.contains("cooked files of a pack"));
}

#[test]
fn the_last_line_counts_every_asset_that_could_not_be_cooked() {
    let sandbox = project();
    sandbox.write("assets/red.svg", "<svg").write("assets/unused.svg", "<svg");
    let stderr = play(&sandbox, 1, &[]);
    assert_eq!(stderr.lines().last(), Some("error: 2 assets could not be cooked"), "{stderr}");
}

#[test]
fn a_scene_that_uses_an_excluded_file_is_told_of_exclude() {
    let sandbox = project();
    sandbox.write("wigeon.toml", "start_scene = 'main.scene.json'\nexclude = 'red.svg'");
    for stderr in [sandbox.expect(0, &["cook"]).stderr, play(&sandbox, 1, &[])] {
        assert!(stderr.contains("`exclude`") && !stderr.contains("add the file"), "{stderr}");
    }
}

#[test]
fn a_clear_sprite_is_not_drawn() {
    let triangles = |color: &str| {
        let fields = serde_json::json!({ "size": [50, 50], "color": color });
        let sandbox = crate::content::project(&[crate::content::entity("curtain", 0.0, "Sprite", fields)]);
        play(&sandbox, 0, &["--stats", "stats.json"]);
        serde_json::from_str::<serde_json::Value>(&sandbox.read("stats.json")).unwrap()["triangles"].as_u64()
    };
    assert_eq!(triangles("#ffffff01"), triangles("#ffffff00").map(|none| none + 2));
}

#[test]
fn a_screenshot_is_the_same_whether_or_not_the_frames_before_it_were_drawn() {
    let fields = serde_json::json!({ "rate": 600, "speed": [5, 20], "spread": 360 });
    let sandbox = crate::content::project(&[crate::content::entity("sparks", 0.0, "Particles", fields)]);
    let [alone, after_others] = [&[][..], &["--stats", "stats.json"]].map(|flags| {
        play(&sandbox, 0, flags);
        screenshot(&sandbox).rgba
    });
    assert!(alone == after_others && alone.iter().step_by(4).any(|&red| red > 128));
}
