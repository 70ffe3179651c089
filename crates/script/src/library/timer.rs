//! What `timer.luau` needs of the engine.

use wigeon_core::math::Ease;
use wigeon_core::reflect::{Limits, View, read_state, write_state};
use wigeon_core::{Error, Result, Scratch};

use super::{add, math, paths, push_library};
use crate::convert::{self, Reader};
use crate::luau::{Item, Slot, Stack};
use crate::runtime::Context;

pub(super) fn install(stack: &mut Stack, engine: Slot) {
    push_library(stack, "timer");
    stack.pop(1);
    add(stack, engine, "tasks", tasks);
    add(stack, engine, "ease", ease);
    add(stack, engine, "resolve", resolve);
    add(stack, engine, "fit", |context: &mut Context, stack: &mut Stack| paths::set(context, stack, true));
    add(stack, engine, "new_id", |context: &mut Context, stack: &mut Stack| {
        context.runtime.timers += 1;
        stack.push(context.runtime.timers as f64);
        Ok(1)
    });
}

/// `tasks(self)` gives a script's list of tasks, or nothing once the script has ended.
fn tasks(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let not_self =
        || Error::new("a timer's first argument must be `self`").with_fix("write `timer.after(self, …)`");
    context.host.world_mut()?;
    stack.is_table(1).then_some(()).ok_or_else(not_self)?;
    let Item::Entity(entity) = stack.push_field(1, "entity") else { return Err(not_self()) };
    let is_script =
        stack.push_metatable(1) && context.runtime.classes.iter().any(|it| stack.holds(-1, it.metatable));
    is_script.then_some(()).ok_or_else(not_self)?;

    let instances = &mut context.runtime.instances;
    let Some(id) = instances.of(entity).into_iter().find(|&id| stack.holds(1, instances[id].this)) else {
        return Ok(0);
    };
    if instances[id].tasks.is_nil() {
        stack.push_table(1, 0);
        instances[id].tasks = stack.keep();
    }
    stack.push_kept(instances[id].tasks);
    Ok(1)
}

/// `ease(name, t)`
fn ease(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let (mut ease, time) = (None::<Ease>, math::number(stack, 2)?);
    Reader::new(stack, context.host.assets, &mut context.runtime.pins).read(1, &mut ease, &Limits::NONE)?;
    stack.push(f64::from(ease.unwrap_or_default().apply(time as f32)));
    Ok(1)
}

/// `resolve(entity, path, value)` gives what that field would read as, once given `value`.
fn resolve(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let (assets, world) = (context.host.assets, context.host.world()?);
    let (entity, target) = context.runtime.paths.target(world, stack)?;
    let (part, limits) = (target.part(world, entity)?, target.limits);
    stack.truncate(3);
    let mut reader = Reader::new(stack, assets, &mut context.runtime.pins);
    if let View::Rotation(_) = part.view() {
        // As written, so that a turn to 360 degrees goes all the way round.
        let degrees = reader.degrees(3)?;
        stack.push(degrees);
        return Ok(1);
    }
    let (mut copy, mut bytes) = ((part.info().default)(), Scratch::<Vec<u8>>::default());
    write_state(part, &mut bytes);
    read_state(&mut *copy, &mut &bytes[..], Some(assets))?;
    reader.read(3, &mut *copy, &limits)?;
    convert::push(stack, &*copy, false);
    Ok(1)
}
