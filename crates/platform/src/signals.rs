//! Requests from the operating system to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_STOP_REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl+C and SIGTERM ask a [headless](crate::Headless) run to close, as a window's button
/// would. A second one ends the process at once.
pub fn close_on_signals() {
    let handler = || {
        if IS_STOP_REQUESTED.swap(true, Relaxed) {
            std::process::exit(1);
        }
    };
    // It fails if the program has a handler already, which then decides.
    _ = ctrlc::set_handler(handler);
}

pub(crate) fn is_stop_requested() -> bool {
    IS_STOP_REQUESTED.load(Relaxed)
}
