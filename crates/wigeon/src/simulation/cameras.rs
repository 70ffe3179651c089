//! Tells camera rigs what their cameras see, and where the walls are.

use wigeon_anim::{AvoidWalls, CameraFollow, Surroundings};
use wigeon_core::Entity;
use wigeon_core::math::{Rect, Vec2, Vec3};
use wigeon_nav::NavAgent;
use wigeon_physics::{BodyKind, Character3d, Queries3d, RigidBody3d};
use wigeon_render::View;
use wigeon_scene::World;

use super::Simulation;

impl Simulation {
    pub(super) fn follow(&mut self, seconds: Option<f32>, screen: Vec2) {
        let set = Set { screen, colliders: self.physics3d.query_last_step() };
        CameraFollow::step_all(&mut self.world, seconds, &set);
    }
}

struct Set<'a> {
    screen: Vec2,
    colliders: Queries3d<'a>,
}

impl Surroundings for Set<'_> {
    fn seen(&self, world: &World, camera: Entity) -> Option<Rect> {
        View::of(world, camera, self.screen)?.seen()
    }

    fn clearance(&self, world: &World, target: Entity, walls: &AvoidWalls, line: [Vec3; 2]) -> Option<f32> {
        // The camera would jump whenever one of these passed behind the target.
        let wanders = |entity| {
            entity == target
                || world.has::<Character3d>(entity)
                || world.has::<NavAgent>(entity)
                || world.get::<RigidBody3d>(entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
        };
        let is_wall = |collider| !std::iter::successors(Some(collider), |&it| world.parent(it)).any(wanders);
        let found = self.colliders.clearance(walls.radius, line, &walls.layers, is_wall);
        found.map_err(|error| error.about("CameraFollow.avoid_walls").warn_once()).ok().flatten()
    }
}
