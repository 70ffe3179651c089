//! The components that scenes use to attach scripts to entities, and to tag entities for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_assets::{AssetPath, Handle};
use wigeon_core::data::{Value, parse_json, to_json_line};
use wigeon_core::reflect::{
    self, ASSET_KEY, Custom, ENTITY_KEY, ExactLinks, Kind, Links, TypeInfo, View, ViewMut,
};
use wigeon_core::{Entity, Error, Errors, Reflect, Result, impl_reflect};

use crate::Module;

/// Words that scripts can find an entity by.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Tags(pub Vec<String>);

/// The scripts of an entity. Files write one as an object, and several as a list.
///
/// Giving a running script's field another value here sets it in the script's `self`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script(pub(crate) Arc<Vec<Attached>>);

/// One script, and the values that its fields start with.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(rename = "AttachedScript")]
pub(crate) struct Attached {
    /// The Luau file.
    pub(crate) source: Handle<Module>,
    /// Values for the fields that it declares.
    pub(crate) fields: Fields,
}

/// One line of JSON, or nothing. It is read once as a script starts, but copied by every snapshot
/// and state hash, which a tree of small values would make several times slower.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fields(String);

pub(crate) type GivenFields = BTreeMap<String, Given>;

/// A field's value as a file gives it, with its references followed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Given {
    Nil,
    Flag(bool),
    Number(f64),
    Text(String),
    Asset(String),
    Entity(Entity),
    List(Vec<Given>),
    Map(GivenFields),
}

impl Script {
    /// One script, with its fields at their defaults.
    pub fn new(source: Handle<Module>) -> Self {
        Self::default().and(source)
    }

    /// These scripts, and one more.
    #[must_use]
    pub fn and(mut self, source: Handle<Module>) -> Self {
        Arc::make_mut(&mut self.0).push(Attached { source, fields: Fields::default() });
        self
    }
}

impl Reflect for Script {
    fn type_info() -> &'static TypeInfo {
        const DOCS: &str = "Luau scripts that run for this entity: one object, or a list of them.";
        &const { TypeInfo { docs: DOCS, ..TypeInfo::new::<Self>("Script", Kind::Several(Attached::type_info)) } }
    }

    fn info(&self) -> &'static TypeInfo {
        Self::type_info()
    }

    fn view(&self) -> View<'_> {
        View::Custom(self)
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Custom(self)
    }
}

impl Custom for Script {
    fn to_value(&self, links: &dyn Links) -> Value {
        match &self.0[..] {
            [only] => reflect::to_value(only, links),
            _ => reflect::to_value(&*self.0, links),
        }
    }

    fn apply(&mut self, value: &Value, links: &dyn Links) -> Result {
        let scripts = Arc::make_mut(&mut self.0);
        let target: &mut dyn Reflect = match value {
            Value::List(_) => scripts,
            Value::Map(_) => {
                scripts.resize_with(scripts.len().max(1), Attached::default);
                &mut scripts[0]
            }
            _ => {
                return Err(Error::new(format_args!(
                    "expected an object or a list, but found {}",
                    value.describe()
                ))
                .with_fix(r#"write it as { "source": "duck.luau" }"#));
            }
        };
        let applied = reflect::apply(target, value, links);
        applied.map_err(|problems| problems.into_iter().map(Error::from).collect::<Errors>().into())
    }

    fn state(&self) -> Option<&dyn Reflect> {
        Some(&*self.0)
    }

    fn state_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(Arc::<Vec<Attached>>::make_mut(&mut self.0))
    }
}

impl_reflect!([] Fields, "Fields", Kind::Map(Value::type_info), Custom);

impl Fields {
    pub(crate) fn get(&self) -> GivenFields {
        let parsed = (!self.0.is_empty()).then(|| parse_json(self.0.as_bytes()).ok()).flatten();
        let entries = parsed.iter().filter_map(|parsed| parsed.value.as_map()).flatten();
        entries
            .filter_map(|(name, it)| Some((name.clone(), Given::read(it, &ExactLinks(None)).ok()?)))
            .collect()
    }

    /// Sets some, and keeps the rest.
    pub(crate) fn extend(&mut self, some: impl IntoIterator<Item = (String, Given)>) {
        let mut all = self.get();
        all.extend(some);
        if !all.is_empty() {
            self.0 = to_json_line(&Given::Map(all).to_value(&ExactLinks(None)));
        }
    }
}

impl Custom for Fields {
    fn to_value(&self, links: &dyn Links) -> Value {
        Given::Map(self.get()).to_value(links)
    }

    /// Keeps the fields that `value` leaves out, so that a prefab's copy can override just one.
    fn apply(&mut self, value: &Value, links: &dyn Links) -> Result {
        // That is how an empty table arrives from a script.
        if value.as_list().is_some_and(<[Value]>::is_empty) {
            return Ok(());
        }
        let wrong = || Error::new(format_args!("expected an object, but found {}", value.describe()));
        let map = value.as_map().ok_or_else(|| wrong().with_fix(r#"write it as { "speed": 6 }"#))?;
        let given = map.iter().map(|(name, value)| {
            Ok((name.clone(), Given::read(value, links).map_err(|error| error.about(name))?))
        });
        self.extend(given.collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    fn state(&self) -> Option<&dyn Reflect> {
        Some(&self.0)
    }

    fn state_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(&mut self.0)
    }
}

impl Given {
    pub(crate) fn read(value: &Value, links: &dyn Links) -> Result<Self> {
        Ok(match value {
            Value::Null => Self::Nil,
            Value::Bool(flag) => Self::Flag(*flag),
            Value::Int(number) => Self::Number(*number as f64),
            Value::Float(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text.clone()),
            Value::List(items) => {
                Self::List(items.iter().map(|it| Self::read(it, links)).collect::<Result<_>>()?)
            }
            Value::Map(map) => {
                match map.first().filter(|_| map.len() == 1).map(|(key, it)| (key.as_str(), it)) {
                    Some((ENTITY_KEY, Value::Text(id))) => Self::Entity(links.entity(id)?),
                    Some((ASSET_KEY, Value::Text(path))) => Self::Asset(AssetPath::new(path)?.to_string()),
                    Some((ENTITY_KEY | ASSET_KEY, Value::Null)) => Self::Nil,
                    _ => {
                        let entries =
                            map.iter().map(|(key, entry)| Ok((key.clone(), Self::read(entry, links)?)));
                        Self::Map(entries.collect::<Result<_>>()?)
                    }
                }
            }
        })
    }

    pub(crate) fn to_value(&self, links: &dyn Links) -> Value {
        match self {
            Self::Nil => Value::Null,
            Self::Flag(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Float(*number),
            Self::Text(text) => text.as_str().into(),
            Self::Asset(path) => Value::map([(ASSET_KEY, path.as_str().into())]),
            Self::Entity(entity) => {
                let id = links.entity_id(*entity).filter(|_| !entity.is_none());
                id.map_or(Value::Null, |id| Value::map([(ENTITY_KEY, id.into())]))
            }
            Self::List(items) => Value::list(items.iter().map(|item| item.to_value(links))),
            Self::Map(map) => Value::map(map.iter().map(|(key, entry)| (key, entry.to_value(links)))),
        }
    }
}
