//! Swaps changed code in under running scripts.
//!
//! All modules are loaded afresh, since any may have copied from the one that changed. State goes
//! over through a snapshot, whose names for constants lead to the new ones.

use wigeon_assets::AssetPath;
use wigeon_scene::World;

use super::Modules;
use super::class::push_members;
use crate::Scripts;
use crate::luau::Stack;
use crate::runtime::Runtime;

impl Scripts {
    /// Swaps in the scripts and data that have been saved since the last call, and returns whether
    /// there were any. Call it between steps, after [`Assets::update`](wigeon_assets::Assets::update).
    ///
    /// Every script keeps its `self` and its timers, and those that an error had stopped go on. If
    /// a file that loaded before no longer does, that is reported and the old code stays.
    pub fn reload(&mut self, world: &World) -> bool {
        let (stack, runtime) = (&mut self.luau.stack, &mut self.runtime);
        if !runtime.watches.0.values().any(|has_changed| has_changed(&runtime.assets)) {
            return false;
        }
        let mut state = Vec::new();
        runtime.capture(stack, world, &mut state);
        runtime.reports.forget();
        if !runtime.replace_modules(stack) {
            return false;
        }
        let before: Vec<_> = runtime.classes.iter().map(|class| class.fields.clone()).collect();
        (0..before.len()).for_each(|class| runtime.define(stack, class));
        runtime.restore(stack, world, &state).expect("a snapshot that was just taken is sound");
        for id in 0..runtime.instances.len() {
            let instance = &mut runtime.instances[id];
            instance.is_stopped = false;
            let class = instance.class;
            runtime.follow_defaults(stack, id, &before[class]);
        }
        true
    }
}

impl Runtime {
    /// Starts a set of modules with the engine's own libraries as its first constants.
    pub(crate) fn start_modules(&mut self, stack: &mut Stack) -> Modules {
        let old = std::mem::take(&mut self.modules);
        stack.push_copy(Stack::GLOBALS);
        self.modules.constants.adopt(stack, "", &self.modules.code).expect("the libraries keep no state");
        stack.pop(1);
        old
    }

    fn replace_modules(&mut self, stack: &mut Stack) -> bool {
        let mut old = self.start_modules(stack);
        self.watches.0.clear();
        let mut paths: Vec<(&AssetPath, bool)> =
            old.loaded.iter().map(|(path, it)| (path, it.is_ok())).collect();
        paths.sort();
        let mut is_sound = true;
        for (path, loaded_before) in paths {
            let is_script = self.classes.iter().any(|class| class.is_loaded && class.path == *path);
            let top = stack.top();
            let loaded = self.require(stack, path).and_then(|module| {
                if is_script { push_members(stack, module, path).map(drop) } else { Ok(()) }
            });
            stack.truncate(top);
            if let (Err(error), true) = (loaded, loaded_before) {
                self.reports.error(&error.to_string());
                is_sound = false;
            }
        }
        if !is_sound {
            std::mem::swap(&mut old, &mut self.modules);
        }
        old.constants.release(stack);
        old.loaded.into_values().flatten().for_each(|mut module| stack.release(&mut module));
        is_sound
    }
}
