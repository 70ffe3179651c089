//! Meshes, materials, skeletons and clips.

mod clip;
mod material;

pub use clip::{Clip, ClipBuilder, ClipChannel, ClipEvent, Curve, FieldKey, FieldTrack, Keys};
pub use material::{
    BlendMode, Channel, Material, StandardMaterial, StandardTextures, StandardValues, TextureMap, TextureSlot,
};
