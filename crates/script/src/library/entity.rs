//! Reading and writing the properties of entities, and the fields of their components.

use foldhash::HashMap;
use wigeon_core::reflect::{self, Field, Kind, Limits, View, ViewMut};
use wigeon_core::{Entity, Error, Result, Scratch};
use wigeon_scene::{ComponentType, Transform, World};

use super::{add, paths, world};
use crate::convert::{self, BYTES_PER_OPERATION, Reader, expected};
use crate::luau::{Item, Slot, Stack};
use crate::runtime::{Context, Runtime};

const PROPERTIES: [&str; 5] = ["name", "id", "parent", "enabled", "exists"];

/// What the `members` of entities are by name: a method, or else that name again.
const MEMBERS: Slot = Stack::upvalue(0);

/// The names of components and their fields, by the identity of the one string that Luau has for each.
#[derive(Default)]
pub(crate) struct Names {
    pub(super) components: HashMap<usize, usize>,
    /// The entry of `components` that most lookups want.
    pub(super) transform: (usize, usize),
    pub(super) position: usize,
    /// By the component's number.
    pub(super) fields: Vec<Vec<usize>>,
}

/// The identity of `name`, which is kept for good.
fn intern(stack: &mut Stack, name: &str) -> usize {
    stack.push(name);
    let identity = stack.identity(-1);
    stack.keep();
    identity
}

pub(super) fn install(stack: &mut Stack, runtime: &mut Runtime, members: Slot) {
    add(stack, members, "get", paths::get);
    add(stack, members, "set", |context: &mut Context, stack: &mut Stack| paths::set(context, stack, false));
    add(stack, members, "add", add_component);
    PROPERTIES.into_iter().for_each(|property| stack.put(members, property, property));
    for (number, component) in runtime.components.iter().enumerate() {
        for name in component.info().former_names.iter().copied().chain([component.name()]) {
            stack.put(members, name, name);
            runtime.names.components.insert(intern(stack, name), number);
        }
        if component.is::<Transform>() {
            runtime.names.transform = (intern(stack, component.name()), number);
            runtime.names.position = intern(stack, "position");
        }
        runtime
            .names
            .fields
            .push(component.info().fields().iter().map(|it| intern(stack, it.name)).collect());
    }

    stack.push(Item::Entity(Entity::NONE));
    // Luau searches it at every access, so it has room for its keys not to collide.
    let metatable = stack.push_table(0, 64);
    stack.push_copy(members);
    stack.push_native(1, index);
    stack.set_field(metatable, "__index");
    stack.push_copy(members);
    stack.push_native(1, assign);
    stack.set_field(metatable, "__newindex");
    stack.put(metatable, "__metatable", false);
    add(stack, metatable, "__tostring", to_string);
    stack.set_metatable(metatable - 1);
    stack.pop(1);
}

/// The entity that a method was called on.
pub(super) fn receiver(stack: &Stack) -> Result<Entity> {
    match stack.get(1) {
        Item::Entity(entity) => Ok(entity),
        other => Err(expected("an entity", other).with_fix("call its methods with `:`, not `.`")),
    }
}

/// Like [`receiver`], for one that must still exist.
pub(super) fn living(world: &World, stack: &Stack) -> Result<Entity> {
    receiver(stack).and_then(|entity| world.contains(entity).then_some(entity).ok_or_else(despawned))
}

#[cold]
fn despawned() -> Error {
    Error::new("the entity has been despawned").with_fix("check `entity.exists` first")
}

#[cold]
pub(super) fn lacks(world: &World, entity: Entity, component: ComponentType) -> Error {
    match world.contains(entity) {
        true => Error::new(format_args!("the entity has no `{}`", component.name())).with_fix("add it first"),
        false => despawned(),
    }
}

fn index(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let (runtime, world) = (&*context.runtime, context.host.world()?);
    match stack.get(1) {
        Item::Component(entity, number) => {
            let (component, at) = (&runtime.components[number], runtime.field_number(stack, number)?);
            let value = component.get(world, entity).ok_or_else(|| lacks(world, entity, *component))?;
            let View::Struct(fields) = value.view() else { unreachable!("only a struct has fields") };
            convert::push(stack, fields.field(at).expect("a type has the fields that it describes"), true);
        }
        Item::Entity(entity) => match runtime.component_number(stack) {
            Some(_) if !world.contains(entity) => return Err(despawned()),
            Some(number) => match runtime.components[number].get(world, entity) {
                Some(value) if matches!(value.info().kind, Kind::Struct(_)) => {
                    stack.push(Item::Component(entity, number));
                }
                Some(value) => convert::push(stack, value, true),
                None => stack.push(Item::Nil),
            },
            None => push_member(stack, world, entity)?,
        },
        other => return Err(expected("an entity", other)),
    }
    Ok(1)
}

impl Runtime {
    /// Of the component that is named in slot 2.
    #[inline]
    fn component_number(&self, stack: &Stack) -> Option<usize> {
        self.names.components.get(&stack.identity(2)).copied()
    }

    /// Of the field that is named in slot 2.
    #[inline(always)]
    fn field_number(&self, stack: &Stack, component: usize) -> Result<usize> {
        #[cold]
        fn former_or_unknown(component: ComponentType, key: Item) -> Result<usize> {
            let found = Field::find(component.info().fields(), key.as_str().unwrap_or(key.describe()));
            found.map_err(|error| error.about(component.name()))
        }
        let (name, mut names) = (stack.identity(2), self.names.fields[component].iter());
        let found = names.position(|&it| it == name);
        found.map_or_else(|| former_or_unknown(self.components[component], stack.get(2)), Ok)
    }
}

#[inline(never)]
fn push_member(stack: &mut Stack, world: &World, entity: Entity) -> Result {
    stack.push_copy(2);
    if stack.look_up(MEMBERS) == Item::Function {
        return Ok(());
    }
    let text = |text: Option<_>| text.map_or(Item::Nil, <Item as From<&str>>::from);
    let item = match stack.get(2).as_str() {
        Some("exists") => Item::Bool(world.contains(entity)),
        Some(name) if PROPERTIES.contains(&name) && !world.contains(entity) => return Err(despawned()),
        Some("name") => text(world.name(entity)),
        Some("id") => text(world.id(entity)),
        Some("parent") => world.parent(entity).unwrap_or_default().into(),
        Some("enabled") => Item::Bool(world.is_enabled(entity)),
        _ => return Err(unknown_member(stack)),
    };
    stack.push(item);
    Ok(())
}

#[cold]
fn unknown_member(stack: &mut Stack) -> Error {
    let (names, key) = (stack.names(MEMBERS), stack.get(2));
    match key.as_str().unwrap_or(key.describe()) {
        name @ ("position" | "rotation" | "scale") => Error::new(format_args!("an entity has no `{name}`"))
            .with_fix(format_args!("use `Transform.{name}`")),
        name => Error::unknown("component or member of an entity", name, names.iter().map(String::as_str)),
    }
}

fn assign(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let Context { runtime, host } = context;
    let (assets, world) = (host.assets, host.world_mut()?);
    let Item::Component(entity, number) = stack.get(1) else {
        return assign_member(runtime, world, stack).map(|()| 0);
    };
    let (component, at) = (&runtime.components[number], runtime.field_number(stack, number)?);
    let Some(value) = component.get_mut(world, entity) else { return Err(lacks(world, entity, *component)) };
    let ViewMut::Struct(fields) = value.into_mut().view_mut() else {
        unreachable!("only a struct has fields")
    };
    let target = fields.field_mut(at).expect("a type has the fields that it describes");
    let field = &component.info().fields()[at];
    match Reader::new(stack, assets, &mut runtime.pins).read(3, target, &field.limits) {
        Ok(()) => Ok(0),
        Err(error) => Err(error.about(format_args!("{}.{}", component.name(), field.name))),
    }
}

#[inline(never)]
fn assign_member(runtime: &mut Runtime, world: &mut World, stack: &mut Stack) -> Result {
    let entity = living(world, stack)?;
    if let Some(number) = runtime.component_number(stack) {
        let component = runtime.components[number];
        return assign_component(runtime, world, stack, entity, component)
            .map_err(|it| it.about(component.name()));
    }
    stack.push_copy(2);
    stack.look_up(MEMBERS);
    match (stack.get(-1), stack.get(2).as_str().unwrap_or_default(), stack.get(3)) {
        (Item::Nil, ..) => return Err(unknown_member(stack)),
        (_, "name", _) => {
            let mut name = String::new();
            Reader::new(stack, &runtime.assets, &mut runtime.pins).read(3, &mut name, &Limits::NONE)?;
            world.set_name(entity, name);
        }
        (_, "enabled", Item::Bool(enabled)) => world.set_enabled(entity, enabled),
        (_, "enabled", other) => return Err(expected("true or false", other)),
        (_, "parent", Item::Entity(parent)) => world::set_parent(world, entity, Some(parent), true)?,
        (_, "parent", Item::Nil) => world::set_parent(world, entity, None, true)?,
        (_, "parent", other) => return Err(expected("an entity or nil", other)),
        (_, name, _) => return Err(Error::new(format_args!("an entity's `{name}` cannot be changed"))),
    }
    Ok(())
}

fn add_component(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let world = context.host.world_mut()?;
    let name = stack.get(2).as_str().ok_or_else(|| expected("a component's name", stack.get(2)))?;
    let (entity, component) = (living(world, stack)?, world.registry().find(name)?);
    if stack.get(3) == Item::Nil {
        stack.truncate(2);
        stack.push_table(0, 0);
    }
    let added = assign_component(context.runtime, world, stack, entity, component);
    added.map(|()| 0).map_err(|error| error.about(component.name()))
}

/// Changes some of a component's fields or copies another's, adding it if need be. Nil removes it.
fn assign_component(
    runtime: &mut Runtime,
    world: &mut World,
    stack: &mut Stack,
    entity: Entity,
    component: ComponentType,
) -> Result {
    if stack.get(3) == Item::Nil {
        return world::remove(world, entity, component);
    }
    if let Item::Component(owner, number) = stack.get(3) {
        // By way of bytes, since the world cannot lend one component and take another at once.
        let (given, mut bytes) = (runtime.components[number], Scratch::<Vec<u8>>::default());
        reflect::write_state(given.get(world, owner).ok_or_else(|| lacks(world, owner, given))?, &mut bytes);
        stack.spend(bytes.len() / BYTES_PER_OPERATION);
        let mut copy = (given.info().default)();
        reflect::read_state(&mut *copy, &mut &bytes[..], Some(&runtime.assets))?;
        return component.insert(world, entity, &*copy);
    }
    let mut reader = Reader::new(stack, &runtime.assets, &mut runtime.pins);
    if let Some(value) = component.get_mut(world, entity) {
        return reader.read(3, value.into_mut(), &Limits::NONE);
    }
    let mut value = (component.info().default)();
    reader.read(3, &mut *value, &Limits::NONE)?;
    component.insert(world, entity, &*value)
}

fn to_string(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let name = |entity| match context.host.world() {
        Ok(world) if world.contains(entity) => {
            format!("{} ({entity:?})", world.name(entity).unwrap_or("entity"))
        }
        _ => format!("despawned entity ({entity:?})"),
    };
    let text = match stack.get(1) {
        Item::Component(entity, number) => {
            format!("{} of {}", context.runtime.components[number].name(), name(entity))
        }
        _ => name(receiver(stack)?),
    };
    stack.push(text.as_str());
    Ok(1)
}
