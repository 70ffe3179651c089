//! The component that plays clips.

mod advance;
mod clock;
mod cues;
mod layers;
mod models;
mod prepare;

use std::collections::BTreeMap;

use wigeon_assets::Handle;
use wigeon_core::reflect::Kind;
use wigeon_core::{Reflect, Scratch, impl_reflect};

pub(crate) use self::advance::Advance;
pub(crate) use self::clock::Clock;
pub use self::cues::Cues;
pub(crate) use self::layers::{Layers, Mix, Play};
pub(crate) use self::models::{ChildModels, animator_of};
pub use self::models::{animated_models, model_of};
use crate::{RootMotion, StateMachine};

/// The name of one of a model's own clips, such as `Run`, or a clip's path, such as `fox.glb#Run`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClipName(pub String);

impl_reflect!([] ClipName, "ClipName", Kind::AssetOrName("clip"), Text, |this| (&this.0, &mut this.0));

impl From<&str> for ClipName {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

/// Plays clips on the entity's `Model`, or on the fields of its components.
#[derive(Clone, Debug, Reflect)]
pub struct Animator {
    /// One of the model's own, such as `Run`, or a path, such as `moves.glb#Run` or `door.anim.json`.
    /// Changing it fades to the new one. Default: none.
    #[reflect(replicate(for_prediction))]
    pub clip: ClipName,
    /// Whether `clip` goes round. If not, it holds its last pose. Default: true.
    #[reflect(replicate(for_prediction))]
    pub looping: bool,
    /// Multiplies time: 0 pauses, and below 0 plays backwards. Default: 1.
    #[reflect(replicate(for_prediction))]
    pub speed: f32,
    /// How far into `clip` it is. Each step writes it; write it to jump.
    #[reflect(unit = "s", replicate(for_prediction))]
    pub time: f32,
    /// How long a change of clip or state takes, where nothing else says. Default: 0.2.
    #[reflect(range = 0.0.., unit = "s")]
    pub fade: f32,
    /// A `.states.json` file that chooses what plays, in place of `clip`. Default: none.
    pub machine: Handle<StateMachine>,
    /// The machine's parameters. True is 1 and false is 0.
    #[reflect(replicate(for_prediction))]
    pub parameters: BTreeMap<String, f32>,
    /// Whether the clips' travel moves the entity, and not the model within it. Default: `off`.
    pub root_motion: RootMotion,
    /// The bone whose travel that is. Default: the highest that moves most of the model.
    pub root_bone: String,
    /// What is playing and fading. The engine keeps it.
    #[reflect(replicate(for_prediction))]
    #[doc(hidden)]
    pub playback: Playback,
    /// What other machines are told to play, if it is networked. The engine keeps it.
    #[reflect(replicate)]
    #[doc(hidden)]
    pub cues: Cues,
}

/// What an [`Animator`] is playing and fading.
#[derive(Clone, Default)]
pub struct Playback(pub(crate) Layers);

crate::whole::reflect_as_whole!(Playback, |layers: &mut Layers| layers.is_prepared = false);

/// How to start an animation.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct PlayOptions {
    /// How long it takes to fade in. Default: the animator's `fade`.
    #[reflect(range = 0.0.., unit = "s")]
    pub fade: Option<f32>,
    /// Default: true.
    pub looping: bool,
    /// Multiplies the animator's own speed. Default: 1.
    pub speed: f32,
    /// How far into the clip it begins. Default: 0.
    #[reflect(range = 0.0.., unit = "s")]
    pub start: f32,
    /// Whether it begins again if it is playing already. Default: false.
    pub restart: bool,
    /// Default: the base layer.
    pub layer: String,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self { fade: None, looping: true, speed: 1.0, start: 0.0, restart: false, layer: String::new() }
    }
}

/// One clip of a blend.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct BlendClip {
    /// A name in the model, or a path.
    pub clip: ClipName,
    /// The position at which it alone shows, such as its speed over the ground.
    pub at: f32,
}

/// What a layer is playing, or fading to.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Playing {
    /// The clip, state or tag. Empty for a blend that is no state.
    pub name: Scratch<String>,
    /// How far into this pass it is, from 0 to 1.
    pub progress: f32,
    /// Whether it does not loop, and has reached its end.
    pub finished: bool,
}

impl Default for Animator {
    fn default() -> Self {
        Self::new("")
    }
}

impl Animator {
    /// Loops a clip.
    pub fn new(clip: &str) -> Self {
        Self {
            clip: clip.into(),
            looping: true,
            speed: 1.0,
            time: 0.0,
            fade: 0.2,
            machine: Handle::default(),
            parameters: BTreeMap::new(),
            root_motion: RootMotion::Off,
            root_bone: String::new(),
            playback: Playback::default(),
            cues: Cues::default(),
        }
    }

    /// Fades to a clip, or to a state of the machine. What is playing already plays on, so this may
    /// be called in every step.
    pub fn play(&mut self, name: &str, how: &PlayOptions) {
        self.start(name, &[], how);
    }

    /// Like [`play`](Self::play), for the two of `clips` that are nearest to `position`, mixed and
    /// kept in step. Call it again to move the position.
    pub fn blend(&mut self, clips: &[BlendClip], position: f32, how: &PlayOptions) {
        self.start("", clips, how).wanted_position = position;
    }

    /// Fades a layer out: to the rest pose, or to the layers beneath.
    pub fn stop(&mut self, how: &PlayOptions) {
        self.start("", &[], how);
    }

    /// Sets how strongly a layer shows, from 0 to 1. Layers lie in the order they were first named.
    pub fn set_layer_weight(&mut self, layer: &str, weight: f32) {
        self.playback.0.layer(layer).weight = weight;
    }

    /// Limits a layer to these bones and all under them. With none, it moves every bone.
    pub fn set_layer_mask(&mut self, layer: &str, bones: &[impl AsRef<str>]) {
        let (layer, bones) = (self.playback.0.layer(layer), bones.iter().map(AsRef::as_ref));
        if !layer.mask.iter().map(String::as_str).eq(bones.clone()) {
            layer.mask = bones.map(str::to_owned).collect();
            self.playback.0.is_prepared = false;
        }
    }

    /// Sets one of the machine's parameters.
    pub fn set(&mut self, parameter: &str, value: impl Into<f32>) {
        match self.parameters.get_mut(parameter) {
            Some(known) => *known = value.into(),
            None => _ = self.parameters.insert(parameter.into(), value.into()),
        }
    }

    /// Sets one of the machine's triggers for one step, or until an exit time that waits on it.
    pub fn trigger(&mut self, name: &str) {
        if !self.playback.0.triggers.iter().any(|set| set == name) {
            self.playback.0.triggers.push(name.into());
        }
    }

    /// What a layer is playing, if anything. The base layer's name is empty.
    pub fn playing(&self, layer: &str) -> Option<Playing> {
        let play = self.playback.0.find(layer)?.plays.last()?;
        let (name, progress) = (Scratch::from(play.name.as_str()), play.clock.along(play.clock.phase));
        (!name.is_empty() || !play.blend.is_empty()).then_some(Playing {
            name,
            progress,
            finished: play.is_finished(),
        })
    }

    fn start(&mut self, name: &str, blend: &[BlendClip], how: &PlayOptions) -> &mut Play {
        let layers = &mut self.playback.0;
        if how.layer.is_empty() {
            name.clone_into(&mut self.clip.0);
            name.clone_into(&mut layers.clip);
            self.looping = how.looping;
        }
        let is_same = |play: &Play| play.name == name && play.blend == blend && !play.is_finished();
        let layer = layers.layer(&how.layer);
        if how.restart || !layer.plays.last().is_some_and(is_same) {
            layer.push(Play { blend: blend.into(), ..Play::new(name, how, self.fade) });
            layers.is_prepared = false;
        }
        let play = layers.layer(&how.layer).plays.last_mut().expect("one is playing by now");
        if !play.is_state {
            (play.speed, play.looping) = (how.speed, how.looping);
        }
        play
    }
}
