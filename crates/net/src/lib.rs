//! Multiplayer: replication derived from reflection, and the transports under it.
//!
//! Goals, in order:
//!
//! 1. The server decides. Nothing that a client sends can change what it was not given, or disturb the others.
//! 2. A networked run replays. An [`Endpoint`] keeps sockets, time, acknowledgements and deltas outside the
//!    step. What it makes of them enters the step as [`Arrival`]s, which are recorded like any input,
//!    and [`Net`], the part inside, is plain state.
//! 3. A server's cost is per entity where it can be: it encodes a change once for all the clients that
//!    have acknowledged the same past.
//!
//! ```text
//! server: world --sample--> states --deltas, under a budget--> transport
//! client: transport --undo deltas--> arrivals --step--> tracks --interpolate or predict--> world
//! ```

#![cfg_attr(
    not(feature = "transport"),
    allow(unused, reason = "much of the crate serves only its endpoints")
)]

mod component;
#[cfg(feature = "transport")]
mod endpoint;
mod fields;
pub mod limits;
mod step;
pub mod transport;
mod wire;

pub use component::{Control, Networked};
#[cfg(feature = "transport")]
pub use endpoint::{Endpoint, EndpointDesc, FieldTraffic, Traffic};
pub use step::{
    Arrival, Call, CatchUp, Changed, HostOptions, JoinOptions, Names, Net, NetStatus, News, RemoteCall,
    Stage, register_api,
};
pub use wigeon_assets::kinds::NetSettings;
pub use wigeon_scene::api::{CallRule, CallTarget};

/// A player's number, from 1 in the order of joining. A server never gives one out twice.
pub type PlayerId = u32;

/// Owns what no player does.
pub const NOBODY: PlayerId = 0;

/// The player at the server's own machine, and the only one in a game that is not networked.
pub const HOST: PlayerId = 1;

/// Adds the [`Networked`] component.
pub fn register(world: &mut wigeon_scene::World) {
    world.register::<Networked>();
}
