//! State machines, which choose what an animator plays. The cooked layout is the file as one line of JSON.

mod compile;
mod condition;
mod file;

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_assets::layout::{damaged, read_json};
use wigeon_assets::{Asset, AssetKind, AssetPath, Bytes, Cooked, LoadContext};
use wigeon_core::data::{Value, to_json_line};
use wigeon_core::reflect::{NoLinks, is_asset_path, to_sparse_value};
use wigeon_core::{Error, Result};
use wigeon_model::Clip;

use self::condition::Condition;
pub use self::file::MachineFile;
use crate::BlendClip;

/// States that play clips or blends, and the transitions between them.
#[derive(Debug)]
pub struct StateMachine {
    /// With their first values. Conditions and blends know them by their places, which come before
    /// those of the triggers.
    pub(crate) parameters: BTreeMap<String, f32>,
    pub(crate) triggers: Vec<String>,
    /// The base layer's comes first.
    pub(crate) graphs: Vec<Arc<Graph>>,
}

/// The states of one layer.
#[derive(Debug)]
pub(crate) struct Graph {
    pub(crate) name: String,
    pub(crate) mask: Vec<String>,
    pub(crate) weight: f32,
    pub(crate) start: String,
    /// In order of name.
    pub(crate) states: Vec<Arc<State>>,
    pub(crate) transitions: Vec<Transition>,
}

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) index: usize,
    pub(crate) name: String,
    pub(crate) clips: Vec<BlendClip>,
    /// The parameter that chooses among them.
    pub(crate) blend: Option<usize>,
    pub(crate) looping: bool,
    pub(crate) speed: f32,
    /// By phase.
    pub(crate) events: Vec<(f32, String)>,
}

#[derive(Debug)]
pub(crate) struct Transition {
    /// `None` for any state.
    from: Option<usize>,
    pub(crate) to: usize,
    pub(crate) when: Condition,
    has_trigger: bool,
    pub(crate) exit: Option<f32>,
    pub(crate) fade: Option<f32>,
}

impl StateMachine {
    /// The names of its states, layer by layer.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.graphs.iter().flat_map(|graph| &graph.states).map(|state| state.name.as_str())
    }

    pub(crate) fn graph(&self, layer: &str) -> Option<&Arc<Graph>> {
        self.graphs.iter().find(|graph| graph.name == layer)
    }

    /// A trigger's place among the machine's values.
    pub(crate) fn trigger(&self, name: &str) -> Option<usize> {
        Some(self.parameters.len() + self.triggers.iter().position(|known| known == name)?)
    }
}

impl Graph {
    pub(crate) fn state(&self, name: &str) -> Option<&Arc<State>> {
        self.states.binary_search_by_key(&name, |state| &state.name).ok().map(|index| &self.states[index])
    }
}

impl Transition {
    /// From any state, only a trigger leads back into the same one: a flag would restart it for ever.
    pub(crate) fn applies_in(&self, state: Option<usize>) -> bool {
        if self.from.is_some() { self.from == state } else { state != Some(self.to) || self.has_trigger }
    }
}

pub(crate) fn parameter_value(value: &Value) -> Result<f32> {
    let number = value.as_f64().map(|number| number as f32).or(value.as_bool().map(f32::from));
    number.filter(|number| number.is_finite()).ok_or_else(|| {
        Error::new(format_args!("a parameter cannot be {}", value.describe()))
            .with_fix("use a number, true or false")
    })
}

impl MachineFile {
    /// The version of the file's format.
    pub const FORMAT: u32 = 1;

    /// The cooked form, which a [`StateMachine`] is loaded from.
    pub fn encode(&self) -> Cooked {
        Cooked::new::<StateMachine>(to_json_line(&to_sparse_value(self, &NoLinks)).into_bytes())
    }
}

impl Asset for StateMachine {
    const KIND: AssetKind = AssetKind::new("state_machine");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let file: MachineFile = read_json(&bytes)?.read()?;
        let machine = file.compile().map_err(|problems| damaged(problems[0].error.cause()))?;
        let clips = machine.graphs.iter().flat_map(|graph| &graph.states).flat_map(|state| &state.clips);
        for path in clips.map(|each| &each.clip.0).filter(|name| is_asset_path(name)) {
            context.request::<Clip>(&AssetPath::new(path)?);
        }
        Ok(machine)
    }
}
