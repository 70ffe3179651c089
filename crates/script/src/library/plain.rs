//! The uses of entities and components that need no stack: no text, no table and no error.
//!
//! Native code tries these first. Where they give `None`, the metamethods in `entity` answer. Names are
//! the identities of strings.

use wigeon_core::Entity;
use wigeon_core::reflect::{Kind, View, ViewMut};
use wigeon_scene::Transform;

use super::Names;
use crate::convert::{self, Reader};
use crate::luau::{Item, Stack};
use crate::runtime::Context;

impl Names {
    /// `Transform.position` is used enough to go round reflection.
    #[inline(always)]
    fn is_position(&self, component: usize, name: usize) -> bool {
        component == self.transform.1 && name == self.position
    }

    fn field(&self, component: usize, name: usize) -> Option<usize> {
        self.fields[component].iter().position(|&it| it == name)
    }
}

impl Context<'_, '_> {
    /// Hands `object.name` to `put`. Were it returned, the cases would meet in memory, and stall the processor.
    #[inline(always)]
    pub(crate) fn get_plain(
        &self,
        object: Item,
        name: usize,
        put: impl Fn(Item) -> Option<()>,
    ) -> Option<()> {
        let (names, world) = (&self.runtime.names, self.host.world().ok()?);
        match object {
            // Every entity has one, so there is no need to look.
            Item::Entity(entity) if name == names.transform.0 && world.contains(entity) => {
                put(Item::Component(entity, names.transform.1))
            }
            Item::Component(entity, number) if names.is_position(number, name) => {
                put(Item::Vector(world.local_position(entity)?))
            }
            Item::Entity(entity) => put(self.component(entity, name)?),
            Item::Component(entity, number) => put(self.field(entity, number, name)?),
            _ => None,
        }
    }

    #[inline(never)]
    fn component(&self, entity: Entity, name: usize) -> Option<Item<'_>> {
        let number = *self.runtime.names.components.get(&name)?;
        let value = self.runtime.components[number].get(self.host.world().ok()?, entity)?;
        matches!(value.info().kind, Kind::Struct(_)).then_some(Item::Component(entity, number))
    }

    #[inline(never)]
    fn field(&self, entity: Entity, number: usize, name: usize) -> Option<Item<'_>> {
        let at = self.runtime.names.field(number, name)?;
        match self.runtime.components[number].get(self.host.world().ok()?, entity)?.view() {
            View::Struct(fields) => convert::plain(fields.field(at)?),
            _ => None,
        }
    }

    /// `object.name = value`
    #[inline(always)]
    pub(crate) fn set_plain(
        &mut self,
        stack: &mut Stack,
        object: Item,
        name: usize,
        value: Item,
    ) -> Option<()> {
        let Item::Component(entity, number) = object else { return None };
        match value {
            Item::Vector(position)
                if self.runtime.names.is_position(number, name) && position.is_finite() =>
            {
                self.host.world_mut().ok()?.get_mut::<Transform>(entity)?.position = position;
                Some(())
            }
            Item::Bool(_) | Item::Number(_) | Item::Vector(_) => {
                self.set_field(stack, (entity, number), name, value)
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn set_field(
        &mut self,
        stack: &mut Stack,
        (entity, number): (Entity, usize),
        name: usize,
        value: Item,
    ) -> Option<()> {
        let Self { runtime, host } = self;
        let (component, at, assets) =
            (runtime.components[number], runtime.names.field(number, name)?, host.assets);
        let ViewMut::Struct(fields) =
            component.get_mut(host.world_mut().ok()?, entity)?.into_mut().view_mut()
        else {
            return None;
        };
        let (reader, limits) =
            (Reader::new(stack, assets, &mut runtime.pins), &component.info().fields()[at].limits);
        reader.read_plain(value, fields.field_mut(at)?, limits).ok()?.then_some(())
    }
}
