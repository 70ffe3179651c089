//! Work on a component's data that needs its type, but must keep what the type does not know.

use wigeon_core::Reflect;
use wigeon_core::data::{Map, Value};
use wigeon_core::reflect::{Field, Kind, Reference, TypeInfo, Variant, visit_references};

use crate::Registry;

/// The type of a component, or that of untyped data if this build does not know it.
pub(crate) fn info_of(registry: &Registry, component: &str) -> &'static TypeInfo {
    registry.get(component).map_or(Value::type_info(), |known| known.info())
}

/// Whether two names, either of which may be a former one, are of one component.
pub(crate) fn same_component(registry: &Registry, a: &str, b: &str) -> bool {
    a == b || registry.get(a).is_some_and(|known| registry.get(b) == Some(known))
}

/// Replaces each entity id in a component's data for which `new_id` gives another.
pub(crate) fn remap_entities(
    registry: &Registry,
    component: &str,
    value: &mut Value,
    mut new_id: impl FnMut(&str) -> Option<String>,
) {
    visit_references(value, info_of(registry, component), |reference, id, _| {
        if let Some(new) = (reference == Reference::Entity).then(|| new_id(id)).flatten() {
            *id = new;
        }
    });
}

/// What lies under `key` in the object for a `kind`, and the present name of that key.
pub(crate) fn kind_under(kind: Kind, key: &str) -> Option<(Kind, &str)> {
    match kind {
        Kind::Option(inner) => kind_under(inner().kind, key),
        Kind::Several(item) => match kind_under(item().kind, key)? {
            // These maps are laid over each other key by key, as a struct is.
            (Kind::Map(_), name) => Some((Kind::Struct(&[]), name)),
            under => Some(under),
        },
        Kind::Map(entry) => Some((entry().kind, key)),
        Kind::Struct(fields) => {
            let field = &fields[Field::find(fields, key).ok()?];
            Some(((field.info)().kind, field.name))
        }
        Kind::Enum(variants) => {
            let variant = &variants[Variant::find(variants, key).ok()?];
            let unnamed = variant.unnamed_field().map(|field| (field.info)().kind);
            Some((unnamed.unwrap_or(Kind::Struct(variant.fields)), variant.name))
        }
        _ => None,
    }
}

/// Lays `value` over the component of that name in `components`, adding it if need be.
pub(crate) fn overlay_component(registry: &Registry, components: &mut Map, component: &str, value: Value) {
    let Some((_, base)) = components.iter_mut().find(|(name, _)| same_component(registry, name, component))
    else {
        components.insert(component.to_owned(), value);
        return;
    };
    match info_of(registry, component).kind {
        // With no type to go by, an object is taken for a struct, and its fields for single values.
        Kind::Custom => overlay(Kind::Struct(&[]), base, value),
        kind => overlay(kind, base, value),
    }
}

/// Makes `base` the data that has the effect of applying it and then `over`.
fn overlay(kind: Kind, base: &mut Value, over: Value) {
    let present = |key: &str| kind_under(kind, key).map_or(key, |(_, name)| name).to_owned();
    let has_variant =
        |map: &Map, name: &str| map.len() == 1 && map.keys().all(|key| present(key) == present(name));
    match (kind, base, over) {
        (Kind::Option(inner), base, over) => overlay(inner().kind, base, over),
        (Kind::Several(_), Value::List(items), over @ Value::Map(_)) if !items.is_empty() => {
            overlay(kind, &mut items[0], over)
        }
        (Kind::Enum(_), Value::Map(base), Value::Text(name)) if has_variant(base, &name) => {}
        (Kind::Struct(_) | Kind::Several(_) | Kind::Enum(_), Value::Map(base), Value::Map(over))
            if !matches!(kind, Kind::Enum(_)) || over.keys().all(|name| has_variant(base, name)) =>
        {
            for (key, value) in over {
                let name = present(&key);
                match base.iter_mut().find(|(other, _)| present(other) == name) {
                    Some((_, slot)) => {
                        overlay(kind_under(kind, &key).map_or(Kind::Custom, |under| under.0), slot, value)
                    }
                    None => _ = base.insert(key, value),
                }
            }
        }
        (_, base, over) => *base = over,
    }
}
