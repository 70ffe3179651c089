//! `wigeon run` in a real window on a virtual screen, whose pixels a test can watch.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::time::{Duration, Instant};

use wigeon_testing::{Process, VirtualScreen};

use crate::content::{Rgba, pixel_at};
use crate::sandbox::Sandbox;

const SIDE: usize = 100;

pub(crate) struct Watched {
    _game: Process,
    screen: VirtualScreen,
    pub(crate) sandbox: Sandbox,
}

impl Watched {
    pub(crate) fn start(sandbox: Sandbox) -> Self {
        let screen = VirtualScreen::start([SIDE; 2]);
        let mut game = sandbox.command(&["run", "--size", "100x100"]);
        screen.show(&mut game).stderr(File::create(sandbox.path("log.txt")).unwrap());
        Self { _game: Process::start(&mut game), screen, sandbox }
    }

    /// Saves as most editors do: aside, and then by renaming.
    pub(crate) fn save(&self, file: &str, bytes: impl AsRef<[u8]>) {
        self.sandbox.write("aside", bytes);
        fs::create_dir_all(self.sandbox.path(file).parent().unwrap()).unwrap();
        fs::rename(self.sandbox.path("aside"), self.sandbox.path(file)).unwrap();
    }

    /// Row by row, from the top.
    pub(crate) fn pixels(&self) -> Vec<Rgba> {
        self.screen.pixels()
    }

    pub(crate) fn square(&self, x: f32) -> Rgba {
        let [x, y] = pixel_at(x);
        self.pixels()[y as usize * SIDE + x as usize]
    }

    /// The lines of the log that report an error at `place`.
    pub(crate) fn errors_at(&self, place: &str) -> usize {
        self.sandbox
            .read("log.txt")
            .lines()
            .filter(|line| line.starts_with(&format!("error: {place}")))
            .count()
    }

    /// Waits for a sight, not for a time, so that a slow machine passes too.
    #[track_caller]
    pub(crate) fn wait_until(&self, happened: impl Fn() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !happened() {
            assert!(
                Instant::now() < deadline,
                "it never happened; the log:\n{}",
                self.sandbox.read("log.txt")
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, x: f32, color: Rgba) {
        self.wait_until(|| self.square(x) == color);
    }
}
