//! Normals for the vertices and the morph targets that have none.

use bytemuck::cast_slice;
use wigeon_core::math::{Vec3, cos};
use wigeon_model::MeshBuilder;

use super::{facing, first_alike, rounded, unweld, weld};

/// Where more corners meet than this, all are smoothed alike, so that the work stays linear.
const MOST_COMPARED: usize = 1024;

/// Keeps the sound normals, and makes the others from the faces that meet at up to `smoothing_angle` degrees.
pub(super) fn complete(mesh: &mut MeshBuilder, smoothing_angle: f32) {
    if mesh.normals.is_empty() {
        // These were made for other normals.
        mesh.tangents.clear();
        mesh.morphs.iter_mut().for_each(|morph| morph.normals.clear());
    }
    mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if mesh.normals.contains(&Vec3::ZERO) {
        fill_in(mesh, smoothing_angle);
    }
    if mesh.morphs.iter().any(|morph| morph.normals.is_empty()) {
        follow_morphs(mesh);
    }
}

fn fill_in(mesh: &mut MeshBuilder, smoothing_angle: f32) {
    unweld(mesh);
    let corners = corner_normals(&mesh.positions, &mesh.indices);
    let places = first_alike(corners.len(), [cast_slice(&mesh.positions)]);
    let mut by_place: Vec<usize> = (0..corners.len()).collect();
    by_place.sort_by_key(|&corner| places[corner]);

    let least_cosine = cos(smoothing_angle.to_radians()) - 1e-6;
    for meeting in by_place.chunk_by(|&a, &b| places[a] == places[b]) {
        let faces = || meeting.iter().map(|&corner| corners[corner]);
        let of_all: Vec3 = faces().map(|(normal, angle)| normal * angle).sum();
        for &corner in meeting {
            let (own, _) = corners[corner];
            if mesh.normals[corner] != Vec3::ZERO {
                continue;
            }
            let sum = match meeting.len() {
                _ if smoothing_angle == 0.0 => own,
                ..=MOST_COMPARED => {
                    let near = faces().filter(|(normal, _)| normal.dot(own) >= least_cosine);
                    near.map(|(normal, angle)| normal * angle).sum()
                }
                _ => of_all,
            };
            mesh.normals[corner] = rounded(sum.normalize_or(own.normalize_or(Vec3::Y)), 65_536.0);
        }
    }
    weld(mesh);
}

/// For each corner, its triangle's normal and its own angle, which is how much that counts there.
fn corner_normals(positions: &[Vec3], indices: &[u32]) -> Vec<(Vec3, f32)> {
    let of_triangle = |&corners: &[u32; 3]| {
        let (normal, points) = (facing(positions, corners), corners.map(|vertex| positions[vertex as usize]));
        [0, 1, 2].map(|at| {
            let [next, last] = [1, 2].map(|step| (points[(at + step) % 3] - points[at]).normalize_or_zero());
            (normal, libm::acosf(next.dot(last).clamp(-1.0, 1.0)))
        })
    };
    indices.as_chunks().0.iter().flat_map(of_triangle).collect()
}

/// Turns each normal as far as a target turns the faces around it.
fn follow_morphs(mesh: &mut MeshBuilder) {
    let MeshBuilder { positions, normals, indices, morphs, .. } = mesh;
    // The two sides of a seam in the UVs must turn together.
    let groups = first_alike(positions.len(), [cast_slice(positions), cast_slice(normals)]);
    let smooth = |positions: &[Vec3]| -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; positions.len()];
        for (&vertex, (normal, angle)) in indices.iter().zip(corner_normals(positions, indices)) {
            sums[groups[vertex as usize] as usize] += normal * angle;
        }
        groups.iter().map(|&group| sums[group as usize].normalize_or_zero()).collect()
    };
    let at_rest = smooth(positions);
    for morph in morphs.iter_mut().filter(|morph| morph.normals.is_empty()) {
        let moved: Vec<Vec3> = positions.iter().zip(&morph.positions).map(|(&at, &by)| at + by).collect();
        let turned = if moved.is_empty() { at_rest.clone() } else { smooth(&moved) };
        morph.normals = turned.iter().zip(&at_rest).map(|(&turned, &at_rest)| turned - at_rest).collect();
    }
}
