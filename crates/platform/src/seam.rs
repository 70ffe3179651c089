//! What a platform and an application ask of each other.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use wigeon_core::Result;
use wigeon_core::input::{InputEvent, PlatformRequest};
use wigeon_core::math::UVec2;

/// A machine that can run a game: [`Desktop`](crate::Desktop), [`Headless`](crate::Headless) or a port.
pub trait Platform {
    /// The connection to the screen, if there is one. OpenGL needs it before there is a window.
    fn display(&self) -> Option<Arc<dyn Display>>;

    /// Where the game called `game` may keep saves and settings. It may not exist yet.
    fn data_folder(&self, game: &str) -> Option<PathBuf>;

    /// Opens the window and calls `application` until it exits or fails.
    fn run(self: Box<Self>, window: &WindowDesc, application: &mut dyn Application) -> Result<()>;
}

/// What a [`Platform`] runs.
pub trait Application {
    /// Called once, before the first frame, with the window and its size in physical pixels.
    /// There is no window when headless.
    fn start(&mut self, window: Option<Arc<dyn Window>>, size: UVec2) -> Result<()>;

    /// Called for each frame, also while the window is minimised.
    fn frame(&mut self, frame: &mut Frame) -> Result<Flow>;

    /// Called once if `start` was, even after an error. Drop the window and its surface here: some
    /// drivers crash if they outlive the loop.
    fn stop(&mut self) {}
}

/// A connection to a window system. wgpu takes `Box::new(display)` as its instance's display.
pub trait Display: HasDisplayHandle + Debug + Send + Sync {}

impl<T: HasDisplayHandle + Debug + Send + Sync> Display for T {}

/// Something to draw on. wgpu makes a surface from an `Arc` of it.
pub trait Window: HasWindowHandle + Display {}

impl<T: HasWindowHandle + Display> Window for T {}

/// How the window opens.
#[derive(Clone, Debug)]
pub struct WindowDesc {
    /// Default: "Wigeon".
    pub title: String,
    /// Logical pixels, which a HiDPI screen multiplies by its scale. Default: 1280 x 720.
    pub size: UVec2,
    /// Whether to fill the screen. Default: false.
    pub fullscreen: bool,
    /// Whether the player may resize it. Default: true.
    pub resizable: bool,
}

impl Default for WindowDesc {
    fn default() -> Self {
        Self { title: "Wigeon".into(), size: UVec2::new(1280, 720), fullscreen: false, resizable: true }
    }
}

/// What the platform and the application tell each other in one frame.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Time since the last frame began, on the platform's clock. Hours, after the machine slept.
    pub elapsed: Duration,
    /// Physical pixels to draw. Zero both ways while nothing can be seen: simulate, but do not draw.
    pub size: UVec2,
    /// Physical pixels per logical pixel.
    pub scale: f32,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// The player asked to close the window. Nothing happens unless the application exits.
    pub close_requested: bool,
    /// Set this while others wait on the game, as over a network: a virtual clock then keeps to the wall's.
    pub needs_real_time: bool,
    /// What happened since the last frame, oldest first. Drain it: what is left is dropped. The
    /// first frame has an [`InputEvent::Resized`].
    pub events: Vec<InputEvent>,
    /// Push here what the platform should do after this frame.
    pub requests: Vec<PlatformRequest>,
}

impl Frame {
    /// Whether there is anything to draw on.
    pub fn visible(&self) -> bool {
        self.size.min_element() > 0
    }
}

/// When the next frame should come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// At once: presenting sets the pace. Without a visible window the platform does.
    Continue,
    /// This long after the present one began, for a frame limit or when nothing waits for vsync.
    After(Duration),
    /// Never.
    Exit,
}
