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

/// The system's libraries that are opened only when needed, and are not there: each file, what it
/// does, and its Debian package.
pub fn missing_libraries() -> Vec<(&'static str, &'static str, &'static str)> {
    #[cfg(target_os = "linux")]
    {
        const LIBRARIES: [(&std::ffi::CStr, &str, &str); 7] = [
            (c"libvulkan.so.1", "draws with Vulkan", "libvulkan1"),
            (c"libEGL.so.1", "draws with OpenGL", "libegl1"),
            (c"libX11.so.6", "opens windows on X11", "libx11-6"),
            (c"libX11-xcb.so.1", "opens windows on X11", "libx11-xcb1"),
            (c"libXcursor.so.1", "shows the pointer on X11", "libxcursor1"),
            (c"libXi.so.6", "reads the mouse on X11", "libxi6"),
            (c"libxkbcommon-x11.so.0", "reads the keyboard on X11", "libxkbcommon-x11-0"),
        ];
        // SAFETY: the name ends in a zero, and a game opens the same libraries. They stay open.
        let is_missing =
            |file: &std::ffi::CStr| unsafe { libc::dlopen(file.as_ptr(), libc::RTLD_LAZY) }.is_null();
        let missing = LIBRARIES.into_iter().filter(|(file, ..)| is_missing(file));
        missing
            .map(|(file, purpose, package)| (file.to_str().unwrap_or_default(), purpose, package))
            .collect()
    }
    #[cfg(not(target_os = "linux"))]
    Vec::new()
}
