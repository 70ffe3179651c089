//! The system's clipboard.

use wigeon_core::Error;
use wigeon_core::input::{InputEvent, PlatformRequest};

/// The system's clipboard, or where there is none, one that only this program sees.
///
/// It is opened on first use. Keep it: on X11 what was copied lasts only as long as its owner.
#[derive(Default)]
pub struct Clipboard {
    system: Option<Option<arboard::Clipboard>>,
    local: String,
}

impl Clipboard {
    /// Puts text on it.
    pub fn copy(&mut self, text: String) {
        match self.system() {
            Some(system) => system
                .set_text(text)
                .unwrap_or_else(|cause| Error::new(format_args!("cannot copy: {cause}")).warn_once()),
            None => self.local = text,
        }
    }

    /// The text on it. That is empty if it holds nothing, or a picture.
    pub fn paste(&mut self) -> String {
        match self.system() {
            Some(system) => system.get_text().unwrap_or_default(),
            None => self.local.clone(),
        }
    }

    /// Carries out a request to copy or paste.
    pub(super) fn obey(&mut self, request: PlatformRequest, events: &mut Vec<InputEvent>) {
        match request {
            PlatformRequest::Copy(text) => self.copy(text),
            _ => events.extend(InputEvent::pasting(&self.paste())),
        }
    }

    fn system(&mut self) -> Option<&mut arboard::Clipboard> {
        let warn = |cause: &arboard::Error| {
            log::warn!("text is copied only within the game, since there is no clipboard: {cause}");
        };
        self.system.get_or_insert_with(|| arboard::Clipboard::new().inspect_err(warn).ok()).as_mut()
    }
}
