//! JSON Schema (draft 7) from reflection, so that text editors complete and check files.

use super::{Field, Kind, Limits, NoLinks, TypeInfo, Variant, to_value};
use crate::data::{Map, Value};

/// The schema of a type. Structs and enums go into `definitions`, under their names, and are
/// referred to; put that map under `"definitions"` at the top of the schema file.
pub fn json_schema(info: &TypeInfo, definitions: &mut Map) -> Value {
    Writer { definitions }.schema(info, &Limits::NONE)
}

struct Writer<'a> {
    definitions: &'a mut Map,
}

impl Writer<'_> {
    fn schema(&mut self, info: &TypeInfo, limits: &Limits) -> Value {
        match info.kind {
            Kind::Bool => of_type("boolean", []),
            Kind::Int { min, max } => {
                // Only the ends that a person could run into.
                let near = |end: i128| (end.unsigned_abs() <= u32::MAX.into()).then_some(end as f64);
                let min = near(min).map_or(limits.min, |min| min.max(limits.min));
                let max = near(max).map_or(limits.max, |max| max.min(limits.max));
                number("integer", &Limits { min, max, ..*limits })
            }
            Kind::Float => number("number", limits),
            Kind::Text | Kind::AssetOrName(_) => of_type("string", []),
            Kind::Vector(count) => array(number("number", limits), count, count),
            Kind::Rotation => array(number("number", &Limits::NONE), 3, 3),
            Kind::Color => {
                let pattern = "^#?([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$";
                let hex = of_type("string", [("format", "color-hex".into()), ("pattern", pattern.into())]);
                any_of([hex, array(number("number", &Limits::NONE), 3, 4)])
            }
            Kind::Entity | Kind::Asset(_) => Value::map([("type", Value::list(["string", "null"]))]),
            Kind::Struct(fields) => {
                self.define(info, |this| this.object(fields, &to_value(&*(info.default)(), &NoLinks)))
            }
            Kind::Enum(variants) => self.define(info, |this| {
                any_of(variants.iter().flat_map(|variant| this.variant(variant)).collect::<Vec<_>>())
            }),
            Kind::Option(inner) => any_of([self.schema(inner(), limits), of_type("null", [])]),
            Kind::List(item) => of_type("array", [("items", self.schema(item(), limits))]),
            Kind::Array(item, count) => array(self.schema(item(), limits), count, count),
            Kind::Map(entry) => of_type("object", [("additionalProperties", self.schema(entry(), limits))]),
            Kind::Several(item) => {
                let one = self.schema(item(), limits);
                any_of([one.clone(), of_type("array", [("items", one)])])
            }
            Kind::Custom => Value::Map(Map::default()),
        }
    }

    fn define(&mut self, info: &TypeInfo, write: impl FnOnce(&mut Self) -> Value) -> Value {
        if !self.definitions.contains_key(info.name) {
            // Entered first, so that a type which contains itself finds it.
            self.definitions.insert(info.name.into(), Value::Null);
            self.definitions[info.name] = described(write(self), info.docs);
        }
        Value::map([("$ref", format!("#/definitions/{}", info.name).into())])
    }

    fn object(&mut self, fields: &[Field], defaults: &Value) -> Value {
        let mut properties = Map::default();
        for field in fields {
            let schema = self.field(field);
            let current = match defaults.get(field.name) {
                Some(default) => with(schema.clone(), "default", default.clone()),
                None => schema.clone(),
            };
            properties.insert(field.name.into(), current);
            for &former in field.former_names {
                let notice = format!("Now called `{}`.", field.name);
                properties.insert(former.into(), with(schema.clone(), "deprecationMessage", notice.into()));
            }
        }
        closed_object(properties.into())
    }

    fn field(&mut self, field: &Field) -> Value {
        let mut schema = self.schema((field.info)(), &field.limits);
        if schema.get("$ref").is_some() {
            // Draft 7 ignores whatever stands beside a `$ref`.
            schema = Value::map([("allOf", Value::list([schema]))]);
        }
        match field.unit {
            "" => described(schema, field.docs),
            unit => described(schema, format!("{} ({unit})", field.docs).trim_start()),
        }
    }

    /// Its name alone, and its name with data if it has any.
    fn variant(&mut self, variant: &Variant) -> Vec<Value> {
        let data = match variant.unnamed_field() {
            Some(field) => Some(self.field(field)),
            None => (!variant.fields.is_empty()).then(|| self.object(variant.fields, &Value::Null)),
        };
        let with_data = data.map(|data| {
            let schema = closed_object(Value::map([(variant.name, described(data, variant.docs))]));
            with(schema, "required", Value::list([variant.name]))
        });
        let name = described(Value::map([("const", variant.name.into())]), variant.docs);
        [name].into_iter().chain(with_data).collect()
    }
}

fn of_type<const N: usize>(name: &str, rest: [(&str, Value); N]) -> Value {
    Value::map([("type", name.into())].into_iter().chain(rest))
}

fn number(name: &str, limits: &Limits) -> Value {
    let lower = if limits.above_min { "exclusiveMinimum" } else { "minimum" };
    let ends = [(lower, limits.min), ("maximum", limits.max)].into_iter().filter(|(_, end)| end.is_finite());
    ends.fold(of_type(name, []), |schema, (key, end)| with(schema, key, end.into()))
}

fn array(items: Value, fewest: usize, most: usize) -> Value {
    of_type("array", [("items", items), ("minItems", fewest.into()), ("maxItems", most.into())])
}

fn closed_object(properties: Value) -> Value {
    of_type("object", [("properties", properties), ("additionalProperties", false.into())])
}

fn any_of(choices: impl IntoIterator<Item = Value>) -> Value {
    Value::map([("anyOf", Value::list(choices))])
}

fn described(schema: Value, docs: &str) -> Value {
    if docs.is_empty() { schema } else { with(schema, "description", docs.into()) }
}

fn with(mut schema: Value, key: &str, value: Value) -> Value {
    schema.as_map_mut().map(|map| map.insert(key.into(), value));
    schema
}
