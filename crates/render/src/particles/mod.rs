//! Draws particles and trails.
//!
//! Each has one quad in the sorted stream, which holds its place and is never drawn. What is drawn
//! there instead are its motes: records that are sent once, from which the shader works out the rest.

mod flock;
mod lives;
mod look;
mod motes;
mod ribbon;

use bytemuck::Zeroable;
use foldhash::HashMap;
use wigeon_core::Entity;
use wigeon_core::math::Affine;
use wigeon_gpu::Gpu;
use wigeon_particles::{Effects, Knot, Particles, Trail};
use wigeon_scene::World;

use self::flock::Flock;
use self::lives::Lives;
use self::look::Look;
use self::motes::{Motes, Ring};
use crate::follow::{Part, WorldFollower};
use crate::paint::Painter;
use crate::pipelines::{Bindings, bind};
use crate::recipes::Program;
use crate::stream::{ItemId, Mirror, Need, Quad, Shading, Stage, Uploader};

/// The straight pieces of the streak behind a particle. The shader has the same number.
const STREAK_PIECES: u32 = 8;

enum Source {
    Flock(Box<Flock>),
    Ribbon(Vec<Knot>),
}

/// One emitter or trail.
struct Member {
    source: Source,
    ring: Ring,
    item: Option<ItemId>,
    /// That of the quad which holds its place.
    need: Option<Need>,
    life: usize,
    /// Whether the latest effects have it.
    is_alive: bool,
}

/// How one member is drawn in this frame.
pub(crate) struct EffectDraw {
    /// Of its look in the buffer.
    pub(crate) offset: u32,
    pub(crate) is_lit: bool,
    /// Each with its number of quads.
    pub(crate) coats: [(Program, u32); 2],
}

pub(crate) struct EffectStage {
    gpu: Gpu,
    members: HashMap<(Entity, Part), Member>,
    /// The clock at the step before, and at this one.
    times: [f64; 2],
    motes: Motes,
    lives: Lives,
    looks: Vec<Look>,
    /// By item.
    draws: HashMap<u32, EffectDraw>,
    buffer: Option<wgpu::Buffer>,
    bindings: Bindings<(wgpu::Buffer, [wgpu::TextureView; 2])>,
}

impl EffectStage {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            members: HashMap::default(),
            times: [0.0; 2],
            motes: Motes::new(gpu),
            lives: Lives::new(Mirror::new(gpu, "particle lives", wgpu::TextureFormat::Rgba32Uint)),
            looks: Vec::new(),
            draws: HashMap::default(),
            buffer: None,
            bindings: Bindings::default(),
        }
    }

    /// Takes in what has been born since the last call.
    pub(crate) fn show(&mut self, effects: &Effects) {
        self.times = effects.times();
        self.members.values_mut().for_each(|member| member.is_alive = false);
        for emitter in effects.emitters() {
            let member =
                revive(
                    &mut self.members,
                    (emitter.entity, Part::Particles),
                    || Source::Flock(Box::default()),
                );
            if let Source::Flock(flock) = &mut member.source {
                flock.follow(emitter.puffs(), &mut member.ring, &mut self.motes);
            }
        }
        for ribbon in effects.ribbons() {
            let member =
                revive(&mut self.members, (ribbon.entity, Part::Trail), || Source::Ribbon(Vec::new()));
            if let Source::Ribbon(knots) = &mut member.source {
                ribbon.knots().clone_into(knots);
            }
        }
    }

    /// Gives each member its place on the stage, and its look for this frame.
    pub(crate) fn follow(
        &mut self,
        world: &World,
        blend: f32,
        entities: &mut WorldFollower,
        stage: &mut Stage,
        painter: &mut Painter,
    ) {
        self.looks.clear();
        self.draws.clear();
        self.lives.begin_frame();
        for (_, member) in
            self.members.extract_if(|&(entity, _), member| !member.is_alive || !world.is_active(entity))
        {
            self.motes.free(member.ring);
            member.item.into_iter().for_each(|item| stage.remove(item));
        }
        let now = self.times[1] - (self.times[1] - self.times[0]) * f64::from(1.0 - blend);
        for (&(entity, part), member) in &mut self.members {
            let pose = world.poses().blended(entity, blend);
            let dressed = match &member.source {
                Source::Flock(flock) => world.get::<Particles>(entity).and_then(|particles| {
                    member.life =
                        self.lives.find(member.life, &particles.size_over_life, &particles.color_over_life);
                    look::of_particles(particles, pose, flock.live(), painter)
                }),
                Source::Ribbon(knots) => world.get::<Trail>(entity).and_then(|trail| {
                    member.life =
                        self.lives.find(member.life, &trail.width_over_life, &trail.color_over_life);
                    let pieces = ribbon::lay(knots, trail, pose, now, &mut member.ring, &mut self.motes);
                    look::of_trail(trail, pieces, painter)
                }),
            };
            let item = *member.item.get_or_insert_with(|| stage.add());
            let need =
                dressed.as_ref().map(|dressed| Need { shading: Shading::Effect(item.0), ..dressed.need });
            let arrangement = entities.arrange(world, entity, blend);
            let rank = arrangement.rank(dressed.as_ref().map_or(0, |dressed| dressed.layer), part as u64);
            if std::mem::replace(&mut member.need, need) != need {
                stage.set_quads(item, rank, need.map(|need| (Quad::zeroed(), need)).as_slice());
            }
            stage.set_rank(item, rank);
            stage.set_pose(item, &Affine::from_translation(pose.translation()));
            if let Some(dressed) = dressed.filter(|_| !member.ring.is_empty()) {
                let offset = size_of_val(&*self.looks) as u32;
                self.looks.push(dressed.look.placed(now, member.ring, member.life, arrangement.parallax));
                self.draws
                    .insert(item.0, EffectDraw { offset, is_lit: dressed.is_lit, coats: dressed.coats });
            }
        }
    }

    pub(crate) fn flush(
        &mut self,
        layout: &wgpu::BindGroupLayout,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        if self.looks.is_empty() {
            return;
        }
        self.motes.all.flush(uploader, encoder);
        self.lives.samples.flush(uploader, encoder);
        let usage = wgpu::BufferUsages::UNIFORM;
        let buffer =
            uploader.fill_buffer(encoder, &mut self.buffer, usage, bytemuck::cast_slice(&self.looks));
        let textures = [self.motes.all.view(), self.lives.samples.view()].map(Clone::clone);
        self.bindings.refresh((buffer.clone(), textures), |(buffer, textures)| {
            let one = wgpu::BufferBinding {
                buffer,
                offset: 0,
                size: wgpu::BufferSize::new(size_of::<Look>() as u64),
            };
            let [motes, lives] = textures.each_ref().map(wgpu::BindingResource::TextureView);
            bind(&self.gpu, layout, [wgpu::BindingResource::Buffer(one), motes, lives])
        });
    }

    /// The quads of the longest draw.
    pub(crate) fn most_quads(&self) -> u32 {
        self.draws.values().flat_map(|draw| draw.coats).map(|(_, quads)| quads).max().unwrap_or(0)
    }

    /// What to draw in the place of an item, and the bind group for it.
    pub(crate) fn draw(&self, item: u32) -> Option<(&EffectDraw, &wgpu::BindGroup)> {
        self.draws.get(&item).zip(self.bindings.get())
    }
}

fn revive(
    members: &mut HashMap<(Entity, Part), Member>,
    key: (Entity, Part),
    source: impl Fn() -> Source,
) -> &mut Member {
    let new = || Member {
        source: source(),
        ring: Ring::default(),
        item: None,
        need: None,
        life: 0,
        is_alive: true,
    };
    let member = members.entry(key).or_insert_with(new);
    member.is_alive = true;
    member
}
