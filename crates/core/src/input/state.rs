//! The state that batches of events add up to.
//!
//! Only keys that are doing something have an entry, so a query looks through a handful of them.
//! Actions have no state of their own: they are read from their keys, so a rebind leaves none stuck.

use super::{Bindings, Device, InputEvent, Key, MAX_PLAYERS, Stick};
use crate::Scratch;
use crate::math::Vec2;
use crate::reflect::Reflect;

/// A trigger or stick is held from this strength up...
const PRESS_AT: f32 = 0.5;
/// ...until it falls below this one, so that a trembling finger presses once.
const RELEASE_BELOW: f32 = 0.4;
/// The most presses that one wheel event makes.
const MAX_NOTCHES: f32 = 64.0;

/// What the players are doing in one step. Clone it for a snapshot.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Input {
    pub(super) bindings: Bindings,
    pub(super) signals: Vec<Signal>,
    pads: Vec<Pad>,
    events: Vec<InputEvent>,
    text: String,
    composing: String,
    caret: u32,
    pointer: Vec2,
    pointer_inside: bool,
    mouse_motion: Vec2,
    wheel: Vec2,
    /// What a touchpad has scrolled towards the next whole notch.
    part_notch: Vec2,
    window_size: Vec2,
    scale: f32,
    focused: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(super) enum Source {
    #[default]
    Nothing,
    Key(Key),
    Action(Scratch<String>),
}

/// One player's key, or an action that they hold by name.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(super) struct Signal {
    pub(super) player: u8,
    pub(super) source: Source,
    pub(super) strength: f32,
    pub(super) held: bool,
    pub(super) presses: u32,
    pub(super) released: bool,
    /// Hidden from queries until it is pressed again.
    pub(super) consumed: bool,
}

impl Signal {
    fn set(&mut self, strength: f32) {
        let held = strength >= if self.held { RELEASE_BELOW } else { PRESS_AT };
        self.presses += u32::from(held && !self.held);
        self.released |= self.held && !held;
        self.consumed &= self.held || !held;
        (self.held, self.strength) = (held, strength);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Pad {
    player: u8,
    name: String,
}

impl Default for Input {
    fn default() -> Self {
        Self::new(Bindings::default())
    }
}

impl Input {
    /// Nothing pressed, with these actions.
    pub fn new(bindings: Bindings) -> Self {
        Self {
            bindings,
            signals: Vec::new(),
            pads: Vec::new(),
            events: Vec::new(),
            text: String::new(),
            composing: String::new(),
            caret: 0,
            pointer: Vec2::ZERO,
            pointer_inside: false,
            mouse_motion: Vec2::ZERO,
            wheel: Vec2::ZERO,
            part_notch: Vec2::ZERO,
            window_size: Vec2::ONE,
            scale: 1.0,
            focused: true,
        }
    }

    /// Begins a step: forgets the last step's presses, text and motion, then applies `batch`.
    /// Call it once for every step, with an empty batch if nothing happened.
    pub fn advance(&mut self, batch: impl IntoIterator<Item = InputEvent>) {
        self.signals.retain_mut(|signal| {
            (signal.presses, signal.released) = (0, false);
            signal.strength > 0.0
        });
        self.events.clear();
        self.text.clear();
        (self.mouse_motion, self.wheel) = (Vec2::ZERO, Vec2::ZERO);
        for event in batch {
            self.apply(&event);
            self.events.push(event);
        }
    }

    /// The actions and their keys, rebinds included.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Replaces the actions, while setting up or on a reload. In play, send [`InputEvent::Rebind`]
    /// instead, so that a recording has it.
    pub fn set_bindings(&mut self, bindings: Bindings) {
        self.bindings = bindings;
    }

    /// Hides this step's press of `key` from all later questions, with its holding and release: for
    /// a menu that has used it. A key that was down already is left to whoever saw it go down.
    pub fn consume(&mut self, key: Key) {
        for signal in self.signals.iter_mut().filter(|signal| signal.source == Source::Key(key)) {
            signal.consumed |= signal.presses > 0 || !(signal.held || signal.released);
        }
    }

    /// Hides this step's [`text`](Self::text).
    #[doc(hidden)]
    pub fn consume_text(&mut self) {
        self.text.clear();
    }

    /// Hides this step's turn of the wheel.
    #[doc(hidden)]
    pub fn consume_wheel(&mut self) {
        self.wheel = Vec2::ZERO;
        for key in [Key::WheelLeft, Key::WheelRight, Key::WheelDown, Key::WheelUp] {
            self.consume(key);
        }
    }

    /// Does what an [`InputEvent::Action`] would for the action at `index`, and needs no copy of its name.
    #[doc(hidden)]
    pub fn set_action(&mut self, index: usize, strength: f32) {
        if let Some(action) = self.bindings.actions.get(index) {
            self.set(0, Source::Action(action.name.as_str().into()), strength);
        }
    }

    /// Whether anyone holds `key`, even if it has been [consumed](Self::consume).
    pub fn is_down(&self, key: Key) -> bool {
        self.signals.iter().any(|signal| signal.held && signal.source == Source::Key(key))
    }

    /// This step's events in order, consumed or not.
    pub fn events(&self) -> &[InputEvent] {
        &self.events
    }

    /// What was typed in this step.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Text that an input method is still putting together, and the byte its caret is at.
    pub fn composing(&self) -> Option<(&str, usize)> {
        let caret = self.composing.floor_char_boundary(self.caret as usize);
        (!self.composing.is_empty()).then_some((&self.composing, caret))
    }

    /// Where the pointer was last seen, in physical pixels from the window's top left corner.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// Whether the pointer is over the window.
    pub fn pointer_inside(&self) -> bool {
        self.pointer_inside
    }

    /// How far the mouse moved in this step, in its own units, +Y down. For mouse-look.
    pub fn mouse_motion(&self) -> Vec2 {
        self.mouse_motion
    }

    /// How many notches the wheel turned in this step, +Y away from the player.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The window's size in physical pixels, never zero. A step must use this one, not the
    /// surface's: it is recorded, so a replay in another window clicks the same things.
    pub fn window_size(&self) -> Vec2 {
        self.window_size
    }

    /// Physical pixels per logical pixel.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Whether the window has the keyboard.
    pub fn focused(&self) -> bool {
        self.focused
    }

    /// Each player who has a gamepad, in order, with its name.
    pub fn gamepads(&self) -> impl Iterator<Item = (u8, &str)> {
        self.pads.iter().map(|pad| (pad.player, pad.name.as_str()))
    }

    fn apply(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::Down(key) => self.set(0, Source::Key(key), 1.0),
            InputEvent::Up(key) => self.set(0, Source::Key(key), 0.0),
            InputEvent::Repeat(_) | InputEvent::Paste(_) => {}
            InputEvent::Text(ref text) => self.text.push_str(text),
            InputEvent::Compose { ref text, caret } => (self.composing, self.caret) = (text.clone(), caret),
            InputEvent::Pointer(position) => (self.pointer, self.pointer_inside) = (finite(position), true),
            InputEvent::PointerLeft => self.pointer_inside = false,
            InputEvent::MouseMotion(motion) => self.mouse_motion += finite(motion),
            InputEvent::Wheel(notches) => self.turn_wheel(finite(notches)),
            InputEvent::PadConnected { player, ref name } if player < MAX_PLAYERS => {
                self.pads.retain(|pad| pad.player != player);
                self.pads.push(Pad { player, name: name.clone() });
                self.pads.sort_by_key(|pad| pad.player);
            }
            InputEvent::PadConnected { .. } => {}
            InputEvent::PadDisconnected { player } => {
                self.pads.retain(|pad| pad.player != player);
                self.release(|signal| {
                    signal.player == player
                        && matches!(signal.source, Source::Key(key) if key.device() == Device::Gamepad)
                });
            }
            InputEvent::PadButton { player, key, value } => self.set(player, Source::Key(key), value),
            InputEvent::PadStick { player, stick, position } => self.tilt(player, stick, finite(position)),
            InputEvent::Action { player, ref name, strength } => {
                self.set(player, Source::Action(name.as_str().into()), strength);
            }
            InputEvent::Rebind { ref action, ref keys } => self.bindings.rebind(action, keys),
            InputEvent::Resized { size, scale } => {
                self.window_size = finite(size).max(Vec2::ONE);
                self.scale = if scale.is_finite() && scale > 0.0 { scale } else { 1.0 };
            }
            InputEvent::FocusGained => self.focused = true,
            InputEvent::FocusLost => {
                self.focused = false;
                self.composing.clear();
                self.release(|_| true);
            }
        }
    }

    fn set(&mut self, player: u8, source: Source, strength: f32) {
        let strength = if strength > 0.0 { strength.min(1.0) } else { 0.0 };
        match self.signals.iter_mut().find(|signal| signal.player == player && signal.source == source) {
            Some(signal) => signal.set(strength),
            None if strength > 0.0 && player < MAX_PLAYERS => {
                let mut signal = Signal { player, source, ..Default::default() };
                signal.set(strength);
                self.signals.push(signal);
            }
            None => {}
        }
    }

    fn release(&mut self, which: impl Fn(&Signal) -> bool) {
        self.signals.iter_mut().filter(|signal| which(signal)).for_each(|signal| signal.set(0.0));
    }

    /// The dead zone is round, so that it bends no direction, and the rest of the stick's travel is
    /// stretched to begin at zero.
    fn tilt(&mut self, player: u8, stick: Stick, position: Vec2) {
        let dead_zone = self.bindings.dead_zone.clamp(0.0, 0.9);
        let reach = ((position.length() - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
        let tilt = position.normalize_or_zero() * reach;
        for (key, strength) in stick.keys().into_iter().zip([-tilt.x, tilt.x, -tilt.y, tilt.y]) {
            self.set(player, Source::Key(key), strength);
        }
    }

    /// Each whole notch is a tap of a wheel key.
    fn turn_wheel(&mut self, notches: Vec2) {
        self.wheel += notches;
        let turned = (self.part_notch + notches).clamp(Vec2::splat(-MAX_NOTCHES), Vec2::splat(MAX_NOTCHES));
        let whole = turned.trunc();
        self.part_notch = turned - whole;
        let keys = [Key::WheelLeft, Key::WheelRight, Key::WheelDown, Key::WheelUp];
        for (key, taps) in keys.into_iter().zip([-whole.x, whole.x, -whole.y, whole.y]) {
            for _ in 0..taps as u32 {
                self.set(0, Source::Key(key), 1.0);
                self.set(0, Source::Key(key), 0.0);
            }
        }
    }
}

/// One NaN from a driver or an edited recording would spread through the whole simulation.
fn finite(vector: Vec2) -> Vec2 {
    if vector.is_finite() { vector } else { Vec2::ZERO }
}
