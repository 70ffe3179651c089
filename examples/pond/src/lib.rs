//! Pond: lead your ducklings home before dusk, and mind the pike.
//!
//! The scene file says what is where. Each module here is a component or two and the system that
//! moves them; all state is in components, so a run replays.

mod duck;
mod ducklings;
mod hud;
mod pike;
mod round;
mod water;

use wigeon::prelude::*;

pub use duck::Duck;
pub use ducklings::{Duckling, Nest};
pub use pike::Pike;
pub use round::{Phase, Round};

/// Adds the game to an app.
pub fn register(app: &mut App) {
    app.world.register::<Duck>().register::<Duckling>().register::<Nest>().register::<Pike>();
    app.world
        .register::<Round>()
        .register::<hud::Heart>()
        .register::<water::Drift>()
        .register::<water::Ripple>();
    app.on_step(round::advance)
        .on_step(duck::swim)
        .on_step(ducklings::follow)
        .on_step(pike::hunt)
        .on_step(water::stir)
        .on_step(hud::update)
        .on_draw(hud::draw_daylight);
}

/// The one entity that has a `T`: where it is, and a copy of its `T`.
fn the<T: Copy + Send + Sync + 'static>(world: &World) -> Option<(Vec2, T)> {
    world.read::<(&Transform, &T)>().next().map(|(transform, &one)| (transform.position.xy(), one))
}
