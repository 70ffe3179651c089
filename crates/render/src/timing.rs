//! What each pass of a frame took.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use wigeon_core::Reflect;
use wigeon_gpu::{Backend, Gpu};

use crate::FrameStats;
use crate::resources::buffer;

/// Render passes past this many in a frame are not timed on the GPU.
const MOST_TIMED: usize = 128;

/// What one part of a frame took, over all cameras.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[non_exhaustive]
pub struct PassStats {
    /// `follow`, `shadows`, `scene`, `bloom`, `passes`, `screen` or `submit`.
    pub name: String,
    /// Draw calls.
    pub draw_calls: u32,
    /// Pipelines and bind groups that were set.
    pub state_changes: u32,
    /// Triangles, two to a quad.
    pub triangles: u64,
    /// The processor's time to cull, sort and record it.
    pub cpu_ms: f64,
    /// The GPU's time, a few frames ago, if that is being measured and the device can.
    pub gpu_ms: Option<f64>,
}

#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Follow,
    Shadows,
    Scene,
    Bloom,
    Passes,
    Screen,
    Submit,
}

const NAMES: [&str; 7] = ["follow", "shadows", "scene", "bloom", "passes", "screen", "submit"];

/// Timestamps for one frame at a time. Frames that come while those are on their way back are not timed.
struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Of each pair of timestamps.
    phases: Vec<Phase>,
    /// Set once they are back.
    arrival: Option<Arc<AtomicBool>>,
}

pub(crate) struct Timer {
    gpu: Gpu,
    passes: [PassStats; NAMES.len()],
    is_used: [bool; NAMES.len()],
    /// The phase under way, and the time and counts at which it began.
    lap: (Phase, Instant, FrameStats),
    queries: Option<Queries>,
}

impl Timer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            passes: NAMES.map(|name| PassStats { name: name.into(), ..PassStats::default() }),
            is_used: Default::default(),
            lap: (Phase::Follow, Instant::now(), FrameStats::default()),
            queries: None,
        }
    }

    pub(crate) fn time_gpu(&mut self, is_wanted: bool) {
        let (gpu, device) = (&self.gpu, self.gpu.device());
        if !is_wanted
            || gpu.backend() == Backend::Null
            || !device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
        {
            self.queries = None;
            self.passes.iter_mut().for_each(|pass| pass.gpu_ms = None);
        } else if self.queries.is_none() {
            use wgpu::BufferUsages as Usage;
            let (count, ty) = (2 * MOST_TIMED as u32, wgpu::QueryType::Timestamp);
            self.queries = Some(Queries {
                set: device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count }),
                resolved: buffer(
                    gpu,
                    "timestamps",
                    Usage::QUERY_RESOLVE | Usage::COPY_SRC,
                    u64::from(count) * 8,
                ),
                readable: buffer(gpu, "timestamps", Usage::MAP_READ | Usage::COPY_DST, u64::from(count) * 8),
                phases: Vec::new(),
                arrival: None,
            });
        }
    }

    pub(crate) fn passes(&self) -> impl Iterator<Item = &PassStats> {
        self.passes.iter().zip(self.is_used).filter_map(|(pass, is_used)| is_used.then_some(pass))
    }

    pub(crate) fn begin_frame(&mut self) {
        for pass in &mut self.passes {
            (pass.draw_calls, pass.state_changes, pass.triangles, pass.cpu_ms) = Default::default();
        }
        (self.is_used, self.lap) =
            (Default::default(), (Phase::Follow, Instant::now(), FrameStats::default()));
        self.read_timestamps();
    }

    /// Charges all since the last call to the phase that was under way, and begins another.
    pub(crate) fn turn_to(&mut self, next: Phase, stats: &FrameStats) {
        let now = Instant::now();
        let (phase, began, before) = std::mem::replace(&mut self.lap, (next, now, *stats));
        let pass = &mut self.passes[phase as usize];
        pass.draw_calls += stats.draw_calls - before.draw_calls;
        pass.state_changes += stats.state_changes - before.state_changes;
        pass.triangles += stats.triangles - before.triangles + 2 * u64::from(stats.quads - before.quads);
        pass.cpu_ms += (now - began).as_secs_f64() * 1e3;
        self.is_used[phase as usize] = true;
    }

    /// Begins a render pass of the phase that is under way.
    pub(crate) fn pass<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        color: Option<wgpu::RenderPassColorAttachment<'_>>,
        depth: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'e> {
        let queries = self.queries.as_mut().filter(|it| it.arrival.is_none() && it.phases.len() < MOST_TIMED);
        let timestamp_writes = queries.map(|Queries { set, phases, .. }| {
            let first = 2 * phases.len() as u32;
            phases.push(self.lap.0);
            wgpu::RenderPassTimestampWrites {
                query_set: set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }
        });
        let (colors, cleared) =
            ([color], wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(NAMES[self.lap.0 as usize]),
            color_attachments: &colors[..usize::from(colors[0].is_some())],
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(cleared),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }

    /// Has the frame's timestamps sent back once `encoder` is submitted.
    pub(crate) fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Some(queries) = self.queries.as_mut().filter(|it| it.arrival.is_none()) else { return };
        encoder.resolve_query_set(&queries.set, 0..2 * queries.phases.len() as u32, &queries.resolved, 0);
        encoder.copy_buffer_to_buffer(&queries.resolved, 0, &queries.readable, 0, None);
        let arrival = queries.arrival.insert(Arc::default()).clone();
        encoder.map_buffer_on_submit(&queries.readable, wgpu::MapMode::Read, .., move |mapped| {
            arrival.store(mapped.is_ok(), Ordering::Release);
        });
    }

    fn read_timestamps(&mut self) {
        let Some(queries) = &mut self.queries else { return };
        if queries.arrival.take_if(|arrival| arrival.load(Ordering::Acquire)).is_none() {
            return;
        }
        self.passes.iter_mut().for_each(|pass| pass.gpu_ms = None);
        let period = f64::from(self.gpu.queue().get_timestamp_period()) / 1e6;
        if let Ok(bytes) = queries.readable.get_mapped_range(..) {
            for (phase, pair) in queries.phases.iter().zip(bytes.chunks_exact(16)) {
                let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
                *self.passes[*phase as usize].gpu_ms.get_or_insert(0.0) +=
                    end.saturating_sub(start) as f64 * period;
            }
        }
        queries.phases.clear();
        queries.readable.unmap();
    }
}
