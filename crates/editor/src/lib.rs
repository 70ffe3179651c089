//! The editor of the Wigeon game engine: panels and tools that turn gestures into scene edits.
//!
//! Goals, in order:
//!
//! 1. **Nothing is lost.** Every edit is in a journal within a second, every change can be undone,
//!    and no file is written over unasked.
//! 2. **Panels hold no scene logic.** They send [`Edit`](wigeon::scene::Edit)s to the [`Workspace`],
//!    and know components only through reflection.
//! 3. **Cost follows what is seen and what changed**, not the size of the project. Idle, it costs nothing.
//!
//! [`run`] opens it in a window. An [`Editor`] can also be shown in any egui context, as tests do.

mod commands;
mod console;
mod drag;
mod editor;
mod form;
mod graphics;
mod icons;
mod labels;
mod monitor;
mod panels;
mod play;
mod preferences;
mod profiler;
mod project;
mod scene;
mod shell;
mod theme;
mod thumbnails;
mod tiles;
mod values;
mod viewport;
mod widgets;
mod window;
mod workspace;

pub use editor::{Editor, EditorDesc, Template};
pub use graphics::Graphics;
pub use scene::{OpenScene, Selection};
pub use theme::install_theme;
pub use window::run;
pub use workspace::Workspace;
