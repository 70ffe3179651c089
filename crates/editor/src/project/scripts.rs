//! The fields that scripts declare.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use wigeon::Result;
use wigeon::assets::{AssetPath, Assets, AssetsDesc, Vfs};
use wigeon::data::Value;
use wigeon::scene::Registry;
use wigeon::scene::api::Api;
use wigeon_cook::CookedAssets;
use wigeon_script::Scripts;

/// Each field's name and default.
type Declared = Result<Rc<[(String, Value)]>>;

pub(crate) struct ScriptFields {
    api: Api,
    registry: &'static Registry,
    cooked: CookedAssets,
    known: RefCell<HashMap<AssetPath, Declared>>,
}

impl ScriptFields {
    pub(super) fn new(api: Api, registry: &'static Registry, cooked: CookedAssets) -> Self {
        Self { api, registry, cooked, known: RefCell::default() }
    }

    /// Runs the script's top level when first asked, within the limits that it has in a game.
    pub(crate) fn of(&self, script: &AssetPath) -> Declared {
        let load = || {
            let assets = Assets::new(AssetsDesc { threads: 0, ..AssetsDesc::default() });
            assets.vfs().mount(self.cooked.clone(), Vfs::GAME);
            let mut scripts = Scripts::new(&self.api, self.registry, &assets);
            scripts.on_print(|_| {});
            scripts.declared_fields(script).map(Rc::from)
        };
        self.known.borrow_mut().entry(script.clone()).or_insert_with(load).clone()
    }

    /// Any script may inherit its fields from the file that has changed.
    pub(super) fn forget(&mut self) {
        self.known.get_mut().clear();
    }
}
