//! Which gamepad is which player's.

use wigeon_core::input::{InputEvent, MAX_PLAYERS};

/// Gives gamepads to players as they are plugged in. `Id` is what a platform knows a gamepad by.
///
/// Nobody moves up when a gamepad is unplugged. It returns to its own seat if that is still free;
/// any other takes the first free seat, so a spare can stand in for one with a flat battery.
#[derive(Clone, Debug)]
pub struct Seats<Id> {
    seats: Vec<Seat<Id>>,
}

#[derive(Clone, Debug)]
struct Seat<Id> {
    gamepad: Id,
    connected: bool,
}

impl<Id> Default for Seats<Id> {
    fn default() -> Self {
        Self { seats: Vec::new() }
    }
}

impl<Id: PartialEq> Seats<Id> {
    /// Seats a gamepad and returns the event to report, unless it has a seat or none is free.
    pub fn connect(&mut self, gamepad: Id, name: &str) -> Option<InputEvent> {
        if self.player(&gamepad).is_some() {
            return None;
        }
        let own = self.seats.iter().position(|seat| seat.gamepad == gamepad);
        let free = own.or_else(|| self.seats.iter().position(|seat| !seat.connected));
        let player = free.unwrap_or(self.seats.len());
        let seat = Seat { gamepad, connected: true };
        match free {
            Some(_) => self.seats[player] = seat,
            None if player < usize::from(MAX_PLAYERS) => self.seats.push(seat),
            None => {
                log::warn!("the gamepad \"{name}\" is not used: {MAX_PLAYERS} are plugged in already");
                return None;
            }
        }
        Some(InputEvent::PadConnected { player: player as u8, name: name.into() })
    }

    /// Frees a gamepad's seat and returns the event to report, if it had one.
    pub fn disconnect(&mut self, gamepad: &Id) -> Option<InputEvent> {
        let player = self.player(gamepad)?;
        self.seats[usize::from(player)].connected = false;
        Some(InputEvent::PadDisconnected { player })
    }

    /// Who holds `gamepad`.
    pub fn player(&self, gamepad: &Id) -> Option<u8> {
        self.seats
            .iter()
            .position(|seat| seat.connected && seat.gamepad == *gamepad)
            .map(|player| player as u8)
    }

    /// The gamepad that `player` holds.
    pub fn gamepad(&self, player: u8) -> Option<&Id> {
        self.seats.get(usize::from(player)).filter(|seat| seat.connected).map(|seat| &seat.gamepad)
    }
}
