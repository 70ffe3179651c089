//! The records of all particles, and of all points on trails, on the GPU.

use bytemuck::{Pod, Zeroable};
use half::f16;
use wigeon_core::math::Vec3;
use wigeon_gpu::Gpu;
use wigeon_particles::Birth;

use crate::stream::{Mirror, Spans, premultiplied};

/// The shader has the same number.
const TICKS_A_SECOND: f64 = 65_536.0;
/// So that a small emitter seldom has to move.
const SMALLEST_RING: usize = 64;

/// Time as the shader has it. It wraps, so an age is as exact after a day as at the start.
pub(super) fn ticks(seconds: f64) -> u32 {
    (seconds * TICKS_A_SECOND).round() as i64 as u32
}

/// The shader documents the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Mote {
    position: Vec3,
    born: u32,
    velocity: Vec3,
    lives_a_second: f32,
    size_rotation_spin_and_luck: [f16; 4],
    color: [f16; 4],
}

impl From<Birth> for Mote {
    fn from(birth: Birth) -> Self {
        Self {
            position: birth.position,
            born: ticks(birth.time),
            velocity: birth.velocity,
            lives_a_second: birth.lifetime.recip(),
            size_rotation_spin_and_luck: [birth.size, birth.rotation, birth.spin, birth.luck]
                .map(f16::from_f32),
            color: premultiplied(birth.color).map(f16::from_f32),
        }
    }
}

/// One member's part of the motes. Its length is a power of two, and numbers wrap around in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Ring {
    pub(super) start: u32,
    pub(super) length: u32,
}

impl Ring {
    pub(super) fn is_empty(self) -> bool {
        self.length == 0
    }
}

pub(super) struct Motes {
    pub(super) all: Mirror<Mote>,
    spans: Spans,
    has_overflowed: bool,
}

impl Motes {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let all = Mirror::new(gpu, "motes", wgpu::TextureFormat::Rgba32Uint);
        Self { all, spans: Spans::new(Mirror::<Mote>::limit(gpu)), has_overflowed: false }
    }

    /// Moves `ring` if it cannot hold `count`, which loses what it held, and says whether it did.
    /// With no room anywhere, it is left empty.
    pub(super) fn fit(&mut self, ring: &mut Ring, count: usize) -> bool {
        if count <= ring.length as usize {
            return false;
        }
        self.free(std::mem::take(ring));
        let length = count.max(SMALLEST_RING).next_power_of_two();
        if let Some(start) = self.spans.take(length) {
            *ring = Ring { start, length: length as u32 };
            self.all.resize(self.spans.end());
        } else if !std::mem::replace(&mut self.has_overflowed, true) {
            let limit = self.spans.limit();
            log::error!("this GPU has room for at most {limit} particles, so some are not drawn; use fewer");
        }
        true
    }

    pub(super) fn free(&mut self, ring: Ring) {
        if !ring.is_empty() {
            self.spans.give_back(ring.start, ring.length as usize);
        }
    }

    /// `ring` must not be empty.
    #[inline]
    pub(super) fn write(&mut self, ring: Ring, number: u32, birth: Birth) {
        *self.all.write((ring.start + (number & (ring.length - 1))) as usize) = birth.into();
    }
}
