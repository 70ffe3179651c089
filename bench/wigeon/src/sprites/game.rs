//! The sprite benchmark as a Wigeon game.

use wigeon::assets::Memory;
use wigeon::prelude::*;
use wigeon::{Backend, Result};

use crate::frames;
use crate::work::{SCREEN, sprites as work};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Work {
    /// Moving, with one depth for each texture
    Grouped,
    /// Moving, with a depth for each sprite
    Random,
    /// As random, but not moving
    Still,
}

/// Runs Wigeon's side of the sprite benchmark once, and prints its figures
#[derive(clap::Args)]
pub(crate) struct Game {
    backend: Backend,
    work: Work,
    sprites: usize,
    frames: usize,
}

struct Velocity([f32; 2]);

impl Game {
    pub(crate) fn run(self) -> Result {
        let mut app = frames::game(self.backend, self.frames, Memory::new("the benchmark"))?;
        self.populate(&mut app)?;
        if self.work != Work::Still {
            app.on_step(move_sprites);
        }
        frames::play(app, work::covers)
    }

    fn populate(&self, app: &mut App) -> Result {
        let texture =
            |index| Texture::from_rgba8(work::TEXTURE_SIDE, work::TEXTURE_SIDE, work::texels(index));
        let textures: Vec<_> =
            (0..work::TEXTURES).map(|index| Ok(app.assets.add(texture(index)?))).collect::<Result<_>>()?;
        app.world.spawn((Camera::orthographic(SCREEN[1] as f32),));
        for start in work::starts(self.sprites, self.work != Work::Grouped) {
            let sprite = Sprite {
                size: Vec2::splat(work::SPRITE_SIDE),
                ..Sprite::new(textures[start.texture].clone())
            };
            app.world.spawn((Transform::at(start.position.into()), sprite, Velocity(start.velocity)));
        }
        Ok(())
    }
}

fn move_sprites(tick: &mut Tick) {
    for (mut transform, velocity) in tick.world.query::<(&mut Transform, &Velocity)>() {
        let position = &mut transform.position;
        [position.x, position.y] = work::advance([position.x, position.y], velocity.0);
    }
}
