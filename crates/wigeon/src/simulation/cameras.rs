//! Tells camera rigs what their cameras see, and where the walls are.

use wigeon_anim::{AvoidWalls, CameraFollow, Surroundings};
use wigeon_core::Entity;
use wigeon_core::math::{Rect, Vec2, Vec3};
use wigeon_render::View;
use wigeon_scene::World;

use super::{Physics, Simulation};

impl Simulation {
    pub(super) fn follow(&mut self, seconds: Option<f32>, screen: Vec2) {
        let set = Set { screen, physics: &self.physics };
        CameraFollow::step_all(&mut self.world, seconds, &set);
    }
}

struct Set<'a> {
    screen: Vec2,
    physics: &'a Physics,
}

impl Surroundings for Set<'_> {
    fn seen(&self, world: &World, camera: Entity) -> Option<Rect> {
        View::of(world, camera, self.screen)?.seen()
    }

    #[cfg(not(all(feature = "physics", feature = "3d")))]
    fn clearance(&self, _: &World, _: Entity, _: &AvoidWalls, _: [Vec3; 2]) -> Option<f32> {
        None
    }

    #[cfg(all(feature = "physics", feature = "3d"))]
    fn clearance(&self, world: &World, target: Entity, walls: &AvoidWalls, line: [Vec3; 2]) -> Option<f32> {
        use wigeon_nav::NavAgent;
        use wigeon_physics::{BodyKind, Character3d, RigidBody3d};

        // The camera would jump whenever one of these passed behind the target.
        let wanders = |entity| {
            entity == target
                || world.has::<Character3d>(entity)
                || world.has::<NavAgent>(entity)
                || world.get::<RigidBody3d>(entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
        };
        let is_wall = |collider| !std::iter::successors(Some(collider), |&it| world.parent(it)).any(wanders);
        let found =
            self.physics.three.query_last_step().clearance(walls.radius, line, &walls.layers, is_wall);
        found.map_err(|error| error.about("CameraFollow.avoid_walls").warn_once()).ok().flatten()
    }
}
