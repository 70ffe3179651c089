//! Looks for state that cannot be kept, a little in each step, so that it is found while the script
//! is being written, and not by a player who saves.
//!
//! It reports, but stops no script: when it happens to look must not change the game.

use super::walk::{Walk, fault};
use crate::luau::{Ref, Stack};
use crate::runtime::Runtime;

#[derive(Default)]
pub(crate) struct Audit {
    /// The instance to look at next. The one after the last stands for `shared`.
    next: usize,
}

impl Audit {
    pub(crate) fn go_on(&mut self, stack: &mut Stack, runtime: &mut Runtime) {
        const ENTRIES_A_STEP: usize = 500;
        self.look(stack, runtime, ENTRIES_A_STEP);
    }

    pub(super) fn look(&mut self, stack: &mut Stack, runtime: &mut Runtime, mut entries: usize) {
        let Runtime { instances, classes, modules, roots, reports, .. } = runtime;
        let mut walk = Walk::new(stack);
        for _ in 0..=instances.len() {
            let (owner, own) = match instances.get(self.next) {
                Some(instance) => (classes[instance.class].path.as_str(), [instance.this, instance.tasks]),
                None => ("shared", [roots.shared, Ref::default()]),
            };
            self.next = if self.next < instances.len() { self.next + 1 } else { 0 };
            let mut check = |stack: &mut Stack| {
                if let Some(fault) = fault(stack, &modules.constants) {
                    let place = stack.origin().map_or(owner.into(), |it| format!("{}:{}", it.file, it.line));
                    let key = stack.get(-2).as_str().map_or("a table".into(), |key| format!("`{key:.100}`"));
                    reports.error(&format!("{place}: {key} cannot be kept: {fault}"));
                }
                entries = entries.saturating_sub(1);
                entries > 0
            };
            if !own.into_iter().all(|root| walk.follow(stack, &modules.constants, root, &mut check)) {
                break;
            }
        }
        walk.finish(stack);
    }
}
