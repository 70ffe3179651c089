//! The functions through which one script reaches others.

use wigeon_core::data::Value;
use wigeon_core::reflect::ExactLinks;
use wigeon_core::{Entity, Error, Result, Scratch};
use wigeon_scene::api::RemoteCall;

use super::entity::{living, receiver};
use super::{add, push_library, world};
use crate::convert::{Exporter, Plain, expected};
use crate::luau::{Failure, Item, Slot, Stack};
use crate::runtime::Context;

pub(super) fn install(stack: &mut Stack, methods: Slot) {
    add(stack, methods, "call", call);
    add(stack, methods, "despawn", despawn);
    add(stack, methods, "script", script);
    add(stack, methods, "send", send);
    let library = push_library(stack, "world");
    add(stack, library, "broadcast", broadcast);
    stack.pop(1);
}

/// An error stops the script that was called, and its caller goes on. But they share a budget, and
/// either may have used it up, so that error is the caller's.
fn blame(context: &mut Context, stack: &mut Stack, id: usize, failure: &Failure) -> Result {
    if stack.is_over_budget() {
        let place = failure.frames.first().map(|frame| format!("{}:{}: ", frame.file, frame.line));
        return Err(Error::new(place.unwrap_or_default() + &failure.message));
    }
    context.stop(stack, id, failure);
    Ok(())
}

fn despawn(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let entity = receiver(stack)?;
    let doomed: Scratch<Vec<Entity>> = context.host.world_mut()?.subtree(entity).collect();
    let ids: Scratch<Vec<_>> =
        doomed.iter().flat_map(|&entity| context.runtime.instances.of(entity)).collect();
    for &id in ids.iter() {
        context.destroy(stack, id).or_else(|failure| blame(context, stack, id, &failure))?;
    }
    world::despawn(context.host.world_mut()?, entity);
    Ok(0)
}

fn script(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let entity = living(context.host.world()?, stack)?;
    let ids = context.scripts_of(stack, entity);
    let runtime = &mut *context.runtime;
    let wanted = match stack.get(2) {
        Item::Nil => None,
        other => Some(other.as_str().ok_or_else(|| expected("a script's name", other))?),
    };
    let is_wanted = |&id: &usize| {
        let path = &runtime.classes[runtime.instances[id].class].path;
        let is_it = |name: &str| wanted.is_none_or(|it| name == it || name.strip_suffix(".luau") == Some(it));
        is_it(path.as_str()) || is_it(path.file_name())
    };
    let this = ids.into_iter().find(is_wanted).map(|id| runtime.instances[id].this).unwrap_or_default();
    runtime.hold_still(stack, this);
    stack.push_kept(this);
    Ok(1)
}

fn send(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let entity = living(context.host.world_mut()?, stack)?;
    let ids = context.scripts_of(stack, entity);
    deliver(context, stack, ids, 2)
}

fn call(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let entity = living(context.host.world_mut()?, stack)?;
    let name = stack.get(2).as_str().ok_or_else(|| expected("a method's name", stack.get(2)))?.to_owned();
    context.scripts_of(stack, entity);
    let Some((id, rule)) = context.runtime.remote_call(entity, &name) else {
        return Err(Error::new(format_args!("no script of this entity lets `{name}` be called"))
            .with_fix("list it in the script's `remote_calls`"));
    };
    let mut exporter = Exporter::new(&ExactLinks(None), Plain);
    let arguments = (3..=stack.top()).map(|slot| exporter.value(stack, slot, 0)).collect::<Result<_>>()?;
    let call = RemoteCall { entity, name: &name, rule, arguments: Value::List(arguments) };
    if context.runtime.call_router.map_or(Ok(true), |route| route(context.host, call))? {
        deliver(context, stack, [id], 2)?;
    }
    Ok(0)
}

fn broadcast(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    context.runtime.admit(stack, context.host.world_mut()?);
    let count = context.runtime.instances.len();
    stack.spend(count);
    deliver(context, stack, 0..count, 1)
}

/// Calls the method named in `name`, with the arguments after it, and pushes whether any script had it.
fn deliver(
    context: &mut Context,
    stack: &mut Stack,
    ids: impl IntoIterator<Item = usize>,
    name: Slot,
) -> Result<usize> {
    let mut method = Scratch::<String>::default();
    method.push_str(stack.get(name).as_str().ok_or_else(|| expected("a method's name", stack.get(name)))?);
    let (arguments, mut was_heard) = (name + 1..=stack.top(), false);
    for id in ids {
        let sent = context.start(stack, id).and_then(|()| {
            context.send(stack, id, &method, |stack| arguments.clone().for_each(|slot| stack.push_copy(slot)))
        });
        was_heard |= sent.or_else(|failure| blame(context, stack, id, &failure).map(|()| true))?;
    }
    stack.push(was_heard);
    Ok(1)
}
