//! One entity, as a scene file has it.

use wigeon_core::data::{MAX_DEPTH, Map, Value};
use wigeon_core::reflect::{Custom, Kind, Links};
use wigeon_core::{Error, Result, impl_reflect};

use crate::limits::MAX_ID_BYTES;

/// One entity, as a scene file has it. Its data is untyped, so it keeps what this build does not know.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Unique in its scene. References and overrides use it, so it does not change.
    pub id: String,
    /// What people and scripts call it. Without one, it goes by its id.
    pub name: Option<String>,
    /// Its parent's id, which may lead into a placed prefab: `coin1/coin`.
    pub parent: Option<String>,
    /// Whether it starts switched on. Default: true.
    pub enabled: bool,
    /// The path of a scene whose roots become this entity's children.
    pub prefab: Option<String>,
    /// The fields of each component, by the component's name.
    pub components: Map,
    /// By the id of an entity in the prefab, an object of what is different here: the fields of a
    /// component, `null` to remove one, `name` and `enabled`.
    pub overrides: Map,
    /// Keys that this build does not know.
    pub other: Map,
}

impl Default for Entry {
    fn default() -> Self {
        Self::new("")
    }
}

impl Entry {
    pub(crate) const KEYS: [&str; 7] =
        ["id", "name", "parent", "enabled", "prefab", "components", "overrides"];

    /// A root with no components.
    pub fn new(id: impl Into<String>) -> Self {
        let (components, overrides, other) = Default::default();
        Self {
            id: id.into(),
            name: None,
            parent: None,
            enabled: true,
            prefab: None,
            components,
            overrides,
            other,
        }
    }

    /// Its name, or else the last part of its id.
    pub fn shown_name(&self) -> &str {
        self.name.as_deref().or_else(|| self.id.rsplit('/').next()).unwrap_or_default()
    }

    /// The object that a file holds for it.
    pub fn to_value(&self) -> Value {
        let text = |text: &Option<String>| text.as_deref().map(Value::from);
        let map = |map: &Map| (!map.is_empty()).then(|| Value::Map(map.clone()));
        let values = [
            Some(self.id.as_str().into()),
            text(&self.name),
            text(&self.parent),
            (!self.enabled).then_some(false.into()),
            text(&self.prefab),
            map(&self.components),
            map(&self.overrides),
        ];
        let known = Self::KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?)));
        Value::map(known.chain(self.other.iter().map(|(key, value)| (key.as_str(), value.clone()))))
    }

    /// Reads what fits, and tells `report` the keys that lead to what does not.
    pub(crate) fn read(value: Value, report: &mut dyn FnMut(&[&str], Error)) -> Option<Self> {
        let Value::Map(map) = value else {
            report(&[], expected("an entity", &value).with_fix("write it as { \"id\": \"duck\" }"));
            return None;
        };
        if map.get("id").is_none_or(Value::is_null) {
            report(
                &[],
                Error::new("this entity has no `id`").with_fix("give it one that is unique in the scene"),
            );
            return None;
        }
        let (mut entry, mut has_id) = (Self::default(), false);
        for (key, value) in map {
            match (key.as_str(), value) {
                ("id", Value::Text(id)) => (entry.id, has_id) = (id, true),
                ("name", Value::Text(name)) => entry.name = Some(name),
                ("parent", Value::Text(parent)) => entry.parent = Some(parent).filter(|id| !id.is_empty()),
                ("enabled", Value::Bool(enabled)) => entry.enabled = enabled,
                ("prefab", Value::Text(prefab)) => entry.prefab = Some(prefab),
                ("components", Value::Map(components)) => entry.components = components,
                ("overrides", Value::Map(overrides)) => entry.overrides = overrides,
                (key, Value::Null) if Self::KEYS.contains(&key) => {}
                (key, value) if Self::KEYS.contains(&key) => report(&[key], misfit(key, &value)),
                (_, value) => _ = entry.other.insert(key, value),
            }
        }
        let entry = has_id.then_some(entry)?;
        entry.check_shape(report);
        Some(entry)
    }

    /// Reads an entry that must be sound.
    pub(crate) fn from_value(value: Value) -> Result<Self> {
        let mut first = None;
        let entry = Self::read(value, &mut |_, error| _ = first.get_or_insert(error));
        first.map_or_else(|| Ok(entry.unwrap_or_default()), Err)
    }

    fn check_shape(&self, report: &mut dyn FnMut(&[&str], Error)) {
        if self.id.len() > MAX_ID_BYTES {
            report(
                &["id"],
                Error::new(format!("an id can be at most {MAX_ID_BYTES} bytes")).with_fix("shorten it"),
            );
        } else if self.id.split('/').any(str::is_empty) {
            let cause = format!("the id \"{}\" is empty, or has an empty part beside a `/`", self.id);
            report(&["id"], Error::new(cause).with_fix("use a word such as \"duck\""));
        }
        if self.prefab.is_none() && !self.overrides.is_empty() {
            let error = Error::new("there are `overrides`, but no `prefab`");
            report(&["overrides"], error.with_fix("name the prefab, or move them to `components`"));
        }
        for (target, changes) in &self.overrides {
            let Some(changes) = changes.as_map() else {
                report(&["overrides", target], misfit("components", changes));
                continue;
            };
            for (key, value) in changes {
                let fits = match key.as_str() {
                    "name" => value.as_str().is_some(),
                    "enabled" => value.as_bool().is_some(),
                    _ => true,
                };
                if !fits {
                    report(&["overrides", target, key], misfit(key, value));
                }
            }
        }
    }

    /// Refuses an entry that could be saved but not read back.
    pub(crate) fn check_saveable(&self) -> Result<()> {
        let mut first = None;
        self.check_shape(&mut |_, error| _ = first.get_or_insert(error));
        first.map_or(Ok(()), Err)?;
        if let Some(key) = Self::KEYS.iter().find(|&&key| self.other.contains_key(key)) {
            return Err(
                Error::new(format!("`{key}` is among the unknown keys")).with_fix("use its own field")
            );
        }
        // The file, its list of entities, this entry and its components are four levels.
        let mut values = self.components.values().chain(self.overrides.values()).chain(self.other.values());
        values.try_for_each(|value| check_saveable(value, MAX_DEPTH - 4))
    }

    /// Puts all keys in canonical order.
    pub(crate) fn sort(&mut self) {
        let overrides = self.overrides.values_mut().filter_map(Value::as_map_mut);
        for components in overrides.chain([&mut self.components]) {
            components.values_mut().for_each(sort_keys);
            components.sort_by(|a, _, b, _| (a != "Transform", a).cmp(&(b != "Transform", b)));
        }
        self.overrides.sort_keys();
        self.other.sort_keys();
        self.other.values_mut().for_each(sort_keys);
    }

    /// The data of each component and override, with the keys that lead to it. The last is its name.
    pub(crate) fn data(&self) -> impl Iterator<Item = (Vec<&str>, &Value)> {
        let own = self.components.iter().map(|(name, value)| (vec!["components", name], value));
        let overridden = self.overrides.iter().flat_map(|(target, changes)| {
            let changes =
                changes.as_map().into_iter().flatten().filter(|(key, value)| sets_fields(key, value));
            changes.map(move |(name, value)| (vec!["overrides", target, name], value))
        });
        own.chain(overridden)
    }

    /// The name and data of each component and override.
    pub(crate) fn data_mut(&mut self) -> impl Iterator<Item = (&String, &mut Value)> {
        let changes = self.overrides.values_mut().filter_map(Value::as_map_mut).flatten();
        self.components.iter_mut().chain(changes.filter(|(key, value)| sets_fields(key, value)))
    }
}

/// Whether a key of an override gives fields of a component.
pub(crate) fn sets_fields(key: &str, value: &Value) -> bool {
    !matches!(key, "name" | "enabled") && !value.is_null()
}

pub(crate) fn sort_keys(value: &mut Value) {
    match value {
        Value::List(items) => items.iter_mut().for_each(sort_keys),
        Value::Map(map) => {
            if !map.keys().is_sorted() {
                map.sort_keys();
            }
            map.values_mut().for_each(sort_keys);
        }
        _ => {}
    }
}

fn check_saveable(value: &Value, levels: usize) -> Result<()> {
    match value {
        Value::Float(number) if !number.is_finite() => {
            Err(Error::new(format!("{number} cannot be saved")).with_fix("use a finite number"))
        }
        Value::List(_) | Value::Map(_) if levels == 0 => {
            Err(Error::new(format!("the data would nest more than {MAX_DEPTH} deep")).with_fix("flatten it"))
        }
        Value::List(items) => items.iter().try_for_each(|item| check_saveable(item, levels - 1)),
        Value::Map(map) => map.values().try_for_each(|entry| check_saveable(entry, levels - 1)),
        _ => Ok(()),
    }
}

pub(crate) fn expected(wanted: &str, found: &Value) -> Error {
    Error::new(format!("expected {wanted}, but found {}", found.describe()))
}

fn misfit(key: &str, found: &Value) -> Error {
    let (wanted, fix) = match key {
        "enabled" => ("true or false", "write it without quotes"),
        "components" => ("an object", "write it as { \"Sprite\": { … } }"),
        "overrides" => ("an object", "write it as { \"id in the prefab\": { \"Sprite\": { … } } }"),
        _ => ("text", "put it in quotes"),
    };
    expected(wanted, found).with_fix(fix).about(key)
}

impl_reflect!([] Entry, "Entry", Kind::Custom, Custom);

impl Custom for Entry {
    fn to_value(&self, _: &dyn Links) -> Value {
        self.to_value()
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result<()> {
        Self::from_value(value.clone()).map(|entry| *self = entry)
    }
}
