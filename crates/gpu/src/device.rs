//! Opening a device, on the first graphics API that works.

use std::sync::Arc;

use raw_window_handle::HasDisplayHandle;
use wigeon_core::{Error, Result};

use crate::faults::{self, Faults};
use crate::{Backend, Surface, SurfaceDesc, Window};

/// What to ask of the machine's graphics hardware.
#[derive(Clone, Copy, Debug)]
pub struct GpuDesc {
    /// The API to try first; if it fails, the others are tried, with a warning. Default: the best there is.
    pub backend: Option<Backend>,
    /// Whether to use BC textures where the hardware has them. Off shows what a GPU without them
    /// would. Default: on.
    pub block_compression: bool,
}

impl Default for GpuDesc {
    fn default() -> Self {
        Self { backend: None, block_compression: true }
    }
}

/// An open graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) instance: wgpu::Instance,
    pub(crate) adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    backend: Backend,
    faults: Arc<Faults>,
}

type Opened = (Gpu, Option<wgpu::Surface<'static>>);

impl Gpu {
    /// Opens a device that draws only to [`Offscreen`](crate::Offscreen) targets.
    pub fn headless(desc: GpuDesc) -> Result<Self> {
        Ok(Self::open_best(desc, None)?.0)
    }

    /// Opens a device that can present to `window`, and that window's surface.
    pub fn for_window(desc: GpuDesc, window: impl Window, surface: SurfaceDesc) -> Result<(Self, Surface)> {
        let window: Arc<dyn Window> = Arc::new(window);
        let (gpu, raw) = Self::open_best(desc, Some(&window))?;
        let surface = Surface::new(gpu.clone(), window, raw, surface)?;
        Ok((gpu, surface))
    }

    /// Each adapter that has a driver for `backend`, and whether it is the CPU in disguise.
    pub fn adapters(backend: Backend) -> Vec<(String, bool)> {
        let adapters = pollster::block_on(instance(backend, None).enumerate_adapters(backend.flag()));
        let infos = adapters.iter().map(wgpu::Adapter::get_info);
        infos.map(|info| (info.name, info.device_type == wgpu::DeviceType::Cpu)).collect()
    }

    fn open_best(desc: GpuDesc, window: Option<&Arc<dyn Window>>) -> Result<Opened> {
        let mut refusals = Vec::new();
        let mut best: Option<Opened> = None;
        for backend in Backend::candidates(desc.backend) {
            // Old hardware often has a real OpenGL driver beside a software Vulkan one.
            if best.is_some() && !has_hardware(backend) {
                continue;
            }
            match Self::open(backend, desc, window) {
                Ok(opened) => {
                    let look_further = window.is_some() && desc.backend.is_none() && opened.0.is_software();
                    best = Some(opened);
                    if !look_further {
                        break;
                    }
                }
                Err(why) => refusals.push(format!("{backend}: {why}")),
            }
        }
        let Some((gpu, surface)) = best else {
            return Err(Error::new(format!("no graphics back end works ({})", refusals.join("; "))).with_fix(
                "install a graphics driver (on Debian, mesa-vulkan-drivers), or use `--backend null` to run without drawing",
            ));
        };
        if desc.backend.is_some_and(|wanted| wanted != gpu.backend) {
            log::warn!("{}; using {} instead", refusals.join("; "), gpu.backend);
        }
        log::debug!("drawing with {} on {}", gpu.backend, gpu.name());
        Ok((gpu, surface))
    }

    fn open(backend: Backend, desc: GpuDesc, window: Option<&Arc<dyn Window>>) -> Result<Opened, String> {
        if !backend.is_built_in() {
            return Err("this operating system does not have it".into());
        }
        let window = window.filter(|_| backend != Backend::Null);
        // wgpu panics on a window that has no display.
        if let Some(Err(error)) = window.map(|window| window.display_handle()) {
            return Err(format!("cannot draw to the window: {error}"));
        }
        let instance = instance(backend, window);
        let surface = window.map(|window| instance.create_surface(Arc::clone(window)));
        let surface = surface.transpose().map_err(|error| format!("cannot draw to the window: {error}"))?;
        let adapter = adapter(&instance, surface.as_ref()).ok_or("no driver for it was found")?;
        // The mark of OpenGL 4.3 and ES 3.1. Some older versions open, and then cannot build the shaders.
        if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
            return Err(format!("{} is older than OpenGL 4.3 and OpenGL ES 3.1", adapter.get_info().name));
        }

        let mut wanted = wgpu::Features::TIMESTAMP_QUERY;
        wanted.set(wgpu::Features::TEXTURE_COMPRESSION_BC, desc.block_compression);
        let request = wgpu::DeviceDescriptor {
            label: Some("wigeon"),
            required_features: wanted & adapter.features(),
            // wgpu's default limits are below what large windows need.
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&request)).map_err(|error| error.to_string())?;
        let faults = Faults::watch(&device);
        Ok((Self { instance, adapter, device, queue, backend, faults }, surface))
    }

    /// The device, for making buffers, textures and pipelines.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The device's one queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The API in use, which after a fallback is not the one asked for.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The hardware's name, as its driver gives it.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether the driver draws on the processor.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The longest side of a texture or target, in pixels.
    pub fn max_texture_size(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Whether BC1 to BC7 textures can be sampled as they are.
    pub fn has_block_compression(&self) -> bool {
        self.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
    }

    /// How many buffers, textures, bindings, shaders and pipelines are held. If it keeps rising, some leak.
    pub fn object_count(&self) -> usize {
        let Some(hub) = self.instance.generate_report().map(|report| report.hub) else { return 0 };
        let data = [hub.buffers, hub.textures, hub.texture_views, hub.samplers, hub.query_sets];
        let bindings = [hub.bind_groups, hub.bind_group_layouts, hub.pipeline_layouts];
        let programs = [hub.shader_modules, hub.render_pipelines, hub.compute_pipelines];
        data.iter().chain(&bindings).chain(&programs).map(|kind| kind.num_kept_from_user).sum()
    }

    /// Blocks until the device has finished all submitted work.
    pub fn wait(&self) {
        if let Err(error) = self.device.poll(wgpu::PollType::wait_indefinitely()) {
            log::error!("cannot wait for the graphics device: {error}");
        }
    }

    /// Runs `make`, and returns what the device had against it instead of logging it.
    /// For things made from content, such as pipelines, where a failure has a fallback.
    pub fn catch<T>(&self, make: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [OutOfMemory, Internal, Validation].map(|filter| self.device.push_error_scope(filter));
        let made = make(&self.device);
        let mut first = None;
        for scope in scopes.into_iter().rev() {
            first = first.or(pollster::block_on(scope.pop()));
        }
        first.map_or(Ok(made), |error| Err(Error::new(faults::describe(&error))))
    }

    /// The distinct errors that the device has reported outside [`catch`](Self::catch). Each was logged once.
    pub fn errors(&self) -> Vec<String> {
        self.faults.errors()
    }

    /// Fails once the device is lost, as after a driver reset. Nothing more can be drawn with it then.
    pub fn check(&self) -> Result<()> {
        let Some(message) = self.faults.loss() else { return Ok(()) };
        let detail = if message.is_empty() { String::new() } else { format!(" ({message})") };
        Err(Error::new(format!("the graphics device was lost{detail}"))
            .with_fix("start again; if it keeps happening, update the driver or try another `--backend`"))
    }
}

fn instance(backend: Backend, window: Option<&Arc<dyn Window>>) -> wgpu::Instance {
    let mut desc = match window {
        Some(window) => wgpu::InstanceDescriptor::new_with_display_handle(Box::new(Arc::clone(window))),
        None => wgpu::InstanceDescriptor::new_without_display_handle(),
    };
    desc.backends = backend.flag();
    // `WGPU_VALIDATION=1` turns on the driver's validation layers.
    desc.flags = wgpu::InstanceFlags::empty().with_env();
    desc.backend_options.noop.enable = backend == Backend::Null;
    // Those of a desktop GPU, so that `null` batches and refuses as real back ends do.
    desc.backend_options.noop.limits = Some(wgpu::Limits {
        max_texture_dimension_2d: 16_384,
        max_buffer_size: 1 << 30,
        ..Default::default()
    });
    wgpu::Instance::new(desc)
}

fn adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Option<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).ok()
}

fn has_hardware(backend: Backend) -> bool {
    adapter(&instance(backend, None), None)
        .is_some_and(|adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu)
}
