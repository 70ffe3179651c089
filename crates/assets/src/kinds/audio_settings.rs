//! The `[audio]` table of `wigeon.toml`: the voice limit and the buses.

use std::collections::BTreeMap;

use wigeon_core::data::FieldPath;
use wigeon_core::reflect::Problem;
use wigeon_core::{Error, Reflect};

/// How a game's sounds are mixed.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct AudioSettings {
    /// How many sounds are heard at once. The rest play on in silence. Default: 48.
    #[reflect(range = 1..=256)]
    pub max_voices: u32,
    /// Buses by name. `master`, `music` and `effects` exist even if they are not listed.
    pub buses: BTreeMap<String, BusSettings>,
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self { max_voices: 48, buses: BTreeMap::new() }
    }
}

/// A group of sounds that share a volume and effects.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct BusSettings {
    /// The bus it feeds. Default: `master`.
    pub parent: String,
    /// Multiplies its samples. Default: 1.
    #[reflect(range = 0.0..=4.0)]
    pub volume: f32,
    /// Applied in order, before the volume.
    pub effects: Vec<AudioEffect>,
}

impl Default for BusSettings {
    fn default() -> Self {
        Self { parent: AudioSettings::MASTER.into(), volume: 1.0, effects: Vec::new() }
    }
}

/// Something that a bus does to its sound.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum AudioEffect {
    /// Muffles, as a wall or water does.
    LowPass {
        /// What lies above this is cut. Default: 1000.
        #[reflect(range = 10.0..=20000.0, unit = "Hz", default = 1000.0)]
        cutoff: f32,
    },
    /// Thins, as a radio does.
    HighPass {
        /// What lies below this is cut. Default: 1000.
        #[reflect(range = 10.0..=20000.0, unit = "Hz", default = 1000.0)]
        cutoff: f32,
    },
    /// A room.
    Reverb {
        /// Larger rings longer. Default: 0.8.
        #[reflect(range = 0.0..=0.99, default = 0.8)]
        size: f32,
        /// How soon the high notes die. Default: 0.3.
        #[reflect(range = 0.0..=1.0, default = 0.3)]
        damping: f32,
        /// From 0, none of it, to 1, nothing else. Default: 0.3.
        #[reflect(range = 0.0..=1.0, default = 0.3)]
        mix: f32,
    },
    /// Repeats.
    Echo {
        /// The time between repeats. Default: 0.3.
        #[reflect(range = 0.01..=5.0, unit = "s", default = 0.3)]
        delay: f32,
        /// The volume of each repeat against the last. Default: 0.5.
        #[reflect(range = 0.0..=0.99, default = 0.5)]
        feedback: f32,
        /// From 0, none of it, to 1, nothing else. Default: 0.3.
        #[reflect(range = 0.0..=1.0, default = 0.3)]
        mix: f32,
    },
    /// Turns loud passages down, so that many sounds at once do not clip.
    Compressor {
        /// The level at which it starts. Default: -12.
        #[reflect(range = -60.0..=0.0, unit = "dB", default = -12.0)]
        threshold: f32,
        /// Decibels in for each one out, above the threshold. Default: 4.
        #[reflect(range = 1.0..=100.0, default = 4.0)]
        ratio: f32,
    },
    /// Overdrives.
    Distortion {
        /// How hard. Default: 20.
        #[reflect(range = 0.0..=60.0, unit = "dB", default = 20.0)]
        drive: f32,
    },
}

impl Default for AudioEffect {
    fn default() -> Self {
        Self::LowPass { cutoff: 1000.0 }
    }
}

impl AudioSettings {
    /// The bus that all others feed in the end.
    pub const MASTER: &str = "master";
    /// The bus that music plays on.
    pub const MUSIC: &str = "music";
    /// The bus that other sounds play on unless they name one.
    pub const EFFECTS: &str = "effects";
    /// The most that `max_voices` can be.
    pub const MAX_VOICES: u32 = 256;
    /// The most buses, and the most effects on one.
    pub const MAX_BUSES: usize = 64;

    /// Every bus with its settings, `master` first and each after its parent.
    #[doc(hidden)]
    pub fn buses_in_order(&self) -> Result<Vec<(String, BusSettings)>, Problem> {
        let problem = |steps: &[&str], error| {
            let path = steps.iter().fold(FieldPath::new().child("buses"), |path, step| path.child(*step));
            Problem { path, error, is_unknown_field: false }
        };
        let too_many = |what| {
            Error::new(format!("there are more than {} {what}", Self::MAX_BUSES)).with_fix("use fewer")
        };
        let mut waiting = self.buses.clone();
        for name in [Self::MASTER, Self::MUSIC, Self::EFFECTS] {
            waiting.entry(name.into()).or_default();
        }
        if waiting.len() > Self::MAX_BUSES {
            return Err(problem(&[], too_many("buses")));
        }
        for (name, bus) in &waiting {
            if bus.effects.len() > Self::MAX_BUSES {
                return Err(problem(&[name, "effects"], too_many("effects")));
            } else if name == Self::MASTER && bus.parent != Self::MASTER {
                return Err(problem(
                    &[name, "parent"],
                    Error::new("`master` feeds the speakers").with_fix("remove this"),
                ));
            } else if !waiting.contains_key(&bus.parent) {
                let error = Error::unknown("bus", &bus.parent, waiting.keys().map(String::as_str));
                return Err(problem(&[name, "parent"], error));
            }
        }

        let mut ordered: Vec<_> = waiting.remove_entry(Self::MASTER).into_iter().collect();
        let mut next = 0;
        while let Some((parent, _)) = ordered.get(next).cloned() {
            ordered.extend(waiting.extract_if(.., |_, bus| bus.parent == parent));
            next += 1;
        }
        match waiting.keys().next() {
            Some(name) => {
                let error = Error::new("this bus's parents go round in a circle")
                    .with_fix("let one of them feed `master`");
                Err(problem(&[name, "parent"], error))
            }
            None => Ok(ordered),
        }
    }
}
