//! What an animator is playing.
//!
//! A layer is a stack of plays, each laid over those beneath by a weight that only ever rises. A new
//! play goes on top with no weight, so starting one changes nothing at once, whatever was fading.

use std::sync::Arc;

use wigeon_core::Reflect;
use wigeon_core::math::FloatExt;

use super::clock::Clock;
use super::{BlendClip, PlayOptions};
use crate::library::{BoundClip, Rig};
use crate::machine::{Graph, State, StateMachine};

/// In one layer. Past this, the play that shows least is dropped.
const MOST_PLAYS: usize = 8;

#[derive(Clone, Default, Reflect)]
pub(crate) struct Layers {
    /// The base layer, whose name is empty, comes first.
    pub(crate) layers: Vec<Layer>,
    pub(crate) triggers: Vec<String>,
    /// What the animator's fields of these names were last known to be, so that a write shows.
    pub(crate) clip: String,
    pub(crate) time: f32,
    /// Whether cues choose what plays, and not the state machine.
    pub(crate) is_following: bool,
    #[reflect(skip)]
    pub(crate) rig: Option<Arc<Rig>>,
    /// With the index of the handle that it came from.
    #[reflect(skip)]
    pub(crate) machine: (u32, Option<Arc<StateMachine>>),
    /// Whether every layer and play has been bound to those two, and begun.
    #[reflect(skip)]
    pub(crate) is_prepared: bool,
}

#[derive(Clone, Reflect)]
pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) weight: f32,
    pub(crate) mask: Vec<String>,
    pub(crate) plays: Vec<Play>,
    /// The number of the cue that it obeyed last.
    pub(crate) followed: u32,
    /// Whether the mask holds each joint. Empty for no mask.
    #[reflect(skip)]
    pub(crate) joints: Vec<bool>,
    /// The part of the state machine that drives it.
    #[reflect(skip)]
    pub(crate) graph: Option<Arc<Graph>>,
}

/// A number that drawing interpolates.
#[derive(Clone, Copy, Default, Reflect)]
pub(crate) struct Smooth {
    before: f32,
    pub(crate) now: f32,
}

#[derive(Clone, Default, Reflect)]
pub(crate) struct Play {
    /// A clip or a state. With neither this nor a blend, it shows the layers beneath.
    pub(crate) name: String,
    pub(crate) is_state: bool,
    pub(crate) blend: Vec<BlendClip>,
    /// Where it should be among the clips of a blend, and where it is.
    pub(crate) wanted_position: f32,
    pub(crate) position: Smooth,
    pub(crate) speed: f32,
    pub(crate) looping: bool,
    pub(crate) fade: f32,
    pub(crate) weight: Smooth,
    /// The seconds at which to begin, once its length is known.
    pub(crate) start: Option<f32>,
    pub(crate) began_at: f32,
    /// Counts the layer's plays and jumps, from 1.
    pub(crate) number: u32,
    pub(crate) is_cued: bool,
    pub(crate) clock: Clock,
    /// In order of position.
    #[reflect(skip)]
    pub(crate) clips: Vec<(f32, Arc<BoundClip>)>,
    #[reflect(skip)]
    pub(crate) state: Option<Arc<State>>,
}

/// The one or two clips that a play shows.
pub(crate) struct Mix<'a> {
    pub(crate) first: &'a Arc<BoundClip>,
    /// With its share, above 0 and below 1.
    pub(crate) second: Option<(&'a Arc<BoundClip>, f32)>,
}

impl Layers {
    pub(crate) fn find(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The layer of this name, which is added on top if there is none.
    pub(crate) fn layer(&mut self, name: &str) -> &mut Layer {
        for name in ["", name] {
            if self.find(name).is_none() {
                self.layers.push(Layer { name: name.into(), ..Layer::default() });
                self.is_prepared = false;
            }
        }
        self.layers.iter_mut().find(|layer| layer.name == name).expect("it has just been put there")
    }

    /// What the base layer is playing or fading to.
    pub(crate) fn base(&self) -> Option<&Play> {
        self.layers.first()?.plays.last()
    }
}

impl Default for Layer {
    fn default() -> Self {
        let (name, mask, plays, followed, joints, graph) = Default::default();
        Self { name, weight: 1.0, mask, plays, followed, joints, graph }
    }
}

impl Layer {
    /// Its own weight, times the one that its state machine gives it.
    #[inline]
    pub(crate) fn strength(&self) -> f32 {
        (self.weight * self.graph.as_ref().map_or(1.0, |graph| graph.weight)).clamp(0.0, 1.0)
    }

    pub(crate) fn push(&mut self, mut play: Play) {
        play.number = self.plays.last().map_or(1, |top| top.number.wrapping_add(1));
        // The first thing that an entity plays has nothing to fade from.
        if play.fade <= 0.0 || (self.plays.is_empty() && self.name.is_empty()) {
            self.plays.clear();
            play.weight = Smooth::still(1.0);
        }
        if self.plays.len() >= MOST_PLAYS {
            let shares = self.plays.iter().enumerate().skip(1).rev().scan(1.0, |left, (at, play)| {
                let share: f32 = *left * play.weight.now;
                *left -= share;
                Some((share, at))
            });
            let faintest = shares.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, at)| at);
            self.plays.remove(faintest);
        }
        self.plays.push(play);
    }

    /// Drops the plays that cannot be seen any more, even between two steps.
    pub(crate) fn drop_covered(&mut self) {
        if let Some(cover @ 1..) = self.plays.iter().rposition(|play| play.weight.before >= 1.0) {
            self.plays.drain(..cover);
        }
    }
}

impl Smooth {
    pub(crate) fn still(value: f32) -> Self {
        Self { before: value, now: value }
    }

    pub(crate) fn step_to(&mut self, value: f32) {
        *self = Self { before: self.now, now: value };
    }

    pub(crate) fn is_changing(self) -> bool {
        self.before != self.now
    }

    #[inline]
    pub(crate) fn at(self, blend: f32) -> f32 {
        self.now.lerp(self.before, 1.0 - blend)
    }
}

impl Play {
    pub(crate) fn new(name: &str, how: &PlayOptions, default_fade: f32) -> Self {
        let (speed, looping, fade) = (how.speed, how.looping, how.fade.unwrap_or(default_fade));
        Self { name: name.into(), speed, looping, fade, start: Some(how.start), ..Self::default() }
    }

    pub(crate) fn plain(name: &str, fade: f32) -> Self {
        Self::new(name, &PlayOptions::default(), fade)
    }

    pub(crate) fn is_finished(&self) -> bool {
        !self.looping && self.clock.is_at_end()
    }

    #[inline]
    pub(crate) fn mix(&self, blend: f32) -> Option<Mix<'_>> {
        let position = self.position.at(blend);
        let next = self.clips.iter().take_while(|(at, _)| *at <= position).count();
        let (from, first) = self.clips.get(next.saturating_sub(1))?;
        let second = self.clips.get(next).filter(|_| next > 0 && position > *from);
        Some(Mix { first, second: second.map(|(to, second)| (second, (position - from) / (to - from))) })
    }

    /// How long one pass takes at the latest step.
    pub(crate) fn seconds(&self) -> f32 {
        let Some(Mix { first, second }) = self.mix(1.0) else { return 0.0 };
        match second {
            // A single pose has no pace of its own.
            Some((second, _)) if first.seconds == 0.0 => second.seconds,
            Some((second, share)) if second.seconds > 0.0 => first.seconds.lerp(second.seconds, share),
            _ => first.seconds,
        }
    }
}

impl<'a> Mix<'a> {
    /// The clip with the larger share.
    pub(crate) fn leader(&self) -> &'a Arc<BoundClip> {
        self.second.filter(|&(_, share)| share > 0.5).map_or(self.first, |(second, _)| second)
    }
}
