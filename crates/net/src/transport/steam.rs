//! Steam's peer-to-peer network, with a lobby that the host's friends can join.
//!
//! Steam authenticates and encrypts, and the lobby stands in for a password. Addresses are
//! `steam:<lobby>`. Those of other kinds still go by UDP.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use steamworks::networking_sockets::{ListenSocket, NetConnection};
use steamworks::networking_types::{
    AppNetConnectionEnd, ListenSocketEvent, NetConnectionEnd, NetworkingConnectionState, NetworkingIdentity,
    SendFlags,
};
use steamworks::{CallbackHandle, Client, GameLobbyJoinRequested, LobbyId, LobbyType};
use wigeon_core::{Error, Result};

use super::{Access, Event, Network, PeerKey, Place, Transport, Udp};

const PREFIX: &str = "steam:";
const VIRTUAL_PORT: i32 = 0;
const MOST_MESSAGES: usize = 256;

/// Filled in once Steam has answered, with nothing if it has refused.
type Lobby = Arc<OnceLock<Option<LobbyId>>>;

pub(super) struct Steam {
    client: Client,
    invitations: mpsc::Receiver<LobbyId>,
    _listener: CallbackHandle,
    lobby: Lobby,
}

impl Steam {
    pub(super) fn new() -> Result<Self> {
        let client =
            Client::init().map_err(|error| Error::new(format_args!("Steam does not answer: {error}")))?;
        client.networking_utils().init_relay_network_access();
        let (accepted, invitations) = mpsc::channel();
        let _listener = client.register_callback(move |request: GameLobbyJoinRequested| {
            _ = accepted.send(request.lobby_steam_id)
        });
        Ok(Self { client, invitations, _listener, lobby: Lobby::default() })
    }

    fn transport(&mut self, listener: Option<ListenSocket>) -> SteamTransport {
        self.lobby = Lobby::default();
        let (client, lobby) = (self.client.clone(), self.lobby.clone());
        SteamTransport { client, lobby, listener, connections: BTreeMap::new(), keys_made: 0, is_open: false }
    }
}

impl Network for Steam {
    fn listen(&mut self, place: Place, peers: usize) -> Result<Box<dyn Transport>> {
        // To name one interface, or a password, is to ask for a plain server.
        let is_for_anywhere = place.address.is_empty() || place.address.starts_with("0.0.0.0");
        if !is_for_anywhere || *place.access != Access::Open {
            return Udp.listen(place, peers);
        }
        let listener = self.client.networking_sockets().create_listen_socket_p2p(VIRTUAL_PORT, []);
        let transport = self.transport(Some(listener.map_err(|_| Error::new("Steam cannot host a game"))?));
        let (lobby, members) = (self.lobby.clone(), peers.min(250) as u32);
        self.client
            .matchmaking()
            .create_lobby(LobbyType::FriendsOnly, members, move |made| _ = lobby.set(made.ok()));
        Ok(Box::new(transport))
    }

    fn connect(&mut self, place: Place) -> Result<Box<dyn Transport>> {
        let Some(number) = place.address.strip_prefix(PREFIX) else { return Udp.connect(place) };
        let number =
            number.parse().map_err(|_| Error::new(format_args!("`{number}` is not a Steam lobby")))?;
        let (transport, lobby) = (self.transport(None), self.lobby.clone());
        self.client
            .matchmaking()
            .join_lobby(LobbyId::from_raw(number), move |joined| _ = lobby.set(joined.ok()));
        Ok(Box::new(transport))
    }

    fn poll(&mut self) -> Option<String> {
        self.client.run_callbacks();
        self.invitations.try_iter().last().map(|lobby| format!("{PREFIX}{}", lobby.raw()))
    }

    fn invite(&mut self) {
        if let Some(&Some(lobby)) = self.lobby.get() {
            self.client.friends().activate_invite_dialog(lobby);
        }
    }
}

struct SteamTransport {
    client: Client,
    lobby: Lobby,
    /// Only a server has one.
    listener: Option<ListenSocket>,
    /// Each with the Steam user at its other end.
    connections: BTreeMap<PeerKey, (u64, NetConnection)>,
    keys_made: PeerKey,
    /// Whether a client has reached its server.
    is_open: bool,
}

fn normal_end() -> NetConnectionEnd {
    NetConnectionEnd::App(AppNetConnectionEnd::generic_normal())
}

impl SteamTransport {
    fn admit(&mut self, report: &mut dyn FnMut(Event)) {
        while let Some(event) = self.listener.as_ref().and_then(ListenSocket::try_receive_event) {
            match event {
                ListenSocketEvent::Connecting(request) => {
                    let (lobby, user) = (self.lobby.get().copied().flatten(), request.remote().steam_id());
                    let members =
                        lobby.map(|it| self.client.matchmaking().lobby_members(it)).unwrap_or_default();
                    match user.is_some_and(|user| members.contains(&user)) {
                        true => _ = request.accept(),
                        false => _ = request.reject(normal_end(), Some("not in the lobby")),
                    }
                }
                ListenSocketEvent::Connected(peer) => {
                    let user = peer.remote().steam_id().map_or(0, |user| user.raw());
                    self.keys_made += 1;
                    self.connections.insert(self.keys_made, (user, peer.take_connection()));
                    report(Event::Opened(self.keys_made));
                }
                ListenSocketEvent::Disconnected(peer) => {
                    let user = peer.remote().steam_id().map_or(0, |user| user.raw());
                    for (key, _) in self.connections.extract_if(.., |_, (other, _)| *other == user) {
                        report(Event::Closed(key, String::new()));
                    }
                }
            }
        }
    }

    fn reach_host(&mut self, report: &mut dyn FnMut(Event)) -> Result<(), &'static str> {
        let Some(&lobby) = self.lobby.get() else { return Ok(()) };
        let (lobby, sockets) =
            (lobby.ok_or("the Steam lobby is gone, full, or for others")?, self.client.networking_sockets());
        let Some((_, connection)) = self.connections.get(&0) else {
            let host = self.client.matchmaking().lobby_owner(lobby);
            let connection = sockets.connect_p2p(NetworkingIdentity::new_steam_id(host), VIRTUAL_PORT, []);
            self.connections.insert(0, (host.raw(), connection.map_err(|_| "Steam cannot reach the host")?));
            return Ok(());
        };
        match sockets.get_connection_info(connection).ok().and_then(|info| info.state().ok()) {
            Some(NetworkingConnectionState::Connecting | NetworkingConnectionState::FindingRoute) => {}
            Some(NetworkingConnectionState::Connected) if self.is_open => {}
            Some(NetworkingConnectionState::Connected) => {
                self.is_open = true;
                report(Event::Opened(0));
            }
            _ => return Err("Steam has lost the connection to the host"),
        }
        Ok(())
    }
}

impl Transport for SteamTransport {
    fn update(&mut self, _: Duration, report: &mut dyn FnMut(Event)) {
        let reached = if self.listener.is_some() { Ok(()) } else { self.reach_host(report) };
        self.admit(report);
        for (&key, (_, connection)) in &mut self.connections {
            for message in connection.receive_messages(MOST_MESSAGES).unwrap_or_default() {
                report(Event::Datagram(key, message.data()));
            }
        }
        if let Err(reason) = reached {
            report(Event::Closed(0, reason.into()));
        }
    }

    /// Steam does not tell the size of its headers.
    fn send(&mut self, peer: PeerKey, datagram: &[u8]) -> usize {
        let connection = self.connections.get(&peer);
        let sent = connection.map(|(_, it)| it.send_message(datagram, SendFlags::UNRELIABLE_NO_NAGLE));
        if matches!(sent, Some(Ok(_))) { datagram.len() } else { 0 }
    }

    fn close(&mut self, peer: PeerKey) {
        if let Some((_, connection)) = self.connections.remove(&peer) {
            connection.close(normal_end(), None, true);
        }
    }

    fn address(&self) -> String {
        let lobby = self.lobby.get().copied().flatten();
        format!("{PREFIX}{}", lobby.map(|lobby| lobby.raw().to_string()).unwrap_or_default())
    }
}

impl Drop for SteamTransport {
    fn drop(&mut self) {
        if let Some(&Some(lobby)) = self.lobby.get() {
            self.client.matchmaking().leave_lobby(lobby);
        }
    }
}
