//! Peers that have got in, and then send what no engine would.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use wigeon::Result;
use wigeon::net::NetStatus;
use wigeon::net::transport::{Access, Event, MemoryNetwork, Network, PeerKey, Place, Transport};
use wigeon::prelude::*;

use super::party::{Game, Machine, Party, Stats, lag};

/// Gives what to send in place of a datagram.
type Tamper = Rc<RefCell<Box<dyn FnMut(&[u8]) -> Vec<Vec<u8>>>>>;

/// A network or a transport whose datagrams are changed before they are encrypted.
struct Tampered<T>(T, Tamper);

impl Network for Tampered<MemoryNetwork> {
    fn listen(&mut self, place: Place, peers: usize) -> Result<Box<dyn Transport>> {
        Ok(Box::new(Tampered(self.0.listen(place, peers)?, self.1.clone())))
    }

    fn connect(&mut self, place: Place) -> Result<Box<dyn Transport>> {
        Ok(Box::new(Tampered(self.0.connect(place)?, self.1.clone())))
    }
}

impl Transport for Tampered<Box<dyn Transport>> {
    fn update(&mut self, elapsed: Duration, report: &mut dyn FnMut(Event)) {
        self.0.update(elapsed, report);
    }

    fn send(&mut self, peer: PeerKey, datagram: &[u8]) -> usize {
        self.1.borrow_mut()(datagram).iter().map(|datagram| self.0.send(peer, datagram)).sum()
    }

    fn close(&mut self, peer: PeerKey) {
        self.0.close(peer);
    }

    fn address(&self) -> String {
        self.0.address()
    }
}

fn honest() -> Tamper {
    Rc::new(RefCell::new(Box::new(|datagram| vec![datagram.into()])))
}

/// One in which every kind of message is sent all the time.
fn busy_game() -> Game {
    let rules =
        r#"function It:on_player_joined(player) world.spawn("duck.scene.json").Networked.owner = player end"#;
    let duck = r#"
        It.remote_calls = { poke = { reliable = false }, prod = {}, quack = { to = "all" } }
        It.bag = field.replicated({}, { owner_writes = true })
        It.home = field.replicated(vector.zero, { smooth = true })
        function It:update()
            self.entity.Transform.position += vector.create(0.01, input.axis("move").x, 0)
            self.entity:call("quack", { 1.5, "loud", self.entity })
        end
        function It:late_update()
            if self.entity:is_mine() and not net.is_server() then
                self.bag, self.entity.Stats.aim = { time.steps(), vector.one }, time.steps() % 90
                self.entity:call("poke", self.entity)
                self.entity:call("prod", { worms = 2 })
            end
        end
        function It:poke() end
        function It:prod() end
        function It:quack() end"#;
    let level = r#"{ "id": "rules", "components": { "Script": { "source": "rules.luau" } } },
                   { "id": "bell", "components": { "Networked": {}, "Stats": {} } }"#;
    let prefab = r#"{ "id": "duck", "components": { "Networked": {}, "Stats": {}, "Script": { "source": "duck.luau" } } }"#;
    Game::new(&[
        ("main.scene.json", level),
        ("duck.scene.json", prefab),
        ("rules.luau", rules),
        ("duck.luau", duck),
    ])
}

fn spoil(rng: &mut Rng, datagram: &[u8]) -> Vec<u8> {
    let (mut bytes, at) = (datagram.to_vec(), rng.below(datagram.len()));
    match rng.below(6) {
        0 => bytes.truncate(at),
        1 => bytes[at..].iter_mut().for_each(|byte| *byte = rng.next_u32() as u8),
        2 => bytes[at] = *rng.pick(&[0, 0x7f, 0x80, 0xff]).unwrap(),
        3 => bytes[0] = rng.below(24) as u8,
        _ => bytes[at] ^= 1 << rng.below(8),
    }
    bytes
}

/// Adds a client whose datagrams can be tampered with.
fn infiltrate(party: &mut Party) -> Tamper {
    let tamper = honest();
    party.add(Machine::new(party.game.app(), Tampered(party.network.clone(), tamper.clone())), &Access::Open);
    party.run(12);
    assert_eq!(party.clients.last().unwrap().game.net().status(), NetStatus::Joined);
    tamper
}

fn assert_undisturbed(party: &mut Party) {
    party.clients.truncate(1);
    party.host.edit("bell", |it: &mut Stats| it.health += 1);
    party.run(30);
    assert_eq!(party.clients[0].get::<Stats>("bell"), party.host.get::<Stats>("bell"));
    assert_eq!((party.host.game.error_count(), party.clients[0].game.error_count()), (0, 0));
}

#[test]
fn a_malformed_oversized_or_flooding_peer_is_dropped_alone() {
    let mut party = Party::new(busy_game(), lag(0.0), 1);
    type Deed = fn(&[u8]) -> Vec<Vec<u8>>;
    let deeds: [(Deed, &str); 6] = [
        (|_| vec![vec![0xee; 20]], "malformed"),
        (|datagram| vec![[datagram, &[0; 1200][datagram.len()..]].concat()], "oversized"),
        // The slice of a reliable message with a place past its end, and chunks that weigh nothing.
        (|_| vec![[&[2, 0, 0, 9, 5, 1, 1][..], &[7]].concat()], "malformed"),
        (|_| vec![vec![0, 9, 0, 0, 2, 50, 0, 51, 0]], "malformed"),
        (|datagram| vec![datagram.into(); if datagram[0] == 20 { 500 } else { 1 }], "too many packets"),
        (|datagram| vec![datagram.into(); if datagram[0] == 21 { 25 } else { 1 }], "too many calls"),
    ];
    for (deed, reason) in deeds {
        *infiltrate(&mut party).borrow_mut() = Box::new(deed);
        party.until(reason, |party| party.clients[1].game.net().status() == NetStatus::Disconnected);
        let given = party.clients[1].game.net().reason().unwrap();
        assert!(given.contains(reason), "{given}");
        assert_undisturbed(&mut party);
        assert_eq!(party.host.game.net().players(), [1, 2]);
    }
}

#[test]
fn no_spoilt_packet_from_a_client_harms_the_server() {
    let mut party = Party::new(busy_game(), lag(0.0), 1);
    let mut drops = 0;
    for seed in 0..120 {
        let mut rng = Rng::new(seed);
        *infiltrate(&mut party).borrow_mut() = Box::new(move |datagram| vec![spoil(&mut rng, datagram)]);
        party.run(4);
        drops += u32::from(party.clients.pop().unwrap().game.net().status() == NetStatus::Disconnected);
    }
    assert!(drops > 60, "{drops}");
    assert_undisturbed(&mut party);
}

#[test]
fn no_spoilt_packet_from_a_server_makes_a_client_panic() {
    let (game, network, tamper) = (busy_game(), MemoryNetwork::new(0, lag(0.0)), honest());
    let mut host = Machine::new(game.app(), Tampered(network.clone(), tamper.clone()));
    host.endpoint.host("", &Access::Open, true).unwrap();
    let (mut party, mut rng, mut refusals) =
        (Party { game, network, host, clients: Vec::new() }, Rng::new(0), 0);
    *tamper.borrow_mut() =
        Box::new(move |it| vec![if rng.chance(0.15) { spoil(&mut rng, it) } else { it.into() }]);
    for _ in 0..15 {
        for _ in 0..8 {
            party.add(Machine::new(party.game.app(), party.network.clone()), &Access::Open);
        }
        party.run(24);
        let reasons = party.clients.drain(..).filter_map(|it| it.game.net().reason().map(str::to_owned));
        refusals += reasons.filter(|reason| reason.contains("malformed")).count();
    }
    assert!(refusals > 30, "{refusals}");
}
