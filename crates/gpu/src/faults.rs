//! What the driver reports behind our back. wgpu's default is to panic.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

/// A fault in a frame comes again in every frame, so only distinct ones are kept, and only so many.
const MOST_KEPT: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Faults {
    errors: Mutex<Vec<String>>,
    loss: OnceLock<String>,
}

impl Faults {
    pub(crate) fn watch(device: &wgpu::Device) -> Arc<Self> {
        let faults = Arc::new(Self::default());
        let on_error = Arc::clone(&faults);
        device.on_uncaptured_error(Arc::new(move |error| on_error.record(describe(&error))));
        let on_loss = Arc::clone(&faults);
        device.set_device_lost_callback(move |_, message| {
            on_loss.loss.get_or_init(|| message);
        });
        faults
    }

    fn record(&self, message: String) {
        let mut errors = self.errors.lock();
        if errors.len() < MOST_KEPT && !errors.contains(&message) {
            log::error!("graphics error: {message}");
            errors.push(message);
        }
    }

    pub(crate) fn errors(&self) -> Vec<String> {
        self.errors.lock().clone()
    }

    pub(crate) fn loss(&self) -> Option<&str> {
        self.loss.get().map(String::as_str)
    }
}

/// wgpu's indented tree of causes, as one line.
pub(crate) fn describe(error: &wgpu::Error) -> String {
    let text = error.to_string();
    let is_cause = |line: &&str| !matches!(*line, "" | "Validation Error" | "Caused by:");
    text.lines().map(str::trim).filter(is_cause).collect::<Vec<_>>().join(": ")
}
