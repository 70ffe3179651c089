//! Stores an enum as one byte: its place in a list, which may only ever grow at the end.

use wigeon_core::Result;

use crate::layout::{Reader, Writer, damaged};

pub(super) fn write_tag<T: PartialEq>(writer: &mut Writer, all: &[T], value: T) {
    writer.u8(all.iter().position(|each| *each == value).expect("every variant is listed") as u8);
}

pub(super) fn read_tag<T: Copy>(reader: &mut Reader, all: &[T]) -> Result<T> {
    let tag = reader.u8()?;
    all.get(usize::from(tag)).copied().ok_or_else(|| damaged(format_args!("it has the unknown tag {tag}")))
}
