//! The shipped player, in a real window on a virtual screen, with real key presses.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use wigeon::data::{Value, parse_json};
use wigeon_testing::{Process, VirtualScreen};

use crate::PACK;

const SIZE: [usize; 2] = [640, 360];

/// The colour that is shown at a point of the pond, in metres.
fn color_at(screen: &VirtualScreen, x: f32, y: f32) -> [u8; 4] {
    screen.pixels()[(180.0 - 40.0 * y) as usize * SIZE[0] + (320.0 + 40.0 * x) as usize]
}

/// Waits for a pixel, not for a time, so that a slow machine passes too.
#[track_caller]
fn wait_for(what: &str, shown: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !shown() {
        assert!(Instant::now() < deadline, "the window never showed {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn play_in_a_window(backend: &str) {
    let (screen, folder) = (VirtualScreen::start(SIZE), tempfile::tempdir().unwrap());
    let file = |name: &str| folder.path().join(name);
    let mut player = Command::new(env!("CARGO_BIN_EXE_pond"));
    screen.show(&mut player).env("XDG_DATA_HOME", folder.path());
    player.current_dir(PACK.parent().unwrap().parent().unwrap()).args(["--size", "640x360", "--seed", "1"]);
    player
        .args(["--backend", backend])
        .arg("--save-scene")
        .arg(file("end.json"))
        .arg("--stats")
        .arg(file("stats.json"));
    let mut player = Process::start(&mut player);

    let has_banner = || matches!(color_at(&screen, -3.5, 0.5), [_, 40..=100, ..]);
    wait_for("the title", has_banner);
    screen.xdotool(&["search", "--sync", "--name", "^Pond$", "windowfocus", "--sync"]);
    screen.xdotool(&["key", "space"]);
    wait_for("the pond", || !has_banner());

    // The duck starts here, and has far more red in it than water.
    let has_duck = || matches!(color_at(&screen, -5.3, 0.1), [150..=255, ..]);
    assert!(has_duck());
    screen.xdotool(&["keydown", "Right"]);
    wait_for("the duck swimming off", || !has_duck());
    screen.xdotool(&["keyup", "Right", "key", "Escape"]);
    assert!(player.0.wait().unwrap().success());

    let json = |name| parse_json(&fs::read(file(name)).unwrap()).unwrap().value;
    assert_eq!(json("stats.json").get("backend"), Some(&backend.into()));
    let scene = json("end.json");
    let field = |id: &str, path: &str| {
        let entities = scene.get("entities").and_then(Value::as_list).unwrap();
        let entity = entities.iter().find(|entity| entity.get("id") == Some(&id.into())).unwrap();
        entity.at(&format!("components.{path}").parse().unwrap()).unwrap().clone()
    };
    assert_eq!(field("round", "Round.phase"), "playing".into());
    assert!(field("duck", "Transform.position[0]").as_f64() > Some(-5.2));
}

#[test]
fn real_keys_play_it_on_vulkan() {
    play_in_a_window("vulkan");
}

#[test]
fn real_keys_play_it_on_opengl() {
    play_in_a_window("gl");
}
