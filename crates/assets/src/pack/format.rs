//! The pack's structures, as `docs/packs.md` describes them: header, data, records, names, footer.
//!
//! Opening must not cost more with more entries, so the directory is not checked as a whole then.
//! Each record carries its own checksum instead, and a search checks the records it visits.

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use crate::stored::Label;

pub(super) const MAGIC: [u8; 12] = *b"WIGEONPACK\r\n";
pub(super) const FORMAT: u32 = 1;

/// The values of [`Record::role`].
pub(super) const ASSET: u32 = 0;
pub(super) const MOVED: u32 = 1;
pub(super) const DELETED: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub(super) magic: [u8; 12],
    pub(super) format: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub(super) id: u64,
    /// Of the data, from the start of the pack.
    pub(super) offset: u64,
    /// Without data, only the checksum is set, and covers the target.
    pub(super) label: Label,
    /// Of the path, from the start of the names. The target of a move follows it.
    pub(super) name_offset: u64,
    pub(super) path_len: u16,
    pub(super) target_len: u16,
    pub(super) role: u32,
    pub(super) seal: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Footer {
    pub(super) records_offset: u64,
    pub(super) record_count: u64,
    pub(super) names_len: u64,
    /// Of the records and names.
    pub(super) directory_checksum: u64,
    pub(super) seal: u64,
}

/// What belongs in the last field of a record or footer: the checksum of the fields before it.
pub(super) fn seal(sealed: &impl Pod) -> u64 {
    let bytes = bytemuck::bytes_of(sealed);
    xxh3_64(&bytes[..bytes.len() - size_of::<u64>()])
}
