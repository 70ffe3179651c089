//! Copying and pasting for a platform that has no clipboard of the system's.

use wigeon_core::input::{InputEvent, PlatformRequest};

/// A clipboard that only this game sees.
#[derive(Clone, Debug, Default)]
pub struct LocalClipboard(String);

impl LocalClipboard {
    /// Carries out a request to copy or paste, and passes over any other.
    pub fn obey(&mut self, request: &PlatformRequest, events: &mut Vec<InputEvent>) {
        match request {
            PlatformRequest::Copy(text) => self.0.clone_from(text),
            PlatformRequest::Paste => events.extend(InputEvent::pasting(&self.0)),
            _ => {}
        }
    }
}
