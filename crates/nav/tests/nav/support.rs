//! A project in a temporary folder, with one scene and the mesh that is baked from it.

use std::fs;

use tempfile::TempDir;
use wigeon::assets::{Cooked, Vfs};
use wigeon::math::{Rect, Rng, Vec2, Vec3, vec2, vec3};
use wigeon::nav::{NavAgent, NavMeshAsset};
use wigeon::scene::Entity;
use wigeon::{App, AppDesc, Simulation, TickInput};
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::{Cook, CookDesc, Processors, Project, Report};

pub(crate) const SCENE: &str = "main.scene.json";
pub(crate) const MESH: &str = "main.navmesh.json";

/// An entity with a box collider.
pub(crate) fn block(id: &str, center: Vec3, size: Vec3) -> String {
    thing(id, center, &format!(r#""Collider3d": {{ "shape": {{ "box": {{ "size": {size} }} }} }}"#))
}

pub(crate) fn thing(id: &str, at: Vec3, components: &str) -> String {
    format!(r#"{{ "id": "{id}", "components": {{ "Transform": {{ "position": {at} }}, {components} }} }},"#)
}

/// It is 20 m square, with its top at 0.
pub(crate) fn floor() -> String {
    block("floor", vec3(0.0, -0.5, 0.0), vec3(20.0, 1.0, 20.0))
}

/// It stands on the floor, and is 3 m high.
pub(crate) fn wall(id: &str, center: Vec2, size: Vec2) -> String {
    block(id, vec3(center.x, 1.5, center.y), vec3(size.x, 3.0, size.y))
}

/// A floor with walls strewn on it, and their outlines.
pub(crate) fn maze(rng: &mut Rng) -> (String, Vec<Rect>) {
    let (mut entities, mut outlines) = (floor(), Vec::new());
    for number in 0..12 {
        let center = vec2(rng.range(-8.0..8.0), rng.range(-8.0..8.0));
        let size = vec2(rng.range(0.3..1.5), rng.range(0.5..6.0));
        let size = if rng.chance(0.5) { size } else { vec2(size.y, size.x) };
        entities += &wall(&format!("wall{number}"), center, size);
        outlines.push(Rect::from_center_size(center, size));
    }
    (entities, outlines)
}

pub(crate) struct Level {
    pub(crate) folder: TempDir,
    pub(crate) cook: Cook,
}

impl Level {
    /// It has not been cooked yet.
    pub(crate) fn new(entities: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("assets")).unwrap();
        let settings = format!("start_scene = \"{SCENE}\"\n[physics]\nlayers = [\"grass\"]");
        fs::write(folder.path().join("wigeon.toml"), settings).unwrap();
        let registry = App::new(AppDesc::default()).unwrap().world.registry().clone();
        let processors = Processors::standard().with(SceneProcessor::new(registry).strict());
        let cook = Cook::new(Project::open(folder.path()).unwrap(), &processors, CookDesc::default());
        let level = Self { folder, cook };
        level.set_scene(entities);
        level.set_bake("");
        level
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        fs::write(self.folder.path().join("assets").join(path), text).unwrap();
    }

    pub(crate) fn write_scene(&self, path: &str, entities: &str) {
        self.write(path, &format!(r#"{{ "format": 1, "entities": [{entities}] }}"#));
    }

    pub(crate) fn set_scene(&self, entities: &str) {
        let paths = thing("paths", Vec3::ZERO, &format!(r#""NavMesh": {{ "source": "{MESH}" }}"#));
        self.write_scene(SCENE, &(paths + entities));
    }

    pub(crate) fn set_bake(&self, fields: &str) {
        self.write(MESH, &format!(r#"{{ "format": 1, "scene": "{SCENE}", {fields} }}"#));
    }

    pub(crate) fn cook(&mut self) -> Report {
        let report = self.cook.run().unwrap();
        assert_eq!(report.failed, []);
        report
    }

    pub(crate) fn cooked(&mut self) -> Cooked {
        self.cook();
        let vfs = Vfs::new();
        vfs.mount(self.cook.assets(), Vfs::GAME);
        vfs.read(&MESH.parse().unwrap()).unwrap()
    }

    pub(crate) fn mesh(&mut self) -> NavMeshAsset {
        self.cooked().decode().unwrap()
    }

    pub(crate) fn app(&mut self) -> App {
        self.cook();
        App::new(AppDesc { content: Some(Box::new(self.cook.assets())), ..AppDesc::default() }).unwrap()
    }

    pub(crate) fn play(&mut self) -> Game {
        Game(Simulation::new(self.app()).unwrap())
    }
}

pub(crate) struct Game(pub(crate) Simulation);

impl Game {
    pub(crate) fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.0.step(&TickInput::default()).unwrap());
        assert_eq!(self.0.error_count(), 0);
    }

    pub(crate) fn entity(&self, name: &str) -> Entity {
        self.0.world.find(name).unwrap()
    }

    pub(crate) fn position(&self, name: &str) -> Vec3 {
        self.0.world.fresh_pose(self.entity(name)).translation()
    }

    pub(crate) fn edit<T: wigeon::scene::Component>(&mut self, name: &str) -> &mut T {
        let entity = self.entity(name);
        self.0.world.get_mut::<T>(entity).unwrap().into_mut()
    }

    pub(crate) fn agent(&self, name: &str) -> &NavAgent {
        self.0.world.get(self.entity(name)).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, wanted: Vec3, within: f32) {
    assert!(found.distance(wanted) <= within, "{found} is not within {within} of {wanted}");
}
