//! Reading and writing the properties of entities, and the fields of their components.

use foldhash::HashMap;
use wigeon_core::data::{FieldPath, Step};
use wigeon_core::reflect::{self, Field, Kind, Limits, View, ViewMut};
use wigeon_core::{Entity, Error, Reflect, Result};
use wigeon_scene::{ComponentType, Transform, World};

use super::{add, world};
use crate::convert::{self, BYTES_PER_OPERATION, Reader, expected};
use crate::luau::{Item, Slot, Stack};
use crate::runtime::{Context, Runtime};

const PROPERTIES: [&str; 5] = ["name", "id", "parent", "enabled", "exists"];

/// What the `members` of entities are by name: a method, or else that name again.
const MEMBERS: Slot = Stack::upvalue(0);

/// The names of components and their fields, by the identity of the one string that Luau has for each.
#[derive(Default)]
pub(crate) struct Names {
    components: HashMap<usize, usize>,
    /// The entry of `components` that most lookups want.
    transform: (usize, usize),
    position: usize,
    /// By the component's number.
    fields: Vec<Vec<usize>>,
}

/// The identity of `name`, which is kept for good.
fn intern(stack: &mut Stack, name: &str) -> usize {
    stack.push(name);
    let identity = stack.identity(-1);
    stack.keep();
    identity
}

pub(super) fn install(stack: &mut Stack, runtime: &mut Runtime, members: Slot) {
    add(stack, members, "get", get);
    add(stack, members, "set", |context: &mut Context, stack: &mut Stack| set(context, stack, false));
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
fn lacks(world: &World, entity: Entity, component: ComponentType) -> Error {
    match world.contains(entity) {
        true => Error::new(format_args!("the entity has no `{}`", component.name())).with_fix("add it first"),
        false => despawned(),
    }
}

fn index(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let (runtime, world) = (&*context.runtime, context.host.world()?);
    match stack.get(1) {
        Item::Component(entity, number) if runtime.is_position(stack, number) => {
            stack.push(Item::Vector(world.get::<Transform>(entity).ok_or_else(despawned)?.position));
        }
        Item::Component(entity, number) => {
            let (component, at) = (&runtime.components[number], runtime.field_number(stack, number)?);
            let value = component.get(world, entity).ok_or_else(|| lacks(world, entity, *component))?;
            let View::Struct(fields) = value.view() else { unreachable!("only a struct has fields") };
            convert::push(stack, fields.field(at).expect("a type has the fields that it describes"), true);
        }
        // Every entity has one, so there is no need to look.
        Item::Entity(entity) if stack.identity(2) == runtime.names.transform.0 && world.contains(entity) => {
            stack.push(Item::Component(entity, runtime.names.transform.1));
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
    /// Whether slot 2 names `Transform.position`, which is used enough to go round reflection.
    #[inline(always)]
    fn is_position(&self, stack: &Stack, component: usize) -> bool {
        component == self.names.transform.1 && stack.identity(2) == self.names.position
    }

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
    if runtime.is_position(stack, number)
        && let Item::Vector(position) = stack.get(3)
        && position.is_finite()
    {
        world.get_mut::<Transform>(entity).ok_or_else(despawned)?.position = position;
        return Ok(0);
    }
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
        let (given, mut bytes) = (runtime.components[number], Vec::new());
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

/// The entity in slot 1, and the component and the path within it that slot 2 names.
pub(super) fn target(world: &World, stack: &Stack) -> Result<(Entity, ComponentType, FieldPath)> {
    let path =
        stack.get(2).as_str().ok_or_else(|| expected("a path such as \"Sprite.color\"", stack.get(2)))?;
    let (component, within) = world.registry().split_path(&path.parse()?)?;
    Ok((living(world, stack)?, component, within))
}

/// The part of a component at a [`target`], and what its numbers may be.
pub(super) fn part<'w>(
    world: &'w World,
    (entity, component, within): &(Entity, ComponentType, FieldPath),
) -> Result<(&'w dyn Reflect, Limits)> {
    let value = component.get(world, *entity).ok_or_else(|| lacks(world, *entity, *component))?;
    let part = reflect::field(value, within).map_err(|error| error.about(component.name()))?;
    // They are those of the last field on the way.
    let limits = within.steps().iter().enumerate().rev().find_map(|(at, step)| {
        let Step::Key(name) = step else { return None };
        let owner = |length| reflect::field(value, &within.steps()[..length].iter().cloned().collect()).ok();
        let fields = match owner(at).or_else(|| owner(at.checked_sub(1)?))? {
            owner if let View::Enum(choice) = owner.view() => {
                owner.info().variants()[choice.variant()].fields
            }
            owner if let View::Option(Some(inner)) = owner.view() => inner.info().fields(),
            owner => owner.info().fields(),
        };
        fields.iter().find(|field| field.name == name || field.name.is_empty()).map(|field| field.limits)
    });
    Ok((part, limits.unwrap_or(Limits::NONE)))
}

pub(super) fn get(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let world = context.host.world()?;
    convert::push(stack, part(world, &target(world, stack)?)?.0, false);
    Ok(1)
}

/// With `fits`, a number that is out of range is brought into it.
pub(super) fn set(context: &mut Context, stack: &mut Stack, fits: bool) -> Result<usize> {
    let (assets, world) = (context.host.assets, context.host.world_mut()?);
    let target = target(world, stack)?;
    let (limits, (entity, component, within)) = (part(world, &target)?.1, target);
    let value = component.get_mut(world, entity).expect("it has just been found").into_mut();
    stack.truncate(3);
    let reader = Reader::new(stack, assets, &mut context.runtime.pins);
    let read =
        if fits { reader.fitting() } else { reader }.read(3, reflect::field_mut(value, &within)?, &limits);
    read.map(|()| 0).map_err(|error| error.about(format_args!("{}.{within}", component.name())))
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
