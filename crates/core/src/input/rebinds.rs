//! The player's own bindings, kept between runs.
//!
//! Only what differs from the game's defaults is kept, so a patch that changes a default reaches
//! everyone who has not chosen otherwise.

use std::collections::BTreeMap;
use std::path::Path;

use super::settings::Keys;
use super::{Bindings, InputEvent};
use crate::data::KeptFile;
use crate::reflect::Reflect;
use crate::{Errors, Result};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Reflect)]
struct RebindsFile {
    format: u32,
    actions: BTreeMap<String, Keys>,
}

impl Default for RebindsFile {
    fn default() -> Self {
        Self { format: FORMAT, actions: BTreeMap::new() }
    }
}

/// The file in which a player's rebinds are remembered.
#[derive(Debug)]
pub struct Rebinds {
    kept: KeptFile,
    file: RebindsFile,
}

impl Rebinds {
    /// Reads `input.json` in `data_folder`. A missing file means no rebinds. So does a damaged one,
    /// which comes with its errors, and is kept as `input.json.damaged` at the next save.
    pub fn open(data_folder: &Path) -> (Self, Result<(), Errors>) {
        let (kept, content) = KeptFile::open(data_folder.join("input.json"), FORMAT);
        let (file, outcome) = match content {
            Ok(file) => (file, Ok(())),
            Err(errors) => (RebindsFile::default(), Err(errors)),
        };
        (Self { kept, file }, outcome)
    }

    /// The rebinds as events. Put them in the first step's batch, so that a recording has them.
    pub fn events(&self) -> impl Iterator<Item = InputEvent> {
        let event = |(action, keys): (&String, &Keys)| InputEvent::Rebind {
            action: action.clone(),
            keys: keys.0.clone(),
        };
        self.file.actions.iter().map(event)
    }

    /// Saves the rebinds among `events`, if they change anything. Rebinds of actions that `defaults`
    /// lacks stay in the file: they may be a mod's.
    pub fn remember(&mut self, events: &[InputEvent], defaults: &Bindings) -> Result {
        let mut changed = false;
        for event in events {
            let InputEvent::Rebind { action, keys } = event else { continue };
            let wanted = Some(Keys(keys.clone()))
                .filter(|_| !defaults.action(action).is_ok_and(|old| old.keys == *keys));
            changed |= self.file.actions.get(action) != wanted.as_ref();
            match wanted {
                Some(keys) => self.file.actions.insert(action.clone(), keys),
                None => self.file.actions.remove(action),
            };
        }
        if changed { self.kept.save(&self.file) } else { Ok(()) }
    }
}
