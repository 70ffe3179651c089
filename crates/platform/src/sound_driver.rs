//! The one thing about sound that differs between systems and that the mixer does not hide.

/// Keeps the sound driver from printing to standard error for calls made on this thread. With no
/// sound card, ALSA writes a screenful on every try to open one.
pub fn hush_sound_driver() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
