//! A Bevy app with no window, which draws to a texture.

use std::sync::Arc;
use std::time::Duration;

use bevy::app::{PluginGroupBuilder, PluginsState};
use bevy::asset::UnapprovedPathMode;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;

use crate::work::SCREEN;

pub(crate) struct Host {
    pub(crate) app: App,
    target: Handle<Image>,
}

#[derive(Resource)]
struct Picture(Vec<u8>);

impl Host {
    /// `plugins` are the default ones, less what the work does not need.
    pub(crate) fn new(plugins: PluginGroupBuilder, backend: &str, set_up: impl FnOnce(&mut App)) -> Self {
        let vulkan = WgpuSettings { backends: Some(wgpu::Backends::VULKAN), ..default() };
        let render_creation =
            if backend == "vulkan" { vulkan.into() } else { no_op_device(backend == "null-full") };
        let window =
            WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let render = RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
        let log = LogPlugin { level: Level::ERROR, ..default() };
        let assets = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };

        let mut app = App::new();
        app.add_plugins(plugins.set(window).set(render).set(log).set(assets));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        app.sub_app_mut(RenderApp).add_systems(Render, wait_for_gpu.in_set(RenderSystems::Cleanup));
        set_up(&mut app);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let mut target = Image::new_target_texture(SCREEN[0], SCREEN[1], TextureFormat::Rgba8UnormSrgb, None);
        target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(target);
        Self { app, target }
    }

    pub(crate) fn spawn_camera(&mut self, camera: impl Bundle) {
        let picture = RenderTarget::Image(self.target.clone().into());
        self.app.world_mut().spawn((camera, picture, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    }

    pub(crate) fn read_back(&mut self) -> Vec<u8> {
        self.app.world_mut().spawn(Readback::texture(self.target.clone())).observe(
            |done: On<ReadbackComplete>, mut commands: Commands| {
                commands.insert_resource(Picture(done.data.clone()));
            },
        );
        let picture = (0..20).find_map(|_| {
            self.app.update();
            self.app.world_mut().remove_resource::<Picture>()
        });
        picture.expect("a picture within 20 frames").0
    }
}

fn no_op_device(has_all_features: bool) -> RenderCreation {
    let mut desc = wgpu::InstanceDescriptor::new_without_display_handle();
    desc.backends = wgpu::Backends::NOOP;
    desc.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(desc);
    let adapter = pollster::block_on(instance.request_adapter(&default())).expect("the no-op adapter");
    let mut wanted = wgpu::DeviceDescriptor::default();
    if has_all_features {
        // Bevy then culls on the GPU, as on a desktop card, and that work is free here.
        let unusable = wgpu::Features::all_experimental_mask()
            | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS
            | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        wanted.required_features = adapter.features() - unusable;
        wanted.required_limits = wgpu::Limits {
            max_storage_textures_per_shader_stage: 64,
            max_storage_buffers_per_shader_stage: 64,
            max_sampled_textures_per_shader_stage: 1 << 20,
            max_samplers_per_shader_stage: 1 << 20,
            max_binding_array_elements_per_shader_stage: 1 << 20,
            max_binding_array_sampler_elements_per_shader_stage: 1 << 20,
            max_immediate_size: 256,
            max_bind_groups: 8,
            ..default()
        };
    }
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).expect("the no-op device");
    RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    )
}

fn wait_for_gpu(device: Res<RenderDevice>) {
    device.poll(wgpu::PollType::wait_indefinitely()).expect("a working device");
}
