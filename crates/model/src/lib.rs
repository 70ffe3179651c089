//! Meshes, materials, skeletons and clips.

mod material;

pub use material::{
    BlendMode, Channel, Material, StandardMaterial, StandardTextures, StandardValues, TextureMap, TextureSlot,
};
