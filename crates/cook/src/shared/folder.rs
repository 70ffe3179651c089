//! A shared cache in a folder, on a local or a network drive.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;

use super::{MAX_OBJECT_SIZE, Store};

pub(super) struct Folder(pub(super) PathBuf);

impl Folder {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(self.0.join(name))?.take(MAX_OBJECT_SIZE).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Written aside and renamed, but not synced: an object torn by a power cut fails its hash.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.0.join(name);
        let folder = path.parent().unwrap_or(&self.0);
        // Not the usual private mode of a temporary file: the whole team must be able to read it.
        let create = || tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
        let mut file = create().or_else(|_| fs::create_dir_all(folder).and_then(|()| create()))?;
        file.write_all(bytes)?;
        file.persist(&path)?;
        Ok(())
    }
}

impl Store for Folder {
    fn get(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match self.read(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(|error| error.to_string()),
        }
    }

    fn put(&self, name: &str, bytes: Vec<u8>) -> Result<(), String> {
        self.write(name, &bytes).map_err(|error| error.to_string())
    }
}
