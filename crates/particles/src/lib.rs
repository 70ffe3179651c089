//! Particles and trails, in 2D and 3D.
//!
//! Goals, in order:
//!
//! 1. **They replay.** Every particle follows from a seed, and a snapshot holds them all.
//! 2. **A particle costs only when it is born.** A step notes how many left an emitter, and from where.
//!    Each one's flight is a formula of its age, which the renderer's vertex shader works out.
//!
//! [`register`] the components, step the [`Effects`], and show those to the renderer.

mod curve;
mod effects;
mod emitter;
mod launch;
mod particles;
mod trail;

pub use curve::{Curve, Gradient, Stop};
pub use effects::Effects;
pub use emitter::{Emitter, MOST_PARTICLES, Puff};
pub use launch::{Birth, EmitterShape};
pub use particles::{Burst, ParticleSpace, Particles};
pub use trail::{Knot, Ribbon, Trail};
use wigeon_core::{Entity, Error};
use wigeon_scene::World;
use wigeon_scene::api::{Api, Host};

/// Makes the components known by name, to scene files and scripts.
pub fn register(world: &mut World) {
    world.register::<Particles>().register::<Trail>();
}

/// Adds the method `burst` to entities.
pub fn register_api(api: &mut Api) {
    api.function(
        "entity.burst(self, count)",
        "Sends out `count` of its `Particles` at the end of this step, even if it is not `emitting`.",
        |host: &mut Host, entity: Entity, count: u32| {
            let particles = host.world_mut()?.get_mut::<Particles>(entity);
            let missing = || Error::new("the entity has no `Particles`").with_fix("add that component first");
            particles.map(|mut particles| particles.burst(count)).ok_or_else(missing)
        },
    );
}
