//! The player's files, as steps see them.
//!
//! A step never touches the disk. It has this copy, which arrived as its input, so a recording plays
//! the same on a machine with other files or none.

use std::collections::BTreeMap;

use wigeon_core::data::{KeptFile, Value, parse_json, to_json};
use wigeon_core::{Error, Reflect, Result};

/// Values that outlive the run, such as settings and a best score, and the names of the saved games.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Storage {
    pub(crate) values: BTreeMap<String, Value>,
    pub(crate) saves: Vec<String>,
    pub(crate) error: Option<String>,
    #[reflect(skip)]
    pub(crate) unsaved: bool,
}

impl Storage {
    /// The value that was set for `key`, in this run or an earlier one.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    /// Sets a value, which is on disk when the frame ends. `Value::Null` removes it.
    ///
    /// # Errors
    /// If all values together would take more than 1 MiB as JSON, or nest too deep. Nothing changes then.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result {
        let value = Some(value.into()).filter(|value| !value.is_null());
        if self.values.get(key) == value.as_ref() {
            return Ok(());
        }
        let mut values = self.values.clone();
        match value {
            Some(value) => values.insert(key.into(), value),
            None => values.remove(key),
        };
        check_fits(&values).map_err(|error| error.about(format_args!("`{key}` cannot be stored")))?;
        (self.values, self.unsaved) = (values, true);
        Ok(())
    }

    /// The slots that hold saved games, in order of name.
    pub fn saves(&self) -> &[String] {
        &self.saves
    }

    /// Why the latest saving or loading failed, if it did.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }
}

/// Refuses what could be written but not read back, from the file or from a recording.
fn check_fits(values: &BTreeMap<String, Value>) -> Result {
    const ROOM_FOR_THE_REST: usize = 100;
    let text = to_json(&Value::map([("storage", Value::map([("values", Value::map(values.clone()))]))]));
    if text.len() + ROOM_FOR_THE_REST > KeptFile::MAX_BYTES {
        return Err(Error::new("the store would be larger than 1 MiB").with_fix("use a saved game for this"));
    }
    parse_json(text.as_bytes()).map(drop).map_err(|error| Error::new(error.cause()))
}
