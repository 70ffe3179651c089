//! What the shader is told of one emitter or trail in each frame.

use bytemuck::{Pod, Zeroable};
use wigeon_assets::Handle;
use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Affine, Mat4, Rect, UVec2, Vec2, Vec3};
use wigeon_core::{Blend, Color};
use wigeon_particles::{ParticleSpace, Particles, Trail};

use super::STREAK_PIECES;
use super::motes::{Ring, ticks};
use crate::paint::Painter;
use crate::picture::{Finish, Picture};
use crate::recipes::{Flight, Program};
use crate::stream::{Need, Quad, Shading};

/// The shader documents the fields. It is as long as the largest alignment that a GPU may ask for.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Look {
    quad: Quad,
    pose: Mat4,
    gravity: Vec3,
    drag: f32,
    wander: Vec3,
    wander_frequency: f32,
    frames: UVec2,
    frame_rate: f32,
    softness: f32,
    shift: Vec2,
    stretch: f32,
    streak: f32,
    ring_start: u32,
    ring_mask: u32,
    first: u32,
    life: u32,
    now: u32,
    scale: f32,
    is_sweep: u32,
    padding: [u32; 9],
}

impl Look {
    pub(super) fn placed(self, now: f64, ring: Ring, life: usize, parallax: Vec2) -> Self {
        let (ring_start, ring_mask) = (ring.start, ring.length - 1);
        Self { now: ticks(now), ring_start, ring_mask, life: life as u32, shift: 1.0 - parallax, ..self }
    }
}

/// A look, and what it is drawn with.
pub(super) struct Dressed {
    pub(super) look: Look,
    pub(super) need: Need,
    pub(super) layer: i16,
    pub(super) is_lit: bool,
    pub(super) coats: [(Program, u32); 2],
}

/// `None` while its texture is on the way.
pub(super) fn of_particles(
    particles: &Particles,
    pose: Affine,
    (first, count): (u32, u32),
    painter: &mut Painter,
) -> Option<Dressed> {
    let size = painter.textures.find(&particles.texture, &painter.assets).size();
    let frames =
        size.map_or(UVec2::ONE, |_| UVec2::from(particles.frames).clamp(UVec2::ONE, UVec2::splat(256)));
    let first_frame = size.map(|size| {
        let sheet =
            particles.region.map_or(Rect::new(Vec2::ZERO, size), |region| Rect::new(region.min, region.max));
        Rect { max: sheet.min + sheet.size() / frames.as_vec2(), ..sheet }
    });
    let (quad, need) =
        pattern(&particles.texture, first_frame, particles.intensity, particles.blend, painter)?;
    let pose = if particles.space == ParticleSpace::Local { pose } else { Affine::IDENTITY };
    let look = Look {
        quad,
        pose: pose.to_mat4(),
        gravity: particles.gravity,
        drag: particles.drag.max(0.0),
        wander: Vec3::new(1.0, 1.0, f32::from(!particles.flat)) * particles.wander,
        wander_frequency: particles.wander_frequency,
        frames,
        frame_rate: particles.frame_rate.map_or(-1.0, f32::abs),
        softness: particles.softness,
        stretch: particles.stretch,
        streak: particles.trail,
        first,
        scale: pose.linear().y_axis.length(),
        ..Look::zeroed()
    };
    let flight = Flight { stretches: particles.stretch > 0.0, wanders: particles.wander > 0.0 };
    let program = match need.shading {
        _ if particles.texture.is_empty() && !particles.square => Program::Dots(flight),
        Shading::Paged => Program::PagedParticles(flight),
        _ => Program::SlottedParticles(flight),
    };
    let streaks = if particles.trail > 0.0 { count * STREAK_PIECES } else { 0 };
    let coats = [(Program::Streaks(flight), streaks), (program, count)];
    Some(Dressed { look, need, layer: particles.layer, is_lit: particles.lit, coats })
}

pub(super) fn of_trail(trail: &Trail, pieces: u32, painter: &mut Painter) -> Option<Dressed> {
    let (quad, need) = pattern(&trail.texture, None, trail.intensity, trail.blend, painter)?;
    let look =
        Look { quad, softness: trail.softness, is_sweep: trail.tip.is_some().into(), ..Look::zeroed() };
    let [plain, textured] = if trail.texture.is_empty() { [pieces, 0] } else { [0, pieces] };
    let coats = [(Program::Ribbon, plain), (Program::TexturedRibbon, textured)];
    Some(Dressed { look, need, layer: trail.layer, is_lit: trail.lit, coats })
}

/// A quad one unit high, of which each mote is a copy.
fn pattern(
    texture: &Handle<Texture>,
    region: Option<Rect>,
    intensity: f32,
    blend: Blend,
    painter: &mut Painter,
) -> Option<(Quad, Need)> {
    let size = region.map_or(Vec2::ONE, |region| region.size() / region.size().y);
    let (bounds, color) =
        (Rect::from_center_size(Vec2::ZERO, size), Color::linear(intensity, intensity, intensity, 1.0));
    let quads = painter.paint_with(|painter| {
        painter.picture(&Picture { color, region, ..Picture::new(texture, bounds) });
        painter.finish(0, &Finish { blend, unlit: false, normal_map: &Handle::default() });
    });
    quads.first().copied()
}
