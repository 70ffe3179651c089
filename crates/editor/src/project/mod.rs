//! The open project: its cook, its files and its cooked assets.

mod cooking;
mod files;
mod index;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, RwLock};

use wigeon::assets::kinds::GameSettings;
use wigeon::assets::{AssetPath, Assets};
use wigeon::scene::{Library, Registry};
use wigeon::{App, AppDesc, Result, RunOptions};
use wigeon_cook::{CookedAssets, Project};

pub(crate) use self::cooking::{Cooking, Loading};
pub(crate) use self::files::{FileChange, FileHistory};
pub(crate) use self::index::{AssetIndex, AssetInfo, Prefabs};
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
    /// The same index, for the library to read.
    shared_index: Arc<RwLock<Arc<AssetIndex>>>,
}

impl OpenProject {
    /// The game as `wigeon run` would set it up, with a store of its own that follows the cook.
    pub(crate) fn new_app(&self, options: RunOptions) -> Result<App> {
        let content = Some(Box::new(self.cooked.clone()) as _);
        let mut app = App::new(AppDesc { content, options, ..AppDesc::default() })?;
        (self.desc.register)(&mut app);
        Ok(app)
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
