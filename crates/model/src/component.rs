//! The component that shows a model.

use std::collections::BTreeMap;

use wigeon_assets::{Assets, Handle};
use wigeon_core::math::Vec4;
use wigeon_core::{Color, Reflect};

use crate::material::Material;
use crate::{Mesh, ModelAsset};

/// A 3D model, one mesh of one, or a primitive.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Model {
    /// A model such as `fox.glb`, one of its meshes such as `fox.glb#Body`, or a primitive such as
    /// `engine/cube`. Default: none.
    pub source: Handle<ModelAsset>,
    /// Replaces every material of the source. Default: none.
    pub material: Handle<Material>,
    /// Multiplies the materials' colour. Default: white.
    pub color: Color,
    /// Four numbers for the shader. The standard one gives off the first three as light. Default: zeros.
    pub params: Vec4,
    /// Default: on.
    pub cast_shadows: bool,
    /// Weights of morph targets by name, usually from 0 to 1. Those left out keep the file's weight.
    pub morphs: BTreeMap<String, f32>,
    /// Higher layers are drawn later, among things that blend. Default: 0.
    pub layer: i16,
}

impl Default for Model {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl Model {
    /// `source` with its own materials.
    pub fn new(source: Handle<ModelAsset>) -> Self {
        let (material, params, morphs) = Default::default();
        Self { source, material, color: Color::WHITE, params, cast_shadows: true, morphs, layer: 0 }
    }

    /// A mesh that was built in code, with the default material. Clones of the result share it.
    pub fn of_mesh(mesh: Mesh, assets: &Assets) -> Self {
        let bounds = mesh.bounds();
        Self::new(assets.add(ModelAsset::from_mesh(assets.add(mesh), bounds)))
    }
}
