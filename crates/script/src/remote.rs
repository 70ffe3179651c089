//! Scripts as networking sees them: fields to read and write, methods to call, and steps to take again.

use wigeon_core::data::Value;
use wigeon_core::reflect::ExactLinks;
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::World;
use wigeon_scene::api::{Audience, CallRule, Host, MarkedField, ScriptField, ScriptState, Time};

use crate::Scripts;
use crate::convert::{Exporter, Plain, push_data};
use crate::luau::{Item, Slot, Stack};
use crate::modules::Callback;
use crate::runtime::{Context, Runtime};

impl Runtime {
    /// The first script of `entity` that lists `name` as a remote call, and its rule.
    pub(crate) fn remote_call(&self, entity: Entity, name: &str) -> Option<(usize, CallRule)> {
        let rule = |id: usize| Some((id, *self.classes[self.instances[id].class].remote_calls.get(name)?));
        self.instances.of(entity).into_iter().find_map(rule)
    }

    fn instance_of(&self, entity: Entity, script: usize) -> Option<usize> {
        self.instances.of(entity).into_iter().find(|&id| self.instances[id].slot == script)
    }
}

impl Scripts {
    /// Calls `method` in the scripts that have it. They have started by then.
    pub fn tell(&mut self, host: &mut Host, audience: Audience, method: &str, arguments: &[Value]) {
        let (stack, context) = (&mut self.luau.stack, &mut Context { runtime: &mut self.runtime, host });
        context.start_new(stack);
        let ids = match audience {
            Audience::Everyone => (0..context.runtime.instances.len()).collect(),
            Audience::Entity(entity) => context.runtime.instances.of(entity),
            Audience::Script(entity, script) => {
                context.runtime.instance_of(entity, script).into_iter().collect()
            }
        };
        for id in ids {
            stack.renew_budget();
            if let Err(failure) = context.send(stack, id, method, |stack| push_all(stack, arguments)) {
                context.stop(stack, id, &failure);
            }
        }
    }

    /// How the entity's scripts have declared the remote call `name`, if they have.
    pub fn call_rule(&self, entity: Entity, name: &str) -> Option<CallRule> {
        self.runtime.remote_call(entity, name).map(|(_, rule)| rule)
    }

    /// Runs a remote call that a player has made.
    ///
    /// # Errors
    /// The script's own. It plays on, or a player could stop it for everyone with one odd argument.
    pub fn answer(&mut self, host: &mut Host, entity: Entity, name: &str, arguments: &[Value]) -> Result {
        let (stack, context) = (&mut self.luau.stack, &mut Context { runtime: &mut self.runtime, host });
        context.start_new(stack);
        let Some((id, _)) = context.runtime.remote_call(entity, name) else { return Ok(()) };
        stack.renew_budget();
        context.send(stack, id, name, |stack| push_all(stack, arguments)).map(drop).map_err(|failure| {
            let class = &context.runtime.classes[context.runtime.instances[id].class];
            Error::new(failure.describe(class.path.as_str(), false))
        })
    }

    /// Calls `update` for these entities alone, in a step that has been taken before.
    pub fn update_again(&mut self, host: &mut Host, entities: &[Entity]) {
        let time = host.get::<Time>().cloned().unwrap_or_default();
        self.muted(host, entities, |context, stack, ids| {
            ids.iter().for_each(|&id| context.call_timed(stack, id, Callback::Update, &time));
        });
    }

    /// Delivers the events that these entities have had in such a step.
    pub fn deliver_again(&mut self, host: &mut Host, entities: &[Entity]) {
        self.muted(host, entities, |context, stack, _| context.deliver_events(stack));
    }

    /// What their scripts print, and the timers that they start, came the first time.
    fn muted(
        &mut self,
        host: &mut Host,
        entities: &[Entity],
        run: impl FnOnce(&mut Context, &mut Stack, &[usize]),
    ) {
        let print = std::mem::replace(&mut self.runtime.print, Box::new(|_| {}));
        let (stack, context) = (&mut self.luau.stack, &mut Context { runtime: &mut self.runtime, host });
        let ids: Vec<_> = entities.iter().flat_map(|&entity| context.runtime.instances.of(entity)).collect();
        let tasks: Vec<_> =
            ids.iter().map(|&id| std::mem::take(&mut context.runtime.instances[id].tasks)).collect();
        run(context, stack, &ids);
        for (id, tasks) in ids.into_iter().zip(tasks) {
            stack.release(&mut std::mem::replace(&mut context.runtime.instances[id].tasks, tasks));
        }
        self.runtime.print = print;
    }

    /// Hands `read` the slot of a field's value.
    fn with_field<T>(&mut self, field: ScriptField, read: impl FnOnce(&mut Stack, Slot) -> T) -> Option<T> {
        let (stack, id) = (&mut self.luau.stack, self.runtime.instance_of(field.entity, field.script)?);
        let this = stack.open(self.runtime.instances[id].this);
        stack.push_field(this, field.name);
        let outcome = read(stack, this + 1);
        stack.truncate(this - 1);
        Some(outcome)
    }
}

fn push_all(stack: &mut Stack, values: &[Value]) {
    values.iter().take(crate::limits::ARGUMENTS).for_each(|value| push_data(stack, value, false));
}

impl ScriptState for Scripts {
    fn marked_fields(&mut self, entity: Entity) -> Vec<MarkedField> {
        let Runtime { instances, classes, .. } = &self.runtime;
        let scripts = instances.of(entity).into_iter().map(|id| &instances[id]);
        scripts.flat_map(|instance| classes[instance.class].marked_fields(instance.slot)).collect()
    }

    fn fields(&mut self, entity: Entity) -> Vec<(usize, String, Value)> {
        let mut fields = Vec::new();
        for id in self.runtime.instances.of(entity) {
            let (stack, instance) = (&mut self.luau.stack, &self.runtime.instances[id]);
            let (this, script) = (stack.open(instance.this), instance.slot);
            let names = stack.names(this);
            stack.pop(1);
            for name in names {
                let value = self.get(ScriptField { entity, script, name: &name });
                fields.extend(value.ok().map(|value| (script, name, value)));
            }
        }
        fields
    }

    fn get(&mut self, field: ScriptField) -> Result<Value> {
        let export = |stack: &mut Stack, slot| Exporter::new(&ExactLinks(None), Plain).value(stack, slot, 0);
        self.with_field(field, export).unwrap_or(Ok(Value::Null))
    }

    fn numbers(&mut self, field: ScriptField) -> Option<[f64; 3]> {
        self.with_field(field, |stack, slot| match stack.get(slot) {
            Item::Number(number) => Some([number, 0.0, 0.0]),
            Item::Vector(vector) => Some(vector.to_array().map(f64::from)),
            _ => None,
        })?
    }

    fn suits(&mut self, field: ScriptField, value: &Value) -> bool {
        let runtime = &self.runtime;
        let class = |id: usize| &runtime.classes[runtime.instances[id].class];
        runtime.instance_of(field.entity, field.script).is_some_and(|id| class(id).suits(field.name, value))
    }

    fn set(&mut self, world: &World, field: ScriptField, value: &Value) {
        self.prepare(world, field.entity);
        let Some(id) = self.runtime.instance_of(field.entity, field.script) else { return };
        let stack = &mut self.luau.stack;
        let this = stack.open(self.runtime.instances[id].this);
        if !stack.is_frozen(this) {
            push_data(stack, value, false);
            stack.set_field(this, field.name);
        }
        stack.pop(1);
    }

    fn prepare(&mut self, world: &World, entity: Entity) {
        self.runtime.reconcile(&mut self.luau.stack, world, entity);
    }
}
