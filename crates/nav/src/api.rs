//! The library that scripts see.

use std::sync::Arc;

use wigeon_core::math::{Rng, Vec3};
use wigeon_core::{Entity, Error, Result};
use wigeon_scene::api::{Api, Host};

use crate::{NavArrival, NavMesh, NavMeshAsset};

/// About what finding one place costs, in turns of a script's loop.
const QUERY_WORK: usize = 50;

/// The mesh to ask about `points`.
fn mesh_for(host: &mut Host, entity: Option<Entity>, points: &[Vec3]) -> Result<Arc<NavMeshAsset>> {
    if let Some(point) = points.iter().find(|point| !point.abs().cmple(Vec3::splat(1e9)).all()) {
        return Err(Error::new(format!("{point} is out of range")).with_fix("use finite numbers up to 1e9"));
    }
    host.work += QUERY_WORK;
    NavMesh::find(host.world()?, host.assets, entity.unwrap_or(Entity::NONE))
}

/// Adds the library `nav`, and the callback `on_arrive`.
pub fn register_api(api: &mut Api) {
    api.library(
        "nav",
        "Questions for a navigation mesh: the first `NavMesh`, or that of the entity `mesh`. A point that \
         is off it stands for the nearest one on it.",
    )
    .event::<NavArrival>("on_arrive")
    .function(
        "nav.path(from, to, mesh)",
        "A short way between two points. If there is none, it ends as near as it can get.",
        |host: &mut Host, from: Vec3, to: Vec3, mesh: Option<Entity>| {
            let mesh = mesh_for(host, mesh, &[from, to])?;
            host.work += mesh.polygons().len();
            Ok(mesh.path(from, to))
        },
    )
    .function(
        "nav.nearest(point, distance, mesh)",
        "The nearest point on the mesh, or nil if that is farther than `distance`.",
        |host: &mut Host, point: Vec3, distance: Option<f32>, mesh: Option<Entity>| {
            let nearest = mesh_for(host, mesh, &[point])?.nearest(point);
            Ok(distance.is_none_or(|most| nearest.distance(point) <= most).then_some(nearest))
        },
    )
    .function(
        "nav.raycast(from, to, mesh)",
        "Where a straight walk meets the mesh's edge, or nil if the way is clear.",
        |host: &mut Host, from: Vec3, to: Vec3, mesh: Option<Entity>| {
            mesh_for(host, mesh, &[from, to]).map(|mesh| mesh.raycast(from, to))
        },
    )
    .function(
        "nav.random_point(center, radius, mesh)",
        "A point within `radius` that can be walked to from `center`. With neither, any point of the mesh's \
         largest part.",
        |host: &mut Host, center: Option<Vec3>, radius: Option<f32>, mesh: Option<Entity>| {
            let mesh = mesh_for(host, mesh, center.as_slice())?;
            Ok(mesh.random_point(host.get_mut::<Rng>()?, center, radius.unwrap_or(f32::INFINITY)))
        },
    );
}
