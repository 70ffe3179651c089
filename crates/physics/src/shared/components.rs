//! What a scene says about bodies, colliders and characters.

use wigeon_assets::kinds::PhysicsSettings;
use wigeon_core::{Entity, Reflect};

use super::dimension::TurnAxes;
use super::rapier::DIM;
use super::{Angular, Shape, Vector};
use crate::kinds::{BodyKind, LARGEST, LEAST, MOST};

/// Makes one solid thing of the colliders on this entity and under it, and moves its transform.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(rename = named!("RigidBody"))]
pub struct RigidBody {
    /// Default: `dynamic`.
    pub kind: BodyKind,
    /// Spread evenly through its solid colliders. Default: 1.
    #[reflect(range = LEAST..=MOST, unit = "kg")]
    pub mass: f32,
    /// Of its centre of mass, in the world. Each step writes it, and so may the game.
    #[reflect(range = -MOST..=MOST, unit = "m/s", replicate(for_prediction))]
    pub velocity: Vector,
    /// Anticlockwise, in the world. Each step writes it, and so may the game.
    #[reflect(range = -MOST..=MOST, unit = "°/s", replicate(for_prediction))]
    pub angular_velocity: Angular,
    /// Drag on its velocity. Default: 0.
    #[reflect(range = 0.0..=MOST, unit = "1/s")]
    pub damping: f32,
    /// Drag on its turning. Default: 0.
    #[reflect(range = 0.0..=MOST, unit = "1/s")]
    pub angular_damping: f32,
    /// Multiplies gravity; below zero the body rises. Default: 1.
    #[reflect(range = -LARGEST..=LARGEST)]
    pub gravity_scale: f32,
    /// The world's axes that it cannot move along. Default: none.
    pub lock_position: [bool; DIM],
    /// Keeps it from turning; in 3D, about each of the world's axes. Default: false.
    pub lock_rotation: TurnAxes,
    /// Keeps it from passing through other moving bodies when fast. No body passes through static
    /// colliders. Default: false.
    pub continuous: bool,
    /// Whether it may sleep, and cost nothing, once it has come to rest. Default: true.
    pub can_sleep: bool,
}

impl Default for RigidBody {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: 1.0,
            velocity: Vector::ZERO,
            angular_velocity: Angular::default(),
            damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            lock_position: [false; DIM],
            lock_rotation: TurnAxes::default(),
            continuous: false,
            can_sleep: true,
        }
    }
}

impl RigidBody {
    /// A body of this kind.
    pub fn new(kind: BodyKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

/// A shape that things hit. It is part of the nearest body at or above its entity, or else static.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(rename = named!("Collider"))]
pub struct Collider {
    /// Default: a box of 1 m.
    pub shape: Shape,
    /// Where the shape's centre is, from its entity. Default: 0.
    #[reflect(range = -LARGEST..=LARGEST, unit = "m")]
    pub offset: Vector,
    /// A contact has the geometric mean of its two colliders', so 0 slides on anything. Default: 0.5.
    #[reflect(range = 0.0..=1000.0)]
    pub friction: f32,
    /// The share of its speed that it keeps in a bounce. The bouncier collider decides. Default: 0.
    #[reflect(range = 0.0..=1.0)]
    pub bounce: f32,
    /// A sensor stops nothing and weighs nothing. It only tells what overlaps it. Default: false.
    pub sensor: bool,
    /// Whether it stops only what comes down on its top, which is its own +Y. Default: false.
    pub one_way: bool,
    /// One of the layers under `[physics]` in `wigeon.toml`. Default: `default`.
    pub layer: String,
    /// The layers that it passes through, and that pass through it. Default: none.
    pub ignore: Vec<String>,
}

impl Default for Collider {
    fn default() -> Self {
        Self::new(Shape::default())
    }
}

impl Collider {
    /// A solid collider of this shape.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            offset: Vector::ZERO,
            friction: 0.5,
            bounce: 0.0,
            sensor: false,
            one_way: false,
            layer: PhysicsSettings::DEFAULT_LAYER.into(),
            ignore: Vec::new(),
        }
    }
}

/// A body that walks: it goes where its velocity says, as far as its colliders let it, and never
/// turns or bounces. It takes the place of a rigid body.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(rename = named!("Character"))]
pub struct Character {
    /// Relative to what it stands on. Write it to walk and jump. Each step adds gravity, and takes
    /// away what floors, walls and ceilings stop.
    #[reflect(range = -LARGEST..=LARGEST, unit = "m/s", replicate(for_prediction))]
    pub velocity: Vector,
    /// Multiplies gravity. At 0 there is no up, and everything is a wall. Default: 1.
    #[reflect(range = -1000.0..=1000.0)]
    pub gravity_scale: f32,
    /// The steepest ground that it walks up and stands on. Default: 50.
    #[reflect(range = 0.0..=89.0, unit = "°")]
    pub max_slope: f32,
    /// The highest step that it walks up. Default: 0.3.
    #[reflect(range = 0.0..=LARGEST, unit = "m")]
    pub step_height: f32,
    /// How far it reaches down to stay on ground that falls away. Default: 0.3.
    #[reflect(range = 0.0..=LARGEST, unit = "m")]
    pub snap_distance: f32,
    /// The most that it pushes a dynamic body with. Default: 500.
    #[reflect(range = 0.0..=MOST, unit = "N")]
    pub push_force: f32,
    /// What it presses with on a dynamic body that it stands on. Default: 0.
    #[reflect(range = 0.0..=MOST, unit = "N")]
    pub weight: f32,
    /// While set, it falls through one-way colliders. Default: false.
    #[reflect(replicate(for_prediction))]
    pub drop_through: bool,
    /// Whether it stands on something. Each step writes it.
    #[reflect(replicate(for_prediction))]
    pub on_ground: bool,
    /// Whether a wall stopped it. Each step writes it.
    #[reflect(replicate(for_prediction))]
    pub on_wall: bool,
    /// Whether a ceiling stopped it. Each step writes it.
    #[reflect(replicate(for_prediction))]
    pub on_ceiling: bool,
    /// The collider that it stands on. Each step writes it.
    pub ground: Entity,
    /// The way that ground faces, or zero. Each step writes it.
    pub ground_normal: Vector,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: Vector::ZERO,
            gravity_scale: 1.0,
            max_slope: 50.0,
            step_height: 0.3,
            snap_distance: 0.3,
            push_force: 500.0,
            weight: 0.0,
            drop_through: false,
            on_ground: false,
            on_wall: false,
            on_ceiling: false,
            ground: Entity::NONE,
            ground_normal: Vector::ZERO,
        }
    }
}
