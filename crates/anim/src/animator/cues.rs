//! What an animator plays, in brief, for an animator on another machine to play too.
//!
//! A cue has no clock, so nothing is sent while a clip plays on. The follower starts each clip as its
//! cue arrives, which is in time with the entity's other news.

use wigeon_core::Reflect;

use super::layers::{Layer, Play};
use super::{Animator, BlendClip, PlayOptions};

/// A blend's position is rounded to this, so that one that barely moves is not sent again.
const POSITION_STEP: f32 = 1.0 / 64.0;

/// What each layer of an [`Animator`] has last begun.
#[derive(Clone, Default)]
pub struct Cues(Vec<Cue>);

crate::whole::reflect_as_whole!(Cues);

#[derive(Clone, PartialEq, Reflect)]
struct Cue {
    layer: String,
    weight: f32,
    mask: Vec<String>,
    /// Tells a clip that has begun again from one that plays on.
    number: u32,
    name: String,
    blend: Vec<BlendClip>,
    position: f32,
    /// With the animator's own.
    speed: f32,
    looping: bool,
    fade: f32,
    start: f32,
    /// So that whoever joins late does not see it play.
    is_over: bool,
}

impl Default for Cue {
    fn default() -> Self {
        let (layer, mask, number, name, blend, position, fade, start, is_over) = Default::default();
        let (weight, speed, looping) = (1.0, 1.0, true);
        Self { layer, weight, mask, number, name, blend, position, speed, looping, fade, start, is_over }
    }
}

impl Cue {
    fn of(layer: &Layer, animator_speed: f32) -> Option<Self> {
        let play = layer.plays.last()?;
        Some(Self {
            layer: layer.name.clone(),
            weight: layer.weight,
            mask: layer.mask.clone(),
            number: play.number,
            name: play.name.clone(),
            blend: play.blend.clone(),
            position: (play.wanted_position / POSITION_STEP).round() * POSITION_STEP,
            speed: play.speed * animator_speed,
            looping: play.looping,
            fade: play.fade,
            start: play.began_at,
            is_over: play.is_finished(),
        })
    }

    fn follow(&self, animator: &mut Animator) {
        animator.set_layer_weight(&self.layer, self.weight);
        animator.set_layer_mask(&self.layer, &self.mask);
        let layer = animator.playback.0.layer(&self.layer);
        let followed = std::mem::replace(&mut layer.followed, self.number);
        if followed != self.number {
            let is_late = self.is_over && followed == 0;
            let how = PlayOptions {
                fade: Some(if is_late { 0.0 } else { self.fade }),
                looping: self.looping,
                speed: self.speed,
                start: if is_late && self.speed >= 0.0 { f32::MAX.sqrt() } else { self.start },
                // One that this machine has begun by itself plays on.
                restart: is_late || layer.plays.last().is_some_and(|top| top.is_cued),
                layer: self.layer.clone(),
            };
            animator.start(&self.name, &self.blend, &how).is_cued = true;
        }
        let top = animator.playback.0.layer(&self.layer).plays.last_mut();
        if let Some(top @ Play { is_cued: true, .. }) = top {
            (top.wanted_position, top.speed) = (self.position, self.speed);
            if self.layer.is_empty() {
                (animator.speed, animator.looping) = (1.0, self.looping);
            }
        }
    }
}

impl Animator {
    /// Plays what `cues` says, in place of its state machine's own choices, until it gives cues itself.
    #[doc(hidden)]
    pub fn follow_cues(&mut self) {
        let cues = std::mem::take(&mut self.cues);
        self.playback.0.is_following = true;
        cues.0.iter().for_each(|cue| cue.follow(self));
        self.cues = cues;
    }

    /// Writes `cues`. It must have been prepared.
    pub(crate) fn give_cues(&mut self) {
        let layers = &mut self.playback.0;
        layers.is_following = false;
        self.cues.0 = layers.layers.iter().filter_map(|layer| Cue::of(layer, self.speed)).collect();
    }
}
