//! What a game asks of the platform. Requests never change the simulation, so a replay, a server
//! or a platform without the means may drop them.

use crate::math::Vec2;
use crate::reflect::Reflect;

/// Something for the window or a gamepad to do.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub enum PlatformRequest {
    /// Sets the window's title.
    Title(String),
    /// Fills the screen, or goes back to a window.
    Fullscreen(bool),
    /// Resizes the window, in logical pixels.
    Resize {
        /// At least 1.
        width: u32,
        /// At least 1.
        height: u32,
    },
    /// Shows, hides or captures the cursor.
    Cursor(CursorMode),
    /// Lets an input method take the keyboard for a text field.
    StartTextInput {
        /// The top left corner of the field, in physical pixels. Candidates are shown beside it.
        position: Vec2,
        /// The size of the field, in physical pixels.
        size: Vec2,
    },
    /// Takes the keyboard back from the input method.
    #[default]
    StopTextInput,
    /// Puts text on the clipboard.
    Copy(String),
    /// Asks for the clipboard's text, which comes as [`InputEvent::Paste`](super::InputEvent::Paste).
    Paste,
    /// Shakes a gamepad, replacing its last rumble.
    Rumble {
        /// Whose gamepad.
        player: u8,
        /// The heavy, slow motor, from 0 to 1.
        strong: f32,
        /// The light, quick motor, from 0 to 1.
        weak: f32,
        /// How long, at most 60.
        seconds: f32,
    },
}

/// What the cursor does over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum CursorMode {
    /// The system's arrow.
    #[default]
    Visible,
    /// Not drawn, for a game that draws its own.
    Hidden,
    /// Visible, and kept inside the window.
    Confined,
    /// Hidden and held, for mouse-look. It is let go while the window has no focus.
    Captured,
}
