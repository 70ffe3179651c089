//! The files in the user's data folder: bindings, stored values and saved games.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use wigeon_core::data::{KeptFile, Value, decode_text};
use wigeon_core::fs::write_atomic;
use wigeon_core::input::{Bindings, InputEvent, Rebinds};
use wigeon_core::{Error, Reflect, Result};

use crate::Storage;

const STORAGE_FORMAT: u32 = 1;

/// Before a slot's name, so that none is a name that Windows keeps for a device.
const SLOT_START: &str = "slot-";
const SLOT_END: &str = ".json";
/// With the next, so that no script can fill the disk.
const MOST_SLOTS: usize = 1000;
const MOST_SAVED_BYTES: u64 = 4 << 30;

#[derive(Default, Reflect)]
struct StorageFile {
    format: u32,
    values: BTreeMap<String, Value>,
}

pub(crate) enum PlayerFiles {
    Disk {
        saves: PathBuf,
        rebinds: Rebinds,
        storage: KeptFile,
    },
    /// With no data folder, as in a test, saved games last as long as the run.
    Memory(BTreeMap<String, String>),
}

impl PlayerFiles {
    /// Gives what the first step is told of them. A damaged file is a warning, and counts as empty.
    pub(crate) fn open(folder: Option<PathBuf>) -> (Self, Storage) {
        let Some(folder) = folder else { return (Self::Memory(BTreeMap::new()), Storage::default()) };
        let (rebinds, outcome) = Rebinds::open(&folder);
        let (storage, stored) = KeptFile::open::<StorageFile>(folder.join("storage.json"), STORAGE_FORMAT);
        for errors in outcome.as_ref().err().into_iter().chain(stored.as_ref().err()) {
            log::warn!("{errors}");
        }
        let files = Self::Disk { saves: folder.join("saves"), rebinds, storage };
        let first =
            Storage { values: stored.unwrap_or_default().values, saves: files.slots(), ..Storage::default() };
        (files, first)
    }

    pub(crate) fn rebinds(&self) -> Vec<InputEvent> {
        if let Self::Disk { rebinds, .. } = self { rebinds.events().collect() } else { Vec::new() }
    }

    pub(crate) fn remember_rebinds(&mut self, events: &[InputEvent], defaults: &Bindings) -> Result {
        if let Self::Disk { rebinds, .. } = self { rebinds.remember(events, defaults) } else { Ok(()) }
    }

    pub(crate) fn remember_values(&mut self, from: &Storage) -> Result {
        let Self::Disk { storage, .. } = self else { return Ok(()) };
        storage.save(&StorageFile { format: STORAGE_FORMAT, values: from.values.clone() })
    }

    /// The names of the saved games, in order.
    pub(crate) fn slots(&self) -> Vec<String> {
        let mut slots: Vec<String> = match self {
            Self::Memory(saves) => saves.keys().cloned().collect(),
            Self::Disk { saves, .. } => {
                let names =
                    fs::read_dir(saves).into_iter().flatten().flatten().map(|entry| entry.file_name());
                let slot =
                    |name: &str| Some(name.strip_prefix(SLOT_START)?.strip_suffix(SLOT_END)?.to_owned());
                names.filter_map(|name| slot(name.to_str()?)).collect()
            }
        };
        slots.sort();
        slots
    }

    fn size(&self, slot: &str) -> u64 {
        match self {
            Self::Memory(saves) => saves.get(slot).map_or(0, |text| text.len() as u64),
            Self::Disk { saves, .. } => saves.join(file_name(slot)).metadata().map_or(0, |file| file.len()),
        }
    }

    pub(crate) fn save(&mut self, slot: &str, text: String) -> Result {
        let mut others = self.slots();
        others.retain(|other| other != slot);
        let bytes = others.iter().map(|other| self.size(other)).sum::<u64>() + text.len() as u64;
        if others.len() >= MOST_SLOTS || bytes > MOST_SAVED_BYTES {
            let cause = format!(
                "there is room for {MOST_SLOTS} saved games, of {} GiB in all",
                MOST_SAVED_BYTES >> 30
            );
            return Err(Error::new(cause).with_fix("delete some"));
        }
        match self {
            Self::Memory(saves) => _ = saves.insert(slot.into(), text),
            Self::Disk { saves, .. } => write_atomic(saves.join(file_name(slot)), text)?,
        }
        Ok(())
    }

    pub(crate) fn load(&self, slot: &str) -> Result<String> {
        let absent = || Error::unknown("saved game", slot, self.slots().iter().map(String::as_str));
        let path = match self {
            Self::Memory(saves) => return saves.get(slot).cloned().ok_or_else(absent),
            Self::Disk { saves, .. } => saves.join(file_name(slot)),
        };
        match fs::read(&path) {
            Ok(bytes) => decode_text(&bytes).map(Into::into).map_err(|error| error.in_file(path.display())),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(absent()),
            Err(error) => Err(Error::io(path, &error)),
        }
    }

    pub(crate) fn delete(&mut self, slot: &str) -> Result {
        match self {
            Self::Memory(saves) => _ = saves.remove(slot),
            Self::Disk { saves, .. } => {
                let path = saves.join(file_name(slot));
                match fs::remove_file(&path) {
                    Err(error) if error.kind() != ErrorKind::NotFound => return Err(Error::io(path, &error)),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

fn file_name(slot: &str) -> String {
    format!("{SLOT_START}{slot}{SLOT_END}")
}
