//! What a scene says about those who walk.

use wigeon_core::math::Vec3;
use wigeon_core::{Entity, Reflect};

use crate::NavRoute;

/// How an agent is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum NavStatus {
    /// It has nowhere to go.
    #[default]
    Idle,
    /// It is on its way.
    Moving,
    /// It is near enough to its goal.
    Arrived,
    /// There is no way to its goal, and it is as near as it can get.
    Blocked,
}

/// Walks the entity over a navigation mesh, to a place or after another entity.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct NavAgent {
    /// An entity to chase. It comes before `destination`. Default: none.
    pub target: Option<Entity>,
    /// A place to go. Default: none.
    #[reflect(unit = "m")]
    pub destination: Option<Vec3>,
    /// Default: 3.5.
    #[reflect(range = 0.0..=1000.0, unit = "m/s")]
    pub speed: f32,
    /// For speeding up, braking and changing course. Default: 20.
    #[reflect(range = 0.01..=100_000.0, unit = "m/s²")]
    pub acceleration: f32,
    /// How near is near enough, along the path. Default: 0.1.
    #[reflect(range = 0.0.., unit = "m")]
    pub stopping_distance: f32,
    /// How fast it turns its +Z, which is the front of a model, to face its way, and its `target` once there. At 0 it does not turn.
    /// Default: 720.
    #[reflect(range = 0.0.., unit = "°/s")]
    pub turn_speed: f32,
    /// The room that it keeps from other agents. At 0 it passes through them. Default: 0.4.
    #[reflect(range = 0.0..=100.0, unit = "m")]
    pub radius: f32,
    /// While set, it brakes and does not turn, but keeps its goal. Default: false.
    pub paused: bool,
    /// Whether it moves its transform. If not, it only turns, and writes `velocity`. Default: true.
    pub moves: bool,
    /// How far its origin is above its feet. Default: 0.
    #[reflect(range = -100.0..=100.0, unit = "m")]
    pub lift: f32,
    /// The entity with the `NavMesh` to walk on. Default: the first.
    pub mesh: Entity,
    /// Level, in the world. Each step writes it, and so may the game, as for a knock-back.
    #[reflect(range = -1000.0..=1000.0, unit = "m/s", replicate(step = 0.1))]
    pub velocity: Vec3,
    /// Each step writes it.
    #[reflect(replicate)]
    pub status: NavStatus,
    /// What is left of its path. Each step writes it.
    #[reflect(unit = "m")]
    pub remaining: f32,
    /// The way that it has planned. The engine keeps it.
    #[doc(hidden)]
    pub route: NavRoute,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self {
            target: None,
            destination: None,
            speed: 3.5,
            acceleration: 20.0,
            stopping_distance: 0.1,
            turn_speed: 720.0,
            radius: 0.4,
            paused: false,
            moves: true,
            lift: 0.0,
            mesh: Entity::NONE,
            velocity: Vec3::ZERO,
            status: NavStatus::Idle,
            remaining: 0.0,
            route: NavRoute::default(),
        }
    }
}

/// An agent has come to the end of its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct NavArrival {
    /// The entity with the agent.
    pub agent: Entity,
    /// Whether that is its goal. If not, it is as near as it can get.
    pub reached: bool,
}
