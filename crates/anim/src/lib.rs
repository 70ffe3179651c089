//! Animation for the Wigeon game engine: clips on models and fields, flipbooks, and camera rigs.
//!
//! Goals, in order:
//!
//! 1. **It replays.** What is playing is a little reflected data in each component. A pose is never
//!    stored: it is a pure function of that data, so it is right after any restore.
//! 2. **Crowds are cheap.** Names are resolved once for each model and clip. A step only moves
//!    clocks, and a [`Poser`] works a pose out when somebody asks for it.
//! 3. **No pops.** Any fade can be interrupted, and drawing samples between steps.

mod animation;
mod animator;
mod api;
mod attachment;
mod camera;
mod events;
mod fields;
mod flipbook;
mod library;
mod lint;
mod machine;
mod pose;
mod root_motion;
mod sheet;
mod whole;

pub use animation::Animation;
pub use animator::{
    Animator, BlendClip, ClipName, Cues, PlayOptions, Playback, Playing, animated_models, model_of,
};
pub use api::register_api;
pub use attachment::Attachment;
pub use camera::{AvoidWalls, CameraFollow, CameraShake, FollowMode, Surroundings};
pub use events::{AnimationEvent, AnimationEvents, AnimationFinished};
pub use fields::check_keys;
pub use flipbook::{Flipbook, FlipbookPlayback, SheetHandle, ShownFrame};
pub use machine::{MachineFile, StateMachine};
pub use pose::{JointMatrix, Pose, Poser};
pub use root_motion::{RootMotion, Stride};
pub use sheet::{SheetFrame, SheetSlice, SheetTag, SliceKey, SpriteSheet};

/// Makes this crate's components known to scenes and scripts, and its assets load with their scenes.
pub fn register(world: &mut wigeon_scene::World, assets: &wigeon_assets::Assets) {
    world.register::<Animator>().register::<Attachment>().register::<Flipbook>();
    world.register::<CameraFollow>().register::<CameraShake>();
    assets.register::<wigeon_model::Clip>();
    assets.register::<StateMachine>();
    assets.register::<SpriteSheet>();
}
