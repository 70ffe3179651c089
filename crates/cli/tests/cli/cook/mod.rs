//! `wigeon cook` and `wigeon mv`.

mod bucket;
mod command;
mod kills;
mod mv;
mod watch;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use wigeon_testing::Process;

use crate::sandbox::Sandbox;

const PACK: &str = "build/game.pak";

fn drawing(color: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0H8V8Z" fill="{color}"/></svg>"#
    )
}

fn scene(entity: &str) -> String {
    format!(r#"{{ "format": 1, "entities": [{{ "id": "it", {entity} }}] }}"#)
}

fn sprite(texture: &str) -> String {
    scene(&format!(r#""components": {{ "Sprite": {{ "texture": "{texture}" }} }}"#))
}

fn placing(prefab: &str) -> String {
    scene(&format!(r#""prefab": "{prefab}""#))
}

/// Six assets: a scene with a prefab that shows a drawing, a shader with an include, and some text.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("wigeon.toml", "start_scene = \"main.scene.json\"\n")
        .write("assets/main.scene.json", placing("duck.scene.json"))
        .write("assets/duck.scene.json", sprite("duck.svg"))
        .write("assets/duck.svg", drawing("red"))
        .write("assets/water.wgsl", "#include \"depth.wgsl\"\nconst TWICE = 2 * DEPTH;")
        .write("assets/depth.wgsl", "const DEPTH = 1;")
        .write("assets/credits.txt", "ducks");
    sandbox
}

/// The same sources in another folder, with no cache.
fn checkout(project: &Sandbox) -> Sandbox {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let to = to.join(entry.file_name());
            if entry.path().is_dir() {
                copy(&entry.path(), &to)
            } else {
                _ = fs::copy(entry.path(), to).unwrap()
            }
        }
    }
    let clean = Sandbox::new();
    clean.write("wigeon.toml", project.read("wigeon.toml"));
    copy(&project.path("assets"), &clean.path("assets"));
    clean
}

#[track_caller]
fn cook(project: &Sandbox, status: i32, arguments: &[&str]) -> Value {
    serde_json::from_str(&project.expect(status, &[&["cook", "--json"], arguments].concat()).stdout).unwrap()
}

/// Cooked, cached and failed.
#[track_caller]
fn counts(report: &Value) -> [u64; 3] {
    let counts = ["cooked", "cached", "failed"].map(|key| report[key].as_u64().unwrap());
    assert_eq!(report["assets"], counts.iter().sum::<u64>());
    counts
}

fn pack(project: &Sandbox) -> Vec<u8> {
    fs::read(project.path(PACK)).unwrap()
}

#[track_caller]
fn assert_equals_clean_cook(project: &Sandbox) {
    let clean = checkout(project);
    cook(&clean, 0, &["--jobs", "1"]);
    assert!(pack(project) == pack(&clean), "the pack differs from that of a clean cook");
}

/// Bytes that do not compress.
fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut rng = wigeon_core::math::Rng::new(seed);
    (0..len / 8).map(|_| rng.next_u64().to_le_bytes()).collect::<Vec<_>>().into_flattened()
}
