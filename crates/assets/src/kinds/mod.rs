//! The cooked layouts of the engine's own kinds of asset.

mod audio_settings;
mod blob;
mod data;
mod game;
mod net_settings;
mod physics_settings;
mod shader;
mod sound;
mod tag;
mod texture;
mod ui_settings;

pub use audio_settings::{AudioEffect, AudioSettings, BusSettings};
pub use blob::Blob;
pub use data::Data;
pub use game::{GameSettings, WindowSettings};
pub use net_settings::NetSettings;
pub use physics_settings::PhysicsSettings;
pub use shader::{EntryPoint, Shader, ShaderStage};
pub use sound::Sound;
pub use texture::{
    ColorSpace, Sampler, Texture, TextureAlpha, TextureDesc, TextureFilter, TextureFormat, TextureLevel,
    TextureWrap, bleed,
};
pub use ui_settings::{TextSettings, UiScaling, UiSettings};
