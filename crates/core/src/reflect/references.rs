//! Finds the references in data, for checking, pasting and moving, without building the value.

use super::{Field, Kind, Reflect, TypeInfo, Variant};
use crate::data::{FieldPath, Step, Value};

/// `{ "$entity": "duck" }` refers to an entity where no type says that `"duck"` would.
pub const ENTITY_KEY: &str = "$entity";

/// `{ "$asset": "duck.png" }` refers to an asset where no type says that `"duck.png"` would.
pub const ASSET_KEY: &str = "$asset";

/// What a name in some data refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// An entity, by id.
    Entity,
    /// An asset, by path. Has the name of the kind it must be, if the type says.
    Asset(Option<&'static str>),
}

/// Whether the text of a [`Kind::AssetOrName`] is a path: that of a part, or of a JSON file. Names
/// such as `mixamo.com` and `Walk.001` are not.
pub fn is_asset_path(text: &str) -> bool {
    let has_part = text.split_once('#').is_some_and(|(file, _)| file.contains('.'));
    has_part || text.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("json"))
}

/// Calls `visit` with each reference in `value`, its name and the path to that name.
///
/// For data of unknown type, pass `Value::type_info()`. In that, and in any part that does not fit
/// its type, only references marked with [`ENTITY_KEY`] or [`ASSET_KEY`] are found.
pub fn visit_references(
    value: &mut Value,
    info: &TypeInfo,
    mut visit: impl FnMut(Reference, &mut String, &FieldPath),
) {
    Walk { path: FieldPath::new(), visit: &mut visit }.value(value, info.kind);
}

struct Walk<'a> {
    path: FieldPath,
    visit: &'a mut dyn FnMut(Reference, &mut String, &FieldPath),
}

impl Walk<'_> {
    fn value(&mut self, value: &mut Value, kind: Kind) {
        match (value, kind) {
            (value, Kind::Option(inner)) => self.value(value, inner().kind),
            (value @ Value::Map(_), Kind::Several(item)) => self.value(value, item().kind),
            (Value::Text(name), _) if name.is_empty() => {}
            (Value::Text(id), Kind::Entity) => (self.visit)(Reference::Entity, id, &self.path),
            (Value::Text(path), Kind::Asset(name)) => {
                (self.visit)(Reference::Asset(Some(name).filter(|name| !name.is_empty())), path, &self.path);
            }
            (Value::Text(path), Kind::AssetOrName(name)) if is_asset_path(path) => {
                (self.visit)(Reference::Asset(Some(name)), path, &self.path);
            }
            (Value::List(items), _) => {
                let item_kind = match kind {
                    Kind::List(item) | Kind::Array(item, _) | Kind::Several(item) => item().kind,
                    _ => Kind::Custom,
                };
                for (index, item) in items.iter_mut().enumerate() {
                    self.part(index, item, item_kind);
                }
            }
            (Value::Map(map), _) => {
                for (key, entry) in map {
                    self.part(key.as_str(), entry, kind_under(kind, key));
                }
            }
            _ => {}
        }
    }

    fn part(&mut self, step: impl Into<Step>, value: &mut Value, kind: Kind) {
        if matches!(value, Value::Text(_) | Value::List(_) | Value::Map(_)) {
            self.path.push(step);
            self.value(value, kind);
            self.path.pop();
        }
    }
}

/// The kind of the entry under `key`, in a map that stands for a `kind`.
fn kind_under(kind: Kind, key: &str) -> Kind {
    let info = match (kind, key) {
        (Kind::Asset(_), ASSET_KEY) => return kind,
        (_, ASSET_KEY) => return Kind::Asset(""),
        (_, ENTITY_KEY) => return Kind::Entity,
        (Kind::Map(entry), _) => Some(entry),
        (Kind::Struct(fields), _) => Field::find(fields, key).ok().map(|index| fields[index].info),
        (Kind::Enum(variants), _) => match Variant::find(variants, key).map(|index| &variants[index]) {
            Ok(variant) if variant.unnamed_field().is_none() => return Kind::Struct(variant.fields),
            Ok(variant) => variant.unnamed_field().map(|field| field.info),
            Err(_) => None,
        },
        _ => None,
    };
    info.unwrap_or(Value::type_info)().kind
}
