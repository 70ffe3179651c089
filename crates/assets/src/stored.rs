//! Cooked bytes as they lie on disk: compressed where that pays, and checksummed.

use std::io::{self, Write};

use bytemuck::{Pod, Zeroable};
use wigeon_core::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::layout::damaged;
use crate::{AssetKind, Bytes, Cooked};

const PLAIN: u32 = 0;
const LZ4: u32 = 1;
/// Larger assets are stored plain, which bounds what one read can allocate.
const MAX_COMPRESSED_SIZE: u64 = 1 << 30;
/// One byte of LZ4 cannot give more than this many.
const MAX_LZ4_RATIO: u64 = 255;

/// What a pack's directory and a file of its own both say about stored bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Label {
    pub(crate) kind: [u8; AssetKind::MAX_LEN],
    pub(crate) version: u32,
    pub(crate) compression: u32,
    pub(crate) size: u64,
    pub(crate) stored_size: u64,
    pub(crate) checksum: u64,
}

impl Label {
    /// The kind, if the label is one that [`Stored`] could have written.
    pub(crate) fn checked_kind(&self) -> Option<AssetKind> {
        let possible = match self.compression {
            PLAIN => self.size == self.stored_size,
            LZ4 => self.size <= self.stored_size.saturating_mul(MAX_LZ4_RATIO).min(MAX_COMPRESSED_SIZE),
            _ => false,
        };
        AssetKind::from_tag(self.kind).filter(|_| possible)
    }

    pub(crate) fn is_compressed(&self) -> bool {
        self.compression == LZ4
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        xxh3_64(bytemuck::bytes_of(self))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FileHeader {
    magic: [u8; 12],
    format: u32,
    label: Label,
    fingerprint: u64,
}

const MAGIC: [u8; 12] = *b"WIGEONSTORED";
const FORMAT: u32 = 1;
const _: () = assert!(size_of::<FileHeader>().is_multiple_of(Bytes::ALIGN));

/// One asset in the form a pack holds it. A value of this type always matches its checksum.
///
/// Making one is the costly part of packing, so the cook does it on its worker threads, caches it
/// with [`write_to`](Self::write_to), and later hands it to [`PackWriter::add`](crate::PackWriter::add).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    kind: AssetKind,
    pub(crate) label: Label,
    pub(crate) bytes: Bytes,
}

impl Stored {
    /// Compresses with LZ4 if that saves at least an eighth. Otherwise the bytes stay plain, and a
    /// game uses them straight from the mapped pack.
    pub fn new(cooked: &Cooked) -> Self {
        let size = cooked.bytes.len();
        if (64..=MAX_COMPRESSED_SIZE).contains(&(size as u64)) {
            let compressed = lz4_flex::block::compress(&cooked.bytes);
            if compressed.len() <= size - size / 8 {
                return Self::labelled(cooked, LZ4, compressed.into());
            }
        }
        Self::uncompressed(cooked)
    }

    /// Keeps the bytes plain, however well they would compress.
    pub fn uncompressed(cooked: &Cooked) -> Self {
        Self::labelled(cooked, PLAIN, cooked.bytes.clone())
    }

    fn labelled(cooked: &Cooked, compression: u32, bytes: Bytes) -> Self {
        let label = Label {
            kind: cooked.kind.to_tag(),
            version: cooked.version,
            compression,
            size: cooked.bytes.len() as u64,
            stored_size: bytes.len() as u64,
            checksum: xxh3_64(&bytes),
        };
        Self { kind: cooked.kind, label, bytes }
    }

    pub(crate) fn checked(label: Label, bytes: Bytes) -> Option<Self> {
        let kind = label.checked_kind()?;
        let intact = bytes.len() as u64 == label.stored_size && xxh3_64(&bytes) == label.checksum;
        intact.then_some(Self { kind, label, bytes })
    }

    /// Writes a form that stands alone, for a cache: an 80-byte header and the stored bytes.
    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        let (label, fingerprint) = (self.label, self.fingerprint());
        out.write_all(bytemuck::bytes_of(&FileHeader { magic: MAGIC, format: FORMAT, label, fingerprint }))?;
        out.write_all(&self.bytes)
    }

    /// What [`write_to`](Self::write_to) writes.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(size_of::<FileHeader>() + self.bytes.len());
        self.write_to(&mut bytes).expect("a vector takes any write");
        bytes
    }

    /// Reads what [`write_to`](Self::write_to) wrote, checking every byte and copying none.
    pub fn parse(bytes: Bytes) -> Result<Self> {
        let parse = || {
            let header: FileHeader = bytemuck::pod_read_unaligned(bytes.get(..size_of::<FileHeader>())?);
            let FileHeader { magic, format, label, fingerprint } = header;
            if (magic, format, fingerprint) != (MAGIC, FORMAT, label.fingerprint()) {
                return None;
            }
            Self::checked(label, bytes.slice(size_of::<FileHeader>()..bytes.len())?)
        };
        parse().ok_or_else(|| damaged("it does not match its checksum"))
    }

    /// The cooked bytes, decompressed if need be.
    pub fn unpack(&self) -> Result<Cooked> {
        let bytes = if self.label.is_compressed() { self.decompress()? } else { self.bytes.clone() };
        Ok(Cooked { kind: self.kind, version: self.label.version, bytes })
    }

    fn decompress(&self) -> Result<Bytes> {
        let size = self.label.size as usize;
        let fill = |out: &mut [u8]| match lz4_flex::block::decompress_into(&self.bytes, out) {
            Ok(written) if written == size => Ok(()),
            _ => Err(damaged("it does not decompress to its stated size")),
        };
        Bytes::filled(size, fill).unwrap_or_else(|| {
            Err(Error::new(format!("there is no memory for its {size} bytes")).with_fix("make it smaller"))
        })
    }

    /// What the bytes are.
    pub fn kind(&self) -> AssetKind {
        self.kind
    }

    /// The size of the cooked bytes.
    pub fn size(&self) -> u64 {
        self.label.size
    }

    /// The room they take in a pack.
    pub fn stored_size(&self) -> u64 {
        self.label.stored_size
    }

    /// A hash of the kind, version and bytes, for [`Content::Asset`](crate::Content::Asset).
    pub fn fingerprint(&self) -> u64 {
        self.label.fingerprint()
    }
}
