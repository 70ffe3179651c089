//! A state machine as people write it.

use std::collections::BTreeMap;

use wigeon_core::Reflect;
use wigeon_core::data::Value;

use crate::{BlendClip, ClipName};

/// The content of a `.states.json` file.
#[derive(Clone, Debug, Default, Reflect)]
pub struct MachineFile {
    /// The version of this format: 1.
    pub(super) format: u32,
    /// The numbers and flags that the game sets, each with its first value.
    pub(super) parameters: BTreeMap<String, Value>,
    /// The flags that clear themselves.
    pub(super) triggers: Vec<String>,
    /// The first state. It may be left out if there is only one.
    pub(super) start: String,
    pub(super) states: BTreeMap<String, StateFile>,
    /// The first that applies is taken.
    pub(super) transitions: Vec<TransitionFile>,
    /// Further machines, each laid over those before.
    pub(super) layers: Vec<LayerFile>,
}

#[derive(Clone, Debug, Reflect)]
pub(super) struct LayerFile {
    pub(super) name: String,
    /// The bones that it moves, with all under them. Default: every bone.
    pub(super) mask: Vec<String>,
    #[reflect(range = 0.0..=1.0)]
    pub(super) weight: f32,
    pub(super) start: String,
    pub(super) states: BTreeMap<String, StateFile>,
    pub(super) transitions: Vec<TransitionFile>,
}

#[derive(Clone, Debug, Reflect)]
pub(super) struct StateFile {
    /// With neither this nor `clips`, the state shows the layers beneath.
    pub(super) clip: ClipName,
    /// The parameter that chooses among `clips`.
    pub(super) blend: String,
    pub(super) clips: Vec<BlendClip>,
    pub(super) looping: bool,
    pub(super) speed: f32,
    pub(super) events: Vec<EventFile>,
}

#[derive(Clone, Debug, Default, Reflect)]
pub(super) struct EventFile {
    /// A share of the state's length.
    #[reflect(range = 0.0..=1.0)]
    pub(super) at: f32,
    pub(super) name: String,
}

#[derive(Clone, Debug, Default, Reflect)]
pub(super) struct TransitionFile {
    /// Default: any state.
    pub(super) from: String,
    pub(super) to: String,
    pub(super) when: String,
    /// How much of the state must have played: 1 is all of it. Default: 1 if there is no `when`.
    #[reflect(range = 0.0..)]
    pub(super) exit: Option<f32>,
    #[reflect(range = 0.0.., unit = "s")]
    pub(super) fade: Option<f32>,
}

impl Default for LayerFile {
    fn default() -> Self {
        let (name, mask, start, states, transitions) = Default::default();
        Self { name, mask, weight: 1.0, start, states, transitions }
    }
}

impl Default for StateFile {
    fn default() -> Self {
        let (clip, blend, clips, events) = Default::default();
        Self { clip, blend, clips, looping: true, speed: 1.0, events }
    }
}
