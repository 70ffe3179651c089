//! Streams assets into a pack.

use std::io::{self, Write};

use bytemuck::Zeroable;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::format::{self, Footer, Header, Record};
use crate::stored::Label;
use crate::{AssetPath, Bytes, Stored};

/// Writes a pack front to back, keeping only its directory in memory.
///
/// The same assets added in the same order give the same bytes; add them sorted by path. Give it an
/// [`AtomicFile`](wigeon_core::fs::AtomicFile), so a failure leaves the previous pack whole.
pub struct PackWriter<W> {
    out: W,
    written: u64,
    entries: Vec<Pending>,
}

struct Pending {
    path: AssetPath,
    target: Option<AssetPath>,
    role: u32,
    offset: u64,
    label: Label,
}

impl<W: Write> PackWriter<W> {
    /// Starts a pack.
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = Self { out, written: 0, entries: Vec::new() };
        writer.write(bytemuck::bytes_of(&Header { magic: format::MAGIC, format: format::FORMAT }))?;
        Ok(writer)
    }

    /// Appends an asset: a plain copy, with no hashing or compressing.
    pub fn add(&mut self, path: &AssetPath, stored: &Stored) -> io::Result<()> {
        let (path, offset, label) = (path.clone(), self.written, stored.label);
        self.entries.push(Pending { path, target: None, role: format::ASSET, offset, label });
        self.write(&stored.bytes)?;
        let padding = self.written.next_multiple_of(Bytes::ALIGN as u64) - self.written;
        self.write(&[0; Bytes::ALIGN][..padding as usize])
    }

    /// Records `path` as a former path of `to`. It is left out if an asset is added at `path`.
    pub fn add_moved(&mut self, path: &AssetPath, to: &AssetPath) {
        self.add_note(path, format::MOVED, Some(to));
    }

    /// Records that this pack, a patch, deletes `path`; `moved_to` makes it a former path as well.
    pub fn add_deleted(&mut self, path: &AssetPath, moved_to: Option<&AssetPath>) {
        self.add_note(path, format::DELETED, moved_to);
    }

    fn add_note(&mut self, path: &AssetPath, role: u32, target: Option<&AssetPath>) {
        let label = Label { checksum: xxh3_64(text_of(target).as_bytes()), ..Label::zeroed() };
        self.entries.push(Pending { path: path.clone(), target: target.cloned(), role, offset: 0, label });
    }

    /// Writes the directory and hands the output back, flushed. Fails if a path was added twice, or
    /// if two paths have the same id.
    pub fn finish(mut self) -> io::Result<W> {
        let entries = settle(std::mem::take(&mut self.entries))?;
        let records_offset = self.written;
        let (mut names, mut checksum) = (String::new(), Xxh3Default::new());
        for Pending { path, target, role, offset, label } in &entries {
            let target = text_of(target.as_ref());
            let mut record = Record {
                id: path.id().0,
                offset: *offset,
                label: *label,
                name_offset: names.len() as u64,
                path_len: path.as_str().len() as u16,
                target_len: target.len() as u16,
                role: *role,
                seal: 0,
            };
            record.seal = format::seal(&record);
            names.extend([path.as_str(), target]);
            checksum.update(bytemuck::bytes_of(&record));
            self.write(bytemuck::bytes_of(&record))?;
        }
        checksum.update(names.as_bytes());
        self.write(names.as_bytes())?;

        let mut footer = Footer {
            records_offset,
            record_count: entries.len() as u64,
            names_len: names.len() as u64,
            directory_checksum: checksum.digest(),
            seal: 0,
        };
        footer.seal = format::seal(&footer);
        self.write(bytemuck::bytes_of(&footer))?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len() as u64;
        self.out.write_all(bytes)
    }
}

fn text_of(target: Option<&AssetPath>) -> &str {
    target.map_or("", AssetPath::as_str)
}

/// Sorts by id and leaves one entry for each.
fn settle(mut entries: Vec<Pending>) -> io::Result<Vec<Pending>> {
    entries.sort_unstable_by_key(|entry| (entry.path.id(), entry.role));
    entries.dedup_by(|later, kept| {
        (kept.role, later.role) == (format::ASSET, format::MOVED) && kept.path == later.path
    });
    let Some([a, b]) = entries.array_windows().find(|[a, b]| a.path.id() == b.path.id()) else {
        return Ok(entries);
    };
    let cause = if a.path == b.path {
        format!("`{}` was added to the pack twice", a.path)
    } else {
        format!("`{}` and `{}` have the same id; rename one of them", a.path, b.path)
    };
    Err(io::Error::new(io::ErrorKind::InvalidInput, cause))
}
