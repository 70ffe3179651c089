//! The one door through which the player reaches the simulation.

use super::Key;
use crate::math::Vec2;
use crate::reflect::Reflect;

/// How many local players there can be. Player 0 has the keyboard, the mouse and the first gamepad.
pub const MAX_PLAYERS: u8 = 8;

/// Something that a player, a play test or a recording did.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub enum InputEvent {
    /// A key went down. Gamepad keys given this way are player 0's.
    Down(Key),
    /// A key came up.
    Up(Key),
    /// A held key repeated, as in a text field. Not a press.
    Repeat(Key),
    /// Text was typed, in the player's layout or through an input method. Has no control characters.
    Text(String),
    /// What the clipboard holds, in answer to [`PlatformRequest::Paste`](super::PlatformRequest::Paste).
    Paste(String),
    /// An input method changed the text that it is still putting together.
    Compose {
        /// Empty once composing ends.
        text: String,
        /// Where the caret is in `text`, in bytes.
        caret: u32,
    },
    /// The pointer moved here, in physical pixels from the window's top left corner.
    Pointer(Vec2),
    /// The pointer left the window.
    PointerLeft,
    /// The mouse moved this far in its own units, +Y down, even if the cursor is captured.
    MouseMotion(Vec2),
    /// The wheel turned by this many notches, +Y away from the player and +X to the right.
    Wheel(Vec2),
    /// A gamepad was plugged in.
    PadConnected {
        /// Who holds it.
        player: u8,
        /// What the gamepad calls itself.
        name: String,
    },
    /// A gamepad was unplugged, which releases all that it held.
    PadDisconnected {
        /// Who held it.
        player: u8,
    },
    /// A gamepad's button or trigger moved.
    PadButton {
        /// Whose gamepad.
        player: u8,
        /// Which button.
        key: Key,
        /// From 0, at rest, to 1.
        value: f32,
    },
    /// A gamepad's stick moved.
    PadStick {
        /// Whose gamepad.
        player: u8,
        /// Which stick.
        stick: Stick,
        /// From -1 to 1, +Y up, before the dead zone.
        position: Vec2,
    },
    /// An action was pressed or released by name, whatever it is bound to. For play tests and
    /// on-screen controls.
    Action {
        /// Who did it.
        player: u8,
        /// An action, or one direction of an axis such as `move.left`.
        name: String,
        /// From 0, released, to 1.
        strength: f32,
    },
    /// An action was given other keys.
    Rebind {
        /// An action, or one direction of an axis such as `move.left`.
        action: String,
        /// All of its keys from now on.
        keys: Vec<Key>,
    },
    /// The window has a new size or is on a screen with another scale. Never zero: a minimised
    /// window keeps its last size.
    Resized {
        /// Physical pixels.
        size: Vec2,
        /// Physical pixels per logical pixel.
        scale: f32,
    },
    /// The window got the keyboard.
    FocusGained,
    /// The window lost the keyboard, which releases everything: the releases will go elsewhere.
    #[default]
    FocusLost,
}

impl InputEvent {
    /// The event for a clipboard that holds `text`, of which it takes the first 64 KiB.
    #[doc(hidden)]
    pub fn pasting(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self::Paste(text[..text.floor_char_boundary(64 << 10)].into()))
    }
}

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Stick {
    /// The left one.
    #[default]
    Left,
    /// The right one.
    Right,
}

impl Stick {
    /// Its directions as keys: left, right, down, up.
    pub fn keys(self) -> [Key; 4] {
        match self {
            Self::Left => [Key::LeftStickLeft, Key::LeftStickRight, Key::LeftStickDown, Key::LeftStickUp],
            Self::Right => {
                [Key::RightStickLeft, Key::RightStickRight, Key::RightStickDown, Key::RightStickUp]
            }
        }
    }
}
