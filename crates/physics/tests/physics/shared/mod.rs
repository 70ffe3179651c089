mod bodies;
mod characters;
mod closed_forms;
mod colliders;
mod events;
mod faults;
mod files;
mod joints;
mod order;
mod pitfalls;
mod queries;
mod snapshots;
mod speeds;

use wigeon_core::Entity;
use wigeon_core::math::{Quat, Vec3, vec3};
use wigeon_physics::{BodyKind, PhysicsEvent, PhysicsSettings, QueryFilter};
use wigeon_scene::api::Events;
use wigeon_scene::{Component, Transform, World};

use super::*;

const STEP: f32 = 1.0 / 60.0;
const G: f32 = 9.81;

fn v(x: f32, y: f32) -> Vector {
    flat(vec3(x, y, 0.0))
}

/// In 3D it is as deep as it is wide, up to 20 m.
fn block(width: f32, height: f32) -> Shape {
    Shape::Box { size: flat(vec3(width, height, width.min(20.0))) }
}

fn degrees(angle: f32) -> Quat {
    Quat::from_rotation_z(angle.to_radians())
}

#[track_caller]
pub(super) fn assert_near(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted} ± {within}");
}

#[track_caller]
fn assert_at(found: Vector, wanted: Vector, within: f32) {
    assert!(found.abs_diff_eq(wanted, within), "{found} is not {wanted} ± {within}");
}

/// A world and its physics, stepped as a game steps them.
pub(super) struct Stage {
    pub(super) world: World,
    physics: Physics,
    /// What scripts would have been told.
    sent: Events,
    /// The events of every step so far.
    log: Vec<PhysicsEvent>,
}

impl Stage {
    pub(super) fn new() -> Self {
        let (mut world, mut physics) = (World::new(), Physics::default());
        wigeon_physics::register(&mut world);
        physics
            .configure(&PhysicsSettings { layers: vec!["red".into(), "blue".into()], ..Default::default() });
        Self { world, physics, sent: Events::default(), log: Vec::new() }
    }

    pub(super) fn weightless() -> Self {
        let mut stage = Self::new();
        stage.physics.set_gravity(Vector::ZERO).unwrap();
        stage
    }

    /// The floor's top is at y = 0.
    pub(super) fn with_floor() -> Self {
        let mut stage = Self::new();
        let floor = stage.fixed(0.0, -0.5, block(100.0, 1.0));
        stage.world.set_name(floor, "floor");
        stage
    }

    fn floor(&self) -> Entity {
        self.world.find("floor").unwrap()
    }

    pub(super) fn fixed(&mut self, x: f32, y: f32, shape: Shape) -> Entity {
        self.world.spawn((Transform::from_xyz(x, y, 0.0), Collider::new(shape)))
    }

    pub(super) fn body(&mut self, x: f32, y: f32, shape: Shape) -> Entity {
        self.world.spawn((Transform::from_xyz(x, y, 0.0), Collider::new(shape), RigidBody::default()))
    }

    fn child(&mut self, parent: Entity, x: f32, y: f32, shape: Shape) -> Entity {
        let child = self.fixed(x, y, shape);
        self.world.set_parent_keeping_local(child, Some(parent)).unwrap();
        child
    }

    /// A capsule 2 m high and 1 m wide.
    pub(super) fn character(&mut self, x: f32, y: f32) -> Entity {
        let character = self.fixed(x, y, Shape::Capsule { radius: 0.5, height: 2.0 });
        self.add(character, Character::default());
        character
    }

    pub(super) fn add(&mut self, entity: Entity, component: impl Component) {
        self.world.insert(entity, component).unwrap();
    }

    fn get<T: Component>(&self, entity: Entity) -> &T {
        self.world.get(entity).unwrap()
    }

    pub(super) fn edit<T: Component>(&mut self, entity: Entity) -> &mut T {
        self.world.get_mut::<T>(entity).unwrap().into_mut()
    }

    fn step_by(&mut self, seconds: f32) {
        self.world.begin_step();
        self.physics.step(&mut self.world, &mut self.sent, seconds);
        self.world.update_poses();
        self.log.extend(self.physics.events());
    }

    pub(super) fn errors_after(&mut self, steps: usize) -> Vec<String> {
        (0..steps).for_each(|_| self.step_by(STEP));
        self.physics.take_errors().iter().map(ToString::to_string).collect()
    }

    #[track_caller]
    pub(super) fn run(&mut self, steps: usize) {
        assert_eq!(self.errors_after(steps), [""; 0]);
    }

    pub(super) fn at(&self, entity: Entity) -> Vector {
        flat(self.world.pose(entity).unwrap().translation())
    }

    /// In degrees about Z.
    fn angle(&self, entity: Entity) -> f32 {
        let x_axis = self.world.pose(entity).unwrap().linear().x_axis;
        x_axis.y.atan2(x_axis.x).to_degrees()
    }

    fn velocity(&self, entity: Entity) -> Vector {
        self.get::<RigidBody>(entity).velocity
    }

    pub(super) fn ask(&mut self) -> Queries<'_> {
        self.physics.query(&mut self.world)
    }

    /// The entity, and the height, that a ray from above hits.
    fn top_at(&mut self, x: f32) -> Option<(Entity, f32)> {
        let hit = self.ask().cast_ray(v(x, 100.0), v(0.0, -1.0), 200.0, &QueryFilter::default()).unwrap();
        hit.map(|hit| (hit.entity, hit.point.y))
    }
}
