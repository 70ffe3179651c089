//! winit's names for keys and mouse buttons, in ours.

use wigeon_core::input::Key;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

pub(super) fn keyboard_key(code: KeyCode) -> Option<Key> {
    macro_rules! translate {
        ($($same:ident)*; $($theirs:ident:$ours:ident)*) => {
            match code {
                $(KeyCode::$same => Some(Key::$same),)*
                $(KeyCode::$theirs => Some(Key::$ours),)*
                _ => None,
            }
        };
    }
    translate! {
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10
        F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24 Home End PageUp PageDown Insert Delete Space
        Enter Tab Escape Backspace CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu Backquote Minus
        Equal Backslash Semicolon Quote Comma Period Slash IntlBackslash IntlRo IntlYen Numpad0 Numpad1
        Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract
        NumpadMultiply NumpadDivide NumpadDecimal NumpadComma NumpadEqual NumpadEnter;
        KeyA:A KeyB:B KeyC:C KeyD:D KeyE:E KeyF:F KeyG:G KeyH:H KeyI:I KeyJ:J KeyK:K KeyL:L KeyM:M KeyN:N
        KeyO:O KeyP:P KeyQ:Q KeyR:R KeyS:S KeyT:T KeyU:U KeyV:V KeyW:W KeyX:X KeyY:Y KeyZ:Z ArrowLeft:Left
        ArrowRight:Right ArrowUp:Up ArrowDown:Down ShiftLeft:LeftShift ShiftRight:RightShift
        ControlLeft:LeftCtrl ControlRight:RightCtrl AltLeft:LeftAlt AltRight:RightAlt SuperLeft:LeftSuper
        SuperRight:RightSuper BracketLeft:LeftBracket BracketRight:RightBracket
    }
}

pub(super) fn mouse_key(button: MouseButton) -> Option<Key> {
    match button {
        MouseButton::Left => Some(Key::MouseLeft),
        MouseButton::Right => Some(Key::MouseRight),
        MouseButton::Middle => Some(Key::MouseMiddle),
        MouseButton::Back => Some(Key::MouseBack),
        MouseButton::Forward => Some(Key::MouseForward),
        MouseButton::Other(_) => None,
    }
}
