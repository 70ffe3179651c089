//! A small game: a world, its scripts, and assets in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wigeon_assets::kinds::{Blob, Data};
use wigeon_assets::{AssetPath, Assets, Handle, Memory, Vfs};
use wigeon_core::data::{Value, parse_json};
use wigeon_core::math::{Rng, Vec2};
use wigeon_core::{Color, Entity, Error, Reflect, Result};
use wigeon_scene::api::{Api, Events, Host, Time};
use wigeon_scene::{Files, Library, Scene, Transform, World};
use wigeon_script::{Module, Scripts};

/// A component that scripts know only through reflection.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Boat {
    /// How hurt it is.
    #[reflect(range = 0..=9, former = "harm")]
    pub(crate) damage: u8,
    #[reflect(range = 0.0.., unit = "m/s")]
    pub(crate) speed: f32,
    pub(crate) label: String,
    pub(crate) size: Vec2,
    pub(crate) color: Color,
    pub(crate) flag: Handle<Blob>,
    pub(crate) tows: Entity,
    pub(crate) hull: Hull,
    pub(crate) route: Vec<Vec2>,
    pub(crate) cargo: BTreeMap<String, u32>,
    pub(crate) anchor: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) enum Hull {
    #[default]
    Raft,
    Round {
        #[reflect(positive, default = 1.0)]
        radius: f32,
    },
}

/// Something ran into the boat.
#[derive(Clone, Debug, Default, Reflect)]
pub(crate) struct Bump {
    pub(crate) other: Entity,
    pub(crate) speed: f32,
}

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) scripts: Scripts,
    pub(crate) assets: Assets,
    pub(crate) api: Api,
    pub(crate) time: Time,
    pub(crate) rng: Rng,
    pub(crate) events: Events,
    pub(crate) memory: Memory,
    printed: Rc<RefCell<Vec<String>>>,
}

pub(crate) struct Snapshot {
    world: Vec<u8>,
    pub(crate) scripts: Vec<u8>,
    time: Time,
    rng: Rng,
}

struct NoPrefabs;

impl Files for NoPrefabs {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        Err(Error::new("no such file").in_file(path))
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Ok(path.clone())
    }
}

/// A scene of these entities.
pub(crate) fn scene(entities: &str) -> String {
    format!("{{ format: 1, entities: [{entities}] }}")
}

/// A script called `Duck` with these methods.
pub(crate) fn duck(body: &str) -> String {
    format!("local Duck = {{}} {body}\nreturn Duck")
}

/// An entity with the script `<source>.luau`, followed by a comma.
pub(crate) fn named(id: &str, source: &str) -> String {
    format!("{{ id: '{id}', components: {{ Script: {{ source: '{source}.luau' }} }} }},")
}

pub(crate) const DUCK: &str = "{ id: 'duck', components: { Boat: {}, Script: { source: 'duck.luau' } } }";

impl Game {
    /// With these files, and no entities.
    pub(crate) fn empty(files: &[(&str, &str)]) -> Self {
        let (mut world, assets, mut api) = (World::new(), Assets::default(), Api::default());
        let memory = Memory::new("test");
        assets.vfs().mount(memory.clone(), Vfs::GAME);
        assets.register::<Scene>();
        wigeon_script::register(world.register::<Boat>(), &assets, &mut api);
        api.library("harbour", "For tests.")
            .event::<Bump>("bumped")
            .function("harbour.echo(value)", "Gives it back.", |_: &mut Host, value: Value| Ok(value))
            .function("harbour.build(boat)", "Fills a boat in.", |_: &mut Host, boat: Boat| Ok(boat))
            .function("harbour.sink()", "Panics.", |_: &mut Host| -> Result { panic!("a bug in Rust") })
            .function("harbour.wait()", "Suspends a test.", |host: &mut Host| {
                host.suspend = true;
                Ok(())
            });
        let (mut scripts, printed) =
            (Scripts::new(&api, world.registry(), &assets), Rc::<RefCell<Vec<_>>>::default());
        let lines = printed.clone();
        scripts.on_print(move |line| lines.borrow_mut().push(line.replace('\t', " ")));
        let (time, rng, events) = (Time::default(), Rng::new(1), Events::default());
        let game = Self { world, scripts, assets, api, time, rng, events, memory, printed };
        files.iter().for_each(|(path, text)| game.write(path, text));
        game
    }

    /// With these entities as its scene.
    pub(crate) fn new(entities: &str, files: &[(&str, &str)]) -> Self {
        let mut game = Self::empty(files);
        game.write("main.scene.json", &scene(entities));
        game.world.add_scene(&game.assets, &game.assets.load("main.scene.json").unwrap()).unwrap();
        game
    }

    /// With one entity, whose script has these methods.
    pub(crate) fn with_duck(body: &str) -> Self {
        Self::new(DUCK, &[("duck.luau", &duck(body))])
    }

    /// After one step, in which `start` ran `code`.
    pub(crate) fn after(code: &str) -> Self {
        let mut game = Self::with_duck(&format!("function Duck:start() {code} end"));
        game.step(1);
        game
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = AssetPath::new(path).unwrap();
        let cooked = match path.as_str().split_once('.').unwrap().1 {
            "luau" => Module::compile(&path, text).unwrap().encode(),
            "json" => Data { value: parse_json(text.as_bytes()).unwrap().value }.encode(),
            _ => {
                let (cooked, findings) =
                    Library::new(self.world.registry(), NoPrefabs).cook(path.as_str(), text.as_bytes());
                cooked.unwrap_or_else(|| panic!("{findings:?}"))
            }
        };
        self.memory.insert(path, cooked);
    }

    /// Saves a file, and returns whether scripts were reloaded.
    pub(crate) fn edit(&mut self, path: &str, text: &str) -> bool {
        self.write(path, text);
        self.assets.update();
        self.assets.wait_for_all();
        self.world.reload_scenes(&self.assets);
        self.scripts.reload(&self.world)
    }

    pub(crate) fn in_step<T>(&mut self, run: impl FnOnce(&mut Scripts, &mut Host) -> T) -> T {
        let host = Host::stepping(&mut self.world, &self.assets);
        run(
            &mut self.scripts,
            &mut host.lend_mut(&mut self.time).lend_mut(&mut self.rng).lend_mut(&mut self.events),
        )
    }

    pub(crate) fn step(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.world.begin_step();
            self.in_step(|scripts, host| {
                scripts.update(host);
                scripts.late_update(host);
            });
            self.time.advance();
        }
        self
    }

    pub(crate) fn draw(&mut self) -> &mut Self {
        self.scripts.draw(&mut Host::drawing(&self.world, &self.assets).lend(&self.time), 0.25);
        self
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let (mut world, mut scripts) = (Vec::new(), Vec::new());
        self.world.capture(&mut world).unwrap();
        self.scripts.capture(&self.world, &mut scripts);
        Snapshot { world, scripts, time: self.time.clone(), rng: self.rng.clone() }
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> &mut Self {
        self.world.restore(&mut &*snapshot.world, &self.assets).unwrap();
        self.scripts.restore(&self.world, &snapshot.scripts).unwrap();
        (self.time, self.rng) = (snapshot.time.clone(), snapshot.rng.clone());
        self
    }

    /// What has been printed since the last call, with `|` between lines. There must be no errors.
    #[track_caller]
    pub(crate) fn printed(&self) -> String {
        assert_eq!(self.scripts.screen_text(), "");
        self.printed_anyway()
    }

    pub(crate) fn printed_anyway(&self) -> String {
        self.printed.take().join("|")
    }

    pub(crate) fn error(&self) -> &str {
        self.scripts.screen_text()
    }

    pub(crate) fn entity(&self, name: &str) -> Entity {
        self.world.find(name).unwrap()
    }

    pub(crate) fn boat(&self) -> &Boat {
        self.world.get(self.entity("duck")).unwrap()
    }

    pub(crate) fn transform(&self, name: &str) -> Transform {
        *self.world.get(self.entity(name)).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in `{text}`");
}
