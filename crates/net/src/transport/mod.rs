//! Private, unreliable datagrams between a server and its clients.
//!
//! A [`Network`] opens [`Transport`]s. [`Udp`] and [`MemoryNetwork`] differ only in their sockets, and
//! both carry the netcode protocol, so a test sends the very bytes that a real game does.

mod access;
#[cfg(feature = "transport")]
mod memory;
#[cfg(feature = "transport")]
mod secure;
#[cfg(feature = "steam")]
mod steam;
#[cfg(feature = "transport")]
mod tokens;
#[cfg(feature = "transport")]
mod udp;

use std::time::Duration;

use wigeon_core::Result;

pub use self::access::Access;
#[cfg(feature = "transport")]
pub use self::memory::{Conditions, MemoryNetwork};
#[cfg(feature = "transport")]
pub use self::secure::{SecureClient, SecureServer, Socket};
#[cfg(feature = "transport")]
pub use self::tokens::make_token;
#[cfg(feature = "transport")]
pub use self::udp::Udp;

/// Names one peer of a [`Transport`], and never another.
pub type PeerKey = u64;

/// What a [`Transport`] has to tell.
#[derive(Debug)]
pub enum Event<'a> {
    /// A peer can be sent to from now on. A client's one peer is its server.
    Opened(PeerKey),
    /// A datagram that only this peer can have sent.
    Datagram(PeerKey, &'a [u8]),
    /// The peer has gone, or could not be reached, for this reason.
    Closed(PeerKey, String),
}

/// One machine's end of a game's connections.
pub trait Transport {
    /// Lets time pass, and reports all that has arrived. It never waits.
    fn update(&mut self, elapsed: Duration, report: &mut dyn FnMut(Event));

    /// Sends at most [`PAYLOAD`](crate::limits::PAYLOAD) bytes, which may be lost or overtaken. Gives what
    /// they take on the wire, with every header.
    fn send(&mut self, peer: PeerKey, datagram: &[u8]) -> usize;

    /// Forgets a peer, without telling it.
    fn close(&mut self, peer: PeerKey);

    /// For a server, what clients join. For a client, what it has joined.
    fn address(&self) -> String;
}

/// Where a [`Network`] listens or connects.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    /// As a person wrote it. Empty for this machine.
    pub address: &'a str,
    /// The port to use if that names none.
    pub port: u16,
    /// What keeps others out.
    pub access: &'a Access,
}

/// A way for machines to reach each other.
pub trait Network {
    /// Opens a server for up to `peers` clients.
    fn listen(&mut self, place: Place, peers: usize) -> Result<Box<dyn Transport>>;

    /// Begins to connect to a server.
    fn connect(&mut self, place: Place) -> Result<Box<dyn Transport>>;

    /// Whether its time is the wall clock's. Otherwise a headless game runs as fast as it can.
    fn is_real(&self) -> bool {
        true
    }

    /// Called in every step. Gives the address of a game whose invitation the player has just accepted.
    fn poll(&mut self) -> Option<String> {
        None
    }

    /// Lets the player invite friends to the game that is on, if it can.
    fn invite(&mut self) {}
}

/// Steam's network if Steam has started this game and the `steam` feature is on, and otherwise UDP.
#[cfg(feature = "transport")]
pub fn best_network() -> Box<dyn Network> {
    if std::env::var_os("SteamAppId").is_some() {
        #[cfg(feature = "steam")]
        match steam::Steam::new() {
            Ok(steam) => return Box::new(steam),
            Err(error) => log::info!("Multiplayer uses UDP: {error}"),
        }
        #[cfg(not(feature = "steam"))]
        log::info!("Multiplayer uses UDP: the game was built without the `steam` feature");
    }
    Box::new(Udp)
}
