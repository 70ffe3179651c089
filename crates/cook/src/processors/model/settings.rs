//! What a `.meta` file may say about a model.

use std::collections::BTreeMap;

use wigeon_assets::Handle;
use wigeon_core::Reflect;
use wigeon_model::{ClipEvent, Material};

use crate::processors::texture::{Compression, Quality};

/// The settings of models of every format.
#[derive(Clone, Debug, Reflect)]
pub struct ModelSettings {
    /// Multiplies every length, after the file's own unit has become metres. Default: 1.
    #[reflect(range = 1e-9..=1e9)]
    pub scale: f32,
    /// Makes the longest side 1 m, before `scale`. Default: false.
    pub unit_size: bool,
    /// The axis that points up, for a file that lies on its back. Default: `y`.
    pub up_axis: UpAxis,
    /// Swaps the front and back of each triangle. Default: false.
    pub flip_winding: bool,
    /// Points each normal the other way. Default: false.
    pub flip_normals: bool,
    /// Turns pictures upside down on the mesh. Default: false.
    pub flip_uv: bool,
    /// For normal maps inside the file whose green points down, as DirectX tools bake them. Default: false.
    pub flip_green: bool,
    /// Replaces the file's normals: faces that meet at up to this angle are shaded as one. Default: none.
    #[reflect(range = 0.0..=180.0, unit = "degrees")]
    pub smoothing_angle: Option<f32>,
    /// Whether coarser levels of detail are made. Default: true.
    pub lods: bool,
    /// Bakes the poses of nodes that never move into their meshes, and makes each a root. Default: false.
    pub flatten: bool,
    /// Joins the meshes that never move into one for each material. Default: false.
    pub merge: bool,
    /// The collider that the prefab gives each mesh. Default: `none`.
    pub colliders: Colliders,
    /// glTF only: which of the file's scenes, counted from 0. Default: the one it names.
    pub scene: Option<u32>,
    /// Keeps only the nodes whose names match, and what hangs from them. `*` is any text. Default: all.
    pub only_nodes: Vec<String>,
    /// Leaves out the nodes whose names match, and what hangs from them. Default: none.
    pub skip_nodes: Vec<String>,
    /// Whether meshes are imported. A file of animations needs none. Default: true.
    pub meshes: bool,
    /// Whether materials and their pictures are imported. Default: true.
    pub materials: bool,
    /// Whether clips are imported. Default: true.
    pub animations: bool,
    /// Whether skins are imported. Without, a mesh keeps its rest pose. Default: true.
    pub skins: bool,
    /// Whether morph targets are imported. Default: true.
    pub morphs: bool,
    /// Whether the prefab gets the file's cameras, switched off. Default: true.
    pub cameras: bool,
    /// Whether the prefab gets the file's lights. Default: true.
    pub lights: bool,
    /// Material files to use in place of the model's own, by the name of each of those. Default: none.
    pub replace_materials: BTreeMap<String, Handle<Material>>,
    /// Events to add to clips, by the clip's name. Default: none.
    pub events: BTreeMap<String, Vec<ClipEvent>>,
    /// How the pictures inside the file are stored. Default: `auto`.
    pub texture_compression: Compression,
    /// How hard the encoder searches for those. Default: `fast`.
    pub texture_quality: Quality,
    /// The longest side of those, in texels. Default: no maximum.
    #[reflect(range = 1..)]
    pub texture_max_size: Option<u32>,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            unit_size: false,
            up_axis: UpAxis::Y,
            flip_winding: false,
            flip_normals: false,
            flip_uv: false,
            flip_green: false,
            smoothing_angle: None,
            lods: true,
            flatten: false,
            merge: false,
            colliders: Colliders::None,
            scene: None,
            only_nodes: Vec::new(),
            skip_nodes: Vec::new(),
            meshes: true,
            materials: true,
            animations: true,
            skins: true,
            morphs: true,
            cameras: true,
            lights: true,
            replace_materials: BTreeMap::new(),
            events: BTreeMap::new(),
            texture_compression: Compression::Auto,
            texture_quality: Quality::Fast,
            texture_max_size: None,
        }
    }
}

/// Which way is up in a model, once what its file says has been applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum UpAxis {
    /// As in the engine.
    #[default]
    Y,
    /// As in Blender and 3ds Max, with -Y to the front.
    Z,
}

/// The colliders that a model's prefab gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Colliders {
    /// Only those that the file has, as meshes whose names start with `UCX_`.
    #[default]
    None,
    /// Each mesh's own triangles, for levels.
    Mesh,
    /// The smallest convex solid around each mesh, for things that move.
    ConvexHull,
}
