//! What a step asks of the world outside. None of it changes the simulation, except by coming back
//! as a later step's input.

use wigeon_core::input::{Bindings, InputEvent, Key, PlatformRequest};
use wigeon_core::{Error, Result};

#[derive(Default)]
pub(crate) struct Wishes {
    pub(crate) requests: Vec<PlatformRequest>,
    pub(crate) rebinds: Vec<InputEvent>,
    pub(crate) resets_bindings: bool,
    /// Each with its slot.
    pub(crate) saved_games: Vec<(SlotWish, String)>,
    pub(crate) quit: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum SlotWish {
    Save,
    Load,
    Delete,
}

impl Wishes {
    pub(crate) fn clear(&mut self) {
        self.requests.clear();
        self.rebinds.clear();
        self.saved_games.clear();
        (self.resets_bindings, self.quit) = (false, false);
    }

    pub(crate) fn request(&mut self, request: PlatformRequest) {
        self.requests.push(request);
    }

    pub(crate) fn reset_bindings(&mut self) {
        self.rebinds.clear();
        self.resets_bindings = true;
    }

    pub(crate) fn rebind(&mut self, bindings: &Bindings, action: &str, keys: Vec<Key>) -> Result {
        self.rebinds.push(InputEvent::Rebind { action: bindings.action(action)?.name.clone(), keys });
        Ok(())
    }

    pub(crate) fn for_slot(&mut self, wish: SlotWish, slot: &str) -> Result {
        const LONGEST: usize = 60;
        const MOST_IN_A_STEP: usize = 100;
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_".contains(letter);
        if slot.is_empty() || slot.chars().count() > LONGEST || !slot.chars().all(is_plain) {
            return Err(Error::new(format_args!("{slot:?} cannot name a saved game"))
                .with_fix(format_args!("use 1 to {LONGEST} letters, digits, spaces, `-` and `_`")));
        }
        if self.saved_games.len() == MOST_IN_A_STEP {
            let cause = format!("a step can save, load or delete at most {MOST_IN_A_STEP} games");
            return Err(Error::new(cause).with_fix("spread them over steps"));
        }
        self.saved_games.push((wish, slot.into()));
        Ok(())
    }
}
