//! Moving sprites.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::host::Host;
use crate::work::sprites as work;

#[derive(Component)]
struct Velocity([f32; 2]);

pub(crate) fn game(backend: &str, sprites: usize, random_depth: bool) -> Host {
    let plugins = (DefaultPlugins.build())
        .disable::<bevy::animation::AnimationPlugin>()
        .disable::<bevy::gltf::GltfPlugin>()
        .disable::<bevy::light::LightPlugin>()
        .disable::<bevy::pbr::PbrPlugin>()
        .disable::<bevy::world_serialization::WorldSerializationPlugin>();
    let mut host = Host::new(plugins, backend, |app| _ = app.add_systems(Update, move_sprites));
    host.spawn_camera(Camera2d);

    let world = host.app.world_mut();
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut images = world.resource_mut::<Assets<Image>>();
    let size = Extent3d { width: work::TEXTURE_SIDE, height: work::TEXTURE_SIDE, depth_or_array_layers: 1 };
    let textures: Vec<_> = (0..work::TEXTURES)
        .map(work::texels)
        .map(|texels| Image::new(size, TextureDimension::D2, texels, format, RenderAssetUsages::default()))
        .map(|image| images.add(image))
        .collect();
    world.spawn_batch(work::starts(sprites, random_depth).map(|start| {
        let image = textures[start.texture].clone();
        let sprite = Sprite { image, custom_size: Some(Vec2::splat(work::SPRITE_SIDE)), ..default() };
        (sprite, Transform::from_translation(start.position.into()), Velocity(start.velocity))
    }));
    host
}

fn move_sprites(mut sprites: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut sprites {
        let position = &mut transform.translation;
        [position.x, position.y] = work::advance([position.x, position.y], velocity.0);
    }
}
