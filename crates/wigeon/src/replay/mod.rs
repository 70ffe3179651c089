//! Recordings: each step's input, and enough of its outcome to tell where a replay goes another way.
//!
//! A file is [`MAGIC`], a `u32` format, and then records. A record is a tag byte, a `u32` length, a
//! `u32` checksum and that many bytes; numbers are little-endian. Records are only ever appended, and
//! a step's input before the step runs, so a crash leaves a recording that leads up to it.

mod playback;
mod recorder;

use wigeon_assets::Assets;
use wigeon_core::{Reflect, Result};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

pub(crate) use self::playback::Playback;
pub(crate) use self::recorder::Recorder;

const MAGIC: &[u8; 12] = b"WIGEONREPLAY";
const FORMAT: u32 = 1;

/// The first record: a [`Start`] as JSON.
const START: u8 = b'H';
/// A snapshot to begin from, if the recording began in mid-play.
const SNAPSHOT: u8 = b'S';
/// A `TickInput` as JSON, which later engines can read too, or nothing for a step without input.
const INPUT: u8 = b'I';
/// The name of a field. Fields are numbered from 0 in the order they are named.
const FIELD: u8 = b'F';
/// For each field whose sums the step changed, three `u32`s: its number and the sums.
const SUMS: u8 = b'D';

/// How the recorded run began.
#[derive(Clone, Default, Reflect)]
pub(crate) struct Start {
    engine: String,
    /// A hash of all the assets that were mounted.
    content: String,
    pub(crate) seed: u64,
    pub(crate) scene: Option<String>,
}

impl Start {
    pub(crate) fn new(assets: &Assets, seed: u64, scene: Option<String>) -> Result<Self> {
        let mut hash = Xxh3::new();
        for asset in assets.vfs().list()? {
            hash.update(asset.path.as_str().as_bytes());
            hash.update(&asset.fingerprint.to_le_bytes());
        }
        Ok(Self { engine: crate::VERSION.into(), content: format!("{:016x}", hash.digest()), seed, scene })
    }
}

/// Whether a file that begins with these bytes is a recording.
pub fn is_recording(first_bytes: &[u8]) -> bool {
    first_bytes.starts_with(MAGIC)
}

fn checksum(tag: u8, payload: &[u8]) -> [u8; 4] {
    (xxh3_64_with_seed(payload, tag.into()) as u32).to_le_bytes()
}
