//! The binary form of what the cook keeps in its index, shares, and sends to its workers.

use std::sync::Arc;

use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{AssetKind, AssetPath, Bytes, Stored};
use wigeon_core::{Error, Place, Result};
use wigeon_platform::FileStamp;

use crate::context::Need;
use crate::record::{Dependency, Hash, Recipe};
use crate::sources::Known;
use crate::step::Product;

pub(crate) trait Codec: Sized {
    fn write(&self, out: &mut Writer);
    fn read(input: &mut Reader) -> Result<Self>;

    fn encode(&self) -> Bytes {
        let mut out = Writer::new();
        self.write(&mut out);
        out.finish()
    }

    fn decode(bytes: Bytes) -> Result<Self> {
        let mut input = Reader::new(bytes);
        let value = Self::read(&mut input)?;
        input.finish().map(|()| value)
    }
}

macro_rules! plain {
    ($($plain:ty),*) => {$(
        impl Codec for $plain {
            fn write(&self, out: &mut Writer) {
                out.value(self);
            }
            fn read(input: &mut Reader) -> Result<Self> {
                input.value()
            }
        }
    )*};
}
plain!(u32, u64, i64, Hash);

/// Writes and reads a struct's fields in the order given.
macro_rules! fields {
    ($name:ident { $($field:ident),* }) => {
        impl $crate::codec::Codec for $name {
            fn write(&self, out: &mut wigeon_assets::layout::Writer) {
                $($crate::codec::Codec::write(&self.$field, out);)*
            }
            fn read(input: &mut wigeon_assets::layout::Reader) -> wigeon_core::Result<Self> {
                Ok(Self { $($field: $crate::codec::Codec::read(input)?),* })
            }
        }
    };
}
pub(crate) use fields;

fields!(Dependency { path, need, found, content, absence });
fields!(FileStamp { size, identity, modified, changed });
fields!(Known { stamp, hash, sidecar });
fields!(Place { line, column });
fields!(Product { outputs, warnings });
fields!(Recipe { engine, target, processor, version, key, settings });

impl Codec for String {
    fn write(&self, out: &mut Writer) {
        out.str(self);
    }
    fn read(input: &mut Reader) -> Result<Self> {
        input.str().map(Into::into)
    }
}

impl Codec for Bytes {
    fn write(&self, out: &mut Writer) {
        out.bytes(self);
    }
    fn read(input: &mut Reader) -> Result<Self> {
        input.bytes()
    }
}

impl Codec for AssetPath {
    fn write(&self, out: &mut Writer) {
        out.str(self.as_str());
    }
    fn read(input: &mut Reader) -> Result<Self> {
        Self::new(input.str()?)
    }
}

impl Codec for AssetKind {
    fn write(&self, out: &mut Writer) {
        out.str(self.name());
    }
    fn read(input: &mut Reader) -> Result<Self> {
        Self::parse(input.str()?).ok_or_else(|| damaged("it names no kind"))
    }
}

impl Codec for Stored {
    fn write(&self, out: &mut Writer) {
        out.bytes(&self.to_vec());
    }
    fn read(input: &mut Reader) -> Result<Self> {
        Self::parse(input.bytes()?)
    }
}

impl Codec for Need {
    fn write(&self, out: &mut Writer) {
        out.u8(*self as u8);
    }
    fn read(input: &mut Reader) -> Result<Self> {
        let need = [Self::Location, Self::Content, Self::Settings].get(usize::from(input.u8()?)).copied();
        need.ok_or_else(|| wigeon_assets::layout::damaged("a dependency is of no known kind"))
    }
}

impl Codec for Error {
    fn write(&self, out: &mut Writer) {
        out.str(self.cause());
        self.fix().map(String::from).write(out);
        self.file().map(String::from).write(out);
        self.place().write(out);
    }
    fn read(input: &mut Reader) -> Result<Self> {
        let error = Self::new(String::read(input)?);
        let error = Option::<String>::read(input)?.into_iter().fold(error, Self::with_fix);
        let error = Option::<String>::read(input)?.into_iter().fold(error, Self::in_file);
        Ok(Option::<Place>::read(input)?.into_iter().fold(error, Self::at))
    }
}

impl<T: Codec> Codec for Arc<T> {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }
    fn read(input: &mut Reader) -> Result<Self> {
        T::read(input).map(Self::new)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.bool(self.is_some());
        self.iter().for_each(|value| value.write(out));
    }
    fn read(input: &mut Reader) -> Result<Self> {
        input.bool()?.then(|| T::read(input)).transpose()
    }
}

impl<T: Codec, E: Codec> Codec for Result<T, E> {
    fn write(&self, out: &mut Writer) {
        out.bool(self.is_ok());
        match self {
            Ok(value) => value.write(out),
            Err(error) => error.write(out),
        }
    }
    fn read(input: &mut Reader) -> Result<Self> {
        Ok(if input.bool()? { Ok(T::read(input)?) } else { Err(E::read(input)?) })
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn write(&self, out: &mut Writer) {
        write_list(out, self, T::write);
    }
    fn read(input: &mut Reader) -> Result<Self> {
        read_list(input, T::read)
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }
    fn read(input: &mut Reader) -> Result<Self> {
        Ok((A::read(input)?, B::read(input)?))
    }
}

pub(crate) fn write_list<T>(out: &mut Writer, items: &[T], mut write: impl FnMut(&T, &mut Writer)) {
    out.count(items.len());
    items.iter().for_each(|item| write(item, out));
}

pub(crate) fn read_list<T>(
    input: &mut Reader,
    mut read: impl FnMut(&mut Reader) -> Result<T>,
) -> Result<Vec<T>> {
    let count = input.count(1)?;
    let mut items = Vec::with_capacity(count.min(1024));
    for _ in 0..count {
        items.push(read(input)?);
    }
    Ok(items)
}
