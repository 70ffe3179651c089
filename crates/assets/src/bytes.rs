//! Shared, immutable bytes that may lie on the heap, in the program or in a mapped file.

use std::fmt;
use std::fs::File;
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapOptions};
use wigeon_core::{Error, Result};

/// Below this size, reading a file is cheaper than mapping it.
pub(crate) const WORTH_MAPPING: u64 = 256 << 10;

/// Shared, immutable bytes. Cloning and slicing copy nothing.
///
/// Every constructor gives bytes that start at a multiple of [`Bytes::ALIGN`], so cooked arrays can
/// be used where they lie.
#[derive(Clone)]
pub struct Bytes {
    owner: Arc<Owner>,
    range: Range<usize>,
}

enum Owner {
    Static(&'static [u8]),
    Vec(Vec<u8>),
    Blocks(Box<[Block]>),
    Mapped(Mmap),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Block([u8; Bytes::ALIGN]);

impl Bytes {
    /// The alignment of fresh bytes, of a pack's entries and of the arrays in a cooked layout.
    pub const ALIGN: usize = 16;

    /// Uses bytes that are part of the program, copying them only if they are not aligned.
    pub fn from_static(bytes: &'static [u8]) -> Self {
        if is_aligned(bytes) { Self::whole(Owner::Static(bytes), bytes.len()) } else { bytes.into() }
    }

    /// Reads a small file and maps a large one. The file must not be rewritten in place while the
    /// bytes live; replacing it by a rename, or deleting it, is fine.
    pub fn from_file(path: &Path) -> Result<Self> {
        let read = || {
            let (file, len) = open_plain_file(path)?;
            if len >= WORTH_MAPPING {
                return Self::map(&file, 0, len);
            }
            Self::filled(len as usize, |bytes| std::io::Read::read_exact(&mut &file, bytes))
                .unwrap_or_else(|| Err(std::io::ErrorKind::OutOfMemory.into()))
        };
        read().map_err(|error| Error::io(path, &error))
    }

    pub(crate) fn map(file: &File, offset: u64, len: u64) -> std::io::Result<Self> {
        let len = usize::try_from(len).map_err(std::io::Error::other)?;
        // SAFETY: a foreign call, sound while nobody rewrites the file in place. The tools replace
        // packs and cache files by renaming, and the manual asks the same of everyone else.
        let map = unsafe { MmapOptions::new().offset(offset).len(len).map(file)? };
        Ok(Self::whole(Owner::Mapped(map), len))
    }

    /// `len` bytes written by `fill`, or `None` if there is no memory for them.
    pub(crate) fn filled<E>(
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Option<Result<Self, E>> {
        let mut blocks = bytemuck::try_zeroed_slice_box::<Block>(len.div_ceil(Self::ALIGN)).ok()?;
        let filled = fill(&mut bytemuck::cast_slice_mut(&mut blocks)[..len]);
        Some(filled.map(|()| Self::whole(Owner::Blocks(blocks), len)))
    }

    fn whole(owner: Owner, len: usize) -> Self {
        Self { owner: Arc::new(owner), range: 0..len }
    }

    /// A part of these bytes that shares their memory, or `None` if `range` is out of bounds.
    pub fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.get(range.clone())?;
        let start = self.range.start;
        Some(Self { owner: self.owner.clone(), range: start + range.start..start + range.end })
    }

    /// Gives these bytes again for as long as anything else keeps them.
    pub(crate) fn watch(&self) -> impl Fn() -> Option<Self> + Send + use<> {
        let (owner, range) = (Arc::downgrade(&self.owner), self.range.clone());
        move || Some(Self { owner: owner.upgrade()?, range: range.clone() })
    }

    /// These bytes, copied only if slicing has left them unaligned.
    pub(crate) fn aligned(self) -> Self {
        if is_aligned(&self) { self } else { Self::from(&*self) }
    }
}

/// Opens a file and gives its size. Opening a pipe would wait for ever, so only plain files pass.
pub(crate) fn open_plain_file(path: &Path) -> std::io::Result<(File, u64)> {
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a plain file"));
    }
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    Ok((file, len))
}

fn is_aligned(bytes: &[u8]) -> bool {
    bytes.as_ptr().cast::<Block>().is_aligned()
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        let all: &[u8] = match &*self.owner {
            Owner::Static(bytes) => bytes,
            Owner::Vec(bytes) => bytes,
            Owner::Blocks(blocks) => bytemuck::cast_slice(blocks),
            Owner::Mapped(map) => map,
        };
        &all[self.range.clone()]
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        let mut blocks = bytemuck::zeroed_slice_box::<Block>(bytes.len().div_ceil(Self::ALIGN));
        bytemuck::cast_slice_mut(&mut blocks)[..bytes.len()].copy_from_slice(bytes);
        Self::whole(Owner::Blocks(blocks), bytes.len())
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        if is_aligned(&bytes) { Self::whole(Owner::Vec(bytes), len) } else { bytes.as_slice().into() }
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Bytes {}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bytes({})", self.len())
    }
}
