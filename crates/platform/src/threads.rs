//! Who gets a core when there are too few.

/// Lets the calling thread run mostly when a frame does not need its core. Only Linux is told.
pub fn yield_to_frames() {
    // SAFETY: it takes and touches no memory. On Linux it applies to this thread alone.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::nice(10);
    }
}
