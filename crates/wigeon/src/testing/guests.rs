//! The other machines of a play test, which join its game over a network in memory.

use wigeon_core::data::Value;
use wigeon_core::input::InputEvent;
use wigeon_core::reflect::{Links, NoLinks, View, to_value};
use wigeon_core::{Entity, Error, Result};
use wigeon_net::transport::{Access, Conditions, MemoryNetwork};
use wigeon_net::{HOST, Net, NetStatus, PlayerId};
use wigeon_scene::api::{Api, Host, ScriptState};

use super::Stage;
use super::api::{Director, Order, director, order};
use crate::App;
use crate::session::Session;

/// A client that has not got in after so many steps never will.
const MOST_STEPS_TO_JOIN: usize = 3600;

pub(super) struct Guest {
    player: PlayerId,
    pub(super) session: Session,
    /// Like the director's. While the test plays as this guest, the two have changed places.
    pub(super) events: Vec<InputEvent>,
    pub(super) releases: Vec<InputEvent>,
}

pub(super) struct Party {
    pub(super) network: MemoryNetwork,
    pub(super) guests: Vec<Guest>,
    /// The guest that the test plays as, if any.
    acting: Option<usize>,
}

impl Default for Party {
    fn default() -> Self {
        Self { network: MemoryNetwork::new(0, Conditions::default()), guests: Vec::new(), acting: None }
    }
}

impl Party {
    fn find(&self, player: PlayerId) -> Result<usize> {
        let unknown =
            || Error::new(format_args!("player {player} has not joined")).with_fix("call `test.join` first");
        self.guests.iter().position(|guest| guest.player == player).ok_or_else(unknown)
    }
}

impl Director {
    /// Gives the guest that it played as before.
    pub(super) fn play_as(&mut self, guest: Option<usize>) -> Option<usize> {
        let before = std::mem::replace(&mut self.party.acting, guest);
        for at in [before, guest].into_iter().flatten() {
            std::mem::swap(&mut self.events, &mut self.party.guests[at].events);
            std::mem::swap(&mut self.releases, &mut self.party.guests[at].releases);
        }
        before
    }
}

impl Stage<'_> {
    /// Puts the machine that the test plays as in the host's place, or back again.
    pub(super) fn change_places(&mut self) {
        let Party { guests, acting, .. } = &mut self.director.party;
        acting.iter().for_each(|&at| std::mem::swap(&mut self.session, &mut guests[at].session));
    }

    /// Which machine that is.
    pub(super) fn acting(&self) -> PlayerId {
        self.director.party.acting.map_or(HOST, |at| self.director.party.guests[at].player)
    }

    pub(super) fn join(&mut self, app: App) -> Result {
        let endpoint = &mut self.session.connection.endpoint;
        if !endpoint.is_online() {
            endpoint.host("", &Access::Open, true)?;
        }
        let mut session = Session::new(app, None)?;
        session.connection.endpoint.join("", &Access::Open)?;
        let events = vec![InputEvent::Resized { size: self.size.as_vec2(), scale: 1.0 }];
        let guest = Guest { player: 0, session, events, releases: Vec::new() };
        self.director.party.guests.push(guest);
        let at = self.director.party.guests.len() - 1;
        for _ in 0..MOST_STEPS_TO_JOIN {
            self.step()?;
            let Guest { player, session, .. } = &mut self.director.party.guests[at];
            let net = session.simulation.net();
            *player = net.player().unwrap_or_default();
            if net.status() == NetStatus::Joined && self.session.simulation.net().is_in_scene(*player) {
                return Ok(());
            } else if let Some(reason) = net.reason() {
                return Err(Error::new(reason).about("the player could not join"));
            }
        }
        Err(Error::new("the player could not join").with_fix("see whether `test.lag` loses every packet"))
    }
}

pub(super) fn register(api: &mut Api) {
    api.function(
        "test.join()",
        "Starts a client, and takes steps until it is in the game. This machine hosts, as player 1, so the \
         first is player 2.",
        |host: &mut Host| order(host, Order::Join),
    )
    .function("test.leave(player)", "Ends a client.", |host: &mut Host, player: PlayerId| {
        let director = director(host)?;
        director.play_as(None);
        director.party.find(player).map(|at| _ = director.party.guests.remove(at))
    })
    .function(
        "test.lag(seconds, loss)",
        "Gives the network this round trip, and loses this share of its packets.",
        |host: &mut Host, seconds: f32, loss: Option<f32>| {
            let conditions = Conditions { delay: seconds / 2.0, loss: loss.unwrap_or(0.0), ..Conditions::default() };
            director(host).map(|director| director.party.network.set_conditions(conditions))
        },
    )
    .function(
        "test.play_as(player)",
        "From now on, input, clicks and screenshots are those of this player's machine. `world` stays the host's.",
        |host: &mut Host, player: PlayerId| {
            let director = director(host)?;
            (player != HOST).then(|| director.party.find(player)).transpose().map(|guest| _ = director.play_as(guest))
        },
    )
    .function(
        "test.seen(player, entity, field)",
        "What a client has for one of the host's entities: a script's field, or one such as \
         `Transform.position`. Nil if it does not have the entity.",
        seen,
    );
}

fn seen(host: &mut Host, player: PlayerId, entity: Entity, field: String) -> Result<Value> {
    let name = host.get::<Net>()?.names(host.world()?, host.assets).entity_id(entity).unwrap_or_default();
    let party = &mut director(host)?.party;
    let at = party.find(player)?;
    let client = &mut party.guests[at].session.simulation;
    let twin = client.net().names(&client.world, &client.assets).entity(&name)?;
    if !client.world.is_active(twin) {
        return Ok(Value::Null);
    } else if !field.contains('.') {
        let mut fields = client.scripts.fields(twin).into_iter();
        return Ok(fields.find(|(_, name, _)| *name == field).map(|(.., value)| value).unwrap_or_default());
    }
    let value = client.world.field(twin, &field.parse()?)?;
    Ok(match (value.view(), to_value(value, &NoLinks)) {
        (View::Vector([_, _, _]) | View::Rotation(_), numbers) => Value::map([("$vector", numbers)]),
        (_, data) => data,
    })
}
