//! The keyboard and gamepads, as commands to a menu.

use wigeon_core::Entity;
use wigeon_core::input::{Bindings, Device, Input, InputEvent, Key, Stick};
use wigeon_core::math::Vec2;

use super::Control;
use crate::Happening;
use crate::state::Held;

const SECONDS_TO_FIRST_REPEAT: f32 = 0.4;
const SECONDS_BETWEEN_REPEATS: f32 = 0.08;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    /// +Y is down.
    Move(Vec2),
    Accept,
    Cancel,
    // These are for the keyboard on the screen alone.
    Erase,
    Space,
    Done,
}

/// Each with the action that a project may declare to give it other keys.
const COMMANDS: [(Command, &str, &[Key]); 9] = [
    (Command::Move(Vec2::NEG_X), "ui_move.left", &[Key::Left, Key::PadLeft, Key::LeftStickLeft]),
    (Command::Move(Vec2::X), "ui_move.right", &[Key::Right, Key::PadRight, Key::LeftStickRight]),
    (Command::Move(Vec2::Y), "ui_move.down", &[Key::Down, Key::PadDown, Key::LeftStickDown]),
    (Command::Move(Vec2::NEG_Y), "ui_move.up", &[Key::Up, Key::PadUp, Key::LeftStickUp]),
    (Command::Accept, "ui_accept", &[Key::Enter, Key::NumpadEnter, Key::Space, Key::PadSouth]),
    (Command::Cancel, "ui_cancel", &[Key::Escape, Key::PadEast]),
    (Command::Erase, "ui_erase", &[Key::PadWest]),
    (Command::Space, "ui_space", &[Key::PadNorth]),
    (Command::Done, "ui_done", &[Key::PadStart]),
];

/// Which of them are down, as of one event of a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Modifiers([bool; 8]);

impl Modifiers {
    const KEYS: [Key; 8] = [
        Key::LeftShift,
        Key::RightShift,
        Key::LeftCtrl,
        Key::RightCtrl,
        Key::LeftAlt,
        Key::RightAlt,
        Key::LeftSuper,
        Key::RightSuper,
    ];

    /// As they were before the step's first event.
    pub(super) fn before(input: &Input) -> Self {
        Self(Self::KEYS.map(|key| {
            let first = input
                .events()
                .iter()
                .find(|event| matches!(event, InputEvent::Down(it) | InputEvent::Up(it) if *it == key));
            first.map_or_else(|| input.is_down(key), |event| matches!(event, InputEvent::Up(_)))
        }))
    }

    pub(super) fn follow(&mut self, event: &InputEvent) {
        if let InputEvent::Down(key) | InputEvent::Up(key) = event
            && let Some(index) = Self::KEYS.iter().position(|it| it == key)
        {
            self.0[index] = matches!(event, InputEvent::Down(_));
        }
    }

    fn either(self, pair: usize) -> bool {
        self.0[2 * pair] || self.0[2 * pair + 1]
    }

    pub(super) fn shift(self) -> bool {
        self.either(0)
    }

    /// Ctrl or Command. With Alt it is the AltGr that types `@` in much of Europe.
    pub(super) fn is_shortcut(self) -> bool {
        (self.either(1) || self.either(3)) && !self.either(2)
    }

    /// Ctrl, or a Mac's Option.
    pub(super) fn by_word(self) -> bool {
        self.either(1) || self.either(2)
    }
}

impl Control<'_> {
    /// What `key` means to the widgets now, if anything.
    fn command(&self, key: Key, bindings: &Bindings) -> Option<Command> {
        let (command, ..) = COMMANDS.into_iter().find(|(_, action, defaults)| {
            let declared = bindings.actions.iter().find(|declared| declared.name == *action);
            declared.map_or(*defaults, |declared| &declared.keys[..]).contains(&key)
        })?;
        self.is_heeded(command).then_some(command)
    }

    fn is_heeded(&self, command: Command) -> bool {
        match command {
            Command::Erase | Command::Space | Command::Done => {
                self.field().is_some() && self.state.attention.popup.is_some()
            }
            _ => self.top_menu().is_some() || self.focus().is_some(),
        }
    }

    pub(super) fn press_key(&mut self, key: Key, modifiers: Modifiers, input: &mut Input) {
        if self.field().is_some() && !(Key::F1..=Key::F24).contains(&key) {
            input.consume(key);
            // Of the keys that do not type, these leave a field.
            if self.edit_by_key(key, modifiers, true)
                || !matches!(key, Key::Up | Key::Down | Key::Tab | Key::Escape)
            {
                return;
            }
        }
        if key == Key::Tab && self.top_menu().is_some() && self.state.attention.popup.is_none() {
            input.consume(key);
            self.state.hands.pointer_rests = true;
            self.tab(modifiers.shift());
        } else {
            self.press(key, input);
        }
    }

    fn press(&mut self, key: Key, input: &mut Input) {
        if let Some(command) = self.command(key, input.bindings()) {
            input.consume(key);
            let repeats = matches!(command, Command::Move(_) | Command::Erase);
            let seconds_to_repeat = if repeats { SECONDS_TO_FIRST_REPEAT } else { 0.0 };
            self.state.hands.held =
                (repeats || command == Command::Accept).then_some(Held { key, seconds_to_repeat });
            self.obey(command, true);
        }
    }

    /// Whether the accepting key is held, which shows the focus as pressed.
    pub(super) fn is_accepting(&self) -> bool {
        self.state.hands.held.is_some_and(|held| held.seconds_to_repeat == 0.0)
    }

    /// Repeats by the step, so that a gamepad does too, and every machine at one rate.
    pub(super) fn repeat(&mut self, input: &Input, seconds: f32) {
        self.state.hands.held.take_if(|held| !input.is_down(held.key));
        if let Some(held) = self.state.hands.held.as_mut().filter(|held| held.seconds_to_repeat > 0.0) {
            let (key, is_due) = (held.key, held.seconds_to_repeat <= seconds);
            held.seconds_to_repeat =
                if is_due { SECONDS_BETWEEN_REPEATS } else { held.seconds_to_repeat - seconds };
            if let Some(command) = self.command(key, input.bindings()).filter(|_| is_due) {
                self.obey(command, false);
            }
        }
        self.settle();
    }

    /// Sticks and triggers become presses only once a step's events are added up.
    pub(super) fn take_gamepads(&mut self, input: &mut Input) {
        if !self.is_heeded(Command::Cancel) {
            return;
        }
        let sticks = [Stick::Left.keys(), Stick::Right.keys()];
        let is_stick = |key: Key| sticks.as_flattened().contains(&key);
        for &key in Key::ALL.iter().filter(|key| key.device() == Device::Gamepad) {
            let state = input.anyone().button(key).unwrap_or_default();
            // A stick that is pushed on a slant goes one way: the first, or else the stronger.
            let is_outdone = is_stick(key)
                && (self.state.hands.held.is_some_and(|held| is_stick(held.key) && held.key != key)
                    || sticks.as_flattened().iter().any(|&other| input.strength(other) > state.strength));
            if state.presses > 0 && self.state.hands.is_listening {
                self.hear(key, input);
            } else if state.presses > 0 && !is_outdone {
                self.press(key, input);
            } else if state.strength > 0.0 && self.command(key, input.bindings()).is_some() {
                input.consume(key);
            }
        }
    }

    /// A play test or a touch control pressed an action by name.
    pub(super) fn take_action(&mut self, name: &str) {
        if let Some((command, ..)) =
            COMMANDS.into_iter().find(|&(command, action, _)| action == name && self.is_heeded(command))
        {
            self.obey(command, true);
        }
    }

    fn obey(&mut self, command: Command, is_fresh: bool) {
        self.state.hands.pointer_rests = true;
        let is_loose = !self.state.hands.loose_focus.is_none();
        match (command, self.focus()) {
            _ if self.state.attention.popup.is_some() => self.command_popup(command, is_fresh),
            (Command::Move(direction), _) if !is_loose => self.navigate(direction, is_fresh),
            (Command::Accept, Some(id)) if self.tree[id].is_field() => self.open_keyboard(),
            (Command::Accept, Some(id)) => self.activate(id),
            (Command::Cancel, _) if is_loose => {
                let field = std::mem::replace(&mut self.state.hands.loose_focus, Entity::NONE);
                self.tell(field, Happening::Cancel);
            }
            (Command::Cancel, _) => self
                .state
                .attention
                .menus
                .last()
                .copied()
                .into_iter()
                .for_each(|menu| self.tell(menu, Happening::Cancel)),
            _ => {}
        }
        self.sync();
        self.settle();
    }
}
