//! Tests of clips, animators, state machines, flipbooks and camera rigs.

mod allocations;
mod bones;
mod cameras;
mod clips;
#[path = "../../../scene/tests/scene/counting.rs"]
mod counting;
mod events;
mod fields;
mod flipbooks;
mod machines;
mod playing;
mod support;
