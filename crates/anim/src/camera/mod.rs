//! Rigs that move a camera's entity. They know nothing of what it draws.

mod follow;
mod shake;

pub use self::follow::{CameraFollow, FollowMode};
pub use self::shake::CameraShake;
