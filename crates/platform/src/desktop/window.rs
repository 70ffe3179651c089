//! One winit window: its events in our terms, and our requests in its.

use std::sync::Arc;

use wigeon_core::input::{CursorMode, InputEvent, Key, PlatformRequest};
use wigeon_core::math::{UVec2, Vec2};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::error::OsError;
use winit::event::{Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{ModifiersState, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen};

use super::keys::{keyboard_key, mouse_key};
use crate::{Frame, Window, WindowDesc};

/// Logical pixels that a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// Logical pixels. X11 counts in 16 bits, after scaling.
const MAX_SIDE: u32 = 16_384;

pub(super) struct GameWindow {
    window: Arc<winit::window::Window>,
    size: UVec2,
    scale: f32,
    focused: bool,
    occluded: bool,
    cursor: CursorMode,
    /// A grab fails while the window is not on screen yet, or is being dragged: try again.
    cursor_pending: bool,
    takes_text: bool,
    modifiers: ModifiersState,
}

impl GameWindow {
    pub(super) fn open(event_loop: &ActiveEventLoop, desc: &WindowDesc) -> Result<Self, OsError> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(title(&desc.title))
            .with_inner_size(logical(desc.size))
            .with_resizable(desc.resizable)
            .with_fullscreen(desc.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let size = window.inner_size();
        Ok(Self {
            size: UVec2::new(size.width, size.height),
            scale: window.scale_factor() as f32,
            // As `Input` assumes, until the system says otherwise.
            focused: true,
            occluded: false,
            cursor: CursorMode::Visible,
            cursor_pending: false,
            takes_text: false,
            modifiers: ModifiersState::empty(),
            window,
        })
    }

    pub(super) fn handle(&self) -> Arc<dyn Window> {
        self.window.clone()
    }

    pub(super) fn size(&self) -> UVec2 {
        self.size.max(UVec2::ONE)
    }

    pub(super) fn focused(&self) -> bool {
        self.focused
    }

    pub(super) fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Brings `frame` up to date with the window.
    pub(super) fn describe(&mut self, frame: &mut Frame) {
        // X11 has no event for minimising, and asking is a round trip: a focused window is spared it.
        let minimised = !self.focused && self.window.is_minimized() == Some(true);
        let hidden = minimised || self.occluded || self.size.min_element() == 0;
        frame.size = if hidden { UVec2::ZERO } else { self.size };
        frame.scale = self.scale;
        frame.fullscreen = self.window.fullscreen().is_some();
        if self.cursor_pending {
            self.update_cursor();
        }
    }

    pub(super) fn report_size(&self, events: &mut Vec<InputEvent>) {
        if self.size.min_element() > 0 {
            push_merged(events, InputEvent::Resized { size: self.size.as_vec2(), scale: self.scale });
        }
    }

    pub(super) fn mouse_moved(&self, (x, y): (f64, f64), events: &mut Vec<InputEvent>) {
        if self.focused {
            push_merged(events, InputEvent::MouseMotion(Vec2::new(x as f32, y as f32)));
        }
    }

    pub(super) fn translate(&mut self, event: WindowEvent, events: &mut Vec<InputEvent>) {
        match event {
            WindowEvent::Resized(size) => self.resized(size, events),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale = scale_factor as f32;
                self.report_size(events);
            }
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                self.update_cursor();
                events.push(if focused { InputEvent::FocusGained } else { InputEvent::FocusLost });
            }
            // winit makes up presses for keys held when focus comes: the Tab of Alt-Tab is not ours.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                match self.moved_shortcut(&event) {
                    Some(letter) => events.push(InputEvent::Repeat(letter)),
                    None => translate_key(&event, events),
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Ime(Ime::Commit(text)) => events.extend(typed(&text)),
            WindowEvent::Ime(Ime::Preedit(text, caret)) => {
                let caret = caret.map_or(text.len(), |(start, _)| start) as u32;
                events.push(InputEvent::Compose { text, caret });
            }
            WindowEvent::Ime(Ime::Disabled) => {
                events.push(InputEvent::Compose { text: String::new(), caret: 0 })
            }
            WindowEvent::CursorMoved { position, .. } => {
                push_merged(events, InputEvent::Pointer(vector(position)))
            }
            WindowEvent::CursorLeft { .. } => events.push(InputEvent::PointerLeft),
            WindowEvent::MouseInput { state, button, .. } => {
                events.extend(mouse_key(button).map(if state.is_pressed() {
                    InputEvent::Down
                } else {
                    InputEvent::Up
                }));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
                    MouseScrollDelta::PixelDelta(pixels) => vector(pixels) / (PIXELS_PER_NOTCH * self.scale),
                };
                // winit's X is the way the content moves, which is against the wheel.
                events.push(InputEvent::Wheel(Vec2::new(0.0 - notches.x, notches.y)));
            }
            _ => {}
        }
    }

    pub(super) fn obey(&mut self, request: PlatformRequest, events: &mut Vec<InputEvent>) {
        match request {
            PlatformRequest::Title(text) => self.window.set_title(&title(&text)),
            PlatformRequest::Fullscreen(on) => {
                self.window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)))
            }
            PlatformRequest::Resize { width, height } => {
                // Where the change is immediate, no event follows.
                if let Some(size) = self.window.request_inner_size(logical(UVec2::new(width, height))) {
                    self.resized(size, events);
                }
            }
            PlatformRequest::Cursor(mode) if mode != self.cursor => {
                self.cursor = mode;
                self.update_cursor();
            }
            PlatformRequest::StartTextInput { position, size } => {
                self.take_text(true);
                let position = PhysicalPosition::new(position.x, position.y);
                self.window.set_ime_cursor_area(position, PhysicalSize::new(size.x, size.y));
            }
            PlatformRequest::StopTextInput => self.take_text(false),
            PlatformRequest::Cursor(_)
            | PlatformRequest::Rumble { .. }
            | PlatformRequest::Copy(_)
            | PlatformRequest::Paste => {}
        }
    }

    fn take_text(&mut self, on: bool) {
        if std::mem::replace(&mut self.takes_text, on) != on {
            self.window.set_ime_allowed(on);
        }
    }

    /// The letter of a shortcut in a text field, if the player's layout has it on another key than a US
    /// keyboard does: the A of Ctrl+A is on `q` in France. As a repeat, it needs no release.
    fn moved_shortcut(&self, event: &KeyEvent) -> Option<Key> {
        let is_shortcut =
            (self.modifiers.control_key() || self.modifiers.super_key()) && !self.modifiers.alt_key();
        let text = event
            .logical_key
            .to_text()
            .filter(|_| self.takes_text && is_shortcut && event.state.is_pressed())?;
        let letter = text.parse().ok().filter(|&letter| letter <= Key::Z)?;
        let PhysicalKey::Code(code) = event.physical_key else { return Some(letter) };
        (keyboard_key(code) != Some(letter)).then_some(letter)
    }

    fn resized(&mut self, size: PhysicalSize<u32>, events: &mut Vec<InputEvent>) {
        self.size = UVec2::new(size.width, size.height);
        self.report_size(events);
    }

    fn update_cursor(&mut self) {
        use CursorGrabMode::{Confined, Locked};
        let mode = if self.focused { self.cursor } else { CursorMode::Visible };
        // X11 cannot lock and macOS cannot confine.
        let grabs: &[CursorGrabMode] = match mode {
            CursorMode::Visible | CursorMode::Hidden => &[CursorGrabMode::None],
            CursorMode::Confined => &[Confined],
            CursorMode::Captured => &[Locked, Confined],
        };
        self.cursor_pending = !grabs.iter().any(|&grab| self.window.set_cursor_grab(grab).is_ok());
        self.window.set_cursor_visible(matches!(mode, CursorMode::Visible | CursorMode::Confined));
    }
}

fn translate_key(event: &KeyEvent, events: &mut Vec<InputEvent>) {
    if let PhysicalKey::Code(code) = event.physical_key {
        events.extend(keyboard_key(code).map(match (event.state.is_pressed(), event.repeat) {
            (true, false) => InputEvent::Down,
            (true, true) => InputEvent::Repeat,
            (false, _) => InputEvent::Up,
        }));
    }
    if event.state.is_pressed() {
        // With Ctrl applied, Ctrl+V is a control character rather than a typed "v".
        use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
        events.extend(event.text_with_all_modifiers().and_then(typed));
    }
}

fn typed(text: &str) -> Option<InputEvent> {
    let text = text.replace(char::is_control, "");
    (!text.is_empty()).then_some(InputEvent::Text(text))
}

/// A gaming mouse reports thousands of times a second. Runs of motion become one event, which keeps
/// recordings small; motion is never merged across a click.
fn push_merged(events: &mut Vec<InputEvent>, event: InputEvent) {
    use InputEvent::{MouseMotion, Pointer, Resized};
    let run =
        events.iter_mut().rev().take_while(|old| matches!(old, MouseMotion(_) | Pointer(_) | Resized { .. }));
    for old in run {
        match (&mut *old, &event) {
            (MouseMotion(total), MouseMotion(more)) => return *total += *more,
            (Pointer(_), Pointer(_)) | (Resized { .. }, Resized { .. }) => return *old = event,
            _ => {}
        }
    }
    events.push(event);
}

fn vector(position: PhysicalPosition<f64>) -> Vec2 {
    Vec2::new(position.x as f32, position.y as f32)
}

fn logical(size: UVec2) -> LogicalSize<u32> {
    LogicalSize::new(size.x.clamp(1, MAX_SIDE), size.y.clamp(1, MAX_SIDE))
}

/// winit panics on a title with a NUL in it, and Wayland drops a client whose message is too long.
fn title(text: &str) -> String {
    text[..text.floor_char_boundary(1024)].replace(char::is_control, " ")
}
