//! The building blocks of every cooked layout.
//!
//! Numbers are little-endian and unaligned. Text is a `u32` length and UTF-8. An array is a `u64`
//! count, zeros up to a multiple of [`Bytes::ALIGN`], then its items, so it is used without a copy.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use bytemuck::Pod;
use wigeon_core::data::{self, Parsed};
use wigeon_core::{Error, Result};

use crate::Bytes;

const _: () = assert!(cfg!(target_endian = "little"), "cooked arrays are used in place");

/// The error for cooked bytes that make no sense; `what` says how.
pub fn damaged(what: impl fmt::Display) -> Error {
    Error::new(format!("the cooked data is damaged: {what}")).with_fix("cook it again")
}

/// The most values in the JSON of one cooked asset. Two bytes of text can make one, which takes a hundred.
pub const MAX_JSON_VALUES: usize = 4_000_000;

/// Refuses JSON that has more than [`MAX_JSON_VALUES`], without parsing it.
pub fn check_json(text: &[u8]) -> Result {
    // Those in strings count too, which errs on the safe side.
    if text.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MAX_JSON_VALUES {
        return Err(Error::new(format!("it holds more than {MAX_JSON_VALUES} values")).with_fix("split it"));
    }
    Ok(())
}

/// Parses the JSON that a cooked layout holds, unless [`check_json`] refuses it.
pub fn read_json(text: &[u8]) -> Result<Parsed> {
    check_json(text)?;
    data::parse_json(text)
}

/// Builds cooked bytes. Each method has a twin of the same name in [`Reader`].
#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
}

/// Reads cooked bytes. Nothing it returns is larger than what it was given.
pub struct Reader {
    bytes: Bytes,
    at: usize,
}

macro_rules! numbers {
    ($($number:ident)*) => {
        impl Writer {$(
            #[doc = concat!("Appends one `", stringify!($number), "`.")]
            pub fn $number(&mut self, value: $number) {
                self.value(&value);
            }
        )*}
        impl Reader {$(
            #[doc = concat!("Reads one `", stringify!($number), "`.")]
            pub fn $number(&mut self) -> Result<$number> {
                self.value()
            }
        )*}
    };
}
numbers!(u8 u16 u32 u64 i32 i64 f32 f64);

impl Writer {
    /// An empty writer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a plain value, such as a `#[repr(C)]` header.
    pub fn value<T: Pod>(&mut self, value: &T) {
        self.bytes.extend_from_slice(bytemuck::bytes_of(value));
    }

    /// Appends one byte, 0 or 1.
    pub fn bool(&mut self, value: bool) {
        self.u8(value.into());
    }

    /// Appends the number of items that the caller writes next.
    ///
    /// # Panics
    /// Above `u32::MAX`.
    pub fn count(&mut self, count: usize) {
        self.u32(count.try_into().expect("a count fits in 32 bits"));
    }

    /// Appends text.
    pub fn str(&mut self, text: &str) {
        self.count(text.len());
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// Appends an aligned run of bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.array(bytes);
    }

    /// Appends an aligned array.
    pub fn array<T: Pod>(&mut self, items: &[T]) {
        self.u64(items.len() as u64);
        self.bytes.resize(self.bytes.len().next_multiple_of(Bytes::ALIGN), 0);
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
    }

    /// The finished bytes.
    pub fn finish(self) -> Bytes {
        self.bytes.into()
    }
}

impl Reader {
    /// Starts at the first byte.
    pub fn new(bytes: Bytes) -> Self {
        Self { bytes: bytes.aligned(), at: 0 }
    }

    /// How many bytes are still unread.
    pub fn remaining(&self) -> usize {
        self.bytes.len() - self.at
    }

    fn take(&mut self, len: usize) -> Result<Range<usize>> {
        if len > self.remaining() {
            return Err(ends_early());
        }
        self.at += len;
        Ok(self.at - len..self.at)
    }

    /// Reads a plain value.
    pub fn value<T: Pod>(&mut self) -> Result<T> {
        let range = self.take(size_of::<T>())?;
        Ok(bytemuck::pod_read_unaligned(&self.bytes[range]))
    }

    /// Reads one byte that must be 0 or 1.
    pub fn bool(&mut self) -> Result<bool> {
        match self.u8()? {
            0 => Ok(false),
            1 => Ok(true),
            other => Err(damaged(format_args!("{other} is neither true nor false"))),
        }
    }

    /// Reads a number of items that take at least `min_item_size` bytes each. It is refused unless
    /// that many can follow, so it is safe to allocate by.
    pub fn count(&mut self, min_item_size: usize) -> Result<usize> {
        let count = self.u32()? as usize;
        if count > self.remaining() / min_item_size.max(1) { Err(ends_early()) } else { Ok(count) }
    }

    /// Reads text.
    pub fn str(&mut self) -> Result<&str> {
        let len = self.count(1)?;
        let range = self.take(len)?;
        str::from_utf8(&self.bytes[range]).map_err(|_| damaged("its text is not UTF-8"))
    }

    /// Reads an aligned run of bytes without copying it.
    pub fn bytes(&mut self) -> Result<Bytes> {
        Ok(self.array::<u8>()?.bytes)
    }

    /// Reads an aligned array without copying it.
    pub fn array<T: Pod>(&mut self) -> Result<Array<T>> {
        let count = usize::try_from(self.u64()?).ok();
        let len = count.and_then(|count| count.checked_mul(size_of::<T>())).ok_or_else(ends_early)?;
        self.take(self.at.next_multiple_of(Bytes::ALIGN) - self.at)?;
        let range = self.take(len)?;
        Ok(Array::new(self.bytes.slice(range).ok_or_else(ends_early)?))
    }

    /// Checks that everything was read.
    pub fn finish(self) -> Result {
        match self.remaining() {
            0 => Ok(()),
            extra => Err(damaged(format_args!("{extra} bytes follow its end"))),
        }
    }
}

fn ends_early() -> Error {
    damaged("it ends early")
}

/// A shared array of plain values, used where it lies. Dereferences to a slice.
#[derive(Clone, PartialEq)]
pub struct Array<T> {
    bytes: Bytes,
    item: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    fn new(bytes: Bytes) -> Self {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= Bytes::ALIGN) };
        Self { bytes, item: PhantomData }
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

impl<T: Pod> From<&[T]> for Array<T> {
    fn from(items: &[T]) -> Self {
        Self::new(bytemuck::cast_slice::<T, u8>(items).into())
    }
}

impl<T: Pod> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        items.as_slice().into()
    }
}

impl<T: Pod> Default for Array<T> {
    fn default() -> Self {
        Self::new(Bytes::default())
    }
}

impl<T: Pod> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array({})", self.len())
    }
}
