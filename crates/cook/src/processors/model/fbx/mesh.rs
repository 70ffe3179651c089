//! Meshes, with their skins and blend shapes.

use foldhash::HashMap;
use wigeon_core::math::{Affine, Vec2, Vec3};
use wigeon_core::{Color, Result};
use wigeon_model::{Influence, MeshBuilder, MorphTarget};

use super::{Reader, affine, vec3};
use crate::processors::model::import::{Instance, NamedMesh, Skin, Surface};
use crate::processors::model::{broken, too_large};

impl Reader<'_> {
    pub(super) fn read_meshes(&mut self) -> Result {
        for mesh in &self.scene.meshes {
            let node = mesh.element.instances.first().map(|node| &node.element.name);
            let name = node.filter(|_| mesh.element.name.is_empty()).unwrap_or(&mesh.element.name);
            self.read_mesh(mesh).map_err(|error| error.about(format_args!("mesh `{name}`")))?;
        }
        Ok(())
    }

    fn read_mesh(&mut self, mesh: &ufbx::Mesh) -> Result {
        if mesh.vertex_indices.iter().any(|&point| point as usize >= mesh.vertices.len()) {
            return Err(broken("a face names a vertex that is not there"));
        }
        let skin = mesh.skin_deformers.first().map(|skin| &**skin).filter(|skin| !skin.clusters.is_empty());
        if skin.is_some_and(|skin| skin.clusters.len() >= usize::from(u16::MAX)) {
            return Err(too_large(u16::MAX.into(), "joints in a skin"));
        }
        let influences = skin.map_or(Vec::new(), |skin| influences(mesh, skin));
        let channels: Vec<&ufbx::BlendChannel> = blend_channels(mesh).collect();
        self.import.reserve_vertices(mesh.num_indices.saturating_mul(1 + channels.len()))?;

        let mut geometries = Vec::new();
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            geometries.push((
                part.index as usize,
                self.import.add_geometry(arrays(mesh, part, &influences, &channels))?,
            ));
        }
        if geometries.is_empty() {
            return Ok(());
        }

        // Materials belong to each node, so one mesh may need several variants.
        let (original, mut variants) = (self.import.meshes.len(), HashMap::default());
        let mut nodes: Vec<&ufbx::Node> = mesh.element.instances.iter().map(|node| &**node).collect();
        nodes.sort_by(|a, b| str::cmp(&a.element.name, &b.element.name));
        for node in nodes {
            let Some(position) = self.position(node).filter(|_| is_shown(node)) else { continue };
            let material = |slot: usize| node.materials.get(slot).map(|it| it.element.typed_id as usize);
            let materials: Vec<Option<usize>> = geometries.iter().map(|&(slot, _)| material(slot)).collect();
            let variant = *variants.entry(materials).or_insert_with(|| {
                let variant = self.import.meshes.len();
                self.import.meshes.push(NamedMesh {
                    name: mesh.element.name.to_string(),
                    surfaces: geometries
                        .iter()
                        .map(|&(slot, geometry)| Surface { geometry, material: material(slot) })
                        .collect(),
                    morphs: channels.iter().map(|it| (morph_name(it), it.weight as f32)).collect(),
                    variant_of: Some(original).filter(|&original| original != variant),
                });
                variant
            });
            let skin = skin.map(|skin| self.add_skin(skin, position, &influences));
            self.import.nodes[position].instance =
                Some(Instance { mesh: variant, skin, ..Instance::default() });
        }
        Ok(())
    }

    fn add_skin(&mut self, skin: &ufbx::SkinDeformer, node: usize, influences: &[Influence]) -> usize {
        let stays = (node, Affine::IDENTITY);
        let joint = |cluster: &ufbx::SkinCluster| {
            let bone = cluster.bone_node.as_ref().and_then(|bone| self.position(bone));
            bone.map_or(stays, |bone| (bone, affine(&cluster.geometry_to_bone)))
        };
        let mut joints: Vec<_> = skin.clusters.iter().map(|cluster| joint(cluster)).collect();
        if influences.iter().any(|influence| usize::from(influence.joints[0]) == joints.len()) {
            joints.push(stays);
        }
        self.import.skins.push(Skin { joints });
        self.import.skins.len() - 1
    }
}

/// A helper that ufbx added for a node's geometry is shown if that node is.
fn is_shown(node: &ufbx::Node) -> bool {
    let owner = node.parent.as_deref().filter(|_| node.is_geometry_transform_helper).unwrap_or(node);
    owner.visible || owner.element.name.starts_with(Instance::COLLIDER_PREFIX)
}

/// Those that become morph targets, in order. Of a channel with in-between shapes, the last is used.
pub(super) fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels).filter(|it| it.target_shape.is_some())
}

/// Maya puts the deformer's name and a dot in front.
fn morph_name(channel: &ufbx::BlendChannel) -> String {
    let name: &str = &channel.element.name;
    name.split_once('.')
        .filter(|(deformer, _)| deformer.starts_with("blendShape"))
        .map_or(name, |(_, own)| own)
        .into()
}

/// For each point. One without any weight gets the joint after the last, which is the mesh's own node.
fn influences(mesh: &ufbx::Mesh, skin: &ufbx::SkinDeformer) -> Vec<Influence> {
    let of_point = |point: usize| {
        let weights = skin.vertices.get(point).into_iter();
        let weights = weights
            .flat_map(|it| skin.weights.iter().skip(it.weight_begin as usize).take(it.num_weights as usize));
        Influence::new(weights.map(|it| (it.cluster_index as u16, it.weight as f32)))
            .unwrap_or_else(|| Influence::rigid(skin.clusters.len() as u16))
    };
    (0..mesh.num_vertices).map(of_point).collect()
}

/// The faces of one material, with a vertex for each corner of each face.
fn arrays(
    mesh: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    influences: &[Influence],
    channels: &[&ufbx::BlendChannel],
) -> MeshBuilder {
    let (mut corners, mut indices, mut triangles) = (Vec::<usize>::new(), Vec::new(), Vec::new());
    for face in
        part.face_indices.iter().map(|&face| mesh.faces[face as usize]).filter(|face| face.num_indices >= 3)
    {
        let count = ufbx::triangulate_face_vec(&mut triangles, mesh, face) as usize;
        indices.extend(
            triangles[..count * 3].iter().map(|corner| corner - face.index_begin + corners.len() as u32),
        );
        corners.extend((face.index_begin..face.index_begin + face.num_indices).map(|corner| corner as usize));
    }
    let where_present = |exists: bool| corners.iter().copied().filter(move |_| exists);
    let points = || corners.iter().map(|&corner| mesh.vertex_indices[corner] as usize);

    let uvs = |set: usize| -> Vec<Vec2> {
        let Some(uvs) = mesh.uv_sets.get(set).map(|set| &set.vertex_uv) else { return Vec::new() };
        where_present(uvs.exists)
            .map(|at| value_at(&uvs.values, &uvs.indices, at).unwrap_or_default())
            .map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32))
            .collect()
    };
    // A normal of zero is made anew.
    let direction = |attribute: &ufbx::VertexVec3, at: usize| {
        vec3(value_at(&attribute.values, &attribute.indices, at).unwrap_or_default())
    };
    let tangent = |at: usize| {
        let along = direction(&mesh.vertex_tangent, at);
        let upwards =
            direction(&mesh.vertex_normal, at).cross(along).dot(direction(&mesh.vertex_bitangent, at));
        along.extend(upwards.signum())
    };
    let color = |at: usize| {
        let stated = value_at(&mesh.vertex_color.values, &mesh.vertex_color.indices, at);
        stated.map_or(Color::WHITE, |it| {
            Color::from_srgb([it.x, it.y, it.z, it.w].map(|channel| channel as f32))
        })
    };
    let morph = |shape: &ufbx::BlendShape| {
        let positions: Vec<Vec3> =
            points().map(|point| vec3(ufbx::get_blend_shape_vertex_offset(shape, point))).collect();
        // Exporters write no normals here, or zeros.
        MorphTarget { positions, normals: Vec::new() }
    };
    MeshBuilder {
        positions: points().map(|point| vec3(mesh.vertices[point])).collect(),
        normals: where_present(mesh.vertex_normal.exists)
            .map(|at| direction(&mesh.vertex_normal, at))
            .collect(),
        tangents: where_present(mesh.vertex_tangent.exists && mesh.vertex_bitangent.exists)
            .map(tangent)
            .collect(),
        uvs: uvs(0),
        second_uvs: uvs(1),
        colors: where_present(mesh.vertex_color.exists).map(color).collect(),
        influences: points().filter_map(|point| influences.get(point).copied()).collect(),
        morphs: channels.iter().filter_map(|channel| channel.target_shape.as_deref()).map(morph).collect(),
        indices,
        ..MeshBuilder::default()
    }
}

/// An attribute's value at a corner, if the file gives it one.
fn value_at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    indices.get(corner).and_then(|&index| values.get(index as usize)).copied()
}
