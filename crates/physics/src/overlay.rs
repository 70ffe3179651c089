//! The debug overlay is plain lines, which whoever draws can draw.

use wigeon_core::Color;
use wigeon_core::math::Vec3;

/// One line of the overlay, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DebugLine {
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// What it stands for: see `docs/physics.md`.
    pub color: Color,
}

pub(crate) const DYNAMIC: Color = Color::linear(1.0, 0.45, 0.03, 1.0);
pub(crate) const ASLEEP: Color = Color::linear(0.35, 0.35, 0.4, 1.0);
pub(crate) const KINEMATIC: Color = Color::linear(0.05, 0.5, 1.0, 1.0);
pub(crate) const STATIC: Color = Color::linear(0.1, 0.9, 0.2, 1.0);
pub(crate) const SENSOR: Color = Color::linear(1.0, 0.9, 0.05, 1.0);
pub(crate) const CONTACT: Color = Color::linear(1.0, 0.03, 0.03, 1.0);
pub(crate) const JOINT: Color = Color::linear(0.9, 0.1, 1.0, 1.0);
