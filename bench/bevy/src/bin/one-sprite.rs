//! A small Bevy game, which ends once a picture with its sprite has come back from Vulkan.
//!
//! It names its plugins one by one, so that the linker drops the 3D ones that the other benchmarks need.

#[path = "../host.rs"]
mod host;

mod work {
    pub(crate) const SCREEN: [u32; 2] = [1280, 720];
}

use bevy::app::{NoopPluginGroup, PluginGroupBuilder};
use bevy::prelude::*;

fn main() {
    let plugins = PluginGroupBuilder::start::<NoopPluginGroup>()
        .add(bevy::log::LogPlugin::default())
        .add(TaskPoolPlugin::default())
        .add(bevy::diagnostic::FrameCountPlugin)
        .add(bevy::time::TimePlugin)
        .add(TransformPlugin)
        .add(bevy::input::InputPlugin)
        .add(WindowPlugin::default())
        .add(AssetPlugin::default())
        .add(bevy::render::RenderPlugin::default())
        .add(ImagePlugin::default())
        .add(bevy::mesh::MeshPlugin)
        .add(bevy::camera::CameraPlugin)
        .add(bevy::core_pipeline::CorePipelinePlugin)
        .add(bevy::sprite::SpritePlugin)
        .add(bevy::sprite_render::SpriteRenderPlugin);
    let mut host = host::Host::new(plugins, "vulkan", |app| _ = app.add_systems(Update, drift));
    host.spawn_camera(Camera2d);
    host.app.world_mut().spawn(Sprite::from_color(Color::WHITE, Vec2::splat(72.0)));
    let shows_sprite = (0..100).any(|_| host.read_back().chunks(4).any(|pixel| pixel[0] == 255));
    std::process::exit(i32::from(!shows_sprite));
}

fn drift(mut sprites: Query<&mut Transform, With<Sprite>>, time: Res<Time>) {
    // The benchmark changes this line from outside.
    let speed = option_env!("BENCH_EDIT").map_or(1, str::len) as f32;
    for mut transform in &mut sprites {
        transform.translation.x += speed * time.delta_secs();
    }
}
