//! The system's clipboard.

use wigeon_core::Error;
use wigeon_core::input::{InputEvent, PlatformRequest};

use crate::LocalClipboard;

/// Opened on first use, and then kept: on X11 what was copied lasts only as long as its owner.
#[derive(Default)]
pub(super) enum Clipboard {
    #[default]
    Unopened,
    System(Box<arboard::Clipboard>),
    Local(LocalClipboard),
}

impl Clipboard {
    /// Carries out a request to copy or paste.
    pub(super) fn obey(&mut self, request: PlatformRequest, events: &mut Vec<InputEvent>) {
        match (&mut *self, request) {
            (Self::Unopened, request) => {
                *self = arboard::Clipboard::new().map(|system| Self::System(system.into())).unwrap_or_else(
                    |cause| {
                        log::warn!(
                            "text is copied only within the game, since there is no clipboard: {cause}"
                        );
                        Self::Local(LocalClipboard::default())
                    },
                );
                self.obey(request, events);
            }
            (Self::Local(local), request) => local.obey(&request, events),
            (Self::System(system), PlatformRequest::Copy(text)) => {
                if let Err(cause) = system.set_text(text) {
                    Error::new(format_args!("cannot copy: {cause}")).warn_once();
                }
            }
            // An empty clipboard is an error, and so is one that holds a picture.
            (Self::System(system), _) => {
                events.extend(InputEvent::pasting(&system.get_text().unwrap_or_default()))
            }
        }
    }
}
