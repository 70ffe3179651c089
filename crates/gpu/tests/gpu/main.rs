//! Devices, targets and surfaces, on real drivers.

mod device;
mod surface;

use wigeon_gpu::{Backend, Gpu, GpuDesc, Target};

fn open(backend: Backend) -> Gpu {
    let gpu = Gpu::headless(GpuDesc { backend: Some(backend), ..Default::default() }).unwrap();
    assert_eq!(gpu.backend(), backend, "these tests need a driver for {backend}");
    gpu
}

fn clear(gpu: &Gpu, target: Target<'_>, color: wgpu::Color) {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view: target.view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(color), store: wgpu::StoreOp::Store },
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    gpu.queue().submit([encoder.finish()]);
}
