//! Saved games: reflected data by name and id, so that they open after a patch.

use wigeon_core::data::{Value, parse_json, to_json};
use wigeon_core::math::Rng;
use wigeon_core::reflect::{NoLinks, from_value, to_sparse_value, to_value};
use wigeon_core::{Error, Reflect, Result};
use wigeon_scene::SavedWorld;

use super::{Scenes, Simulation};

const FORMAT: u32 = 1;

#[derive(Default, Reflect)]
struct SavedGame {
    format: u32,
    /// Only for whoever looks into the file.
    engine: String,
    elapsed: f64,
    time_scale: f32,
    paused: bool,
    random: Rng,
    /// These and `scripts` name entities, so they are read once the world is there.
    sounds: Value,
    physics2d: Value,
    physics3d: Value,
    world: SavedWorld,
    scripts: Value,
}

impl Simulation {
    /// The game as JSON that [`load_game`](Self::load_game) takes, in this build or a later one.
    ///
    /// # Errors
    /// If a scene in play can no longer be loaded.
    pub fn save_game(&mut self) -> Result<String> {
        let (world, links) = self.world.save(&self.assets)?;
        let (state, [physics2d, physics3d]) = (&self.state, self.physics.save(&links));
        let saved = SavedGame {
            format: FORMAT,
            engine: crate::VERSION.into(),
            elapsed: state.time.elapsed,
            time_scale: state.time.scale,
            paused: state.time.paused,
            random: state.rng.clone(),
            sounds: to_sparse_value(&state.audio.save(), &links),
            physics2d,
            physics3d,
            world,
            scripts: self.scripts.export(&self.world, &links)?,
        };
        Ok(to_json(&to_value(&saved, &NoLinks)))
    }

    /// Goes on from a saved game. What today's game has no place for is left out, with a warning.
    ///
    /// # Errors
    /// If the text is damaged or has a newer format, or its scene is gone. Nothing changes then.
    pub fn load_game(&mut self, text: &str) -> Result {
        let saved = read(text).map_err(|error| error.in_file("the saved game"))?;
        let (links, mut losses) = self.world.load(&saved.world, &self.assets)?;
        losses.extend(self.scripts.import(&self.world, &saved.scripts, &links).err());
        losses.iter().for_each(|loss| log::warn!("left out of the saved game: {loss}"));

        self.physics.load(&mut self.world, [&saved.physics2d, &saved.physics3d], &links);

        let state = &mut self.state;
        (state.time.elapsed, state.time.scale, state.time.paused) =
            (saved.elapsed, saved.time_scale, saved.paused);
        state.time.settle();
        state.rng = saved.random;
        state.effects = Default::default();
        state.scenes = Scenes::default();
        state.scenes.changed = true;
        state.audio.load(from_value(&saved.sounds, &links).unwrap_or_default());
        state.animation_events = Default::default();
        self.settle_animation();
        Ok(())
    }
}

fn read(text: &str) -> Result<SavedGame> {
    let saved: SavedGame = parse_json(text.as_bytes())?.read_format(FORMAT)?;
    if saved.format == FORMAT {
        Ok(saved)
    } else {
        Err(Error::new("it has no `format`, so it is not a saved game"))
    }
}
