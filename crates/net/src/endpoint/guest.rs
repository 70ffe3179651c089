//! A client's connection.

use std::time::Duration;

use wigeon_core::Scratch;

use super::link::{Link, Message};
use super::receiver::Receiver;
use super::{Game, Traffic};
use crate::NOBODY;
use crate::limits::{ENTITY, PAYLOAD};
use crate::step::{Arrived, Wish};
use crate::transport::{Event, Transport};
use crate::wire::{Controls, Kind, Malformed, Notice, WireCall};

pub(super) struct Guest {
    transport: Box<dyn Transport>,
    /// Once the transport has reached the server.
    link: Option<Link>,
    waited: Duration,
    is_welcome: bool,
    receiver: Receiver,
}

impl Guest {
    pub(super) fn new(transport: Box<dyn Transport>) -> Self {
        Self {
            transport,
            link: None,
            waited: Duration::ZERO,
            is_welcome: false,
            receiver: Receiver::default(),
        }
    }

    pub(super) fn address(&self) -> String {
        self.transport.address()
    }

    /// # Errors
    /// Why the connection has ended, which is empty if the server has closed in good order.
    pub(super) fn receive(
        &mut self,
        game: &Game,
        arrived: &mut Vec<Arrived>,
        traffic: &mut Traffic,
    ) -> Result<(), String> {
        let malformed = |Malformed| "the server sent a malformed packet".to_owned();
        self.link.iter_mut().for_each(|link| link.advance(game.step));
        let (mut messages, mut outcome) = (Scratch::<Vec<_>>::default(), Ok(()));
        self.transport.update(game.step, &mut |event| match (event, &mut self.link) {
            (Event::Opened(key), link) => {
                link.insert(Link::new(key, 2 * ENTITY)).post(&game.hello().to_bytes())
            }
            (Event::Datagram(_, datagram), Some(link)) => {
                traffic.received += datagram.len() as u64;
                match link.receive(datagram) {
                    Ok(mut more) => messages.append(&mut more),
                    Err(error) => outcome = Err(malformed(error)),
                }
            }
            (Event::Datagram(..), None) => {}
            (Event::Closed(_, reason), _) => outcome = Err(reason),
        });
        for message in messages.iter() {
            match (Kind::split(&message.bytes), self.is_welcome) {
                (Ok((Kind::Bye, [])), false) => return Err("the server has closed".into()),
                (Ok((Kind::Bye, reason)), is_welcome) => {
                    let reason: String =
                        String::from_utf8_lossy(reason).chars().filter(|it| !it.is_control()).collect();
                    let is_dropped = is_welcome && !reason.is_empty();
                    return Err(if is_dropped {
                        format!("the server dropped this player: {reason}")
                    } else {
                        reason
                    });
                }
                _ => self.hear(message, arrived).map_err(malformed)?,
            }
        }
        self.waited += game.step;
        match &self.link {
            _ if !self.is_welcome && self.waited > game.timeout() => Err("no server answers there".into()),
            Some(link) if link.silence > game.timeout() => Err("the server stopped answering".into()),
            _ => outcome,
        }
    }

    fn hear(&mut self, message: &Message, arrived: &mut Vec<Arrived>) -> Result<(), Malformed> {
        match Kind::split(&message.bytes)? {
            (Kind::Update, bytes) => arrived.extend(self.receiver.read(bytes)?.map(Arrived::Update)),
            (Kind::Call, bytes) => {
                arrived
                    .push(Arrived::Call { player: NOBODY, call: WireCall::read(bytes, message.reliable)? });
            }
            (Kind::Notice, bytes) => {
                let notice = Notice::read(bytes)?;
                self.is_welcome |= matches!(notice, Notice::Welcome(_));
                self.receiver.note(&notice)?;
                arrived.push(Arrived::Notice(notice));
            }
            _ => return Err(Malformed),
        }
        Ok(())
    }

    pub(super) fn send(
        &mut self,
        wishes: impl Iterator<Item = Wish>,
        traffic: &mut Traffic,
    ) -> Result<(), String> {
        let (Some(link), transport) = (&mut self.link, &mut *self.transport) else { return Ok(()) };
        for wish in wishes.filter(|_| self.is_welcome) {
            match wish {
                Wish::Ready(level) => link.post(&Notice::Ready(level).to_bytes()),
                Wish::Controls(controls) => {
                    traffic.sent += link.send(transport, &packet(&self.receiver, controls), false)
                }
                Wish::Call(_, call) => {
                    let message = call.to_bytes();
                    traffic.count_call(&call.name, &message);
                    traffic.sent += link.send(transport, &message, call.reliable);
                }
                _ => {}
            }
        }
        link.flush(transport).map(|sent| traffic.sent += sent)
    }
}

/// The newest frame always fits beside the writes. Older ones go if there is room.
fn packet(receiver: &Receiver, mut controls: Controls) -> Scratch<Vec<u8>> {
    loop {
        let mut out = Kind::Controls.writer();
        receiver.acks.write(&mut out);
        controls.write(&mut out);
        if out.byte_count() <= PAYLOAD || controls.frames.len() <= 1 {
            return out.to_bytes();
        }
        controls.frames.remove(0);
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        self.link.iter_mut().for_each(|link| link.close(&mut *self.transport, ""));
    }
}
