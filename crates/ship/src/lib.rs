//! Makes what players download of a Wigeon game.
//!
//! Goals, in order:
//!
//! 1. **The same bytes each time.** Nothing here reads a clock or keeps a machine's paths.
//! 2. **Any system from any other.** A [`Shipment`] is a program that is built already, and files beside it.
//! 3. **Nothing is lost.** Only a folder that is empty, or was shipped to before, is written to.

mod cargo;
mod features;
mod icon;
mod licences;
mod macos;
mod program;
mod shipment;
mod sizes;
mod system;
mod windows;

pub use cargo::cargo_build;
pub use features::features_used;
pub use icon::Icon;
pub use licences::Licences;
pub use program::Program;
pub use shipment::{Role, Shipment};
pub use sizes::{AssetSize, Sizes};
pub use system::System;
