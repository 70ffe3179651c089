//! A model's tree of nodes, and how its meshes hang on them.
//!
//! Nodes are rows, not entities: a crowd of a thousand would otherwise be tens of thousands of
//! entities to propagate, hash and snapshot. Rigid parts are bound to nodes just as a skin's joints
//! are, so one array of matrices, the palette, is the whole pose of any model.

use bytemuck::{Pod, Zeroable};
use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, LoadContext};
use wigeon_core::math::{Aabb, Affine, Mat3, Quat, Vec3};
use wigeon_core::{Error, Result};

/// The parent of a root.
pub const NO_PARENT: u32 = u32::MAX;

/// Where a node is, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LocalPose {
    /// In metres.
    pub position: Vec3,
    /// Of length 1.
    pub rotation: Quat,
    /// Along the node's own axes.
    pub scale: Vec3,
}

impl LocalPose {
    /// At the parent's origin, neither turned nor scaled.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The matrix that scales, then turns, then moves.
    #[inline]
    pub fn to_affine(&self) -> Affine {
        Affine::from_parts(self.position, self.rotation, self.scale)
    }
}

/// Shear is dropped.
impl From<Affine> for LocalPose {
    fn from(matrix: Affine) -> Self {
        let (position, rotation, scale) = matrix.to_parts();
        Self { position, rotation, scale }
    }
}

impl Default for LocalPose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// One node, for making a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Clips and attachments find it by this.
    pub name: String,
    /// An earlier node, or [`NO_PARENT`].
    pub parent: u32,
    /// Its pose when nothing animates it.
    pub rest: LocalPose,
}

/// One matrix of the palette: a joint of a skin, or the place of rigid parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    /// The node that it follows.
    pub node: u32,
    /// From the mesh's space to that node's.
    pub inverse_bind: Affine,
    /// A box, in the mesh's space, around the vertices that it moves, if there are any.
    pub bounds: Option<Aabb>,
}

/// One morph target of the mesh at a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Morph {
    /// Several nodes may have one of the same name.
    pub name: String,
    /// The node whose mesh it shapes.
    pub node: u32,
    /// Its weight when nothing sets it.
    pub weight: f32,
}

/// Every node of a model, parents before their children.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    names: Vec<String>,
    parents: Vec<u32>,
    rest: Vec<LocalPose>,
    bindings: Vec<Binding>,
    morphs: Vec<Morph>,
    rest_palette: Vec<Affine>,
}

impl Skeleton {
    /// Refuses a parent that comes after its child, an index that names no node, and numbers that
    /// are not finite. The morphs of one node must be adjacent, in the order of its mesh's targets.
    #[doc(hidden)]
    pub fn new(nodes: Vec<Node>, bindings: Vec<Binding>, morphs: Vec<Morph>) -> Result<Self> {
        let mut skeleton = Self { bindings, morphs, ..Self::default() };
        for (index, Node { name, parent, rest }) in nodes.into_iter().enumerate() {
            if parent != NO_PARENT && parent as usize >= index {
                return Err(Error::new(format!("the node `{name}` comes before its parent")));
            }
            if !(rest.position.is_finite() && rest.scale.is_finite() && rest.rotation.is_normalized()) {
                return Err(Error::new(format!("the pose of the node `{name}` is not made of numbers")));
            }
            skeleton.names.push(name);
            skeleton.parents.push(parent);
            skeleton.rest.push(rest);
        }
        let bound = skeleton.bindings.iter().map(|binding| binding.node);
        let shaped = skeleton.morphs.iter().map(|morph| morph.node);
        if bound.chain(shaped).any(|node| node as usize >= skeleton.names.len()) {
            return Err(Error::new("a joint or a morph target names no node"));
        }
        let (mut model_space, mut palette) = (Vec::new(), Vec::new());
        skeleton.to_model_space(&skeleton.rest, &mut model_space);
        skeleton.fill_palette(&model_space, &mut palette);
        if !palette.iter().all(|matrix| matrix.to_mat4().is_finite())
            || !skeleton.posed_bounds(&palette).size().is_finite()
            || !skeleton.morphs.iter().all(|morph| morph.weight.is_finite())
        {
            return Err(Error::new("its rest pose is infinite or not a number"));
        }
        Ok(Self { rest_palette: palette, ..skeleton })
    }

    /// Each node's name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each node's parent, which comes before it, or [`NO_PARENT`].
    pub fn parents(&self) -> &[u32] {
        &self.parents
    }

    /// Each node's pose when nothing animates it.
    #[doc(hidden)]
    pub fn rest(&self) -> &[LocalPose] {
        &self.rest
    }

    /// The first node with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// What each matrix of the palette follows.
    #[doc(hidden)]
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// The morph targets of all the model's meshes. A pose has a weight for each.
    #[doc(hidden)]
    pub fn morphs(&self) -> &[Morph] {
        &self.morphs
    }

    /// The palette when nothing animates the model.
    #[doc(hidden)]
    pub fn rest_palette(&self) -> &[Affine] {
        &self.rest_palette
    }

    /// Replaces `model_space` with where each node is in the model, given where it is in its parent.
    #[doc(hidden)]
    pub fn to_model_space(&self, locals: &[LocalPose], model_space: &mut Vec<Affine>) {
        model_space.clear();
        for (local, &parent) in locals.iter().zip(&self.parents) {
            let local = local.to_affine();
            model_space.push(model_space.get(parent as usize).map_or(local, |&parent| parent * local));
        }
    }

    /// Replaces `palette` with the matrix of each binding, from a mesh's space to the model's.
    ///
    /// # Panics
    /// If `model_space` has fewer nodes than the skeleton.
    #[doc(hidden)]
    pub fn fill_palette(&self, model_space: &[Affine], palette: &mut Vec<Affine>) {
        palette.clear();
        palette.extend(self.bindings.iter().map(|it| model_space[it.node as usize] * it.inverse_bind));
    }

    /// A box around the model in the pose `palette`.
    #[doc(hidden)]
    pub fn posed_bounds(&self, palette: &[Affine]) -> Aabb {
        let moved = |(binding, matrix): (&Binding, &Affine)| Some(binding.bounds?.transformed(matrix));
        self.bindings.iter().zip(palette).filter_map(moved).reduce(Aabb::union).unwrap_or_default()
    }

    /// The cooked form, which [`Asset::decode`] reads.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        self.write(&mut writer);
        Cooked::new::<Self>(writer.finish())
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.count(self.names.len());
        for ((name, &parent), rest) in self.names.iter().zip(&self.parents).zip(&self.rest) {
            writer.str(name);
            writer.u32(parent);
            writer.value(rest);
        }
        writer.count(self.bindings.len());
        for Binding { node, inverse_bind, bounds } in &self.bindings {
            writer.u32(*node);
            writer.value(&inverse_bind.linear());
            writer.value(&inverse_bind.translation());
            writer.bool(bounds.is_some());
            bounds.iter().for_each(|bounds| writer.value(&[bounds.min, bounds.max]));
        }
        writer.count(self.morphs.len());
        for Morph { name, node, weight } in &self.morphs {
            writer.str(name);
            writer.u32(*node);
            writer.f32(*weight);
        }
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let nodes = read_list(reader, |reader| {
            Ok(Node { name: reader.str()?.into(), parent: reader.u32()?, rest: reader.value()? })
        })?;
        let bindings = read_list(reader, |reader| {
            let (node, linear, translation) = (reader.u32()?, reader.value()?, reader.value()?);
            // A rigid part's is the identity, and products are quicker for knowing it.
            let inverse_bind = match (linear == Mat3::IDENTITY, translation == Vec3::ZERO) {
                (true, true) => Affine::IDENTITY,
                _ => Affine::from_linear(linear, translation),
            };
            let corners: Option<[Vec3; 2]> = reader.bool()?.then(|| reader.value()).transpose()?;
            Ok(Binding { node, inverse_bind, bounds: corners.map(|[min, max]| Aabb::new(min, max)) })
        })?;
        let morphs = read_list(reader, |reader| {
            Ok(Morph { name: reader.str()?.into(), node: reader.u32()?, weight: reader.f32()? })
        })?;
        Self::new(nodes, bindings, morphs).map_err(|error| damaged(error.cause()))
    }
}

/// A count, then that many items.
pub(crate) fn read_list<T>(
    reader: &mut Reader,
    mut item: impl FnMut(&mut Reader) -> Result<T>,
) -> Result<Vec<T>> {
    (0..reader.count(size_of::<u32>())?).map(|_| item(reader)).collect()
}

impl Asset for Skeleton {
    const KIND: AssetKind = AssetKind::new("skeleton");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let skeleton = Self::read(&mut reader)?;
        reader.finish()?;
        Ok(skeleton)
    }
}
