//! What animations tell the game.

use wigeon_core::{Entity, Reflect};
use wigeon_scene::api::Events;

/// A clip, state or flipbook has passed one of its events.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct AnimationEvent {
    /// Whose animation it is.
    pub entity: Entity,
    /// The event's name.
    pub name: String,
    /// The clip, state or tag that is playing.
    pub clip: String,
}

/// A clip, state or flipbook that does not loop has reached its end.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct AnimationFinished {
    /// Whose animation it is.
    pub entity: Entity,
    /// The clip, state or tag.
    pub clip: String,
}

/// All that happened in one step.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct AnimationEvents {
    /// Those of one animation are in the order it passed them.
    pub passed: Vec<AnimationEvent>,
    /// The animations that ended.
    pub finished: Vec<AnimationFinished>,
}

impl AnimationEvents {
    /// Tells the scripts of each entity.
    #[doc(hidden)]
    pub fn send(&self, scripts: &mut Events) {
        self.passed.iter().for_each(|event| scripts.send(event.entity, event.clone()));
        self.finished.iter().for_each(|event| scripts.send(event.entity, event.clone()));
    }

    pub(crate) fn pass(&mut self, entity: Entity, name: &str, clip: &str) {
        self.passed.push(AnimationEvent { entity, name: name.into(), clip: clip.into() });
    }

    pub(crate) fn finish(&mut self, entity: Entity, clip: &str) {
        self.finished.push(AnimationFinished { entity, clip: clip.into() });
    }
}
