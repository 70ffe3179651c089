//! The fields that a script declares, and the way of their values between scenes and `self`.

use std::sync::Arc;

use wigeon_assets::AssetPath;
use wigeon_core::data::Value;
use wigeon_core::reflect::{ASSET_KEY, ENTITY_KEY, ExactLinks, NoLinks, Replicate, from_value};
use wigeon_core::{Error, Reflect, Result};
use wigeon_scene::World;
use wigeon_scene::api::MarkedField;

use super::class::REMOTE_CALLS;
use super::{Class, Constants};
use crate::component::{Fields, Given};
use crate::convert::{Exporter, Marks, Plain, VECTOR_KEY, push_data};
use crate::luau::{Item, Slot, Stack};
use crate::runtime::Runtime;
use crate::{Script, Scripts};

const EXACT: ExactLinks = ExactLinks(None);

/// Holds the options in what `field.replicated` gives.
const MARK_KEY: &str = "$replicate";

/// What a field holds, going by its default.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Flag,
    Number,
    Text,
    Vector,
    Table,
    Entity,
    Asset,
}

#[derive(PartialEq)]
pub(super) struct Declared {
    name: String,
    kind: Kind,
    default: Value,
    mark: Option<Replicate>,
}

/// Refuses what a copy would spoil: objects, and tables that the code also knows by another name.
struct Copyable<'a>(&'a Constants);

impl Marks for Copyable<'_> {
    fn export(
        exporter: &mut Exporter<Self>,
        stack: &mut Stack,
        slot: Slot,
        _: usize,
    ) -> Result<Option<Value>> {
        let is_spoiled = exporter.marks.0.is_aliased(stack.identity(slot)) || stack.push_metatable(slot);
        if is_spoiled { Err(Error::new("it is a constant")) } else { Ok(None) }
    }
}

impl Declared {
    /// Gives the `members` that are plain data, and puts the rest into `methods`.
    pub(super) fn split(
        stack: &mut Stack,
        members: Slot,
        methods: Slot,
        constants: &Constants,
    ) -> Result<Vec<Self>> {
        let mut fields = Vec::new();
        for position in stack.ordered(members, 0).positions {
            stack.push_entry(members, position);
            let top = stack.top();
            let field = Self::read(stack, constants)?;
            stack.truncate(top);
            if field.is_some() {
                stack.pop(2)
            } else {
                stack.set(methods)
            }
            fields.extend(field);
        }
        Ok(fields)
    }

    /// From the key and the value on top.
    fn read(stack: &mut Stack, constants: &Constants) -> Result<Option<Self>> {
        let slot = stack.top();
        let is_free = |name: &&str| !name.starts_with("__") && !["entity", REMOTE_CALLS].contains(name);
        let Some(name) = stack.get(-2).as_str().filter(is_free).map(str::to_owned) else { return Ok(None) };
        if !stack.is_table(slot) || stack.push_field(slot, MARK_KEY) == Item::Nil {
            return Ok(Self::with_default(stack, slot, name.clone(), &name, constants));
        }
        let blame = |error: Error| error.about(format_args!("field `{name}`"));
        let mark = read_options(stack, slot + 1).map_err(blame)?;
        stack.push_field(slot, "default");
        let field =
            Self::with_default(stack, stack.top(), name.clone(), &format!("{name}.default"), constants);
        let unfit = || Error::new("its default is not plain data").with_fix("write the value in place");
        Ok(Some(Self { mark: Some(mark), ..field.ok_or_else(unfit).map_err(blame)? }))
    }

    /// The default is in `slot`, and at the end of `path` in its module.
    fn with_default(
        stack: &mut Stack,
        slot: Slot,
        name: String,
        path: &str,
        constants: &Constants,
    ) -> Option<Self> {
        let kind = match stack.get(slot) {
            Item::Bool(_) => Kind::Flag,
            Item::Number(_) => Kind::Number,
            Item::Text(_) => Kind::Text,
            Item::Vector(_) => Kind::Vector,
            Item::Table => {
                // These are what `field.entity` and `field.asset` give.
                for (key, kind) in [(ENTITY_KEY, Kind::Entity), (ASSET_KEY, Kind::Asset)] {
                    if let path @ (Item::Bool(_) | Item::Text(_)) = stack.push_field(slot, key) {
                        return Some(Self {
                            name,
                            kind,
                            default: path.as_str().map_or(Value::Null, Value::from),
                            mark: None,
                        });
                    }
                }
                // With another name, it is a constant such as `States.idle`, which code compares by identity.
                let known_as = constants.name(stack.identity(slot))?;
                known_as.strip_suffix(path)?.ends_with('.').then_some(Kind::Table)?
            }
            _ => return None,
        };
        let default = Exporter::new(&EXACT, Copyable(constants)).value(stack, slot, 0).ok()?;
        Some(Self { name, kind, default, mark: None })
    }

    /// The data for `self`, from what a scene gives.
    fn accept(&self, given: &Given) -> Result<Value> {
        let value = given.to_value(&EXACT);
        let is_number = |item: &Given| matches!(item, Given::Number(_));
        let wanted = match (self.kind, given) {
            (Kind::Vector, Given::List(items))
                if matches!(items.len(), 2 | 3) && items.iter().all(is_number) =>
            {
                let numbers = items.iter().map(|item| item.to_value(&EXACT)).chain([0.into()]);
                return Ok(Value::map([(VECTOR_KEY, Value::list(numbers.take(3)))]));
            }
            (Kind::Flag, Given::Flag(_))
            | (Kind::Number, Given::Number(_))
            | (Kind::Text | Kind::Asset, Given::Text(_) | Given::Asset(_))
            | (Kind::Table, Given::List(_) | Given::Map(_))
            | (Kind::Entity, Given::Entity(_))
            | (_, Given::Nil) => return Ok(value),
            // That is how an infinity, or a vector with one, is written.
            (Kind::Number | Kind::Vector, Given::Map(map)) if map.keys().any(|it| it.starts_with('$')) => {
                return Ok(value);
            }
            (Kind::Flag, _) => "true or false",
            (Kind::Number, _) => "a number",
            (Kind::Text, _) => "text",
            (Kind::Vector, _) => "[x, y, z]",
            (Kind::Table, _) => "a list or an object",
            (Kind::Entity, _) => r#"{ "$entity": "its id" }"#,
            (Kind::Asset, _) => r#"{ "$asset": "its path" }"#,
        };
        let cause = format!("field `{}`: expected {wanted}, but found {}", self.name, value.describe());
        Err(Error::new(cause).with_fix("change it, or leave it out for the default"))
    }

    /// What a scene would give for the value in `this`, if it can be written as this field.
    fn live(&self, stack: &mut Stack, this: Slot) -> Option<Given> {
        let value = live_value(stack, this, &self.name)?;
        let given = match (self.kind, value.get(VECTOR_KEY), &value) {
            (Kind::Vector, Some(list), _) if list.as_list()?.iter().all(|it| it.as_f64().is_some()) => {
                Given::read(list, &EXACT).ok()?
            }
            (Kind::Asset, _, Value::Text(path)) => Given::Asset(AssetPath::new(path).ok()?.to_string()),
            _ => Given::read(&value, &EXACT).ok()?,
        };
        self.accept(&given).is_ok().then_some(given)
    }
}

/// A struct, from the table in `slot`.
pub(super) fn read_options<T: Reflect + Default>(stack: &mut Stack, slot: Slot) -> Result<T> {
    match Exporter::new(&EXACT, Plain).value(stack, slot, 0)? {
        Value::List(items) if items.is_empty() => Ok(T::default()),
        options => from_value(&options, &NoLinks).map_err(|mut problems| problems.remove(0).into()),
    }
}

fn live_value(stack: &mut Stack, this: Slot, name: &str) -> Option<Value> {
    let top = stack.top();
    stack.push_field(this, name);
    let value = Exporter::new(&EXACT, Plain).value(stack, top + 1, 0);
    stack.truncate(top);
    value.ok()
}

impl Class {
    fn field(&self, name: &str) -> Result<&Declared> {
        let names = self.fields.iter().map(|field| field.name.as_str());
        self.fields
            .iter()
            .find(|field| field.name == name)
            .ok_or_else(|| Error::unknown("field", name, names))
    }

    /// Its marked fields, for the script that is number `script` of its entity.
    pub(crate) fn marked_fields(&self, script: usize) -> impl Iterator<Item = MarkedField> {
        self.fields.iter().filter_map(move |field| {
            let numbers = match field.kind {
                Kind::Number => 1,
                Kind::Vector => 3,
                _ => 0,
            };
            Some(MarkedField { script, mark: field.mark?, name: field.name.clone(), numbers })
        })
    }

    /// Whether the field `name` was declared with the type of `value`.
    pub(crate) fn suits(&self, name: &str, value: &Value) -> bool {
        let is_vector = value.get(VECTOR_KEY).is_some();
        self.field(name).is_ok_and(|field| match (field.kind, value) {
            (Kind::Vector, _) => is_vector,
            (Kind::Entity | Kind::Asset, Value::Null) => true,
            (Kind::Entity, _) => value.get(ENTITY_KEY).is_some(),
            (Kind::Table, Value::Map(map)) => {
                !is_vector && !map.contains_key(ENTITY_KEY) && !map.contains_key(ASSET_KEY)
            }
            (Kind::Table, Value::List(_))
            | (Kind::Flag, Value::Bool(_))
            | (Kind::Number, Value::Int(_) | Value::Float(_))
            | (Kind::Text | Kind::Asset, Value::Text(_)) => true,
            _ => false,
        })
    }

    pub(crate) fn field_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }
}

impl Runtime {
    /// Gives the script `id` the values that its `Script` component and its defaults have for the
    /// fields that are `wanted`.
    pub(crate) fn set_fields(&mut self, stack: &mut Stack, id: usize, wanted: impl Fn(&str) -> bool) {
        let instance = &self.instances[id];
        let (class, given) = (&self.classes[instance.class], instance.given());
        let this = stack.open(instance.this);
        let undeclared = given.keys().map(String::as_str);
        let names = class.field_names().chain(undeclared.filter(|name| class.field(name).is_err()));
        let is_open = class.is_loaded && !stack.is_frozen(this);
        for name in names.filter(|name| is_open && *name != "entity" && wanted(name)) {
            let blame = |error: Error| error.about("in a `Script` component").in_file(&class.path);
            match (class.field(name), given.get(name)) {
                (Ok(field), None) => push_data(stack, &field.default, false),
                (Ok(field), Some(given)) => {
                    let value =
                        field.accept(given).map_err(|error| self.reports.error(&blame(error).to_string()));
                    push_data(stack, value.as_ref().unwrap_or(&field.default), false);
                }
                (Err(unknown), given) => {
                    blame(unknown).warn_once();
                    push_data(stack, &given.map_or(Value::Null, |given| given.to_value(&EXACT)), false);
                }
            }
            stack.set_field(this, name);
        }
        stack.pop(1);
    }

    /// After a reload, gives the script `id` its new fields, and each new default in place of an
    /// old one that it still has.
    pub(super) fn follow_defaults(&mut self, stack: &mut Stack, id: usize, before: &[Declared]) {
        let instance = &self.instances[id];
        let this = stack.open(instance.this);
        let is_due = |field: &&Declared| match before.iter().find(|old| old.name == field.name) {
            Some(old) => old != *field && live_value(stack, this, &field.name).as_ref() == Some(&old.default),
            None => live_value(stack, this, &field.name) == Some(Value::Null),
        };
        let fields = self.classes[instance.class].fields.clone();
        let due: Vec<_> = fields.iter().filter(is_due).map(|field| field.name.as_str()).collect();
        stack.pop(1);
        self.set_fields(stack, id, |name| due.contains(&name));
    }
}

impl Scripts {
    /// Copies the live values of declared fields into each entity's [`Script`], as a saved scene or
    /// an inspector should show them. That changes the world's hash.
    pub fn write_fields(&mut self, world: &mut World) {
        self.write_fields_of(world, |_| true);
    }

    /// The same, for the entities that are wanted.
    pub fn write_fields_of(&mut self, world: &mut World, is_wanted: impl Fn(wigeon_core::Entity) -> bool) {
        let (stack, runtime) = (&mut self.luau.stack, &mut self.runtime);
        runtime.refresh(stack, world);
        for instance in runtime.instances.iter().filter(|it| it.is_attached() && is_wanted(it.entity)) {
            let Some(mut script) = world.get_mut::<Script>(instance.entity) else { continue };
            let Some(attached) = Arc::make_mut(&mut script.0).get_mut(instance.slot) else { continue };
            let this = stack.open(instance.this);
            let declared = runtime.classes[instance.class].fields.iter();
            attached.fields.extend(declared.filter_map(|it| Some((it.name.clone(), it.live(stack, this)?))));
            stack.pop(1);
        }
        for instance in runtime.instances.iter_mut().filter(|it| it.is_attached() && is_wanted(it.entity)) {
            instance.script = world.get::<Script>(instance.entity).cloned().unwrap_or_default();
        }
    }

    /// The fields that the script at `source` declares, each with its default as a scene would write
    /// it. References are marked even when empty: `{ "$entity": null }`.
    pub fn declared_fields(&mut self, source: &AssetPath) -> Result<Vec<(String, Value)>> {
        let (stack, runtime) = (&mut self.luau.stack, &mut self.runtime);
        runtime.require(stack, source)?;
        let number = runtime.class(stack, source);
        let written = |Declared { name, kind, default, .. }: &Declared| {
            let value = match kind {
                Kind::Entity => Value::map([(ENTITY_KEY, Value::Null)]),
                Kind::Asset => Value::map([(ASSET_KEY, default.clone())]),
                _ => default.get(VECTOR_KEY).unwrap_or(default).clone(),
            };
            (name.clone(), value)
        };
        Ok(runtime.classes[number].fields.iter().map(written).collect())
    }

    /// What is wrong with giving `fields`, the data of a [`Script`], to the script at `source`: by
    /// the field's name. There is nothing to say of a script that cannot be loaded.
    pub fn check_fields(&mut self, source: &AssetPath, fields: &Value) -> Vec<(String, Error)> {
        /// The entities that a scene names are checked with the scene.
        struct AnyEntity;
        impl wigeon_core::reflect::Links for AnyEntity {
            fn entity(&self, _: &str) -> Result<wigeon_core::Entity> {
                Ok(wigeon_core::Entity::NONE)
            }
        }
        let (stack, runtime) = (&mut self.luau.stack, &mut self.runtime);
        let (Ok(_), Ok(given)) =
            (runtime.require(stack, source), wigeon_core::reflect::from_value::<Fields>(fields, &AnyEntity))
        else {
            return Vec::new();
        };
        let number = runtime.class(stack, source);
        let class = &runtime.classes[number];
        let fault = |(name, given): (String, Given)| {
            let error = class.field(&name).and_then(|field| field.accept(&given)).err()?;
            class.is_loaded.then_some((name, error))
        };
        given.get().into_iter().filter_map(fault).collect()
    }
}
