//! Makes a part of a panel seem a window to the game.

use egui::{Event, EventFilter, ImeEvent, MouseWheelUnit, PointerButton, Response};
use wigeon::input::{CursorMode, InputEvent, Key, PlatformRequest};
use wigeon::math::{UVec2, Vec2, vec2};
use wigeon::tools::Embedded;
use wigeon_platform::Gamepads;

/// Those of the Play menu.
const EDITORS_KEYS: [Key; 5] = [Key::F5, Key::F6, Key::F7, Key::F8, Key::F10];
/// How far a touchpad scrolls for one notch of a wheel, in points.
const NOTCH: f32 = 40.0;

pub(super) struct Window {
    size: [u32; 2],
    scale: f32,
    /// Takes the keyboard when it is next shown.
    pub(super) wants_keys: bool,
    pub(super) has_keys: bool,
    has_pointer: bool,
    pub(super) cursor: CursorMode,
    /// egui hands over the clipboard with the key press, and the game asks for it a step later.
    pasted: String,
    /// That of the game's file system, as last seen.
    files: u64,
}

impl Window {
    pub(super) fn new(game: &mut Embedded, size: [u32; 2]) -> Self {
        let (wants_keys, has_keys, has_pointer, cursor, pasted, files) = Default::default();
        let window = Self { size, scale: 1.0, wants_keys, has_keys, has_pointer, cursor, pasted, files };
        window.tell_size(game);
        window
    }

    pub(super) fn tell_size(&self, game: &mut Embedded) {
        game.send(InputEvent::Resized { size: UVec2::from(self.size).as_vec2(), scale: self.scale });
    }

    pub(super) fn sees_new_files(&mut self, revision: u64) -> bool {
        std::mem::replace(&mut self.files, revision) != revision
    }

    /// The game is not told that it has lost the focus, since many would pause at each click in the inspector.
    pub(super) fn set_has_keys(&mut self, game: &mut Embedded, has_keys: bool) {
        if std::mem::replace(&mut self.has_keys, has_keys) && !has_keys {
            game.release_keys();
        }
    }

    pub(super) fn holds_pointer(&self) -> bool {
        self.has_keys && self.cursor == CursorMode::Captured
    }

    /// Hands this frame's events to the game, whose picture of `size` pixels is `response`.
    pub(super) fn hear(
        &mut self,
        game: &mut Embedded,
        response: &Response,
        size: [u32; 2],
        is_running: bool,
    ) {
        let (ctx, scale) = (&response.ctx, response.ctx.pixels_per_point());
        if (self.size, self.scale) != (size, scale) {
            (self.size, self.scale) = (size, scale);
            self.tell_size(game);
        }
        let is_pressed = response.contains_pointer() && ctx.input(|input| input.pointer.any_pressed());
        let gives_back = ctx.input(|input| input.modifiers.shift && input.key_pressed(egui::Key::Escape));
        if gives_back || !is_running {
            response.surrender_focus();
        } else if std::mem::take(&mut self.wants_keys) || is_pressed || self.holds_pointer() {
            response.request_focus();
        }
        let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, all));
        self.set_has_keys(game, response.has_focus());

        let is_over =
            response.contains_pointer() || response.is_pointer_button_down_on() || self.holds_pointer();
        let has_pointer = is_over && is_running;
        if std::mem::replace(&mut self.has_pointer, has_pointer) && !has_pointer {
            game.send(InputEvent::PointerLeft);
        }
        if has_pointer && self.has_keys && matches!(self.cursor, CursorMode::Hidden | CursorMode::Captured) {
            ctx.set_cursor_icon(egui::CursorIcon::None);
        }
        let pixel = |at: egui::Pos2| Vec2::from(<[f32; 2]>::from((at - response.rect.min) * scale));
        for event in ctx.input(|input| input.events.clone()) {
            let heard = match event {
                Event::PointerMoved(at) if has_pointer => vec![InputEvent::Pointer(pixel(at))],
                Event::MouseMoved(by) if has_pointer => vec![InputEvent::MouseMotion(vec2(by.x, by.y))],
                Event::PointerButton { pos, button, pressed: true, .. } if has_pointer => {
                    vec![InputEvent::Pointer(pixel(pos)), InputEvent::Down(mouse_key(button))]
                }
                Event::PointerButton { button, pressed: false, .. } if self.has_keys => {
                    vec![InputEvent::Up(mouse_key(button))]
                }
                Event::MouseWheel { unit, delta, .. } if has_pointer => {
                    vec![InputEvent::Wheel(
                        vec2(-delta.x, delta.y) / if unit == MouseWheelUnit::Point { NOTCH } else { 1.0 },
                    )]
                }
                event if self.has_keys => self.typed(event),
                _ => Vec::new(),
            };
            heard.into_iter().for_each(|event| game.send(event));
        }
    }

    fn typed(&mut self, event: Event) -> Vec<InputEvent> {
        // egui turns these presses into events of its own.
        let tapped = |key| vec![InputEvent::Down(key), InputEvent::Up(key)];
        match event {
            Event::Key { key, physical_key, pressed, repeat, .. } => {
                let happening = if repeat {
                    InputEvent::Repeat
                } else if pressed {
                    InputEvent::Down
                } else {
                    InputEvent::Up
                };
                let key = keyboard_key(physical_key.unwrap_or(key)).filter(|key| !EDITORS_KEYS.contains(key));
                key.map(happening).into_iter().collect()
            }
            Event::Text(text) | Event::Ime(ImeEvent::Commit(text)) => vec![InputEvent::Text(text)],
            Event::Copy => tapped(Key::C),
            Event::Cut => tapped(Key::X),
            Event::Paste(text) => {
                self.pasted = text;
                tapped(Key::V)
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn hear_gamepads(&self, game: &mut Embedded, gamepads: Option<&mut Gamepads>) {
        let mut events = Vec::new();
        gamepads.filter(|_| self.has_keys).into_iter().for_each(|it| it.poll(true, &mut events));
        events.into_iter().for_each(|event| game.send(event));
    }

    /// Does what the game has asked of its window, where a panel can.
    pub(super) fn obey(
        &mut self,
        game: &mut Embedded,
        ctx: &egui::Context,
        mut gamepads: Option<&mut Gamepads>,
    ) {
        for request in game.take_requests() {
            match request {
                PlatformRequest::Cursor(mode) => self.cursor = mode,
                PlatformRequest::Copy(text) => ctx.copy_text(text),
                PlatformRequest::Paste => {
                    InputEvent::pasting(&self.pasted).into_iter().for_each(|it| game.send(it))
                }
                PlatformRequest::Rumble { player, strong, weak, seconds } => {
                    gamepads.iter_mut().for_each(|it| it.rumble(player, strong, weak, seconds));
                }
                _ => {}
            }
        }
    }
}

fn mouse_key(button: PointerButton) -> Key {
    match button {
        PointerButton::Primary => Key::MouseLeft,
        PointerButton::Secondary => Key::MouseRight,
        PointerButton::Middle => Key::MouseMiddle,
        PointerButton::Extra1 => Key::MouseBack,
        PointerButton::Extra2 => Key::MouseForward,
    }
}

/// Most have the same name in both.
fn keyboard_key(key: egui::Key) -> Option<Key> {
    Some(match key {
        egui::Key::ShiftLeft => Key::LeftShift,
        egui::Key::ShiftRight => Key::RightShift,
        egui::Key::ControlLeft => Key::LeftCtrl,
        egui::Key::ControlRight => Key::RightCtrl,
        egui::Key::AltLeft => Key::LeftAlt,
        egui::Key::AltRight => Key::RightAlt,
        egui::Key::SuperLeft => Key::LeftSuper,
        egui::Key::SuperRight => Key::RightSuper,
        egui::Key::OpenBracket => Key::LeftBracket,
        egui::Key::CloseBracket => Key::RightBracket,
        egui::Key::Backtick => Key::Backquote,
        egui::Key::Equals => Key::Equal,
        egui::Key::Menu => Key::ContextMenu,
        same => same.name().parse().ok()?,
    })
}
