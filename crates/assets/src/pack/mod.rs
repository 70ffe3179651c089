//! Pack files: many cooked assets in one mapped file that is searched in place.

mod extract;
mod format;
mod patch;
mod verify;
mod writer;

use std::cmp::Ordering;
use std::fmt;
use std::fs::File;
use std::path::Path;

use bytemuck::Pod;
use wigeon_core::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use format::{Footer, Header, Record};
pub use patch::Patch;
pub use writer::PackWriter;

use crate::bytes::{WORTH_MAPPING, open_plain_file};
use crate::sources::not_in;
use crate::{AssetId, AssetPath, Bytes, Content, Cooked, Entry, Source, Stored};

/// An open pack. Opening reads only its two ends; every record and asset is checked when it is used.
pub struct Pack {
    name: String,
    bytes: Bytes,
    /// Kept so that a large asset can get a mapping of its own, which leaves memory with it.
    file: Option<File>,
    footer: Footer,
}

/// One line of a pack's directory. The sizes are zero for what is not an asset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackEntry {
    /// The path.
    pub path: AssetPath,
    /// What is there.
    pub content: Content,
    record: Record,
}

impl PackEntry {
    /// The version of the cooked layout.
    pub fn version(&self) -> u32 {
        self.record.label.version
    }

    /// Where the stored bytes start in the pack.
    pub fn offset(&self) -> u64 {
        self.record.offset
    }

    /// The size of the cooked bytes.
    pub fn size(&self) -> u64 {
        self.record.label.size
    }

    /// The room they take in the pack.
    pub fn stored_size(&self) -> u64 {
        self.record.label.stored_size
    }

    /// Whether they are compressed.
    pub fn is_compressed(&self) -> bool {
        self.record.label.is_compressed()
    }

    /// XXH3-64 of the stored bytes.
    pub fn checksum(&self) -> u64 {
        self.record.label.checksum
    }

    /// Whether this is a live asset, rather than a former path or a deletion.
    pub fn is_asset(&self) -> bool {
        self.record.role == format::ASSET
    }
}

impl Pack {
    /// Maps the pack at `path`. While it is open the file may be replaced by a rename or deleted, but
    /// not rewritten in place.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let failed = |error| Error::io(path, &error);
        let (file, len) = open_plain_file(path).map_err(failed)?;
        let bytes = Bytes::map(&file, 0, len).map_err(failed)?;
        Ok(Self { file: Some(file), ..Self::from_bytes(&path.display().to_string(), bytes)? })
    }

    /// Opens a pack that is already in memory, called `name` in messages.
    pub fn from_bytes(name: &str, bytes: impl Into<Bytes>) -> Result<Self> {
        let bytes = bytes.into().aligned();
        let Some(header) = read::<Header>(&bytes, 0).filter(|header| header.magic == format::MAGIC) else {
            if format::MAGIC.starts_with(&bytes[..bytes.len().min(format::MAGIC.len())]) {
                return Err(damaged(name, "it is cut short"));
            }
            let fix = "name a file made by `wigeon cook` or `wigeon pak diff`";
            return Err(Error::new("is not a Wigeon pack").with_fix(fix).in_file(name));
        };
        if header.format != format::FORMAT {
            let cause =
                format!("has pack format {}, and this engine reads {}", header.format, format::FORMAT);
            return Err(Error::new(cause).with_fix("cook it again with this engine").in_file(name));
        }
        let footer = read_footer(&bytes)
            .ok_or_else(|| damaged(name, "it is cut short, or its last bytes have changed"))?;
        Ok(Self { name: name.into(), bytes, file: None, footer })
    }

    /// The number of entries, former paths and deletions included.
    pub fn len(&self) -> usize {
        self.footer.record_count as usize
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The size of the whole pack, in bytes.
    pub fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// A hash of the directory, and through its checksums of every asset.
    pub fn content_hash(&self) -> u64 {
        self.footer.directory_checksum
    }

    /// The entry with this id.
    pub fn entry(&self, id: AssetId) -> Result<Option<PackEntry>> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            let record = self.record(middle)?;
            match record.id.cmp(&id.0) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return self.describe(record).map(Some),
            }
        }
        Ok(None)
    }

    /// Every entry, sorted by path.
    pub fn list(&self) -> Result<Vec<PackEntry>> {
        let mut entries: Vec<PackEntry> = Vec::new();
        let mut names_used = 0;
        for index in 0..self.len() {
            let record = self.record(index)?;
            // Records that shared their names could list far more text than the pack holds.
            let in_order = entries.last().is_none_or(|last| last.record.id < record.id);
            if !in_order || record.name_offset != names_used {
                return Err(self.damaged("its directory is out of order"));
            }
            names_used += u64::from(record.path_len) + u64::from(record.target_len);
            entries.push(self.describe(record)?);
        }
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    /// The stored form of one of this pack's assets, checked against its checksum.
    #[doc(hidden)]
    pub fn stored(&self, entry: &PackEntry) -> Result<Stored> {
        if !entry.is_asset() {
            return Err(not_in(self, &entry.path));
        }
        let (offset, len) = (entry.offset(), entry.stored_size());
        let shared = self.bytes.slice(offset as usize..(offset + len) as usize);
        let own = || Bytes::map(self.file.as_ref().filter(|_| len >= WORTH_MAPPING)?, offset, len).ok();
        shared
            .and_then(|shared| Stored::checked(entry.record.label, own().unwrap_or(shared)))
            .ok_or_else(|| self.damaged(format_args!("`{}` does not match its checksum", entry.path)))
    }

    /// The cooked bytes of one of this pack's assets.
    pub fn cooked(&self, entry: &PackEntry) -> Result<Cooked> {
        let unpacked = self.stored(entry)?.unpack();
        unpacked.map_err(|error| error.in_file(format!("{}: {}", self.name, entry.path)))
    }

    fn record(&self, index: usize) -> Result<Record> {
        read::<Record>(&self.bytes, self.footer.records_offset as usize + index * size_of::<Record>())
            .filter(|record| record.seal == format::seal(record))
            .ok_or_else(|| self.damaged("its directory does not match its checksums"))
    }

    fn names(&self) -> &[u8] {
        let end = self.bytes.len() - size_of::<Footer>();
        &self.bytes[end - self.footer.names_len as usize..end]
    }

    fn describe(&self, record: Record) -> Result<PackEntry> {
        let names = usize::try_from(record.name_offset).ok().and_then(|at| self.names().get(at..));
        let (path, target) = names
            .and_then(|names| names.split_at_checked(record.path_len.into()))
            .and_then(|(path, rest)| Some((path, rest.get(..record.target_len.into())?)))
            .filter(|(path, _)| xxh3_64(path) == record.id)
            .ok_or_else(|| self.damaged("a path in its directory does not match its id"))?;
        let path = AssetPath::from_stored(path).ok_or_else(|| {
            let shown = String::from_utf8_lossy(&path[..path.len().min(120)]);
            self.damaged(format_args!("{shown:?} is not a plain relative path"))
        })?;
        match self.content(&record, target) {
            Some(content) => Ok(PackEntry { path, content, record }),
            None => Err(self.damaged(format_args!("its record of `{path}` is impossible"))),
        }
    }

    fn content(&self, record: &Record, target: &[u8]) -> Option<Content> {
        let label = &record.label;
        if record.role == format::ASSET {
            let in_data = record.offset >= size_of::<Header>() as u64
                && record.offset.is_multiple_of(Bytes::ALIGN as u64)
                && record.offset.checked_add(label.stored_size)? <= self.footer.records_offset;
            let kind = label.checked_kind().filter(|_| in_data)?;
            return Some(Content::Asset { kind, fingerprint: label.fingerprint() });
        }
        if (label.checksum, label.size, label.stored_size) != (xxh3_64(target), 0, 0) {
            return None;
        }
        let target = if target.is_empty() { None } else { Some(AssetPath::from_stored(target)?) };
        match record.role {
            format::MOVED => Some(Content::Moved { to: target? }),
            format::DELETED => Some(Content::Deleted { moved_to: target }),
            _ => None,
        }
    }

    fn damaged(&self, what: impl fmt::Display) -> Error {
        damaged(&self.name, what)
    }
}

fn damaged(name: &str, what: impl fmt::Display) -> Error {
    Error::new(format!("the pack is damaged: {what}")).with_fix("cook or download it again").in_file(name)
}

fn read<T: Pod>(bytes: &[u8], at: usize) -> Option<T> {
    Some(bytemuck::pod_read_unaligned(bytes.get(at..)?.get(..size_of::<T>())?))
}

/// The footer, if the parts that it describes make up exactly the whole pack.
fn read_footer(bytes: &[u8]) -> Option<Footer> {
    let at = bytes.len().checked_sub(size_of::<Footer>())?;
    let footer = read::<Footer>(bytes, at).filter(|footer| footer.seal == format::seal(footer))?;
    let records_len = footer.record_count.checked_mul(size_of::<Record>() as u64)?;
    let end = footer.records_offset.checked_add(records_len)?.checked_add(footer.names_len)?;
    (footer.records_offset >= size_of::<Header>() as u64 && end == at as u64).then_some(footer)
}

impl From<PackEntry> for Entry {
    fn from(PackEntry { path, content, .. }: PackEntry) -> Self {
        Self { path, content }
    }
}

impl Source for Pack {
    fn name(&self) -> &str {
        &self.name
    }

    fn find(&self, id: AssetId) -> Result<Option<Entry>> {
        Ok(self.entry(id)?.map(Entry::from))
    }

    fn read(&self, path: &AssetPath) -> Result<Cooked> {
        self.cooked(&self.entry(path.id())?.ok_or_else(|| not_in(self, path))?)
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.list()?.into_iter().map(Entry::from).collect())
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pack({:?}, {} entries)", self.name, self.len())
    }
}
