//! Several machines that take their steps in turn.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wigeon::assets::{AssetPath, Memory};
use wigeon::data::parse_toml;
use wigeon::input::InputEvent;
use wigeon::net::transport::{Access, Conditions, MemoryNetwork, Network};
use wigeon::prelude::*;
use wigeon::script::Module;
use wigeon::{Backend, Simulation, TickInput};
use wigeon_net::{Endpoint, NetStatus};

use crate::support::{app_with, cook_scenes};

/// 150 ms there and back, with a tenth lost, and the rest shuffled and doubled.
pub(super) const ROUGH: Conditions = Conditions { delay: 0.06, jitter: 0.03, loss: 0.1, duplication: 0.05 };

pub(super) fn lag(round_trip: f32) -> Conditions {
    Conditions { delay: round_trip / 2.0, ..Conditions::default() }
}

const SETTINGS: &str = "input = { actions = { jump = 'space' }, axes = { move = 'arrows' } }";

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(super) struct Stats {
    #[reflect(replicate)]
    pub(super) health: i32,
    #[reflect(replicate(step = 0.5, smooth))]
    pub(super) heat: f32,
    #[reflect(replicate(rate = 2))]
    pub(super) ticks: u32,
    #[reflect(replicate(on_request))]
    pub(super) score: u32,
    #[reflect(replicate(owner_only))]
    pub(super) secret: String,
    #[reflect(replicate(owner_writes), range = 0.0..=90.0)]
    pub(super) aim: f32,
    #[reflect(replicate)]
    pub(super) target: Entity,
    #[reflect(replicate)]
    pub(super) map: Vec<u32>,
    pub(super) unmarked: u32,
}

/// What a game is made of. Its scenes are lists of entities, and its scripts the middles of modules.
#[derive(Clone)]
pub(super) struct Game {
    pub(super) files: Vec<(&'static str, String)>,
    pub(super) register: fn(&mut App),
    /// Puts in what is neither.
    pub(super) assets: fn(&Memory),
}

impl Game {
    /// The first scene is the start scene.
    pub(super) fn new(files: &[(&'static str, &str)]) -> Self {
        Self {
            files: files.iter().map(|&(name, text)| (name, text.into())).collect(),
            register: |_| {},
            assets: |_| {},
        }
    }

    pub(super) fn app(&self) -> App {
        let content = Memory::new("game");
        (self.assets)(&content);
        let mut app = app_with(&content, Backend::Null);
        app.settings = parse_toml(SETTINGS.as_bytes()).unwrap().read().unwrap();
        app.world.register::<Stats>();
        (self.register)(&mut app);
        let (scripts, scenes): (Vec<_>, Vec<_>) = self
            .files
            .iter()
            .map(|(name, text)| (*name, text.as_str()))
            .partition(|it| it.0.ends_with(".luau"));
        for (name, text) in scripts {
            let path = AssetPath::new(name).unwrap();
            let module = Module::compile(&path, &format!("local It = {{}}\n{text}\nreturn It"));
            content.insert(path, module.unwrap().encode());
        }
        cook_scenes(&app, &content, &scenes);
        app.options.scene = scenes.first().map(|scene| scene.0.into());
        app
    }
}

pub(super) struct Machine {
    pub(super) game: Simulation,
    pub(super) endpoint: Endpoint,
    pub(super) events: Vec<InputEvent>,
    /// The input of each step so far.
    pub(super) inputs: Vec<TickInput>,
    printed: Rc<RefCell<Vec<String>>>,
}

impl Machine {
    pub(super) fn new(mut app: App, network: impl Network + 'static) -> Self {
        let printed = Rc::<RefCell<Vec<String>>>::default();
        let lines = printed.clone();
        app.on_print(move |line| lines.borrow_mut().push(line.replace('\t', " ")));
        let game = Simulation::new(app).unwrap();
        Self {
            endpoint: game.endpoint(Box::new(network)),
            game,
            events: Vec::new(),
            inputs: Vec::new(),
            printed,
        }
    }

    pub(super) fn step(&mut self) {
        let mut input = TickInput::new(self.events.drain(..));
        self.game.receive(&mut self.endpoint, &mut input);
        self.game.step(&input).unwrap();
        self.game.send(&mut self.endpoint);
        self.inputs.push(input);
    }

    /// What scripts have printed since the last call.
    pub(super) fn printed(&self) -> Vec<String> {
        self.printed.take()
    }

    pub(super) fn hold(&mut self, action: &str, strength: f32) {
        self.events.push(InputEvent::Action { player: 0, name: action.into(), strength });
    }

    /// An entity that is there and switched on.
    pub(super) fn find(&self, name: &str) -> Option<Entity> {
        let world = &self.game.world;
        world.depth_first().find(|&entity| world.name(entity) == Some(name) && world.is_active(entity))
    }

    #[track_caller]
    pub(super) fn get<T: Clone + Send + Sync + 'static>(&self, name: &str) -> T {
        self.game.world.get::<T>(self.find(name).expect(name)).unwrap().clone()
    }

    #[track_caller]
    pub(super) fn edit<T: Send + Sync + 'static>(&mut self, name: &str, change: impl FnOnce(&mut T)) {
        let entity = self.find(name).expect(name);
        change(&mut self.game.world.get_mut::<T>(entity).unwrap());
    }

    #[track_caller]
    pub(super) fn position(&self, name: &str) -> Vec3 {
        self.game.world.pose(self.find(name).expect(name)).unwrap().translation()
    }

    /// Each networked entity that is switched on, by name: its parent's name, its place in centimetres,
    /// and its health.
    pub(super) fn summary(&self) -> BTreeMap<String, (Option<String>, [i32; 3], i32)> {
        let world = &self.game.world;
        let name = |entity| world.name(entity).map(str::to_owned);
        let entry = |(entity, transform): (Entity, &Transform)| {
            let place = (transform.position.as_dvec3() * 100.0).round().as_ivec3().to_array();
            let health = world.get::<Stats>(entity).map_or(0, |stats| stats.health);
            (name(entity).unwrap(), (world.parent(entity).and_then(name), place, health))
        };
        world.read::<(Entity, &Transform)>().with::<Networked>().map(entry).collect()
    }
}

/// A host, who is player 1, and its clients.
pub(super) struct Party {
    pub(super) game: Game,
    pub(super) network: MemoryNetwork,
    pub(super) host: Machine,
    pub(super) clients: Vec<Machine>,
}

impl Party {
    pub(super) fn new(game: Game, conditions: Conditions, clients: usize) -> Self {
        Self::seeded(game, conditions, clients, 1)
    }

    pub(super) fn seeded(game: Game, conditions: Conditions, clients: usize, seed: u64) -> Self {
        let network = MemoryNetwork::new(seed, conditions);
        let mut host = Machine::new(game.app(), network.clone());
        host.endpoint.host("", &Access::Open, true).unwrap();
        let mut party = Self { game, network, host, clients: Vec::new() };
        party.run(1);
        (0..clients).for_each(|_| party.join());
        party
    }

    /// Adds a client, and plays until it has the level.
    pub(super) fn join(&mut self) {
        self.add(Machine::new(self.game.app(), self.network.clone()), &Access::Open);
        self.until("the client joins", |party| {
            party.clients.last().unwrap().game.net().status() == NetStatus::Joined
        });
        self.run(90);
    }

    pub(super) fn add(&mut self, mut client: Machine, access: &Access) {
        client.endpoint.join("", access).unwrap();
        self.clients.push(client);
    }

    pub(super) fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            self.host.step();
            self.clients.iter_mut().for_each(Machine::step);
        }
    }

    /// Plays until `is_done`, and gives the steps that took.
    #[track_caller]
    pub(super) fn until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) -> usize {
        let mut steps = 0;
        while !is_done(self) {
            assert!(steps < 1200, "never: {what}");
            self.run(1);
            steps += 1;
        }
        steps
    }

    #[track_caller]
    pub(super) fn assert_converges(&mut self) {
        self.run(120);
        for machine in self.clients.iter().chain([&self.host]) {
            assert_eq!(machine.summary(), self.host.summary());
            assert_eq!(machine.game.error_count(), 0);
        }
    }
}
