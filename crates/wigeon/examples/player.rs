//! The whole of `wigeon-player`. Built from here it needs none of the tools, whose texture encoder
//! does not build with MinGW.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    wigeon::play(|_| {})
}
