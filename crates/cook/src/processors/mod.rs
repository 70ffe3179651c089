//! The engine's own processors.

pub mod copy;
pub mod font;
pub mod scene;
pub mod shader;
pub mod sound;
pub mod texture;

use crate::Processors;

impl Processors {
    /// The engine's own processors, to which a game can [add](Self::add) its own.
    pub fn standard() -> Self {
        Self::new()
            .with(font::FontProcessor)
            .with(scene::SceneProcessor::new(wigeon_scene::Registry::new()))
            .with(shader::ShaderProcessor)
            .with(sound::SoundProcessor)
            .with(texture::TextureProcessor::default())
    }
}
