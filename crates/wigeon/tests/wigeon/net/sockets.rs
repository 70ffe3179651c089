//! Real sockets, on loopback.

use std::io;
use std::net::{SocketAddr, UdpSocket};

use wigeon::Result;
use wigeon_net::transport::{Access, MemoryNetwork, Network, Place, SecureServer, Socket, Transport, Udp};

use super::party::{Game, Machine, Party, Stats};

/// Reports a reset before each datagram, as Windows does while a peer that it sends to has vanished.
struct Resetting(UdpSocket, bool);

impl Socket for Resetting {
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        self.1 = !self.1;
        if self.1 { Err(io::ErrorKind::ConnectionReset.into()) } else { self.0.recv_from(buffer) }
    }

    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        Socket::send(&mut self.0, datagram, to);
    }

    fn address(&self) -> SocketAddr {
        self.0.address()
    }
}

struct Windows;

impl Network for Windows {
    fn listen(&mut self, place: Place, peers: usize) -> Result<Box<dyn Transport>> {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        Ok(Box::new(SecureServer::new(Resetting(socket, false), place.access, peers)))
    }

    fn connect(&mut self, place: Place) -> Result<Box<dyn Transport>> {
        Udp.connect(place)
    }
}

#[test]
fn resets_hold_up_nobody_and_a_vanished_peer_times_out() {
    let game = Game::new(&[(
        "main.scene.json",
        r#"{ "id": "duck", "components": { "Networked": {}, "Stats": {} } }"#,
    )]);
    let mut host = Machine::new(game.app(), Windows);
    host.endpoint.host("", &Access::Open, true).unwrap();
    let join = |_| {
        let mut client = Machine::new(game.app(), Udp);
        client.endpoint.join(&host.endpoint.address().unwrap(), &Access::Open).map(|()| client).unwrap()
    };
    let (clients, network) = ((0..4).map(join).collect(), MemoryNetwork::new(0, Default::default()));
    let mut party = Party { game, network, host, clients };
    party.until("all are in", |party| party.host.game.net().players().len() == 5);

    let _frozen = party.clients.pop();
    party.until("one times out", |party| party.host.game.net().players().len() == 4);
    party.host.edit("duck", |it: &mut Stats| it.health = 3);
    party.assert_converges();
    assert!(party.host.game.net().players().iter().all(|&it| party.host.game.net().ping(it) < Some(0.1)));
}

#[test]
fn an_address_without_a_host_is_loopback() {
    let place = |address| Place { address, port: 0, access: &Access::Open };
    for address in ["", "0", ":0", " 127.0.0.1 ", "localhost", "localhost:0"] {
        assert!(Udp.listen(place(address), 1).unwrap().address().starts_with("127.0.0.1:"), "{address}");
    }
    for address in ["70000", "127.0.0.1:port", "127.0.0.1:"] {
        assert!(
            Udp.listen(place(address), 1).err().unwrap().cause().contains("is not an address"),
            "{address}"
        );
    }
}

#[test]
fn a_strangers_flood_of_requests_keeps_nobody_out() {
    let game = Game::new(&[("main.scene.json", "")]);
    let (mut host, mut client) = (Machine::new(game.app(), Udp), Machine::new(game.app(), Udp));
    host.endpoint.host("127.0.0.1:0", &Access::Open, true).unwrap();
    let (address, stranger) = (host.endpoint.address().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    client.endpoint.join(&address, &Access::Open).unwrap();
    for _ in 0..120 {
        (0..70).for_each(|_| _ = stranger.send_to(&[0; 1078], &address).unwrap());
        client.step();
        host.step();
    }
    assert_eq!(host.game.net().players(), [1, 2]);
}
