//! Reflected values to Luau and back. This one conversion serves every component and function.

mod data;
mod read;

use wigeon_core::math::{Vec3, rotation_to_degrees};
use wigeon_core::reflect::{ExactLinks, Field, Fields, View};
use wigeon_core::{Error, Reflect, Result};

pub(crate) use self::data::{Exporter, Importer, Marks, Plain, VECTOR_KEY, push_data};
pub(crate) use self::read::{BYTES_PER_OPERATION, Pins, Reader};
use crate::limits::{DATA, DEPTH};
use crate::luau::{Item, Stack};

const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

/// Pushes a copy of `value`. A `frozen` one makes it an error to write to the copy by mistake.
#[inline]
pub(crate) fn push(stack: &mut Stack, value: &dyn Reflect, frozen: bool) {
    match plain(value) {
        Some(item) => stack.push(item),
        None => push_parts(stack, value, frozen),
    }
}

/// What a script sees of `value`, unless that is a table.
#[inline]
pub(crate) fn plain(value: &dyn Reflect) -> Option<Item<'_>> {
    Some(match value.view() {
        View::Bool(flag) => flag.into(),
        View::Int(number) => (number as f64).into(),
        View::F32(number) => f64::from(number).into(),
        View::F64(number) => number.into(),
        View::Text(text) => text.into(),
        View::Vector(&[x, y]) => Vec3::new(x, y, 0.0).into(),
        View::Vector(&[x, y, z]) => Vec3::new(x, y, z).into(),
        View::Rotation(rotation) => rotation_to_degrees(rotation).into(),
        View::Entity(entity) => entity.into(),
        View::Asset(asset) if asset.path().is_empty() => Item::Nil,
        View::Asset(asset) => asset.path().into(),
        View::Option(None) => Item::Nil,
        _ => return None,
    })
}

#[inline(never)]
fn push_parts(stack: &mut Stack, value: &dyn Reflect, frozen: bool) {
    match value.view() {
        View::Vector(numbers) => push_list(stack, numbers.iter().map(|it| it as &dyn Reflect), frozen),
        View::List(list) => push_list(stack, (0..list.count()).filter_map(|at| list.item(at)), frozen),
        View::Color(color) => {
            let channels = color.to_srgb();
            push_map(stack, CHANNELS.into_iter().zip(channels.iter().map(|it| it as &dyn Reflect)), frozen);
        }
        View::Struct(fields) => push_fields(stack, fields, value.info().fields(), frozen),
        View::Map(map) => push_map(stack, map.entries(), frozen),
        View::Enum(choice) => {
            let variant = &value.info().variants()[choice.variant()];
            let Some(first) = choice.field(0) else { return stack.push(variant.name) };
            let table = stack.push_table(0, 1);
            match variant.unnamed_field() {
                Some(_) => push(stack, first, frozen),
                None => push_fields(stack, choice, variant.fields, frozen),
            }
            stack.set_field(table, variant.name);
            stack.set_frozen(table, frozen);
        }
        View::Option(Some(inner)) => push(stack, inner, frozen),
        View::Custom(custom) => push_data(stack, &custom.to_value(&ExactLinks(None)), frozen),
        _ => unreachable!("`push` takes what has no parts"),
    }
}

fn push_list<'a>(stack: &mut Stack, items: impl Iterator<Item = &'a dyn Reflect>, frozen: bool) {
    let list = stack.push_table(items.size_hint().1.unwrap_or(0), 0);
    for (index, item) in items.enumerate() {
        push(stack, item, frozen);
        stack.set_item(list, index);
    }
    stack.set_frozen(list, frozen);
}

fn push_fields(stack: &mut Stack, source: &dyn Fields, fields: &[Field], frozen: bool) {
    push_map(
        stack,
        fields.iter().zip(0..).filter_map(|(field, at)| Some((field.name, source.field(at)?))),
        frozen,
    );
}

fn push_map<'a>(stack: &mut Stack, entries: impl Iterator<Item = (&'a str, &'a dyn Reflect)>, frozen: bool) {
    let table = stack.push_table(0, entries.size_hint().1.unwrap_or(0));
    for (key, entry) in entries {
        stack.push(key);
        push(stack, entry, frozen);
        stack.set(table);
    }
    stack.set_frozen(table, frozen);
}

#[cold]
pub(crate) fn expected(wanted: &str, found: Item) -> Error {
    Error::new(format_args!("expected {wanted}, but found {}", found.describe()))
}

/// How much has been copied out of Luau. A few tables that share their parts can stand for any amount.
#[derive(Default)]
struct Size(usize);

impl Size {
    #[inline]
    fn add(&mut self, item: Item, depth: usize) -> Result {
        self.0 += 32 + if let Item::Text(text) = item { text.len() } else { 0 };
        if self.0 > DATA || depth > DEPTH { Err(too_much(depth)) } else { Ok(()) }
    }
}

#[cold]
fn too_much(depth: usize) -> Error {
    match depth > DEPTH {
        true => {
            Error::new("tables are nested too deeply, or one contains itself").with_fix("flatten the data")
        }
        false => Error::new(format_args!("the data is larger than {} MiB", DATA >> 20)).with_fix("pass less"),
    }
}
