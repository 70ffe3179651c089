//! Physics as scene files say it. A `#` in one stands for `2d` or `3d`.

use wigeon_assets::{AssetPath, Assets, Handle, Memory, Vfs};
use wigeon_core::{Error, Result};
use wigeon_scene::{Files, Library, Scene};

use super::*;

const FILE: &str = "main.scene.json";

struct NoOtherFiles;

impl Files for NoOtherFiles {
    fn read(&mut self, _: &AssetPath) -> Result<Vec<u8>> {
        Err(Error::new("there is no such file"))
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        self.read(path).map(|_| path.clone())
    }
}

struct Project {
    cooked: Memory,
    assets: Assets,
}

impl Project {
    fn new() -> Self {
        let (cooked, assets) = (Memory::new("cooked"), Assets::default());
        assets.vfs().mount(cooked.clone(), Vfs::GAME);
        Self { cooked, assets }
    }

    /// Cooks a scene of these entities, and loads or reloads it.
    fn save(&self, stage: &Stage, entities: &str) -> Result<Handle<Scene>, String> {
        let text = format!(r#"{{ "format": 1, "entities": [{}] }}"#, entities.replace('#', SUFFIX));
        let (cooked, findings) =
            Library::new(stage.world.registry(), NoOtherFiles).cook(FILE, text.as_bytes());
        self.cooked.insert(FILE.parse().unwrap(), cooked.ok_or_else(|| findings[0].error.to_string())?);
        self.assets.update();
        self.assets.wait_for_all();
        Ok(self.assets.load(FILE).unwrap())
    }

    fn play(&self, stage: &mut Stage, entities: &str) -> (Handle<Scene>, Entity) {
        let scene = self.save(stage, entities).unwrap();
        stage.world.add_scene(&self.assets, &scene).unwrap();
        (scene, stage.world.find_id("duck").unwrap())
    }
}

#[test]
fn a_reload_takes_effect_on_the_next_step_and_keeps_the_motion() {
    let duck = |gravity: f32, height: f32| {
        format!(
            r#"{{ "id": "duck", "components": {{
                "RigidBody#": {{ "gravity_scale": {gravity} }},
                "Collider#": {{ "shape": {{ "capsule": {{ "height": {height} }} }} }} }} }}"#
        )
    };
    let (project, mut stage) = (Project::new(), Stage::new());
    let (_scene, entity) = project.play(&mut stage, &duck(1.0, 2.0));
    stage.run(30);
    project.save(&stage, &duck(-1.0, 4.0)).unwrap();
    assert!(stage.world.reload_scenes(&project.assets));
    stage.run(1);
    assert_near(stage.velocity(entity).y, -G * 29.0 * STEP, 1e-3);
    assert_near(stage.top_at(0.0).unwrap().1, stage.at(entity).y + 2.0, 1e-3);
}

#[test]
fn a_joint_to_an_id_that_is_not_there_is_an_error_and_not_a_joint_to_the_world() {
    for (to, is_held) in [("null", true), (r#""ghost""#, false)] {
        let mut stage = Stage::new();
        let duck = format!(
            r#"{{ "id": "duck", "components": {{ "RigidBody#": {{}}, "Joint#": {{ "to": {to} }} }} }}"#
        );
        let (_, duck) = Project::new().play(&mut stage, &duck);
        let errors = stage.errors_after(30).concat();
        assert_eq!(stage.at(duck).y > -0.1, is_held);
        assert_eq!(errors.starts_with(&format!("entity `duck`: Joint{SUFFIX}.to: ")), !is_held, "{errors}");
    }
}

#[test]
fn a_bad_number_in_a_file_is_refused_with_its_entity_and_field() {
    let faults = [
        (r#""RigidBody#": { "mass": 0 }"#, "mass"),
        (r#""Collider#": { "shape": { "capsule": { "radius": -1 } } }"#, "shape.capsule.radius"),
        (r#""Joint#": { "break_force": 0 }"#, "break_force"),
    ];
    for (component, field) in faults {
        let duck = format!(r#"{{ "id": "duck", "components": {{ {component} }} }}"#);
        let error = Project::new().save(&Stage::new(), &duck).unwrap_err();
        assert!(error.contains("entity `duck`") && error.contains(&format!("{SUFFIX}.{field}")), "{error}");
    }
}
