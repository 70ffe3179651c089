//! The sprite benchmark as a Wigeon game.

use std::sync::mpsc;
use std::time::Instant;

use wigeon::prelude::*;
use wigeon::{Backend, Error, Result, RunOptions};

use super::work;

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
        let options = RunOptions {
            backend: Some(self.backend),
            size: Some(work::SCREEN.into()),
            headless: true,
            frames: Some((work::WARM_UP_FRAMES + self.frames + 1) as u64),
            ..Default::default()
        };
        let content = Box::new(wigeon::assets::Memory::new("the benchmark"));
        let mut app = App::new(AppDesc { options, content: Some(content), ..Default::default() })?;
        self.populate(&mut app)?;
        if self.work != Work::Still {
            app.on_step(move_sprites);
        }
        // From one step to the next is a whole frame, waiting for the GPU included.
        let (mark, marks) = mpsc::channel();
        app.on_step(move |_| mark.send(Instant::now()).map_err(Error::new));

        let platform = Box::new(app.headless());
        let finished = app.play_on(platform, self.backend != Backend::Null)?;
        if finished.errors > 0 || finished.stats.backend != self.backend.name() {
            return Err(Error::new(format!("the game did not run cleanly on {}", self.backend)));
        }
        let marks: Vec<Instant> = marks.try_iter().collect();
        let mut times: Vec<_> = marks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        work::report(&mut times, || finished.picture.map(|picture| picture.rgba).unwrap_or_default());
        Ok(())
    }

    fn populate(&self, app: &mut App) -> Result {
        let texture =
            |index| Texture::from_rgba8(work::TEXTURE_SIDE, work::TEXTURE_SIDE, work::texels(index));
        let textures: Vec<_> =
            (0..work::TEXTURES).map(|index| Ok(app.assets.add(texture(index)?))).collect::<Result<_>>()?;
        app.world.spawn((Camera::orthographic(work::SCREEN[1] as f32),));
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
