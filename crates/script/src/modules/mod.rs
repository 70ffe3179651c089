//! Loading: each file's top level runs once, with no game to look at, and what it made is frozen.
//! So a module comes out the same whenever it is loaded, and no snapshot need hold one.

mod class;
mod constants;
mod fields;
mod reload;

use std::sync::Arc;

use foldhash::HashMap;
use wigeon_assets::kinds::Data;
use wigeon_assets::{Asset, AssetPath, Assets};
use wigeon_core::{Error, Result};
use wigeon_scene::api::Host;

pub(crate) use self::class::{Callback, Class};
pub(crate) use self::constants::Constants;
use crate::Module;
use crate::convert::{expected, push_data};
use crate::luau::{Bytecode, Item, Ref, Slot, Stack};
use crate::runtime::{Context, Runtime};
use crate::source::{is_data, resolve};

/// All that a reload replaces.
#[derive(Default)]
pub(crate) struct Modules {
    /// What each file returned, or why it did not.
    loaded: HashMap<AssetPath, Result<Ref>>,
    /// The files whose top levels are running, outermost first.
    loading: Vec<AssetPath>,
    /// By the names that their functions go by.
    code: HashMap<String, Arc<Module>>,
    /// Those that are no assets, such as a play test's own.
    pub(crate) given: HashMap<AssetPath, Arc<Module>>,
    pub(crate) constants: Constants,
}

/// For each file that has been asked for, what says whether it has changed since.
#[derive(Default)]
pub(crate) struct Watches(HashMap<AssetPath, Box<Watch>>);

type Watch = dyn Fn(&Assets) -> bool;

impl Watches {
    fn fetch<T: Asset>(&mut self, assets: &Assets, path: &AssetPath) -> Result<Arc<T>> {
        let loaded = assets.load::<T>(path).and_then(|handle| {
            let asset =
                assets.get(&handle).ok_or_else(|| Error::new("it has been unloaded").in_file(path))?;
            Ok((handle, asset))
        });
        let watched = path.clone();
        let watch: Box<Watch> = match loaded.clone() {
            Ok((handle, seen)) => {
                Box::new(move |it| it.get(&handle).is_some_and(|now| !Arc::ptr_eq(&now, &seen)))
            }
            Err(_) => Box::new(move |it| it.vfs().locate(&watched).is_ok() && it.load::<T>(&watched).is_ok()),
        };
        self.0.insert(path.clone(), watch);
        loaded.map(|(_, asset)| asset)
    }
}

impl Runtime {
    /// What the file at `path` returns, loading it if need be.
    pub(crate) fn require(&mut self, stack: &mut Stack, path: &AssetPath) -> Result<Ref> {
        if let Some(loaded) = self.modules.loaded.get(path) {
            return loaded.clone();
        }
        let present = self.present_path(path);
        if present != *path {
            return self.require(stack, &present);
        }
        if let Some(first) = self.modules.loading.iter().position(|loading| loading == path) {
            let ring: Vec<_> =
                self.modules.loading[first..].iter().chain([path]).map(AssetPath::as_str).collect();
            return Err(Error::new(format_args!("modules require each other: {}", ring.join(" -> ")))
                .with_fix("move what they share to a third, or call `require` inside a function"));
        }
        let top = stack.top();
        self.modules.loading.push(path.clone());
        self.offer_shared(stack);
        let loaded = self.push_module(stack, path).and_then(|()| {
            self.modules.constants.adopt(stack, path.as_str(), &self.modules.code)?;
            Ok(stack.keep())
        });
        self.modules.loading.pop();
        self.offer_shared(stack);
        stack.truncate(top);
        self.modules.loaded.insert(path.clone(), loaded.clone());
        loaded
    }

    /// Where the file is now, if it has moved.
    pub(crate) fn present_path(&self, path: &AssetPath) -> AssetPath {
        self.assets.vfs().locate(path).map_or_else(|_| path.clone(), |found| found.path)
    }

    fn push_module(&mut self, stack: &mut Stack, path: &AssetPath) -> Result {
        let assets = self.assets.clone();
        if is_data(path.as_str()) {
            push_data(stack, &self.watches.fetch::<Data>(&assets, path)?.value, false);
            return Ok(());
        }
        let given = self.modules.given.get(path).cloned();
        let module = given.map_or_else(|| self.watches.fetch::<Module>(&assets, path), Ok)?;
        let file = module.path().as_str();
        self.modules.code.insert(file.into(), module.clone());
        let chunk = self.push_chunk(stack, file, &module.bytecode, true);
        let mut context = Context { runtime: self, host: &mut Host::loading(&assets) };
        // The caller must not pay, or its budget would depend on what had been loaded before.
        let ran = stack.with_own_budget(|stack| stack.call(&mut context, |stack| stack.push_copy(chunk)));
        ran.map_err(|failure| Error::new(failure.describe(file, false)))
    }

    /// Pushes the top level of `file` as a function, above its globals, and gives its slot.
    pub(crate) fn push_chunk(&self, stack: &mut Stack, file: &str, code: &Bytecode, frozen: bool) -> Slot {
        let globals = stack.push_table(0, 1);
        stack.push(file);
        stack.push_native(1, require);
        stack.set_field(globals, "require");
        let metatable = stack.push_table(0, 1);
        stack.push_kept(self.roots.globals);
        stack.set_field(metatable, "__index");
        stack.set_metatable(globals);
        stack.seal(globals);
        stack.set_frozen(globals, frozen);
        stack.load(file, code, globals);
        stack.top()
    }

    pub(crate) fn offer_shared(&self, stack: &mut Stack) {
        let globals = stack.open(self.roots.globals);
        stack.push_kept(if self.modules.loading.is_empty() { self.roots.shared } else { Ref::default() });
        stack.set_field(globals, "shared");
        stack.pop(1);
    }

    /// Pushes the constant with this name, loading its module if need be, or else nil.
    pub(crate) fn push_constant(&mut self, stack: &mut Stack, name: &str) {
        if self.modules.constants.push(stack, name) {
            return;
        }
        let load = |(path, within)| {
            let path = AssetPath::new(path).ok()?;
            if within == class::METATABLE {
                self.class(stack, &path);
                return Some(name.to_owned());
            }
            self.require(stack, &path).ok()?;
            Some(format!("{}#{within}", self.present_path(&path)))
        };
        let loaded = name.split_once('#').and_then(load);
        if !loaded.is_some_and(|name| self.modules.constants.push(stack, &name)) {
            let cause = format!("a script's state refers to `{name}`, which is gone, and is now nil");
            Error::new(cause).warn_once();
            stack.push(Item::Nil);
        }
    }
}

fn require(context: &mut Context, stack: &mut Stack) -> Result<usize> {
    let name = stack.get(1).as_str().ok_or_else(|| expected("a module's path", stack.get(1)))?;
    // If a test's name is no path, its `./` is the top of the assets.
    let from = stack.get(Stack::upvalue(0)).as_str().and_then(|file| AssetPath::new(file).ok());
    let path = from.map_or_else(|| AssetPath::new("test"), Ok).and_then(|from| resolve(&from, name))?;
    let module = context.runtime.require(stack, &path)?;
    stack.push_kept(module);
    Ok(1)
}
