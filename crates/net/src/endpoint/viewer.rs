//! What one client has of the server's world, and what to send it next.
//!
//! Nothing is sent twice. When a packet is lost, the entities in it are merely due again, and go as
//! they are by then.

use std::collections::VecDeque;
use std::rc::Rc;

use wigeon_core::Scratch;
use wigeon_core::math::Vec3;

use super::deltas::State;
use super::link::Link;
use super::sampler::{Glance, Sampler};
use crate::PlayerId;
use crate::limits::PAYLOAD;
use crate::transport::Transport;
use crate::wire::{Acks, Header, NetId, Record, RecordCoder, Writer};

const PACKET_BITS: usize = (PAYLOAD - Header::BYTES) * 8 - RecordCoder::BITS;
/// No update is larger, so that one word of acknowledgements covers its packets.
const MOST_BYTES: f32 = 56_000.0;
/// What a client has stays until it is this many times its range away, so that it does not flicker.
const MARGIN: f32 = 1.1;
const MOST_VIEWPOINTS: usize = 16;
/// Large records wait while more bytes than this do.
const BUSY: usize = 1 << 20;
/// A packet that is this far behind the newest counts as lost, even if the client has said nothing.
const MOST_FLIGHTS: usize = 1024;

#[derive(Default)]
struct View {
    /// The entity that the client has in this slot, or may have.
    id: NetId,
    baseline: Option<Rc<State>>,
    /// The tick of the packet that brought the baseline. Those before it no longer count.
    baseline_at: u64,
    /// The tick of the latest record that is not known to be lost.
    sent_at: u64,
    /// Grows while it is due and is left out.
    urgency: f32,
    is_leaving: bool,
    /// While a large record is on its way, nothing may overtake it.
    is_held: bool,
}

/// The slots in a packet, each with its state. One without is a removal.
type Records = Scratch<Vec<(u32, Option<Rc<State>>)>>;

/// A packet that has yet to be acknowledged.
struct Flight {
    sequence: u64,
    tick: u64,
    records: Records,
}

#[derive(Clone, Copy)]
struct Candidate {
    slot: u32,
    urgency: f32,
    is_wanted: bool,
}

#[derive(Default)]
pub(super) struct Viewer {
    /// By slot.
    views: Vec<View>,
    flights: VecDeque<Flight>,
    /// Their sequences count large records.
    large_flights: VecDeque<Flight>,
    sequence: u64,
    large_records: u64,
    /// How many forms the client has.
    forms: u64,
    /// Where the entities that the player owns are.
    viewpoints: Vec<Vec3>,
    /// The bytes that may be sent.
    allowance: f32,
    candidates: Vec<Candidate>,
}

impl Viewer {
    pub(super) fn change_level(&mut self) {
        let Self { sequence, large_records, forms, .. } = *self;
        *self = Self { sequence, large_records, forms, ..Self::default() };
    }

    pub(super) fn hear(&mut self, acks: &Acks, level: u32) {
        self.forms = self.forms.max(acks.forms);
        while let Some(flight) = self.large_flights.pop_front_if(|it| it.sequence <= acks.large_records) {
            flight.records.iter().for_each(|&(slot, _)| self.views[slot as usize].is_held = false);
            self.land(flight, true);
        }
        while let Some(flight) =
            self.flights.pop_front_if(|it| acks.level == level && it.sequence <= acks.sequence)
        {
            let age = acks.sequence - flight.sequence;
            self.land(flight, age < 64 && acks.earlier >> age & 1 != 0);
        }
    }

    fn land(&mut self, Flight { tick, mut records, .. }: Flight, has_arrived: bool) {
        for (slot, state) in records.drain(..) {
            let view = &mut self.views[slot as usize];
            match state {
                _ if !has_arrived && view.sent_at == tick => view.sent_at = 0,
                Some(_) if has_arrived && tick > view.baseline_at => {
                    (view.baseline, view.baseline_at) = (state, tick)
                }
                None if has_arrived && view.sent_at == tick => {
                    *view = View { baseline_at: tick, ..View::default() }
                }
                _ => {}
            }
        }
    }

    /// Whether the client has the entity in `slot`, or is about to.
    pub(super) fn sees(&self, slot: usize, glance: &Glance, player: PlayerId) -> bool {
        let has_it = self.views.get(slot).is_some_and(|view| view.id == glance.id && !view.is_leaving);
        glance.owner == player || self.nearness(glance, has_it).is_some()
    }

    /// From 1 at a viewpoint to a quarter at the edge of the entity's range. Beyond that, nothing.
    #[inline]
    fn nearness(&self, glance: &Glance, has_it: bool) -> Option<f32> {
        if glance.range == 0.0 {
            return Some(1.0);
        }
        let nearest = self
            .viewpoints
            .iter()
            .fold(f32::INFINITY, |least, it| least.min(it.distance_squared(glance.position)));
        let reach = glance.range * if has_it { MARGIN } else { 1.0 };
        (nearest <= reach * reach).then(|| 1.0 - 0.75 * nearest / (reach * reach))
    }

    fn find_candidates(&mut self, glances: &[Glance], player: PlayerId, is_busy: bool) {
        self.views.resize_with(glances.len(), View::default);
        self.viewpoints.clear();
        self.viewpoints.extend(
            glances.iter().filter(|it| it.owner == player).take(MOST_VIEWPOINTS).map(|it| it.position),
        );
        self.candidates.clear();
        for (slot, glance) in glances.iter().enumerate() {
            let (view, is_owner) = (&self.views[slot], glance.owner == player);
            let has_it = view.id == glance.id && !view.is_leaving;
            let nearness =
                if is_owner { Some(1.0) } else { self.nearness(glance, has_it).filter(|_| glance.id != 0) };
            let urgency = match nearness {
                _ if view.is_held => continue,
                None if view.id == 0 || (view.is_leaving && view.sent_at != 0) => continue,
                None => f32::MAX,
                Some(_) if u64::from(glance.form) >= self.forms || (is_busy && !has_it) => continue,
                Some(_) if is_owner && glance.is_confirmed => f32::INFINITY,
                Some(_) if has_it && view.sent_at >= glance.changed[usize::from(is_owner)] => continue,
                Some(nearness) => view.urgency + glance.priority * nearness,
            };
            self.views[slot].urgency = urgency;
            self.candidates.push(Candidate { slot: slot as u32, urgency, is_wanted: nearness.is_some() });
        }
    }

    /// How many of the candidates, from the first, the allowance covers.
    fn affordable(&self, sampler: &mut Sampler, player: PlayerId) -> usize {
        /// About what the start of a record takes, and the share of a datagram that is left by its headers.
        const START: usize = 6;
        const USEFUL: f32 = 0.94;
        let mut left = (self.allowance * USEFUL * 8.0) as isize;
        let fits = |candidate: &&Candidate| {
            let (slot, had_room) = (candidate.slot as usize, left > 0);
            if candidate.is_wanted {
                let is_owner = sampler.glances[slot].owner == player;
                let bits =
                    sampler.delta(slot, self.views[slot].baseline.as_deref(), is_owner).1.bits.bit_count();
                left -= if bits > PACKET_BITS { 0 } else { (START + bits) as isize };
            }
            had_room
        };
        self.candidates.iter().take_while(fits).count()
    }

    /// Sends one update, and gives the bytes that it took. `earned` is the bandwidth since the last.
    pub(super) fn update(
        &mut self,
        sampler: &mut Sampler,
        (link, transport): (&mut Link, &mut dyn Transport),
        player: PlayerId,
        header: Header,
        earned: f32,
    ) -> u64 {
        self.allowance = (self.allowance + earned).min(2.0 * earned).min(MOST_BYTES);
        self.find_candidates(&sampler.glances, player, link.backlog() > BUSY);
        if self.affordable(sampler, player) < self.candidates.len() {
            // Urgencies are not negative, so their bits are in their order.
            self.candidates
                .sort_unstable_by_key(|it| u64::from(!it.urgency.to_bits()) << 32 | u64::from(it.slot));
            self.candidates.truncate(self.affordable(sampler, player));
            self.candidates.sort_unstable_by_key(|it| it.slot);
        }

        let (mut packet, mut sent) = (Packet::default(), 0);
        for index in 0..self.candidates.len() {
            let Candidate { slot, is_wanted, .. } = self.candidates[index];
            let (view, glance) = (&mut self.views[slot as usize], sampler.glances[slot as usize]);
            (view.sent_at, view.urgency, view.is_leaving) = (header.tick, 0.0, !is_wanted);
            let (record, content) = if is_wanted {
                let (state, delta) =
                    sampler.delta(slot as usize, view.baseline.as_deref(), glance.owner == player);
                (view.id, delta.uses) = (glance.id, delta.uses + 1);
                let record = if delta.has_baseline() {
                    Record::Delta(header.tick - view.baseline_at)
                } else {
                    Record::Full
                };
                (record, Some((state, &delta.bits)))
            } else {
                (view.baseline, view.baseline_at) = (None, header.tick);
                (if view.id == glance.id { Record::OutOfRange } else { Record::Destroyed }, None)
            };
            let bits = content.map_or(0, |(_, bits)| bits.bit_count());
            if bits > PACKET_BITS {
                view.is_held = true;
                let mut alone = Packet::default();
                alone.add(slot, record, content);
                link.post(&Header { sequence: 0, ..header }.packet(1, &alone.bits));
                self.large_records += 1;
                self.large_flights.push_back(Flight {
                    sequence: self.large_records,
                    tick: header.tick,
                    records: alone.records,
                });
                continue;
            } else if packet.bits.bit_count() + bits > PACKET_BITS {
                sent += self.dispatch(&mut packet, header, link, transport);
            }
            packet.add(slot, record, content);
        }
        // Even an empty one carries the time, and shows which of those before it were lost.
        sent += self.dispatch(&mut packet, header, link, transport);
        self.allowance -= sent as f32;
        sent
    }

    fn dispatch(
        &mut self,
        packet: &mut Packet,
        header: Header,
        link: &mut Link,
        transport: &mut dyn Transport,
    ) -> u64 {
        self.sequence += 1;
        let bytes =
            Header { sequence: self.sequence, ..header }.packet(packet.records.len() as u32, &packet.bits);
        let records = std::mem::take(&mut packet.records);
        packet.records.reserve(records.len());
        self.flights.push_back(Flight { sequence: self.sequence, tick: header.tick, records });
        let is_crowded = self.flights.len() > MOST_FLIGHTS;
        self.flights.pop_front_if(|_| is_crowded).into_iter().for_each(|oldest| self.land(oldest, false));
        packet.bits.clear();
        packet.coder = RecordCoder::default();
        link.send(transport, &bytes, false)
    }
}

#[derive(Default)]
struct Packet {
    bits: Scratch<Writer>,
    coder: RecordCoder,
    records: Records,
}

impl Packet {
    #[inline]
    fn add(&mut self, slot: u32, record: Record, content: Option<(&Rc<State>, &Writer)>) {
        self.coder.write(&mut self.bits, slot, record);
        content.inspect(|(_, bits)| self.bits.append(bits));
        self.records.push((slot, content.map(|(state, _)| state.clone())));
    }
}
