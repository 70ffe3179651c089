//! Calls `draw` with the state frozen, so that no frame rate can change the game.
//!
//! Read-only proxies would cost less for large state, but `#`, `ipairs`, the `table` library and
//! `==` would all treat them differently from the tables that they stand for.

use wigeon_core::Scratch;
use wigeon_scene::api::Host;

use super::walk::{Walk, fault};
use crate::Scripts;
use crate::luau::{Failure, Position, Ref, Stack};
use crate::modules::Callback;
use crate::runtime::{Context, Runtime};

/// The tables that are frozen for one frame.
pub(crate) struct Lock {
    walk: Walk,
    /// For each, whether a script had frozen it itself.
    were_frozen: Scratch<Vec<bool>>,
}

impl Runtime {
    /// While scripts draw, freezes what `root` leads to.
    pub(crate) fn hold_still(&mut self, stack: &mut Stack, root: Ref) {
        let Some(Lock { walk, were_frozen }) = &mut self.lock else { return };
        walk.follow(stack, &self.modules.constants, root, |_| true);
        walk.each(stack, were_frozen.len(), |stack, _| {
            were_frozen.push(stack.is_frozen(-1));
            stack.set_frozen(-1, true);
        });
    }

    /// Through such a table, or a closure, a later frame could change state that it had not frozen.
    fn leads_to_state(&self, stack: &mut Stack, view: Ref) -> bool {
        let table = stack.open(view);
        let is_empty = !stack.push_next(table, &mut Position::default()) && !stack.push_metatable(table);
        stack.truncate(table - 1);
        let Some(lock) = self.lock.as_ref().filter(|_| !is_empty) else { return false };
        let mut walk = Walk::new(stack);
        let constants = &self.modules.constants;
        let is_plain = walk.follow(stack, constants, view, |stack| fault(stack, constants).is_none());
        walk.finish(stack).keys().any(|table| lock.walk.met.contains_key(table)) || !is_plain
    }
}

impl Scripts {
    /// Calls `draw` for a frame that comes `seconds` after the last, with a [drawing](Host::drawing)
    /// host. Nothing that a script does here changes the game, not even an error.
    pub fn draw(&mut self, host: &mut Host, seconds: f32) {
        if self.runtime.classes.iter().all(|class| class.callback(Callback::Draw).is_nil()) {
            return;
        }
        let stack = &mut self.luau.stack;
        let room = stack.room().take();
        self.runtime.lock = Some(Lock { walk: Walk::new(stack), were_frozen: Scratch::default() });
        self.runtime.hold_still(stack, self.runtime.roots.shared);
        let mut context = Context { runtime: &mut self.runtime, host };
        for id in 0..context.runtime.instances.len() {
            if let Err(failure) = context.draw(stack, id, seconds) {
                context.stop(stack, id, &failure);
                stack.release(&mut context.runtime.instances[id].view);
            }
        }
        stack.room().set(room);
        if let Some(Lock { walk, were_frozen }) = self.runtime.lock.take() {
            walk.each(stack, 0, |stack, index| stack.set_frozen(-1, were_frozen[index]));
            walk.finish(stack);
        }
    }
}

impl Context<'_, '_> {
    fn draw(&mut self, stack: &mut Stack, id: usize, seconds: f32) -> Result<(), Failure> {
        let instance = &mut self.runtime.instances[id];
        if self.runtime.classes[instance.class].callback(Callback::Draw).is_nil()
            || instance.is_drawing_stopped
            || !self.host.world().is_ok_and(|world| instance.runs(world))
        {
            return Ok(());
        }
        if instance.view.is_nil() {
            stack.push_table(0, 0);
            instance.view = stack.keep();
        }
        let (this, view) = (instance.this, instance.view);
        self.runtime.hold_still(stack, this);
        stack.renew_budget();
        self.call(stack, id, Callback::Draw, |stack| {
            stack.push(f64::from(seconds));
            stack.push_kept(view);
        })?;
        if self.runtime.leads_to_state(stack, view) {
            let message = "`view` holds a closure, or a table of the game's state; copy what it needs".into();
            return Err(Failure { message, frames: Vec::new() });
        }
        Ok(())
    }
}
