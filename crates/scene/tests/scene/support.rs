//! Some components, and a project in memory.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use wigeon_assets::kinds::Blob;
use wigeon_assets::{AssetPath, Assets, Handle, Memory, Vfs};
use wigeon_core::data::{Value, parse_json};
use wigeon_core::math::Vec2;
use wigeon_core::{Color, Error, Reflect, Result};
use wigeon_scene::{Document, Edit, Entity, Files, Library, Registry, Scene, World};
pub(crate) use wigeon_testing::assert_says;

use crate::several::Habits;

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(former = "Picture")]
pub(crate) struct Sprite {
    pub(crate) texture: Handle<Blob>,
    #[reflect(former = "tint")]
    pub(crate) color: Color,
    #[reflect(range = -9..=9)]
    pub(crate) layer: i32,
    pub(crate) caption: String,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Collider {
    pub(crate) shape: Shape,
    pub(crate) surface: Surface,
    pub(crate) points: Vec<Vec2>,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) enum Shape {
    #[default]
    Point,
    Circle {
        radius: f32,
    },
    Box {
        width: f32,
        height: f32,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Surface {
    pub(crate) friction: f32,
    pub(crate) bounce: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Follow {
    pub(crate) target: Entity,
    pub(crate) spawns: Handle<Scene>,
    pub(crate) fields: Value,
}

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    Registry::new()
        .register::<Sprite>()
        .register::<Collider>()
        .register::<Follow>()
        .register::<Habits>()
        .clone()
});

pub(crate) const COIN: &str = r##"
    { "id": "coin", "components": {
        "Transform": { "position": [0, 1, 0] },
        "Sprite": { "color": "#ff0000", "layer": 2 },
        "Collider": { "shape": { "box": { "width": 1, "height": 2 } }, "surface": { "friction": 3 } } } },
    { "id": "glow", "parent": "coin", "components": { "Follow": { "target": "coin" } } }"##;

/// The text of a scene with these entities.
pub(crate) fn scene(entities: &str) -> String {
    format!("{{ \"format\": 1, \"entities\": [{entities}] }}")
}

pub(crate) fn document(entities: &str) -> Document {
    Document::parse("main.scene.json", scene(entities).as_bytes()).unwrap()
}

pub(crate) fn json(text: &str) -> Value {
    parse_json(text.as_bytes()).unwrap().value
}

pub(crate) fn path(text: &str) -> AssetPath {
    text.parse().unwrap()
}

pub(crate) fn set(entity: &str, field: &str, value: &str) -> Edit {
    Edit::SetField { entity: entity.into(), field: field.parse().unwrap(), value: json(value) }
}

pub(crate) fn ids(document: &Document) -> Vec<&str> {
    document.entries().map(|entry| entry.id.as_str()).collect()
}

#[derive(Clone, Default)]
struct Sources(BTreeMap<AssetPath, Vec<u8>>);

impl Files for Sources {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        let missing = || Error::unknown("asset", path.as_str(), self.0.keys().map(AssetPath::as_str));
        self.0.get(path).cloned().ok_or_else(missing)
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        self.read(path).map(|_| path.clone())
    }
}

/// Source files, and a store with what has been cooked from them. It has `coin.scene.json`.
pub(crate) struct Project {
    sources: Sources,
    pub(crate) cooked: Memory,
    pub(crate) assets: Assets,
}

impl Project {
    pub(crate) fn new() -> Self {
        let (cooked, assets) = (Memory::new("cooked"), Assets::default());
        assets.vfs().mount(cooked.clone(), Vfs::GAME);
        let mut project = Self { sources: Sources::default(), cooked, assets };
        project.write("duck.png", "").scene("coin.scene.json", COIN);
        project
    }

    pub(crate) fn write(&mut self, file: &str, bytes: impl Into<Vec<u8>>) -> &mut Self {
        self.sources.0.insert(path(file), bytes.into());
        self
    }

    pub(crate) fn scene(&mut self, file: &str, entities: &str) -> &mut Self {
        self.write(file, scene(entities))
    }

    pub(crate) fn library(&self) -> Library<'static> {
        Library::new(&REGISTRY, self.sources.clone())
    }

    /// What checking finds in a scene with these entities, one finding a line.
    pub(crate) fn check(&self, entities: &str) -> Vec<String> {
        let findings = self.library().check("main.scene.json", scene(entities).as_bytes());
        findings.iter().map(|finding| format!("{:?} {}", finding.severity, finding.error)).collect()
    }

    /// Cooks a source, and loads or reloads it.
    #[track_caller]
    pub(crate) fn load(&self, file: &str) -> Handle<Scene> {
        self.load_with(&REGISTRY, file)
    }

    #[track_caller]
    pub(crate) fn load_with(&self, registry: &Registry, file: &str) -> Handle<Scene> {
        let (cooked, findings) =
            Library::new(registry, self.sources.clone()).cook(file, &self.sources.0[&path(file)]);
        self.cooked.insert(path(file), cooked.unwrap_or_else(|| panic!("{findings:?}")));
        self.assets.update();
        self.assets.wait_for_all();
        self.assets.load(file).unwrap()
    }

    /// A world that holds `main.scene.json`, which is given these bytes.
    #[track_caller]
    pub(crate) fn play_text(&mut self, bytes: impl Into<Vec<u8>>) -> World {
        let main = self.write("main.scene.json", bytes).load("main.scene.json");
        let mut world = new_world();
        world.add_scene(&self.assets, &main).unwrap();
        world.update_poses();
        world
    }

    #[track_caller]
    pub(crate) fn play(&mut self, entities: &str) -> World {
        self.play_text(scene(entities))
    }

    /// All that a document comes to when it is played.
    #[track_caller]
    pub(crate) fn outcome(&mut self, document: &Document) -> String {
        self.play_text(document.to_bytes()).to_document("").to_text()
    }
}

pub(crate) fn new_world() -> World {
    World::with_registry(REGISTRY.clone())
}

#[track_caller]
pub(crate) fn by_id(world: &World, id: &str) -> Entity {
    world.find_id(id).unwrap_or_else(|| panic!("no entity `{id}`"))
}

#[track_caller]
pub(crate) fn get<'w, T: wigeon_scene::Component>(world: &'w World, id: &str) -> &'w T {
    world.get(by_id(world, id)).unwrap()
}
