//! The netcode protocol, which authenticates and encrypts, over any socket.
//!
//! Each address gets a `NetcodeServer` of its own. A shared one searches a list for every packet, and
//! keeps half-open connections for as long as their tokens ask, so strangers could fill it for good.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use foldhash::HashMap;
use renetcode::{
    ClientAuthentication, NETCODE_MAX_PACKET_BYTES, NetcodeClient, NetcodeServer, ServerAuthentication,
    ServerConfig, ServerResult,
};
use wigeon_core::{Error, Result};

use super::tokens::{ANY_SERVER, PROTOCOL_ID, wall_time};
use super::{Access, Event, PeerKey, Transport};

/// What one update takes from the socket at most, so that a flood cannot hold up the game.
const MOST_DATAGRAMS: usize = 8192;
const MOST_REQUESTS: usize = 64;
/// Connections that have yet to answer their challenge. The oldest makes way for a new one.
const MOST_HALF_OPEN: usize = 128;
/// How many used tokens are remembered. A second use of one would encrypt with the same keys.
const MOST_SPENT: usize = 4096;
/// The length of a request to connect.
const REQUEST_BYTES: usize = 1078;
/// Answers to requests that are turned away. They are not signed, so they count only before a connection is open.
const LOCKED: &[u8] = b"locked";
const FULL: &[u8] = b"full";

/// Plain datagrams, which a [`SecureServer`] or a [`SecureClient`] makes a [`Transport`] of.
pub trait Socket {
    /// Lets time pass.
    fn advance(&mut self, _elapsed: Duration) {}

    /// Takes the next datagram, or fails with `WouldBlock` if none is waiting.
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)>;

    /// Sends a datagram, or loses it.
    fn send(&mut self, datagram: &[u8], to: SocketAddr);

    /// Where it can be reached.
    fn address(&self) -> SocketAddr;
}

/// Hands `take` each datagram that is waiting.
fn drain<S: Socket>(socket: &mut S, mut take: impl FnMut(&mut S, &mut [u8], SocketAddr)) {
    let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
    for _ in 0..MOST_DATAGRAMS {
        match socket.receive(&mut buffer) {
            Ok((length, from)) => take(socket, &mut buffer[..length], from),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
            // Windows reports here that some earlier datagram found nobody, or that one is too long.
            // Neither says anything of those behind it.
            Err(_) => {}
        }
    }
}

/// Whether the library can look at it: it trusts the length that a packet gives for its own number.
fn is_whole(datagram: &[u8]) -> bool {
    const SIGNATURE: usize = 16;
    datagram
        .first()
        .map(|prefix| usize::from(prefix >> 4))
        .is_some_and(|it| it < 8 && datagram.len() > it + SIGNATURE)
}

fn on_the_wire(datagram: &[u8], to: SocketAddr) -> usize {
    datagram.len() + if to.is_ipv4() { 20 + 8 } else { 40 + 8 }
}

struct Connection {
    netcode: NetcodeServer,
    key: PeerKey,
    /// Its token's, once it has answered the challenge.
    client: Option<u64>,
}

/// A server's [`Transport`] over a [`Socket`].
pub struct SecureServer<S> {
    socket: S,
    private_key: [u8; 32],
    most_peers: usize,
    connections: HashMap<SocketAddr, Connection>,
    addresses: HashMap<PeerKey, SocketAddr>,
    /// Tries the requests of strangers, and becomes the connection of the first that is good.
    spare: Option<NetcodeServer>,
    spent_tokens: VecDeque<u64>,
    keys_made: PeerKey,
}

impl<S: Socket> SecureServer<S> {
    /// One that lets in those who have `access`.
    pub fn new(socket: S, access: &Access, most_peers: usize) -> Self {
        let (connections, addresses, spare, spent_tokens, keys_made) = Default::default();
        Self {
            socket,
            private_key: access.key(),
            most_peers,
            connections,
            addresses,
            spare,
            spent_tokens,
            keys_made,
        }
    }

    fn answer_stranger(&mut self, mut request: Vec<u8>, from: SocketAddr) {
        let mut netcode = self.spare.take().unwrap_or_else(|| {
            NetcodeServer::new(ServerConfig {
                current_time: wall_time(),
                max_clients: 1,
                protocol_id: PROTOCOL_ID,
                public_addresses: vec![ANY_SERVER],
                authentication: ServerAuthentication::Secure { private_key: self.private_key },
            })
        });
        netcode.update(wall_time().saturating_sub(netcode.current_time()));
        let ServerResult::PacketToSend { payload, .. } = netcode.process_packet(from, &mut request) else {
            self.spare = Some(netcode);
            return self.socket.send(LOCKED, from);
        };
        self.socket.send(payload, from);
        if self.connections.len() - self.addresses.len() >= MOST_HALF_OPEN {
            let half_open = self.connections.values().filter(|connection| connection.client.is_none());
            let oldest = half_open.map(|connection| connection.key).min();
            self.connections.retain(|_, connection| Some(connection.key) != oldest);
        }
        self.keys_made += 1;
        self.connections.insert(from, Connection { netcode, key: self.keys_made, client: None });
    }
}

impl<S: Socket> Transport for SecureServer<S> {
    fn update(&mut self, elapsed: Duration, report: &mut dyn FnMut(Event)) {
        let Self { socket, connections, addresses, most_peers, spent_tokens, .. } = self;
        let mut requests: Vec<(Vec<u8>, SocketAddr)> = Vec::new();
        socket.advance(elapsed);
        drain(socket, |socket, datagram, from| {
            let Some(connection) = connections.get_mut(&from).filter(|_| is_whole(datagram)) else {
                let is_request = datagram.len() == REQUEST_BYTES && datagram[0] == 0;
                // One for each address, so that a stranger's flood leaves room for the others.
                let has_room = requests.len() < MOST_REQUESTS && requests.iter().all(|&(_, it)| it != from);
                return requests.extend((is_request && has_room).then(|| (datagram.to_vec(), from)));
            };
            let key = connection.key;
            match connection.netcode.process_packet(from, datagram) {
                ServerResult::None => {}
                ServerResult::PacketToSend { payload, .. } => socket.send(payload, from),
                ServerResult::Payload { payload, .. } => report(Event::Datagram(key, payload)),
                ServerResult::ClientConnected { client_id, payload, .. } => {
                    if spent_tokens.contains(&client_id) || addresses.len() >= *most_peers {
                        connections.remove(&from);
                        return socket
                            .send(if spent_tokens.contains(&client_id) { LOCKED } else { FULL }, from);
                    }
                    socket.send(payload, from);
                    connection.client = Some(client_id);
                    spent_tokens.truncate(MOST_SPENT);
                    spent_tokens.push_front(client_id);
                    addresses.insert(key, from);
                    report(Event::Opened(key));
                }
                ServerResult::ClientDisconnected { .. } => {
                    connections.remove(&from);
                    addresses.remove(&key);
                    report(Event::Closed(key, String::new()));
                }
            }
        });
        for (request, from) in requests {
            if !self.connections.contains_key(&from) {
                self.answer_stranger(request, from);
            }
        }
        // A client that has missed its welcome takes a keep-alive for one.
        for (&to, Connection { netcode, client, .. }) in &mut self.connections {
            netcode.update(elapsed);
            if let Some(ServerResult::PacketToSend { payload, .. }) =
                client.map(|it| netcode.update_client(it))
            {
                self.socket.send(payload, to);
            }
        }
    }

    fn send(&mut self, peer: PeerKey, datagram: &[u8]) -> usize {
        let connection = self.addresses.get(&peer).and_then(|address| self.connections.get_mut(address));
        let sealed = connection.and_then(|it| it.netcode.generate_payload_packet(it.client?, datagram).ok());
        sealed.map_or(0, |(to, sealed)| {
            self.socket.send(sealed, to);
            on_the_wire(sealed, to)
        })
    }

    fn close(&mut self, peer: PeerKey) {
        self.addresses.remove(&peer).map(|address| self.connections.remove(&address));
    }

    fn address(&self) -> String {
        self.socket.address().to_string()
    }
}

/// A client's [`Transport`] over a [`Socket`].
pub struct SecureClient<S> {
    socket: S,
    server: SocketAddr,
    netcode: NetcodeClient,
    is_open: bool,
    offers_token: bool,
}

impl<S: Socket> SecureClient<S> {
    /// Begins to connect.
    ///
    /// # Errors
    /// If `access` is a damaged token.
    pub fn new(socket: S, server: SocketAddr, access: &Access) -> Result<Self> {
        let authentication = ClientAuthentication::Secure { connect_token: access.token()? };
        let netcode = NetcodeClient::new(Duration::ZERO, authentication).map_err(Error::new)?;
        let offers_token = matches!(access, Access::Token(_));
        Ok(Self { socket, server, netcode, is_open: false, offers_token })
    }
}

impl<S: Socket> Transport for SecureClient<S> {
    fn update(&mut self, elapsed: Duration, report: &mut dyn FnMut(Event)) {
        let Self { socket, server, netcode, is_open, offers_token } = self;
        let mut refusal = None;
        socket.advance(elapsed);
        drain(socket, |_, datagram, from| match &*datagram {
            _ if from != *server => {}
            FULL => refusal = Some("the server is full"),
            LOCKED if *offers_token => {
                refusal = Some("the join token has expired, has been used, or is for another server");
            }
            LOCKED => refusal = Some("the password is wrong or missing, or the server has none"),
            _ if is_whole(datagram) => {
                netcode.process_packet(datagram).into_iter().for_each(|it| report(Event::Datagram(0, it)));
                if netcode.is_connected() && !std::mem::replace(is_open, true) {
                    report(Event::Opened(0));
                }
            }
            _ => {}
        });
        if let Some((packet, _)) = netcode.update(elapsed) {
            socket.send(packet, *server);
        }
        if let Some(reason) = refusal.filter(|_| !*is_open) {
            report(Event::Closed(0, reason.into()));
        } else if let Some(reason) = netcode.disconnect_reason() {
            report(Event::Closed(0, reason.to_string()));
        }
    }

    fn send(&mut self, _: PeerKey, datagram: &[u8]) -> usize {
        self.netcode.generate_payload_packet(datagram).map_or(0, |(_, sealed)| {
            self.socket.send(sealed, self.server);
            on_the_wire(sealed, self.server)
        })
    }

    fn close(&mut self, _: PeerKey) {
        _ = self.netcode.disconnect();
    }

    fn address(&self) -> String {
        self.server.to_string()
    }
}
