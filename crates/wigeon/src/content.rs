//! Stacks up what a game reads: the engine's assets, its own, then mods.

use std::path::{Path, PathBuf};

use wigeon_assets::kinds::{GameSettings, Sound, Texture};
use wigeon_assets::{Assets, AssetsDesc, Pack, Source, Vfs, mods_in};
use wigeon_core::Result;
use wigeon_scene::Scene;
use wigeon_text::Font;

use crate::App;

/// The pack that a program plays when it is told of none.
pub(crate) fn default_pack() -> Option<PathBuf> {
    let beside_program = wigeon_platform::resources_folder().map(|folder| folder.join("game.pak"));
    beside_program.into_iter().chain(["build/game.pak".into()]).find(|pack| pack.exists())
}

/// Mounts the engine's assets and the game's, and reads the game's settings.
pub(crate) fn open(game: Option<Box<dyn Source>>, threads: Option<usize>) -> Result<(Assets, GameSettings)> {
    let usual = AssetsDesc::default();
    let assets = Assets::new(AssetsDesc {
        on_thread_start: wigeon_platform::yield_to_frames,
        threads: threads.unwrap_or(usual.threads),
        ..usual
    });
    assets.register::<Font>();
    assets.register::<wigeon_model::ModelAsset>();
    assets.register::<Scene>();
    assets.register::<Sound>();
    assets.register::<Texture>();

    let vfs = assets.vfs();
    vfs.mount(wigeon_render::engine_pack()?, Vfs::ENGINE);
    if let Some(game) = game {
        vfs.mount(game, Vfs::GAME);
    } else if let Some(pack) = default_pack() {
        vfs.mount(Pack::open(pack)?, Vfs::GAME);
    }
    let settings = GameSettings::read(vfs)?;
    Ok((assets, settings))
}

impl App {
    /// Mounts what lies in the `mods` folder, then what the options name. Each is opened by `open`:
    /// [`open_source`](wigeon_assets::open_source), or something that can cook too.
    ///
    /// A patch among them may bring [new settings](GameSettings::read), which replace the app's.
    #[doc(hidden)]
    pub fn mount_mods(
        &mut self,
        mods: &Path,
        mut open: impl FnMut(&Path) -> Result<Box<dyn Source>>,
    ) -> Result {
        let vfs = self.assets.vfs();
        let unpatched = GameSettings::read(vfs)?;
        for path in mods_in(mods)? {
            vfs.mount(open(&path)?, Vfs::MODS);
        }
        for path in &self.options.mount {
            vfs.mount(open(path)?, Vfs::COMMAND_LINE);
        }
        vfs.left_behind()?.iter().for_each(|warning| log::warn!("{warning}"));
        let patched = GameSettings::read(vfs)?;
        if patched != unpatched {
            self.settings = patched;
        }
        Ok(())
    }
}
