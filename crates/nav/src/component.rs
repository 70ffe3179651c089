//! The component that puts a baked mesh in a scene, and its debug drawing.

use std::sync::Arc;

use wigeon_assets::{Assets, Handle};
use wigeon_core::math::Vec3;
use wigeon_core::{Color, Entity, Error, Reflect, Result};
use wigeon_scene::World;

use crate::{NavAgent, NavMeshAsset, NavStatus};

const RIM: Color = Color::linear(0.0, 0.9, 1.0, 1.0);
const SEAM: Color = Color::linear(0.0, 0.5, 0.7, 0.3);
const ROUTE: Color = Color::linear(1.0, 0.8, 0.05, 1.0);
const BLOCKED_ROUTE: Color = Color::linear(1.0, 0.05, 0.05, 1.0);

/// Ground for agents to walk on. It lies where it was baked, whatever the entity's transform.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct NavMesh {
    /// A `.navmesh.json` file. Default: none.
    pub source: Handle<NavMeshAsset>,
    /// Draws the mesh and its agents' paths over the game. Default: false.
    pub overlay: bool,
}

/// One line of a debug drawing, in the world: its ends and its colour.
pub type NavLine = (Vec3, Vec3, Color);

impl NavMesh {
    /// The mesh on `entity`, or with [`Entity::NONE`] the first in the world. It waits for the mesh to
    /// load, so that no step depends on how fast the disk is.
    ///
    /// # Errors
    /// If there is no such mesh, or it cannot be loaded.
    pub fn find(world: &World, assets: &Assets, entity: Entity) -> Result<Arc<NavMeshAsset>> {
        let own = world.get::<Self>(Self::or_first(world, entity)).filter(|it| !it.source.is_empty());
        let missing = || {
            let holder = if entity.is_none() { "the scene" } else { "the entity given as `mesh`" };
            Error::new(format!("{holder} has no navigation mesh"))
                .with_fix("add a `NavMesh` whose `source` is a .navmesh.json file")
        };
        let source = &own.ok_or_else(missing)?.source;
        match assets.get(source) {
            Some(mesh) => Ok(mesh),
            None => assets.wait(source).and_then(|()| assets.get(source).ok_or_else(missing)),
        }
    }

    fn or_first(world: &World, entity: Entity) -> Entity {
        if !entity.is_none() {
            return entity;
        }
        world.read::<Entity>().with::<Self>().min_by_key(|&it| world.spawn_order(it)).unwrap_or(entity)
    }

    /// Gives the edges of the mesh on `entity`, if it has loaded, and the paths of the agents on it.
    #[doc(hidden)]
    pub fn outline(world: &World, assets: &Assets, entity: Entity, mut line: impl FnMut(NavLine)) {
        let Some(mesh) = world.get::<Self>(entity).and_then(|it| assets.get(&it.source)) else { return };
        for (number, polygon) in mesh.polygons().iter().enumerate() {
            for edge in polygon.edges().filter(|edge| edge.beyond.is_none_or(|beyond| beyond > number)) {
                line((edge.from, edge.to, if edge.beyond.is_none() { RIM } else { SEAM }));
            }
        }
        for (walker, agent) in world.read::<(Entity, &NavAgent)>() {
            if agent.status != NavStatus::Idle && Self::or_first(world, agent.mesh) == entity {
                let color = if agent.route.complete { ROUTE } else { BLOCKED_ROUTE };
                let mut from = world.fresh_pose(walker).translation() - Vec3::Y * agent.lift;
                for &corner in agent.route.ahead() {
                    line((std::mem::replace(&mut from, corner), corner, color));
                }
            }
        }
    }
}
