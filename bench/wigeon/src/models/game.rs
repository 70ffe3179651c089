//! The model benchmarks as a Wigeon game.

use std::f32::consts::FRAC_PI_2;

use wigeon::anim::Animator;
use wigeon::assets::{Assets, Memory};
use wigeon::model::{Material, MeshBuilder, Model, ModelAsset, StandardMaterial};
use wigeon::prelude::*;
use wigeon::render::{AntiAliasing, ToneMapping};
use wigeon::{Backend, Result};
use wigeon_cook::{DEFAULT_TARGET, Processors, cook_file};

use crate::frames;
use crate::work::models as work;

/// Runs Wigeon's side of a model benchmark once, and prints its figures
#[derive(clap::Args)]
pub(crate) struct Game {
    backend: Backend,
    /// `meshes`, or the path of the fox
    work: String,
    count: usize,
    frames: usize,
}

struct Velocity([f32; 3]);

impl Game {
    pub(crate) fn run(self) -> Result {
        let content = Memory::new("the benchmark");
        let mut app = frames::game(self.backend, self.frames, content.clone())?;
        set_stage(&mut app.world);
        if self.work == "meshes" {
            spawn_meshes(&mut app.world, &app.assets, self.count)?;
            app.on_step(|tick| move_meshes(tick.world));
        } else {
            let fox = cook_file(&self.work, &Processors::standard(), DEFAULT_TARGET)?;
            for (path, cooked) in fox.parts.into_iter().chain([(fox.path.clone(), fox.cooked)]) {
                content.insert(path, cooked);
            }
            spawn_foxes(&mut app.world, &app.assets.load(fox.path.as_str())?, self.count);
            app.assets.wait_for_all();
        }
        frames::play(app, work::covers)
    }
}

pub(super) fn set_stage(world: &mut World) {
    let camera = Camera { clear_color: Color::hex(0xff00ff), ..Camera::perspective(work::FIELD_OF_VIEW) };
    let (tone_mapping, anti_aliasing) = (ToneMapping::None, AntiAliasing::None);
    let effects = PostProcess { tone_mapping, anti_aliasing, bloom: 0.0, ..Default::default() };
    world.spawn((camera, effects, Environment { show_sky: false, ..Default::default() }));
    world.spawn((Light { shadows: false, ..Light::new(LightKind::Directional) },));
}

pub(super) fn spawn_meshes(world: &mut World, assets: &Assets, count: usize) -> Result {
    let model = |work::Shape { positions, normals, indices }| {
        let [positions, normals] =
            [positions, normals].map(|list| list.into_iter().map(Vec3::from).collect());
        let mesh = MeshBuilder { positions, normals, indices, ..Default::default() }.build()?;
        let bounds = mesh.bounds();
        Ok(assets.add(ModelAsset::from_mesh(assets.add(mesh), bounds)))
    };
    let material = |([red, green, blue], roughness): ([u8; 3], f32)| {
        let mut material = StandardMaterial::default();
        material.values.color = Color::from_srgb8([red, green, blue, 255]);
        material.values.roughness = roughness;
        assets.add(Material::from(material))
    };
    let models: Vec<_> = (0..work::MESHES).map(work::shape).map(model).collect::<Result<_>>()?;
    let materials: Vec<_> = (0..work::MATERIALS).map(work::material).map(material).collect();
    for start in work::starts(count) {
        let place = Transform::at(start.position.into()).with_rotation(Quat::from_rotation_y(start.heading));
        let material = materials[start.material].clone();
        world.spawn((
            place,
            Model { material, ..Model::new(models[start.mesh].clone()) },
            Velocity(start.velocity),
        ));
    }
    Ok(())
}

pub(super) fn move_meshes(world: &mut World) {
    for (mut transform, velocity) in world.query::<(&mut Transform, &Velocity)>() {
        transform.position = work::advance(transform.position.into(), velocity.0).into();
    }
}

fn spawn_foxes(world: &mut World, fox: &Handle<ModelAsset>, count: usize) {
    for (position, time) in work::foxes(count) {
        let place = Transform::at(position.into())
            .with_rotation(Quat::from_rotation_y(FRAC_PI_2))
            .with_scale(Vec3::splat(work::FOX_SCALE));
        world.spawn((place, Model::new(fox.clone()), Animator { time, ..Animator::new("Run") }));
    }
}
