//! A platform that asks for a frame every sixtieth of a second, as a display would, and times each.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wigeon::Result;
use wigeon::platform::{Application, Display, Flow, Frame, Platform, WindowDesc};

#[derive(Clone, Default)]
pub(super) struct Paced {
    /// Seconds from when each frame was due until it was drawn.
    pub(super) times: Rc<RefCell<Vec<f64>>>,
}

impl Platform for Paced {
    fn display(&self) -> Option<Arc<dyn Display>> {
        None
    }

    fn data_folder(&self, _: &str) -> Option<PathBuf> {
        None
    }

    fn run(self: Box<Self>, window: &WindowDesc, application: &mut dyn Application) -> Result {
        let elapsed = Duration::from_secs(1) / 60;
        let mut frame = Frame { elapsed, size: window.size, scale: 1.0, ..Frame::default() };
        application.start(None, window.size)?;
        let (mut due, mut flow) = (Instant::now(), Flow::Continue);
        while flow != Flow::Exit {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            flow = application.frame(&mut frame)?;
            self.times.borrow_mut().push(due.elapsed().as_secs_f64());
            due = Instant::now().max(due + elapsed);
        }
        application.stop();
        Ok(())
    }
}
