//! Navigation meshes, the paths over them, and the agents that walk those paths.
//!
//! Goals, in order:
//!
//! 1. It replays. A mesh never changes, and all that an agent remembers is in its component.
//! 2. An agent never leaves its mesh, whatever pushes it.
//! 3. A steady step allocates nothing, and searches only for agents whose way has changed.

mod agent;
mod api;
mod component;
mod crowd;
mod mesh;
mod route;
mod step;

use wigeon_assets::Assets;
use wigeon_scene::World;

pub use agent::{NavAgent, NavArrival, NavStatus};
pub use api::register_api;
pub use component::{NavLine, NavMesh};
pub use mesh::{NavHit, NavMeshAsset, NavPath, Polygon};
pub use route::NavRoute;
pub use step::Navigation;

/// Makes the components known by name, and lets scenes bring their meshes with them.
pub fn register(world: &mut World, assets: &Assets) {
    world.register::<NavMesh>().register::<NavAgent>();
    assets.register::<NavMeshAsset>();
}
