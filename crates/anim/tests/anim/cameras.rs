//! Following and shaking.

use wigeon_anim::{AvoidWalls, CameraFollow, CameraShake, FollowMode, Surroundings};
use wigeon_core::Entity;
use wigeon_core::math::{Quat, Rect, Vec2, Vec3, vec2, vec3};
use wigeon_scene::{Transform, World};

use crate::support::assert_at;

/// It has no walls, and a camera sees 8 by 4 of it.
struct OpenField;

impl Surroundings for OpenField {
    fn seen(&self, world: &World, camera: Entity) -> Option<Rect> {
        Some(Rect::from_center_size(world.pose(camera)?.translation().truncate(), vec2(8.0, 4.0)))
    }

    fn clearance(&self, _: &World, _: Entity, _: &AvoidWalls, _: [Vec3; 2]) -> Option<f32> {
        None
    }
}

struct Chase {
    world: World,
    camera: Entity,
    target: Entity,
}

impl Chase {
    /// The camera has made its first cut, to a target at (1, 2, 0).
    fn new(rig: CameraFollow) -> Self {
        let mut world = World::new();
        let target = world.spawn((Transform::from_xyz(1.0, 2.0, 0.0),));
        let camera = world.spawn((Transform::from_xyz(50.0, 0.0, 10.0), CameraFollow { target, ..rig }));
        let mut chase = Self { world, camera, target };
        chase.run(vec3(1.0, 2.0, 0.0), 1, 0.01);
        chase
    }

    /// Gives where the camera is then.
    fn run(&mut self, target: Vec3, steps: usize, seconds: f32) -> Vec3 {
        for _ in 0..steps {
            self.world.begin_step();
            self.world.get_mut::<Transform>(self.target).unwrap().position = target;
            CameraFollow::step_all(&mut self.world, Some(seconds), &OpenField);
            self.world.update_poses();
        }
        self.world.pose(self.camera).unwrap().translation()
    }
}

fn rigid() -> CameraFollow {
    CameraFollow { smoothing: 0.0, ..CameraFollow::default() }
}

#[test]
fn it_starts_on_its_target_and_smooths_alike_at_any_step_rate() {
    for steps in [1, 30] {
        let mut chase =
            Chase::new(CameraFollow { smoothing: 0.5, offset: Vec3::Y, ..CameraFollow::default() });
        assert_at(chase.world.poses().position(chase.camera, 0.0), [1.0, 3.0, 10.0]);
        assert_at(chase.run(vec3(2.0, 2.0, 0.0), steps, 0.5 / steps as f32), [1.632, 3.0, 10.0]);
    }
}

#[test]
fn it_moves_only_as_far_as_the_target_leaves_the_dead_zone() {
    let mut chase = Chase::new(CameraFollow { dead_zone: vec2(4.0, 2.0), ..rigid() });
    assert_at(chase.run(vec3(2.9, 1.1, 0.0), 1, 0.1), [1.0, 2.0, 10.0]);
    assert_at(chase.run(vec3(5.0, 0.0, 0.0), 1, 0.1), [3.0, 1.0, 10.0]);
}

#[test]
fn bounds_hold_the_whole_view_and_centre_one_that_is_too_large() {
    let mut chase =
        Chase::new(CameraFollow { bounds: Some(Rect::new(Vec2::ZERO, vec2(20.0, 3.0))), ..rigid() });
    assert_at(chase.run(vec3(1.0, 2.0, 0.0), 1, 0.1), [4.0, 1.5, 10.0]);
    assert_at(chase.run(vec3(99.0, -9.0, 0.0), 1, 0.1), [16.0, 1.5, 10.0]);
}

#[test]
fn in_3d_it_swings_behind_its_target_and_faces_it() {
    let (offset, look_at) = (vec3(0.0, 4.0, 4.0), Some(Vec3::Y));
    let mut chase = Chase::new(CameraFollow { mode: FollowMode::Behind, offset, look_at, ..rigid() });
    chase.world.get_mut::<Transform>(chase.target).unwrap().rotation =
        Quat::from_rotation_y(90_f32.to_radians());
    assert_at(chase.run(Vec3::ZERO, 1, 0.1), [4.0, 4.0, 0.0]);
    assert_at(chase.world.pose(chase.camera).unwrap().transform_vector(Vec3::NEG_Z), [-0.8, -0.6, 0.0]);
}

const REST: Transform = Transform::from_xyz(1000.1, -0.3, 7.7);

fn shaken(seed: u32) -> Vec<Transform> {
    let mut world = World::new();
    let camera = world.spawn((REST, CameraShake { amount: 1.0, seed, ..CameraShake::default() }));
    let step = |_| {
        CameraShake::undo_all(&mut world);
        assert_eq!(*world.get::<Transform>(camera).unwrap(), REST);
        CameraShake::step_all(&mut world, 1.0 / 60.0);
        *world.get::<Transform>(camera).unwrap()
    };
    (0..60).map(step).collect()
}

#[test]
fn a_shake_follows_its_seed_dies_away_and_leaves_the_camera_exactly_where_it_was() {
    let poses = shaken(1);
    assert!(poses == shaken(1) && poses != shaken(2));
    let reach =
        |poses: &[Transform]| poses.iter().map(|it| it.position.distance(REST.position)).fold(0.0, f32::max);
    assert!((0.1..0.71).contains(&reach(&poses[..15])) && reach(&poses[30..]) < 0.05);
    assert_eq!(poses[59], REST);
}
