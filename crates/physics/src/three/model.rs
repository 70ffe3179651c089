//! Shapes that are made from a model's triangles.

use wigeon_assets::{Assets, Handle};
use wigeon_core::math::Vec3;
use wigeon_model::ModelAsset;

use crate::faults::Fault;

/// The most points and triangles together. A small model can place one mesh any number of times.
const MOST_POINTS_AND_TRIANGLES: usize = 1 << 24;

/// The points and triangles of a model at rest.
///
/// It waits for the model to load, so that no step depends on how fast the disk is.
pub(super) fn triangles(
    source: &Handle<ModelAsset>,
    assets: Option<&Assets>,
) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), Fault> {
    let unusable =
        |cause: &str| Fault::new(&["source"], cause, "name a model, one of its meshes or a primitive");
    let assets = assets.filter(|_| !source.is_empty()).ok_or_else(|| unusable("there is no model"))?;
    assets.wait(source).map_err(|error| unusable(&error.to_string()))?;
    let model = assets.get(source).ok_or_else(|| unusable("the model is not loaded"))?;

    let meshes = model.parts.iter().filter_map(|part| assets.get(&part.mesh));
    let sizes = meshes.map(|mesh| mesh.vertices().len() + mesh.lods()[0].index_count as usize / 3);
    if sizes.sum::<usize>() > MOST_POINTS_AND_TRIANGLES {
        let cause = format!("it has more than {MOST_POINTS_AND_TRIANGLES} vertices and triangles");
        return Err(Fault::new(&["source"], cause, "give the collider a simpler model"));
    }

    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for part in &model.parts {
        let mesh = assets.get(&part.mesh).ok_or_else(|| unusable("one of its meshes could not be loaded"))?;
        let first = points.len() as u32;
        triangles.extend(mesh.triangles().map(|corners| corners.map(|corner| first + corner)));
        points.extend(model.rest_positions(part, &mesh));
    }
    Ok((points, triangles))
}

/// Each point once. A mesh has several vertices wherever its shading or its picture has a seam.
pub(super) fn distinct(points: &[Vec3]) -> Vec<Vec3> {
    let mut points = points.to_vec();
    points.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
    points
}
