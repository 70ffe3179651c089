//! All that the engine keeps beside the virtual machine.

use std::io::Write;
use std::rc::Rc;

use wigeon_assets::Assets;
use wigeon_core::math::Rng;
use wigeon_scene::api::{Api, CallRouter, Event, Function, Host};
use wigeon_scene::{ComponentType, Registry};

use crate::convert::Pins;
use crate::instances::Instances;
use crate::library::{Names, Paths};
use crate::luau::Ref;
use crate::modules::{Class, Modules, Watches};
use crate::reports::Reports;
use crate::state::Lock;

/// What a native function can reach.
pub(crate) struct Context<'a, 'h> {
    pub(crate) runtime: &'a mut Runtime,
    pub(crate) host: &'a mut Host<'h>,
}

pub(crate) struct Runtime {
    pub(crate) assets: Assets,
    pub(crate) functions: Vec<Rc<Function>>,
    pub(crate) events: Vec<Event>,
    pub(crate) call_router: Option<CallRouter>,
    /// By the numbers that component handles carry.
    pub(crate) components: Vec<ComponentType>,
    pub(crate) names: Names,
    pub(crate) paths: Paths,
    pub(crate) roots: Roots,
    pub(crate) modules: Modules,
    pub(crate) watches: Watches,
    /// They outlive reloads, and so do their numbers.
    pub(crate) classes: Vec<Class>,
    pub(crate) instances: Instances,
    /// How many timers have been started.
    pub(crate) timers: u64,
    /// Holds state still while scripts draw.
    pub(crate) lock: Option<Lock>,
    /// For `math.random` in `draw`, which must leave the game's own alone.
    pub(crate) view_rng: Rng,
    pub(crate) pins: Pins,
    pub(crate) reports: Reports,
    pub(crate) print: Box<dyn FnMut(&str)>,
}

/// The engine's own values in the virtual machine.
#[derive(Clone, Copy, Default)]
pub(crate) struct Roots {
    /// Where every module finds its globals. It has `shared`, except while a module loads.
    pub(crate) globals: Ref,
    pub(crate) shared: Ref,
    /// `advance(self, tasks, dt)` moves a script's timers on.
    pub(crate) advance: Ref,
    /// `test(chunk, case)` gives the function that runs a test.
    pub(crate) test: Ref,
}

impl Runtime {
    pub(crate) fn new(api: &Api, registry: &Registry, assets: &Assets) -> Self {
        Self {
            assets: assets.clone(),
            functions: api.functions().to_vec(),
            events: api.events().to_vec(),
            call_router: api.call_router,
            components: registry.iter().collect(),
            names: Names::default(),
            paths: Paths::default(),
            roots: Roots::default(),
            modules: Modules::default(),
            watches: Watches::default(),
            classes: Vec::new(),
            instances: Instances::default(),
            timers: 0,
            lock: None,
            view_rng: Rng::new(0),
            pins: Pins::default(),
            reports: Reports::default(),
            // A closed pipe is no reason to stop a game.
            print: Box::new(|line| _ = writeln!(std::io::stdout(), "{line}")),
        }
    }
}
