//! A bad network between real sockets, all on loopback.

use std::collections::VecDeque;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use wigeon_core::math::Rng;

const ONE_WAY: Duration = Duration::from_millis(75);
const LOSS: f32 = 0.1;

/// Carries one client's datagrams to a server and back, until it is dropped.
pub(super) struct Relay {
    pub(super) address: String,
    is_over: Arc<AtomicBool>,
    thread: Option<JoinHandle<Vec<Vec<u8>>>>,
}

impl Relay {
    pub(super) fn new(server: &str, seed: u64) -> Self {
        let (socket, server) = (UdpSocket::bind("127.0.0.1:0").unwrap(), server.parse().unwrap());
        let (address, is_over) = (socket.local_addr().unwrap().to_string(), Arc::<AtomicBool>::default());
        let stop = is_over.clone();
        Self {
            address,
            is_over,
            thread: Some(thread::spawn(move || carry(&socket, server, Rng::new(seed), &stop))),
        }
    }

    /// Every datagram that it was given.
    pub(super) fn finish(mut self) -> Vec<Vec<u8>> {
        self.is_over.store(true, Relaxed);
        self.thread.take().unwrap().join().unwrap()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.is_over.store(true, Relaxed);
    }
}

fn carry(socket: &UdpSocket, server: SocketAddr, mut rng: Rng, is_over: &AtomicBool) -> Vec<Vec<u8>> {
    socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
    let (mut client, mut waiting, mut seen, mut buffer) = (None, VecDeque::new(), Vec::new(), [0; 2048]);
    while !is_over.load(Relaxed) {
        if let Ok((length, from)) = socket.recv_from(&mut buffer) {
            client = if from == server { client } else { Some(from) };
            let to = if from == server { client } else { Some(server) }.filter(|_| !rng.chance(LOSS));
            waiting.extend(to.map(|to| (Instant::now() + ONE_WAY, seen.len(), to)));
            seen.push(buffer[..length].to_vec());
        }
        while let Some((_, number, to)) = waiting.pop_front_if(|(due, ..)| *due <= Instant::now()) {
            _ = socket.send_to(&seen[number], to);
        }
    }
    seen
}
