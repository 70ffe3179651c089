//! A value's exact bits, for state hashes and snapshots.
//!
//! Fields go by position and floats by their bits, so the bytes are small and fast but belong to one
//! build. What must outlive a build goes through [`to_value`](super::to_value) instead.

use std::any::Any;

use super::links::ExactLinks;
use super::{Fields, Reflect, View, ViewMut};
use crate::data::{parse_json, to_json_line};
use crate::math::Quat;
use crate::{Entity, Error, Result, varint};

/// Appends the state of `source` to `out`.
pub fn write_state(source: &dyn Reflect, out: &mut Vec<u8>) {
    match source.view() {
        View::Bool(flag) => out.push(flag.into()),
        View::Int(number) => write_integer(out, number),
        View::F32(number) => write_floats(out, &[number]),
        View::F64(number) => out.extend(number.to_le_bytes()),
        View::Text(text) => write_text(out, text),
        View::Vector(numbers) => write_floats(out, numbers),
        View::Rotation(rotation) => write_floats(out, &rotation.to_array()),
        View::Color(color) => write_floats(out, &color.to_array()),
        View::Entity(entity) => out.extend(entity.to_bits().to_le_bytes()),
        View::Asset(asset) => write_text(out, asset.path()),
        View::Struct(fields) => write_fields(out, fields),
        View::Enum(choice) => {
            varint::write(out, choice.variant() as u64);
            write_fields(out, choice);
        }
        View::Option(option) => {
            out.push(option.is_some().into());
            option.into_iter().for_each(|inner| write_state(inner, out));
        }
        View::List(list) => {
            varint::write(out, list.count() as u64);
            (0..).map_while(|index| list.item(index)).for_each(|item| write_state(item, out));
        }
        View::Map(map) => {
            let entries = map.entries();
            varint::write(out, entries.len() as u64);
            for (key, entry) in entries {
                write_text(out, key);
                write_state(entry, out);
            }
        }
        View::Custom(custom) => match custom.state() {
            Some(state) => write_state(state, out),
            None => write_text(out, &to_json_line(&custom.to_value(&ExactLinks(None)))),
        },
    }
}

fn write_fields(out: &mut Vec<u8>, fields: &dyn Fields) {
    if fields.field(0).is_none() {
        // No state is empty, so a reader can bound a list's length by the bytes that are left.
        out.push(0);
    }
    (0..).map_while(|index| fields.field(index)).for_each(|field| write_state(field, out));
}

fn write_floats(out: &mut Vec<u8>, numbers: &[f32]) {
    // Processors disagree on the bits of the NaNs they make.
    let plain = numbers.iter().map(|&number| if number.is_nan() { f32::NAN } else { number });
    plain.for_each(|number| out.extend_from_slice(&number.to_le_bytes()));
}

/// Zigzag, so that small negative numbers are short too. That makes 65 bits of a `u64`, so the first seven go apart.
fn write_integer(out: &mut Vec<u8>, number: i128) {
    let zigzag = (number << 1 ^ number >> 127) as u128;
    if zigzag < 0x80 {
        return out.push(zigzag as u8);
    }
    out.push(zigzag as u8 | 0x80);
    varint::write(out, (zigzag >> 7) as u64);
}

fn write_text(out: &mut Vec<u8>, text: &str) {
    varint::write_run(out, text.as_bytes());
}

/// Takes what [`write_state`] wrote off the front of `bytes`, into `target`. Assets are found in `store`.
pub fn read_state(target: &mut dyn Reflect, bytes: &mut &[u8], store: Option<&dyn Any>) -> Result {
    let mut reader = Reader { bytes, store };
    reader.value(target, 0)?;
    *bytes = reader.bytes;
    Ok(())
}

struct Reader<'a, 's> {
    bytes: &'a [u8],
    store: Option<&'s dyn Any>,
}

impl<'a> Reader<'a, '_> {
    fn value(&mut self, target: &mut dyn Reflect, depth: usize) -> Result {
        // A level in a file is at most two here: an option, and what is in it.
        if depth > 2 * crate::data::MAX_DEPTH {
            return Err(damaged());
        }
        let (info, depth) = (target.info(), depth + 1);
        match target.view_mut() {
            ViewMut::Bool(flag) => *flag = self.take()? != [0],
            ViewMut::Int(integer) => integer.set(self.integer()?)?,
            ViewMut::F32(number) => *number = f32::from_le_bytes(self.take()?),
            ViewMut::F64(number) => *number = f64::from_le_bytes(self.take()?),
            ViewMut::Text(text) => self.text()?.clone_into(text),
            ViewMut::Vector(numbers) => self.floats(numbers)?,
            ViewMut::Rotation(rotation) => {
                let mut numbers = [0.0; 4];
                self.floats(&mut numbers)?;
                *rotation = Quat::from_array(numbers);
            }
            ViewMut::Color(color) => self.floats(bytemuck::cast_mut::<_, [f32; 4]>(color))?,
            ViewMut::Entity(entity) => *entity = Entity::from_bits(u64::from_le_bytes(self.take()?)),
            ViewMut::Asset(asset) => asset.set_path(self.text()?, self.store)?,
            ViewMut::Struct(fields) => self.fields(fields, depth)?,
            ViewMut::Enum(choice) => {
                choice.set_variant(self.below(info.variants().len())?);
                self.fields(choice, depth)?;
            }
            ViewMut::Option(option) => match self.take()? {
                [0] => option.clear(),
                _ => self.value(option.fill(), depth)?,
            },
            ViewMut::List(list) => {
                list.reset(self.below(self.bytes.len())?)?;
                for index in 0..list.count() {
                    self.value(list.item_mut(index).ok_or_else(damaged)?, depth)?;
                }
            }
            ViewMut::Map(map) => {
                map.clear();
                for _ in 0..self.below(self.bytes.len())? {
                    let key = self.text()?;
                    self.value(map.fill(key), depth)?;
                }
            }
            ViewMut::Custom(custom) => match custom.state_mut() {
                Some(state) => self.value(state, depth)?,
                None => custom.apply(&parse_json(self.text()?.as_bytes())?.value, &ExactLinks(self.store))?,
            },
        }
        Ok(())
    }

    fn fields(&mut self, fields: &mut dyn Fields, depth: usize) -> Result {
        if fields.field(0).is_none() {
            self.take::<1>()?;
        }
        let mut index = 0;
        while let Some(field) = fields.field_mut(index) {
            self.value(field, depth)?;
            index += 1;
        }
        Ok(())
    }

    fn floats(&mut self, numbers: &mut [f32]) -> Result {
        numbers.iter_mut().try_for_each(|number| self.take().map(|bytes| *number = f32::from_le_bytes(bytes)))
    }

    fn integer(&mut self) -> Result<i128> {
        let [first] = self.take()?;
        let rest = if first < 0x80 { 0 } else { varint::read(&mut self.bytes).ok_or_else(damaged)? };
        let zigzag = i128::from(rest) << 7 | i128::from(first & 0x7f);
        Ok(zigzag >> 1 ^ -(zigzag & 1))
    }

    fn text(&mut self) -> Result<&'a str> {
        varint::read_run(&mut self.bytes).and_then(|bytes| str::from_utf8(bytes).ok()).ok_or_else(damaged)
    }

    fn below(&mut self, limit: usize) -> Result<usize> {
        let count = varint::read(&mut self.bytes).and_then(|count| usize::try_from(count).ok());
        count.filter(|&count| count < limit).ok_or_else(damaged)
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) = self.bytes.split_first_chunk().ok_or_else(damaged)?;
        self.bytes = rest;
        Ok(*first)
    }
}

fn damaged() -> Error {
    Error::new("the stored state is damaged, or comes from another build").with_fix("capture it again")
}
