//! The two ways to simulate a scene, in each dimension.

use wigeon_core::math::Vec3;
use wigeon_physics::{
    Collider2d, Collider3d, Physics2d, Physics3d, RigidBody2d, RigidBody3d, Shape2d, Shape3d,
};
use wigeon_scene::api::Events;
use wigeon_scene::{Transform, World};

use super::scenes::Piece;

pub(super) trait Engine {
    fn load(pieces: &[Piece]) -> Self
    where
        Self: Sized;

    fn step(&mut self);

    fn awake(&self) -> usize;
}

/// All that physics adds to a game's step: finding changes, Rapier, events, transforms and poses.
macro_rules! wigeon {
    ($name:ident, $physics:ty, $body:ident, $collider:ident, $shape:ident::$ball:ident, $flatten:expr, $turn:expr) => {
        #[derive(Default)]
        pub(super) struct $name {
            world: World,
            physics: $physics,
            events: Events,
        }

        impl Engine for $name {
            fn load(pieces: &[Piece]) -> Self {
                let mut game = Self::default();
                for &Piece { center, size, is_round, spin } in pieces {
                    let shape = match is_round {
                        true => $shape::$ball { radius: size.x / 2.0 },
                        false => $shape::Box { size: $flatten(size) },
                    };
                    let (place, collider) =
                        (Transform { position: center, ..Transform::IDENTITY }, $collider::new(shape));
                    match spin.map(|spin| $turn(spin.to_degrees())) {
                        Some(angular_velocity) => {
                            let body = $body { angular_velocity, can_sleep: false, ..Default::default() };
                            game.world.spawn((place, collider, body))
                        }
                        None => game.world.spawn((place, collider)),
                    };
                }
                game
            }

            fn step(&mut self) {
                self.world.begin_step();
                self.physics.step(&mut self.world, &mut self.events, 1.0 / 60.0);
                self.world.update_poses();
                while self.events.take().is_some() {}
            }

            fn awake(&self) -> usize {
                self.physics.census().awake
            }
        }
    };
}

/// Rapier's own world with its defaults: no events, no hooks, and nothing read back.
macro_rules! rapier {
    ($name:ident, $rapier:ident, $flatten:expr, $turn:expr) => {
        pub(super) struct $name($rapier::prelude::PhysicsWorld);

        impl Engine for $name {
            fn load(pieces: &[Piece]) -> Self {
                use $rapier::prelude::*;
                let mut world = PhysicsWorld::new();
                for &Piece { center, size, is_round, spin } in pieces {
                    let collider = ColliderBuilder::new(match is_round {
                        true => SharedShape::ball(size.x / 2.0),
                        false => SharedShape::new(Cuboid::new($flatten(size / 2.0))),
                    });
                    match spin {
                        Some(spin) => {
                            let body = RigidBodyBuilder::dynamic().translation($flatten(center));
                            world.insert(body.angvel($turn(spin)).can_sleep(false), collider.mass(1.0)).1
                        }
                        None => world.insert_collider(collider.translation($flatten(center)), None),
                    };
                }
                Self(world)
            }

            fn step(&mut self) {
                self.0.step();
            }

            fn awake(&self) -> usize {
                self.0.islands.active_bodies().count()
            }
        }
    };
}

fn about_z(amount: f32) -> Vec3 {
    Vec3::Z * amount
}

wigeon!(Wigeon2d, Physics2d, RigidBody2d, Collider2d, Shape2d::Circle, Vec3::truncate, f32::from);
wigeon!(Wigeon3d, Physics3d, RigidBody3d, Collider3d, Shape3d::Sphere, Vec3::from, about_z);
rapier!(Rapier2d, rapier2d, Vec3::truncate, f32::from);
rapier!(Rapier3d, rapier3d, Vec3::from, about_z);
