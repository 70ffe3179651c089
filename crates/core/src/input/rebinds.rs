//! The player's own bindings, kept between runs.
//!
//! Only what differs from the game's defaults is kept, so a patch that changes a default reaches
//! everyone who has not chosen otherwise.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::settings::Keys;
use super::{Bindings, InputEvent};
use crate::data::{parse_json, to_json};
use crate::reflect::{NoLinks, Reflect, to_value};
use crate::{Error, Errors, Result, fs};

const FORMAT: u32 = 1;
const MAX_FILE_BYTES: u64 = 1 << 20;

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
    path: PathBuf,
    file: RebindsFile,
    /// What is at `path` could not be read, and must not be written over.
    unreadable: bool,
}

impl Rebinds {
    /// Reads `input.json` in `data_folder`. A missing file means no rebinds. So does a damaged one,
    /// which comes with its errors, and is kept as `input.json.damaged` at the next save.
    pub fn open(data_folder: &Path) -> (Self, Result<(), Errors>) {
        let path = data_folder.join("input.json");
        let (file, outcome) = match read(&path) {
            Ok(file) => (file, Ok(())),
            Err(errors) => (RebindsFile::default(), Err(errors.in_file(path.display()))),
        };
        (Self { path, file, unreadable: outcome.is_err() }, outcome)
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
        if changed { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result {
        if self.unreadable {
            let aside = self.path.with_extension("json.damaged");
            match std::fs::rename(&self.path, &aside) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(Error::io(&aside, &error)),
                _ => self.unreadable = false,
            }
        }
        fs::write_atomic(&self.path, to_json(&to_value(&self.file, &NoLinks)))
    }
}

fn read(path: &Path) -> Result<RebindsFile, Errors> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(RebindsFile::default()),
        Err(error) => return Err(Error::io(path, &error).into()),
        Ok(length) if length as u64 > MAX_FILE_BYTES => {
            return Err(Error::new("the file is larger than 1 MiB").with_fix("delete it").into());
        }
        Ok(_) => {}
    }
    let parsed = parse_json(&bytes)?;
    match parsed.value.get("format").and_then(|format| format.as_i64()) {
        Some(format) if format != i64::from(FORMAT) => {
            let cause = format!("the file has format {format}, but this game reads format {FORMAT}");
            Err(Error::new(cause).with_fix("update the game").into())
        }
        _ => parsed.read(),
    }
}
