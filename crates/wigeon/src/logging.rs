//! Messages for the person at the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use log::{Level, LevelFilter, Log, Metadata, Record};

/// Libraries that log what the engine either handles or reports in its own words.
const CHATTY_LIBRARIES: &[&str] = &[
    "calloop",
    "cpal",
    "gilrs",
    "gpu_allocator",
    "hyper",
    "kira",
    "naga",
    "notify",
    "object_store",
    "renet",
    "reqwest",
    "resvg",
    "rustls",
    "sctk",
    "symphonia",
    "tiny_skia",
    "usvg",
    "wgpu",
    "winit",
    "zune",
];

/// Sends the `log` crate's messages to standard error, unless the program has set a logger already.
///
/// `WIGEON_LOG` can be `error`, `warn`, `info` (the default), or `debug`, which includes libraries.
pub fn init_logging() {
    wigeon_platform::hush_graphics_driver();
    let level = std::env::var("WIGEON_LOG").ok().and_then(|level| level.parse().ok());
    let colored = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if log::set_boxed_logger(Box::new(Terminal { colored })).is_ok() {
        log::set_max_level(level.unwrap_or(LevelFilter::Info));
    }
}

/// Runs `work`, and gives what any thread logged meanwhile in place of showing it.
pub fn capture_log<T>(work: impl FnOnce() -> T) -> (T, String) {
    *captured() = Some(String::new());
    (work(), captured().take().unwrap_or_default())
}

/// Tells `listener` too of each message that is shown, on the thread that logs it. Only the first
/// listener of a process is heard.
pub fn listen_to_log(listener: impl Fn(Level, &str) + Send + Sync + 'static) {
    _ = LISTENER.set(Box::new(listener));
}

type Listener = Box<dyn Fn(Level, &str) + Send + Sync>;

static LISTENER: OnceLock<Listener> = OnceLock::new();

fn captured() -> MutexGuard<'static, Option<String>> {
    static CAPTURED: Mutex<Option<String>> = Mutex::new(None);
    CAPTURED.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Terminal {
    colored: bool,
}

impl Log for Terminal {
    fn enabled(&self, metadata: &Metadata) -> bool {
        log::max_level() > LevelFilter::Info
            || !CHATTY_LIBRARIES.iter().any(|library| metadata.target().starts_with(library))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let message = record.args().to_string();
        LISTENER.get().inspect(|listener| listener(record.level(), &message));
        let mut captured = captured();
        let label = match (record.level(), self.colored && captured.is_none()) {
            (Level::Error, true) => "\x1b[1;31merror:\x1b[0m ",
            (Level::Error, false) => "error: ",
            (Level::Warn, true) => "\x1b[1;33mwarning:\x1b[0m ",
            (Level::Warn, false) => "warning: ",
            _ => "",
        };
        let line = format!("{label}{message}\n");
        match &mut *captured {
            Some(captured) => *captured += &line,
            // A closed standard error leaves nowhere to complain.
            None => _ = io::stderr().write_all(line.as_bytes()),
        }
    }

    fn flush(&self) {}
}
