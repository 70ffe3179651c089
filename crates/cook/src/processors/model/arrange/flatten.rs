//! Bakes poses into vertices, and joins meshes.

use std::collections::BTreeMap;

use wigeon_core::math::Affine;
use wigeon_core::{Color, Result};
use wigeon_model::{LocalPose, MeshBuilder};

use super::keep_nodes;
use crate::processors::model::import::{Import, Instance, NamedMesh, Node, Surface};
use crate::processors::model::{ModelSettings, geometry, names};

/// What moves, and what that hangs from, is left as it is.
pub(super) fn apply(import: &mut Import, settings: &ModelSettings) -> Result {
    let mut pinned = import.moving_nodes();
    import.instances().for_each(|(node, instance)| pinned[node] |= instance.skin.is_some());
    import.mark_ancestors(&mut pinned);
    let (placed, were_parents) = (import.model_space(), import.parents());

    let mut keep = vec![true; import.nodes.len()];
    let mut by_material: BTreeMap<Option<usize>, Vec<MeshBuilder>> = BTreeMap::new();
    for node in (0..import.nodes.len()).filter(|&node| !pinned[node]) {
        let Node { instance, fixtures, .. } = import.nodes[node].clone();
        let is_plain = |it: &Instance| !it.is_collider && import.meshes[it.mesh].morphs.is_empty();
        let is_merged = settings.merge && instance.as_ref().is_some_and(is_plain);
        if is_merged {
            for (material, arrays) in baked(import, node, &placed, Affine::IDENTITY)? {
                by_material.entry(material).or_default().push(arrays);
            }
            import.nodes[node].instance = None;
        }
        if settings.flatten {
            let has_mesh = import.nodes[node].instance.is_some();
            // A camera or a light still needs the node's pose.
            let rest =
                if has_mesh && fixtures.is_empty() { LocalPose::IDENTITY } else { placed[node].into() };
            if has_mesh {
                bake_in_place(import, node, &placed, rest.to_affine().inverse().unwrap_or_default())?;
            }
            let is_marker = instance.is_none() && !were_parents[node];
            keep[node] = has_mesh || is_marker || !fixtures.is_empty();
            (import.nodes[node].parent, import.nodes[node].rest) = (None, rest);
        }
    }
    keep_nodes(import, &keep);

    for (material, pieces) in by_material {
        let name = material.map(|material| import.materials[material].name.clone());
        let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| "merged".into());
        let surfaces = vec![Surface { geometry: import.add_geometry(join(pieces))?, material }];
        let instance = Some(Instance { mesh: import.meshes.len(), ..Instance::default() });
        import.meshes.push(NamedMesh { name: name.clone(), surfaces, ..NamedMesh::default() });
        import.nodes.push(Node { name, instance, ..Node::default() });
    }
    names::name_nodes(import);
    Ok(())
}

/// Gives each skinned mesh the shape that it has at rest, and takes the skins away.
pub(super) fn freeze_skins(import: &mut Import) -> Result {
    let placed = import.model_space();
    let skinned = import.instances().filter(|(_, instance)| instance.skin.is_some());
    for node in skinned.map(|(node, _)| node).collect::<Vec<_>>() {
        bake_in_place(import, node, &placed, placed[node].inverse().unwrap_or_default())?;
    }
    import.skins.clear();
    Ok(())
}

/// The surfaces at a node as they lie in the model at rest, and then moved by `after`.
fn baked(
    import: &mut Import,
    node: usize,
    placed: &[Affine],
    after: Affine,
) -> Result<Vec<(Option<usize>, MeshBuilder)>> {
    let mesh = import.nodes[node].instance.as_ref().expect("the node has a mesh").mesh;
    let sizes =
        import.arrays_of(mesh).map(|it| it.positions.len().max(it.indices.len()) * (1 + it.morphs.len()));
    import.reserve_vertices(sizes.sum())?;
    let bake = |(surface, arrays): (&Surface, &MeshBuilder)| {
        let mut baked = MeshBuilder { influences: Vec::new(), ..arrays.clone() };
        geometry::transform(&mut baked, import.rest_matrices(node, arrays, placed).map(|it| after * it));
        (surface.material, baked)
    };
    Ok(import.meshes[mesh].surfaces.iter().zip(import.arrays_of(mesh)).map(bake).collect())
}

/// Gives a node a [`baked`] mesh of its own.
fn bake_in_place(import: &mut Import, node: usize, placed: &[Affine], after: Affine) -> Result {
    let mut surfaces = Vec::new();
    for (material, arrays) in baked(import, node, placed, after)? {
        surfaces.push(Surface { geometry: import.add_geometry(arrays)?, material });
    }
    let instance = import.nodes[node].instance.as_mut().expect("the node has a mesh");
    let mesh = NamedMesh { surfaces, variant_of: None, ..import.meshes[instance.mesh].clone() };
    (instance.mesh, instance.skin) = (import.meshes.len(), None);
    import.meshes.push(mesh);
    Ok(())
}

fn join(mut pieces: Vec<MeshBuilder>) -> MeshBuilder {
    fn append<T: Copy>(all: &mut Vec<T>, start: usize, more: &[T], otherwise: T) {
        if !more.is_empty() {
            all.resize(start, otherwise);
            all.extend(more);
        }
    }
    let arrays =
        |piece: &MeshBuilder| [piece.normals.is_empty(), piece.tangents.is_empty(), piece.uvs.is_empty()];
    if pieces.iter().any(|piece| arrays(piece) != arrays(&pieces[0])) {
        pieces.iter_mut().for_each(geometry::complete);
    }
    let mut all = MeshBuilder::default();
    for piece in pieces {
        let start = all.positions.len();
        all.indices.extend(piece.indices.iter().map(|index| index + start as u32));
        all.positions.extend(piece.positions);
        all.normals.extend(piece.normals);
        all.tangents.extend(piece.tangents);
        all.uvs.extend(piece.uvs);
        append(&mut all.second_uvs, start, &piece.second_uvs, Default::default());
        append(&mut all.colors, start, &piece.colors, Color::WHITE);
    }
    if !all.second_uvs.is_empty() {
        all.second_uvs.resize(all.positions.len(), Default::default());
    }
    if !all.colors.is_empty() {
        all.colors.resize(all.positions.len(), Color::WHITE);
    }
    all
}
