//! What the engine's tests share: virtual screens, small disks, and processes to kill.

mod disk;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod growth;
mod process;
mod screen;

use std::io::Write;

pub use disk::SmallDisk;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub use growth::{assert_level, heap_bytes};
pub use process::{Process, alone, kill_at_random, tell, this_test, told};
pub use screen::VirtualScreen;

/// Fails unless `text` has each of `parts`.
#[track_caller]
pub fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

/// How much of something a test does: `quick`, or the percentage of `full` that `WIGEON_ENDURE` gives.
pub fn size(quick: usize, full: usize) -> usize {
    let percent = |text: String| text.parse::<usize>().expect("WIGEON_ENDURE is a percentage, such as 100");
    quick.max(full * std::env::var("WIGEON_ENDURE").map_or(0, percent) / 100)
}

/// Not through `eprintln!`, which the test harness hides when a test passes.
pub fn say_skipped(what: &str) {
    std::io::stderr().write_all(format!("SKIPPED: {what}\n").as_bytes()).unwrap();
}
