//! From saving a sprite to seeing it: `wigeon run` plays on a virtual screen whose pixels are a file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use wigeon_core::{Error, Result};

use super::Wigeon;
use super::pictures::{self, SPRITE_SIDE};
use crate::programs::write;
use crate::table::Figure;
use crate::timing::median;

const SCREEN: [i64; 2] = [320, 180];
const SPRITES_IN_SCENE: usize = 1000;

struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Result<Self> {
        command.spawn().map(Self).map_err(|error| Error::io(command.get_program(), &error))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub(super) fn save_to_screen(project: &Wigeon) -> Result<Figure> {
    let ([width, height], root) = (SCREEN, &project.root);
    write(&root.join("assets/main.scene.json"), scene())?;
    let mut server = Command::new("Xvfb");
    server.args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        &format!("{width}x{height}x24"),
        "-fbdir",
    ]);
    let mut server = Running::start(server.arg(root).stdout(Stdio::piped()))?;
    let display = server.0.stdout.take().and_then(|printed| BufReader::new(printed).lines().next()?.ok());
    let display = display.ok_or_else(|| Error::new("Xvfb did not start"))?;

    let mut game = project.command("run");
    game.args(["--scene", "main.scene.json", "--size", &format!("{width}x{height}")]);
    game.env("DISPLAY", format!(":{display}"))
        .env("WINIT_X11_SCALE_FACTOR", "1")
        .env_remove("WAYLAND_DISPLAY");
    let _game = Running::start(game.env("XDG_DATA_HOME", root).env("WIGEON_LOG", "error"))?;

    let (file, screen) = (root.join("assets").join(pictures::path(0)), root.join("Xvfb_screen0"));
    let save = |round: u8| {
        // A new colour each time, so that the cache never has it.
        let color = [255, 20 * round, 0];
        let bytes =
            pictures::encode(SPRITE_SIDE, png::ColorType::Rgb, &color.repeat(SPRITE_SIDE * SPRITE_SIDE))?;
        std::thread::sleep(Duration::from_millis(500));
        let start = Instant::now();
        write(&file, bytes)?;
        while middle_pixel(&screen)?.iter().zip(color).any(|(shown, saved)| shown.abs_diff(saved) > 2) {
            if start.elapsed() > Duration::from_secs(60) {
                return Err(Error::new("the saved sprite never reached the screen"));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(start.elapsed().as_secs_f64())
    };
    // The first one waits for the game to start.
    save(0)?;
    Ok(Figure::Seconds(median((1..=11).map(save).collect::<Result<Vec<_>>>()?)))
}

/// Rows of small sprites, with the first one large and on top.
fn scene() -> String {
    let sprites = (0..SPRITES_IN_SCENE).map(|index| {
        let in_rows = [(index % 40) as f32 * 0.4 - 8.0, (index / 40) as f32 * 0.4 - 5.0, 0.0];
        let (position, side, layer) = if index == 0 { ([0.0; 3], 2.0, 1) } else { (in_rows, 0.3, 0) };
        let sprite = json!({ "texture": pictures::path(index), "size": [side, side], "layer": layer });
        json!({ "id": format!("s{index}"), "components": { "Transform": { "position": position }, "Sprite": sprite } })
    });
    let camera =
        json!({ "id": "camera", "components": { "Camera": { "projection": "orthographic", "height": 10 } } });
    json!({ "format": 1, "entities": sprites.chain([camera]).collect::<Vec<_>>() }).to_string()
}

/// The file ends in the screen's rows, at four bytes a pixel.
fn middle_pixel(screen: &Path) -> Result<[u8; 3]> {
    let ([width, height], mut pixel) = (SCREEN, [0; 3]);
    let read = File::open(screen).and_then(|mut file| {
        file.seek(SeekFrom::End(-4 * (height / 2 * width + width / 2)))?;
        file.read_exact(&mut pixel)
    });
    pixel.reverse();
    read.map(|()| pixel).map_err(|error| Error::io(screen, &error))
}
