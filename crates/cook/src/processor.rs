//! The trait that turns one kind of source file into cooked bytes.

use wigeon_assets::Cooked;
use wigeon_core::Result;
use wigeon_core::reflect::Reflect;

use crate::{Context, Mending};

/// Cooks one kind of source file.
///
/// A step is a pure function of [`VERSION`](Self::VERSION), [`key`](Self::key), the settings and
/// what it asks of its [`Context`]. It must not touch the disk, the clock or the environment, and
/// must give the same bytes on any number of threads: the cook reuses its result on that promise.
pub trait Processor: Send + Sync + 'static {
    /// What a `.meta` file or a rule in `wigeon.toml` may set: a struct with named fields.
    /// The names `format`, `former_paths`, `processor`, `targets` and `files` belong to the cook.
    type Settings: Reflect + Default;

    /// Chooses this processor in settings (`"processor": "copy"`), and names it in messages.
    const NAME: &'static str;

    /// Raise it whenever the same input would give other bytes.
    const VERSION: u32;

    /// The file endings it takes, in lower case and without the first dot: `png`, `scene.json`.
    /// The longest matching ending wins; between equals, the processor added last.
    fn endings(&self) -> &[&str];

    /// Anything else that the output depends on, such as a class of CPU or a hash of the game's
    /// component types. Asked once a cook for each distinct set of settings.
    fn key(&self, _settings: &Self::Settings) -> String {
        String::new()
    }

    /// Cooks [`Context::source`]. An error that names no file is given the source's path.
    fn cook(&self, settings: &Self::Settings, context: &mut Context) -> Result<Cooked>;

    /// For sources that name other assets: the file's new bytes after a
    /// [move](crate::move_asset), or `None` if it needs no change.
    fn mend(&self, _file: &Mending) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// The settings of a processor that has none.
#[derive(Clone, Debug, Default, Reflect)]
pub struct NoSettings {}
