//! The sprite benchmark in Bevy: `bevy-peer null|vulkan grouped|random SPRITES FRAMES`.
//!
//! Bevy keeps its threads and its pipelined rendering. Multisampling, tone mapping and dithering are
//! off, since Wigeon does none of them here.

#[path = "../../sprite_work.rs"]
mod work;

use std::sync::Arc;
use std::time::Instant;

use bevy::app::PluginsState;
use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::window::ExitCondition;

#[derive(Component)]
struct Velocity([f32; 2]);

#[derive(Resource)]
struct Picture(Vec<u8>);

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [backend, depth, sprites, frames] = &arguments[..] else {
        eprintln!("usage: bevy-peer null|vulkan grouped|random SPRITES FRAMES");
        std::process::exit(2);
    };
    let draws = backend != "null";
    let mut app = new_app(draws);
    let target = populate(app.world_mut(), sprites.parse().expect("a count"), depth == "random");

    let mut times: Vec<_> = (0..work::WARM_UP_FRAMES + frames.parse::<usize>().expect("a count"))
        .map(|_| {
            let start = Instant::now();
            app.update();
            start.elapsed()
        })
        .collect();
    work::report(&mut times, || if draws { read_back(&mut app, target) } else { Vec::new() });
}

fn new_app(draws: bool) -> App {
    let vulkan = WgpuSettings { backends: Some(wgpu::Backends::VULKAN), ..default() };
    let render_creation = if draws { vulkan.into() } else { no_op_device() };
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let render = RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
    let log = LogPlugin { level: Level::ERROR, ..default() };

    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(window).set(render).set(log)).add_systems(Update, move_sprites);
    app.sub_app_mut(RenderApp).add_systems(Render, wait_for_gpu.in_set(RenderSystems::Cleanup));
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app
}

fn no_op_device() -> RenderCreation {
    let mut desc = wgpu::InstanceDescriptor::new_without_display_handle();
    desc.backends = wgpu::Backends::NOOP;
    desc.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(desc);
    let adapter = pollster::block_on(instance.request_adapter(&default())).expect("the no-op adapter");
    let (device, queue) = pollster::block_on(adapter.request_device(&default())).expect("the no-op device");
    RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    )
}

/// Spawns the camera and the sprites, and returns what the camera draws to.
fn populate(world: &mut World, sprites: usize, random_depth: bool) -> Handle<Image> {
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut images = world.resource_mut::<Assets<Image>>();
    let size = Extent3d { width: work::TEXTURE_SIDE, height: work::TEXTURE_SIDE, depth_or_array_layers: 1 };
    let textures: Vec<_> = (0..work::TEXTURES)
        .map(work::texels)
        .map(|texels| Image::new(size, TextureDimension::D2, texels, format, RenderAssetUsages::default()))
        .map(|image| images.add(image))
        .collect();
    let mut target = Image::new_target_texture(work::SCREEN[0], work::SCREEN[1], format, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = images.add(target);

    let picture = RenderTarget::Image(target.clone().into());
    world.spawn((Camera2d, picture, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    world.spawn_batch(work::starts(sprites, random_depth).map(|start| {
        let image = textures[start.texture].clone();
        let sprite = Sprite { image, custom_size: Some(Vec2::splat(work::SPRITE_SIDE)), ..default() };
        (sprite, Transform::from_translation(start.position.into()), Velocity(start.velocity))
    }));
    target
}

fn move_sprites(mut sprites: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut sprites {
        let position = &mut transform.translation;
        [position.x, position.y] = work::advance([position.x, position.y], velocity.0);
    }
}

fn wait_for_gpu(device: Res<RenderDevice>) {
    device.poll(wgpu::PollType::wait_indefinitely()).expect("a working device");
}

fn read_back(app: &mut App, target: Handle<Image>) -> Vec<u8> {
    app.world_mut().spawn(Readback::texture(target)).observe(
        |done: On<ReadbackComplete>, mut commands: Commands| {
            commands.insert_resource(Picture(done.data.clone()));
        },
    );
    let picture = (0..20).find_map(|_| {
        app.update();
        app.world_mut().remove_resource::<Picture>()
    });
    picture.expect("a picture within 20 frames").0
}
