//! Windows, events and clocks for the Wigeon game engine.
//!
//! Goals, in order:
//! 1. One seam. A [`Platform`] owns the loop and calls an [`Application`] once a frame. All that
//!    crosses is plain data and a raw window handle, so a port is an outside crate.
//! 2. Nothing above this crate knows which operating system it runs on.
//! 3. What a machine lacks (a gamepad service, a data folder) takes away that feature, not the game.

mod clipboard;
mod desktop;
mod drivers;
mod file_stamp;
mod folders;
mod headless;
mod opener;
mod program;
mod seam;
mod seats;
mod signals;
mod threads;

pub use clipboard::LocalClipboard;
pub use desktop::{Clipboard, Desktop, Gamepads, gamepad_names, has_display};
pub use drivers::{hush_graphics_driver, hush_sound_driver, missing_libraries};
pub use file_stamp::FileStamp;
pub use folders::{portable_name, user_data_folder};
pub use headless::Headless;
pub use opener::opener;
pub use program::{SERVER_FILE, join_console, make_executable, resources_folder, show_message};
pub use raw_window_handle;
pub use seam::{Application, Display, Flow, Frame, Platform, Window, WindowDesc};
pub use seats::Seats;
pub use signals::close_on_signals;
pub use threads::yield_to_frames;
