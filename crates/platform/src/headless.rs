//! A platform with no window and no devices, for tests, tools and servers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wigeon_core::Result;
use wigeon_core::input::{InputEvent, PlatformRequest};
use wigeon_core::math::UVec2;

use crate::{Application, Display, Flow, Frame, LocalClipboard, Platform, WindowDesc};

/// Runs frames on a virtual clock, as fast as they go.
#[derive(Clone, Debug)]
pub struct Headless {
    /// Stops after this many frames. Default: when the application exits.
    pub frames: Option<u64>,
    /// What the clock gains each frame, the first included. Default: a sixtieth of a second.
    pub frame_time: Duration,
    /// Whether to wait for the wall clock to keep up, as a server must. Default: false.
    pub real_time: bool,
    /// Events to report, each with the number of its frame, from 0. Default: none.
    pub events: Vec<(u64, InputEvent)>,
    /// Default: none, so that a test neither reads nor spoils the user's settings.
    pub data_folder: Option<PathBuf>,
}

impl Default for Headless {
    fn default() -> Self {
        Self {
            frames: None,
            frame_time: Duration::from_secs_f64(1.0 / 60.0),
            real_time: false,
            events: Vec::new(),
            data_folder: None,
        }
    }
}

impl Platform for Headless {
    fn display(&self) -> Option<Arc<dyn Display>> {
        None
    }

    fn data_folder(&self, _game: &str) -> Option<PathBuf> {
        self.data_folder.clone()
    }

    fn run(self: Box<Self>, window: &WindowDesc, application: &mut dyn Application) -> Result<()> {
        let size = window.size.max(UVec2::ONE);
        let frame = Frame { size, scale: 1.0, fullscreen: window.fullscreen, ..Default::default() };
        let outcome = application.start(None, size).and_then(|()| self.run_frames(frame, application));
        application.stop();
        outcome
    }
}

impl Headless {
    fn run_frames(mut self, mut frame: Frame, application: &mut dyn Application) -> Result<()> {
        self.events.sort_by_key(|(due, _)| *due);
        let mut script = self.events.into_iter().peekable();
        let mut clipboard = LocalClipboard::default();
        let mut due = Instant::now();
        frame.events.push(InputEvent::Resized { size: frame.size.as_vec2(), scale: frame.scale });

        for number in 0..self.frames.unwrap_or(u64::MAX) {
            while let Some((_, event)) = script.next_if(|(due, _)| *due <= number) {
                if let InputEvent::Resized { size, scale } = event {
                    (frame.size, frame.scale) = (size.as_uvec2(), scale);
                }
                frame.events.push(event);
            }
            (frame.elapsed, frame.close_requested) = (self.frame_time, crate::signals::is_stop_requested());
            if application.frame(&mut frame)? == Flow::Exit {
                break;
            }
            frame.events.clear();
            for request in frame.requests.drain(..) {
                clipboard.obey(&request, &mut frame.events);
                if let PlatformRequest::Fullscreen(fullscreen) = request {
                    frame.fullscreen = fullscreen;
                }
            }
            if self.real_time || frame.needs_real_time {
                wait_for_next_frame(&mut due, self.frame_time);
            }
        }
        Ok(())
    }
}

/// Late frames are made up for, but not those of a long stall.
fn wait_for_next_frame(due: &mut Instant, frame_time: Duration) {
    const MAX_LAG: Duration = Duration::from_millis(250);
    *due += frame_time;
    let now = Instant::now();
    if now.saturating_duration_since(*due) > MAX_LAG {
        *due = now;
    }
    std::thread::sleep(due.saturating_duration_since(now));
}
