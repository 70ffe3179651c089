//! Meshes, materials, skeletons and clips: the plain data of a 3D model.
//!
//! Goals, in order:
//!
//! 1. **Safe to index.** Decoding checks every index, so drawing and animation need not.
//! 2. **No parsing.** Vertices and indices go to the GPU as they lie in the pack.
//! 3. **One entity a model.** A model's nodes are rows of its [`Skeleton`], and a pose is one array
//!    of matrices, whether it bends a skin or moves rigid parts.

mod asset;
mod clip;
mod component;
mod material;
mod mesh;
mod primitives;
mod skeleton;

pub use asset::{ModelAsset, Part};
pub use clip::{Clip, ClipBuilder, ClipChannel, ClipEvent, Curve, FieldKey, FieldTrack, Keys};
pub use component::Model;
pub use material::{
    BlendMode, Channel, Material, StandardMaterial, StandardTextures, StandardValues, TextureMap, TextureSlot,
};
pub use mesh::{Indices, Influence, Lod, Mesh, MeshBuilder, MorphDelta, MorphTarget, Vertex};
pub use primitives::{Primitive, add_primitives};
pub use skeleton::{Binding, LocalPose, Morph, NO_PARENT, Node, Skeleton};
