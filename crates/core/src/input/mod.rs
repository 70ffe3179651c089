//! Input as plain data, so that a run can be recorded and replayed.
//!
//! A platform reports [`InputEvent`]s. The application queues them and hands each step the batch
//! that arrived since the step before; [`Input`] is the state those batches add up to. What a game
//! wants of the platform goes the other way as a [`PlatformRequest`].

mod bindings;
mod event;
mod key;
mod query;
mod rebinds;
mod request;
mod settings;
mod state;

pub use bindings::{Action, Bindings};
pub use event::{InputEvent, MAX_PLAYERS, Stick};
pub use key::{Device, Key};
pub use query::{Button, ButtonState, PlayerInput};
pub use rebinds::Rebinds;
pub use request::{CursorMode, PlatformRequest};
pub use settings::InputSettings;
pub use state::Input;
