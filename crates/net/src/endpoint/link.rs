//! Messages to and from one peer, reliable or not.
//!
//! renet resends and orders. It is given a stream in small chunks and never a whole large message,
//! since its own slices make datagrams of over 1200 bytes, and a forged one can make it panic.

use std::collections::VecDeque;
use std::time::Duration;

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use wigeon_core::{Scratch, varint};

use crate::limits::{BACKLOG, PAYLOAD};
use crate::transport::{PeerKey, Transport};
use crate::wire::{Kind, Malformed};

const CHANNEL: u8 = 0;
/// The first bytes of renet's packets.
const CHUNKS: u8 = 0;
const ACK: u8 = 4;
/// Shorter chunks are padded. That bounds what renet adds to a packet, and what it keeps for each byte
/// that it counts.
const SHORTEST_CHUNK: usize = 48;
const LONGEST_CHUNK: usize = 1000;
const PACKETS_PER_STEP: usize = 8;
/// The bytes that may be on their way, and that may wait at the receiver for an earlier chunk.
const WINDOW: usize = 128 << 10;
const MEMORY: usize = 2 << 20;
const RESEND_AFTER: Duration = Duration::from_millis(200);

pub(super) struct Link {
    key: PeerKey,
    renet: RenetClient,
    /// Messages, each after its length. Those of length 0 are padding.
    outgoing: VecDeque<u8>,
    incoming: Vec<u8>,
    longest_message: usize,
    owes_ack: bool,
    /// How long ago the peer was last heard.
    pub(super) silence: Duration,
}

pub(super) struct Message {
    pub(super) bytes: Scratch<Vec<u8>>,
    pub(super) reliable: bool,
}

impl Link {
    pub(super) fn new(key: PeerKey, longest_message: usize) -> Self {
        let send_type = SendType::ReliableOrdered { resend_time: RESEND_AFTER };
        let channels = vec![ChannelConfig { channel_id: CHANNEL, max_memory_usage_bytes: MEMORY, send_type }];
        let renet = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: LONGEST_CHUNK as u64,
            server_channels_config: channels.clone(),
            client_channels_config: channels,
        });
        let (outgoing, incoming, owes_ack, silence) = Default::default();
        Self { key, renet, outgoing, incoming, longest_message, owes_ack, silence }
    }

    pub(super) fn advance(&mut self, elapsed: Duration) {
        self.renet.update(elapsed);
        self.silence += elapsed;
    }

    /// The messages that a datagram completes.
    pub(super) fn receive(&mut self, datagram: &[u8]) -> Result<Scratch<Vec<Message>>, Malformed> {
        let message = |bytes: &[u8], reliable| Message { bytes: bytes.iter().collect(), reliable };
        self.silence = Duration::ZERO;
        match *datagram {
            _ if datagram.len() > PAYLOAD => return Err(Malformed),
            [CHUNKS, ref rest @ ..] => {
                self.owes_ack = has_only_whole_chunks(rest).ok_or(Malformed).map(|()| true)?
            }
            [ACK, ..] => {}
            _ => return Ok(Scratch::from_iter([message(datagram, false)])),
        }
        self.renet.process_packet(datagram);
        while let Some(chunk) = self.renet.receive_message(CHANNEL) {
            self.incoming.extend_from_slice(&chunk);
        }

        let (mut messages, mut rest) = (Scratch::<Vec<_>>::default(), &self.incoming[..]);
        loop {
            let mut after = rest;
            let Some(length) = varint::read(&mut after) else { break };
            let length =
                usize::try_from(length).ok().filter(|&it| it <= self.longest_message).ok_or(Malformed)?;
            let Some(bytes) = after.split_off(..length) else { break };
            messages.extend((length > 0).then(|| message(bytes, true)));
            rest = after;
        }
        self.incoming.drain(..self.incoming.len() - rest.len());
        let is_sound = !self.renet.is_disconnected() && self.incoming.len() <= self.longest_message + 8;
        if is_sound { Ok(messages) } else { Err(Malformed) }
    }

    /// Gives the bytes that it took on the wire. A reliable message waits for [`flush`](Self::flush).
    pub(super) fn send(&mut self, transport: &mut dyn Transport, message: &[u8], reliable: bool) -> u64 {
        if !reliable {
            return transport.send(self.key, message) as u64;
        }
        self.post(message);
        0
    }

    pub(super) fn post(&mut self, message: &[u8]) {
        let mut length = Vec::new();
        varint::write(&mut length, message.len() as u64);
        self.outgoing.extend(length.iter().chain(message));
    }

    /// The bytes that have been posted and not yet sent once.
    pub(super) fn backlog(&self) -> usize {
        self.outgoing.len()
    }

    /// Sends a step's share of what has been posted, and gives the bytes that took.
    ///
    /// # Errors
    /// The reason to give the peer up, if it has fallen too far behind.
    pub(super) fn flush(&mut self, transport: &mut dyn Transport) -> Result<u64, String> {
        let in_flight = |renet: &RenetClient| MEMORY - renet.channel_available_memory(CHANNEL);
        while !self.outgoing.is_empty() && in_flight(&self.renet) < WINDOW {
            let mut chunk: Vec<u8> = self.outgoing.drain(..self.outgoing.len().min(LONGEST_CHUNK)).collect();
            chunk.resize(chunk.len().max(SHORTEST_CHUNK), 0);
            self.renet.send_message(CHANNEL, chunk);
        }
        let mut sent = 0;
        for _ in 0..PACKETS_PER_STEP {
            if !self.owes_ack && in_flight(&self.renet) == 0 {
                break;
            }
            // renet would acknowledge acknowledgements for ever.
            let (packets, owes_ack) = (self.renet.get_packets_to_send(), std::mem::take(&mut self.owes_ack));
            let wanted =
                packets.iter().filter(|packet| (owes_ack || packet[0] != ACK) && packet.len() <= PAYLOAD);
            sent += wanted.map(|packet| transport.send(self.key, packet) as u64).sum::<u64>();
            if packets.iter().all(|packet| packet[0] == ACK) {
                break;
            }
        }
        match self.outgoing.len() > BACKLOG {
            true => Err(format!("more than {} MiB were waiting to be sent", BACKLOG >> 20)),
            false => Ok(sent),
        }
    }

    /// Says goodbye so often that it is all but sure to be heard, and forgets the peer.
    pub(super) fn close(&mut self, transport: &mut dyn Transport, reason: &str) {
        const COPIES: usize = 8;
        _ = self.flush(transport);
        (0..COPIES).for_each(|_| _ = transport.send(self.key, &Kind::bye(reason)));
        transport.close(self.key);
    }
}

/// Looks over a renet packet after its first byte: a number, a channel, a count, and that many chunks.
fn has_only_whole_chunks(mut packet: &[u8]) -> Option<()> {
    fn number(bytes: &mut &[u8]) -> Option<u64> {
        let (first, rest) = bytes.split_off(..1 << (bytes.first()? >> 6))?.split_first()?;
        Some(rest.iter().fold((first & 0x3f).into(), |number, &byte| number << 8 | u64::from(byte)))
    }
    number(&mut packet)?;
    packet.split_off(..3)?;
    while !packet.is_empty() {
        number(&mut packet)?;
        let length = usize::try_from(number(&mut packet)?).ok().filter(|&length| length >= SHORTEST_CHUNK)?;
        packet.split_off(..length)?;
    }
    Some(())
}
