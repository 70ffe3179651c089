//! Rigs that move a camera's entity. They know nothing of what it draws.

mod follow;
mod shake;

pub use self::follow::{AvoidWalls, CameraFollow, FollowMode, Surroundings};
pub use self::shake::CameraShake;
