//! Typed arrays out of a glTF file's buffers, with every offset checked.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use bytemuck::{Pod, pod_read_unaligned};
use foldhash::HashSet;
use wigeon_assets::AssetPath;
use wigeon_core::Result;

use super::compression;
use super::container::{Container, Target, target};
use super::json::Json;
use crate::Context;
use crate::processors::model::{search, too_large};

/// The most numbers that are read from one file. Many accessors may read the same few bytes.
const MAX_NUMBERS: usize = 1 << 28;
/// The most items of an accessor that has no bytes, unless another accessor vouches for as many.
const MAX_IMPLIED_ITEMS: usize = 1 << 20;
const MAX_REPEATED_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(holder: &Json) -> Result<Self> {
        let code = holder.get("componentType");
        Ok(match code.required(Json::whole)? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(code.fault(format_args!("{other} is no type of number"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The number that `bytes` are.
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => pod_read_unaligned::<i16>(bytes).into(),
            Self::U16 => pod_read_unaligned::<u16>(bytes).into(),
            Self::U32 => pod_read_unaligned::<u32>(bytes).into(),
            Self::F32 => pod_read_unaligned::<f32>(bytes).into(),
        }
    }

    /// What stands for 1 in a normalised accessor.
    fn one(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }
}

pub(super) struct Buffers<'a> {
    buffers: Vec<Cow<'a, [u8]>>,
    /// By view, for those that are compressed and have been read.
    unpacked: Vec<OnceCell<Vec<u8>>>,
    numbers_read: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(container: &Container<'a>, context: &Context) -> Result<Self> {
        // Many buffers may name one file, and each gets a copy.
        let (mut files, mut repeated) = (HashSet::default(), 0);
        let mut read = |path: AssetPath| {
            let bytes = context.read(&path)?;
            repeated += if files.insert(path) { 0 } else { bytes.len() };
            if repeated > MAX_REPEATED_BYTES {
                return Err(too_large(MAX_REPEATED_BYTES, "bytes in buffers that name a file again"));
            }
            Ok(bytes)
        };
        let load = |(index, buffer): (usize, &Json)| {
            if compression::extension(buffer).get("fallback").is_true()? {
                return Ok(Cow::default());
            }
            let uri = buffer.get("uri");
            let bytes: Cow<[u8]> = match target(&uri)? {
                Some(Target::Data(bytes)) => bytes.into(),
                Some(Target::File(name)) => {
                    search::find(&name, context).and_then(&mut read).map_err(|it| uri.blame(it))?.into()
                }
                // One that an extension would fill is missed only if something reads it.
                None if index > 0 => return Ok(Cow::default()),
                None => container.binary()?.ok_or_else(|| uri.fault("it is missing"))?.into(),
            };
            let (stated, found) = (buffer.get("byteLength").required(Json::whole)?, bytes.len());
            if found < stated {
                Err(buffer.fault(format_args!("it has {found} of its {stated} bytes")))
            } else {
                Ok(bytes)
            }
        };
        let buffers =
            container.root().get("buffers").items()?.iter().enumerate().map(load).collect::<Result<_>>()?;
        let unpacked = vec![OnceCell::new(); container.root().get("bufferViews").items()?.len()];
        Ok(Self { buffers, unpacked, numbers_read: Cell::new(0) })
    }

    /// Counts work against the file's limit.
    pub(super) fn spend(&self, numbers: usize) -> Result {
        self.numbers_read.set(self.numbers_read.get().saturating_add(numbers));
        if self.numbers_read.get() > MAX_NUMBERS {
            Err(too_large(MAX_NUMBERS, "numbers in its arrays"))
        } else {
            Ok(())
        }
    }

    /// The bytes of the view that `holder` names, and their stride.
    pub(super) fn view(&self, holder: &Json) -> Result<(&[u8], Option<usize>)> {
        let index = holder.get("bufferView").required(|it| it.index("bufferViews"))?;
        let (view, unpacked) = (holder.top("bufferViews").item(index), &self.unpacked[index]);
        let (how, stride) =
            (compression::extension(&view), view.get("byteStride").whole()?.filter(|&stride| stride > 0));
        if how.exists() && unpacked.get().is_none() {
            let (count, size) = compression::shape(&how)?;
            self.spend(count.saturating_mul(size.max(size_of::<f32>())) / size_of::<f32>())?;
            _ = unpacked.set(compression::unpack(&how, self.stored(&how)?)?);
        }
        Ok((unpacked.get().map_or_else(|| self.stored(&view), |bytes| Ok(&bytes[..]))?, stride))
    }

    /// The run of a buffer that `view` names.
    fn stored(&self, view: &Json) -> Result<&[u8]> {
        let buffer = &self.buffers[view.get("buffer").required(|it| it.index("buffers"))?];
        let (start, length) =
            (view.get("byteOffset").whole()?.unwrap_or(0), view.get("byteLength").required(Json::whole)?);
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| {
            view.fault(format_args!("it reaches past the {} bytes of its buffer", buffer.len()))
        })
    }

    /// `count` items of `size` bytes, where `holder` says they are.
    fn items(
        &self,
        holder: &Json,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]> + use<'_>> {
        let (bytes, stride) = self.view(holder)?;
        let (start, stride) = (holder.get("byteOffset").whole()?.unwrap_or(0), stride.unwrap_or(size));
        let end =
            count.checked_sub(1).map_or(0, |last| start as u64 + last as u64 * stride as u64 + size as u64);
        if stride < size || end > bytes.len() as u64 {
            return Err(holder.fault(format_args!(
                "its {count} items do not fit in the {} bytes of its view",
                bytes.len()
            )));
        }
        Ok((0..count).map(move |item| &bytes[start + item * stride..][..size]))
    }

    /// Every number of an accessor whose items have `width` each. With `expected`, it must have that many items.
    fn numbers<T: Copy + Default>(
        &self,
        accessor: &Json,
        width: usize,
        expected: Option<usize>,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>> {
        let (component, count) = (Component::of(accessor)?, accessor.get("count").required(Json::whole)?);
        let has_bytes = accessor.get("bufferView").exists();
        if self::width(accessor)? != width {
            return Err(accessor
                .get("type")
                .fault(format_args!("each item should have {width} numbers here")));
        }
        match expected {
            Some(expected) if count != expected => {
                return Err(accessor.fault(format_args!("it has {count} items, where {expected} are needed")));
            }
            None if !has_bytes && count > MAX_IMPLIED_ITEMS => {
                return Err(accessor.fault(format_args!("it claims {count} items, and has no bytes")));
            }
            _ => {}
        }
        let size = width * component.size();
        let dense = has_bytes.then(|| self.items(accessor, count, size)).transpose()?;
        self.spend(count.saturating_mul(width))?;

        let one = accessor.get("normalized").is_true()?.then(|| component.one()).filter(|&one| one > 1.0);
        let mut numbers = vec![T::default(); count * width];
        let mut store = |item: usize, bytes: &[u8]| {
            for (number, bytes) in
                numbers[item * width..].iter_mut().zip(bytes.chunks_exact(component.size()))
            {
                let raw = component.read(bytes);
                *number = convert(one.map_or(raw, |one| (raw / one).max(-1.0)));
            }
        };
        dense.into_iter().flatten().enumerate().for_each(|(item, bytes)| store(item, bytes));

        let sparse = accessor.get("sparse");
        if sparse.exists() {
            let (changes, indices) = (sparse.get("count").required(Json::whole)?, sparse.get("indices"));
            let index_type = Component::of(&indices)?;
            let values = self.items(&sparse.get("values"), changes, size)?;
            self.spend(changes)?;
            for (index, bytes) in self.items(&indices, changes, index_type.size())?.zip(values) {
                match index_type.read(index) {
                    item if (0.0..count as f64).contains(&item) => store(item as usize, bytes),
                    item => {
                        return Err(indices.fault(format_args!("{item} is past the last of {count} items")));
                    }
                }
            }
        }
        Ok(numbers)
    }

    /// The items of the accessor that `reference` names, or none if it is absent. `T` is made of `f32`s.
    pub(super) fn floats<T: Pod>(&self, reference: &Json, expected: Option<usize>) -> Result<Vec<T>> {
        let Some(accessor) = reference.follow("accessors")? else { return Ok(Vec::new()) };
        let numbers =
            self.numbers(&accessor, size_of::<T>() / size_of::<f32>(), expected, |number| number as f32)?;
        Ok(bytemuck::pod_collect_to_vec(&numbers))
    }

    /// The same for whole numbers, `width` an item.
    pub(super) fn indices(
        &self,
        reference: &Json,
        width: usize,
        expected: Option<usize>,
    ) -> Result<Vec<u32>> {
        let accessor = reference.required(|it| it.follow("accessors"))?;
        self.numbers(
            &accessor,
            width,
            expected,
            |number| if number >= 0.0 { number as u32 } else { u32::MAX },
        )
    }
}

/// How many numbers each item of an accessor has.
pub(super) fn width(accessor: &Json) -> Result<usize> {
    let kind = accessor.get("type");
    match kind.required(Json::text)? {
        "SCALAR" => Ok(1),
        "VEC2" => Ok(2),
        "VEC3" => Ok(3),
        "VEC4" => Ok(4),
        "MAT4" => Ok(16),
        other => Err(kind.fault(format_args!("`{other}` is no type that a model can use"))),
    }
}
