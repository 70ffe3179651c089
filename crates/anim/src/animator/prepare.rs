//! Brings what an animator plays in line with its fields, its model and its state machine.

use std::sync::Arc;

use wigeon_assets::Handle;
use wigeon_core::Error;
use wigeon_model::ModelAsset;

use super::layers::{Layer, Smooth};
use super::{Animator, Clock, Play};
use crate::StateMachine;
use crate::library::{Binder, Rig, is_same};
use crate::machine::Graph;

impl Animator {
    /// Whether [`prepare`](Self::prepare) would do nothing, as in nearly every step.
    #[inline]
    pub(crate) fn is_prepared(&self, model: &Handle<ModelAsset>, edition: u32) -> bool {
        let layers = &self.playback.0;
        let (machine_index, machine) = &layers.machine;
        layers.is_prepared
            && layers.rig.as_ref().is_some_and(|rig| rig.is_for(model.index(), &self.root_bone, edition))
            && (layers.time, *machine_index) == (self.time, self.machine.index())
            && is_same(&layers.clip, &self.clip.0)
            && machine.as_ref().is_none_or(|machine| machine.parameters.keys().eq(self.parameters.keys()))
    }

    /// Finds the assets and joints that its names stand for. It changes nothing that is reflected.
    pub(crate) fn bind(&mut self, model: &Handle<ModelAsset>, binder: &mut Binder) {
        let (rig, machine) = (binder.rig(model, &self.root_bone), binder.load(&self.machine));
        let layers = &mut self.playback.0;
        for layer in &mut layers.layers {
            layer.graph = machine.as_ref().and_then(|machine| machine.graph(&layer.name)).cloned();
            let mask = layer.graph.as_ref().filter(|_| layer.mask.is_empty());
            layer.joints = binder.mask(&rig, mask.map_or(&layer.mask, |graph| &graph.mask));
            layer.plays.iter_mut().for_each(|play| play.bind(layer.graph.as_deref(), &rig, binder));
        }
        (layers.rig, layers.machine) = (Some(rig), (self.machine.index(), machine));
    }

    /// Returns whether anything began or jumped. Doing it again changes nothing.
    pub(crate) fn prepare(&mut self, model: &Handle<ModelAsset>, binder: &mut Binder) -> bool {
        let machine = binder.load(&self.machine);
        self.follow_fields(machine.as_deref());
        if let Some(machine) = &machine {
            self.take_parameters(machine, binder);
            machine.graphs.iter().for_each(|graph| _ = self.playback.0.layer(&graph.name));
        }
        for layer in &mut self.playback.0.layers {
            let graph = machine.as_ref().and_then(|machine| machine.graph(&layer.name));
            layer.find_state(graph.map(Arc::as_ref), self.fade);
        }
        self.bind(model, binder);

        let mut any_began = false;
        for play in self.playback.0.layers.iter_mut().flat_map(|layer| &mut layer.plays) {
            let parameter = play.state.as_ref().and_then(|state| self.parameters.values().nth(state.blend?));
            any_began |= play.begin(self.speed, parameter.copied().filter(|_| !play.is_cued));
        }
        self.publish_time();
        self.playback.0.is_prepared = true;
        any_began
    }

    /// Acts on writes to `clip` and `time`.
    fn follow_fields(&mut self, machine: Option<&StateMachine>) {
        let layers = &mut self.playback.0;
        let has_lost_machine = machine.is_none() && layers.base().is_some_and(|play| play.is_state);
        if layers.clip != self.clip.0 || has_lost_machine {
            layers.clip.clone_from(&self.clip.0);
            // A machine begins at its start, unless `clip` names another of its states.
            let has_state = |machine: &StateMachine| machine.graphs[0].state(&self.clip.0).is_some();
            if layers.base().is_some() || machine.is_none_or(has_state) {
                layers.layer("").push(Play::plain(&self.clip.0, self.fade));
            }
        }
        let jumps = layers.time != self.time;
        let base = layers.layer("");
        if let Some(machine) = machine.filter(|_| base.plays.is_empty()) {
            base.find_state(machine.graph("").map(Arc::as_ref), self.fade);
        }
        if let Some(play) = base.plays.last_mut() {
            if jumps {
                (play.start, play.number) = (Some(self.time), play.number.wrapping_add(1));
            }
            play.looping = if play.is_state { play.looping } else { self.looping };
        }
    }

    /// Leaves `parameters` with just the machine's names, so that a step reads them by position.
    fn take_parameters(&mut self, machine: &StateMachine, binder: &mut Binder) {
        let known = || machine.parameters.keys().map(String::as_str);
        // After a reload or a change of machine, those of the old one are nobody's mistake.
        let old = self.playback.0.machine.1.as_ref();
        let is_mistake = |name: &str| {
            !machine.parameters.contains_key(name) && old.is_none_or(|old| !old.parameters.contains_key(name))
        };
        for name in self.parameters.keys().filter(|name| is_mistake(name)) {
            binder.report(Error::unknown("parameter", name, known()));
        }
        self.parameters.retain(|name, _| machine.parameters.contains_key(name));
        for (name, &default) in &machine.parameters {
            self.parameters.entry(name.clone()).or_insert(default);
        }
    }

    pub(super) fn publish_time(&mut self) {
        let layers = &mut self.playback.0;
        layers.time = layers.base().map_or(0.0, |play| play.clock.phase * play.seconds());
        self.time = layers.time;
    }
}

impl Layer {
    /// Goes to the start state if the layer has yet to play, or its state is gone.
    fn find_state(&mut self, graph: Option<&Graph>, fade: f32) {
        let has_state = |name: &str| graph.is_some_and(|graph| graph.state(name).is_some());
        let is_lost = self.plays.last().map_or(graph.is_some(), |top| top.is_state && !has_state(&top.name));
        if is_lost {
            let fade = if self.plays.is_empty() { 0.0 } else { fade };
            self.push(Play::plain(graph.map_or("", |graph| &graph.start), fade));
        }
        self.plays.iter_mut().for_each(|play| play.is_state |= has_state(&play.name));
    }
}

impl Play {
    pub(super) fn bind(&mut self, graph: Option<&Graph>, rig: &Rig, binder: &mut Binder) {
        self.state = graph.and_then(|graph| graph.state(&self.name)).cloned();
        let blend = self.state.as_ref().map_or(&self.blend, |state| &state.clips);
        let own = (self.state.is_none() && !self.is_state).then_some((0.0, &self.name));
        let names = blend.iter().map(|each| (each.at, &each.clip.0)).chain(own);
        self.clips = names.filter_map(|(at, name)| Some((at, binder.clip(rig, name)?))).collect();
        self.clips.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Takes its state's settings and, if it has yet to begin, sets its clock. Returns whether it did.
    pub(super) fn begin(&mut self, animator_speed: f32, blend_parameter: Option<f32>) -> bool {
        if let Some(state) = self.state.as_ref().filter(|_| !self.is_cued) {
            (self.speed, self.looping) = (state.speed, state.looping);
        }
        let Some(start) = self.start.take() else { return false };
        self.wanted_position = blend_parameter.unwrap_or(self.wanted_position);
        self.position = Smooth::still(self.wanted_position);
        let phase = match start / self.seconds() {
            passes if !passes.is_finite() => 0.0,
            0.0 if self.speed * animator_speed < 0.0 => 1.0,
            passes if self.looping && passes != 1.0 => passes.rem_euclid(1.0),
            passes => passes.clamp(0.0, 1.0),
        };
        (self.clock, self.began_at) = (Clock::at(phase), start);
        true
    }
}
