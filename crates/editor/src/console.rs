//! What has been said: by the cook, by the engine, by scripts and by the editor itself.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use egui::Color32;
use lucide_icons::Icon;

use crate::theme;

const MOST_MESSAGES: usize = 10_000;
const LONGEST_MESSAGE: usize = 16 << 10;
const MOST_TOASTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub(crate) const ALL: [Self; 3] = [Self::Info, Self::Warning, Self::Error];

    pub(crate) fn look(self) -> (Icon, Color32) {
        match self {
            Self::Info => (Icon::Info, theme::WEAK),
            Self::Warning => (Icon::TriangleAlert, theme::WARNING),
            Self::Error => (Icon::CircleX, theme::ERROR),
        }
    }
}

impl From<log::Level> for Severity {
    fn from(level: log::Level) -> Self {
        match level {
            log::Level::Error => Self::Error,
            log::Level::Warn => Self::Warning,
            _ => Self::Info,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Message {
    pub(crate) severity: Severity,
    pub(crate) text: Arc<str>,
    /// How often it was said in a row.
    pub(crate) times: usize,
}

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) messages: VecDeque<Message>,
    /// By severity.
    pub(crate) counts: [usize; 3],
    /// Rises whenever a message comes or goes.
    pub(crate) revision: u64,
    /// Those that are also shown over the panels, and since when.
    pub(crate) toasts: Vec<(Message, Instant)>,
    ctx: Option<egui::Context>,
}

/// Any thread may write to it. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Console(Arc<Mutex<Log>>);

impl Console {
    /// Nothing may log while this is held.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has each new message ask `ctx` for a frame.
    pub(crate) fn wake(&self, ctx: &egui::Context) {
        self.lock().ctx = Some(ctx.clone());
    }

    pub(crate) fn print(&self, severity: Severity, text: impl Display) {
        let text = text.to_string();
        let (text, mut log) = (text[..text.floor_char_boundary(LONGEST_MESSAGE)].trim_end(), self.lock());
        // A repeat asks for no frame, or what is logged by each frame would never let the editor rest.
        if let Some(last) = log.messages.back_mut().filter(|it| it.severity == severity && *it.text == *text)
        {
            return last.times += 1;
        }
        if log.messages.len() == MOST_MESSAGES
            && let Some(oldest) = log.messages.pop_front()
        {
            log.counts[oldest.severity as usize] -= 1;
        }
        log.messages.push_back(Message { severity, text: text.into(), times: 1 });
        log.counts[severity as usize] += 1;
        log.revision += 1;
        // egui logs too, and does so while it holds its own lock. So another thread does the asking.
        log.ctx.clone().into_iter().for_each(wake_later);
    }

    /// Prints, and shows it over the panels for a while.
    pub(crate) fn announce(&self, severity: Severity, text: impl Display) {
        self.print(severity, text);
        let mut log = self.lock();
        let Some(message) = log.messages.back().cloned() else { return };
        log.toasts.retain(|(other, _)| other.text != message.text);
        let surplus = (log.toasts.len() + 1).saturating_sub(MOST_TOASTS);
        log.toasts.drain(..surplus);
        log.toasts.push((message, Instant::now()));
    }

    /// Takes back the messages that are no longer true.
    pub(crate) fn retract(&self, is_untrue: impl Fn(&str) -> bool) {
        let log = &mut *self.lock();
        log.messages.retain(|message| {
            let goes = is_untrue(&message.text);
            log.counts[message.severity as usize] -= usize::from(goes);
            !goes
        });
        log.revision += 1;
    }

    pub(crate) fn clear(&self) {
        let mut log = self.lock();
        *log = Log { revision: log.revision + 1, ctx: log.ctx.take(), ..Log::default() };
    }
}

fn wake_later(ctx: egui::Context) {
    use std::sync::mpsc::{Sender, channel};
    static WAKER: std::sync::LazyLock<Sender<egui::Context>> = std::sync::LazyLock::new(|| {
        let (sender, contexts) = channel::<egui::Context>();
        std::thread::spawn(move || contexts.iter().for_each(|ctx| ctx.request_repaint()));
        sender
    });
    // It fails only if that thread has panicked.
    _ = WAKER.send(ctx);
}
