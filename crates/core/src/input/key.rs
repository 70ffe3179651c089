//! Everything a player can press, in one list, so that any of it can be bound to any action.

use std::fmt;
use std::str::FromStr;

use crate::reflect::Reflect;
use crate::{Error, Result};

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key, a mouse button, a notch of the wheel, a gamepad button or one direction of a stick.
        ///
        /// Keyboard keys are physical: named for their place on a US keyboard, whatever the layout.
        /// `PadSouth` is the lowest face button (A on Xbox, cross on PlayStation); `PadLeft` and its
        /// fellows are the direction pad.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
        #[expect(missing_docs, reason = "the names say it all")]
        pub enum Key {
            #[default]
            $($key,)*
        }

        impl Key {
            /// Every key: the keyboard's, then the mouse's, then the gamepad's.
            pub const ALL: &[Key] = &[$(Key::$key,)*];
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24
    Left Right Up Down Home End PageUp PageDown Insert Delete
    Space Enter Tab Escape Backspace CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu
    LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt LeftSuper RightSuper
    Backquote Minus Equal LeftBracket RightBracket Backslash Semicolon Quote Comma Period Slash
    IntlBackslash IntlRo IntlYen
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadComma NumpadEqual NumpadEnter
    MouseLeft MouseRight MouseMiddle MouseBack MouseForward WheelLeft WheelRight WheelDown WheelUp
    PadSouth PadEast PadWest PadNorth PadLeft PadRight PadDown PadUp PadSelect PadStart PadHome
    LeftBumper RightBumper LeftTrigger RightTrigger LeftStickClick RightStickClick
    LeftStickLeft LeftStickRight LeftStickDown LeftStickUp RightStickLeft RightStickRight RightStickDown
    RightStickUp
}

/// What a [`Key`] is found on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The keyboard.
    Keyboard,
    /// The mouse, with its wheel.
    Mouse,
    /// A gamepad.
    Gamepad,
}

impl Key {
    /// Its name in files and scripts, such as `left_shift`.
    pub fn name(self) -> &'static str {
        Self::type_info().variants()[self as usize].name
    }

    /// What this key is found on.
    pub fn device(self) -> Device {
        if self >= Key::PadSouth {
            Device::Gamepad
        } else if self >= Key::MouseLeft {
            Device::Mouse
        } else {
            Device::Keyboard
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What else people call some keys, in the form that `plain` gives.
#[rustfmt::skip]
const ALIASES: &[(&str, Key)] = &[
    ("esc", Key::Escape), ("return", Key::Enter), ("del", Key::Delete), ("spacebar", Key::Space),
    ("arrowleft", Key::Left), ("arrowright", Key::Right), ("arrowdown", Key::Down), ("arrowup", Key::Up),
    ("pada", Key::PadSouth), ("padb", Key::PadEast), ("padx", Key::PadWest), ("pady", Key::PadNorth),
    ("`", Key::Backquote), ("-", Key::Minus), ("=", Key::Equal), ("[", Key::LeftBracket),
    ("]", Key::RightBracket), ("\\", Key::Backslash), (";", Key::Semicolon), ("'", Key::Quote),
    (",", Key::Comma), (".", Key::Period), ("/", Key::Slash), (" ", Key::Space),
];

/// A name without what varies between typists: `Left Shift`, `left_shift` and `LeftShift` are one.
pub(super) fn plain(name: &str) -> impl Iterator<Item = u8> {
    let is_spacer = |byte: &u8| name.len() > 1 && b"_- ".contains(byte);
    name.bytes().filter(move |byte| !is_spacer(byte)).map(|byte| byte.to_ascii_lowercase())
}

impl FromStr for Key {
    type Err = Error;

    /// Reads a key's [`name`](Key::name) in any case and spacing, or a common other name for it.
    fn from_str(name: &str) -> Result<Self> {
        if let &[digit @ b'0'..=b'9'] = name.as_bytes() {
            return Ok(Key::ALL[Key::Digit0 as usize + usize::from(digit - b'0')]);
        }
        let names = Key::ALL.iter().map(|&key| (key.name(), key));
        let found =
            names.clone().chain(ALIASES.iter().copied()).find(|(known, _)| plain(known).eq(plain(name)));
        found.map(|(_, key)| key).ok_or_else(|| Error::unknown("key", name, names.map(|(name, _)| name)))
    }
}
