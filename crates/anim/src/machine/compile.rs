//! Checks a state machine's file, and turns its names into places.

use std::collections::BTreeMap;
use std::sync::Arc;

use wigeon_core::data::FieldPath;
use wigeon_core::reflect::Problem;
use wigeon_core::{Error, Result};

use super::condition::{Condition, check_name};
use super::file::{LayerFile, MachineFile, StateFile, TransitionFile};
use super::{Graph, State, StateMachine, Transition};
use crate::BlendClip;

/// Of parameters and triggers, of layers, and of one layer's states or transitions.
const MOST_OF_EACH: usize = 1024;

struct Compiler<'a> {
    /// The parameters, then the triggers.
    names: Vec<&'a str>,
    parameters: usize,
    problems: Vec<Problem>,
}

impl MachineFile {
    /// The machine, or all that is wrong with the file.
    pub fn compile(&self) -> Result<StateMachine, Vec<Problem>> {
        let names = self.parameters.keys().chain(&self.triggers).map(String::as_str).collect();
        let mut compiler = Compiler { names, parameters: self.parameters.len(), problems: Vec::new() };
        let (start, states, transitions) =
            (self.start.clone(), self.states.clone(), self.transitions.clone());
        let base = LayerFile { start, states, transitions, ..LayerFile::default() };

        let sizes = self.layers.iter().chain([&base]).flat_map(|it| [it.states.len(), it.transitions.len()]);
        if sizes.chain([compiler.names.len(), self.layers.len()]).any(|size| size > MOST_OF_EACH) {
            let cause =
                format!("there are more than {MOST_OF_EACH} parameters, layers, states or transitions");
            compiler.refuse(FieldPath::new(), cause, "split the machine");
            return Err(compiler.problems);
        }

        let parameters = compiler.values(self);
        let mut graphs = vec![Arc::new(compiler.graph(&base, &FieldPath::new()))];
        for (index, layer) in self.layers.iter().enumerate() {
            let path = FieldPath::from_iter(["layers"]).child(index);
            if graphs.iter().any(|graph| graph.name == layer.name) {
                compiler.refuse(path.child("name"), "a layer needs a name of its own", "give it one");
            }
            graphs.push(Arc::new(compiler.graph(layer, &path)));
        }
        let machine = StateMachine { parameters, triggers: self.triggers.clone(), graphs };
        if compiler.problems.is_empty() { Ok(machine) } else { Err(compiler.problems) }
    }
}

impl Compiler<'_> {
    fn note<T>(&mut self, path: FieldPath, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.problems.push(Problem { path, error, is_unknown_field: false })).ok()
    }

    fn refuse(&mut self, path: FieldPath, cause: impl std::fmt::Display, fix: &str) {
        self.note::<()>(path, Err(Error::new(cause).with_fix(fix)));
    }

    /// Checks the parameters and triggers, and gives the parameters' first values.
    fn values(&mut self, file: &MachineFile) -> BTreeMap<String, f32> {
        for (index, name) in file.triggers.iter().enumerate() {
            let path = FieldPath::from_iter(["triggers"]).child(index);
            if self.names[..self.parameters + index].contains(&name.as_str()) {
                self.refuse(path.clone(), format_args!("`{name}` is declared twice"), "remove one");
            }
            self.note(path, check_name(name));
        }
        let first_values = file.parameters.iter().map(|(name, value)| {
            let path = FieldPath::from_iter(["parameters", name]);
            self.note(path.clone(), check_name(name));
            (name.clone(), self.note(path, super::parameter_value(value)).unwrap_or(0.0))
        });
        first_values.collect()
    }

    fn graph(&mut self, layer: &LayerFile, path: &FieldPath) -> Graph {
        let names: Vec<&str> = layer.states.keys().map(String::as_str).collect();
        let start = match names[..] {
            [only] if layer.start.is_empty() => only,
            _ => &layer.start,
        };
        if names.is_empty() {
            self.refuse(
                path.child("states"),
                "there are no states",
                r#"add one, like "Idle": { "clip": "Idle" }"#,
            );
        } else {
            self.note(path.child("start"), find_state(&names, start));
        }
        let states = layer.states.iter().enumerate().map(|(index, (name, state))| {
            Arc::new(self.state(index, name, state, &path.child("states").child(name.as_str())))
        });
        let states = states.collect();
        let transitions = layer.transitions.iter().enumerate().filter_map(|(index, transition)| {
            self.transition(transition, &names, &path.child("transitions").child(index))
        });
        let (name, mask, transitions) = (layer.name.clone(), layer.mask.clone(), transitions.collect());
        Graph { name, mask, weight: layer.weight, start: start.into(), states, transitions }
    }

    fn state(&mut self, index: usize, name: &str, file: &StateFile, path: &FieldPath) -> State {
        let (mut clips, mut blend) = (file.clips.clone(), None);
        if !file.clip.0.is_empty() && !clips.is_empty() {
            self.refuse(path.child("clip"), "the state has both `clip` and `clips`", "keep one");
        } else if file.blend.is_empty() != clips.is_empty() {
            let fix = "name a parameter in `blend`, and list `clips`, each with `clip` and `at`";
            self.refuse(path.clone(), "`blend` and `clips` go together", fix);
        } else if clips.is_empty() {
            clips.push(BlendClip { clip: file.clip.clone(), at: 0.0 });
        } else {
            let parameters = &self.names[..self.parameters];
            let found = parameters.iter().position(|&known| known == file.blend);
            let found =
                found.ok_or_else(|| Error::unknown("parameter", &file.blend, parameters.iter().copied()));
            blend = self.note(path.child("blend"), found);
        }
        clips.sort_by(|a, b| a.at.total_cmp(&b.at));
        if let Some([twice, _]) = clips.array_windows().find(|[a, b]| a.at == b.at) {
            let cause = format!("two clips are at {}", twice.at);
            self.refuse(path.child("clips"), cause, "give each an `at` of its own");
        }
        let events = file.events.iter().map(|event| (event.at, event.name.clone())).collect();
        State { index, name: name.into(), clips, blend, looping: file.looping, speed: file.speed, events }
    }

    fn transition(&mut self, file: &TransitionFile, states: &[&str], path: &FieldPath) -> Option<Transition> {
        let is_from_any = file.from.is_empty() || (file.from == "any" && !states.contains(&"any"));
        let from = (!is_from_any).then(|| find_state(states, &file.from)).transpose();
        let from = self.note(path.child("from"), from);
        let to = self.note(path.child("to"), find_state(states, &file.to));
        let when = self.note(path.child("when"), Condition::parse(&file.when, &self.names))?;
        let exit = file.exit.or(when.reads().next().is_none().then_some(1.0));
        let has_trigger = when.reads().any(|value| value >= self.parameters);
        Some(Transition { from: from?, to: to?, when, has_trigger, exit, fade: file.fade })
    }
}

fn find_state(states: &[&str], name: &str) -> Result<usize> {
    states.binary_search(&name).map_err(|_| match name {
        "" => Error::new("no state is named here")
            .with_fix(format_args!("name one, such as `{}`", states.first().unwrap_or(&"Idle"))),
        _ => Error::unknown("state", name, states.iter().copied()),
    })
}
