//! The open project: its cook, its files and its cooked assets.

mod cooking;
mod files;
mod index;
mod scripts;
mod uses;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, PoisonError, RwLock};

use wigeon::assets::kinds::GameSettings;
use wigeon::assets::{AssetPath, Assets};
use wigeon::scene::{Library, Registry};
use wigeon::{App, AppDesc, Result, RunOptions};
use wigeon_cook::{CookedAssets, Project};

pub(crate) use self::cooking::{Cooked, Cooking, Progress};
pub(crate) use self::files::{FileChange, FileHistory, FileStep};
use self::index::Prefabs;
pub(crate) use self::index::{AssetIndex, AssetInfo};
use self::scripts::ScriptFields;
pub(crate) use self::uses::{Use, find_uses};
use crate::EditorDesc;

pub(crate) struct OpenProject {
    pub(crate) desc: Rc<EditorDesc>,
    pub(crate) source: Project,
    pub(crate) registry: &'static Registry,
    /// The store of all previews. It follows the cook.
    pub(crate) assets: Assets,
    /// Prefabs as they are saved.
    pub(crate) library: Library<'static>,
    /// The files as the latest cook found them.
    pub(crate) index: Arc<AssetIndex>,
    pub(crate) settings: GameSettings,
    pub(crate) cooked: CookedAssets,
    pub(crate) cooking: Cooking,
    pub(crate) scripts: ScriptFields,
    /// The same index, for the library to read.
    shared_index: Arc<RwLock<Arc<AssetIndex>>>,
}

impl OpenProject {
    pub(crate) fn new(desc: Rc<EditorDesc>, cooking: Cooking, first: Cooked) -> Result<Self> {
        let Cooked { source, index, .. } = first;
        let cooked = cooking.assets.clone();
        let App { world, assets, api, settings, .. } = new_app(&desc, &cooked, RunOptions::default())?;
        // The library borrows it for as long as the project is open, and it is a few hundred bytes.
        let registry = &*Box::leak(Box::new(world.registry().clone()));
        let shared_index = Arc::new(RwLock::new(index.clone()));
        let library = Library::new(registry, Prefabs { index: shared_index.clone(), cooked: cooked.clone() });
        let scripts = ScriptFields::new(api, registry, cooked.clone());
        Ok(Self {
            desc,
            source,
            registry,
            assets,
            library,
            index,
            settings,
            cooked,
            cooking,
            scripts,
            shared_index,
        })
    }

    /// Takes in a later cook, and returns whether a prefab that is in use has changed.
    pub(crate) fn follow(&mut self, Cooked { source, index, changed }: Cooked) -> bool {
        self.settings = source.settings().clone();
        *self.shared_index.write().unwrap_or_else(PoisonError::into_inner) = index.clone();
        (self.source, self.index) = (source, index);
        self.scripts.forget();
        let with_wholes = changed.iter().flat_map(|path| [path.clone(), path.whole()]);
        with_wholes.filter(|path| self.library.forget(path)).count() > 0
    }

    /// The game as `wigeon run` would set it up, with a store of its own that follows the cook.
    pub(crate) fn new_app(&self, options: RunOptions) -> Result<App> {
        new_app(&self.desc, &self.cooked, options)
    }

    /// Where a source file is, or would be if it were made.
    pub(crate) fn file(&self, path: &AssetPath) -> PathBuf {
        self.index.file(path)
    }

    /// For what the editor keeps about this project. Version control leaves it out.
    pub(crate) fn own_folder(&self) -> PathBuf {
        self.source.root().join(".wigeon").join("editor")
    }
}

/// A file's name without any of its endings.
pub(crate) fn stem(file_name: &str) -> &str {
    file_name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or(file_name)
}

/// The path of `name` in `folder`, which may be the top.
pub(crate) fn inside(folder: &str, name: &str) -> Result<AssetPath> {
    AssetPath::new(format!("{folder}/{name}").trim_start_matches('/'))
}

fn new_app(desc: &EditorDesc, cooked: &CookedAssets, options: RunOptions) -> Result<App> {
    let mut app =
        App::new(AppDesc { content: Some(Box::new(cooked.clone())), options, ..AppDesc::default() })?;
    (desc.register)(&mut app);
    Ok(app)
}
