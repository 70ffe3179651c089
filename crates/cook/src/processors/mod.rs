//! The engine's own processors.

pub mod copy;

use crate::Processors;

impl Processors {
    /// The engine's own processors, to which a game can [add](Self::add) its own.
    pub fn standard() -> Self {
        Self::new()
    }
}
