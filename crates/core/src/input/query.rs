//! The questions a game asks about keys, actions and axes.

use super::state::{Signal, Source};
use super::{Action, Input, Key};
use crate::math::Vec2;
use crate::{Error, Result};

/// What can be asked about: a [`Key`], or the name of an action.
#[derive(Clone, Copy, Debug)]
pub enum Button<'a> {
    /// One key, whatever it is bound to.
    Key(Key),
    /// An action, or one direction of an axis such as `move.left`.
    Action(&'a str),
}

impl From<Key> for Button<'_> {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl<'a> From<&'a str> for Button<'a> {
    fn from(name: &'a str) -> Self {
        Self::Action(name)
    }
}

/// All there is to know about a key or an action in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ButtonState {
    /// From 0 to 1. Only triggers and sticks lie between.
    pub strength: f32,
    /// Whether it is down, after all of this step's events.
    pub held: bool,
    /// How many times it went down in this step.
    pub presses: u32,
    /// Whether it came up in this step, with no other key holding it all the while.
    pub released: bool,
}

/// The keys, actions and axes of one player, or of all together.
#[derive(Clone, Copy, Debug)]
pub struct PlayerInput<'a> {
    input: &'a Input,
    player: Option<u8>,
}

impl<'a> PlayerInput<'a> {
    /// The state of a key or action. An unknown action is an error.
    pub fn button<'b>(self, button: impl Into<Button<'b>>) -> Result<ButtonState> {
        Ok(match button.into() {
            Button::Key(key) => self.key(key),
            Button::Action(name) => self.action(self.input.bindings.action(name)?),
        })
    }

    /// Like [`axis`](Self::axis), but an unknown axis is an error.
    pub fn try_axis(self, name: &str) -> Result<Vec2> {
        let actions = self.input.bindings.axis(name)?;
        Ok(direction(actions.map(|action| action.map_or(0.0, |action| self.action(action).strength))))
    }

    /// Whether it is down.
    pub fn held<'b>(self, button: impl Into<Button<'b>>) -> bool {
        or_warn(self.button(button)).held
    }

    /// Whether it went down in this step, even if it has come up again.
    pub fn pressed<'b>(self, button: impl Into<Button<'b>>) -> bool {
        or_warn(self.button(button)).presses > 0
    }

    /// Whether it came up in this step.
    pub fn released<'b>(self, button: impl Into<Button<'b>>) -> bool {
        or_warn(self.button(button)).released
    }

    /// How far it is pressed, from 0 to 1.
    pub fn strength<'b>(self, button: impl Into<Button<'b>>) -> f32 {
        or_warn(self.button(button)).strength
    }

    /// Where a named axis points: +X right, +Y up, no longer than 1.
    pub fn axis(self, name: &str) -> Vec2 {
        or_warn(self.try_axis(name))
    }

    /// Where the arrow keys, WASD, the direction pad and the left stick point: +X right, +Y up, no
    /// longer than 1. It needs no bindings, and so cannot be rebound.
    pub fn arrows(self) -> Vec2 {
        let sides = [
            [Key::Left, Key::A, Key::PadLeft, Key::LeftStickLeft],
            [Key::Right, Key::D, Key::PadRight, Key::LeftStickRight],
            [Key::Down, Key::S, Key::PadDown, Key::LeftStickDown],
            [Key::Up, Key::W, Key::PadUp, Key::LeftStickUp],
        ];
        direction(sides.map(|keys| keys.into_iter().map(|key| self.key(key).strength).fold(0.0, f32::max)))
    }

    /// A key that went down in this step, for "press any key" and for choosing a new binding.
    pub fn any_pressed(self) -> Option<Key> {
        self.signals().find_map(|signal| match signal.source {
            Source::Key(key) if signal.presses > 0 => Some(key),
            _ => None,
        })
    }

    fn key(self, key: Key) -> ButtonState {
        self.combine(|source| matches!(*source, Source::Key(other) if other == key))
    }

    fn action(self, action: &Action) -> ButtonState {
        self.combine(|source| match source {
            Source::Key(key) => action.keys.contains(key),
            Source::Action(name) => *name == action.name,
            Source::Nothing => false,
        })
    }

    fn combine(self, counts: impl Fn(&Source) -> bool) -> ButtonState {
        let mut state = ButtonState::default();
        let mut kept_down = false;
        for signal in self.signals().filter(|signal| counts(&signal.source)) {
            state.strength = state.strength.max(signal.strength);
            state.held |= signal.held;
            state.presses += signal.presses;
            state.released |= signal.released;
            kept_down |= signal.held && signal.presses == 0;
        }
        state.released &= !kept_down;
        state
    }

    fn signals(self) -> impl Iterator<Item = &'a Signal> {
        let unconsumed = self.input.signals.iter().filter(|signal| !signal.consumed);
        unconsumed.filter(move |signal| self.player.is_none_or(|one| one == signal.player))
    }
}

/// These ask about every player at once. An unknown name reads as untouched, with one warning.
impl Input {
    /// One player's input. Player 0 has the keyboard, the mouse and the first gamepad.
    pub fn player(&self, player: u8) -> PlayerInput<'_> {
        PlayerInput { input: self, player: Some(player) }
    }

    /// Every player's input together.
    pub fn anyone(&self) -> PlayerInput<'_> {
        PlayerInput { input: self, player: None }
    }

    /// Whether a key or action is down.
    pub fn held<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.anyone().held(button)
    }

    /// Whether a key or action went down in this step, even if it has come up again.
    pub fn pressed<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.anyone().pressed(button)
    }

    /// Whether a key or action came up in this step.
    pub fn released<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.anyone().released(button)
    }

    /// How far a key or action is pressed, from 0 to 1.
    pub fn strength<'a>(&self, button: impl Into<Button<'a>>) -> f32 {
        self.anyone().strength(button)
    }

    /// See [`PlayerInput::axis`].
    pub fn axis(&self, name: &str) -> Vec2 {
        self.anyone().axis(name)
    }

    /// See [`PlayerInput::arrows`].
    pub fn arrows(&self) -> Vec2 {
        self.anyone().arrows()
    }

    /// See [`PlayerInput::any_pressed`].
    pub fn any_pressed(&self) -> Option<Key> {
        self.anyone().any_pressed()
    }
}

fn direction([left, right, down, up]: [f32; 4]) -> Vec2 {
    Vec2::new(right - left, up - down).clamp_length_max(1.0)
}

fn or_warn<T: Default>(answer: Result<T>) -> T {
    answer.inspect_err(Error::warn_once).unwrap_or_default()
}
