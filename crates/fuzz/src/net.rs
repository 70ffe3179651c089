//! Network messages, as they are once the transport has decrypted them.
//!
//! An input is all that one peer sends: a piece for each datagram, and an empty one to end each step.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use wigeon::net::NetStatus;
use wigeon::net::transport::{Event, Network, PeerKey, Place, Transport};
use wigeon::tools::Embedded;
use wigeon::{Error, Result};

use crate::game::{Game, SAMPLE, busy_player};
use crate::{SEPARATOR, Seed, pieces};

const STEPS: usize = 16;
const ROLES: [&str; 2] = ["server", "client"];
const PEER: PeerKey = 1;

type Queue = Rc<RefCell<VecDeque<Vec<u8>>>>;

/// A network of two machines that loses nothing.
#[derive(Clone, Default)]
struct Wire {
    incoming: Queue,
    outgoing: Queue,
    is_open: bool,
}

impl Network for Wire {
    fn listen(&mut self, _: Place, _: usize) -> Result<Box<dyn Transport>> {
        Ok(Box::new(self.clone()))
    }

    fn connect(&mut self, _: Place) -> Result<Box<dyn Transport>> {
        Ok(Box::new(self.clone()))
    }

    fn is_real(&self) -> bool {
        false
    }
}

impl Transport for Wire {
    fn update(&mut self, _: Duration, report: &mut dyn FnMut(Event)) {
        if !std::mem::replace(&mut self.is_open, true) {
            report(Event::Opened(PEER));
        }
        while let Some(datagram) = self.incoming.borrow_mut().pop_front().filter(|it| !it.is_empty()) {
            report(Event::Datagram(PEER, &datagram));
        }
    }

    fn send(&mut self, _: PeerKey, datagram: &[u8]) -> usize {
        self.outgoing.borrow_mut().push_back(datagram.into());
        datagram.len()
    }

    fn close(&mut self, _: PeerKey) {}

    fn address(&self) -> String {
        "the wire".into()
    }
}

fn start(game: &Game, role: &str, wire: &Wire, record: Option<PathBuf>) -> Embedded {
    let mut app = game.app();
    *(if role == ROLES[0] { &mut app.options.host } else { &mut app.options.join }) = Some(String::new());
    (app.options.scene, app.options.record) = (Some("online.scene.json".into()), record);
    app.network = Some(Box::new(wire.clone()));
    Embedded::new(app).unwrap()
}

fn step(machine: &mut Embedded, number: usize) -> Result {
    busy_player()[number % 3].iter().for_each(|event| machine.send(event.clone()));
    machine.step()
}

/// Lets a server and a client play, and gives what each has heard.
pub(crate) fn converse(game: &Game, records: [Option<PathBuf>; 2]) -> [Vec<Vec<u8>>; 2] {
    let (wires, mut heard) = (<[Wire; 2]>::default(), <[Vec<Vec<u8>>; 2]>::default());
    let mut machines = [0, 1].map(|at| start(game, ROLES[at], &wires[at], records[at].clone()));
    for (number, at) in (0..STEPS).flat_map(|number| [(number, 0), (number, 1)]) {
        let mut arriving = wires[1 - at].outgoing.take();
        arriving.push_back(Vec::new());
        heard[at].extend(arriving.iter().cloned());
        wires[at].incoming.replace(arriving);
        step(&mut machines[at], number).unwrap();
    }
    assert_eq!(machines[1].net().status(), NetStatus::Joined);
    heard
}

pub(crate) fn seeds(game: &mut Game) -> Vec<Seed> {
    let heard = (game.name == SAMPLE).then(|| converse(game, [None, None])).into_iter().flatten();
    heard.zip(ROLES).map(|(datagrams, role)| (role.into(), datagrams.join(SEPARATOR))).collect()
}

pub(crate) fn run(game: &mut Game, role: &str, bytes: &[u8]) -> Result {
    if game.name != SAMPLE {
        return Err(crate::unknown());
    }
    let wire = Wire::default();
    wire.incoming.replace(pieces(bytes).into_iter().map(Vec::from).collect());
    let mut machine = start(game, role, &wire, None);
    (0..STEPS).for_each(|number| step(&mut machine, number).expect("no peer can end a game"));
    (machine.net().players().len() == 2).then_some(()).ok_or_else(|| Error::new("the peer has been dropped"))
}
