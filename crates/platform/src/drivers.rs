//! Keeps drivers from printing errors about what a machine lacks and a game does without.

/// Keeps the sound driver from printing to standard error for calls made on this thread. With no
/// sound card, ALSA writes a screenful on every try to open one.
pub fn hush_sound_driver() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

/// Keeps Mesa from looking for a Wayland display where there can be none, as on a CI machine, and
/// printing an error about that. It works only while the program has one thread.
pub fn hush_graphics_driver() {
    #[cfg(target_os = "linux")]
    {
        let is_set = |name| std::env::var_os(name).is_some();
        // The layer that looks is also the one that obeys the last two.
        let is_needed = ["XDG_RUNTIME_DIR", "DRI_PRIME", "MESA_VK_DEVICE_SELECT"].into_iter().any(is_set);
        if !is_needed && std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1) {
            // SAFETY: there is no other thread to read the environment meanwhile.
            unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
        }
    }
}
