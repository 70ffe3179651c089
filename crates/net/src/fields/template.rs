//! A networked entity that no scene or prefab describes is sent as it first was, with all under it.

use std::any::Any;
use std::collections::BTreeMap;

use wigeon_core::data::Value;
use wigeon_core::reflect::{self, Links, NoLinks};
use wigeon_core::{Entity, Reflect, Result};

use crate::Networked;
use crate::step::{Directory, Names, Stage};
use crate::wire::{Bytes, Form};

#[derive(Default, Reflect)]
struct Node {
    /// Its place in the list. The first has none.
    parent: usize,
    name: Option<String>,
    disabled: bool,
    components: BTreeMap<String, Value>,
}

/// Calls the template's own entities `@0`, `@1` and so on.
struct Inside<'a> {
    members: &'a [Entity],
    outside: &'a Names<'a>,
}

impl Links for Inside<'_> {
    fn entity(&self, id: &str) -> Result<Entity> {
        let member = id.strip_prefix('@').and_then(|number| self.members.get(number.parse::<usize>().ok()?));
        member.map_or_else(|| self.outside.entity(id), |&member| Ok(member))
    }

    fn entity_id(&self, entity: Entity) -> Option<String> {
        let number = self.members.iter().position(|&member| member == entity);
        number.map(|number| format!("@{number}")).or_else(|| self.outside.entity_id(entity))
    }

    fn assets(&self) -> Option<&dyn Any> {
        self.outside.assets()
    }
}

/// It leaves out the fields of `form`, which go their own way and may be private, and the networked
/// entities under this one.
pub(crate) fn capture(names: &Names, entity: Entity, form: &Form) -> Result<Bytes> {
    let world = names.world;
    let is_member = |&below: &Entity| Networked::nearest(world, below).is_some_and(|(it, _)| it == entity);
    let members: Vec<_> = world.subtree(entity).filter(is_member).collect();
    let links = Inside { members: &members, outside: names };
    let node = |&member: &Entity| {
        let components = world.registry().iter().filter_map(|component| {
            let mut value = reflect::to_sparse_value(component.get(world, member)?, &links);
            for field in form.fields.iter().filter(|field| member == entity && field.is_of(component.name()))
            {
                value.as_map_mut().map(|fields| fields.shift_remove(&field.name));
            }
            Some((component.name().to_owned(), value))
        });
        let node = Node {
            parent: members.iter().position(|&it| world.parent(member) == Some(it)).unwrap_or(0),
            name: world.name(member).map(str::to_owned),
            disabled: !world.is_enabled(member),
            components: components.collect(),
        };
        reflect::to_sparse_value(&node, &NoLinks)
    };
    Bytes::of(&Value::list(members.iter().map(node)))
}

pub(crate) fn build(stage: &mut Stage, directory: &Directory, template: &Bytes) -> Option<Entity> {
    let nodes: Vec<Node> = reflect::from_value(&template.value()?, &NoLinks).ok()?;
    let members: Vec<_> = nodes.iter().map(|_| stage.world.spawn(())).collect();
    for (number, (node, &member)) in nodes.into_iter().zip(&members).enumerate() {
        if let Some(&parent) = members[..number].get(node.parent) {
            _ = stage.world.set_parent_keeping_local(member, Some(parent));
        }
        node.name.into_iter().for_each(|name| stage.world.set_name(member, name));
        stage.world.set_enabled(member, !node.disabled);
        for (name, value) in &node.components {
            let Some(component) = stage.world.registry().get(name) else { continue };
            let (mut built, outside) =
                ((component.info().default)(), &directory.names(stage.world, stage.assets));
            _ = reflect::apply(&mut *built, value, &Inside { members: &members, outside });
            _ = component.insert(stage.world, member, &*built);
        }
    }
    members.first().copied()
}
