//! Tests of the platforms. The desktop's run in a real window, on an X server of their own.

#[cfg(target_os = "linux")]
mod desktop;
mod folders;
mod headless;
mod seats;
#[cfg(target_os = "linux")]
mod x11;
