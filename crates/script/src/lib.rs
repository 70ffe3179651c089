//! Luau scripts for the Wigeon game engine.
//!
//! Goals, in order:
//!
//! 1. **No script can harm the game.** It reaches only what an [`Api`] offers, within [`limits`],
//!    and its error stops nothing but itself.
//! 2. **Every run replays.** State is plain data in `self` and `shared`, and nothing that a script
//!    can see depends on an address, a clock or the platform's maths.
//! 3. **No binding code.** Components and functions cross over through reflection.
//!
//! [`register`] adds the components and libraries; [`Scripts`] runs them.

mod component;
mod convert;
mod coroutine;
mod describe;
mod instances;
mod library;
pub mod limits;
mod luau;
mod modules;
mod remote;
mod reports;
mod room;
mod runtime;
mod scripts;
mod source;
mod state;

use wigeon_assets::Assets;
use wigeon_assets::kinds::Data;
use wigeon_scene::World;
use wigeon_scene::api::Api;

pub use component::{Script, Tags};
pub use coroutine::{Coroutine, Resumed};
pub use describe::{definitions, reference};
pub use scripts::Scripts;
pub use source::{Mention, Module};

/// Adds the [`Script`] and [`Tags`] components, the kinds of asset that scripts load, and the
/// libraries `world` and `time` with the methods of entities.
pub fn register(world: &mut World, assets: &Assets, api: &mut Api) {
    world.register::<Script>().register::<Tags>();
    assets.register::<Module>();
    assets.register::<Data>();
    library::register(api);
}
