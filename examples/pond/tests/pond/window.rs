//! The shipped player, in a real window on a virtual screen, with real key presses.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use wigeon::data::{Value, parse_json};

use crate::PACK;

const SIZE: [usize; 2] = [640, 360];

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    display: String,
    _server: Process,
    folder: TempDir,
}

impl Screen {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        server.arg(format!("{}x{}x24", SIZE[0], SIZE[1])).arg("-fbdir").arg(folder.path());
        let mut server =
            Process(server.stdout(Stdio::piped()).spawn().expect("Xvfb, which scripts/test installs"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, folder }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env("XDG_DATA_HOME", self.folder.path()).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    fn xdotool(&self, arguments: &[&str]) {
        assert!(self.command("xdotool").args(arguments).status().unwrap().success());
    }

    /// The colour that is shown at a point of the pond, in metres.
    fn color_at(&self, x: f32, y: f32) -> [u8; 3] {
        let dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = &dump[dump.len() - 4 * SIZE[0] * SIZE[1]..];
        let at = 4 * ((180.0 - 40.0 * y) as usize * SIZE[0] + (320.0 + 40.0 * x) as usize);
        [pixels[at + 2], pixels[at + 1], pixels[at]]
    }

    /// Waits for a pixel, not for a time, so that a slow machine passes too.
    #[track_caller]
    fn wait_for(&self, what: &str, shown: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(90);
        while !shown(self) {
            assert!(Instant::now() < deadline, "the window never showed {what}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

fn play_in_a_window(backend: &str) {
    let screen = Screen::start();
    let file = |name: &str| screen.folder.path().join(name);
    let mut player = screen.command(env!("CARGO_BIN_EXE_pond"));
    player.current_dir(PACK.parent().unwrap().parent().unwrap()).args(["--size", "640x360", "--seed", "1"]);
    player
        .args(["--backend", backend])
        .arg("--save-scene")
        .arg(file("end.json"))
        .arg("--stats")
        .arg(file("stats.json"));
    let mut player = Process(player.spawn().unwrap());

    let has_banner = |screen: &Screen| matches!(screen.color_at(-3.5, 0.5), [_, 40..=100, _]);
    screen.wait_for("the title", has_banner);
    screen.xdotool(&["search", "--sync", "--name", "^Pond$", "windowfocus", "--sync"]);
    screen.xdotool(&["key", "space"]);
    screen.wait_for("the pond", |screen| !has_banner(screen));

    // The duck starts here, and has far more red in it than water.
    let has_duck = |screen: &Screen| matches!(screen.color_at(-5.3, 0.1), [150..=255, _, _]);
    assert!(has_duck(&screen));
    screen.xdotool(&["keydown", "Right"]);
    screen.wait_for("the duck swimming off", |screen| !has_duck(screen));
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
