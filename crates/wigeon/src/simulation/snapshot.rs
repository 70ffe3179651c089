//! The whole simulation at one moment, exactly.

use wigeon_core::reflect::{read_state, write_state};
use wigeon_core::{Error, Result};
use wigeon_ui::UiState;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Simulation, State};

/// All that a [`Simulation`] needs to go on as it would have. It belongs to one build of the game;
/// for a file that outlives patches, see [`Simulation::save_game`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot(
    /// The bytes, which end in a checksum of themselves and of the build.
    pub Vec<u8>,
);

impl Simulation {
    /// Captures the state between two steps.
    ///
    /// # Errors
    /// If an entity has a component that is not registered.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let mut bytes = Vec::new();
        write_state(&self.state, &mut bytes);
        write_state(self.ui.state(), &mut bytes);
        self.world.capture(&mut bytes)?;
        self.physics.capture(&mut bytes);
        put_part(&mut bytes, |out| self.scripts.capture(&self.world, out));
        bytes.extend(self.seal(&bytes));
        Ok(Snapshot(bytes))
    }

    /// Goes back, or forward, to a snapshot.
    ///
    /// # Errors
    /// If it is damaged or from another build. Nothing changes then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result {
        let sealed = snapshot.0.split_last_chunk().filter(|(bytes, seal)| self.seal(bytes) == **seal);
        let (mut bytes, _) = sealed.ok_or_else(damaged)?;
        let (mut state, mut ui) = (State::default(), UiState::default());
        read_state(&mut state, &mut bytes, Some(&self.assets))?;
        read_state(&mut ui, &mut bytes, Some(&self.assets))?;
        self.world.restore(&mut bytes, &self.assets)?;
        self.state = state;
        self.state.locale.wait(&self.assets);
        self.ui.restore(ui, &self.world, &self.assets, &self.state.locale);
        self.animation.restored(&mut self.world, &self.assets);
        self.physics.restore(&mut bytes)?;
        self.scripts.restore(&self.world, take_part(&mut bytes)?)
    }

    /// Only sealed bytes are parsed, since not every library's reader is safe from damage.
    fn seal(&self, bytes: &[u8]) -> [u8; 8] {
        let build = xxh3_64_with_seed(crate::VERSION.as_bytes(), self.world.registry().fingerprint());
        xxh3_64_with_seed(bytes, build).to_le_bytes()
    }
}

/// Appends what `write` does, after its length.
pub(super) fn put_part(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    bytes.extend([0; 8]);
    let start = bytes.len();
    write(bytes);
    let length = (bytes.len() - start) as u64;
    bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
}

pub(super) fn take_part<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let (length, mut rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
    let part = rest.split_off(..u64::from_le_bytes(*length) as usize).ok_or_else(damaged)?;
    *bytes = rest;
    Ok(part)
}

fn damaged() -> Error {
    Error::new("the snapshot is damaged, or comes from another build of the game")
        .with_fix("use the build that made it")
}
