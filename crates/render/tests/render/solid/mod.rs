//! Models, materials and lights. Every new pipeline takes a software driver a while, so tests share a few.

mod deformation;
mod effects;
mod lighting;
mod materials;
mod shaders;
mod submission;

use wigeon_assets::Handle;
use wigeon_core::math::{Vec2, Vec3, rotation_from_degrees};
use wigeon_core::{Color, Entity};
use wigeon_gpu::Picture;
use wigeon_model::{Material, MeshBuilder, Model, ModelAsset, Primitive, StandardMaterial};
use wigeon_render::{AntiAliasing, Camera, Environment, Light, LightKind, PostProcess, ToneMapping, View};
use wigeon_scene::{Component, Transform};

use crate::studio::{Rgba, Studio, linear, on_both_within};

const SIDE: u32 = 96;

/// Runs `test` with a camera five metres from the origin, which shows light as it is, and no light at all.
fn in_the_dark(test: impl Fn(&mut Studio)) {
    on_both_within([SIDE; 2], 20, |studio| {
        darken(studio);
        test(studio);
    });
}

fn darken(studio: &mut Studio) {
    let camera = studio.camera;
    studio.edit(camera, |it: &mut Camera| {
        *it = Camera { clear_color: Color::BLACK, ..Camera::perspective(45.0) }
    });
    studio.place(camera, [0.0, 0.0, 5.0]);
    let (tone_mapping, anti_aliasing) = (ToneMapping::None, AntiAliasing::None);
    studio
        .world
        .insert(camera, PostProcess { tone_mapping, anti_aliasing, bloom: 0.0, ..Default::default() })
        .unwrap();
    let environment = Environment {
        show_sky: false,
        ambient: 0.0,
        shadow_size: 256,
        shadow_distance: 20.0,
        ..Default::default()
    };
    studio.world.insert(camera, environment).unwrap();
}

fn null() -> Studio {
    let mut studio = Studio::null();
    darken(&mut studio);
    studio
}

fn posed(position: [f32; 3], degrees: [f32; 3], scale: [f32; 3]) -> Transform {
    Transform {
        position: position.into(),
        rotation: rotation_from_degrees(degrees.into()),
        scale: scale.into(),
    }
}

fn at(position: [f32; 3]) -> Transform {
    posed(position, [0.0; 3], [1.0; 3])
}

/// For a plane that faces the camera.
fn facing(position: [f32; 3], size: f32) -> Transform {
    posed(position, [90.0, 0.0, 0.0], [size; 3])
}

impl Studio {
    fn model(&self, primitive: Primitive, material: &Handle<Material>) -> Model {
        Model { material: material.clone(), ..Model::new(self.assets.load(primitive.path()).unwrap()) }
    }

    fn put(&mut self, transform: Transform, primitive: Primitive, material: &Handle<Material>) -> Entity {
        self.world.spawn((transform, self.model(primitive, material)))
    }

    fn source(&self, builder: MeshBuilder) -> Handle<ModelAsset> {
        Model::of_mesh(builder.build().unwrap(), &self.assets).source
    }

    /// White, with no highlights, and then changed.
    fn matte(&self, change: impl FnOnce(&mut StandardMaterial)) -> Handle<Material> {
        let mut material = StandardMaterial::default();
        material.values.specular = 0.0;
        change(&mut material);
        self.assets.add(material.into())
    }

    fn unlit(&self, rgba: Rgba, change: impl FnOnce(&mut StandardMaterial)) -> Handle<Material> {
        self.matte(|it| {
            (it.values.color, it.values.unlit) = (Color::from_srgb8(rgba), true);
            change(it);
        })
    }

    /// A directional light with no shadows.
    fn shine(&mut self, degrees: [f32; 3]) -> Entity {
        self.world.spawn((
            posed([0.0; 3], degrees, [1.0; 3]),
            Light { shadows: false, ..Light::new(LightKind::Directional) },
        ))
    }

    fn edit_camera<T: Component>(&mut self, change: impl FnOnce(&mut T)) {
        self.edit(self.camera, change);
    }

    /// The pixel of `picture` that shows `point`.
    fn seen(&self, picture: &Picture, point: [f32; 3]) -> Rgba {
        let screen = Vec2::new(picture.width as f32, picture.height as f32);
        let pixel = View::of(&self.world, self.camera, screen).unwrap().to_screen(point.into()).unwrap();
        picture.pixel(pixel.x as u32, pixel.y as u32)
    }

    /// Its red, as linear light.
    fn light_at(&self, picture: &Picture, point: [f32; 3]) -> f32 {
        linear(self.seen(picture, point)[0])
    }
}

fn middle(picture: &Picture) -> Rgba {
    picture.pixel(picture.width / 2, picture.height / 2)
}

/// One metre across, facing the camera.
fn square() -> MeshBuilder {
    let uvs = vec![Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    let positions = uvs.iter().map(|uv| Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0)).collect();
    MeshBuilder { positions, uvs, indices: vec![0, 1, 2, 0, 2, 3], ..Default::default() }
}
