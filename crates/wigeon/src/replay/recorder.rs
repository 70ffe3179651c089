//! Writes a recording as the game runs.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use wigeon_core::data::{parse_json, to_json_line};
use wigeon_core::fs::write_atomic;
use wigeon_core::reflect::{NoLinks, to_sparse_value, to_value};
use wigeon_core::{Error, Result};

use super::{FIELD, FORMAT, INPUT, MAGIC, SNAPSHOT, START, SUMS, Start, checksum};
use crate::simulation::Digest;
use crate::{Snapshot, TickInput};

pub(crate) struct Recorder {
    path: PathBuf,
    /// Not buffered: what a crash finds in a buffer is lost.
    file: File,
    /// Each field's number, and its sums as last written.
    fields: BTreeMap<String, (u32, [u32; 2])>,
}

impl Recorder {
    pub(crate) fn create(path: &Path, start: &Start, from: Option<&Snapshot>) -> Result<Self> {
        let mut bytes = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
        put(&mut bytes, START, to_json_line(&to_value(start, &NoLinks)).as_bytes());
        from.into_iter().for_each(|snapshot| put(&mut bytes, SNAPSHOT, &snapshot.0));
        write_atomic(path, bytes)?;
        let file = File::options().append(true).open(path).map_err(|error| Error::io(path, &error))?;
        Ok(Self { path: path.into(), file, fields: BTreeMap::new() })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a step's input, and leaves it as a replay will read it, so that both see the same bits.
    pub(crate) fn before_step(&mut self, input: &mut TickInput) -> Result {
        let mut text = String::new();
        if *input != TickInput::default() {
            text = to_json_line(&to_sparse_value(input, &NoLinks));
            *input = parse_json(text.as_bytes())?.read()?;
        }
        let mut bytes = Vec::new();
        put(&mut bytes, INPUT, text.as_bytes());
        self.append(&bytes)
    }

    pub(crate) fn after_step(&mut self, digest: &Digest) -> Result {
        let mut bytes = Vec::new();
        let now: BTreeMap<_, _> = digest.fields().collect();
        for name in now.keys() {
            if !self.fields.contains_key(name) {
                put(&mut bytes, FIELD, name.as_bytes());
                self.fields.insert(name.clone(), (self.fields.len() as u32, [0; 2]));
            }
        }
        let mut changes = Vec::new();
        for (name, (number, written)) in &mut self.fields {
            let sums = now.get(name).copied().unwrap_or_default().short();
            if std::mem::replace(written, sums) != sums {
                changes.extend([*number, sums[0], sums[1]].into_iter().flat_map(u32::to_le_bytes));
            }
        }
        put(&mut bytes, SUMS, &changes);
        self.append(&bytes)
    }

    fn append(&mut self, bytes: &[u8]) -> Result {
        self.file.write_all(bytes).map_err(|error| Error::io(&self.path, &error))
    }
}

fn put(bytes: &mut Vec<u8>, tag: u8, payload: &[u8]) {
    bytes.push(tag);
    bytes.extend((payload.len() as u32).to_le_bytes());
    bytes.extend(checksum(tag, payload));
    bytes.extend(payload);
}
