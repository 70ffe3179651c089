//! A network inside one process, as bad as it is told to be.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::Duration;

use wigeon_core::math::Rng;
use wigeon_core::{Error, Result};

use super::secure::{SecureClient, SecureServer, Socket};
use super::{Network, Place, Transport};

/// What befalls each datagram, in each direction. The default is a perfect network.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Seconds on the way: half the round trip.
    pub delay: f32,
    /// Up to this many seconds more, so that datagrams overtake each other.
    pub jitter: f32,
    /// The share that never arrive, from 0 to 1.
    pub loss: f32,
    /// The share that arrive twice.
    pub duplication: f32,
}

/// Room for one server and any number of clients. Clones share it, and addresses are ignored.
///
/// It has no clock: a datagram is delayed by its receiver's steps. So the same seed and the same
/// steps lose the same datagrams.
#[derive(Clone)]
pub struct MemoryNetwork(Rc<RefCell<Ether>>);

struct Ether {
    conditions: Conditions,
    rng: Rng,
    mailboxes: BTreeMap<SocketAddr, Mailbox>,
    clients_made: u32,
    sent: u64,
    largest: usize,
}

#[derive(Default)]
struct Mailbox {
    now: Duration,
    /// By when they are due, and then by when they were sent.
    datagrams: BTreeMap<(Duration, u64), (Vec<u8>, SocketAddr)>,
}

fn address(number: u32) -> SocketAddr {
    (Ipv4Addr::from(number), 1).into()
}

const SERVER: u32 = 0;

impl MemoryNetwork {
    /// `seed` decides which datagrams the conditions befall.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        let (rng, mailboxes) = (Rng::new(seed), BTreeMap::new());
        Self(Rc::new(RefCell::new(Ether {
            conditions,
            rng,
            mailboxes,
            clients_made: 0,
            sent: 0,
            largest: 0,
        })))
    }

    /// Takes effect for the datagrams that are sent from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.0.borrow_mut().conditions = conditions;
    }

    /// The bytes of the largest datagram that has been sent.
    pub fn largest_datagram(&self) -> usize {
        self.0.borrow().largest
    }

    fn socket(&self, number: u32) -> MemorySocket {
        self.0.borrow_mut().mailboxes.insert(address(number), Mailbox::default());
        MemorySocket { network: self.clone(), address: address(number) }
    }
}

impl Network for MemoryNetwork {
    fn listen(&mut self, place: Place, peers: usize) -> Result<Box<dyn Transport>> {
        if self.0.borrow().mailboxes.contains_key(&address(SERVER)) {
            return Err(Error::new("this network has a server already").with_fix("join it"));
        }
        Ok(Box::new(SecureServer::new(self.socket(SERVER), place.access, peers)))
    }

    fn connect(&mut self, place: Place) -> Result<Box<dyn Transport>> {
        self.0.borrow_mut().clients_made += 1;
        let number = self.0.borrow().clients_made;
        Ok(Box::new(SecureClient::new(self.socket(number), address(SERVER), place.access)?))
    }

    fn is_real(&self) -> bool {
        false
    }
}

struct MemorySocket {
    network: MemoryNetwork,
    address: SocketAddr,
}

impl Socket for MemorySocket {
    fn advance(&mut self, elapsed: Duration) {
        self.network.0.borrow_mut().mailboxes.entry(self.address).or_default().now += elapsed;
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        let mut ether = self.network.0.borrow_mut();
        let Mailbox { now, datagrams } = ether.mailboxes.entry(self.address).or_default();
        let due = datagrams.first_entry().filter(|first| first.key().0 <= *now);
        let (datagram, from) = due.ok_or(io::ErrorKind::WouldBlock)?.remove();
        let length = datagram.len().min(buffer.len());
        buffer[..length].copy_from_slice(&datagram[..length]);
        Ok((length, from))
    }

    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        /// As a socket's buffer does, for a receiver that has stopped.
        const MOST_WAITING: usize = 1 << 14;
        let Ether { conditions, rng, mailboxes, sent, largest, .. } = &mut *self.network.0.borrow_mut();
        *largest = datagram.len().max(*largest);
        let Some(mailbox) = mailboxes.get_mut(&to).filter(|it| it.datagrams.len() < MOST_WAITING) else {
            return;
        };
        let copies =
            if rng.chance(conditions.loss) { 0 } else { 1 + u32::from(rng.chance(conditions.duplication)) };
        for _ in 0..copies {
            let seconds = conditions.delay + conditions.jitter * rng.unit();
            // A little early, so that rounding cannot add a step to a delay of whole steps.
            let delay = Duration::try_from_secs_f32(seconds.min(3600.0) - 1e-5).unwrap_or_default();
            *sent += 1;
            mailbox.datagrams.insert((mailbox.now + delay, *sent), (datagram.to_vec(), self.address));
        }
    }

    fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for MemorySocket {
    fn drop(&mut self) {
        self.network.0.borrow_mut().mailboxes.remove(&self.address);
    }
}
