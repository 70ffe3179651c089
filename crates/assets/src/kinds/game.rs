//! The part of `wigeon.toml` that a running game reads.

use wigeon_core::Result;
use wigeon_core::input::InputSettings;
use wigeon_core::reflect::{NoLinks, Reflect, to_value};

use super::{AudioSettings, NetSettings, PhysicsSettings, TextSettings, UiSettings};
use crate::layout::{damaged, read_json};
use crate::{Asset, AssetKind, AssetPath, Bytes, Content, Cooked, LoadContext, Source, Vfs};

/// A game's own settings. Every pack of a project holds them, at [`PATH`](Self::PATH).
///
/// The cooked layout is one line of JSON. It is read once and is tiny, and so a new setting needs
/// no code beyond its field.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct GameSettings {
    /// The window's title, and the name of the shipped program. Default: `game`.
    pub name: String,
    /// The path of the scene that the game starts in. Default: none.
    pub start_scene: Option<String>,
    /// Steps of the simulation each second. Default: 60.
    #[reflect(range = 1..=1000, unit = "Hz")]
    pub tick_rate: u32,
    /// The `[window]` table.
    pub window: WindowSettings,
    /// The `[input]` table.
    pub input: InputSettings,
    /// The `[audio]` table.
    pub audio: AudioSettings,
    /// The `[physics]` table.
    pub physics: PhysicsSettings,
    /// The `[text]` table.
    pub text: TextSettings,
    /// The `[ui]` table.
    pub ui: UiSettings,
    /// The `[net]` table.
    pub net: NetSettings,
}

/// How the game's window starts out.
#[derive(Clone, Debug, PartialEq, Eq, Reflect)]
pub struct WindowSettings {
    /// Width and height. Default: 1280 by 720.
    #[reflect(range = 1..=16384, unit = "px")]
    pub size: [u32; 2],
    /// Default: false.
    pub fullscreen: bool,
    /// Whether each frame waits for the display. Default: true.
    pub vsync: bool,
    /// Default: true.
    pub resizable: bool,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self {
            name: "game".into(),
            start_scene: None,
            tick_rate: 60,
            window: WindowSettings::default(),
            input: InputSettings::default(),
            audio: AudioSettings::default(),
            physics: PhysicsSettings::default(),
            text: TextSettings::default(),
            ui: UiSettings::default(),
            net: NetSettings::default(),
        }
    }
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self { size: [1280, 720], fullscreen: false, vsync: true, resizable: true }
    }
}

impl GameSettings {
    /// Their path in a pack, and the name of the file they come from.
    pub const PATH: &str = "wigeon.toml";

    /// The settings of the game that is mounted, or the defaults if it has none.
    ///
    /// A mod's pack holds settings too, which must not replace the game's, while a patch's must. So
    /// above [`Vfs::GAME`] only those count that have the game's name and a start scene, or that come
    /// with the deletion of the start scene, as only a patch's can. The name stays even then, since it
    /// decides which folder the game writes to.
    pub fn read(vfs: &Vfs) -> Result<Self> {
        let mut settings = Self::default();
        for found in vfs.versions(AssetPath::new(Self::PATH)?.id())?.iter().rev() {
            let read = found.read().and_then(|cooked| cooked.decode::<Self>());
            if found.priority <= Vfs::GAME {
                settings = read.map_err(|error| error.about(Self::PATH).in_file(found.source.name()))?;
            } else if let Ok(other) = read
                && (other.name == settings.name && other.start_scene.is_some()
                    || settings.loses_start_scene_to(&*found.source)?)
            {
                settings = Self { name: settings.name, ..other };
            }
        }
        Ok(settings)
    }

    fn loses_start_scene_to(&self, source: &dyn Source) -> Result<bool> {
        let Ok(Some(scene)) = self.start_scene_path() else { return Ok(false) };
        Ok(source.find(scene.id())?.is_some_and(|entry| matches!(entry.content, Content::Deleted { .. })))
    }

    /// [`start_scene`](Self::start_scene) in its one spelling.
    pub fn start_scene_path(&self) -> Result<Option<AssetPath>> {
        self.start_scene.as_deref().filter(|path| !path.is_empty()).map(AssetPath::new).transpose()
    }

    /// Their cooked form.
    #[doc(hidden)]
    pub fn to_cooked(&self) -> Cooked {
        Cooked::new::<Self>(to_value(self, &NoLinks).to_string().into_bytes())
    }
}

impl Asset for GameSettings {
    const KIND: AssetKind = AssetKind::new("game_settings");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        read_json(&bytes).map_err(damaged)?.read().map_err(damaged)
    }
}
