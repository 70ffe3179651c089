//! The engine's own processors.

pub mod animation;
pub mod copy;
pub mod data;
pub mod font;
pub mod material;
pub mod model;
pub mod navmesh;
pub mod overrides;
pub mod scene;
pub mod script;
pub mod shader;
pub mod sheet;
pub mod sound;
pub mod strings;
pub mod texture;
pub mod theme;
pub mod tilemap;

use crate::Processors;

impl Processors {
    /// The engine's own processors, to which a game can [add](Self::add) its own.
    pub fn standard() -> Self {
        Self::new()
            .with(animation::ClipProcessor::new(wigeon_scene::Registry::new()))
            .with(animation::MachineProcessor)
            .with(data::DataProcessor)
            .with(font::FontProcessor)
            .with(model::ModelProcessor)
            .with(model::MtlProcessor)
            .with(material::MaterialProcessor)
            .with(navmesh::NavMeshProcessor)
            .with(scene::SceneProcessor::new(wigeon_scene::Registry::new()))
            .with(script::ScriptProcessor)
            .with(shader::ShaderProcessor)
            .with(sheet::AsepriteProcessor)
            .with(sheet::GridProcessor)
            .with(sound::SoundProcessor)
            .with(strings::StringsProcessor)
            .with(theme::ThemeProcessor)
            .with(texture::TextureProcessor::default())
            .with(tilemap::MapProcessor::new(wigeon_scene::Registry::new()))
    }
}
