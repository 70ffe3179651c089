//! Ways to lay one colour over another.

use crate::Reflect;

/// How a picture's colours meet those behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Blend {
    /// Covers them by its opacity.
    #[default]
    Alpha,
    /// Adds its light, as fire does.
    Add,
    /// Darkens them, as tinted glass does.
    Multiply,
    /// Lightens them, but never past white.
    Screen,
}
