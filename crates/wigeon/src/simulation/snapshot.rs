//! The whole simulation at one moment, exactly.

use wigeon_core::reflect::{read_state, write_state};
use wigeon_core::{Error, Result};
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
        self.world.capture(&mut bytes)?;
        bytes.extend(self.seal(&bytes));
        Ok(Snapshot(bytes))
    }

    /// Goes back, or forward, to a snapshot.
    ///
    /// # Errors
    /// If it is damaged or from another build. Nothing changes then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result {
        let sealed = snapshot.0.split_last_chunk().filter(|(bytes, seal)| self.seal(bytes) == **seal);
        let (mut bytes, _) = sealed.ok_or_else(|| {
            Error::new("the snapshot is damaged, or comes from another build of the game")
                .with_fix("use the build that made it")
        })?;
        let mut state = State::default();
        read_state(&mut state, &mut bytes, Some(&self.assets))?;
        self.world.restore(&mut bytes, &self.assets)?;
        self.state = state;
        Ok(())
    }

    /// Only sealed bytes are parsed, since not every library's reader is safe from damage.
    fn seal(&self, bytes: &[u8]) -> [u8; 8] {
        let build = xxh3_64_with_seed(crate::VERSION.as_bytes(), self.world.registry().fingerprint());
        xxh3_64_with_seed(bytes, build).to_le_bytes()
    }
}
