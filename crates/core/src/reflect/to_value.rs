//! Turns a typed value into data for a file.

use super::{Field, Fields, Links, Reflect, View};
use crate::Color;
use crate::data::Value;
use crate::math::rotation_to_degrees;

/// The data that [`apply`](super::apply) turns back into `source`.
pub fn to_value(source: &dyn Reflect, links: &dyn Links) -> Value {
    match source.view() {
        View::Bool(flag) => flag.into(),
        View::Int(number) => i64::try_from(number).map_or_else(|_| number.to_string().into(), Value::Int),
        View::F32(number) => number.into(),
        View::F64(number) => number.into(),
        View::Text(text) => text.into(),
        View::Vector(numbers) => Value::list(numbers.iter().copied()),
        View::Rotation(rotation) => Value::list(rotation_to_degrees(rotation).to_array()),
        View::Color(color) => color_value(color),
        View::Entity(entity) if entity.is_none() => Value::Null,
        View::Entity(entity) => links.entity_id(entity).map_or(Value::Null, Value::Text),
        View::Asset(asset) if asset.path().is_empty() => Value::Null,
        View::Asset(asset) => asset.path().into(),
        View::Struct(fields) => fields_value(fields, source.info().fields(), links),
        View::Enum(choice) => {
            let variant = &source.info().variants()[choice.variant()];
            let data = match choice.field(0) {
                None => return variant.name.into(),
                Some(only) if variant.unnamed_field().is_some() => to_value(only, links),
                Some(_) => fields_value(choice, variant.fields, links),
            };
            Value::map([(variant.name, data)])
        }
        View::Option(option) => option.map_or(Value::Null, |inner| to_value(inner, links)),
        View::List(list) => Value::list((0..).map_while(|index| Some(to_value(list.item(index)?, links)))),
        View::Map(map) => Value::map(map.entries().map(|(key, entry)| (key, to_value(entry, links)))),
        View::Custom(custom) => custom.to_value(links),
    }
}

/// [`to_value`] without the fields of a struct that are at their defaults.
pub fn to_sparse_value(source: &dyn Reflect, links: &dyn Links) -> Value {
    let mut value = to_value(source, links);
    if let (View::Struct(_), Value::Map(fields)) = (source.view(), &mut value) {
        let defaults = to_value(&*(source.info().default)(), links);
        fields.retain(|name, field| defaults.get(name) != Some(field));
    }
    value
}

fn fields_value(source: &dyn Fields, fields: &[Field], links: &dyn Links) -> Value {
    let entry = |(index, field): (usize, &Field)| Some((field.name, to_value(source.field(index)?, links)));
    Value::map(fields.iter().enumerate().filter_map(entry))
}

/// Hex where that is exact, and numbers otherwise.
fn color_value(color: Color) -> Value {
    match color.to_srgb8() {
        bytes if Color::from_srgb8(bytes) != color => Value::list(color.to_srgb()),
        [r, g, b, 0xff] => format!("#{r:02x}{g:02x}{b:02x}").into(),
        [r, g, b, a] => format!("#{r:02x}{g:02x}{b:02x}{a:02x}").into(),
    }
}
