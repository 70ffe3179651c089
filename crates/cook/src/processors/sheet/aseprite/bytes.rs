//! Reads the little-endian fields of an Aseprite file.

use std::fmt::Display;
use std::io::Read;

use flate2::read::ZlibDecoder;
use wigeon_core::math::{IVec2, UVec2};
use wigeon_core::{Error, Result};

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::new(format_args!("cannot read this Aseprite file: {cause}"))
        .with_fix("save it again, or restore it from version control")
}

pub(super) struct Cursor<'a>(pub(super) &'a [u8]);

macro_rules! numbers {
    ($($number:ident)*) => {$(
        pub(super) fn $number(&mut self) -> Result<$number> {
            self.take(size_of::<$number>()).map(bytemuck::pod_read_unaligned)
        }
    )*};
}

impl<'a> Cursor<'a> {
    numbers!(u8 u16 u32 i16 i32);

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("it ends early"))
    }

    /// A part that begins with its own size, without that.
    pub(super) fn sized(&mut self) -> Result<Self> {
        let size = self.u32()? as usize;
        self.take(size.saturating_sub(size_of::<u32>())).map(Self)
    }

    pub(super) fn text(&mut self) -> Result<String> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into())
    }

    pub(super) fn size(&mut self) -> Result<UVec2> {
        Ok(UVec2::new(self.u16()?.into(), self.u16()?.into()))
    }

    pub(super) fn point(&mut self) -> Result<IVec2> {
        Ok(IVec2::new(self.i32()?, self.i32()?))
    }

    /// Unpacks `count` bytes. The buffer grows as they come, so a false count costs nothing.
    pub(super) fn inflate(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let outcome = ZlibDecoder::new(self.0).take(count as u64).read_to_end(&mut bytes);
        if outcome.is_ok_and(|read| read == count) {
            Ok(bytes)
        } else {
            Err(damaged("its pixels cannot be unpacked"))
        }
    }
}
