//! Physics in 2D and 3D: components, and the step that Rapier takes for them.
//!
//! Goals, in order:
//!
//! 1. The components are the truth. Rapier's objects follow from what the world holds now, never
//!    from the order in which it came to hold it.
//! 2. A step replays bit for bit, from a snapshot too.
//! 3. Bad data is an error about one entity, and the rest carry on.
//! 4. What does not move or change costs next to nothing.
//!
//! `shared/` is compiled twice, under `two` and under `three`, as Rapier itself is. Its two crates
//! have the same names but no common traits, so generic code would have to wrap every call.

#![cfg_attr(
    feature = "3d",
    expect(clippy::duplicate_mod, reason = "`shared/` is compiled once for each dimension")
)]

mod events;
mod faults;
mod kinds;
mod overlay;
mod table;
#[cfg(feature = "3d")]
mod three;
mod two;

use wigeon_scene::World;
use wigeon_scene::api::Api;

pub use events::{ContactEnter, ContactExit, JointBreak, PhysicsEvent, SensorEnter, SensorExit, Touch};
pub use kinds::{BodyKind, Census, JointKind, Motor, QueryFilter};
pub use overlay::DebugLine;
#[cfg(feature = "3d")]
pub use three::{
    Character as Character3d, Collider as Collider3d, Hit as Hit3d, Joint as Joint3d,
    JointRest as JointRest3d, Physics as Physics3d, Queries as Queries3d, RigidBody as RigidBody3d,
    SavedPhysics as SavedPhysics3d, Shape as Shape3d,
};
pub use two::{
    Character as Character2d, Collider as Collider2d, Hit as Hit2d, Joint as Joint2d,
    JointRest as JointRest2d, Physics as Physics2d, Queries as Queries2d, RigidBody as RigidBody2d,
    SavedPhysics as SavedPhysics2d, Shape as Shape2d,
};
pub use wigeon_assets::kinds::PhysicsSettings;

/// Makes this crate's components known by name.
pub fn register(world: &mut World) {
    two::register(world);
    #[cfg(feature = "3d")]
    three::register(world);
}

/// Adds the libraries `physics2d` and `physics3d`, and the callbacks.
pub fn register_api(api: &mut Api) {
    events::register_api(api);
    two::register_api(api);
    #[cfg(feature = "3d")]
    three::register_api(api);
}
