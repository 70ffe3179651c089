//! Coarser levels of detail, over the same vertices.

use bytemuck::cast_slice;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use wigeon_core::math::{Aabb, Rng, Vec3};
use wigeon_model::{Influence, Mesh, MeshBuilder};

/// A level with fewer triangles than this is not halved again: its draw call would cost more.
const FEWEST_TRIANGLES: usize = 128;
/// The error of the coarsest level, as a share of the mesh's size.
const LARGEST_ERROR: f32 = 0.1;
/// The least error that the first level claims, as such a share, doubling with each level. A flat grid
/// simplifies without any, but a shader may be about to make waves of it.
const LEAST_ERROR: f32 = 0.001;

/// How much a change in each of [`attributes`] counts, against moving a vertex across the whole mesh.
const WEIGHTS: [f32; 11] = [0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 0.5, 0.5, 1.0, 1.0, 1.0];

/// Each level has about half the triangles of the one before, and comes with its error in the mesh's units.
pub(super) fn simplify(mesh: &MeshBuilder) -> Vec<(Vec<u32>, f32)> {
    let mut levels: Vec<(Vec<u32>, f32)> = Vec::new();
    // What is flat at rest may be a face's whole expression.
    if !mesh.morphs.is_empty() || mesh.indices.len() < FEWEST_TRIANGLES * 3 {
        return levels;
    }
    let size = Aabb::around(mesh.positions.iter().copied()).unwrap_or_default().size().max_element();
    let positions = VertexDataAdapter::new(cast_slice(&mesh.positions), size_of::<Vec3>(), 0);
    let positions = positions.expect("the stride is that of the items");
    let (attributes, locks) = (attributes(mesh), vec![false; mesh.positions.len()]);

    while levels.len() + 1 < Mesh::MAX_LODS {
        let (finer, error_so_far) =
            levels.last().map_or((&mesh.indices, 0.0), |(level, error)| (level, *error));
        let allowed = LARGEST_ERROR - error_so_far / size;
        if finer.len() < FEWEST_TRIANGLES * 3 || allowed <= 0.0 {
            break;
        }
        let mut error = 0.0;
        // Borders stay, or meshes that meet would crack apart.
        let mut coarser = meshopt::simplify_with_attributes_and_locks(
            finer,
            &positions,
            attributes.as_flattened(),
            &WEIGHTS,
            size_of_val(&WEIGHTS),
            &locks,
            finer.len() / 6 * 3,
            allowed,
            SimplifyOptions::LockBorder,
            Some(&mut error),
        );
        if coarser.is_empty() || coarser.len() > finer.len() / 4 * 3 {
            break;
        }
        meshopt::optimize_vertex_cache_in_place(&mut coarser, mesh.positions.len());
        let least = LEAST_ERROR * (1 << levels.len()) as f32;
        levels.push((coarser, (error_so_far + error * size).max(least * size)));
    }
    levels
}

/// Each vertex's normal, UV, colour and joints.
fn attributes(mesh: &MeshBuilder) -> Vec<[f32; WEIGHTS.len()]> {
    let of_vertex = |at: usize| {
        let (normal, uv) = (mesh.normals[at], mesh.uvs.get(at).copied().unwrap_or_default());
        let color = mesh.colors.get(at).copied().unwrap_or_default();
        let skin = mesh.influences.get(at).map_or(Vec3::ZERO, |&influence| signature(influence));
        [normal.x, normal.y, normal.z, uv.x, uv.y, color.r, color.g, color.b, skin.x, skin.y, skin.z]
    };
    (0..mesh.positions.len()).map(of_vertex).collect()
}

/// Three numbers that differ between vertices as their joints do, so that a straight arm keeps its elbow.
fn signature(influence: Influence) -> Vec3 {
    let of_joint = |joint: usize| {
        let mut rng = Rng::new(joint as u64);
        Vec3::new(rng.unit(), rng.unit(), rng.unit())
    };
    influence.iter().map(|(joint, share)| of_joint(joint) * share).sum()
}
