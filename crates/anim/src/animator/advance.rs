//! One step of one animator: transitions, clocks and events. No pose is worked out.

use wigeon_core::{Entity, Error};

use super::layers::Layer;
use super::{Animator, Play};
use crate::AnimationEvents;
use crate::library::Binder;
use crate::machine::{Graph, StateMachine};

/// Room for stepping state machines, kept so that a step allocates nothing.
#[derive(Default)]
pub(crate) struct Advance {
    /// The machine's parameters, then its triggers as 0 or 1.
    values: Vec<f32>,
    /// The places in `values` of the triggers that an exit time is holding up.
    waiting: Vec<usize>,
}

impl Advance {
    /// Steps an animator that has been prepared.
    pub(crate) fn run(
        &mut self,
        (entity, animator): (Entity, &mut Animator),
        seconds: f32,
        binder: &mut Binder,
        events: &mut AnimationEvents,
    ) {
        self.take_transitions(animator, binder);
        let Animator { looping, speed, playback, .. } = animator;
        for layer in &mut playback.0.layers {
            let (is_base, is_seen) = (layer.name.is_empty(), layer.strength() > 0.0);
            let Some((top, fading)) = layer.plays.split_last_mut() else { continue };
            if is_base && !top.is_state {
                top.looping = *looping;
            } else if !is_base && top.is_finished() && layer.graph.is_none() {
                // A gesture gives the bones back when it is over.
                let fade = top.fade;
                layer.push(Play { start: None, ..Play::plain("", fade) });
                layer.plays.iter_mut().for_each(|play| play.advance(seconds, *speed, &self.values));
                continue;
            }
            fading.iter_mut().for_each(|play| play.advance(seconds, *speed, &self.values));
            top.advance(seconds, *speed, &self.values);
            if top.clock.is_running() {
                top.tell(entity, is_seen, events);
            }
            layer.drop_covered();
        }
        animator.publish_time();
    }

    fn take_transitions(&mut self, animator: &mut Animator, binder: &mut Binder) {
        let layers = &mut animator.playback.0;
        let (Some(machine), Some(rig), false) = (&layers.machine.1, &layers.rig, layers.is_following) else {
            self.values.clear();
            return layers.triggers.clear();
        };
        self.read_values(machine, animator.parameters.values().copied(), &layers.triggers, binder);
        for layer in &mut layers.layers {
            let Some(graph) = layer.graph.as_deref() else { continue };
            if let Some((name, fade)) = self.next_state(graph, layer) {
                let mut play = Play { is_state: true, ..Play::plain(name, fade.unwrap_or(animator.fade)) };
                play.bind(Some(graph), rig, binder);
                play.begin(animator.speed, play.blend_parameter(&self.values));
                layer.push(play);
            }
        }
        layers.triggers.retain(|name| machine.trigger(name).is_some_and(|at| self.waiting.contains(&at)));
    }

    fn read_values(
        &mut self,
        machine: &StateMachine,
        parameters: impl Iterator<Item = f32>,
        triggers: &[String],
        binder: &mut Binder,
    ) {
        self.waiting.clear();
        self.values.clear();
        self.values.extend(parameters);
        self.values.resize(machine.parameters.len() + machine.triggers.len(), 0.0);
        for name in triggers {
            match machine.trigger(name) {
                Some(at) => self.values[at] = 1.0,
                None => binder.report(Error::unknown(
                    "trigger",
                    name,
                    machine.triggers.iter().map(String::as_str),
                )),
            }
        }
    }

    /// The state that the first transition to apply leads to, and its fade.
    fn next_state<'g>(&mut self, graph: &'g Graph, layer: &Layer) -> Option<(&'g str, Option<f32>)> {
        let top = layer.plays.last()?;
        let (now, already_waiting) = (top.state.as_ref().map(|state| state.index), self.waiting.len());
        for transition in
            graph.transitions.iter().filter(|it| it.applies_in(now) && it.when.holds(&self.values))
        {
            if transition.exit.is_none_or(|exit| top.has_reached(exit)) {
                self.waiting.truncate(already_waiting);
                return Some((&graph.states[transition.to].name, transition.fade));
            }
            self.waiting.extend(transition.when.reads());
        }
        // A clip that a script played over the machine hands back to it.
        (now.is_none() && top.is_finished()).then_some((&graph.start, None))
    }
}

impl Play {
    fn blend_parameter(&self, values: &[f32]) -> Option<f32> {
        values.get(self.state.as_ref()?.blend?).copied()
    }

    fn has_reached(&self, exit: f32) -> bool {
        match self.looping && self.seconds() > 0.0 {
            true => self.clock.has_just_reached(exit),
            false => self.clock.has_moved && self.clock.along(self.clock.phase) >= exit.min(1.0),
        }
    }

    #[inline]
    fn advance(&mut self, seconds: f32, animator_speed: f32, values: &[f32]) {
        self.wanted_position = self.blend_parameter(values).unwrap_or(self.wanted_position);
        self.position.step_to(self.wanted_position);
        // A fade keeps its pace whatever the speed, so that a paused animator can change its clip.
        let risen = if self.fade > 0.0 { self.weight.now + seconds / self.fade } else { 1.0 };
        self.weight.step_to(risen.min(1.0));
        let length = self.seconds();
        self.clock.advance(seconds * self.speed * animator_speed / length, self.looping && length > 0.0);
    }

    /// Gives the events of the latest step. In a blend they are those of the clip that shows most.
    fn tell(&self, entity: Entity, is_seen: bool, events: &mut AnimationEvents) {
        let Some(clip) = self.mix(1.0).map(|mix| mix.leader()) else { return };
        let name = if self.name.is_empty() { &clip.name } else { &self.name };
        let own = self.state.as_ref().map_or(&[][..], |state| &state.events);
        if is_seen && !(clip.events.is_empty() && own.is_empty()) {
            for span in self.clock.spans() {
                let mut passed: Vec<_> =
                    clip.events.iter().chain(own).filter(|it| span.covers(it.0)).collect();
                passed.sort_by(|a, b| self.clock.along(a.0).total_cmp(&self.clock.along(b.0)));
                passed.iter().for_each(|(_, event)| events.pass(entity, event, name));
            }
        }
        if self.is_finished() {
            events.finish(entity, name);
        }
    }
}
