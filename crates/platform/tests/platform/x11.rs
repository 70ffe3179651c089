//! A private X server with a window manager, and a game on it that a test can watch and steer.
//!
//! A process can connect to a window system once, so each test runs itself again as a child.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use wigeon_core::Result;
use wigeon_core::input::{Input, InputEvent, PlatformRequest};
use wigeon_core::math::UVec2;
use wigeon_platform::raw_window_handle::RawWindowHandle;
use wigeon_platform::{Application, Desktop, Flow, Frame, Platform, Window, WindowDesc};
use wigeon_testing::{Process, VirtualScreen};

const IN_CHILD: &str = "WIGEON_TEST_IN_CHILD";

/// Runs `body` in a child process that has no display but what `variables` give it.
pub(crate) fn in_child(variables: &[(&str, &str)], body: impl FnOnce()) {
    if std::env::var_os(IN_CHILD).is_some() {
        return body();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap()]).env(IN_CHILD, "1");
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "WINIT_X11_SCALE_FACTOR", "XMODIFIERS"] {
        child.env_remove(name);
    }
    let output = child.envs(variables.iter().copied()).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
}

/// Runs `body` in a child process whose display is a new 1600 x 1200 screen.
pub(crate) fn on_screen(body: impl FnOnce()) {
    if std::env::var_os(IN_CHILD).is_some() {
        return body();
    }
    let screen = VirtualScreen::start([1600, 1200]);

    // The start-up command runs once openbox is ready to manage windows.
    let manager = Command::new("openbox")
        .args(["--sm-disable", "--startup", "echo ready"])
        .env("DISPLAY", &screen.display)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut manager = Process(manager.expect("window tests need openbox: apt install openbox"));
    let mut lines = BufReader::new(manager.0.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "ready"), "openbox did not start");
    in_child(&[("DISPLAY", &screen.display), ("LC_ALL", "C.UTF-8")], body);
}

fn run(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output();
    let output =
        output.unwrap_or_else(|_| panic!("window tests need {program}: apt install xdotool x11-utils"));
    assert!(output.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

fn set_scale(scale: f32) {
    let resources = format!("Xft.dpi:\t{}\n", 96.0 * scale);
    run("xprop", &["-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", &resources]);
}

/// What the game has seen so far.
#[derive(Debug, Default)]
pub(crate) struct Seen {
    window: Option<u64>,
    requests: Vec<PlatformRequest>,
    pub(crate) frames: u64,
    pub(crate) frame: Frame,
    pub(crate) input: Input,
    pub(crate) events: Vec<InputEvent>,
    pub(crate) stopped: bool,
}

struct Watcher(Arc<Mutex<Seen>>);

impl Application for Watcher {
    fn start(&mut self, window: Option<Arc<dyn Window>>, _: UVec2) -> Result<()> {
        let window = window.unwrap();
        let RawWindowHandle::Xlib(handle) = window.window_handle().unwrap().as_raw() else {
            panic!("not X11")
        };
        self.0.lock().unwrap().window = Some(handle.window);
        Ok(())
    }

    fn frame(&mut self, frame: &mut Frame) -> Result<Flow> {
        let seen = &mut *self.0.lock().unwrap();
        seen.frames += 1;
        seen.frame = frame.clone();
        seen.events.extend_from_slice(&frame.events);
        seen.input.advance(frame.events.drain(..));
        frame.requests.append(&mut seen.requests);
        Ok(if frame.close_requested { Flow::Exit } else { Flow::After(Duration::from_millis(5)) })
    }

    fn stop(&mut self) {
        self.0.lock().unwrap().stopped = true;
    }
}

pub(crate) struct Game {
    seen: Arc<Mutex<Seen>>,
    pub(crate) thread: JoinHandle<Result<()>>,
}

impl Game {
    /// Opens a 400 x 300 window and waits until it has the keyboard.
    pub(crate) fn open(scale: f32) -> Self {
        set_scale(scale);
        let seen = Arc::<Mutex<Seen>>::default();
        let mut watcher = Watcher(seen.clone());
        let thread = std::thread::spawn(move || {
            let desktop = Desktop::new().unwrap();
            desktop.display().unwrap().display_handle().unwrap();
            let desc = WindowDesc { title: "Pond".into(), size: UVec2::new(400, 300), ..Default::default() };
            Box::new(desktop).run(&desc, &mut watcher)
        });
        let game = Self { seen, thread };
        game.wait("focus", |seen| seen.events.contains(&InputEvent::FocusGained) && seen.frame.visible());
        game
    }

    pub(crate) fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap()
    }

    #[track_caller]
    pub(crate) fn wait(&self, what: &str, done: impl Fn(&Seen) -> bool) {
        let start = Instant::now();
        while !done(&self.seen()) {
            assert!(start.elapsed() < Duration::from_secs(30), "never saw {what}: {:?}", self.seen());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Returns once the platform has acted on `request`.
    pub(crate) fn request(&self, request: PlatformRequest) {
        self.seen().requests.push(request);
        self.wait_frames(3);
    }

    pub(crate) fn wait_frames(&self, count: u64) {
        let until = self.seen().frames + count;
        self.wait("more frames", |seen| seen.frames >= until);
    }

    /// A desktop's settings daemon would tell winit to read the scale again; this property does too.
    pub(crate) fn change_scale(&self, scale: f32) {
        set_scale(scale);
        let window = self.seen().window.unwrap().to_string();
        run(
            "xprop",
            &["-id", &window, "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "changed"],
        );
    }

    /// Runs xdotool, with `WINDOW` standing for the game's window.
    pub(crate) fn xdotool(&self, command: &str) -> String {
        let command = command.replace("WINDOW", &self.seen().window.unwrap().to_string());
        run("xdotool", &command.split(' ').collect::<Vec<_>>())
    }
}
