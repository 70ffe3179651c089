//! The JSON Schema of scene files, with which text editors complete and check them.

use wigeon_core::data::{Map, Value, parse_json};
use wigeon_core::reflect::json_schema;

use crate::Registry;

/// The JSON Schema (draft 7) of a scene file that may use these components.
pub fn scene_schema(registry: &Registry) -> Value {
    let mut definitions = Map::default();
    let components: Vec<_> =
        registry.iter().map(|known| (known.name(), json_schema(known.info(), &mut definitions))).collect();
    let or_removed = |(name, schema): &(&'static str, Value)| {
        let removed = Value::map([("type", "null".into()), ("description", "Removes the component.".into())]);
        (*name, Value::map([("anyOf", Value::list([schema.clone(), removed]))]))
    };
    let overrides: Vec<_> = components.iter().map(or_removed).collect();

    let mut schema = parse_json(include_bytes!("schema.json")).expect("the frame is valid JSON").value;
    let mut extend = |path: &str, entries: Value| {
        let path = path.parse().expect("the paths below are valid");
        let frame = schema.at_mut(&path).and_then(Value::as_map_mut).expect("the frame has these objects");
        frame.extend(entries.as_map().cloned().unwrap_or_default());
    };
    extend("properties.entities.items.properties.components.properties", Value::map(components));
    extend(
        "properties.entities.items.properties.overrides.additionalProperties.properties",
        Value::map(overrides),
    );
    extend("definitions", definitions.into());
    schema
}
