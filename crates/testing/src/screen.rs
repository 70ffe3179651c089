//! A private X server, for tests with real windows.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::Process;

/// An Xvfb that runs until this is dropped.
pub struct VirtualScreen {
    /// Its name, as `DISPLAY` takes it.
    pub display: String,
    size: [usize; 2],
    _server: Process,
    folder: TempDir,
}

impl VirtualScreen {
    /// Starts one of this width and height, and waits until it is ready.
    pub fn start(size: [usize; 2]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        server.arg(format!("{}x{}x24", size[0], size[1])).arg("-fbdir").arg(folder.path());
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb, which scripts/test installs"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        Self { display, size, _server: server, folder }
    }

    /// Has `program` open its windows here, at a scale of 1.
    pub fn show<'a>(&self, program: &'a mut Command) -> &'a mut Command {
        program.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1")
    }

    /// Presses keys or moves the mouse.
    #[track_caller]
    pub fn xdotool(&self, arguments: &[&str]) {
        let status = self.show(Command::new("xdotool").args(arguments)).status();
        assert!(status.expect("xdotool, which scripts/test installs").success(), "xdotool {arguments:?}");
    }

    /// What it shows, as RGBA, row by row from the top.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - 4 * self.size[0] * self.size[1]..].as_chunks().0;
        pixels.iter().map(|&[b, g, r, _]| [r, g, b, 255]).collect()
    }
}
