//! Calls scripts, in the order of a step.

use wigeon_assets::Assets;
use wigeon_core::Entity;
use wigeon_scene::Registry;
use wigeon_scene::api::{Api, Events, Host, Time};

use crate::instances::{Instance, Stage};
use crate::luau::{Failure, Item, Luau, Ref, Stack};
use crate::modules::Callback;
use crate::runtime::{Context, Runtime};
use crate::state::Audit;
use crate::{convert, library};

/// Runs the scripts of one world.
///
/// A step is [`update`](Self::update), physics, then [`late_update`](Self::late_update), each with
/// a [stepping](Host::stepping) host that lends [`Time`], [`Events`] and an
/// [`Rng`](wigeon_core::math::Rng) for writing. A script's error is logged and counted, and stops
/// only that script.
pub struct Scripts {
    pub(crate) luau: Luau,
    pub(crate) runtime: Runtime,
    /// The time as this step began: what a script changes counts from the next.
    time: Time,
    audit: Audit,
}

impl Scripts {
    /// A machine whose scripts can call what `api` has, and use the components in `registry`.
    pub fn new(api: &Api, registry: &Registry, assets: &Assets) -> Self {
        let (mut luau, mut runtime) = (Luau::new(), Runtime::new(api, registry, assets));
        library::install(&mut luau.stack, &mut runtime);
        Self { luau, runtime, time: Time::default(), audit: Audit::default() }
    }

    /// Hands each line that scripts `print` to `output`, and not to standard output.
    pub fn on_print(&mut self, output: impl FnMut(&str) + 'static) {
        self.runtime.print = Box::new(output);
    }

    /// How many errors have been logged. The same place is not counted twice until a reload.
    pub fn error_count(&self) -> usize {
        self.runtime.reports.count
    }

    /// The first few errors since the last reload, with their stacks. Empty if there were none.
    pub fn screen_text(&self) -> &str {
        &self.runtime.reports.screen
    }

    /// Starts new scripts, moves timers and tweens on, and calls `update`.
    pub fn update(&mut self, host: &mut Host) {
        self.time = host.get::<Time>().cloned().unwrap_or_default();
        if let Ok(world) = host.world() {
            self.luau.stack.room().update(|room| room.renewed(world));
        }
        let (stack, context) = (&mut self.luau.stack, &mut Context { runtime: &mut self.runtime, host });
        context.start_new(stack);
        for id in 0..context.runtime.instances.len() {
            if !context.runtime.instances[id].tasks.is_nil() {
                context.advance_timers(stack, id, &self.time);
            }
        }
        context.call_all(stack, Callback::Update, &self.time);
        context.start_new(stack);
    }

    /// Delivers events, calls `late_update`, and calls `destroy` for the scripts that something
    /// other than a script has taken away.
    pub fn late_update(&mut self, host: &mut Host) {
        let (stack, context) = (&mut self.luau.stack, &mut Context { runtime: &mut self.runtime, host });
        context.start_new(stack);
        context.deliver_events(stack);
        context.call_all(stack, Callback::LateUpdate, &self.time);
        context.deliver_events(stack);
        context.destroy_leavers(stack);
        context.start_new(stack);
        self.audit.go_on(stack, &mut self.runtime);
    }

    /// Calls `destroy` for each script that does not outlive its scene. Call it just before the
    /// scene changes, while their entities are still there.
    pub fn leave_scene(&mut self, host: &mut Host) {
        let (stack, context) = (&mut self.luau.stack, &mut Context { runtime: &mut self.runtime, host });
        for id in 0..context.runtime.instances.len() {
            let entity = context.runtime.instances[id].entity;
            if !context.host.world().is_ok_and(|world| world.outlives_scene(entity)) {
                stack.renew_budget();
                context.destroy(stack, id).unwrap_or_else(|failure| context.stop(stack, id, &failure));
            }
        }
        self.runtime.pins = Default::default();
    }
}

impl Context<'_, '_> {
    pub(crate) fn start_new(&mut self, stack: &mut Stack) {
        /// What is spawned by what is spawned, and so on beyond this, starts a little later.
        const MOST_ROUNDS: usize = 16;
        for _ in 0..MOST_ROUNDS {
            let Ok(world) = self.host.world() else { return };
            self.runtime.admit(stack, world);
            self.runtime.tidy(stack);
            let (mut any_started, mut any_left) = (false, false);
            if !std::mem::take(&mut self.runtime.instances.has_new) {
                return;
            }
            for id in 0..self.runtime.instances.len() {
                if self.runtime.instances[id].stage == Stage::New {
                    stack.renew_budget();
                    self.start(stack, id).unwrap_or_else(|failure| self.stop(stack, id, &failure));
                    let is_left = self.runtime.instances[id].stage == Stage::New;
                    (any_started, any_left) = (any_started || !is_left, any_left || is_left);
                }
            }
            self.runtime.instances.has_new |= any_left;
            if !any_started {
                return;
            }
        }
    }

    /// Starts a script, if it is new and able to.
    pub(crate) fn start(&mut self, stack: &mut Stack, id: usize) -> Result<(), Failure> {
        let instance = &self.runtime.instances[id];
        let is_able = self.runtime.classes[instance.class].is_loaded
            && !instance.is_stopped
            && self.host.world().is_ok_and(|world| world.is_active(instance.entity));
        if instance.stage != Stage::New || !is_able {
            return Ok(());
        }
        self.runtime.instances.set_stage(id, Stage::Running);
        // One that fails here starts again once it is mended.
        self.call(stack, id, Callback::Start, |_| {}).inspect_err(|_| {
            if self.runtime.instances[id].stage == Stage::Running {
                stack.release(&mut self.runtime.instances[id].tasks);
                self.runtime.instances.set_stage(id, Stage::New);
            }
        })
    }

    /// Ends a script, with `destroy` if it had started.
    pub(crate) fn destroy(&mut self, stack: &mut Stack, id: usize) -> Result<(), Failure> {
        let instance = &self.runtime.instances[id];
        let is_due = matches!(instance.stage, Stage::Running | Stage::Leaving) && !instance.is_stopped;
        self.runtime.instances.set_stage(id, Stage::Gone);
        if is_due { self.call(stack, id, Callback::Destroy, |_| {}) } else { Ok(()) }
    }

    fn destroy_leavers(&mut self, stack: &mut Stack) {
        for id in 0..self.runtime.instances.len() {
            let Ok(world) = self.host.world() else { return };
            let entity = self.runtime.instances[id].entity;
            // No cursor tells what becomes of a disabled entity.
            if !world.is_active(entity) && self.runtime.instances[id].is_attached() {
                self.runtime.reconcile(stack, world, entity);
            }
            if self.runtime.instances[id].stage == Stage::Leaving {
                stack.renew_budget();
                self.destroy(stack, id).unwrap_or_else(|failure| self.stop(stack, id, &failure));
            }
        }
    }

    fn call_all(&mut self, stack: &mut Stack, callback: Callback, time: &Time) {
        if self.runtime.classes.iter().all(|class| class.callback(callback).is_nil()) {
            return;
        }
        for id in 0..self.runtime.instances.len() {
            self.call_timed(stack, id, callback, time);
        }
    }

    /// Calls `update` or `late_update`, if the script is due that.
    #[inline(always)]
    pub(crate) fn call_timed(&mut self, stack: &mut Stack, id: usize, callback: Callback, time: &Time) {
        let instance = &self.runtime.instances[id];
        let function = self.runtime.classes[instance.class].callback(callback);
        let is_remote = || self.host.world().is_ok_and(|world| world.is_remote(instance.entity));
        if function.is_nil() || callback == Callback::Update && is_remote() {
            return;
        }
        let Some(seconds) = self.seconds(stack, id, time) else { return };
        stack.renew_budget();
        if let Err(failure) = self.call_function(stack, id, function, |stack| stack.push(seconds)) {
            self.stop(stack, id, &failure);
        }
    }

    fn advance_timers(&mut self, stack: &mut Stack, id: usize, time: &Time) {
        let Some(seconds) = self.seconds(stack, id, time) else { return };
        let (tasks, advance) = (self.runtime.instances[id].tasks, self.runtime.roots.advance);
        stack.renew_budget();
        let advanced = self.call_function(stack, id, advance, |stack| {
            stack.push_kept(tasks);
            stack.push(seconds);
        });
        advanced.unwrap_or_else(|failure| self.stop(stack, id, &failure));
        let tasks = &mut self.runtime.instances[id].tasks;
        stack.push_kept(*tasks);
        if stack.length(-1) == 0 {
            stack.release(tasks);
        }
        stack.pop(1);
    }

    /// The time that this step covers for a script, if it runs in it.
    #[inline(always)]
    fn seconds(&self, stack: &mut Stack, id: usize, time: &Time) -> Option<f64> {
        let instance = &self.runtime.instances[id];
        instance.runs(self.host.world().ok()?).then_some(())?;
        if time.delta == time.step {
            return Some(time.step.into());
        }
        match instance.is_real_time(stack) {
            true => Some(time.step.into()),
            false => (time.delta > 0.0 || !time.paused).then_some(time.delta.into()),
        }
    }

    pub(crate) fn deliver_events(&mut self, stack: &mut Stack) {
        // Those that are sent on the way wait for the next call, so that an echo cannot last for ever.
        for _ in 0..self.host.find().map_or(0, Events::waiting) {
            let Some((entity, event)) = self.host.get_mut().ok().and_then(Events::take) else { return };
            let declared = self.runtime.events.iter().find(|it| it.info.name == event.info().name);
            let Some(name) = declared.map(|declared| declared.name) else { continue };
            for id in self.runtime.instances.of(entity) {
                stack.renew_budget();
                let sent = self.send(stack, id, name, |stack| convert::push(stack, &*event, false));
                sent.map(drop).unwrap_or_else(|failure| self.stop(stack, id, &failure));
            }
            _ = self.host.get_mut::<Events>().map(|events| events.recycle(event));
        }
    }

    /// Calls the method `name` of a running script, and returns whether it has one.
    pub(crate) fn send(
        &mut self,
        stack: &mut Stack,
        id: usize,
        name: &str,
        arguments: impl FnOnce(&mut Stack),
    ) -> Result<bool, Failure> {
        let instance = &self.runtime.instances[id];
        if !self.host.world().is_ok_and(|world| instance.runs(world)) {
            return Ok(false);
        }
        let methods = stack.open(self.runtime.classes[instance.class].methods);
        let (has_it, this) = (stack.push_field(methods, name) == Item::Function, instance.this);
        let mut sent = Ok(());
        if has_it {
            let outer = std::mem::replace(&mut self.host.caller, instance.entity);
            sent = stack.call(self, |stack| {
                stack.push_copy(methods + 1);
                stack.push_kept(this);
                arguments(stack);
            });
            self.host.caller = outer;
        }
        stack.truncate(methods - 1);
        sent.map(|()| has_it)
    }

    #[inline]
    pub(crate) fn call(
        &mut self,
        stack: &mut Stack,
        id: usize,
        callback: Callback,
        arguments: impl FnOnce(&mut Stack),
    ) -> Result<(), Failure> {
        let function = self.runtime.classes[self.runtime.instances[id].class].callback(callback);
        if function.is_nil() { Ok(()) } else { self.call_function(stack, id, function, arguments) }
    }

    #[inline]
    fn call_function(
        &mut self,
        stack: &mut Stack,
        id: usize,
        function: Ref,
        arguments: impl FnOnce(&mut Stack),
    ) -> Result<(), Failure> {
        let Instance { this, entity, .. } = self.runtime.instances[id];
        let outer = std::mem::replace(&mut self.host.caller, entity);
        let called = stack.run(self, |stack| {
            stack.push_kept(function);
            stack.push_kept(this);
            arguments(stack);
        });
        self.host.caller = outer;
        called
    }

    /// Reports the failure of a script, and stops it.
    #[cold]
    pub(crate) fn stop(&mut self, stack: &mut Stack, id: usize, failure: &Failure) {
        let (runtime, is_stepping) = (&mut *self.runtime, self.host.is_stepping());
        let class = runtime.instances[id].class;
        runtime.reports.error(&failure.describe(runtime.classes[class].path.as_str(), !is_stepping));
        // Letting each copy of an endless loop use up its budget could take minutes.
        let is_endless = stack.is_over_budget();
        let stopped = if is_endless { 0..runtime.instances.len() } else { id..id + 1 };
        for instance in runtime.instances[stopped].iter_mut().filter(|instance| instance.class == class) {
            *if is_stepping { &mut instance.is_stopped } else { &mut instance.is_drawing_stopped } = true;
        }
        if stack.is_short_of_memory() && failure.message.contains("not enough memory") {
            stack.release(&mut runtime.instances[id].view);
            if is_stepping && runtime.instances[id].is_attached() {
                runtime.reset(stack, id);
                runtime.instances.set_stage(id, Stage::New);
            }
            stack.reclaim_memory();
        }
    }

    /// The scripts of an entity, with any that it has only just been given.
    pub(crate) fn scripts_of(&mut self, stack: &mut Stack, entity: Entity) -> crate::instances::Ids {
        if let (Ok(world), true) = (self.host.world(), self.host.is_stepping()) {
            self.runtime.reconcile(stack, world, entity);
        }
        self.runtime.instances.of(entity)
    }
}
