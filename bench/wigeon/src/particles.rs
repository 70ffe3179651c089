//! Live particles, beside as many moving sprites.
//!
//! The particles have the sprites' size and one of their textures, and cover as much of the screen.
//! Each lives for a second, so a sixtieth of them are born in every frame.

use wigeon::assets::Memory;
use wigeon::particles::{EmitterShape, Gradient, Stop};
use wigeon::prelude::*;
use wigeon::{Backend, Result};

use crate::frames::{self, Run};
use crate::table::{Table, Target};
use crate::work::{SCREEN, sprites};

const PARTICLES: usize = 100_000;

pub(crate) fn measure(table: &mut Table) -> Result {
    for (backend, name, frames) in [("null", "`null`", 300), ("vulkan", "Vulkan", 20)] {
        let theirs = Run::of_wigeon("sprite-game", backend, "grouped", PARTICLES, frames)?;
        for (work, emitters) in [("one", "1 emitter"), ("hundred", "100 emitters")] {
            let ours = Run::of_wigeon("particle-game", backend, work, PARTICLES, frames)?;
            if backend != "null" {
                ours.check_draws_as_much_as(&theirs, "the sprite game")?;
            }
            let work = format!("100,000 live particles from {emitters}, {name}");
            table.add(&work, ours.frame, "100,000 moving sprites", theirs.frame, Target::AtMost(1.0));
        }
    }
    Ok(())
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emitters {
    One = 1,
    Hundred = 100,
}

/// Keeps particles alive, and prints its figures
#[derive(clap::Args)]
pub(crate) struct Game {
    backend: Backend,
    emitters: Emitters,
    particles: usize,
    frames: usize,
}

impl Game {
    pub(crate) fn run(self) -> Result {
        let mut app = frames::game(self.backend, self.frames, Memory::new("the benchmark"))?;
        let texture = Texture::from_rgba8(sprites::TEXTURE_SIDE, sprites::TEXTURE_SIDE, sprites::texels(0))?;
        let emitters = self.emitters as usize;
        let particles = Particles {
            rate: (self.particles / emitters) as f32,
            prewarm: true,
            shape: EmitterShape::Box { size: vec3(SCREEN[0] as f32, SCREEN[1] as f32, 0.0) },
            spread: 360.0,
            // Faster ones would leave the screen, and cost nothing to fill.
            speed: vec2(2.0, 8.0),
            size: Vec2::splat(sprites::SPRITE_SIDE),
            texture: app.assets.add(texture),
            color_over_life: Gradient(vec![Stop { at: 0.0, color: Color::WHITE }]),
            ..Particles::default()
        };
        app.world.spawn((Camera::orthographic(SCREEN[1] as f32),));
        (0..emitters).for_each(|_| _ = app.world.spawn((particles.clone(),)));
        frames::play(app, sprites::covers)
    }
}
