//! A model as every reader gives it: triangles and keys in plain arrays, on a tree of nodes.

use std::f32::consts::PI;
use std::sync::Arc;

use foldhash::HashMap;
use wigeon_core::math::{Aabb, Affine, Quat, Vec2, Vec3};
use wigeon_core::{Color, Error, Result};
use wigeon_model::{LocalPose, Mesh, MeshBuilder, StandardMaterial, TextureMap};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{broken, too_large};

/// The most nodes in a model.
pub(super) const MAX_NODES: usize = 200_000;
/// The most vertices in a model, counted before welding and again in each morph target.
pub(super) const MAX_VERTICES: usize = 30_000_000;
/// The farthest that a vertex is from its origin. It keeps areas and volumes finite.
const FARTHEST: f32 = 1e12;

/// Numbers that name an item are positions in these lists.
#[derive(Default)]
pub(super) struct Import {
    /// Parents come before their children.
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<NamedMesh>,
    /// No two are alike.
    pub(super) geometries: Vec<Geometry>,
    pub(super) materials: Vec<Material>,
    pub(super) pictures: Vec<Picture>,
    pub(super) skins: Vec<Skin>,
    pub(super) clips: Vec<Clip>,
    by_hash: HashMap<u128, usize>,
    vertices: usize,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    pub(super) rest: LocalPose,
    pub(super) instance: Option<Instance>,
    pub(super) fixtures: Vec<Fixture>,
}

/// A mesh at a node.
#[derive(Clone, Default)]
pub(super) struct Instance {
    pub(super) mesh: usize,
    pub(super) skin: Option<usize>,
    /// Morph weights in place of the mesh's own.
    pub(super) weights: Vec<f32>,
    /// Not drawn: it is the shape of a convex collider.
    pub(super) is_collider: bool,
}

impl Instance {
    /// How Unreal Engine, and so many asset stores, name a mesh that is only a convex collider.
    pub(super) const COLLIDER_PREFIX: &str = "UCX_";
}

/// A camera or a light, and the way it looks in its node's space.
#[derive(Clone, Copy)]
pub(super) struct Fixture {
    pub(super) kind: FixtureKind,
    pub(super) forward: Vec3,
    pub(super) up: Vec3,
}

#[derive(Clone, Copy)]
pub(super) enum FixtureKind {
    Camera { lens: Lens, near: f32, far: Option<f32> },
    Light { beam: Beam, color: Color, intensity: f32, range: Option<f32> },
}

#[derive(Clone, Copy)]
pub(super) enum Lens {
    Perspective { fov_degrees: f32 },
    Orthographic { height: f32 },
}

#[derive(Clone, Copy)]
pub(super) enum Beam {
    Directional,
    Point,
    /// Degrees from the axis to the edge.
    Spot {
        inner: f32,
        outer: f32,
    },
}

impl Beam {
    /// The lux, or the candela, of a `Light` whose intensity is 1: it shows white as white, from 3 m.
    pub(super) fn unit(self) -> f32 {
        if matches!(self, Self::Directional) { PI } else { PI * 3.0 * 3.0 }
    }
}

#[derive(Clone, Default)]
pub(super) struct NamedMesh {
    pub(super) name: String,
    pub(super) surfaces: Vec<Surface>,
    /// The name and usual weight of each target. Every surface has them all, or none.
    pub(super) morphs: Vec<(String, f32)>,
    /// The mesh of the file that this is, with other materials.
    pub(super) variant_of: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub(super) geometry: usize,
    pub(super) material: Option<usize>,
}

pub(super) struct Geometry {
    pub(super) arrays: MeshBuilder,
    /// Of the arrays as they were added.
    pub(super) hash: u128,
}

#[derive(Clone, Default)]
pub(super) struct Material {
    pub(super) name: String,
    /// Without its textures, which `maps` become.
    pub(super) standard: StandardMaterial,
    pub(super) maps: Vec<Map>,
}

#[derive(Clone)]
pub(super) struct Map {
    pub(super) slot: Slot,
    pub(super) picture: usize,
    /// Without its source.
    pub(super) lay: TextureMap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Color,
    Normal,
    Occlusion,
    Roughness,
    Metallic,
    Specular,
    Emissive,
    /// Becomes the alpha of the colour map.
    Opacity,
    /// Heights or normals: only its texels tell.
    Bump,
}

pub(super) struct Picture {
    pub(super) name: String,
    pub(super) place: Place,
}

pub(super) enum Place {
    Embedded(Vec<u8>),
    /// A file that must be there, or the model is broken.
    Required(String),
    /// Where a file was on the machine that exported the model.
    Remembered(String),
}

#[derive(Default)]
pub(super) struct Skin {
    /// Each joint's node, and the matrix from the mesh's space to that node's.
    pub(super) joints: Vec<(usize, Affine)>,
}

#[derive(Default)]
pub(super) struct Clip {
    pub(super) name: String,
    /// At least this long.
    pub(super) seconds: f32,
    pub(super) tracks: Vec<Track>,
}

pub(super) struct Track {
    pub(super) node: usize,
    pub(super) interpolation: Interpolation,
    pub(super) times: Arc<[f32]>,
    pub(super) values: Values,
}

#[derive(Clone, Copy)]
pub(super) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

pub(super) enum Values {
    Positions(Vec<Vec3>),
    Rotations(Vec<Quat>),
    Scales(Vec<Vec3>),
    Weights { morph: usize, weights: Vec<f32> },
}

impl Import {
    /// Refuses `count` more vertices before they are allocated, if they are too many.
    pub(super) fn reserve_vertices(&mut self, count: usize) -> Result {
        self.vertices = self.vertices.saturating_add(count);
        if self.vertices > MAX_VERTICES { Err(too_large(MAX_VERTICES, "vertices")) } else { Ok(()) }
    }

    /// Checks arrays and adds them, unless there are equal ones already.
    pub(super) fn add_geometry(&mut self, mut arrays: MeshBuilder) -> Result<usize> {
        arrays.validate().map_err(|error| broken(error.cause()))?;
        if arrays.morphs.len() > Mesh::MAX_MORPHS {
            let error = Error::new(format!("it has more than {} morph targets", Mesh::MAX_MORPHS));
            return Err(error.with_fix("export fewer"));
        }
        let mut points = arrays.positions.iter().chain(arrays.morphs.iter().flat_map(|it| &it.positions));
        if let Some(point) = points.find(|point| !point.abs().cmplt(Vec3::splat(FARTHEST)).all()) {
            return Err(broken(format_args!("it has a vertex at {point}")));
        }
        for uv in arrays.uvs.iter_mut().chain(&mut arrays.second_uvs).filter(|uv| !uv.is_finite()) {
            *uv = Vec2::ZERO;
        }
        let streams = super::geometry::streams(&arrays).chain([bytemuck::cast_slice(&arrays.indices)]);
        let hash = streams.fold(0, |hash: u128, bytes| hash ^ xxh3_128_with_seed(bytes, !(hash as u64)));
        Ok(*self.by_hash.entry(hash).or_insert_with(|| {
            self.geometries.push(Geometry { arrays, hash });
            self.geometries.len() - 1
        }))
    }

    /// Changes every geometry in place. What is added later is not taken for one of them.
    pub(super) fn change_geometries(&mut self, change: impl FnMut(&mut MeshBuilder)) {
        self.geometries.iter_mut().map(|geometry| &mut geometry.arrays).for_each(change);
        self.by_hash.clear();
    }

    /// The arrays of each surface of a mesh.
    pub(super) fn arrays_of(&self, mesh: usize) -> impl Iterator<Item = &MeshBuilder> {
        self.meshes[mesh].surfaces.iter().map(|surface| &self.geometries[surface.geometry].arrays)
    }

    /// Each node that has a mesh.
    pub(super) fn instances(&self) -> impl Iterator<Item = (usize, &Instance)> {
        self.nodes.iter().enumerate().filter_map(|(at, node)| Some((at, node.instance.as_ref()?)))
    }

    /// Refuses a mesh that names a joint which its skin lacks.
    pub(super) fn check_skins(&self) -> Result {
        let highest =
            |Geometry { arrays, .. }: &Geometry| arrays.influences.iter().flat_map(|it| it.joints).max();
        let highest: Vec<Option<u16>> = self.geometries.iter().map(highest).collect();
        for (node, instance) in self.instances() {
            let Some(joints) = instance.skin.map(|skin| self.skins[skin].joints.len()) else { continue };
            let used = self.meshes[instance.mesh].surfaces.iter().filter_map(|it| highest[it.geometry]).max();
            if let Some(joint) = used.filter(|&joint| usize::from(joint) >= joints) {
                let error =
                    broken(format_args!("its mesh uses joint {joint}, and its skin has {joints} joints"));
                return Err(error.about(format_args!("node `{}`", self.nodes[node].name)));
            }
        }
        Ok(())
    }

    /// Where each node is in the model, at rest.
    pub(super) fn model_space(&self) -> Vec<Affine> {
        let mut placed: Vec<Affine> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let local = node.rest.to_affine();
            placed.push(node.parent.map_or(local, |parent| placed[parent] * local));
        }
        placed
    }

    /// A box around what is drawn, at rest.
    pub(super) fn bounds(&self) -> Option<Aabb> {
        let placed = &self.model_space();
        let drawn = self.instances().filter(|(_, instance)| !instance.is_collider);
        let boxes = drawn.flat_map(|(node, instance)| {
            self.arrays_of(instance.mesh).filter_map(move |arrays| {
                let matrices = self.rest_matrices(node, arrays, placed);
                Aabb::around(matrices.zip(&arrays.positions).map(|(matrix, &at)| matrix.transform_point(at)))
            })
        });
        boxes.reduce(Aabb::union)
    }

    /// For each vertex of a surface at `node`, the matrix that takes it to the model's space at rest.
    pub(super) fn rest_matrices<'a>(
        &'a self,
        node: usize,
        arrays: &'a MeshBuilder,
        placed: &'a [Affine],
    ) -> impl Iterator<Item = Affine> + 'a {
        let skin = self.nodes[node].instance.as_ref().and_then(|instance| instance.skin);
        let joints = skin.map_or(&[][..], |skin| &self.skins[skin].joints);
        let palette: Vec<Affine> = joints.iter().map(|&(joint, bind)| placed[joint] * bind).collect();
        (0..arrays.positions.len()).map(move |vertex| match skin.and(arrays.influences.get(vertex)) {
            Some(influence) => influence.blend(&palette),
            None => placed[node],
        })
    }

    /// Whether a clip or a skin can move each node, or one above it.
    pub(super) fn moving_nodes(&self) -> Vec<bool> {
        let mut moves = vec![false; self.nodes.len()];
        self.clips.iter().flat_map(|clip| &clip.tracks).for_each(|track| moves[track.node] = true);
        self.skins.iter().flat_map(|skin| &skin.joints).for_each(|&(joint, _)| moves[joint] = true);
        self.mark_descendants(&mut moves);
        moves
    }

    pub(super) fn mark_descendants(&self, marks: &mut [bool]) {
        for (at, node) in self.nodes.iter().enumerate() {
            marks[at] |= node.parent.is_some_and(|parent| marks[parent]);
        }
    }

    pub(super) fn mark_ancestors(&self, marks: &mut [bool]) {
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                marks[parent] |= marks[at];
            }
        }
    }

    /// Whether each node is the parent of another.
    pub(super) fn parents(&self) -> Vec<bool> {
        let mut is_parent = vec![false; self.nodes.len()];
        self.nodes.iter().filter_map(|node| node.parent).for_each(|parent| is_parent[parent] = true);
        is_parent
    }
}
