//! Content that could not be drawn.

use wigeon_core::Error;

const MOST_KEPT: usize = 100;

/// The latest distinct errors. Each is logged when it first comes.
#[derive(Default)]
pub(crate) struct Reports(Vec<Error>);

impl Reports {
    pub(crate) fn report(&mut self, error: Error) {
        if !self.0.contains(&error) {
            log::error!("{error}");
            if self.0.len() == MOST_KEPT {
                self.0.remove(0);
            }
            self.0.push(error);
        }
    }

    pub(crate) fn errors(&self) -> &[Error] {
        &self.0
    }
}
