//! Finds a part of a live value by path. The path is the one that leads to it in a file
//! (`shape.circle.radius`), and goes on into vectors (`position.x`) and colours (`color.a`, linear).

use super::{Field, Reflect, TypeInfo, Variant, View, ViewMut};
use crate::data::{FieldPath, Step};
use crate::{Error, Result};

/// The part of `value` at `path`.
pub fn field<'a>(mut value: &'a dyn Reflect, path: &FieldPath) -> Result<&'a dyn Reflect> {
    let mut steps = path.steps();
    while !steps.is_empty() {
        let part = choose(value, &mut steps).map_err(|error| error.about(path))?;
        value = part_of(value, part).ok_or_else(|| absent(path))?;
    }
    Ok(value)
}

/// The part of `value` at `path`.
pub fn field_mut<'a>(mut value: &'a mut dyn Reflect, path: &FieldPath) -> Result<&'a mut dyn Reflect> {
    let mut steps = path.steps();
    while !steps.is_empty() {
        let part = choose(value, &mut steps).map_err(|error| error.about(path))?;
        value = part_of_mut(value, part).ok_or_else(|| absent(path))?;
    }
    Ok(value)
}

#[derive(Clone, Copy)]
enum Part<'a> {
    At(usize),
    Named(&'a str),
}

/// Takes as many of `steps` as it needs to pick one of the parts of `value`.
fn choose<'a>(value: &dyn Reflect, steps: &mut &'a [Step]) -> Result<Part<'a>> {
    let info = value.info();
    let channel = |names: &[&str], key: &str| {
        let index = names.iter().position(|&name| name == key);
        index.ok_or_else(|| Error::unknown("field", key, names.iter().copied()))
    };
    let view = value.view();
    if let View::Option(_) = view {
        return Ok(Part::At(0));
    }
    let index = match (view, steps.split_off_first()) {
        (View::List(_) | View::Vector(_), Some(Step::Index(index))) => *index,
        (View::Map(_), Some(Step::Key(key))) => return Ok(Part::Named(key)),
        (View::Vector(numbers), Some(Step::Key(key))) => {
            channel(&["x", "y", "z", "w"][..numbers.len()], key)?
        }
        (View::Color(_), Some(Step::Key(key))) => channel(&["r", "g", "b", "a"], key)?,
        (View::Struct(_), Some(Step::Key(key))) => Field::find(info.fields(), key)?,
        (View::Enum(choice), Some(Step::Key(key))) => {
            let variant = &info.variants()[choice.variant()];
            if Variant::find(info.variants(), key)? != choice.variant() {
                return Err(Error::new(format_args!("it is `{}` now, not `{key}`", variant.name)));
            }
            if variant.unnamed_field().is_some() {
                return Ok(Part::At(0));
            }
            let Some(Step::Key(key)) = steps.split_off_first() else { return Err(no_such_part(info)) };
            Field::find(variant.fields, key)?
        }
        _ => return Err(no_such_part(info)),
    };
    Ok(Part::At(index))
}

fn part_of<'a>(value: &'a dyn Reflect, part: Part) -> Option<&'a dyn Reflect> {
    match (value.view(), part) {
        (View::Vector(numbers), Part::At(index)) => Some(numbers.get(index)?),
        (View::Color(_), Part::At(index)) => {
            let channels: &[f32; 4] = bytemuck::cast_ref(value.downcast_ref::<crate::Color>()?);
            Some(channels.get(index)?)
        }
        (View::Struct(fields), Part::At(index)) => fields.field(index),
        (View::Enum(choice), Part::At(index)) => choice.field(index),
        (View::Option(option), _) => option,
        (View::List(list), Part::At(index)) => list.item(index),
        (View::Map(map), Part::Named(key)) => map.entry(key),
        _ => None,
    }
}

fn part_of_mut<'a>(value: &'a mut dyn Reflect, part: Part) -> Option<&'a mut dyn Reflect> {
    match (value.view_mut(), part) {
        (ViewMut::Vector(numbers), Part::At(index)) => Some(numbers.get_mut(index)?),
        (ViewMut::Color(color), Part::At(index)) => {
            Some(bytemuck::cast_mut::<_, [f32; 4]>(color).get_mut(index)?)
        }
        (ViewMut::Struct(fields), Part::At(index)) => fields.field_mut(index),
        (ViewMut::Enum(choice), Part::At(index)) => choice.field_mut(index),
        (ViewMut::Option(option), _) => option.get_mut(),
        (ViewMut::List(list), Part::At(index)) => list.item_mut(index),
        (ViewMut::Map(map), Part::Named(key)) => map.entry_mut(key),
        _ => None,
    }
}

fn no_such_part(info: &TypeInfo) -> Error {
    Error::new(format_args!("a `{}` has no such part", info.name)).with_fix("check the path")
}

fn absent(path: &FieldPath) -> Error {
    Error::new("nothing is there now").about(path)
}
