//! Colliders that are made from models.

use wigeon_assets::{Assets, AssetsDesc, Handle, Memory, Vfs};
use wigeon_core::Entity;
use wigeon_core::math::{Vec3, vec3};
use wigeon_model::{ModelAsset, Primitive, add_primitives};
use wigeon_physics::{Collider3d, Physics3d, QueryFilter, RigidBody3d, Shape3d};
use wigeon_scene::api::Events;
use wigeon_scene::{Transform, World};

/// Nothing loads unless it is waited for, or the store is updated.
struct Stage {
    pack: Memory,
    assets: Assets,
    world: World,
    physics: Physics3d,
}

impl Stage {
    fn new() -> Self {
        let (pack, mut world) = (Memory::new("models"), World::new());
        let assets = Assets::new(AssetsDesc { threads: 0, ..AssetsDesc::default() });
        add_primitives(&pack).unwrap();
        assets.vfs().mount(pack.clone(), Vfs::GAME);
        wigeon_physics::register(&mut world);
        Self { physics: Physics3d::new(&assets), pack, assets, world }
    }

    fn add(&mut self, transform: Transform, path: &str, convex: bool) -> Entity {
        self.world
            .spawn((transform, Collider3d::new(Shape3d::Model { source: self.assets.request(path), convex })))
    }

    fn run(&mut self, steps: usize) -> u64 {
        for _ in 0..steps {
            self.world.begin_step();
            self.physics.step(&mut self.world, &mut Events::default(), 1.0 / 60.0);
        }
        self.world.state_hash()
    }

    fn height_at(&mut self, x: f32) -> Option<f32> {
        let queries = self.physics.query(&mut self.world);
        let hit = queries.cast_ray(vec3(x, 9.0, 0.0), Vec3::NEG_Y, 20.0, &QueryFilter::default()).unwrap();
        hit.map(|hit| (hit.point.y * 100.0).round() / 100.0)
    }

    /// Makes `rock.glb` a model of this primitive's mesh.
    fn export(&self, primitive: Primitive) {
        let mesh = Handle::detached(format!("{}#mesh", primitive.path()).parse().unwrap());
        self.pack.insert(
            "rock.glb".parse().unwrap(),
            ModelAsset::from_mesh(mesh, primitive.mesh().bounds()).encode(),
        );
        self.assets.update();
        self.assets.wait_for_all();
    }
}

#[test]
fn a_model_is_hit_at_once_where_its_triangles_or_their_hull_are() {
    for (convex, over_an_arm) in [(false, 1.0), (true, 2.0)] {
        let mut stage = Stage::new();
        stage.add(Transform::IDENTITY.with_scale(Vec3::splat(6.0)), "engine/cross", convex);
        assert_eq!([0.0, 2.0, 3.5].map(|x| stage.height_at(x)), [Some(3.0), Some(over_an_arm), None]);
    }
}

#[test]
fn a_hull_lands_on_a_mesh_alike_after_a_snapshot_in_a_fresh_store() {
    let mut stage = Stage::new();
    stage.add(Transform::IDENTITY.with_scale(Vec3::splat(20.0)), "engine/plane", true);
    let pyramid = stage.add(Transform::from_xyz(0.0, 2.0, 0.0), "engine/pyramid", true);
    stage.world.insert(pyramid, RigidBody3d::default()).unwrap();
    stage.run(20);
    let (mut world, mut physics, mut fresh) = (Vec::new(), Vec::new(), Stage::new());
    stage.world.capture(&mut world).unwrap();
    stage.physics.capture(&mut physics);
    fresh.world.restore(&mut &world[..], &fresh.assets).unwrap();
    fresh.physics.restore(&physics).unwrap();

    // Its load ends in mid-run, which must change nothing.
    fresh.run(15);
    fresh.assets.wait_for_all();
    assert_eq!(fresh.run(85), stage.run(100));
    assert!((stage.world.get::<Transform>(pyramid).unwrap().position.y - 0.5).abs() < 0.02);
    assert_eq!(stage.physics.take_errors(), []);
}

#[test]
fn a_missing_model_is_a_fault_and_the_collider_follows_each_export() {
    let mut stage = Stage::new();
    stage.add(Transform::IDENTITY, "rock.glb", false);
    assert_eq!(stage.height_at(0.0), None);
    let error = stage.physics.take_errors()[0].to_string();
    assert!(error.contains("Collider3d.shape.model.source") && error.contains("rock.glb"), "{error}");
    for (primitive, height) in [(Primitive::Cube, 0.5), (Primitive::Pyramid, 0.0)] {
        stage.export(primitive);
        assert_eq!(stage.height_at(0.25), Some(height));
    }
}

#[test]
fn a_model_that_places_one_mesh_too_often_is_refused() {
    let (mut stage, sphere) = (Stage::new(), Primitive::Sphere);
    let mesh = Handle::detached(format!("{}#mesh", sphere.path()).parse().unwrap());
    let mut model = ModelAsset::from_mesh(mesh, sphere.mesh().bounds());
    model.parts = vec![model.parts[0].clone(); (1 << 24) / sphere.mesh().vertices().len()];
    stage.pack.insert("heap.glb".parse().unwrap(), model.encode());
    stage.add(Transform::IDENTITY, "heap.glb", false);
    stage.run(1);
    assert!(stage.physics.take_errors()[0].to_string().contains("more than 16777216 vertices and triangles"));
}
