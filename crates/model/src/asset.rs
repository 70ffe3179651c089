//! What a `Model` shows: meshes and materials on a tree of nodes.
//!
//! Layout: the skeleton, then the parts, then the clips. Other assets are named by path.

use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{Asset, AssetKind, Bytes, Cooked, Handle, LoadContext};
use wigeon_core::Result;
use wigeon_core::math::{Aabb, Affine, Vec3};

use crate::clip::Clip;
use crate::material::{Material, read_path, write_path};
use crate::skeleton::read_list;
use crate::{Binding, LocalPose, Mesh, NO_PARENT, Node, Skeleton};

/// A whole model, one mesh of one, or a primitive. It is ready when all that it names has loaded.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelAsset {
    /// Its nodes.
    pub skeleton: Skeleton,
    /// What is drawn.
    pub parts: Vec<Part>,
    /// Its animations by name, in the file's order.
    pub clips: Vec<(String, Handle<Clip>)>,
    /// A box around it at rest.
    pub bounds: Aabb,
}

/// One mesh with one material, somewhere in a model.
///
/// A mesh is an asset of its own, which a mod or a reload can replace. So before a mesh is skinned or
/// morphed, hold it against the model with [`ModelAsset::fits`].
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Its triangles.
    pub mesh: Handle<Mesh>,
    /// Empty for the default material.
    pub material: Handle<Material>,
    /// Its matrix in the palette, or if it is skinned, that of its first joint.
    pub binding: u32,
    /// If not, the mesh is drawn in the shape it has, even if it has influences.
    pub skinned: bool,
    /// Where the weights of its mesh's morph targets start, among the [`Skeleton::morphs`].
    pub first_morph: u32,
}

impl ModelAsset {
    /// A model with no clips, whose bounds are those of its skeleton at rest.
    pub fn new(skeleton: Skeleton, parts: Vec<Part>) -> Self {
        Self { bounds: skeleton.posed_bounds(skeleton.rest_palette()), skeleton, parts, clips: Vec::new() }
    }

    /// One mesh at the origin, with the default material. `bounds` are the mesh's.
    ///
    /// # Panics
    /// If `bounds` are not finite.
    pub fn from_mesh(mesh: Handle<Mesh>, bounds: Aabb) -> Self {
        let node = Node { name: "mesh".into(), parent: NO_PARENT, rest: LocalPose::IDENTITY };
        let binding = Binding { node: 0, inverse_bind: Affine::IDENTITY, bounds: Some(bounds) };
        let skeleton = Skeleton::new(vec![node], vec![binding], Vec::new()).expect("the bounds are finite");
        let part = Part { mesh, material: Handle::default(), binding: 0, skinned: false, first_morph: 0 };
        Self::new(skeleton, vec![part])
    }

    /// The clip with this name.
    pub fn clip(&self, name: &str) -> Option<&Handle<Clip>> {
        self.clips.iter().find(|(other, _)| other == name).map(|(_, clip)| clip)
    }

    /// Whether a pose of this model has every joint and morph weight that `mesh` reads as `part`.
    #[doc(hidden)]
    pub fn fits(&self, part: &Part, mesh: &Mesh) -> bool {
        let matrices = if part.skinned { mesh.joint_count() } else { 1 };
        matrices > 0
            && part.binding as usize + matrices <= self.skeleton.bindings().len()
            && part.first_morph as usize + mesh.morph_count() <= self.skeleton.morphs().len()
    }

    /// Where each vertex of `mesh`, drawn as `part`, is in the model at rest.
    #[doc(hidden)]
    pub fn rest_positions<'a>(&'a self, part: &Part, mesh: &'a Mesh) -> impl Iterator<Item = Vec3> + use<'a> {
        let (vertices, fits) = (mesh.vertices(), self.fits(part, mesh));
        let palette = &self.skeleton.rest_palette()[part.binding as usize..];
        let morphs = self.skeleton.morphs().get(part.first_morph as usize..).unwrap_or_default();
        let (deltas, influences) =
            (mesh.morph_deltas(), if part.skinned && fits { mesh.influences() } else { &[] });
        vertices.iter().enumerate().map(move |(at, vertex)| {
            let mut position = vertex.position;
            for (deltas, morph) in deltas.chunks_exact(vertices.len()).zip(morphs) {
                position += deltas[at].position * morph.weight;
            }
            influences
                .get(at)
                .map_or(palette[0], |influence| influence.blend(palette))
                .transform_point(position)
        })
    }

    /// The cooked form, which [`Asset::decode`] reads. Handles are kept as their paths.
    pub fn encode(&self) -> Cooked {
        let mut writer = Writer::new();
        self.skeleton.write(&mut writer);
        writer.count(self.parts.len());
        for part in &self.parts {
            write_path(&mut writer, &part.mesh);
            write_path(&mut writer, &part.material);
            writer.u32(part.binding);
            writer.bool(part.skinned);
            writer.u32(part.first_morph);
        }
        writer.count(self.clips.len());
        for (name, clip) in &self.clips {
            writer.str(name);
            write_path(&mut writer, clip);
        }
        Cooked::new::<Self>(writer.finish())
    }
}

impl Asset for ModelAsset {
    const KIND: AssetKind = AssetKind::new("model");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let skeleton = Skeleton::read(&mut reader)?;
        let parts = read_list(&mut reader, |reader| {
            let (mesh, material) = (read_path(reader, context)?, read_path(reader, context)?);
            let (binding, skinned, first_morph) = (reader.u32()?, reader.bool()?, reader.u32()?);
            if binding as usize >= skeleton.bindings().len() || first_morph as usize > skeleton.morphs().len()
            {
                return Err(damaged("a part is bound to nothing"));
            }
            Ok(Part { mesh, material, binding, skinned, first_morph })
        })?;
        let clips = read_list(&mut reader, |reader| Ok((reader.str()?.into(), read_path(reader, context)?)))?;
        reader.finish()?;
        Ok(Self { clips, ..Self::new(skeleton, parts) })
    }
}
