//! A server's connections: who is let in, what they may send, and what they are sent.

use std::collections::BTreeMap;

use wigeon_core::{Entity, Scratch};
use wigeon_scene::api::ScriptState;

use super::link::{Link, Message};
use super::sampler::Sampler;
use super::viewer::Viewer;
use super::{Game, Traffic};
use crate::limits::{
    BURST_STEPS, CALL, CALL_BYTES_PER_STEP, CALL_BYTES_SAVED, CALLS_PER_STEP, DATAGRAMS_PER_STEP,
};
use crate::step::{Arrived, Names, Net, Wish};
use crate::transport::{Event, PeerKey, Transport};
use crate::wire::{Acks, Controls, Header, Kind, Malformed, Notice, Reader, WireCall};
use crate::{HOST, NOBODY, Networked, PlayerId};

pub(super) struct Host {
    transport: Box<dyn Transport>,
    peers: BTreeMap<PeerKey, Peer>,
    pub(super) sampler: Sampler,
    /// Whether this machine has a player.
    plays: bool,
    last_player: PlayerId,
    /// The players that the clients were last told of.
    roster: Vec<PlayerId>,
    /// 0 until the first step has been taken.
    level: u32,
    /// For the next step: those who have been dropped since the last.
    pub(super) leavers: Vec<Arrived>,
}

struct Peer {
    link: Link,
    /// `NOBODY` until it has said hello.
    player: PlayerId,
    /// The level that it has been told to load, and the one that it has.
    told_level: u32,
    level: u32,
    has_survivors: bool,
    told_forms: usize,
    viewer: Viewer,
    /// That of the latest sample, until it has had its turn to be sent it.
    owed: Option<Header>,
    inbox: Scratch<Vec<Message>>,
    /// How many more it may send.
    datagrams: u32,
    calls: u32,
    call_bytes: usize,
    steps: u32,
    /// Why it is about to be dropped. Empty if it has left by itself.
    end: Option<String>,
}

const MALFORMED: &str = "it sent a malformed or oversized packet";
/// So many clients get an update in the step that samples it. More are spread over the steps until the next.
const UPDATES_AT_ONCE: usize = 16;

impl Peer {
    fn new(key: PeerKey) -> Self {
        /// For a call's name and entity.
        const ROOM: usize = 256;
        Self {
            link: Link::new(key, CALL + ROOM),
            player: NOBODY,
            told_level: 0,
            level: 0,
            has_survivors: false,
            told_forms: 0,
            viewer: Viewer::default(),
            owed: None,
            inbox: Scratch::default(),
            datagrams: DATAGRAMS_PER_STEP * BURST_STEPS,
            calls: CALLS_PER_STEP * BURST_STEPS,
            call_bytes: CALL_BYTES_SAVED,
            steps: 0,
            end: None,
        }
    }

    fn advance(&mut self, game: &Game) {
        self.link.advance(game.step);
        self.steps = self.steps.saturating_add(1);
        self.datagrams = (self.datagrams + DATAGRAMS_PER_STEP).min(DATAGRAMS_PER_STEP * BURST_STEPS);
        self.calls = (self.calls + CALLS_PER_STEP).min(CALLS_PER_STEP * BURST_STEPS);
        self.call_bytes = (self.call_bytes + CALL_BYTES_PER_STEP).min(CALL_BYTES_SAVED);
        let waited = if self.player == NOBODY { game.step * self.steps } else { self.link.silence };
        if waited > game.timeout() {
            self.drop_for("it stopped answering");
        }
    }

    fn drop_for(&mut self, reason: &str) {
        self.end.get_or_insert_with(|| reason.into());
    }

    fn take(&mut self, datagram: &[u8]) {
        match self.datagrams.checked_sub(1) {
            _ if self.end.is_some() => {}
            None => self.drop_for("it sent too many packets"),
            Some(left) => {
                self.datagrams = left;
                match self.link.receive(datagram) {
                    Ok(mut messages) => self.inbox.append(&mut messages),
                    Err(Malformed) => self.drop_for(MALFORMED),
                }
            }
        }
    }

    /// Takes in a message from a player.
    fn hear(&mut self, message: &Message, level: u32, arrived: &mut Vec<Arrived>) -> Result<(), Malformed> {
        let player = self.player;
        match Kind::split(&message.bytes)? {
            (Kind::Controls, bytes) if !message.reliable => {
                let mut bits = Reader::new(bytes);
                let (acks, controls) = (Acks::read(&mut bits)?, Controls::read(&mut bits)?);
                bits.finish()?;
                self.viewer.hear(&acks, level);
                arrived.push(Arrived::Controls { player, controls });
            }
            (Kind::Call, _) if self.calls == 0 => self.drop_for("it made too many calls"),
            (Kind::Call, bytes) if bytes.len() > self.call_bytes => {
                self.drop_for("its calls took too many bytes")
            }
            (Kind::Call, bytes) => {
                (self.calls, self.call_bytes) = (self.calls - 1, self.call_bytes - bytes.len());
                let call = WireCall::read(bytes, message.reliable)?;
                arrived.extend((self.level == level).then_some(Arrived::Call { player, call }));
            }
            (Kind::Notice, bytes) => match Notice::read(bytes)? {
                Notice::Ready(number) if number > self.level && number <= self.told_level => {
                    self.level = number;
                    arrived.extend((number == level).then_some(Arrived::Ready(player)));
                }
                _ => return Err(Malformed),
            },
            _ => return Err(Malformed),
        }
        Ok(())
    }
}

impl Host {
    pub(super) fn new(transport: Box<dyn Transport>, plays: bool) -> Self {
        let (peers, sampler, roster, level, leavers) = Default::default();
        Self {
            transport,
            peers,
            sampler,
            plays,
            last_player: if plays { HOST } else { NOBODY },
            roster,
            level,
            leavers,
        }
    }

    pub(super) fn address(&self) -> String {
        self.transport.address()
    }

    fn players(&self) -> Scratch<Vec<PlayerId>> {
        let guests = self.peers.values().map(|peer| peer.player).filter(|&player| player != NOBODY);
        let mut players: Scratch<Vec<_>> = self.plays.then_some(HOST).into_iter().chain(guests).collect();
        players.sort_unstable();
        players
    }

    pub(super) fn receive(&mut self, game: &Game, arrived: &mut Vec<Arrived>, traffic: &mut Traffic) {
        self.peers.values_mut().for_each(|peer| peer.advance(game));
        self.transport.update(game.step, &mut |event| match event {
            Event::Opened(key) => _ = self.peers.insert(key, Peer::new(key)),
            Event::Datagram(key, datagram) => {
                traffic.received += datagram.len() as u64;
                self.peers.get_mut(&key).into_iter().for_each(|peer| peer.take(datagram));
            }
            Event::Closed(key, reason) => {
                self.peers.get_mut(&key).into_iter().for_each(|peer| peer.drop_for(&reason))
            }
        });

        let mut room = (game.settings.max_players as usize).saturating_sub(self.players().len());
        for peer in self.peers.values_mut() {
            for message in std::mem::take(&mut peer.inbox).iter() {
                match Kind::split(&message.bytes) {
                    _ if peer.end.is_some() => break,
                    Ok((Kind::Bye, _)) => peer.drop_for(""),
                    Ok((Kind::Hello, bytes)) if peer.player == NOBODY => {
                        match game.hello().objection(bytes) {
                            Some(reason) => peer.drop_for(&reason),
                            None if room == 0 => peer.drop_for("the server is full"),
                            None => {
                                (room, self.last_player) = (room - 1, self.last_player + 1);
                                peer.player = self.last_player;
                                peer.link.post(&Notice::Welcome(peer.player).to_bytes());
                                arrived.push(Arrived::Joined(peer.player));
                                log::info!("Player {} has joined", peer.player);
                            }
                        }
                    }
                    _ if peer.player == NOBODY => peer.drop_for(MALFORMED),
                    _ => peer
                        .hear(message, self.level, arrived)
                        .unwrap_or_else(|Malformed| peer.drop_for(MALFORMED)),
                }
            }
        }
        self.drop_ended();
        arrived.append(&mut self.leavers);
    }

    fn drop_ended(&mut self) {
        for (_, mut peer) in self.peers.extract_if(.., |_, peer| peer.end.is_some()) {
            let reason = peer.end.take().unwrap_or_default();
            peer.link.close(&mut *self.transport, &reason);
            match (peer.player, reason.as_str()) {
                (NOBODY, "") => {}
                (NOBODY, _) => log::info!("A client was refused: {reason}"),
                (player, "") => log::info!("Player {player} has left"),
                (player, _) => log::info!("Player {player} was dropped: {reason}"),
            }
            self.leavers.extend((peer.player != NOBODY).then_some(Arrived::Left(peer.player)));
        }
    }

    pub(super) fn send(
        &mut self,
        game: &Game,
        wishes: impl Iterator<Item = Wish>,
        net: &Net,
        names: &Names,
        scripts: &mut dyn ScriptState,
        traffic: &mut Traffic,
    ) {
        let (tick, period) = (net.tick(), game.period());
        if std::mem::replace(&mut self.level, net.level()) != self.level {
            self.sampler.change_level();
        }
        let mut calls = Vec::new();
        for wish in wishes {
            match wish {
                Wish::Push(entity, field) => self.sampler.push(entity, &field),
                Wish::Call(only, call) => calls.push((only, WireCall { tick, ..call })),
                Wish::Kick(player, reason) => {
                    self.peers
                        .values_mut()
                        .filter(|it| it.player == player)
                        .for_each(|it| it.drop_for(&reason));
                }
                _ => {}
            }
        }
        let is_due = tick % period == 0;
        if is_due {
            self.sampler.tally(traffic);
            self.sampler.sample(names, scripts, tick, game.step.as_secs_f64().recip());
        }

        let roster = self.players();
        let has_new_roster = *roster != self.roster;
        self.roster.clone_from(&roster);
        let earned = game.settings.bandwidth as f32 * 1000.0 * game.step.as_secs_f32() * period as f32;
        let transport = &mut *self.transport;
        let owed = self.peers.values().filter(|peer| is_due || peer.owed.is_some()).count();
        let mut turns = owed.div_ceil((period - tick % period) as usize).max(UPDATES_AT_ONCE);
        for peer in self.peers.values_mut() {
            if peer.player != NOBODY {
                if has_new_roster {
                    peer.link.post(&Notice::Players(self.roster.clone()).to_bytes());
                }
                peer.brief(self.level, &self.sampler, names);
                let due: Vec<_> =
                    calls.iter().filter(|(only, call)| peer.is_due(*only, call, &self.sampler)).collect();
                for (_, call) in due {
                    let message = call.to_bytes();
                    traffic.count_call(&call.name, &message);
                    traffic.sent += peer.link.send(transport, &message, call.reliable);
                }
            }
            if is_due && peer.player != NOBODY {
                let (input, waiting) = net.input_progress(peer.player);
                peer.owed = Some(Header { level: self.level, sequence: 0, tick, input, waiting });
            }
            if let Some(header) = peer.owed.take_if(|_| turns > 0).filter(|it| it.level == self.level) {
                turns -= 1;
                let sampler =
                    if peer.level == self.level { &mut self.sampler } else { &mut Sampler::default() };
                traffic.sent +=
                    peer.viewer.update(sampler, (&mut peer.link, transport), peer.player, header, earned);
            }
            match peer.link.flush(transport) {
                Ok(sent) => traffic.sent += sent,
                Err(reason) => peer.drop_for(&reason),
            }
        }
        self.drop_ended();
    }
}

impl Peer {
    /// Tells it of the level, and of the forms that are new to it.
    fn brief(&mut self, level: u32, sampler: &Sampler, names: &Names) {
        if std::mem::replace(&mut self.told_level, level) != level {
            let scene = names.world.scenes().next().and_then(|(_, scene)| scene.path());
            let scene = scene.map(ToString::to_string).unwrap_or_default();
            self.link.post(&Notice::Level { number: level, scene }.to_bytes());
            self.viewer.change_level();
            self.has_survivors = false;
        }
        if self.level == level && !std::mem::replace(&mut self.has_survivors, true) {
            let networked = names.world.read::<Entity>().with::<Networked>().including_disabled();
            let ids = networked.filter_map(|entity| names.placed_id(entity)).map(str::to_owned);
            self.link.post(&Notice::Survivors(ids.collect()).to_bytes());
        }
        for form in sampler.forms().skip(std::mem::replace(&mut self.told_forms, sampler.forms().len())) {
            self.link.post(&Notice::Form(form.clone()).to_bytes());
        }
    }

    /// Whether a call, which may be for one player `only`, goes to this one.
    fn is_due(&self, only: Option<PlayerId>, call: &WireCall, sampler: &Sampler) -> bool {
        let sees = |slot| self.viewer.sees(slot, &sampler.glances[slot], self.player);
        only.map_or_else(|| sampler.slot(call.entity).is_none_or(sees), |player| player == self.player)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.peers.values_mut().for_each(|peer| peer.link.close(&mut *self.transport, ""));
    }
}
