//! The part of networking that is outside the step: connections, acknowledgements and deltas.

mod deltas;
mod guest;
mod host;
mod link;
mod receiver;
mod sampler;
mod viewer;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::Duration;

use wigeon_assets::Assets;
use wigeon_assets::kinds::GameSettings;
use wigeon_core::{Error, Result, Scratch};
use wigeon_scene::World;
use wigeon_scene::api::ScriptState;

use self::guest::Guest;
use self::host::Host;
use crate::NetSettings;
use crate::step::{Arrival, Arrived, Net, Wish};
use crate::transport::{Access, Network, Place};
use crate::wire::{Hello, PROTOCOL};

/// What to make an [`Endpoint`] from.
pub struct EndpointDesc<'a> {
    /// What it hosts and joins on.
    pub network: Box<dyn Network>,
    /// The game's.
    pub settings: &'a GameSettings,
    /// The game's scripts and scenes must be the same on every machine.
    pub assets: &'a Assets,
    /// So must its components.
    pub world: &'a World,
}

/// One machine's door to the network. Each step takes what it [receives](Self::receive) as input, and
/// is followed by [`send`](Self::send). Its time is the count of those steps.
pub struct Endpoint {
    network: Box<dyn Network>,
    game: Game,
    side: Side,
    /// For the next step.
    arrived: Vec<Arrived>,
    /// Made between two steps, as by a play test.
    wishes: Vec<Wish>,
    traffic: Traffic,
}

enum Side {
    Offline,
    Host(Box<Host>),
    Guest(Box<Guest>),
}

/// What both sides go by.
struct Game {
    assets: Assets,
    /// Without the hash of the content, which may change while the game runs.
    hello: Hello,
    /// That hash, with the revision of the file system that it is for.
    content: Cell<Option<(u64, u64)>>,
    settings: NetSettings,
    step: Duration,
}

impl Game {
    fn hello(&self) -> Hello {
        let revision = self.assets.vfs().revision();
        let known = self.content.get().filter(|&(hashed, _)| hashed == revision);
        let (_, content) = known.unwrap_or_else(|| (revision, self.hash_content()));
        self.content.set(Some((revision, content)));
        Hello { content, ..self.hello.clone() }
    }

    fn hash_content(&self) -> u64 {
        let mut content = blake3::Hasher::new();
        let all = self.assets.vfs().list().unwrap_or_default();
        for asset in
            all.iter().filter(|it| [".luau", ".scene.json"].iter().any(|end| it.path.as_str().ends_with(end)))
        {
            content.update(asset.path.as_str().as_bytes()).update(&asset.fingerprint.to_le_bytes());
        }
        short(content.finalize())
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs_f32(self.settings.timeout)
    }

    /// The steps from one update to the next.
    fn period(&self) -> u64 {
        (1.0 / (self.step.as_secs_f64() * f64::from(self.settings.send_rate))).round().max(1.0) as u64
    }
}

fn short(hash: blake3::Hash) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|byte| hash.as_bytes()[byte]))
}

/// Running totals for one machine. For a rate, take the difference of two.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// The seconds of steps that it has been online for.
    pub seconds: f64,
    /// The bytes that it has sent, with every header down to IP's.
    pub sent: u64,
    /// The bytes that it has received, without the transport's headers.
    pub received: u64,
    /// The states of entities that a server has sent, to all its clients together.
    pub records: u64,
    /// What of `sent` went to each field, such as `Transform.position` or a script's `health`, and to
    /// each call, such as `fire()`. A client has only calls.
    pub fields: BTreeMap<String, FieldTraffic>,
}

/// What one field has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FieldTraffic {
    /// In bits, since most changes take a few.
    pub bits: u64,
    /// How many times a change was sent to a client.
    pub changes: u64,
}

impl AddAssign for FieldTraffic {
    fn add_assign(&mut self, more: Self) {
        (self.bits, self.changes) = (self.bits + more.bits, self.changes + more.changes);
    }
}

impl Traffic {
    fn count(&mut self, name: &str, more: FieldTraffic) {
        match self.fields.get_mut(name) {
            Some(so_far) => *so_far += more,
            None => _ = self.fields.insert(name.into(), more),
        }
    }

    fn count_call(&mut self, name: &str, message: &[u8]) {
        self.count(&format!("{name}()"), FieldTraffic { bits: 8 * message.len() as u64, changes: 1 });
    }
}

impl Endpoint {
    /// One that is offline.
    pub fn new(EndpointDesc { network, settings, assets, world }: EndpointDesc) -> Self {
        let actions: Vec<_> =
            settings.input.bindings().actions.into_iter().map(|action| action.name).collect();
        let hello = Hello {
            protocol: PROTOCOL,
            game: settings.name.clone(),
            version: settings.net.version.clone(),
            engine: env!("CARGO_PKG_VERSION").into(),
            components: world.registry().fingerprint(),
            settings: short(blake3::hash(format!("{} {}", settings.tick_rate, actions.join(" ")).as_bytes())),
            content: 0,
        };
        let step = Duration::from_secs(1) / settings.tick_rate.max(1);
        let game = Game {
            assets: assets.clone(),
            hello,
            content: Cell::default(),
            settings: settings.net.clone(),
            step,
        };
        Self {
            network,
            game,
            side: Side::Offline,
            arrived: Vec::new(),
            wishes: Vec::new(),
            traffic: Traffic::default(),
        }
    }

    /// Becomes a server from the next step on. Unless it `plays`, it has no player of its own.
    ///
    /// # Errors
    /// If it cannot listen there. It is offline then.
    pub fn host(&mut self, address: &str, access: &Access, plays: bool) -> Result {
        /// Lets those who are too many get far enough to be told so.
        const SPARE_PEERS: usize = 32;
        self.leave();
        let (place, peers) =
            (Place { address, port: self.game.settings.port, access }, self.game.settings.max_players);
        let transport = self.network.listen(place, peers as usize + SPARE_PEERS)?;
        self.arrived.push(Arrived::Hosting { address: transport.address(), plays });
        self.side = Side::Host(Box::new(Host::new(transport, plays)));
        Ok(())
    }

    /// Begins to join a server. How that goes arrives in later steps.
    ///
    /// # Errors
    /// If the address or the token makes no sense. It is offline then.
    pub fn join(&mut self, address: &str, access: &Access) -> Result {
        self.leave();
        let transport = self.network.connect(Place { address, port: self.game.settings.port, access })?;
        self.arrived.push(Arrived::Joining(transport.address()));
        self.side = Side::Guest(Box::new(Guest::new(transport)));
        Ok(())
    }

    /// Says goodbye to every peer, and goes offline. So does dropping it.
    pub fn leave(&mut self) {
        if self.is_online() {
            self.end(String::new());
        }
    }

    fn end(&mut self, reason: String) {
        self.side = Side::Offline;
        self.arrived.push(Arrived::Ended(reason));
    }

    /// Whether it hosts, has joined, or is joining.
    pub fn is_online(&self) -> bool {
        !matches!(self.side, Side::Offline)
    }

    /// Whether other machines are waiting on this one by the wall clock.
    pub fn needs_real_time(&self) -> bool {
        self.is_online() && self.network.is_real()
    }

    /// Where it listens, or the server that it has joined.
    pub fn address(&self) -> Option<String> {
        match &self.side {
            Side::Offline => None,
            Side::Host(host) => Some(host.address()),
            Side::Guest(guest) => Some(guest.address()),
        }
    }

    /// What it has sent and received.
    pub fn traffic(&self) -> &Traffic {
        &self.traffic
    }

    /// Makes a server look at its scripts' marks again.
    pub fn scripts_have_reloaded(&mut self) {
        if let Side::Host(host) = &mut self.side {
            host.sampler.forget_marks();
        }
    }

    /// Lets a step's time pass, and adds what has arrived for that step to `arrivals`.
    pub fn receive(&mut self, net: &mut Net, arrivals: &mut Vec<Arrival>) {
        self.wishes.extend(net.take_wishes());
        if let Some(address) = self.network.poll() {
            self.grant(Wish::Join(address, Access::Open));
        }
        let Self { game, arrived, traffic, .. } = self;
        match &mut self.side {
            Side::Offline => {}
            Side::Host(host) => host.receive(game, arrived, traffic),
            Side::Guest(guest) => {
                guest.receive(game, arrived, traffic).unwrap_or_else(|reason| self.end(reason))
            }
        }
        arrivals.extend(self.arrived.drain(..).map(Arrival));
    }

    /// Does what the step has asked for, and sends what it has changed. Gives the errors in the game's
    /// marks and values that it has come upon, each once.
    pub fn send(&mut self, net: &mut Net, world: &World, scripts: &mut dyn ScriptState) -> Vec<Error> {
        let mut wishes: Scratch<Vec<_>> = self.wishes.drain(..).chain(net.take_wishes()).collect();
        // Goodbyes come last of all.
        let moves: Vec<_> = wishes.extract_if(.., |wish| wish.changes_side()).collect();
        let (mut errors, wishes) = (Vec::new(), wishes.drain(..));
        let Self { game, traffic, arrived, .. } = self;
        match &mut self.side {
            Side::Offline => {}
            Side::Host(host) => {
                host.send(game, wishes, net, &net.names(world, &game.assets), scripts, traffic);
                arrived.append(&mut host.leavers);
                errors = host.sampler.take_errors();
            }
            Side::Guest(guest) => guest.send(wishes, traffic).unwrap_or_else(|reason| self.end(reason)),
        }
        self.traffic.seconds += if self.is_online() { self.game.step.as_secs_f64() } else { 0.0 };
        moves.into_iter().for_each(|wish| self.grant(wish));
        errors
    }

    fn grant(&mut self, wish: Wish) {
        let outcome = match wish {
            Wish::Host(address, access) => self.host(&address, &access, true),
            Wish::Join(address, access) => self.join(&address, &access),
            Wish::Invite => return self.network.invite(),
            _ => return self.leave(),
        };
        outcome.unwrap_or_else(|error| self.end(error.to_string()));
    }
}
