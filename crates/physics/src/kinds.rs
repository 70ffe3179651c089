//! The types that hold no vector, and so serve both dimensions.

use serde::{Deserialize, Serialize};
use wigeon_core::{Entity, Reflect, Scratch};

/// The most that a length, speed, mass or force may be. Squares and cubes of it still fit an `f32`.
pub(crate) const MOST: f32 = 1e9;
/// The largest that a shape may be along one axis, in metres.
pub(crate) const LARGEST: f32 = 1e6;
/// The least that a length or a mass may be.
pub(crate) const LEAST: f32 = 1e-4;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum BodyKind {
    /// Gravity, forces and collisions.
    #[default]
    Dynamic,
    /// Its velocity alone. It pushes dynamic bodies, and nothing stops it.
    Kinematic,
    /// Its transform. It travels there during the step, pushing and carrying like a kinematic body.
    Animated,
    /// Nothing.
    Static,
}

/// What a joint lets its two ends do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum JointKind {
    /// Nothing.
    #[default]
    Fixed,
    /// Turn about the axis.
    Hinge,
    /// Move along the axis, without turning.
    Slider,
    /// Turn every way. In 2D that is a hinge.
    Ball,
    /// Anything but move too far apart.
    Rope {
        /// The most distance between the anchors. Default: 1.
        #[reflect(range = LEAST..=LARGEST, unit = "m", default = 1.0)]
        length: f32,
    },
    /// Anything, against a force that grows with the stretch.
    Spring {
        /// The distance between the anchors at which it pulls no more. Default: 1.
        #[reflect(range = 0.0..=LARGEST, unit = "m", default = 1.0)]
        length: f32,
        /// Default: 100.
        #[reflect(range = LEAST..=MOST, unit = "N/m", default = 100.0)]
        stiffness: f32,
        /// Default: 1.
        #[reflect(range = 0.0..=MOST, unit = "N·s/m", default = 1.0)]
        damping: f32,
    },
}

/// Drives a joint about its axis, in degrees, or for a slider along it, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Motor {
    /// How far it turns or slides each second. Default: 0, which brakes.
    #[reflect(range = -MOST..=MOST)]
    pub speed: f32,
    /// A place to go to and hold, instead of keeping a speed. Default: none.
    #[reflect(range = -LARGEST..=LARGEST)]
    pub target: Option<f32>,
    /// The most it exerts: newton metres, or newtons for a slider. Default: 1000.
    #[reflect(range = 0.0..=MOST)]
    pub max_force: f32,
}

impl Default for Motor {
    fn default() -> Self {
        Self { speed: 0.0, target: None, max_force: 1000.0 }
    }
}

/// Which colliders a query can find.
#[derive(Clone, Debug, Default, Reflect)]
pub struct QueryFilter {
    /// The layers to look on. Default: none, which means all.
    pub layers: Scratch<Vec<Scratch<String>>>,
    /// An entity to pass over, with the whole body if it is one. Default: none.
    pub ignore: Entity,
    /// Whether sensors are found too. Default: false.
    pub sensors: bool,
}

impl QueryFilter {
    /// Finds only what is on these layers.
    pub fn on(layers: &[&str]) -> Self {
        Self { layers: layers.iter().map(|&layer| layer.into()).collect(), ..Self::default() }
    }

    /// Finds all but this entity.
    pub fn ignoring(ignore: Entity) -> Self {
        Self { ignore, ..Self::default() }
    }
}

/// How much is being simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub struct Census {
    /// Bodies, characters included.
    pub bodies: usize,
    /// Those of them that are awake.
    pub awake: usize,
    /// Colliders.
    pub colliders: usize,
    /// Joints.
    pub joints: usize,
}
