//! From arrays as a file has them to a mesh that draws well and quickly.

mod lods;
mod normals;
mod tangents;

use bytemuck::cast_slice;
use foldhash::HashMap;
use wigeon_core::Result;
use wigeon_core::math::{Affine, Mat3, Vec3};
use wigeon_model::{Mesh, MeshBuilder};

use super::ModelSettings;

/// `None` if no triangle has an area.
pub(super) fn cook(arrays: &MeshBuilder, settings: &ModelSettings) -> Result<Option<Mesh>> {
    let mut mesh = arrays.clone();
    if settings.flip_winding {
        flip_winding(&mut mesh);
    }
    if settings.flip_uv {
        mesh.uvs.iter_mut().chain(&mut mesh.second_uvs).for_each(|uv| uv.y = 1.0 - uv.y);
        flip_bitangents(&mut mesh);
    }
    if settings.smoothing_angle.is_some() {
        mesh.normals.clear();
    }
    weld(&mut mesh);
    drop_degenerate_triangles(&mut mesh);
    if mesh.indices.is_empty() {
        return Ok(None);
    }

    // glTF has faces without normals be flat, and the other readers give every face its own.
    normals::complete(&mut mesh, settings.smoothing_angle.unwrap_or(0.0));
    if mesh.tangents.is_empty() && !mesh.uvs.is_empty() {
        tangents::generate(&mut mesh);
    }
    if settings.flip_normals {
        let deltas = mesh.morphs.iter_mut().flat_map(|morph| &mut morph.normals);
        mesh.normals.iter_mut().chain(deltas).for_each(|normal| *normal = -*normal);
        flip_bitangents(&mut mesh);
    }

    meshopt::optimize_vertex_cache_in_place(&mut mesh.indices, mesh.positions.len());
    renumber(&mut mesh, |vertex| vertex);
    if settings.lods {
        mesh.lods = lods::simplify(&mesh);
    }
    mesh.build().map(Some)
}

/// Whether most of its normals point behind their triangles, so that light would seem to come from within.
pub(super) fn is_lit_inside_out(mesh: &Mesh) -> bool {
    let agreement = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|at| &mesh.vertices()[at as usize]);
        facing(&[a.position, b.position, c.position], [0, 1, 2]).dot(a.unpacked_normal())
    };
    // Foliage has its normals bent any way, and comes to about zero.
    mesh.triangles().map(agreement).sum::<f32>() < -0.25 * (mesh.lods()[0].index_count / 3) as f32
}

/// Each array that is about vertices, as bytes. Those that the mesh lacks are empty.
pub(super) fn streams(mesh: &MeshBuilder) -> impl Iterator<Item = &[u8]> {
    let own = [
        cast_slice(&mesh.positions),
        cast_slice(&mesh.normals),
        cast_slice(&mesh.tangents),
        cast_slice(&mesh.uvs),
        cast_slice(&mesh.second_uvs),
        cast_slice(&mesh.colors),
        cast_slice(&mesh.influences),
    ];
    let morphs = mesh.morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]);
    own.into_iter().chain(morphs.map(|deltas| cast_slice(deltas)))
}

/// Moves each vertex by its own matrix. Triangles that are mirrored keep their fronts outside.
pub(super) fn transform(mesh: &mut MeshBuilder, matrices: impl Iterator<Item = Affine>) {
    let mut mirrors = false;
    for (at, matrix) in matrices.take(mesh.positions.len()).enumerate() {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.linear();
        let handedness = matrix.linear().determinant().signum();
        let for_normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        mirrors = handedness < 0.0;
        mesh.positions[at] = matrix.transform_point(mesh.positions[at]);
        let mut shrink = 1.0;
        if let Some(normal) = mesh.normals.get_mut(at) {
            let turned = for_normals * *normal;
            shrink = turned.length_recip();
            *normal = turned.normalize_or_zero();
        }
        if let Some(tangent) = mesh.tangents.get_mut(at) {
            let along = matrix.transform_vector(tangent.truncate()).normalize_or_zero();
            *tangent = along.extend(tangent.w * handedness);
        }
        for morph in &mut mesh.morphs {
            morph
                .positions
                .get_mut(at)
                .into_iter()
                .for_each(|delta| *delta = matrix.transform_vector(*delta));
            morph.normals.get_mut(at).into_iter().for_each(|delta| *delta = for_normals * *delta * shrink);
        }
    }
    if mirrors {
        flip_winding(mesh);
    }
}

/// Gives a mesh the normals and tangents that it lacks, so that it can be joined to one that has them.
pub(super) fn complete(mesh: &mut MeshBuilder) {
    normals::complete(mesh, 0.0);
    mesh.uvs.resize(mesh.positions.len(), Default::default());
    if mesh.tangents.is_empty() {
        tangents::generate(mesh);
    }
}

fn flip_winding(mesh: &mut MeshBuilder) {
    mesh.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|corners| corners.swap(1, 2));
}

fn flip_bitangents(mesh: &mut MeshBuilder) {
    mesh.tangents.iter_mut().for_each(|tangent| tangent.w = -tangent.w);
}

/// Makes the vertices those at `order`. The indices are left to the caller.
fn gather(mesh: &mut MeshBuilder, order: &[u32]) {
    fn pick<T: Copy>(items: &mut Vec<T>, order: &[u32]) {
        if !items.is_empty() {
            *items = order.iter().map(|&at| items[at as usize]).collect();
        }
    }
    pick(&mut mesh.positions, order);
    pick(&mut mesh.normals, order);
    pick(&mut mesh.tangents, order);
    pick(&mut mesh.uvs, order);
    pick(&mut mesh.second_uvs, order);
    pick(&mut mesh.colors, order);
    pick(&mut mesh.influences, order);
    for morph in &mut mesh.morphs {
        pick(&mut morph.positions, order);
        pick(&mut morph.normals, order);
    }
}

/// Gives each corner a vertex of its own.
fn unweld(mesh: &mut MeshBuilder) {
    let corners = std::mem::take(&mut mesh.indices);
    gather(mesh, &corners);
    mesh.indices = (0..corners.len() as u32).collect();
}

/// Lays the vertices out in the order that triangles first use them, which is the best for a GPU to
/// fetch. Each is replaced by its `stand_in`, and those that end up unused go.
fn renumber(mesh: &mut MeshBuilder, stand_in: impl Fn(u32) -> u32) {
    let (mut numbers, mut order) = (vec![None; mesh.positions.len()], Vec::new());
    for index in &mut mesh.indices {
        let vertex = stand_in(*index);
        *index = *numbers[vertex as usize].get_or_insert_with(|| {
            order.push(vertex);
            order.len() as u32 - 1
        });
    }
    gather(mesh, &order);
}

/// For each of `count` vertices, the first that has the same bytes in all of `streams`.
fn first_alike<'a>(count: usize, streams: impl IntoIterator<Item = &'a [u8]>) -> Vec<u32> {
    const MINUS_ZERO: u32 = (-0.0_f32).to_bits();
    let streams: Vec<&[u8]> = streams.into_iter().filter(|bytes| !bytes.is_empty()).collect();
    let mut rows = Vec::new();
    for vertex in 0..count {
        for bytes in &streams {
            let size = bytes.len() / count;
            let words = bytes[vertex * size..][..size].as_chunks().0.iter().map(|&it| u32::from_le_bytes(it));
            rows.extend(words.map(|word| if word == MINUS_ZERO { 0 } else { word }));
        }
    }
    let mut firsts = HashMap::default();
    let rows = rows.chunks((rows.len() / count.max(1)).max(1));
    rows.zip(0..).map(|(row, vertex)| *firsts.entry(row).or_insert(vertex)).collect()
}

/// Joins the vertices that are alike in every way.
fn weld(mesh: &mut MeshBuilder) {
    let firsts = first_alike(mesh.positions.len(), streams(mesh));
    renumber(mesh, |vertex| firsts[vertex as usize]);
}

/// A triangle that is flat only at rest stays, since a morph target or a joint may open it.
fn drop_degenerate_triangles(mesh: &mut MeshBuilder) {
    let is_degenerate = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|vertex| vertex as usize);
        let moves_as_one = |a: usize, b: usize| {
            mesh.influences.get(a) == mesh.influences.get(b)
                && mesh.morphs.iter().all(|morph| morph.positions.get(a) == morph.positions.get(b))
        };
        let is_one_point =
            |(a, b): (usize, usize)| mesh.positions[a] == mesh.positions[b] && moves_as_one(a, b);
        [(a, b), (b, c), (c, a)].into_iter().any(is_one_point)
            || (facing(&mesh.positions, corners) == Vec3::ZERO && moves_as_one(a, b) && moves_as_one(b, c))
    };
    let triangles = mesh.indices.as_chunks::<3>().0;
    let kept: Vec<[u32; 3]> = triangles.iter().copied().filter(|&corners| !is_degenerate(corners)).collect();
    mesh.degenerate_triangles = (triangles.len() - kept.len()) as u32;
    mesh.indices = kept.into_flattened();
}

/// The direction that a triangle faces, or zero. Worked out in doubles, so that small is not flat.
fn facing(positions: &[Vec3], corners: [u32; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|vertex| positions[vertex as usize].as_dvec3());
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}

/// Rounds a direction more finely than it is stored, so that equal ones weld whatever their last bits.
fn rounded(direction: Vec3, steps: f32) -> Vec3 {
    (direction * steps).round() / steps
}
