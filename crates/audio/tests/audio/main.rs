//! Tests of `wigeon-audio`, on the samples that its mixer makes.

mod buses;
mod following;
mod placing;
mod playing;
mod simulation;
#[cfg(target_os = "linux")]
mod speakers;
mod stage;
