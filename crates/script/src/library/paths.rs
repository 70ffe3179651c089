//! Reading and writing parts of components by paths such as `Sprite.color.a`, as tweens do in every step.

use std::rc::Rc;

use foldhash::HashMap;
use wigeon_core::data::{FieldPath, Step};
use wigeon_core::reflect::{self, Limits, View};
use wigeon_core::{Entity, Reflect, Result};
use wigeon_scene::{ComponentType, World};

use super::entity::{lacks, living};
use crate::convert::{self, Reader, expected};
use crate::luau::Stack;
use crate::runtime::Context;

/// The paths that have led somewhere, by their text.
#[derive(Default)]
pub(crate) struct Paths(HashMap<String, Rc<Target>>);

/// What a path names.
pub(super) struct Target {
    component: ComponentType,
    within: FieldPath,
    /// What its numbers may be.
    pub(super) limits: Limits,
}

impl Paths {
    /// The entity in slot 1, and what the path in slot 2 names.
    pub(super) fn target(&mut self, world: &World, stack: &Stack) -> Result<(Entity, Rc<Target>)> {
        const MOST: usize = 1024;
        const LONGEST: usize = 256;
        let path =
            stack.get(2).as_str().ok_or_else(|| expected("a path such as \"Sprite.color\"", stack.get(2)))?;
        if let Some(known) = self.0.get(path) {
            return Ok((living(world, stack)?, known.clone()));
        }
        let (component, within) = world.registry().split_path(&path.parse()?)?;
        let (entity, mut target) =
            (living(world, stack)?, Target { component, within, limits: Limits::NONE });
        target.part(world, entity)?;
        target.limits =
            component.get(world, entity).and_then(|it| limits(it, &target.within)).unwrap_or(Limits::NONE);
        let target = Rc::new(target);
        if self.0.len() < MOST && path.len() <= LONGEST {
            self.0.insert(path.into(), target.clone());
        }
        Ok((entity, target))
    }
}

impl Target {
    pub(super) fn part<'w>(&self, world: &'w World, entity: Entity) -> Result<&'w dyn Reflect> {
        let value = self.component.get(world, entity).ok_or_else(|| lacks(world, entity, self.component))?;
        reflect::field(value, &self.within).map_err(|error| error.about(self.component.name()))
    }
}

/// Those of the last field on the way.
fn limits(value: &dyn Reflect, within: &FieldPath) -> Option<Limits> {
    within.steps().iter().enumerate().rev().find_map(|(at, step)| {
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
    })
}

pub(super) fn get(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let world = context.host.world()?;
    let (entity, target) = context.runtime.paths.target(world, stack)?;
    convert::push(stack, target.part(world, entity)?, false);
    Ok(1)
}

/// With `fits`, a number that is out of range is brought into it.
pub(super) fn set(context: &mut Context, stack: &mut Stack, fits: bool) -> Result<usize> {
    let (assets, world) = (context.host.assets, context.host.world_mut()?);
    let (entity, target) = context.runtime.paths.target(world, stack)?;
    target.part(world, entity)?;
    let Target { component, within, limits } = &*target;
    let value = component.get_mut(world, entity).expect("it has just been found").into_mut();
    stack.truncate(3);
    let reader = Reader::new(stack, assets, &mut context.runtime.pins);
    let read =
        if fits { reader.fitting() } else { reader }.read(3, reflect::field_mut(value, within)?, limits);
    read.map(|()| 0).map_err(|error| error.about(format_args!("{}.{within}", component.name())))
}
