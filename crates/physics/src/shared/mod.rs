//! Physics in the dimension of the module above, which supplies the types that differ.
//!
//! A step is: [`watch`] finds the entities that may have changed, [`sync`] brings Rapier in line
//! with them, Rapier takes the [`step`], [`characters`] move, and [`write_back`] puts the result in the world.

mod bodies;
mod breaking;
mod catch_up;
mod characters;
mod colliders;
mod components;
mod contacts;
mod drifters;
mod forces;
mod frames;
mod head_on;
mod joint;
mod joints;
mod lint;
mod overlay;
mod physics;
mod queries;
mod saved;
mod script;
mod seams;
pub(super) mod shapes;
mod space;
mod step;
mod sync;
mod tiles;
mod walk;
mod watch;
mod write_back;

pub use self::components::{Character, Collider, RigidBody};
pub use self::joint::{Joint, JointRest};
pub use self::physics::Physics;
pub use self::queries::{Hit, Queries};
pub use self::saved::SavedPhysics;
pub(crate) use self::script::register_api;
use super as dimension;
use super::{Angular, Shape, Vector, parry, rapier};

pub(crate) fn register(world: &mut wigeon_scene::World) {
    world.register::<RigidBody>().register::<Collider>().register::<Joint>().register::<Character>();
}
