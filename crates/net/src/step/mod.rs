//! The part of networking that is inside the step. It is plain state, and knows no socket or clock.
//!
//! A step calls, in this order: [`Net::hear`], [`Net::roll_back`], [`Net::begin_step`],
//! [`Net::take_input`], the game's own code with [`Net::take_news`], and [`Net::end_step`].

mod api;
mod arrival;
mod calls;
mod client;
mod names;
mod players;
mod prediction;
mod questions;
mod replica;
mod server;
mod spawning;

use std::collections::BTreeSet;

use wigeon_assets::Assets;
use wigeon_core::data::Value;
use wigeon_core::input::Input;
use wigeon_core::{Entity, Error, Reflect};
use wigeon_scene::World;
use wigeon_scene::api::{ScriptState, Time};

pub use self::api::register_api;
pub use self::arrival::Arrival;
pub(crate) use self::arrival::{Arrived, Change, Report, Update, Wish};
pub use self::calls::{Call, RemoteCall};
use self::client::Client;
pub(crate) use self::names::Directory;
pub use self::names::Names;
use self::players::{Player, unbound};
pub use self::prediction::CatchUp;
pub use self::questions::{HostOptions, JoinOptions};
use crate::fields::Spot;
use crate::wire::{FieldForm, Holder, Notice, WireCall};
use crate::{HOST, NOBODY, NetSettings, PlayerId};

/// What networking works on in a step.
pub struct Stage<'a> {
    /// The entities.
    pub world: &'a mut World,
    /// Loads the prefabs that arrive.
    pub assets: &'a Assets,
    /// Has the scripts' fields.
    pub scripts: &'a mut dyn ScriptState,
    /// The `[net]` table.
    pub settings: &'a NetSettings,
    /// That of this step.
    pub time: &'a Time,
}

/// Where a machine stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum NetStatus {
    /// It plays alone, as its own server.
    #[default]
    Offline,
    /// It is a server that others can join.
    Hosting,
    /// It is a client that waits for a server's answer, or loads that server's scene.
    Joining,
    /// It is a client in the server's scene.
    Joined,
    /// It was a client. The scene stands as it was last sent, until the game changes it.
    Disconnected,
}

/// Something for the game to react to in this step.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    /// At the server: a player is in the scene. It comes again for each player in each new scene.
    Joined(PlayerId),
    /// At the server: a player has gone who had been in a scene, though maybe not yet in this one.
    Left(PlayerId),
    /// Hosting or joining has ended or failed, for this reason. It is empty if all was in good order.
    Disconnected(String),
    /// Another machine has changed a field.
    Changed(Changed),
    /// Another machine has made a call.
    Call(Call),
}

/// A field that has been given another value. Those of a transform are not reported.
#[derive(Clone, Debug, PartialEq)]
pub struct Changed {
    /// Whose field.
    pub entity: Entity,
    /// If a script has it, that script's place in the entity's list.
    pub script: Option<usize>,
    /// Such as `Health.points`, or for a script's just `health`.
    pub field: String,
    /// What it held, with entities named by their bits.
    pub old: Value,
}

/// One machine's part in a game: who plays, what they do, and on a client what the server has sent.
#[derive(Reflect)]
pub struct Net {
    status: NetStatus,
    /// `NOBODY` on a dedicated server, and on a client until it is welcome.
    me: PlayerId,
    roster: Vec<PlayerId>,
    address: String,
    reason: String,
    /// Those whose input this machine has.
    players: Vec<Player>,
    /// Stands in for the input of the rest.
    idle: Input,
    directory: Directory,
    /// How many scenes have started, and how many steps.
    level: u32,
    tick: u64,
    /// The server's time, in steps, and the length of one.
    clock: f64,
    step_seconds: f32,
    client: Option<Client>,
    #[reflect(skip)]
    passing: Passing,
    /// The pushed fields that were reported as unknown.
    #[reflect(skip)]
    misspelt: BTreeSet<String>,
}

/// What lasts no longer than a step.
#[derive(Default)]
struct Passing {
    wishes: Vec<Wish>,
    news: Vec<News>,
    errors: Vec<Error>,
    calls: Vec<(PlayerId, WireCall)>,
    pushes: Vec<(Entity, String)>,
    /// Players who have gone before the game was told of them.
    unannounced: Vec<PlayerId>,
    has_begun_hosting: bool,
    caller: PlayerId,
    is_catching_up: bool,
}

impl Default for Net {
    fn default() -> Self {
        Self {
            status: NetStatus::Offline,
            me: HOST,
            roster: vec![HOST],
            address: String::new(),
            reason: String::new(),
            players: Vec::new(),
            idle: Input::default(),
            directory: Directory::default(),
            level: 0,
            tick: 0,
            clock: 0.0,
            step_seconds: 0.0,
            client: None,
            passing: Passing::default(),
            misspelt: BTreeSet::new(),
        }
    }
}

impl Net {
    /// Takes in what has arrived for this step, before any scene starts in it.
    #[doc(hidden)]
    pub fn hear(&mut self, arrivals: &[Arrival], settings: &NetSettings, time: &Time) {
        // In a replay nobody has taken them.
        self.passing.wishes.clear();
        (self.tick, self.step_seconds) = (time.count + 1, time.step);
        self.client.iter_mut().for_each(|client| client.advance(settings, time));
        for Arrival(arrived) in arrivals {
            match (arrived, &mut self.client) {
                (Arrived::Hosting { address, plays }, _) => {
                    self.begin(NetStatus::Hosting, if *plays { HOST } else { NOBODY }, address.clone());
                    (self.client, self.passing.has_begun_hosting) = (None, true);
                }
                (Arrived::Joining(address), _) => {
                    self.begin(NetStatus::Joining, NOBODY, address.clone());
                    self.client = Some(Client::after(self.client.as_ref()));
                }
                (Arrived::Ended(reason), _) => self.end(reason.clone()),
                (&Arrived::Notice(Notice::Welcome(me)), _) => {
                    (self.me, self.players) = (me, vec![Player::new(me, &self.idle)]);
                }
                (Arrived::Notice(Notice::Players(roster)), _) => self.roster.clone_from(roster),
                (Arrived::Notice(notice), Some(client)) => client.note(notice.clone()),
                (Arrived::Update(update), Some(client)) => client.receive(update, self.me, time),
                (Arrived::Call { call, .. }, Some(client)) => client.hold(call.clone()),
                (Arrived::Call { player, call }, None) => self.passing.calls.push((*player, call.clone())),
                (&Arrived::Joined(player), None) => {
                    self.roster.push(player);
                    self.players.push(Player::new(player, &self.idle));
                }
                (&Arrived::Ready(player), None) => {
                    self.players.iter_mut().filter(|it| it.id == player).for_each(|it| it.level = self.level);
                    self.passing.news.push(News::Joined(player));
                }
                (Arrived::Controls { player, controls }, None) => {
                    if let Some(player) = self.players.iter_mut().find(|it| it.id == *player) {
                        player.hear(controls);
                    }
                }
                (&Arrived::Left(player), None) => self.remove(player),
                _ => {}
            }
        }
        self.clock = self.client.as_ref().map_or(time.count as f64, Client::server_tick);
    }

    fn begin(&mut self, status: NetStatus, me: PlayerId, address: String) {
        (self.status, self.me, self.address) = (status, me, address);
        self.roster = Vec::from_iter((me != NOBODY).then_some(me));
        self.players = self.roster.iter().map(|&player| Player::new(player, &self.idle)).collect();
        self.reason.clear();
    }

    fn remove(&mut self, player: PlayerId) {
        self.roster.retain(|&other| other != player);
        match self.players.extract_if(.., |other| other.id == player).any(|gone| gone.level > 0) {
            true => self.passing.news.push(News::Left(player)),
            false => self.passing.unannounced.push(player),
        }
    }

    fn end(&mut self, reason: String) {
        if self.status == NetStatus::Hosting {
            let me = self.me;
            self.roster.clone().into_iter().filter(|&it| it != me).for_each(|guest| self.remove(guest));
        }
        match self.client.as_ref().is_some_and(Client::has_taken_over) {
            true => self.status = NetStatus::Disconnected,
            false => self.go_offline(),
        }
        self.reason.clone_from(&reason);
        self.passing.news.push(News::Disconnected(reason));
    }

    fn go_offline(&mut self) {
        let reason = std::mem::take(&mut self.reason);
        self.begin(NetStatus::Offline, HOST, String::new());
        (self.client, self.directory, self.reason) = (None, Directory::default(), reason);
    }

    /// The scene that the server is in, until this client has it in place.
    #[doc(hidden)]
    pub fn wanted_scene(&self) -> Option<&str> {
        self.client.as_ref().filter(|_| self.follows_server())?.wanted_scene()
    }

    /// Whether a server decides which scene this machine is in.
    #[doc(hidden)]
    pub fn follows_server(&self) -> bool {
        matches!(self.status, NetStatus::Joining | NetStatus::Joined)
    }

    /// Brings the world in line with what has arrived. `scene_starts` says that this is a scene's first step.
    #[doc(hidden)]
    pub fn begin_step(&mut self, stage: &mut Stage, scene_starts: bool) {
        if scene_starts {
            self.start_scene(stage.world);
        } else if self.passing.has_begun_hosting {
            self.directory = Directory::new(stage.world, false);
        }
        self.passing.has_begun_hosting = false;
        while let Some(player) = self.passing.unannounced.pop() {
            self.clear_up_after(player, stage.world);
        }
        match &mut self.client {
            Some(client) => {
                let is_connected = self.status != NetStatus::Disconnected;
                client.play(stage, &mut self.directory, self.me, is_connected, &mut self.passing);
                if is_connected {
                    self.status = if client.is_in_level() { NetStatus::Joined } else { NetStatus::Joining };
                }
            }
            None if self.status == NetStatus::Hosting => self.serve(stage),
            None => {}
        }
    }

    fn start_scene(&mut self, world: &mut World) {
        self.level += 1;
        // Their copies on the server, if they are still there, will be sent again.
        self.directory.twins.iter().flatten().for_each(|twin| _ = world.despawn(twin.entity));
        if self.status == NetStatus::Disconnected {
            self.go_offline();
        }
        if self.status != NetStatus::Offline {
            self.directory = Directory::new(world, self.client.is_some());
        }
        match &mut self.client {
            Some(client) => client.start_scene(world),
            None => {
                // Those who had just got into the last scene have this one to load now.
                self.passing.news.retain(|news| !matches!(news, News::Joined(_)));
                self.passing.news.extend((self.me != NOBODY).then_some(News::Joined(self.me)));
            }
        }
    }

    /// Takes what this machine's player does in this step, once the menus have had their share.
    #[doc(hidden)]
    pub fn take_input(&mut self, input: &Input) {
        if self.status == NetStatus::Offline {
            return;
        }
        let [known, now] =
            [&self.idle, input].map(|it| it.bindings().actions.iter().map(|action| &action.name));
        if !known.eq(now) {
            let inputs = self.players.iter_mut().map(|player| &mut player.input).chain([&mut self.idle]);
            inputs.for_each(|other| other.set_bindings(unbound(input.bindings())));
        }
        if let Some(me) = self.players.iter_mut().find(|player| player.id == self.me) {
            let frame = Player::frame_of(input);
            self.client.iter_mut().for_each(|client| client.note_input(frame.clone()));
            me.play(frame);
        }
    }

    /// What the game has yet to react to.
    #[doc(hidden)]
    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.passing.news)
    }

    /// Comes after the game's own code, and before cameras follow. Gives the errors of this step.
    #[doc(hidden)]
    pub fn end_step(&mut self, stage: &mut Stage) -> Vec<Error> {
        if let Some(client) = &mut self.client {
            let is_connected = self.status != NetStatus::Disconnected;
            client.end_step(stage, &mut self.directory, self.me, is_connected, &mut self.passing);
        }
        self.check_pushes(stage);
        std::mem::take(&mut self.passing.errors)
    }

    pub(crate) fn take_wishes(&mut self) -> impl Iterator<Item = Wish> {
        self.passing.wishes.drain(..)
    }

    pub(crate) fn level(&self) -> u32 {
        self.level
    }

    pub(crate) fn tick(&self) -> u64 {
        self.tick
    }

    /// The player's step that was taken last, and how many more are waiting.
    pub(crate) fn input_progress(&self, player: PlayerId) -> (u64, u32) {
        self.players.iter().find(|it| it.id == player).map_or((0, 0), |it| (it.taken, it.queue.len() as u32))
    }
}

/// Runs `write`, and makes news of it if that has changed the field.
fn reporting<T>(
    spot: Spot,
    stage: &mut Stage,
    news: &mut Vec<News>,
    write: impl FnOnce(&mut Stage) -> T,
) -> T {
    let old = is_reported(spot.form).then(|| spot.value(stage));
    let outcome = write(stage);
    news.extend(old.and_then(|old| change_of(spot, stage, old)));
    outcome
}

fn is_reported(field: &FieldForm) -> bool {
    !field.is_of("Transform") && !field.mark.for_prediction
}

fn change_of(spot: Spot, stage: &mut Stage, old: Value) -> Option<News> {
    let script = if let Holder::Script(script) = spot.form.holder { Some(script) } else { None };
    (spot.value(stage) != old).then(|| {
        News::Changed(Changed { entity: spot.entity, script, field: spot.form.label().to_string(), old })
    })
}
