//! Writes data from a file into a typed value.

use super::references::{ASSET_KEY, ENTITY_KEY};
use super::{Field, Fields, Kind, Limits, Links, Reflect, Variant, Variants, ViewMut};
use crate::data::{FieldPath, Step, Value};
use crate::math::{Vec3, rotation_from_degrees};
use crate::{Color, Entity, Error, Result};

/// A part of some data that does not fit its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Where it is, from the top of the data.
    pub path: FieldPath,
    /// Its cause and fix.
    pub error: Error,
    /// Whether it is only a field that the type lacks, as data from another build may have.
    pub is_unknown_field: bool,
}

impl From<Problem> for Error {
    fn from(Problem { mut path, error, is_unknown_field }: Problem) -> Self {
        if is_unknown_field {
            // The cause names it already.
            path.pop();
        }
        if path.is_empty() { error } else { error.about(path) }
    }
}

/// A `T` with the fields that `value` gives, and defaults for the rest.
pub fn from_value<T: Reflect + Default>(value: &Value, links: &dyn Links) -> Result<T, Vec<Problem>> {
    let mut target = T::default();
    apply(&mut target, value, links).map(|()| target)
}

/// Sets the fields that `value` gives and leaves the rest. Lists and maps are replaced whole.
///
/// It goes on past a part that does not fit, so all that does fit is set and all problems are listed.
pub fn apply(target: &mut dyn Reflect, value: &Value, links: &dyn Links) -> Result<(), Vec<Problem>> {
    apply_to_field(target, &Limits::NONE, value, links)
}

/// [`apply`] for a `target` that is a field with these `limits`.
pub fn apply_to_field(
    target: &mut dyn Reflect,
    limits: &Limits,
    value: &Value,
    links: &dyn Links,
) -> Result<(), Vec<Problem>> {
    let mut applier = Applier { links, problems: Vec::new() };
    applier.apply(target, limits, value);
    if applier.problems.is_empty() { Ok(()) } else { Err(applier.problems) }
}

struct Applier<'a> {
    links: &'a dyn Links,
    problems: Vec<Problem>,
}

impl Applier<'_> {
    fn apply(&mut self, target: &mut dyn Reflect, limits: &Limits, value: &Value) {
        if let Err(error) = self.try_apply(target, limits, value) {
            self.report(error, false);
        }
    }

    fn try_apply(&mut self, target: &mut dyn Reflect, limits: &Limits, value: &Value) -> Result {
        let info = target.info();
        match target.view_mut() {
            ViewMut::Bool(flag) => *flag = value.as_bool().ok_or_else(|| mismatch("true or false", value))?,
            ViewMut::Int(integer) => integer.set(whole_number(value, limits)?)?,
            ViewMut::F32(slot) => *slot = single(value, limits)?,
            ViewMut::F64(slot) => *slot = double(value, limits)?,
            ViewMut::Text(text) => value.as_str().ok_or_else(|| mismatch("text", value))?.clone_into(text),
            ViewMut::Vector(slots) => {
                slots.copy_from_slice(&numbers(value, slots.len(), limits)?[..slots.len()])
            }
            ViewMut::Rotation(rotation) => {
                *rotation = rotation_from_degrees(Vec3::from_slice(&numbers(value, 3, &Limits::NONE)?));
            }
            ViewMut::Color(slot) => *slot = color(value)?,
            ViewMut::Entity(entity) => {
                let id = reference(value, ENTITY_KEY, "an entity's id")?;
                *entity = if id.is_empty() { Entity::NONE } else { self.links.entity(id)? };
            }
            ViewMut::Asset(asset) => {
                asset.set_path(reference(value, ASSET_KEY, "an asset's path")?, self.links.assets())?;
            }
            ViewMut::Struct(fields) => self.fields(fields, info.fields(), value)?,
            ViewMut::Enum(choice) => self.variant(choice, info.variants(), value)?,
            ViewMut::Option(option) if value.is_null() => option.clear(),
            ViewMut::Option(option) => {
                let was_empty = option.get_mut().is_none();
                self.try_apply(option.fill(), limits, value).inspect_err(|_| {
                    if was_empty {
                        option.clear();
                    }
                })?;
            }
            ViewMut::List(list) => {
                let items = value.as_list().ok_or_else(|| mismatch("a list", value))?;
                list.reset(items.len())?;
                for (index, item) in items.iter().enumerate() {
                    let Some(slot) = list.item_mut(index) else { break };
                    self.under(index, |this| this.apply(slot, limits, item));
                }
            }
            ViewMut::Map(map) => {
                let entries = value.as_map().ok_or_else(|| mismatch("an object", value))?;
                map.clear();
                for (key, entry) in entries {
                    self.under(key.as_str(), |this| this.apply(map.fill(key), limits, entry));
                }
            }
            ViewMut::Custom(custom) => match (info.kind, custom.state_mut()) {
                (Kind::Several(_), Some(list)) => self.several(list, limits, value)?,
                _ => custom.apply(value, self.links)?,
            },
        }
        Ok(())
    }

    fn several(&mut self, list: &mut dyn Reflect, limits: &Limits, value: &Value) -> Result {
        match (list.view_mut(), value) {
            (_, Value::List(_)) => self.try_apply(list, limits, value),
            (ViewMut::List(items), Value::Map(_)) => {
                if items.item_mut(0).is_none() {
                    items.reset(1)?;
                }
                items.item_mut(0).map_or(Ok(()), |first| self.try_apply(first, limits, value))
            }
            _ => Err(expected("an object or a list", value).with_fix("write it as { \"field\": value }")),
        }
    }

    fn fields(&mut self, target: &mut dyn Fields, fields: &[Field], value: &Value) -> Result {
        let entries = value.as_map().ok_or_else(|| mismatch("an object", value))?;
        for (name, entry) in entries {
            self.under(name.as_str(), |this| match Field::find(fields, name) {
                Ok(index) if fields[index].name != name && entries.contains_key(fields[index].name) => {
                    let cause =
                        format!("this is a former name of `{}`, which is given too", fields[index].name);
                    this.report(Error::new(cause).with_fix("keep one of the two"), false);
                }
                Ok(index) => this.field(target, index, &fields[index], entry),
                Err(error) => this.report(error, true),
            });
        }
        Ok(())
    }

    fn field(&mut self, target: &mut dyn Fields, index: usize, field: &Field, value: &Value) {
        if let Some(slot) = target.field_mut(index) {
            self.apply(slot, &field.limits, value);
        }
    }

    fn variant(&mut self, target: &mut dyn Variants, variants: &[Variant], value: &Value) -> Result {
        let (name, data) =
            match (value, value.as_map().and_then(|map| map.first().filter(|_| map.len() == 1))) {
                (Value::Text(name), _) => (name, None),
                (_, Some((name, data))) => (name, Some(data)),
                _ => {
                    let names: Vec<&str> = variants.iter().map(|variant| variant.name).take(16).collect();
                    return Err(expected("one choice", value)
                        .with_fix(format!("use one of `{}`", names.join("`, `"))));
                }
            };
        let index = Variant::find(variants, name)?;
        if target.variant() != index {
            target.set_variant(index);
        }
        let variant = &variants[index];
        if let Some(data) = data {
            self.under(name.as_str(), |this| match variant.unnamed_field() {
                Some(field) => this.field(target, 0, field, data),
                None => this
                    .fields(target, variant.fields, data)
                    .unwrap_or_else(|error| this.report(error, false)),
            });
        }
        Ok(())
    }

    /// Runs `work` on the part at `step`. Paths are built on the way out, so good data allocates none.
    fn under(&mut self, step: impl Into<Step> + Copy, work: impl FnOnce(&mut Self)) {
        let before = self.problems.len();
        work(self);
        self.problems[before..].iter_mut().for_each(|problem| problem.path.prepend(step));
    }

    fn report(&mut self, error: Error, is_unknown_field: bool) {
        self.problems.push(Problem { path: FieldPath::new(), error, is_unknown_field });
    }
}

fn expected(wanted: &str, found: &Value) -> Error {
    Error::new(format_args!("expected {wanted}, but found {}", found.describe()))
}

pub(super) fn mismatch(wanted: &str, found: &Value) -> Error {
    let is_quoted_literal = |text: &str| text.trim().parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    expected(wanted, found).with_fix(match found {
        Value::Text(text) if is_quoted_literal(text) => "remove the quotes",
        Value::Int(_) | Value::Float(_) | Value::Bool(_) if wanted == "text" => "put it in quotes",
        _ => "change it, or leave it out for the default",
    })
}

fn whole_number(value: &Value, limits: &Limits) -> Result<i128> {
    // The upper half of `u64` is written as text, since a `Value` cannot hold it.
    let huge = || value.as_str()?.parse().ok().filter(|&number: &i128| number > i64::MAX.into());
    let number =
        value.as_i64().map(i128::from).or_else(huge).ok_or_else(|| mismatch("a whole number", value))?;
    limits.check(number as f64).map(|()| number)
}

fn double(value: &Value, limits: &Limits) -> Result<f64> {
    let number = value.as_f64().ok_or_else(|| mismatch("a number", value))?;
    limits.check(number).map(|()| number)
}

fn single(value: &Value, limits: &Limits) -> Result<f32> {
    let number = double(value, limits)? as f32;
    if number.is_infinite() {
        return Err(Error::new(format_args!("{value} is too large")).with_fix("stay below 3e38"));
    }
    // Rounding can turn a tiny number into a zero that the limits refuse.
    limits.check(number.into()).map(|()| number)
}

/// A list of `count` numbers, at most four. The rest of the result is ones.
fn numbers(value: &Value, count: usize, limits: &Limits) -> Result<[f32; 4]> {
    let items = value.as_list().filter(|items| items.len() == count).ok_or_else(|| {
        expected(&format!("a list of {count} numbers"), value)
            .with_fix(format_args!("write it as [{}]", ["x", "y", "z", "w"][..count].join(", ")))
    })?;
    let mut numbers = [1.0; 4];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = single(item, limits)?;
    }
    Ok(numbers)
}

fn color(value: &Value) -> Result<Color> {
    /// Leaves room for glowing colours, but not for channels typed on a scale of 255.
    const CHANNEL: Limits = Limits { min: 0.0, above_min: false, max: 8.0 };
    const FIX: &str = "write it as \"#rrggbb\", or as [r, g, b] where 1 is full brightness";
    match value {
        Value::Text(text) => Color::parse(text),
        Value::List(items) if matches!(items.len(), 3 | 4) => {
            let channels = numbers(value, items.len(), &CHANNEL).map_err(|error| error.with_fix(FIX))?;
            Limits { max: 1.0, ..CHANNEL }.check(channels[3].into()).map_err(|error| error.about("alpha"))?;
            Ok(Color::from_srgb(channels))
        }
        _ => Err(expected("a colour", value).with_fix(FIX)),
    }
}

/// The name in a reference, which is empty for none.
fn reference<'a>(value: &'a Value, key: &str, wanted: &str) -> Result<&'a str> {
    match value.get(key).unwrap_or(value) {
        Value::Null => Ok(""),
        Value::Text(name) => Ok(name),
        _ => Err(mismatch(wanted, value)),
    }
}
