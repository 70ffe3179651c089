//! Gamepads, through gilrs. Sticks are reported raw: the dead zone is the simulation's business.

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use wigeon_core::input::{InputEvent, Key, Stick};
use wigeon_core::math::Vec2;
use wigeon_core::{Error, Result};

use crate::Seats;

const MAX_RUMBLE_SECONDS: f32 = 60.0;

/// The names of the gamepads that are plugged in.
pub fn gamepad_names() -> Result<Vec<String>> {
    let gilrs = Gilrs::new().map_err(|cause| Error::new(format!("gamepads will not work: {cause}")))?;
    Ok(gilrs.gamepads().map(|(_, gamepad)| gamepad.name().into()).collect())
}

/// The machine's gamepads, for a program with a window of its own. [`Desktop`](crate::Desktop) has them already.
pub struct Gamepads {
    gilrs: Gilrs,
    seats: Seats<GamepadId>,
    /// An effect stops when it is dropped.
    rumbles: Vec<(u8, Effect)>,
    /// Gamepads that were there at the start, for which not every system sends an event.
    unannounced: Vec<GamepadId>,
}

impl Gamepads {
    /// `None`, after a warning, if the system will not give them.
    pub fn open() -> Option<Self> {
        let gilrs = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build();
        let gilrs = gilrs.inspect_err(|cause| log::warn!("gamepads will not work: {cause}")).ok()?;
        let unannounced = gilrs.gamepads().map(|(id, _)| id).collect();
        Some(Self { gilrs, seats: Seats::default(), rumbles: Vec::new(), unannounced })
    }

    /// Every program hears every gamepad, so without focus only plugging and unplugging are ours.
    pub fn poll(&mut self, focused: bool, events: &mut Vec<InputEvent>) {
        for id in std::mem::take(&mut self.unannounced) {
            events.extend(self.connect(id));
        }
        while let Some(event) = self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
            self.gilrs.update(&event);
            events.extend(match event.event {
                EventType::Connected => self.connect(event.id),
                EventType::Disconnected => self.seats.disconnect(&event.id),
                moved if focused => self.translate(event.id, moved),
                _ => None,
            });
        }
    }

    /// Does what [`PlatformRequest::Rumble`](wigeon_core::input::PlatformRequest::Rumble) asks.
    pub fn rumble(&mut self, player: u8, strong: f32, weak: f32, seconds: f32) {
        self.rumbles.retain(|(owner, _)| *owner != player);
        let Some(&id) = self.seats.gamepad(player) else { return };
        let milliseconds = (seconds.clamp(0.0, MAX_RUMBLE_SECONDS) * 1000.0) as u32;
        if milliseconds == 0 || !self.gilrs.gamepad(id).is_ff_supported() {
            return;
        }
        let length = Ticks::from_ms(milliseconds);
        let magnitude = |share: f32| (share * f32::from(u16::MAX)) as u16;
        let motor = |kind| BaseEffect {
            kind,
            scheduling: Replay { play_for: length, ..Default::default() },
            ..Default::default()
        };
        let effect = EffectBuilder::new()
            .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(strong) }))
            .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(weak) }))
            .repeat(Repeat::For(length))
            .gamepads(&[id])
            .finish(&mut self.gilrs);
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => self.rumbles.push((player, effect)),
            Err(cause) => log::debug!("gamepad {player} cannot rumble: {cause}"),
        }
    }

    fn connect(&mut self, id: GamepadId) -> Option<InputEvent> {
        self.seats.connect(id, self.gilrs.gamepad(id).name())
    }

    fn translate(&self, id: GamepadId, event: EventType) -> Option<InputEvent> {
        let player = self.seats.player(&id)?;
        let gamepad = self.gilrs.gamepad(id);
        let stick = |stick, x, y| {
            let position = Vec2::new(gamepad.value(x), gamepad.value(y));
            Some(InputEvent::PadStick { player, stick, position })
        };
        match event {
            // Digital buttons send this too, beside their presses and releases.
            EventType::ButtonChanged(button, value, _) => {
                Some(InputEvent::PadButton { player, key: key(button)?, value })
            }
            EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                stick(Stick::Left, Axis::LeftStickX, Axis::LeftStickY)
            }
            EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
                stick(Stick::Right, Axis::RightStickX, Axis::RightStickY)
            }
            _ => None,
        }
    }
}

fn key(button: Button) -> Option<Key> {
    Some(match button {
        Button::South => Key::PadSouth,
        Button::East => Key::PadEast,
        Button::West => Key::PadWest,
        Button::North => Key::PadNorth,
        Button::DPadLeft => Key::PadLeft,
        Button::DPadRight => Key::PadRight,
        Button::DPadDown => Key::PadDown,
        Button::DPadUp => Key::PadUp,
        Button::Select => Key::PadSelect,
        Button::Start => Key::PadStart,
        Button::Mode => Key::PadHome,
        Button::LeftTrigger => Key::LeftBumper,
        Button::RightTrigger => Key::RightBumper,
        Button::LeftTrigger2 => Key::LeftTrigger,
        Button::RightTrigger2 => Key::RightTrigger,
        Button::LeftThumb => Key::LeftStickClick,
        Button::RightThumb => Key::RightStickClick,
        Button::C | Button::Z | Button::Unknown => return None,
    })
}
