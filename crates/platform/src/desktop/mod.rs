//! Linux, Windows and macOS, on winit and gilrs.

mod clipboard;
mod gamepads;
mod keys;
mod window;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wigeon_core::input::PlatformRequest;
use wigeon_core::{Error, Result};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

pub use self::clipboard::Clipboard;
pub use self::gamepads::{Gamepads, gamepad_names};
use self::window::GameWindow;
use crate::{Application, Display, Flow, Frame, Platform, WindowDesc, user_data_folder};

/// The pace of frames while there is no vsync to wait for, because nothing is drawn.
const HIDDEN_FRAME_TIME: Duration = Duration::from_millis(16);
/// Some systems never ask a covered window to draw. After this long, a frame runs unasked.
const REDRAW_PATIENCE: Duration = Duration::from_millis(50);
const MAX_WAIT: Duration = Duration::from_secs(1);

/// Whether this process was told of a screen. [`Desktop::new`] may still fail to reach it.
pub fn has_display() -> bool {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(set)
}

/// A window, the keyboard, the mouse and gamepads.
#[derive(Debug)]
pub struct Desktop {
    event_loop: EventLoop<()>,
}

impl Desktop {
    /// Connects to the window system. A process can do so once; on macOS, only from its main thread.
    pub fn new() -> Result<Self> {
        if !has_display() {
            return Err(no_window("there is no display (DISPLAY and WAYLAND_DISPLAY are not set)"));
        }
        let mut builder = EventLoop::builder();
        // Tests run off the main thread. The X11 switch is Wayland's too.
        #[cfg(target_os = "linux")]
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        #[cfg(windows)]
        winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
        Ok(Self { event_loop: builder.build().map_err(no_window)? })
    }
}

impl Platform for Desktop {
    fn display(&self) -> Option<Arc<dyn Display>> {
        Some(Arc::new(self.event_loop.owned_display_handle()))
    }

    fn data_folder(&self, game: &str) -> Option<PathBuf> {
        user_data_folder(game)
    }

    fn run(self: Box<Self>, window: &WindowDesc, application: &mut dyn Application) -> Result<()> {
        let mut runner = Runner {
            desc: window,
            application,
            window: None,
            gamepads: Gamepads::open(),
            clipboard: Clipboard::default(),
            frame: Frame::default(),
            last_frame: Instant::now(),
            wait: Duration::ZERO,
            redraw_asked: None,
            outcome: Ok(()),
        };
        let ended = self.event_loop.run_app(&mut runner);
        runner.outcome?;
        ended.map_err(|cause| Error::new(format!("lost the window system: {}", plain(cause))))
    }
}

fn no_window(cause: impl ToString) -> Error {
    Error::new(format!("cannot open a window: {}", plain(cause)))
        .with_fix("run from a desktop, or pass --headless")
}

/// winit begins its messages with the place in its own source that made them.
fn plain(cause: impl ToString) -> String {
    let message = cause.to_string();
    let rest = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    rest.map_or(message.as_str(), |(_, cause)| cause).into()
}

struct Runner<'a> {
    desc: &'a WindowDesc,
    application: &'a mut dyn Application,
    window: Option<GameWindow>,
    gamepads: Option<Gamepads>,
    clipboard: Clipboard,
    /// The next frame, gathering its events.
    frame: Frame,
    last_frame: Instant,
    /// From the start of the last frame to the start of the next.
    wait: Duration,
    /// Since when the next frame has been waiting for the system's leave to draw.
    redraw_asked: Option<Instant>,
    outcome: Result<()>,
}

impl Runner<'_> {
    fn start(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let window = self.window.insert(GameWindow::open(event_loop, self.desc).map_err(no_window)?);
        window.report_size(&mut self.frame.events);
        self.application.start(Some(window.handle()), window.size())?;
        self.last_frame = Instant::now();
        Ok(())
    }

    fn run_frame(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let (frame, now) = (&mut self.frame, Instant::now());
        frame.elapsed = now - std::mem::replace(&mut self.last_frame, now);
        self.redraw_asked = None;
        window.describe(frame);
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(window.focused(), &mut frame.events);
        }

        match self.application.frame(frame) {
            Ok(Flow::Continue) => {
                self.wait = if frame.visible() { Duration::ZERO } else { HIDDEN_FRAME_TIME }
            }
            Ok(Flow::After(wait)) => self.wait = wait.min(MAX_WAIT),
            ended => {
                self.outcome = ended.map(drop);
                event_loop.exit();
            }
        }

        frame.events.clear();
        frame.close_requested = false;
        for request in frame.requests.drain(..) {
            match (request, &mut self.gamepads) {
                (PlatformRequest::Rumble { player, strong, weak, seconds }, Some(gamepads)) => {
                    gamepads.rumble(player, strong, weak, seconds);
                }
                (request @ (PlatformRequest::Copy(_) | PlatformRequest::Paste), _) => {
                    self.clipboard.obey(request, &mut frame.events);
                }
                (request, _) => window.obey(request, &mut frame.events),
            }
        }
    }
}

impl ApplicationHandler for Runner<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none()
            && let Err(error) = self.start(event_loop)
        {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.window) {
            // Drawing here rather than when idle keeps the game going while Windows drags a border.
            (WindowEvent::RedrawRequested, _) => self.run_frame(event_loop),
            (WindowEvent::CloseRequested, _) => self.frame.close_requested = true,
            (WindowEvent::Destroyed, _) => event_loop.exit(),
            (event, Some(window)) => window.translate(event, &mut self.frame.events),
            (_, None) => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(window)) = (event, &self.window) {
            window.mouse_moved(delta, &mut self.frame.events);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &self.window else { return };
        let (now, due) = (Instant::now(), self.last_frame + self.wait);
        let mut wake = due;
        if now >= due && self.frame.visible() {
            window.request_redraw();
            wake = *self.redraw_asked.get_or_insert(now) + REDRAW_PATIENCE;
        }
        if now >= wake {
            self.run_frame(event_loop);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(window) = self.window.take() {
            self.application.stop();
            drop(window);
        }
    }
}
