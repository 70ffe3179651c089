//! Edits to what an entity has: in its own entry, or as an override if it is in a prefab.

use wigeon_core::data::{FieldPath, Map, Step, Value};
use wigeon_core::reflect::{self, Kind, NoLinks, to_value};
use wigeon_core::{Error, Result};

use super::Transaction;
use crate::Registry;
use crate::check::AnyEntity;
use crate::document::within;
use crate::fault::about_entity;
use crate::prefab::{info_of, kind_under, same_component};

impl Transaction<'_, '_> {
    pub(super) fn set_field(&mut self, id: &str, field: &FieldPath, value: Value) -> Result<()> {
        let (registry, (component, steps)) = (self.library.registry, split(field)?);
        let info = info_of(registry, component);
        let present = self.component(id, component)?.ok_or_else(|| lacks(id, component))?;
        let steps = &*as_written(steps, info.kind, &present);

        // A struct is written field by field, but a list, vector, map or enum only as a whole.
        let (mut kind, mut names) = (info.kind, Vec::new());
        let (mut whole, mut default) = (Some(&present), Some(to_value(&*(info.default)(), &NoLinks)));
        while let Some(Step::Key(key)) = steps.get(names.len()) {
            let is_untyped_component =
                names.is_empty() && matches!(kind, Kind::Custom) && present.as_map().is_some();
            if !matches!(kind, Kind::Struct(_) | Kind::Several(_)) && !is_untyped_component {
                break;
            }
            let (inner, name) = kind_under(kind, key).unwrap_or((Kind::Custom, key));
            whole = whole.and_then(Value::as_map).and_then(|map| Some(&map[position(map, kind, name)?]));
            default = default.and_then(|default| default.get(name).cloned());
            names.push((kind, name));
            kind = inner;
        }
        let is_new = whole.is_none();
        let mut whole = whole.cloned().or(default).unwrap_or_default();
        let no_such_part =
            || Error::new("there is no such part").with_fix("check the path, or set the whole value");
        *part(&mut whole, &steps[names.len()..])
            .ok_or_else(|| about_entity(no_such_part().about(field), id))? = value;

        let alone = names.iter().rev().fold(whole.clone(), |inner, &(_, name)| Value::map([(name, inner)]));
        check_data(registry, component, &alone, is_new).map_err(|error| about_entity(error, id))?;
        self.change(id, |layer| {
            let data = layer.entry(key_of(registry, layer, component)).or_default();
            *names.iter().fold(data, |data, &(kind, name)| field_of(data, kind, name)) = whole;
            Ok(())
        })
    }

    pub(super) fn reset_field(&mut self, id: &str, field: &FieldPath) -> Result<()> {
        let (registry, (component, steps)) = (self.library.registry, split(field)?);
        let (is_own, is_inherited) = (self.document.node(id).is_some(), self.is_inherited(id, component)?);
        self.change(id, |layer| {
            let key = key_of(registry, layer, component);
            let Some(data) = layer.get_mut(&key) else { return Ok(()) };
            if steps.is_empty() || !data.is_null() {
                let kind = info_of(registry, component).kind;
                let steps = as_written(steps, kind, data);
                reset(data, kind, &steps).map_err(|error| error.about(field))?;
            }
            let needs_no_mention = is_inherited || is_own && component == "Transform";
            if needs_no_mention && data.as_map().is_some_and(Map::is_empty) {
                layer.shift_remove(&key);
            }
            Ok(())
        })
    }

    pub(super) fn add_component(&mut self, id: &str, component: &str, value: Value) -> Result<()> {
        let registry = self.library.registry;
        let component = registry.find(component)?.name();
        if self.component(id, component)?.is_some() {
            let error =
                Error::new(format!("it has a `{component}` already")).with_fix("set that one's fields");
            return Err(about_entity(error, id));
        }
        let default = || reflect::to_sparse_value(&*(info_of(registry, component).default)(), &NoLinks);
        let value = if value.is_null() { default() } else { value };
        check_data(registry, component, &value, true).map_err(|error| about_entity(error, id))?;
        self.change(id, |layer| {
            layer.insert(key_of(registry, layer, component), value);
            Ok(())
        })
    }

    pub(super) fn remove_component(&mut self, id: &str, component: &str) -> Result<()> {
        if component == "Transform" {
            return Err(Error::new("every entity has a `Transform`").with_fix("reset its fields instead"));
        }
        self.component(id, component)?.ok_or_else(|| lacks(id, component))?;
        let (registry, is_inherited) = (self.library.registry, self.is_inherited(id, component)?);
        self.change(id, |layer| {
            let key = key_of(registry, layer, component);
            _ = if is_inherited { layer.insert(key, Value::Null) } else { layer.shift_remove(&key) };
            Ok(())
        })
    }

    /// Sets `name` or `enabled`.
    pub(super) fn set_label(&mut self, id: &str, key: &str, value: Value) -> Result<()> {
        let mut entry = self.document.resolve(id, self.library)?;
        if self.document.node(id).is_none() {
            return self.change(id, |layer| {
                layer.insert(key.into(), value);
                Ok(())
            });
        }
        match value {
            Value::Text(name) => entry.name = Some(name),
            enabled => entry.enabled = enabled == Value::Bool(true),
        }
        self.replace(entry)
    }

    /// Changes what this scene says about an entity: its components, or the overrides for it.
    pub(super) fn change(&mut self, id: &str, change: impl FnOnce(&mut Map) -> Result<()>) -> Result<()> {
        let holder = self.document.holder(id).ok_or_else(|| self.document.unknown_entity(id))?;
        let mut entry = self.document.entry(holder).clone();
        match within(id, &entry.id) {
            None => change(&mut entry.components),
            Some(target) => {
                let mut layer = entry
                    .overrides
                    .shift_remove(target)
                    .and_then(|old| old.as_map().cloned())
                    .unwrap_or_default();
                change(&mut layer).map(|()| {
                    entry.overrides.extend((!layer.is_empty()).then(|| (target.into(), layer.into())))
                })
            }
        }
        .map_err(|error| about_entity(error, id))?;
        self.replace(entry)
    }

    /// The data of an entity's component, with any prefab and overrides merged.
    pub(super) fn component(&mut self, id: &str, component: &str) -> Result<Option<Value>> {
        let mut components = self.document.resolve(id, self.library)?.components;
        let data = components.swap_remove(&key_of(self.library.registry, &components, component));
        Ok(data.or_else(|| (component == "Transform").then(|| Map::default().into())))
    }

    /// Whether an entity would have a component without this scene's overrides for it.
    fn is_inherited(&mut self, id: &str, component: &str) -> Result<bool> {
        if self.document.node(id).is_some() {
            return Ok(false);
        }
        let first = self.undo.len();
        self.change(id, |layer| {
            layer.clear();
            Ok(())
        })?;
        let inherited = self.component(id, component);
        self.document.rewind(self.undo.split_off(first));
        Ok(inherited?.is_some())
    }
}

fn split(field: &FieldPath) -> Result<(&str, &[Step])> {
    match field.steps() {
        [Step::Key(component), steps @ ..] => Ok((component, steps)),
        _ => {
            Err(Error::new(format!("`{field}` names no component")).with_fix("write it like `Sprite.color`"))
        }
    }
}

/// Of [`Kind::Several`], a file has an object or a list. Either way a path may give `[0]` or leave it out.
fn as_written(steps: &[Step], kind: Kind, data: &Value) -> Vec<Step> {
    match (kind, steps, data) {
        (Kind::Several(_), [Step::Key(_), ..], Value::List(_)) => [&[Step::Index(0)], steps].concat(),
        (Kind::Several(_), [Step::Index(0), rest @ ..], Value::Map(_)) => rest.to_vec(),
        _ => steps.to_vec(),
    }
}

fn lacks(id: &str, component: &str) -> Error {
    about_entity(Error::new(format!("it has no `{component}`")).with_fix("add the component first"), id)
}

/// The key that `components` has for a component, which may be a former name, or else its name.
fn key_of(registry: &Registry, components: &Map, component: &str) -> String {
    components
        .keys()
        .map(String::as_str)
        .find(|key| same_component(registry, key, component))
        .unwrap_or(component)
        .into()
}

/// Where the object for a `kind` has the field `name`, under that name or a former one.
fn position(map: &Map, kind: Kind, name: &str) -> Option<usize> {
    let present = |key| kind_under(kind, key).map_or(key, |(_, name)| name);
    map.keys().position(|key| present(key) == present(name))
}

/// A field of a struct's data, added if it is absent.
fn field_of<'v>(data: &'v mut Value, kind: Kind, name: &str) -> &'v mut Value {
    let Value::Map(map) = data else {
        *data = Map::default().into();
        return field_of(data, kind, name);
    };
    let at = position(map, kind, name).unwrap_or_else(|| map.insert_full(name.into(), Value::Null).0);
    &mut map[at]
}

/// A part of a value that is written whole. Objects gain the keys that they lack.
fn part<'v>(whole: &'v mut Value, steps: &[Step]) -> Option<&'v mut Value> {
    steps.iter().try_fold(whole, |value, step| {
        // An enum's variant that has all its defaults is written as its name alone.
        if matches!(step, Step::Key(key) if value.is_null() || value.as_str() == Some(key)) {
            *value = Map::default().into();
        }
        match (value, step) {
            (Value::Map(map), Step::Key(key)) => Some(map.entry(key.clone()).or_default()),
            (Value::List(items), Step::Index(index)) => items.get_mut(*index),
            (Value::List(items), Step::Key(key)) => {
                items.get_mut(["x", "y", "z", "w"].iter().position(|axis| axis == key)?)
            }
            _ => None,
        }
    })
}

fn reset(data: &mut Value, kind: Kind, steps: &[Step]) -> Result<()> {
    match (data, steps, kind) {
        (data, [], _) => *data = Map::default().into(),
        (Value::List(items), [Step::Index(index), rest @ ..], Kind::Several(_)) if *index < items.len() => {
            reset(&mut items[*index], kind, rest)?
        }
        (Value::Map(map), [Step::Key(key), rest @ ..], Kind::Struct(_) | Kind::Several(_) | Kind::Custom) => {
            match position(map, kind, key) {
                Some(at) if rest.is_empty() => _ = map.shift_remove_index(at),
                Some(at) => {
                    reset(&mut map[at], kind_under(kind, key).map_or(Kind::Custom, |under| under.0), rest)?;
                    if map[at].as_map().is_some_and(Map::is_empty) {
                        map.shift_remove_index(at);
                    }
                }
                None => {}
            }
        }
        _ => return Err(Error::new("this part has no default of its own").with_fix("reset the whole field")),
    }
    Ok(())
}

/// Refuses data that does not fit its component. Unknown fields pass unless they are `new`.
pub(super) fn check_data(registry: &Registry, component: &str, data: &Value, new: bool) -> Result<()> {
    let problems = reflect::apply(&mut *(info_of(registry, component).default)(), data, &AnyEntity).err();
    problems.into_iter().flatten().find(|problem| new || !problem.is_unknown_field).map_or(
        Ok(()),
        |mut problem| {
            problem.path.prepend(component);
            Err(problem.into())
        },
    )
}
