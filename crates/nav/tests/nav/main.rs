//! Tests of baking, queries, agents and the camera that avoids walls, through cooked scenes.

mod agents;
mod baking;
mod cameras;
#[path = "../../../scene/tests/scene/counting.rs"]
mod counting;
mod paths;
mod support;
