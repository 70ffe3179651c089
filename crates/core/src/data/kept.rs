//! The small files that a game keeps for its player, such as settings.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{Parsed, parse_json, to_json};
use crate::reflect::{NoLinks, Reflect, to_value};
use crate::{Error, Errors, Result, fs};

/// A JSON file with a `format` field. One that cannot be read is never written over.
#[derive(Debug)]
pub struct KeptFile {
    path: PathBuf,
    unreadable: bool,
}

impl KeptFile {
    /// The most that is read.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads the file at `path`. A missing one gives the default.
    pub fn open<T: Reflect + Default>(path: PathBuf, format: u32) -> (Self, Result<T, Errors>) {
        let content = read(&path, format).map_err(|errors| errors.in_file(path.display()));
        (Self { path, unreadable: content.is_err() }, content)
    }

    /// Replaces the file. If it could not be read, it is first renamed to end in `.damaged`.
    pub fn save(&mut self, content: &dyn Reflect) -> Result {
        if self.unreadable {
            let aside = self.path.with_extension("json.damaged");
            match std::fs::rename(&self.path, &aside) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(Error::io(&aside, &error)),
                _ => self.unreadable = false,
            }
        }
        fs::write_atomic(&self.path, to_json(&to_value(content, &NoLinks)))
    }
}

fn read<T: Reflect + Default>(path: &Path, format: u32) -> Result<T, Errors> {
    let (mut bytes, most) = (Vec::new(), KeptFile::MAX_BYTES);
    match std::fs::File::open(path).and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
        Err(error) => Err(Error::io(path, &error).into()),
        Ok(length) if length > most => {
            Err(Error::new("the file is larger than 1 MiB").with_fix("delete it").into())
        }
        Ok(_) => parse_json(&bytes)?.read_format(format),
    }
}

impl Parsed {
    /// Like [`read`](Self::read), but refuses a file whose `format` field is not `format`.
    #[doc(hidden)]
    pub fn read_format<T: Reflect + Default>(&self, format: u32) -> Result<T, Errors> {
        match self.value.get("format").and_then(|found| found.as_i64()) {
            Some(found) if found != i64::from(format) => {
                let cause = format!("the file has format {found}, but this game reads format {format}");
                Err(Error::new(cause).with_fix("update the game").into())
            }
            _ => self.read(),
        }
    }
}
